//! The first level: a yard, a hall with a library and a chapel, and the stairs down.

use glam::{Affine3A, Vec3, vec3};
use serde_json::json;

use super::chamber::{Chamber, paving, stairs};
use super::level::{Level, baked, both_ends, both_sides};
use super::ornaments;
use super::props::{self, BANNER, BOOKS, BRICK, CARPET, FLAGSTONE, GRASS, MOSSY, PLANKS, WINDOW};
use crate::mesh::{Mesh, Paint};

const GATE: Vec3 = vec3(0.0, 0.0, -0.5);
const WEST: Vec3 = vec3(-6.5, 0.0, -9.0);
const EAST: Vec3 = vec3(6.5, 0.0, -9.0);
const NORTH: Vec3 = vec3(0.0, 0.0, -17.5);

/// The yard alone, behind the title.
pub(crate) fn gate() -> Vec<u8> {
    let mut level = Level::default();
    yard(&mut level);
    let leaves = [([-props::DOOR.x, 0.0, -0.5], 0.0), ([props::DOOR.x, 0.0, -0.5], 180.0)];
    let leaf = Mesh { paint: Paint::File("../art/door.png"), ..props::door_leaf() };
    level.props("Leaf", &[leaf], &baked(), &leaves);
    level.finish()
}

pub(crate) fn level() -> Vec<u8> {
    let mut level = Level::default();
    [yard, hall, library, chapel, stairwell].iter().for_each(|build| build(&mut level));
    level.empty("Start-spawn", ([0.0, 0.0, 13.0], 0.0), json!({}));
    level.prefab("Keeper", "keeper", ([2.6, 0.0, 2.2], 160.0), json!({}));
    level.doorway("Gate", (GATE.into(), 0.0), Some(json!({"needs": "blessing"})));
    level.doorway("Library door", (WEST.into(), 90.0), Some(json!({})));
    level.doorway("Chapel door", (EAST.into(), -90.0), Some(json!({})));
    level.doorway("Iron door", (NORTH.into(), 0.0), Some(json!({"needs": "iron_key"})));
    level.finish()
}

fn room(name: &'static str, min: Vec3, max: Vec3, doors: &[Vec3]) -> Chamber {
    Chamber {
        name,
        min,
        max,
        doors: doors.into(),
        walls: BRICK,
        floor: Some(FLAGSTONE),
        ceiling: Some(PLANKS),
    }
}

