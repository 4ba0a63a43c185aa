//! Levels written as trees of nodes, and a view in which each cube has a place of its own.

use emu_tests::scripted::checked;
use emu_tests::{Project, Screenshot, json};
use glam::Vec3;
use greybox_art::glb::{FLOAT, Glb};
use greybox_art::mesh::{Mesh, Paint};
use serde_json::Value;

const DISTANCE: f32 = 20.0;

/// `at(x, y)` is the object that a ray from the front meets there, be it a trigger.
const PROBE: &str = "local function at(x, y) local hit = Physics.Raycast(V(x, y or 0, 9), V(0, 0, -1), 20, {triggers = true}) return hit and hit.object end \
    local function solid(x, y) return Physics.Raycast(V(x, y or 0, 9), V(0, 0, -1), 20) ~= nil end ";

/// A node that shows a cube a metre across.
pub(super) fn cube(name: &str, x: f32) -> Value {
    json!({"name": name, "mesh": 0, "translation": [x, 0, 0]})
}

pub(super) fn with(mut node: Value, key: &str, value: Value) -> Value {
    node[key] = value;
    node
}

pub(super) fn holder(name: &str, x: f32, children: impl Into<Value>) -> Value {
    json!({"name": name, "translation": [x, 0, 0], "children": children.into()})
}

/// Nodes hold their `children` themselves. One with `keys`, a property and its two values, goes
/// from one to the other in a second, in a clip named "Act".
pub(super) fn glb(roots: &[Value]) -> Vec<u8> {
    let mut glb = Glb::default();
    let mut mesh = Mesh::new(Paint::Color(Vec3::ONE), 1.0);
    let primitive = glb.primitive(mesh.block(Vec3::splat(-0.5), Vec3::splat(0.5)));
    glb.add("meshes", json!({"name": "Cube", "primitives": [primitive]}));
    let roots: Vec<_> = roots.iter().map(|root| add(&mut glb, root.clone())).collect();
    glb.finish(&roots)
}

fn add(glb: &mut Glb, mut node: Value) -> usize {
    let mut take = |key| node.as_object_mut().unwrap().remove(key);
    let (keys, copies) = (take("keys"), take("copies"));
    let floats = |glb: &mut Glb, values: &[Value]| {
        let values: Vec<[f32; 3]> = serde_json::from_value(values.into()).unwrap();
        glb.accessor(&values, json!({"type": "VEC3", "componentType": FLOAT}))
    };
    for child in node.get_mut("children").and_then(Value::as_array_mut).into_iter().flatten() {
        *child = add(glb, child.take()).into();
    }
    if let Some(Value::Array(places)) = copies {
        let attributes = json!({"attributes": {"TRANSLATION": floats(glb, &places)}});
        node["extensions"]["EXT_mesh_gpu_instancing"] = attributes;
    }
    let index = glb.add("nodes", node);
    if let Some(Value::Array(keys)) = keys {
        let times =
            glb.accessor(&[0.0_f32, 1.0], json!({"type": "SCALAR", "componentType": FLOAT}));
        let sampler = json!({"input": times, "output": floats(glb, &keys[1..])});
        let channel = json!({"sampler": 0, "target": {"node": index, "path": keys[0]}});
        glb.add("animations", json!({"name": "Act", "samplers": [sampler], "channels": [channel]}));
    }
    index
}

/// A scene of one level, seen from the front, with `lua` as its test.
pub(super) fn staged(level: Value, lua: &str) -> Project {
    let camera = json!({"position": [0.0, 0.0, DISTANCE], "components": {"camera": {}}});
    checked(json!({"background": "#004", "objects": [camera, level]}), &format!("{PROBE}{lua}"))
}

pub(super) fn draft(roots: &[Value], overrides: Value, lua: &str) -> Project {
    staged(json!({"prefab": "a.glb", "overrides": overrides}), lua).file("a.glb", glb(roots))
}

/// Runs a [`staged`] scene, of which the baker must have nothing to say, and gives its last picture.
#[track_caller]
pub(super) fn passes(project: &Project) -> Screenshot {
    let game = project.bake();
    assert_eq!(game.diagnostics.to_string(), "");
    let mut run = game.boot_exe();
    assert_eq!(run.until_quit(), 0);
    run.screenshot()
}

/// The even metres along a row at which something is drawn.
pub(super) fn drawn(picture: &Screenshot, y: i32) -> Vec<i32> {
    let metre = 120.0 / 30_f32.to_radians().tan() / DISTANCE;
    let row = (120.0 - y as f32 * metre) as u32;
    let shows = |&x: &i32| picture.pixel((160.0 + x as f32 * metre) as u32, row)[0] > 8;
    (-14..=14).step_by(2).filter(shows).collect()
}
