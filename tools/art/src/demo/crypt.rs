//! The second level: tombs, a chasm, the braziers, a tunnel and the lantern.

use glam::{Vec3, vec3};
use serde_json::json;

use super::chamber::{Chamber, paving, stairs, tiles};
use super::level::{Level, baked, both_ends};
use super::ornaments;
use super::props::{self, BANNER, FLAGSTONE, MARBLE, MOSSY, WATER, WINDOW};
use crate::mesh::{Mesh, Paint};

const TO_CHASM: Vec3 = vec3(0.0, 0.0, -0.5);
const TO_BRAZIERS: Vec3 = vec3(0.0, 0.0, -19.5);
const TO_TUNNEL: Vec3 = vec3(6.5, 0.0, -26.0);
const BEND: Vec3 = vec3(21.0, 0.0, -28.0);
const TO_SANCTUM: Vec3 = vec3(21.0, 0.0, -41.0);

pub(crate) fn level() -> Vec<u8> {
    let mut level = Level::default();
    [tombs, chasm, braziers, tunnel, sanctum].iter().for_each(|build| build(&mut level));
    level.empty("Start-spawn", ([0.0, 1.5, 18.0], 0.0), json!({}));
    level.doorway("Chasm door", (TO_CHASM.into(), 0.0), Some(json!({})));
    level.doorway("Brazier door", (TO_BRAZIERS.into(), 0.0), Some(json!({})));
    level.doorway("Tunnel door", (TO_TUNNEL.into(), -90.0), Some(json!({"needs": "three_flames"})));
    level.doorway("Bend", (BEND.into(), 0.0), None);
    level.doorway("Gold door", (TO_SANCTUM.into(), 0.0), Some(json!({"needs": "gold_key"})));
    level.finish()
}

fn room(name: &'static str, min: Vec3, max: Vec3, doors: &[Vec3]) -> Chamber {
    Chamber {
        name,
        min,
        max,
        doors: doors.into(),
        walls: MOSSY,
        floor: Some(FLAGSTONE),
        ceiling: Some(MOSSY),
    }
}

fn tombs(level: &mut Level) {
    let (min, max) = (vec3(-6.0, 0.0, 0.0), vec3(6.0, 7.0, 22.0));
    Chamber { floor: None, ..room("Tombs", min, max, &[TO_CHASM]) }.build(level);
    let mut floor = Mesh::new(FLAGSTONE, 2.0);
    paving(level, &mut floor, [vec3(-6.0, 0.5, 17.0), vec3(6.0, 1.5, 22.0)]);
    stairs(level, &mut floor, [vec3(-6.0, 0.0, 14.0), vec3(6.0, 1.5, 17.0)]);
    paving(level, &mut floor, [vec3(-6.0, -1.0, 0.0), vec3(6.0, 0.0, 14.0)]);
    level.props("Tombs floor-nocol", &[floor], &baked(), &[Default::default()]);
    let tombs = [4.0, 9.5].map(|z| [([-2.6, 0.0, z], 0.0), ([2.6, 0.0, z], 0.0)]);
    level.props("Tomb-box", &[props::tomb()], &baked(), tombs.as_flattened());
    level.hangings("Banner", BANNER, true, &[([-4.0, 1.4, 0.06], 0.0), ([4.0, 1.4, 0.06], 0.0)]);
    level.torches(&[
        [-2.2, 2.5, 0.35],
        [2.2, 2.5, 0.35],
        [-5.65, 2.5, 9.0],
        [5.65, 2.5, 9.0],
        [-5.65, 3.6, 17.5],
    ]);
    level.glow([0.0, 2.5, 8.0], "#30a080", 9.0);
    level.props("Altar-box", &[props::plinth()], &baked(), &[([3.5, 1.5, 18.0], 0.0)]);
    level.prefab(
        "Crypt shrine",
        "shrine",
        ([3.5, 3.1, 18.0], 0.0),
        json!({"properties.spawn": "Start"}),
    );
    level.glow([3.0, 3.4, 18.0], "#50c0ff", 7.0);
    level.trigger("Watch", [min - Vec3::Z * 7.0, max], "watch");
    level.empty("Paths", ([0.0, 1.0, 6.5], 0.0), json!({"nav_mesh_surface.size": [12, 4, 13]}));
    for (name, x, z) in [("West guard", -4.6, [1.5, 12.0]), ("East guard", 4.6, [12.0, 1.5])] {
        let stops = json!([[x, 0, z[1]], [x, 0, z[0]]]);
        level.prefab(name, "guard", ([x, 0.0, z[0]], 0.0), json!({"patrol.stops": stops}));
    }
}

