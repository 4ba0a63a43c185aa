//! Six rooms built from a kit, with baked torchlight, seen through doorways and along walls.

use glam::{DVec3, dvec3};
use greybox_art::kit::scatter;
use serde_json::{Value, json};

use super::Workload;
use super::layout::{Flight, placed, sun};

const COLUMNS: u32 = 3;
const ROWS: u32 = 2;
/// A room is 20 by 12 metres, and its walls are a metre thick.
const PITCH: DVec3 = dvec3(21.0, 0.0, 13.0);

#[rustfmt::skip]
const STOPS: [[f64; 3]; 11] = [
    [-9.0, 3.5, -75.0], [-3.0, 0.8, -85.0], [3.5, 0.0, -90.0], [10.5, 0.0, -90.0],
    [15.0, -0.8, -70.0], [19.5, 0.0, -110.0], [21.0, 3.0, -170.0], [21.0, 7.0, -180.0],
    [21.5, 9.5, -230.0], [25.0, 8.0, -255.0], [29.8, 10.5, -268.0],
];
#[rustfmt::skip]
const PROPS: [(f64, f64); 9] = [
    (-8.8, -4.8), (-7.6, 5.0), (-5.0, -5.1), (-3.6, 5.0), (3.0, 5.1), (4.2, 5.0), (8.9, 4.8),
    (9.0, 2.6), (-9.0, 2.4),
];

/// A flight through six rooms, for the cost of portals and near walls.
pub fn interior() -> Workload {
    let mut objects = vec![sun(0.25, "#606068"), Flight::through(&STOPS).camera(|_| 1.6, -3.0)];
    for column in 0..COLUMNS {
        objects.extend((0..ROWS).flat_map(|row| room(column, row)));
    }
    Workload::from_kit(json!({}), objects)
}

fn room_name(column: u32, row: u32) -> String {
    format!("Room {column} {row}")
}

fn room(column: u32, row: u32) -> Vec<Value> {
    let (name, middle) = (room_name(column, row), PITCH * dvec3(column.into(), 0.0, row.into()));
    let at = |x: f64, y: f64, z: f64| (middle + dvec3(x, y, z)).to_array();
    let piece = |model, x, z, yaw| placed(model, at(x, 0.0, z).into(), yaw);
    let wall = |has_door: bool| if has_door { "doorway" } else { "wall" };

    let volume = json!({"room": {"size": [PITCH.x, 4.6, PITCH.z]}});
    let mut objects =
        vec![json!({"name": name, "position": at(0.0, 2.2, 0.0), "components": volume})];
    for x in [-8.0, -4.0, 0.0, 4.0, 8.0] {
        for z in [-4.0, 0.0, 4.0] {
            objects.extend([piece("floor", x, z, 0.0), piece("ceiling", x, z, 0.0)]);
        }
        objects.push(piece(wall(x == 0.0 && row > 0), x, -6.0, 0.0));
        objects.push(piece(wall(x == 0.0 && row + 1 < ROWS), x, 6.0, 180.0));
    }
    for z in [-4.0, 0.0, 4.0] {
        objects.push(piece(wall(z == 0.0 && column > 0), -10.0, z, 90.0));
        objects.push(piece(wall(z == 0.0 && column + 1 < COLUMNS), 10.0, z, -90.0));
    }
    for x in [-6.0, -2.0, 4.0] {
        objects.extend([-2.0, 2.0].map(|z| piece("pillar", x, z, 0.0)));
    }
    for (index, (x, z)) in PROPS.into_iter().enumerate() {
        let yaw = 360.0 * scatter(format_args!("'{name}', {index}"));
        objects.push(piece(if index % 3 == 2 { "crate" } else { "barrel" }, x, z, yaw));
    }
    let torch = json!({"point_light": {"color": "#ffb060", "range": 9, "intensity": 1.8}});
    for x in [-5.0, 5.0] {
        objects
            .extend([-4.5, 4.5].map(|z| json!({"position": at(x, 2.6, z), "components": torch})));
    }
    let portal = |from: String, position: [f64; 3], yaw: f64| {
        let portal = json!({"from": from, "to": name, "size": [2, 3]});
        json!({"position": position, "rotation": [0, yaw, 0], "components": {"portal": portal}})
    };
    if column > 0 {
        objects.push(portal(room_name(column - 1, row), at(-PITCH.x / 2.0, 1.5, 0.0), 90.0));
    }
    if row > 0 {
        objects.push(portal(room_name(column, row - 1), at(0.0, 1.5, -PITCH.z / 2.0), 0.0));
    }
    objects
}
