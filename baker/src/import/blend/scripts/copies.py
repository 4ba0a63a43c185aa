"""Replaces the scene's contents with a plain object for each thing that it shows."""

from typing import Any, Optional

import bpy
from mathutils import Matrix

import meshes
import motion
import outline

# The property that marks a volume which the artist has hidden.
HIDDEN = "greybox_hidden"
# The property that lists the names of an object's collections, for their suffixes.
COLLECTIONS = "greybox_collections"
# The property that lists the names of the actions that play on an object and on its shape keys.
PLAYING = "greybox_playing"
PLACE = (
    *("location", "rotation_mode", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)

# The copy of each armature.
Rigs = dict[bpy.types.Object, bpy.types.Object]


def replace_scene(items: list[outline.Item], shapes: meshes.Shapes) -> set[str]:
    """Gives the names of the actions that play."""
    outline.check_count(len(items) + sum(len(shapes[it.source].scattered) for it in items if it.is_used))
    paths = motion.sample(it.source for it in items)
    holds_shown = {holder for item in items if item.is_shown for holder in item.lineage()}
    copies: dict[outline.Item, bpy.types.Object] = {}
    helpers: list[bpy.types.Object] = []
    for item in items:
        shape = shapes[item.source] if item.is_used else meshes.Shape()
        copy = copies[item] = copy_of(item, shape.mesh)
        set_properties(item, copy)
        if item.is_hidden_volume and item not in holds_shown:
            copy[HIDDEN] = True
        set_parent(item, copy, copies[item.parent] if item.parent else None, paths.get(item.source))
        motion.avoid_zero_scale(copy)
        if factors := motion.uneven_scale(copy):
            helpers.append(add_scale_holder(item, copy, factors))
        helpers += [add_instance(copy, instance) for instance in shape.scattered]

    twins = {(item.instancer, item.source): copy for item, copy in copies.items()}
    rigs: dict[Optional[outline.Item], Rigs] = {}
    for item, copy in copies.items():
        if copy.type == "ARMATURE":
            rigs.setdefault(item.instancer, {})[item.source] = copy
    for item, copy in copies.items():
        bones = copy.pose.bones if copy.pose else []
        for user in [*copy.modifiers, *copy.constraints, *(it for bone in bones for it in bone.constraints)]:
            for field in ("object", "target", "pole_target"):
                if twin := twins.get((item.instancer, getattr(user, field, None))):
                    setattr(user, field, twin)
        aim_drivers(copy, rigs.get(item.instancer, {}))

    scene = bpy.context.scene.collection
    for collection in list(scene.children):
        scene.children.unlink(collection)
    for source in list(scene.objects):
        scene.objects.unlink(source)
    for copy in [*copies.values(), *helpers]:
        scene.objects.link(copy)
    armatures = [it for it in copies.values() if it.type == "ARMATURE"]
    if motion.have_clips(armatures):
        for armature in armatures:
            motion.hold_pose(armature)
    bpy.context.view_layer.update()

    playing: set[str] = set()
    for copy in copies.values():
        if names := [it.animation_data.action.name for it in (copy, shape_keys(copy)) if motion.curves(it)]:
            copy[PLAYING] = names
            playing.update(names)
    return playing


def aim_drivers(copy: bpy.types.Object, rigs: Rigs) -> None:
    """The exporter plays each action on an armature's copy, so drivers must read that."""
    if any(it.id in rigs for it in motion.driver_targets(shape_keys(copy))):
        # Other instances share the mesh, and have other armatures.
        shared = copy.data
        copy.data = shared.copy()
        copy.data[meshes.NAME] = shared.get(meshes.NAME, shared.name)
        rigs = rigs | {shared.shape_keys: copy.data.shape_keys}
    for read in motion.driver_targets(copy) + motion.driver_targets(shape_keys(copy)):
        if read.id in rigs:
            read.id = rigs[read.id]


def shape_keys(copy: bpy.types.Object) -> Any:
    return copy.data.shape_keys if copy.type == "MESH" else None


def copy_of(item: outline.Item, mesh: Optional[bpy.types.Mesh]) -> bpy.types.Object:
    source = item.source
    keeps_kind = {"ARMATURE": True, "MESH": mesh is not None, "CAMERA": item.is_used, "LIGHT": item.is_used}
    if not keeps_kind.get(source.type):
        copy = bpy.data.objects.new(source.name, mesh)
        for field in PLACE:
            setattr(copy, field, getattr(source, field))
        for constraint in source.constraints:
            copy.constraints.copy(constraint)
        meshes.copy_animation(source, copy)
        return copy
    copy = source.copy()
    copy.instance_type = "NONE"
    copy.hide_viewport = copy.hide_render = False
    for modifier in list(copy.modifiers):
        if modifier.type != "ARMATURE" or not modifier.show_viewport:
            copy.modifiers.remove(modifier)
    if mesh:
        copy.data = mesh
    replace_area_light(copy)
    return copy


def replace_area_light(copy: bpy.types.Object) -> None:
    if copy.type == "LIGHT" and copy.data.type == "AREA":
        copy.data = copy.data.copy()
        copy.data.type = "POINT"


def set_properties(item: outline.Item, copy: bpy.types.Object) -> None:
    """Its own properties come before those of its collections."""
    values: dict[str, Any] = {}
    for holder in [*item.collections, item.source] if item.is_used else []:
        values |= {key: value for key, value in holder.items() if not isinstance(value, bpy.types.ID)}
    if copy.type == "CAMERA" and bpy.context.scene.camera not in (None, item.source):
        values.setdefault("camera.enabled", False)
    values |= {meshes.NAME: item.source.name}
    if item.collections:
        values[COLLECTIONS] = [it.name for it in item.collections]
    for key in set(copy.keys()) - set(values):
        del copy[key]
    for key, value in values.items():
        # Those that a copy has already may be an add-on's, whose types are fixed.
        if key not in copy:
            copy[key] = value


def set_parent(
    item: outline.Item,
    copy: bpy.types.Object,
    parent: Optional[bpy.types.Object],
    path: Optional[list[Matrix]],
) -> None:
    source = item.source
    copy.parent = parent
    copy.parent_type, copy.parent_bone = "OBJECT", ""
    copy.matrix_parent_inverse = source.matrix_parent_inverse if source.parent and not path else Matrix()
    if parent and parent.type == "ARMATURE" and source.parent_type == "BONE":
        copy.parent_type, copy.parent_bone = "BONE", source.parent_bone
    if item.instancer and not source.parent:
        offset = item.instancer.source.instance_collection.instance_offset
        copy.matrix_parent_inverse = Matrix.Translation(-offset)
    if path:
        motion.follow(copy, source.name, path)


def add_scale_holder(item: outline.Item, copy: bpy.types.Object, factors: list[float]) -> bpy.types.Object:
    scale = Matrix.Diagonal([*factors, 1])
    holder = new_child(copy.parent, f"{item.source.name} scale", None, scale)
    rest = scale.inverted() @ copy.matrix_parent_inverse
    copy.parent = holder
    copy.matrix_parent_inverse = rest
    return holder


def add_instance(owner: bpy.types.Object, instance: meshes.Instance) -> bpy.types.Object:
    child = new_child(owner, instance.name, instance.data, instance.place)
    replace_area_light(child)
    if instance.item:
        set_properties(instance.item, child)
    return child


def new_child(
    parent: bpy.types.Object, name: str, data: Optional[bpy.types.ID], place: Matrix
) -> bpy.types.Object:
    child = bpy.data.objects.new(name, data)
    child[meshes.NAME] = name
    child.parent = parent
    child.matrix_basis = place
    return child
