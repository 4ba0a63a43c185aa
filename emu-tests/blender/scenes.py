"""The scenes that the tests have Blender build. Its arguments are a function's name and a folder."""

import json
import sys
from math import radians
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import building as make


def still_life(folder: Path) -> None:
    """In every format, with nothing that one of them cannot hold."""
    table = make.cube("Table", (0, 0, -2), scale=(7, 3, 0.5), rotation_euler=(radians(15), 0, 0))
    make.paint(table, (0.216, 0.05, 0.8))
    crate = make.cube("Crate", (-2.2, 0, 0), scale=(2, 2, 2), rotation_euler=(0.3, 0, 0.5))
    make.texture(crate, folder / "crate.png")
    make.add("Mirrored crate", crate.data, (2.2, 0, 0), scale=(-1.5, 1.5, 1.5), rotation_euler=(0, 0.4, 0.3))
    holder = make.add("Holder", None, (0, 0, 2), rotation_euler=(0, radians(30), 0), scale=(0.8, 0.8, 0.8))
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=6, location=(1, 0, 0))
    bpy.ops.object.shade_smooth()
    bpy.context.object.parent = holder
    make.paint(bpy.context.object, (0.9, 0.4, 0.02))
    kit = make.collection("Kit", is_in_scene=False)
    make.paint(make.cube("Brick", (0, 0, 0), kit, scale=(1, 0.5, 0.5)), (0.02, 0.5, 0.1))
    make.instance("Bricks", kit, (-2.5, 0, 2.5), rotation_euler=(0.4, 0.4, 0))
    make.save(folder / "scene.blend")
    make.export_gltf(folder / "scene.glb")
    bpy.ops.export_scene.fbx(filepath=str(folder / "scene.fbx"))
    bpy.ops.wm.obj_export(filepath=str(folder / "scene.obj"))


def visibility(folder: Path) -> None:
    """Each case has a place of its own in a row."""
    make.cube("Plain", (-12, 0, 0))
    make.cube("Closed eye", (-10, 0, 0)).hide_set(True)
    make.cube("Not rendered", (-8, 0, 0), hide_render=True)
    make.cube("Excluded", (-6, 0, 0), make.collection("Drafts"))
    bpy.context.view_layer.layer_collection.children["Drafts"].exclude = True
    make.cube("Child", (2, 0, 0), parent=make.cube("Hidden parent", (-4, 0, 0), hide_viewport=True))
    make.cube("Fence-colonly", (0, 0, 0)).hide_set(True)
    decor = make.collection("Decor-nocol")
    decor["tags"] = "decor"
    make.cube("Fern", (2, 0, 0), decor)
    make.cube("Row", (4, 0, 0)).modifiers.new("Array", "ARRAY").relative_offset_displace = (2, 0, 0)
    cut = make.cube("Cut", (8, 0, 0), scale=(1, 1, 5)).modifiers.new("Boolean", "BOOLEAN")
    cut.object = make.cube("Cutter", (8, 0, 0), scale=(2, 2, 2), display_type="WIRE")
    pipe = bpy.data.curves.new("Pipe", "CURVE")
    pipe.dimensions, pipe.bevel_depth, pipe.use_fill_caps = "3D", 0.5, True
    points = pipe.splines.new("POLY").points
    points.add(1)
    points[0].co, points[1].co = (0, 0, -0.5, 1), (0, 0, 0.5, 1)
    make.add("Pipe", pipe, (10, 0, 0))

    posts = make.dots("Posts", (-12, 0, 4))
    posts.instance_type = "VERTS"
    make.cube("Post", (0, 0, 0), parent=posts)
    make.scatter(make.dots("Meadow", (-10, 0, 4)), make.cube("Tuft", (-8, 0, 4), hide_viewport=True))
    hut = make.collection("Hut", is_in_scene=False)
    hut.instance_offset = (50, 0, 0)
    make.cube("Wall", (50, 0, 0), hut)
    make.cube("Sketch", (50, 0, 2), hut, hide_render=True)
    make.cube("Sign", (2, 0, 0), parent=make.instance("Hut", hut, (-6, 0, 4)))
    make.instance("Hut-nocol.001", hut, (-2, 0, 4))
    make.instance("Gone", hut, (0, 0, 4)).hide_set(True)

    lounge = make.collection("Living-room")
    make.cube("Sofa", (-12, 0, -4), lounge)
    make.cube("Old sofa", (-10, 0, -4), lounge).hide_set(True)
    make.cube("Ivy", (2, 0, 0), decor, parent=make.cube("Trellis", (-10, 0, -4), decor, hide_render=True))
    zone = make.add("Zone-trigger", None, (-4, 0, -4), scale=(1, 1, 2))
    make.cube("Old coin", (2, 0, 0), parent=zone, hide_render=True)
    rails = make.collection("Rails-colonly", is_in_scene=False)
    make.cube("Rail", (0, 0, 0), rails)
    make.instance(rails.name, rails, (0, 0, -4), scale=(1, 1, 2))
    reeds, plants = make.dots("Reeds", (4, 0, -4)), make.collection("Plants-nocol")
    reeds.instance_type = "VERTS"
    make.cube("Reed", (0, 0, 0), plants, parent=reeds)["tags"] = "reed"

    for name, distance in (("Close-up", 5), ("Wide", 20)):
        camera = make.add(name, bpy.data.cameras.new(name), (0, -distance, 0))
        camera.rotation_euler.x = radians(90)
        camera.data.sensor_fit, camera.data.angle_y = "VERTICAL", radians(60)
        bpy.context.scene.camera = camera
    bpy.ops.scene.new(type="EMPTY")
    make.cube("In another scene", (12, 0, 0))
    bpy.context.window.scene = bpy.data.scenes["Scene"]
    make.save(folder / "level.blend")