fn chasm(level: &mut Level) {
    let (min, max) = (vec3(-5.0, -3.0, -19.0), vec3(5.0, 5.0, -1.0));
    Chamber { floor: None, ..room("Chasm", min, max, &[TO_CHASM, TO_BRAZIERS]) }.build(level);
    let (mut ledges, mut water) = (Mesh::new(FLAGSTONE, 2.0), Mesh::new(WATER, 4.0));
    paving(level, &mut ledges, [vec3(-5.0, -3.0, -5.0), vec3(5.0, 0.0, -1.0)]);
    paving(level, &mut ledges, [vec3(-5.0, -3.0, -19.0), vec3(5.0, 0.0, -15.0)]);
    tiles(&mut ledges, vec3(-5.0, -3.0, -15.0), Vec3::X * 10.0, Vec3::Y * 3.0);
    tiles(&mut ledges, vec3(5.0, -3.0, -5.0), Vec3::NEG_X * 10.0, Vec3::Y * 3.0);
    level.props("Ledges-nocol", &[ledges], &baked(), &[Default::default()]);
    tiles(&mut water, vec3(-5.0, -2.2, -5.0), Vec3::X * 10.0, Vec3::NEG_Z * 10.0);
    let glowing = json!({"mesh_renderer.material": {"scroll": [0.08, 0.03], "unlit": true, "color": "#70ffc0"}});
    level.props("Water-nocol", &[water], &glowing, &[Default::default()]);
    level.trigger("Water", [vec3(-5.0, -4.0, -15.0), vec3(5.0, -2.2, -5.0)], "water");
    let motes = json!({"rate": 8, "lifetime": 3, "area": [9, 0, 9], "velocity": [0, 1.2, 0], "size": 0.09, "color": "#60ffb0", "blend": "add"});
    level.empty("Motes", ([0.0, -2.0, -10.0], 0.0), json!({"particle_system": motes}));
    level.prefab("Raft", "raft", ([0.0, 0.0, -6.6], 0.0), json!({}));
    level.props(
        "Column-box",
        &[props::column(5.0)],
        &baked(),
        &[([-3.6, 0.0, -16.0], 0.0), ([3.6, 0.0, -16.0], 0.0)],
    );
    level.glow([0.0, -1.0, -10.0], "#20e0a0", 12.0);
    level.torches(&[
        [-2.2, 2.5, -18.65],
        [2.2, 2.5, -18.65],
        [-4.65, 2.5, -3.0],
        [4.65, 2.5, -3.0],
    ]);
    level.prefab("Near ledge", "checkpoint", ([0.0, 0.9, -3.0], 0.0), json!({}));
    level.prefab("Far ledge", "checkpoint", ([0.0, 0.9, -17.5], 0.0), json!({}));
}

fn braziers(level: &mut Level) {
    room("Braziers", vec3(-6.0, 0.0, -32.0), vec3(6.0, 5.0, -20.0), &[TO_BRAZIERS, TO_TUNNEL])
        .build(level);
    for (name, color, x, z) in [
        ("Dusk", "#ff6048", -3.6, -28.0),
        ("Dawn", "#ffd850", 0.0, -30.0),
        ("Night", "#6090ff", 3.6, -28.0),
    ] {
        let order = ["Dusk", "Night", "Dawn"].iter().position(|it| *it == name).map(|it| it + 1);
        let extras = json!({"properties.order": order, "mesh_renderer.material.color": color});
        level.prefab(name, "brazier", ([x, 0.0, z], 0.0), extras);
        level.glow([x, 1.8, z], color, 6.0);
    }
    let columns =
        [[-4.6, -30.6], [4.6, -30.6], [-4.6, -21.4], [4.6, -21.4]].map(|[x, z]| ([x, 0.0, z], 0.0));
    level.props("Pillar-box", &[props::column(5.0)], &baked(), &columns);
    level.hangings(
        "Tapestry",
        BANNER,
        true,
        &[([-2.0, 1.4, -31.94], 0.0), ([2.0, 1.4, -31.94], 0.0)],
    );
    let tablet = json!({"script": "../scripts/talk.lua", "properties.lines": ["book2"], "interactable.prompt": "read"});
    level.props(
        "Tablet-box",
        &[props::block(MARBLE, vec3(1.2, 1.6, 0.3))],
        &tablet,
        &[([-5.5, 0.0, -25.0], 90.0)],
    );
    level.torches(&[[-5.65, 2.8, -25.0], [5.65, 2.5, -23.8]]);

    level.dress("Braziers urn", &ornaments::urn(), &[-3.5, 3.5].map(|x| ([x, 1.7, -32.0], 0.0)));
}

