"""Each object's mesh as its modifiers leave it, and the instances that it scatters."""

import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Optional

import bpy
from mathutils import Matrix

import motion
import outline

if TYPE_CHECKING:
    from losses import Loss

# The property that holds a name which Blender would not give to two objects or meshes.
NAME = "greybox_name"
HAS_FACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


@dataclass
class Instance:
    name: str
    # A mesh or a light.
    data: bpy.types.ID
    # In the space of the object that scatters it.
    place: Matrix
    # The object that it shows, unless it is bare geometry.
    item: Optional[outline.Item]


@dataclass
class Shape:
    mesh: Optional[bpy.types.Mesh] = None
    scattered: list[Instance] = field(default_factory=list)


Shapes = dict[bpy.types.Object, Shape]


def evaluate(items: list[outline.Item], lost: list["Loss"]) -> Shapes:
    shapes = {it.source: Shape() for it in items if it.is_used}
    # Blender evaluates only what is in the scene and enabled.
    scene = bpy.context.scene.collection
    present = set(scene.objects)
    for source in dict.fromkeys(it.source for it in items):
        source.hide_viewport = False
        if source not in present:
            scene.objects.link(source)
    skins = [it for source in shapes for it in source.modifiers if it.type == "ARMATURE" and it.show_viewport]
    for skin in skins:
        skin.show_viewport = False

    add_scattered(shapes, lost)
    alike: dict[Any, bpy.types.Mesh] = {}
    for source, shape in shapes.items():
        if source.type not in HAS_FACES or (source.is_instancer and not source.show_instancer_for_render):
            continue
        if source.type == "MESH" and not any(it.show_viewport for it in source.modifiers):
            shape.mesh = source.data
        elif source.type == "MESH" and source.data.shape_keys:
            shape.mesh = with_shape_keys(source, lost)
        elif (mesh := evaluated(source)) and mesh.polygons:
            # Linked duplicates stay one mesh if their modifiers do the same.
            key = (source.data, tuple(mesh.materials), *(it.tobytes() for it in layers(mesh)))
            shape.mesh = alike.setdefault(key, mesh)
    for skin in skins:
        skin.show_viewport = True
    return shapes