def motion(folder: Path) -> None:
    """`expected.json` says where Blender shows the marks half way through the second."""
    stage = make.add("Stage", None, (2, 1, 3), rotation_euler=(0.3, 0.2, 1), scale=(2, 2, 2))
    make.key(make.cube("Door mark", (0, 0, 0), parent=stage), "location", (1, 0, 0), (1, 0, 2))
    wheel = make.add("Wheel", None, (-5, 0, 0), scale=(-1, 1, 1))
    make.key(wheel, "rotation_euler", (0, 0, 0), (0, radians(170), 0))
    make.key(make.cube("Cabin mark", (0, 0, 0), parent=wheel), "location", (2, 0, 0), (4, 1, 0))
    make.key(make.cube("Pop", (0, 0, -4)), "scale", (0, 0, 0), (4, 4, 4))
    make.cube("Flat", (6, 0, -4), scale=(2, 0, 2))
    lift = make.collection("Lift", is_in_scene=False)
    make.key(make.cube("Cage", (0, 0, 0), lift), "location", (0, 0, 0), (0, 0, 2))
    bpy.data.objects["Cage"].animation_data.action.name = "Rise"
    make.instance("East", lift, (10, 0, 0))
    make.instance("West", lift, (-10, 0, 0), rotation_euler=(0, radians(180), 0))
    bpy.context.scene.frame_set(1)
    make.export_gltf(folder / "level.glb")

    # Blender's own export loses these.
    make.cube("Bud mark", (1, 0, 0), parent=bpy.data.objects["Pop"], scale=(0.1, 0.1, 0.1))
    hinge = make.add("Hinge", None, (1, 0, 8))
    make.parent_in_place(hinge, make.cube("Wall", (0, 0, 8), scale=(6, 0.5, 2)))
    make.key(hinge, "rotation_euler", (0, 0, 0), (0, 0, radians(90)))
    make.add("Handle mark", None, (2, 0, 0), parent=hinge)
    follower = make.add("Follower mark", None, (0, 0, 0))
    follower.constraints.new("COPY_LOCATION").target = bpy.data.objects["Door mark"]
    make.save(folder / "level.blend")
    bpy.context.scene.frame_set(13)
    marks = {it.name: it.matrix_world.translation for it in bpy.data.objects if it.name.endswith("mark")}
    (folder / "expected.json").write_text(json.dumps({k: (x, z, -y) for k, (x, y, z) in marks.items()}))


