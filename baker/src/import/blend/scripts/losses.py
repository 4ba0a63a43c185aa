"""What the file needs from outside, and what of it cannot reach the game."""

import os
from typing import Optional

import bpy

import materials
import meshes
import motion
import outline

# What is lost, and the cure.
Loss = tuple[str, str]

CARRIED = (*meshes.HAS_FACES, "EMPTY", "ARMATURE", "CAMERA", "LIGHT", "LATTICE")
SIMULATIONS = ("CLOTH", "SOFT_BODY", "FLUID", "OCEAN", "WAVE", "MESH_CACHE", "MESH_SEQUENCE_CACHE")
PLAYED = (*motion.TRANSFORM, "pose.bones", "constraints", "[")


def path_of(block: bpy.types.ID) -> Optional[str]:
    """The file that a library, an image or a font is read from, unless it is packed."""
    is_made = getattr(block, "source", None) in ("GENERATED", "VIEWER") or block.filepath in ("", "<builtin>")
    if is_made or getattr(block, "packed_file", None):
        return None
    path = bpy.path.abspath(block.filepath.replace("\\", "/"), library=block.library)
    return os.path.normpath(str(path).replace("<UDIM>", "1001"))


def outside_files() -> list[str]:
    used = [it for it in [*bpy.data.images, *bpy.data.fonts, *bpy.data.cache_files] if it.users]
    return sorted({path for it in [*bpy.data.libraries, *used] if (path := path_of(it))})


def is_from_newer() -> bool:
    return bool(bpy.data.version[:2] > bpy.app.version[:2])


def of_file() -> list[Loss]:
    lost = []
    for library in bpy.data.libraries:
        path = path_of(library)
        if path and not os.path.isfile(path):
            problem = f'cannot find the linked file "{path}", so what it holds is left out'
            lost.append((problem, "in Blender, choose File, External Data, Find Missing Files"))
    if bpy.app.autoexec_fail:
        problem = f"its scripts are not run: {bpy.app.autoexec_fail_message}"
        lost.append((problem, "bake what they move into keys"))
    if is_from_newer():
        problem = "it was saved by Blender {}.{}, so this older one may lose parts of it"
        lost.append((problem.format(*bpy.data.version), "set GREYBOX_BLENDER to the newer program"))
    return lost


def of_objects(items: list[outline.Item]) -> list[Loss]:
    lost = []
    for source in dict.fromkeys(it.source for it in items if it.is_shown):
        name, kind = source.name, source.type.lower().replace("_", " ")
        if source.type not in CARRIED:
            lost.append((f'the {kind} object "{name}" is left out', "only meshes, curves and text are drawn"))
        elif source.type == "LIGHT" and source.data.type == "AREA":
            lost.append((f'the area light "{name}" shines in all directions', "make it a point light"))
        for modifier in source.modifiers:
            is_hair = modifier.type == "PARTICLE_SYSTEM" and (
                modifier.particle_system.settings.render_type not in ("OBJECT", "COLLECTION", "NONE")
            )
            if modifier.show_viewport and is_hair:
                lost.append((f'the particles of "{name}" are left out', "use a particle_system"))
            elif modifier.show_viewport and modifier.type in SIMULATIONS:
                problem = f'the modifier "{modifier.name}" of "{name}" stands still'
                lost.append((problem, "move the mesh with bones or shape keys"))
        paths = [it.data_path for it in motion.curves(source) if not it.data_path.startswith(PLAYED)]
        paths += [it.data_path for it in motion.curves(source.data) if it.data_path != "eval_time"]
        if paths:
            problem = f'the keys of "{name}" on {", ".join(sorted(set(paths)))} are not played'
            lost.append((problem, "change it from a script or a timeline"))
    return lost


def of_materials(shapes: meshes.Shapes) -> list[Loss]:
    """Also puts each material into the form that the exporter reads."""
    used = [slot.material for source, shape in shapes.items() if shape.mesh for slot in source.material_slots]
    for shape in shapes.values():
        for data in dict.fromkeys([shape.mesh, *(it.data for it in shape.scattered)]):
            used += data.materials if isinstance(data, bpy.types.Mesh) else []
    lost = []
    for material in filter(lambda it: it and it.node_tree, dict.fromkeys(used)):
        name, tree = material.name, material.node_tree
        materials.simplify_shaders(material)
        if motion.curves(material) or motion.curves(tree):
            lost.append((f'the keys of the material "{name}" are not played', "change it from a script"))
        for shader in [it for it in tree.nodes if it.type == "BSDF_PRINCIPLED"]:
            nodes = list(materials.upstream(shader.inputs["Base Color"]))
            for image in (it.image for it in nodes if it.type == "TEX_IMAGE" and it.image):
                path = path_of(image)
                if path and not os.path.isfile(path):
                    problem = f'cannot find "{path}", the texture of the material "{name}"'
                    lost.append((problem, "in Blender, choose File, External Data, Find Missing Files"))
            if not materials.flatten_color(material, shader.inputs["Base Color"]):
                problem = f'the procedural colour of the material "{name}" is left out'
                lost.append((problem, "bake it to an image"))
    return lost