def evaluated(source: bpy.types.Object) -> Optional[bpy.types.Mesh]:
    graph = bpy.context.evaluated_depsgraph_get()
    try:
        mesh = bpy.data.meshes.new_from_object(
            source.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
    except RuntimeError:  # It has no geometry, as all but one of a family of metaballs.
        return None
    mesh[NAME] = source.data.name
    return mesh


def numbers(elements: Any, name: str, kind: str, width: int = 1) -> "array.array[Any]":
    """One property of all the elements. `kind` is an array's type code."""
    values = array.array(kind, [0]) * (width * len(elements))
    elements.foreach_get(name, values)
    return values


def layers(mesh: bpy.types.Mesh) -> Iterator["array.array[Any]"]:
    """What decides how it looks."""
    yield numbers(mesh.vertices, "co", "f", 3)
    yield numbers(mesh.loops, "vertex_index", "i")
    yield numbers(mesh.polygons, "material_index", "i")
    yield numbers(mesh.polygons, "use_smooth", "b")
    yield from (numbers(it.data, "uv", "f", 2) for it in mesh.uv_layers)
    yield from (numbers(it.data, "color", "f", 4) for it in mesh.color_attributes)


def with_shape_keys(source: bpy.types.Object, lost: list["Loss"]) -> Optional[bpy.types.Mesh]:
    """Modifiers flatten shape keys, so they are applied to each key in turn."""
    keys = source.data.shape_keys
    stages = []
    source.show_only_shape_key = True
    for index in range(len(keys.key_blocks)):
        source.active_shape_key_index = index
        source.update_tag()
        if stage := evaluated(source):
            stages.append(stage)
    source.show_only_shape_key = False
    if len(stages) < len(keys.key_blocks) or len({len(it.vertices) for it in stages}) > 1:
        lost.append(
            (
                f'the shape keys of "{source.name}" are fixed at their values',
                "its modifiers give each key another number of vertices; apply or remove them",
            )
        )
        return evaluated(source)

    mesh = stages[0]
    holder = bpy.data.objects.new("", mesh)
    holder.shape_key_clear()
    for block, stage in zip(keys.key_blocks, stages):
        copy = holder.shape_key_add(name=block.name, from_mix=False)
        copy.data.foreach_set("co", numbers(stage.vertices, "co", "f", 3))
        for setting in ("slider_min", "slider_max", "value", "mute"):
            setattr(copy, setting, getattr(block, setting))
    copy_animation(keys, mesh.shape_keys)
    return mesh


def copy_animation(source: bpy.types.ID, target: bpy.types.ID) -> None:
    """The action that plays, those that wait in the NLA editor, and the drivers."""
    if not source.animation_data:
        return
    old, new = source.animation_data, target.animation_data_create()
    pairs = [(old, new)]
    new.action = old.action
    for track in old.nla_tracks:
        copy = new.nla_tracks.new()
        copy.name, copy.mute = track.name, track.mute
        for strip in filter(lambda it: it.action, track.strips[:1]):
            pairs.append((strip, copy.strips.new(strip.name, int(strip.frame_start), strip.action)))
    for user, copy in pairs:
        # Since Blender 4.4, an action has a slot for each thing that it moves.
        if getattr(user, "action_slot", None):
            copy.action_slot = user.action_slot
    for driver in old.drivers:
        new.drivers.from_existing(src_driver=driver)
    for read in motion.driver_targets(target):
        if read.id == source:
            read.id = target


def add_scattered(shapes: Shapes, lost: list["Loss"]) -> None:
    """Those of geometry nodes, of particles, and on vertices and faces."""
    meshes: dict[int, bpy.types.Mesh] = {}
    items: dict[tuple[bpy.types.Object, bpy.types.Object], outline.Item] = {}
    count = 0
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if not instance.is_instance:
            continue
        owner, shown = instance.parent.original, instance.object
        # A curve's own surface is listed as an instance.
        is_in_place = instance.matrix_world == instance.parent.matrix_world
        is_surface = shown.original == owner and owner.type != "MESH" and is_in_place
        if owner not in shapes or outline.instanced(owner) or is_surface:
            continue
        if shown.type not in ("MESH", "LIGHT"):
            if (loss := scattering_loss(owner, shown)) and loss not in lost:
                lost.append(loss)
            continue
        key = shown.data.as_pointer()
        if shown.type == "MESH" and key not in meshes:
            meshes[key] = bpy.data.meshes.new_from_object(shown)
            meshes[key][NAME] = shown.data.name
        source = shown.original
        if source != owner and (owner, source) not in items:
            items[owner, source] = outline.scattered_by(owner, source)
        name = f"{owner.name} instance" if source == owner else source.name
        data = meshes[key] if shown.type == "MESH" else source.data
        place = instance.parent.matrix_world.inverted_safe() @ instance.matrix_world
        shapes[owner].scattered.append(Instance(name, data, place, items.get((owner, source))))
        count += 1
        outline.check_count(count)


def scattering_loss(owner: bpy.types.Object, shown: bpy.types.Object) -> Optional["Loss"]:
    """For an instance of neither a mesh nor a light, unless what it shows is listed by itself."""
    source = shown.original
    kind = shown.type if source == owner else source.type
    is_holder = kind == "EMPTY" and (source.children or outline.instanced(source))
    if is_holder or kind in (*HAS_FACES, "LATTICE"):
        return None
    what = kind.lower().replace("_", " ") + ("" if source == owner else f' "{source.name}"')
    problem = f'each {what} that "{owner.name}" scatters is left out'
    return problem, "scatter only meshes, curves, text and lights"