def bodies(folder: Path) -> None:
    """Two instances of a puppet that reaches 4 m to the right, and a cube that its shape key lifts."""
    cast = make.collection("Cast", is_in_scene=False)
    rig = make.puppet("Puppet", (0, 0, 0), cast)
    make.key(rig.pose.bones["Hand"], "location", (0, 0, 0), (4, 0, 0))
    rig.animation_data.action.name = "Reach"
    make.cube("Torch-nocol", (0, 1, 0), cast, parent=rig, parent_type="BONE", parent_bone="Hand")
    make.instance("Left", cast, (-10, 0, 0))
    make.instance("Right", cast, (10, 0, 0), rotation_euler=(0, 0, radians(180)))

    for name, x in (("Blob", 0), ("Lump", 2)):
        make.lift_key(make.cube(name, (x, 0, -8))).value = 0.5
    make.key(bpy.data.objects["Blob"].data.shape_keys.key_blocks["Lifted"], "value", 0, 1)
    make.export_gltf(folder / "level.glb")
    array = bpy.data.objects["Blob"].modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = (-2, 0, 0)
    make.save(folder / "level.blend")


def rigs(folder: Path) -> None:
    """Puppets in a row, each of which shows by the place of a cube what has moved it."""
    guards = [make.puppet(name, (x, 0, 4)) for name, x in (("First guard", -12), ("Second guard", -6))]
    carts = [make.add(name, None, (0, 0, 0)) for name in ("First cart", "Second cart")]
    for pair, names in ((guards, ("Idle", "Walk")), (carts, ("Park", "Roll"))):
        for owner, name, reach in zip(pair, names, (2, 4)):
            make.key(owner.pose.bones["Hand"] if owner.pose else owner, "location", (0, 0, 0), (reach, 0, 0))
            owner.animation_data.action.name = name
        actions = [bpy.data.actions[it] for it in names]
        for owner, active, other in zip(pair, actions, reversed(actions)):
            make.stash(owner, other)
            owner.animation_data.action = active

    # Its only action is stashed, and a driver turns on the constraint that holds its hand.
    rig = make.puppet("Stashed", (2, 0, 4))
    make.key(rig.pose.bones["Hip"], "location", (0, 0, 0), (4, 0, 0))
    make.stash(rig, rig.animation_data.action)
    hold = rig.pose.bones["Hand"].constraints.new("COPY_LOCATION")
    hold.target, hold.influence = make.add("Handle", None, (0, 0, 6)), 0
    make.drive(hold, "influence", rig, "Hip")

    statue = make.puppet("Statue", (10, 0, 4))
    statue.pose.bones["Hand"].location = (2, 0, 0)
    statue.animation_data_create()

    cast = make.collection("Cast", is_in_scene=False)
    for name, x in (("Plain", 0), ("Modified", 6)):
        rig = make.puppet(name, (x, 0, 0), cast)
        make.key(rig.pose.bones["Hand"], "location", (0, 0, 0), (4, 0, 0))
        make.stash(rig, rig.animation_data.action)
        trunk = next(it for it in rig.children if it.name.startswith("Trunk"))
        make.drive(make.lift_key(trunk), "value", rig, "Hand")
    trunk.modifiers.new("Triangulate", "TRIANGULATE")
    make.instance("Left", cast, (-12, 0, -6))
    make.instance("Right", cast, (2, 0, -6))
    make.save(folder / "level.blend")


def puppet(folder: Path) -> None:
    """A model with no clips, a file with a clip for it, and one whose clip has been deleted."""
    rig = make.puppet("Puppet", (0, 0, 0))
    make.save(folder / "puppet.blend")
    make.key(rig.pose.bones["Hand"], "location", (0, 0, 0), (4, 0, 0))
    make.save(folder / "reach.blend")

    bpy.data.actions.remove(rig.animation_data.action)
    rig.pose.bones["Hand"].location = (2, 0, 0)
    make.key(make.add("Door", None, (0, 0, 0)), "location", (0, 0, 0), (1, 0, 0))
    make.save(folder / "posed.blend")


