"""What an artist does in Blender, for the tests' scenes. X is to the right, and Z is up."""

from pathlib import Path
from typing import Any, Optional

import bmesh
import bpy
from mathutils import Matrix

Point = tuple[float, float, float]
Color = tuple[float, float, float]


def clear() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = 25
    bpy.context.preferences.filepaths.save_version = 0


def save(path: Path) -> None:
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile(compress=True)


def export_gltf(path: Path) -> None:
    bpy.ops.export_scene.gltf(filepath=str(path), export_extras=True, export_lights=True)


def collection(name: str, is_in_scene: bool = True) -> bpy.types.Collection:
    made = bpy.data.collections.new(name)
    if is_in_scene:
        bpy.context.scene.collection.children.link(made)
    return made


def add(
    name: str, data: Any, place: Point, holder: Optional[bpy.types.Collection] = None, **fields: Any
) -> bpy.types.Object:
    made = bpy.data.objects.new(name, data)
    (holder or bpy.context.scene.collection).objects.link(made)
    made.location = place
    for field, value in fields.items():
        setattr(made, field, value)
    return made


def cube(
    name: str, place: Point, holder: Optional[bpy.types.Collection] = None, **fields: Any
) -> bpy.types.Object:
    """It is a metre across."""
    mesh, shape = bpy.data.meshes.new(name), bmesh.new()
    shape.loops.layers.uv.new("UVMap")
    bmesh.ops.create_cube(shape, size=1, calc_uvs=True)
    shape.to_mesh(mesh)
    return add(name, mesh, place, holder, **fields)


def instance(name: str, of: bpy.types.Collection, place: Point, **fields: Any) -> bpy.types.Object:
    return add(name, None, place, instance_type="COLLECTION", instance_collection=of, **fields)


def parent_in_place(child: bpy.types.Object, parent: bpy.types.Object) -> None:
    """As Ctrl+P does."""
    bpy.context.view_layer.update()
    child.parent = parent
    child.matrix_parent_inverse = parent.matrix_world.inverted()


def key(holder: Any, path: str, first: Any, last: Any) -> None:
    """From one value to another in a second."""
    for frame, value in ((25, last), (1, first)):
        setattr(holder, path, value)
        holder.keyframe_insert(path, frame=frame)


def stash(target: bpy.types.Object, action: bpy.types.Action) -> None:
    """Keeps an action in the NLA editor, and leaves none active."""
    data = target.animation_data_create()
    data.action = None
    track = data.nla_tracks.new()
    track.strips.new(action.name, 1, action)
    track.mute = True


def drive(holder: Any, path: str, rig: bpy.types.Object, bone: str) -> None:
    """From 0 to 1 as the bone goes 4 m to the right."""
    driver = holder.driver_add(path).driver
    variable = driver.variables.new()
    variable.type, driver.expression = "TRANSFORMS", f"{variable.name} / 4"
    target = variable.targets[0]
    target.id, target.bone_target, target.transform_space = rig, bone, "LOCAL_SPACE"


def lift_key(target: bpy.types.Object) -> bpy.types.ShapeKey:
    """A shape key that lifts the mesh by 4 m."""
    target.shape_key_add(name="Basis")
    lifted = target.shape_key_add(name="Lifted")
    for point in lifted.data:
        point.co.z += 4
    return lifted


def paint(target: bpy.types.Object, color: Color) -> bpy.types.Material:
    material = bpy.data.materials.new(target.name)
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    target.data.materials.append(material)
    return material


def color_from(material: bpy.types.Material, kind: str) -> bpy.types.Node:
    tree = material.node_tree
    node = tree.nodes.new(kind)
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return node


def texture(target: bpy.types.Object, path: Path) -> None:
    color_from(paint(target, (1, 1, 1)), "ShaderNodeTexImage").image = bpy.data.images.load(str(path))


def puppet(name: str, place: Point, holder: Optional[bpy.types.Collection] = None) -> bpy.types.Object:
    """An armature, whose bone "Hand" holds a cube 2 m above the cube of its bone "Hip"."""
    rig = add(name, bpy.data.armatures.new(name), place)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    above = None
    for bone_name, height in (("Hip", 0), ("Hand", 2)):
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.parent = (0, 0, height), (0, 0, height + 1), above
        above = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    for part, bone_name, height in (("Trunk", "Hip", 0), ("Glove", "Hand", 2)):
        skin = cube(part, (0, 0, 0), holder, parent=rig)
        skin.data.transform(Matrix.Translation((0, 0, height)))
        skin.vertex_groups.new(name=bone_name).add(list(range(8)), 1, "REPLACE")
        skin.modifiers.new("Armature", "ARMATURE").object = rig
    if holder:
        bpy.context.scene.collection.objects.unlink(rig)
        holder.objects.link(rig)
    return rig


def scatter(target: bpy.types.Object, shown: bpy.types.Object) -> None:
    """Geometry nodes that put an instance at each vertex."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    if hasattr(tree, "interface"):
        for way in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    kinds = ("NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    start, source, points, end = map(tree.nodes.new, kinds)
    source.inputs["Object"].default_value = shown
    tree.links.new(start.outputs[0], points.inputs["Points"])
    tree.links.new(source.outputs["Geometry"], points.inputs["Instance"])
    tree.links.new(points.outputs[0], end.inputs[0])
    target.modifiers.new("Scatter", "NODES").node_group = tree


def dots(name: str, place: Point) -> bpy.types.Object:
    """Two vertices, one 2 m above the other."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, 0, 0), (0, 0, 2)], [], [])
    return add(name, mesh, place)