fn yard(level: &mut Level) {
    let (min, max) = (vec3(-8.0, 0.0, 0.0), vec3(8.0, 4.0, 18.0));
    Chamber { floor: None, ceiling: None, ..room("Yard", min, max, &[GATE]) }.build(level);
    let (mut path, mut lawn, mut merlons) =
        (Mesh::new(FLAGSTONE, 2.0), Mesh::new(GRASS, 2.0), Mesh::new(BRICK, 2.0));
    paving(level, &mut path, [vec3(-4.0, -1.0, 0.0), vec3(4.0, 0.0, 18.0)]);
    for left in [-8.0, 4.0] {
        paving(level, &mut lawn, [vec3(left, -1.0, 0.0), vec3(left + 4.0, 0.0, 18.0)]);
    }
    for step in (0..8_u8).map(|it| 2.0 * f32::from(it)) {
        merlons.panel(vec3(step - 7.5, 4.0, 0.0), Vec3::X, Vec3::Y * 0.8);
        merlons.panel(vec3(step - 6.5, 4.0, 18.0), Vec3::NEG_X, Vec3::Y * 0.8);
        merlons.panel(vec3(-8.0, 4.0, step + 2.5), Vec3::NEG_Z, Vec3::Y * 0.8);
        merlons.panel(vec3(8.0, 4.0, step + 1.5), Vec3::Z, Vec3::Y * 0.8);
    }
    level.props("Ground-nocol", &[path, lawn, merlons], &baked(), &[Default::default()]);
    let mut in_yard = baked();
    in_yard["mesh_renderer.renderer_room"] = "Yard".into();
    level.props(
        "Tower-nocol",
        &props::tower(),
        &in_yard,
        &[([-6.0, 0.0, -2.4], 0.0), ([6.0, 0.0, -2.4], 0.0)],
    );
    let mut round = baked();
    round["collider"] = json!({"radius": 2.0, "height": 4.0, "offset": [0, 0, 0]});
    level.props("Fountain-nocol", &[props::fountain()], &round, &[([-3.4, 0.0, 7.0], 0.0)]);
    let water = json!({"mesh_renderer.material": {"scroll": [0.05, 0.2], "unlit": true, "color": "#90b0e0"}, "mesh_renderer.depth_bias": 0.2});
    level.props("Pool-nocol", &[props::pool()], &water, &[([-3.4, 0.0, 7.0], 0.0)]);
    let spray = json!({"rate": 18, "lifetime": 0.9, "velocity": [0, 2.2, 0], "randomness": [0.8, 0.3, 0.8], "gravity": 7, "size": 0.07, "color": "#90c8ff"});
    level.empty("Spray", ([-3.4, 1.45, 7.0], 0.0), json!({"particle_system": spray}));
    let cutout = json!({"mesh_renderer": {"billboard": "upright", "material": {"cutout": true, "unlit": true, "color": "#8098c0"}}});
    let trees = [[6.3, 3.0], [6.6, 8.0], [6.2, 13.0], [-6.6, 2.5], [-6.4, 12.5]]
        .map(|[x, z]| ([x, 0.0, z], 0.0));
    level.props(
        "Tree-nocol",
        &[props::hanging(Paint::File("../art/tree.png"), 2.2, 4.6)],
        &cutout,
        &trees,
    );
    level.hangings("Banner", BANNER, true, &[([-3.8, 0.9, 0.06], 0.0), ([3.8, 0.9, 0.06], 0.0)]);
    level.torches(&[[-2.0, 2.4, 0.35], [2.0, 2.4, 0.35], [7.65, 2.4, 10.5], [-7.65, 2.4, 15.0]]);

    level.dress("Gate frame", &[ornaments::door_frame()], &[([0.0; 3], 0.0)]);
    level.dress("End corbels", &[ornaments::corbels(16)], &[([0.0, 4.0, 0.0], 0.0)]);
    level.dress("Side corbels", &[ornaments::corbels(18)], &both_sides([-8.0, 8.0], 4.0, &[9.0]));
    level.dress("Shrubs", &[ornaments::shrubs()], &[-5.2, 5.0].map(|x| ([x, 0.0, 0.6], 0.0)));
}

fn hall(level: &mut Level) {
    let (min, max) = (vec3(-6.0, 0.0, -17.0), vec3(6.0, 5.0, -1.0));
    Chamber { floor: None, ..room("Hall", min, max, &[GATE, WEST, EAST, NORTH]) }.build(level);
    let (mut stone, mut carpet) = (Mesh::new(FLAGSTONE, 2.0), Mesh::new(CARPET, 2.0));
    for left in [-6.0, 1.0] {
        paving(level, &mut stone, [vec3(left, -1.0, -17.0), vec3(left + 5.0, 0.0, -1.0)]);
    }
    paving(level, &mut carpet, [vec3(-1.0, -1.0, -17.0), vec3(1.0, 0.0, -1.0)]);
    carpet.vertices.iter_mut().for_each(|vertex| vertex.uv.x += 0.5);
    level.props("Hall floor-nocol", &[stone, carpet], &baked(), &[Default::default()]);
    let columns =
        [[-3.0, -5.5], [3.0, -5.5], [-3.0, -12.5], [3.0, -12.5]].map(|[x, z]| ([x, 0.0, z], 0.0));
    level.props("Column-box", &[props::column(5.0)], &baked(), &columns);
    level.hangings(
        "Hall banner",
        BANNER,
        true,
        &[([-4.0, 1.4, -16.94], 0.0), ([4.0, 1.4, -16.94], 0.0)],
    );
    let windows = [-3.5, -14.5].map(|z| [([-5.94, 1.5, z], 90.0), ([5.94, 1.5, z], -90.0)]);
    level.hangings("Window", WINDOW, false, windows.as_flattened());
    level.torches(&[
        [-5.65, 2.5, -6.5],
        [5.65, 2.5, -6.5],
        [-2.2, 2.5, -16.65],
        [2.2, 2.5, -16.65],
    ]);
    level.glow([0.0, 3.0, -4.0], "#6080e0", 8.0);
    level.empty(
        "Hall paths",
        ([0.0, 1.0, -9.0], 0.0),
        json!({"nav_mesh_surface.size": [12, 4, 16]}),
    );
    let stops = json!([[-4.5, 0, -14.5], [4.5, 0, -14.5], [4.5, 0, -3.5], [-4.5, 0, -3.5]]);
    level.prefab("Sentry", "guard", ([0.0, 0.0, -14.5], 90.0), json!({"patrol.stops": stops}));
    level.prefab("Porch", "checkpoint", ([0.0, 0.9, 1.5], 0.0), json!({}));

    level.dress("Hall trophy", &ornaments::trophy(), &both_sides([min.x, max.x], 2.4, &[-11.8]));
}