def losses(folder: Path) -> None:
    marble = make.cube("Marble", (0, 0, 0))
    make.color_from(make.paint(marble, (1, 1, 1)), "ShaderNodeTexNoise")
    make.key(marble, "hide_render", False, True)
    make.add("Mist", bpy.data.volumes.new("Mist"), (0, 0, 0))
    make.add("Softbox", bpy.data.lights.new("Softbox", "AREA"), (0, 0, 3))
    nests = make.dots("Nests", (4, 0, 0))
    nests.instance_type = "VERTS"
    make.add("Egg", None, (0, 0, 0), parent=nests)
    make.add("Spy", bpy.data.cameras.new("Spy"), (0, 0, 0), parent=nests)
    # This one arrives, as a mesh.
    label = bpy.data.curves.new("Label", "FONT")
    label.body = "I"
    make.add("Label", label, (0, 0, 0), parent=nests)
    make.save(folder / "level.blend")


def duplicates(folder: Path) -> None:
    """Linked duplicates whose modifiers change only their colours, and a lamp on each of two vertices."""
    walls = make.cube("White wall", (-4, 0, 0))
    make.paint(walls, (1, 1, 1))
    make.paint(walls, (0, 1, 0))
    # So that the shell, which takes the other material, is on the outside.
    walls.data.flip_normals()
    for offset, wall in enumerate([walls, make.add("Green wall", walls.data, (-2, 0, 0))]):
        shell = wall.modifiers.new("Solidify", "SOLIDIFY")
        shell.thickness, shell.material_offset = 0.1, offset

    tile = make.cube("White tile", (2, 0, 0))
    swatch = make.cube("Swatch", (0, 0, 0), hide_render=True)
    for owner, color in ((tile, (1, 1, 1, 1)), (swatch, (0, 1, 0, 1))):
        for corner in owner.data.color_attributes.new("Color", "BYTE_COLOR", "CORNER").data:
            corner.color = color
    make.color_from(make.paint(tile, (1, 1, 1)), "ShaderNodeVertexColor").layer_name = "Color"
    tile.data.color_attributes.active_color_index = tile.data.color_attributes.render_color_index = 0
    for mix, owner in enumerate([tile, make.add("Green tile", tile.data, (4, 0, 0))]):
        dye = owner.modifiers.new("Dye", "DATA_TRANSFER")
        dye.object, dye.mix_factor, dye.use_loop_data, dye.loop_mapping = swatch, mix, True, "TOPOLOGY"
        dye.data_types_loops = {"VCOL" if bpy.app.version < (3, 5) else "COLOR_CORNER"}

    # It shines from behind, which leaves the fronts to the lamps.
    make.add("Sun", bpy.data.lights.new("Sun", "SUN"), (0, 0, 0), rotation_euler=(radians(-90), 0, 0))
    posts = make.dots("Posts", (0, -4, 0))
    posts.instance_type = "VERTS"
    make.add("Lamp", bpy.data.lights.new("Lamp", "POINT"), (0, 0, 0), parent=posts).data.energy = 1000
    make.save(folder / "level.blend")


def shaders(folder: Path) -> None:
    """From the left: a red image made green by a node, red glass, and red that is mixed with nothing."""
    image = bpy.data.images.new("Red", 8, 8)
    image.pixels = [1, 0, 0, 1] * 64
    image.pack()
    adjusted = make.paint(make.cube("Adjusted", (-2, 0, 0)), (1, 1, 1))
    hue = make.color_from(adjusted, "ShaderNodeHueSaturation")
    red = adjusted.node_tree.nodes.new("ShaderNodeTexImage")
    hue.inputs["Hue"].default_value, red.image = 0.5 + 1 / 3, image
    adjusted.node_tree.links.new(red.outputs["Color"], hue.inputs["Color"])
    for x, kind in ((0, "ShaderNodeBsdfGlass"), (2, "ShaderNodeMixShader")):
        material = make.paint(make.cube(kind, (x, 0, 0)), (1, 0, 0))
        material.blend_method, material.use_backface_culling = "BLEND", True
        nodes, links = material.node_tree.nodes, material.node_tree.links
        shader = nodes.new(kind)
        if "Color" in shader.inputs:
            shader.inputs["Color"].default_value = (1, 0, 0, 1)
        else:
            links.new(nodes.new("ShaderNodeBsdfTransparent").outputs[0], shader.inputs[1])
            links.new(nodes["Principled BSDF"].outputs[0], shader.inputs[2])
        links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    make.save(folder / "level.blend")


