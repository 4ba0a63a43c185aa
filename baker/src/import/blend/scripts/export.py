"""Runs in Blender, and writes what the open file shows as a GLB file and a report.

Blender's glTF exporter treats instances, modifiers and hidden objects differently in each version.
So the scene is first rebuilt in memory from plain objects, which all versions export alike.
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).parent))

import copies
import losses
import meshes
import motion
import outline

OLDEST = (3, 4)
# Each version of the exporter is given those that it has.
OPTIONS = {
    "export_format": "GLB",
    "export_extras": True,
    "export_cameras": True,
    "export_lights": True,
    "export_apply": False,
    "use_active_scene": True,
    "export_frame_range": False,
    "export_morph_normal": False,
}


def export(path: Path) -> list[losses.Loss]:
    if bpy.app.version < OLDEST:
        raise outline.Refusal(
            f"Blender {bpy.app.version_string} is too old",
            "install Blender {}.{} or later".format(*OLDEST),
        )
    try:
        import numpy  # noqa: F401
    except ImportError as error:
        raise outline.Refusal(
            "Blender's Python has no numpy, which its glTF exporter needs",
            "install the system's package python3-numpy",
        ) from error
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    items = outline.of_scene()
    lost = losses.of_file()
    shapes = meshes.evaluate(items, lost)
    scattered = [it.item for shape in shapes.values() for it in shape.scattered if it.item]
    lost += losses.of_objects(items + scattered) + losses.of_materials(shapes)
    playing = copies.replace_scene(items, shapes)

    # Clips start from the rest pose. In a file with none, the pose is what the artist sees.
    is_still = not motion.have_clips([it for it in bpy.context.scene.objects if it.type == "ARMATURE"])
    if playing:
        bpy.context.scene.frame_set(0)
    # Blender 3.4 has only the first of these, which it takes to mean the pose too.
    options = OPTIONS | {"export_current_frame": is_still, "export_rest_position_armature": not is_still}
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    bpy.ops.export_scene.gltf(filepath=str(path), **{key: options[key] for key in options if key in known})
    finish(path, playing)
    return lost


def finish(path: Path, playing: set[str]) -> None:
    """Writes into the file what the exporter cannot be told."""
    glb = path.read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    document: dict[str, Any] = json.loads(glb[20 : 20 + length])
    for part in document.get("nodes", []) + document.get("meshes", []):
        extras = part.get("extras", {})
        if meshes.NAME in extras:
            part["name"] = extras.pop(meshes.NAME)
        if extras.pop(copies.HIDDEN, False):
            part.setdefault("extensions", {})["KHR_node_visibility"] = {"visible": False}
        if extras.pop(motion.ZEROED, False) and "scale" in part:
            part["scale"] = [it if abs(it) > 1.01 * motion.LEAST_SCALE else 0 for it in part["scale"]]
    # Outside a level, an animator starts with its first clip.
    document.get("animations", []).sort(key=lambda it: it.get("name") not in playing)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + glb[20 + length :]
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def main() -> None:
    folder = Path(__file__).parent
    # Blender goes on with its default scene if it cannot open a file.
    if not bpy.data.filepath:
        sys.exit(1)
    report: dict[str, Any] = {
        "files": losses.outside_files(),
        "is_from_newer": losses.is_from_newer(),
        "warnings": [],
        "error": None,
    }
    try:
        report["warnings"] = export(folder / "scene.glb")
    except outline.Refusal as refusal:
        report["error"] = refusal.args
    (folder / "report.json").write_text(json.dumps(report, ensure_ascii=False), "utf-8", "replace")


main()