fn library(level: &mut Level) {
    let (min, max) = (vec3(-17.0, 0.0, -13.0), vec3(-7.0, 5.0, -5.0));
    Chamber { floor: Some(PLANKS), ..room("Library", min, max, &[WEST]) }.build(level);
    let mut shelf = props::block(PLANKS, vec3(2.0, 3.0, 0.6));
    shelf.indices.drain(..6);
    let mut books = Mesh::new(BOOKS, 2.0);
    books.append(
        Mesh::new(BOOKS, 2.0).panel(vec3(0.0, 0.0, 0.3), Vec3::X * 2.0, Vec3::Y * 3.0),
        Affine3A::from_translation(Vec3::NEG_X),
    );
    let along_north = [-15.4, -13.4, -10.6, -8.6].map(|x| ([x, 0.0, -12.68], 0.0));
    level.props(
        "Shelf-box",
        &[shelf, books],
        &baked(),
        &[&along_north[..], &[([-16.68, 0.0, -11.0], 90.0), ([-16.68, 0.0, -7.0], 90.0)]].concat(),
    );
    level.props(
        "Chest-box",
        &[props::chest()],
        &baked(),
        &[([-7.9, 0.0, -11.2], 12.0), ([-12.0, 0.0, -5.9], 30.0)],
    );
    level.props("Stand-box", &[props::plinth()], &baked(), &[([-15.2, 0.0, -9.0], 0.0)]);
    let book = json!({"script": "../scripts/talk.lua", "properties.lines": ["book1", "book2"], "interactable.prompt": "read"});
    let mut cover = Mesh::new(CARPET, 1.0);
    cover.block(vec3(-0.3, 0.9, -0.22), vec3(0.3, 1.02, 0.22));
    level.props("Book-box", &[props::plinth(), cover], &book, &[([-12.0, 0.0, -11.2], 15.0)]);
    level.prefab(
        "Iron key",
        "key",
        ([-15.2, 1.4, -9.0], 0.0),
        json!({"properties.item": "iron_key", "mesh_renderer.material.color": "#c0d0e0"}),
    );
    level.hangings("Library window", WINDOW, false, &[([-16.94, 1.6, -9.0], 90.0)]);
    level.torches(&[[-12.0, 2.8, -12.65], [-7.35, 2.6, -11.5], [-14.0, 2.6, -5.35]]);
    level.glow([-15.0, 2.5, -9.0], "#7090f0", 6.0);
    level.empty("Library view", ([-8.2, 4.2, -5.6], 0.0), json!({}));
    let zone = json!({"camera": "Library view", "size": [2, 2, 2], "look_at_target": true, "cut_on_enter": true});
    level.volume("Library zone", [min, max - Vec3::X * 0.6], json!({"camera_zone": zone}));

    let vases = [[-14.4, -11.9], [-15.9, -10.4], [-15.9, -7.6], [-10.2, -11.9]];
    level.props(
        "Library vase-box",
        &[ornaments::vase()],
        &baked(),
        &vases.map(|[x, z]| ([x, 0.0, z], 0.0)),
    );
    level.dress("Library candles", &ornaments::candles(), &[([-12.0, 1.5, min.z], 0.0)]);
}