def linked(folder: Path) -> None:
    """`game/level.blend` links `art/kit.blend`, whose cube has `art/paint.png`. `art/pair.blend` is a
    later version of the kit. The level has a script and a driver, each of which would write `ran`.
    `game/plain.blend` is the level with no compression."""
    kit = make.collection("Kit")
    make.texture(make.cube("Crate", (0, 0, 0), kit), folder / "art/paint.png")
    make.save(folder / "art/kit.blend")
    make.cube("Second crate", (3, 0, 0), kit)
    make.save(folder / "art/pair.blend")

    make.clear()
    with bpy.data.libraries.load(str(folder / "art/kit.blend"), link=True) as (_, wanted):
        wanted.collections = ["Kit"]
    make.instance("Kit", wanted.collections[0], (0, 0, 0))
    make.save(folder / "game/level.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "game/plain.blend"), compress=False, copy=True)

    code = f"open({str(folder / 'ran')!r}, 'w').write('')"
    script = bpy.data.texts.new("start.py")
    script.write(code)
    script.use_module = True
    bpy.data.objects["Kit"].driver_add("location", 0).driver.expression = code
    make.save(folder / "game/scripted.blend")


def characters(folder: Path) -> None:
    """A model and its clip in files of their own, and where a bone is as the clip plays."""
    rig = make.puppet("Armature", (0, 0, 0))
    bpy.ops.object.mode_set(mode="EDIT")
    hip, hand = rig.data.edit_bones
    hip.roll, hand.roll, hand.tail = 0.5, -1, (1, 0, 2.5)
    finger = rig.data.edit_bones.new("Finger")
    finger.head, finger.tail, finger.parent = (1, 0, 2.5), (1, 1, 2.5), hand
    thigh = rig.data.edit_bones.new("Thigh")
    thigh.head, thigh.tail, thigh.parent = (0.5, 0.3, 0), (0.5, 0.3, -1), hip
    bpy.ops.object.mode_set(mode="OBJECT")
    glove = bpy.data.objects["Glove"]
    glove.shape_key_add(name="Basis")
    swell = glove.shape_key_add(name="Swell")
    for point in swell.data:
        point.co.xy *= 2
    for name, swell.value in (("swollen", 1), ("hero", 0)):
        make.export_gltf(folder / f"{name}.glb")
        bpy.ops.export_scene.fbx(filepath=str(folder / f"{name}.fbx"))

    for bone, turn in zip(rig.pose.bones, ((0.3, 0.6, 0), (0.9, 0, 0.4))):
        bone.rotation_mode = "XYZ"
        make.key(bone, "rotation_euler", (0, 0, 0), turn)
    make.key(rig.pose.bones["Hip"], "location", (0, 0, 0), (0.5, 0.2, 1))
    places = []
    for frame in (1, 7, 25, 13):
        bpy.context.scene.frame_set(frame)
        x, y, z = rig.pose.bones["Finger"].head
        places.append([(frame - 1) / 24, [x, z, -y]])
    (folder / "finger.json").write_text(json.dumps(places))
    make.export_gltf(folder / "walk.glb")
    bpy.ops.export_scene.fbx(filepath=str(folder / "skinned.fbx"))
    bpy.ops.export_scene.fbx(filepath=str(folder / "walk.fbx"), object_types={"ARMATURE"})
    turned = {"axis_up": "Z", "axis_forward": "Y", "primary_bone_axis": "X", "secondary_bone_axis": "-Y"}
    bpy.ops.export_scene.fbx(filepath=str(folder / "turned.fbx"), object_types={"ARMATURE"}, **turned)


make.clear()
globals()[sys.argv[-2]](Path(sys.argv[-1]))