fn tunnel(level: &mut Level) {
    let (min, max) = (vec3(7.0, 0.0, -27.5), vec3(27.0, 3.4, -24.5));
    room("Tunnel", min, max, &[TO_TUNNEL, BEND]).build(level);
    room("Passage", vec3(19.5, 0.0, -40.5), vec3(22.5, 3.4, -28.5), &[BEND, TO_SANCTUM])
        .build(level);
    let mut ribs = Mesh::new(MARBLE, 2.0);
    for side in [-1.0, 1.0] {
        ribs.block(vec3(-0.2, 0.0, 1.35 * side - 0.15), vec3(0.2, 2.9, 1.35 * side + 0.15));
    }
    ribs.block(vec3(-0.2, 2.9, -1.5), vec3(0.2, 3.4, 1.5)).panel(
        vec3(-0.2, 2.9, -1.5),
        Vec3::X * 0.4,
        Vec3::Z * 3.0,
    );
    let along = [10.0, 13.0, 16.0, 19.0, 24.0].map(|x| ([x, 0.0, -26.0], 0.0));
    level.props(
        "Rib-nocol",
        &[ribs],
        &baked(),
        &[&along[..], &[-31.5, -34.5, -37.5].map(|z| ([21.0, 0.0, z], 90.0))].concat(),
    );
    level.props(
        "Chest-box",
        &[props::chest()],
        &baked(),
        &[([14.5, 0.0, -25.1], 8.0), ([20.1, 0.0, -35.8], 20.0)],
    );
    level.props("Stand-box", &[props::plinth()], &baked(), &[([26.0, 0.0, -26.0], 0.0)]);
    level.prefab(
        "Gold key",
        "key",
        ([26.0, 1.4, -26.0], 0.0),
        json!({"properties.item": "gold_key", "mesh_renderer.material.color": "#ffd040"}),
    );
    level.torches(&[
        [11.5, 2.1, -27.2],
        [17.5, 2.1, -24.8],
        [22.2, 2.1, -33.0],
        [19.8, 2.1, -39.2],
    ]);
    level.glow([25.5, 2.0, -26.0], "#ffd060", 5.0);
    level.trigger("Narrows", [vec3(8.0, 0.0, -40.8), max], "narrows");

    level.dress("Tunnel candles", &ornaments::candles(), &both_ends([min.z, max.z], 1.2, &[25.5]));
    level.dress("Tunnel trophy", &ornaments::trophy(), &[([max.x, 2.0, -26.0], -90.0)]);
}

fn sanctum(level: &mut Level) {
    let walls = Paint::File("../art/brick.png");
    Chamber {
        walls,
        ceiling: Some(MARBLE),
        ..room("Sanctum", vec3(15.0, 0.0, -55.5), vec3(27.0, 7.0, -41.5), &[TO_SANCTUM])
    }
    .build(level);
    let mut dais = Mesh::new(MARBLE, 2.0);
    dais.lathe(8, &[[3.0, 0.0], [3.0, 0.25], [2.0, 0.25], [2.0, 0.5], [0.0, 0.5]]);
    for (half, top) in [(2.6, 0.25), (1.7, 0.5)] {
        level.volume(
            "Dais-colonly",
            [vec3(21.0 - half, 0.0, -50.5 - half), vec3(21.0 + half, top, -50.5 + half)],
            json!({}),
        );
    }
    level.props("Dais-nocol", &[dais], &baked(), &[([21.0, 0.0, -50.5], 22.5)]);
    let columns = [[16.6, -53.6], [25.4, -53.6], [16.6, -47.0], [25.4, -47.0]]
        .map(|[x, z]| ([x, 0.0, z], 0.0));
    level.props("Tall column-box", &[props::column(7.0)], &baked(), &columns);
    level.hangings(
        "Window",
        WINDOW,
        false,
        &[-2.0, 0.0, 2.0].map(|x| ([21.0 + x, if x == 0.0 { 3.4 } else { 2.6 }, -55.44], 0.0)),
    );
    level.hangings(
        "Flag",
        BANNER,
        true,
        &[([15.06, 2.4, -50.5], 90.0), ([26.94, 2.4, -50.5], -90.0)],
    );
    level.glow([21.0, 3.5, -51.0], "#8090ff", 11.0);
    level.torches(&[[15.35, 2.5, -44.5], [26.65, 2.5, -44.5]]);
}