fn chapel(level: &mut Level) {
    room("Chapel", vec3(7.0, 0.0, -13.0), vec3(17.0, 5.0, -5.0), &[EAST]).build(level);
    let benches = [10.0, 12.0].map(|x| [([x, 0.0, -11.3], -90.0), ([x, 0.0, -6.7], -90.0)]);
    level.props("Bench-box", &[props::bench()], &baked(), benches.as_flattened());
    level.props(
        "Chapel column-box",
        &[props::column(5.0)],
        &baked(),
        &[([15.0, 0.0, -11.6], 0.0), ([15.0, 0.0, -6.4], 0.0)],
    );
    level.hangings(
        "Chapel window",
        WINDOW,
        false,
        &[-10.6, -9.0, -7.4].map(|z| ([16.94, if z == -9.0 { 1.9 } else { 1.4 }, z], -90.0)),
    );
    level.props("Altar-box", &[props::plinth()], &baked(), &[([15.0, 0.0, -9.0], 0.0)]);
    level.prefab(
        "Chapel shrine",
        "shrine",
        ([15.0, 1.6, -9.0], 0.0),
        json!({"properties.spawn": "Chapel entry"}),
    );
    level.glow([14.5, 2.0, -9.0], "#50c0ff", 7.0);
    level.torches(&[[10.5, 2.6, -12.65], [10.5, 2.6, -5.35]]);
    level.prefab("Chapel entry", "checkpoint", ([10.0, 0.9, -9.0], 90.0), json!({}));

    let vases = [[16.2, -10.1], [16.2, -7.9], [14.2, -10.6], [14.2, -7.4]];
    level.props(
        "Chapel vase-box",
        &[ornaments::vase()],
        &baked(),
        &vases.map(|[x, z]| ([x, 0.0, z], 0.0)),
    );
    let candles = [-11.9, -10.6, -7.4, -6.1].map(|z| ([17.0, 0.9, z], -90.0));
    level.dress("Chapel candles", &ornaments::candles(), &candles);
    level.dress("Chapel urn", &ornaments::urn(), &both_ends([-13.0, -5.0], 1.7, &[16.0]));
}

fn stairwell(level: &mut Level) {
    let (min, max) = (vec3(-2.0, -3.0, -32.0), vec3(2.0, 4.0, -18.0));
    Chamber {
        floor: None,
        walls: MOSSY,
        ceiling: Some(MOSSY),
        ..room("Stairwell", min, max, &[NORTH])
    }
    .build(level);
    let mut steps = Mesh::new(FLAGSTONE, 2.0);
    paving(level, &mut steps, [vec3(-2.0, -1.0, -20.0), vec3(2.0, 0.0, -18.0)]);
    stairs(level, &mut steps, [vec3(-2.0, -3.0, -28.0), vec3(2.0, 0.0, -20.0)]);
    paving(level, &mut steps, [vec3(-2.0, -4.0, -32.0), vec3(2.0, -3.0, -28.0)]);
    level.props("Stairs-nocol", &[steps], &baked(), &[Default::default()]);
    let dark = props::hanging(Paint::Color(Vec3::ZERO), 2.4, 3.0);
    level.props(
        "Way down-nocol",
        &[dark],
        &json!({"mesh_renderer.depth_bias": 1}),
        &[([0.0, -3.0, -31.94], 0.0)],
    );
    level.torches(&[[-1.65, 2.2, -21.0], [1.65, 0.6, -26.0], [-1.65, -0.8, -31.0]]);
    level.trigger("Exit", [vec3(-2.0, -3.0, -32.0), vec3(2.0, 0.0, -30.6)], "exit");
}
