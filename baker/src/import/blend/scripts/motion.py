"""Transforms that the exporter would lose."""

from collections.abc import Iterable
from typing import Optional

import bpy
from mathutils import Matrix

# The exporter divides by a parent's scale, so one of 0 would lose its children's places.
LEAST_SCALE = 0.001
# The property that marks an object which has that in place of 0.
ZEROED = "greybox_zeroed"
# How the paths of an object's own transform start.
TRANSFORM = ("location", "rotation", "scale", "delta_")


def curves(block: Optional[bpy.types.ID]) -> list[bpy.types.FCurve]:
    """Of the action that plays on it."""
    action = block.animation_data.action if block and block.animation_data else None
    if not action:
        return []
    # Since Blender 4.4, an action holds its curves in layers, by slot.
    if hasattr(action, "layers"):
        slot = block.animation_data.action_slot if block else None
        bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips if slot)
        return [curve for bag in bags if bag for curve in bag.fcurves]
    return list(action.fcurves)


def drivers(block: Optional[bpy.types.ID]) -> list[bpy.types.FCurve]:
    return list(block.animation_data.drivers) if block and block.animation_data else []


def transform_drivers(source: bpy.types.Object) -> list[bpy.types.FCurve]:
    return [it for it in drivers(source) if it.data_path.startswith(TRANSFORM)]


def driver_targets(block: Optional[bpy.types.ID]) -> list[bpy.types.DriverTarget]:
    variables = (variable for it in drivers(block) for variable in it.driver.variables)
    return [target for variable in variables for target in variable.targets]


def has_actions(armature: bpy.types.Object) -> bool:
    """Its animation data stays when its last action is removed, and holds its drivers too."""
    data = armature.animation_data
    return bool(data and (data.action or any(track.strips for track in data.nla_tracks)))


def have_clips(armatures: list[bpy.types.Object]) -> bool:
    """The exporter gives a file's only armature every action that moves bones."""
    if len(armatures) == 1 and armatures[0].animation_data and any(map(moves_bones, bpy.data.actions)):
        return True
    return any(map(has_actions, armatures))


def moves_bones(action: bpy.types.Action) -> bool:
    holders = [action]
    if hasattr(action, "layers"):
        holders = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return any(curve.data_path.startswith("pose.bones") for it in holders for curve in it.fcurves)


def is_driven(source: bpy.types.Object) -> bool:
    """Whether something other than keys of its own places it within its parent."""
    if curves(source) or source.parent_type == "BONE":
        return False
    is_carried = source.parent and (source.parent_type != "OBJECT" or source.parent.type == "CURVE")
    return bool(source.constraints or transform_drivers(source) or is_carried)


def sample(sources: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, list[Matrix]]:
    """The place of each driven object within its parent, in each frame of the scene."""
    scene = bpy.context.scene
    places: dict[bpy.types.Object, list[Matrix]] = {it: [] for it in sources if is_driven(it)}
    if not places:
        return places
    current = scene.frame_current
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        for source, path in places.items():
            parent = source.parent.matrix_world if source.parent else Matrix()
            path.append(parent.inverted_safe() @ source.matrix_world)
    scene.frame_set(current)
    return places


def follow(copy: bpy.types.Object, name: str, places: list[Matrix]) -> None:
    """Gives an object keys in place of the constraints and drivers that place it."""
    copy.constraints.clear()
    for driver in transform_drivers(copy):
        copy.animation_data.drivers.remove(driver)
    copy.rotation_mode = "QUATERNION"
    copy.matrix_basis = places[0]
    if all(abs(it) < 1e-4 for place in places for row in place - places[0] for it in row):
        return
    for frame, place in enumerate(places, bpy.context.scene.frame_start):
        copy.matrix_basis = place
        for path in ("location", "rotation_quaternion", "scale"):
            copy.keyframe_insert(path, frame=frame)
    copy.animation_data.action.name = f"{name}Action"


def hold_pose(armature: bpy.types.Object) -> None:
    """Makes a clip of a pose that has no keys."""
    if has_actions(armature) or all(it.matrix_basis == Matrix() for it in armature.pose.bones):
        return
    for bone in armature.pose.bones:
        turn = {"QUATERNION": "quaternion", "AXIS_ANGLE": "axis_angle"}.get(bone.rotation_mode, "euler")
        for path in ("location", f"rotation_{turn}", "scale"):
            for frame in (0, 1):
                bone.keyframe_insert(path, frame=frame)
    armature.animation_data.action.name = "Pose"


def avoid_zero_scale(copy: bpy.types.Object) -> None:
    if 0 in copy.scale[:]:
        copy[ZEROED] = True
        copy.scale = [it or LEAST_SCALE for it in copy.scale]
    for curve in curves(copy):
        for key in curve.keyframe_points if curve.data_path == "scale" else []:
            key.co.y = key.co.y or LEAST_SCALE


def uneven_scale(copy: bpy.types.Object) -> Optional[list[float]]:
    """What undoes the scale that its parent had when it was parented, if glTF's position, rotation
    and scale cannot hold that together with its own transform."""
    factors = [row.length for row in copy.matrix_parent_inverse.to_3x3()]
    if min(factors) == 0 or max(factors) < 1.001 * min(factors) or copy.parent_type != "OBJECT":
        return None
    axes = (copy.matrix_parent_inverse @ copy.matrix_basis).to_3x3().normalized()
    turns = any(it.data_path.startswith("rotation") for it in curves(copy))
    return factors if turns or not axes.is_orthogonal_axis_vectors else None
