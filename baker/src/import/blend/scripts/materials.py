"""Puts materials into the one form that the exporter reads: images wired into a Principled BSDF."""

from collections.abc import Iterator
from typing import Optional

import bpy

# Each gives a colour that depends on nothing but its inputs.
ADJUSTMENTS = (
    *("MIX", "MIX_RGB", "VALTORGB", "HUE_SAT", "BRIGHTCONTRAST", "GAMMA", "INVERT", "CURVE_RGB"),
    *("RGBTOBW", "MATH", "MAP_RANGE", "CLAMP", "SEPARATE_COLOR", "COMBINE_COLOR", "SEPRGB", "COMBRGB"),
)
PLAIN = ("TEX_IMAGE", "RGB", "VALUE", "REROUTE")
PAINTED = ("VERTEX_COLOR", "ATTRIBUTE")
# Four pixels for each texel of the console's largest texture.
LARGEST_SIDE = 512


def upstream(socket: bpy.types.NodeSocket) -> Iterator[bpy.types.Node]:
    """The nodes that its value comes from. What places an image is not among them."""
    waiting, seen = [socket], set()
    while waiting:
        for link in waiting.pop().links:
            if link.from_node not in seen:
                seen.add(link.from_node)
                waiting += [] if link.from_node.type == "TEX_IMAGE" else link.from_node.inputs
                yield link.from_node


def simplify_shaders(material: bpy.types.Material) -> None:
    tree = material.node_tree
    for old in [it for it in tree.nodes if it.type in ("BSDF_DIFFUSE", "BSDF_GLASS", "BSDF_REFRACTION")]:
        shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
        copy_input(tree, old.inputs["Color"], shader.inputs["Base Color"])
        transmission = shader.inputs.get("Transmission") or shader.inputs["Transmission Weight"]
        transmission.default_value = float(old.type != "BSDF_DIFFUSE")
        replace(tree, old, shader)
    for mix in [it for it in tree.nodes if it.type == "MIX_SHADER"]:
        fold_transparency(tree, mix)
    # Cycles has no blend mode, and always obeys alpha.
    alphas = [it.inputs["Alpha"] for it in tree.nodes if it.type == "BSDF_PRINCIPLED"]
    if bpy.context.scene.render.engine == "CYCLES" and material.blend_method == "OPAQUE":
        if any(it.links or it.default_value < 1 for it in alphas):
            material.blend_method = "BLEND"


def fold_transparency(tree: bpy.types.NodeTree, mix: bpy.types.Node) -> None:
    """Turns a mix of a Transparent and a Principled BSDF into the alpha of the latter."""
    shaders = [link.from_node for it in mix.inputs[1:] for link in it.links]
    kinds = [it.type for it in shaders]
    if kinds == ["BSDF_TRANSPARENT", "BSDF_PRINCIPLED"]:
        copy_input(tree, mix.inputs[0], shaders[1].inputs["Alpha"])
        replace(tree, mix, shaders[1])
    elif kinds == ["BSDF_PRINCIPLED", "BSDF_TRANSPARENT"] and not mix.inputs[0].links:
        shaders[0].inputs["Alpha"].default_value = 1 - mix.inputs[0].default_value
        replace(tree, mix, shaders[0])


def copy_input(
    tree: bpy.types.NodeTree, source: bpy.types.NodeSocket, target: bpy.types.NodeSocket
) -> None:
    target.default_value = source.default_value
    for link in source.links:
        tree.links.new(link.from_socket, target)


def replace(tree: bpy.types.NodeTree, old: bpy.types.Node, new: bpy.types.Node) -> None:
    for socket in [it.to_socket for it in old.outputs[0].links]:
        tree.links.new(new.outputs[0], socket)
    tree.nodes.remove(old)


def flatten_color(material: bpy.types.Material, color: bpy.types.NodeSocket) -> bool:
    """Replaces the nodes that adjust or mix images with one image. False if they are left out."""
    nodes = list(upstream(color))
    images = [it for it in nodes if it.type == "TEX_IMAGE" and it.image]
    others = [it for it in nodes if it.type not in PLAIN + PAINTED]
    is_painted = any(it.type in PAINTED for it in nodes)
    # The exporter knows an image times a colour, which lets materials share the image.
    tints = ("MIX", "MIX_RGB") if is_painted else ("MIX",)
    if len(images) <= 1 and all(it.type in tints and it.blend_type == "MULTIPLY" for it in others):
        return True
    # One that is missing has been reported, and would come out magenta.
    if any(it.image.size[0] == 0 for it in images):
        return True
    placings = {placing(it) for it in images}
    if is_painted or len(placings) > 1 or any(it.type not in ADJUSTMENTS for it in others):
        return False
    tree = material.node_tree
    flat = tree.nodes.new("ShaderNodeTexImage")
    sizes = [(1, 1), *(it.image.size for it in images)]
    width, height = (min(max(sides), LARGEST_SIDE) for sides in zip(*sizes))
    flat.image = baked(material, color.links[0].from_socket, width, height)
    for image in images[:1]:
        flat.extension = image.extension
        copy_input(tree, image.inputs["Vector"], flat.inputs["Vector"])
    tree.links.new(flat.outputs["Color"], color)
    return True


def placing(image: bpy.types.Node) -> Optional[bpy.types.NodeSocket]:
    return next((it.from_socket for it in image.inputs["Vector"].links), None)


def baked(
    material: bpy.types.Material, color: bpy.types.NodeSocket, width: int, height: int
) -> bpy.types.Image:
    """What a socket gives over the unit square of UVs, as Cycles works it out."""
    copy = material.copy()
    tree = copy.node_tree
    for node in list(tree.nodes):
        if node.type == "OUTPUT_MATERIAL":
            tree.nodes.remove(node)
        elif node.type == "TEX_IMAGE":
            node.interpolation = "Closest"
            for link in node.inputs["Vector"].links:
                tree.links.remove(link)
    source = next(it for it in tree.nodes[color.node.name].outputs if it.identifier == color.identifier)
    tree.links.new(source, tree.nodes.new("ShaderNodeOutputMaterial").inputs["Surface"])
    image = bpy.data.images.new(material.name, width, height)
    tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    tree.nodes.active.image, tree.nodes.active.select = image, True

    mesh = bpy.data.meshes.new("Square")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new().data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1])
    mesh.materials.append(copy)
    square, scene = bpy.data.objects.new("Square", mesh), bpy.data.scenes.new("Baking")
    scene.collection.objects.link(square)
    scene.render.engine, scene.cycles.samples = "CYCLES", 1
    scene.cycles.use_denoising = False
    layer = scene.view_layers[0]
    layer.update()
    square.select_set(True, view_layer=layer)
    layer.objects.active = square
    chosen = {"active_object": square, "object": square, "selected_objects": [square]}
    with bpy.context.temp_override(scene=scene, view_layer=layer, **chosen):
        bpy.ops.object.bake(type="EMIT", margin=0)
    image.pack()
    bpy.data.objects.remove(square)
    bpy.data.scenes.remove(scene)
    return image
