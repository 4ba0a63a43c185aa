//! Eighty metres of hills and 150 props, in a grey fog that closes at 40 m.

use glam::{DVec2, DVec3, dvec2, dvec3};
use greybox_art::kit::{height, rounded, scatter};
use serde_json::json;

use super::Workload;
use super::layout::{Flight, placed, sun};

const FOG: &str = "#a0b0c0";
const PROPS: [(&str, usize); 5] =
    [("hut", 10), ("tree", 80), ("rock", 35), ("pillar", 15), ("barrel", 10)];
#[rustfmt::skip]
const STOPS: [[f64; 3]; 8] = [
    [-26.0, 22.0, -50.0], [-18.0, 16.0, -55.0], [-10.0, 11.0, -45.0], [-4.0, 4.0, -25.0],
    [-1.0, -4.0, -50.0], [6.0, -9.0, -110.0], [14.0, -7.0, -180.0], [16.0, 1.0, -240.0],
];

/// A flight over foggy hills, for the cost of a wide view.
pub fn outdoors() -> Workload {
    let flight = Flight::through(&STOPS);
    let camera = flight.camera(|place| height(place.x, place.y) + 2.2, -8.0);
    let mut objects = vec![sun(0.8, "#707080"), camera, placed("ground", DVec3::ZERO, 0.0)];
    let mut models = PROPS.into_iter().flat_map(|(model, count)| std::iter::repeat_n(model, count));
    let mut taken: Vec<DVec2> = Vec::new();
    for attempt in 1.. {
        let random = |what: &str| scatter(format_args!("'{what}', {attempt}"));
        let place = 76.0 * dvec2(random("x"), random("z")) - 38.0;
        if taken.iter().any(|it| it.distance(place) <= 3.5) || flight.distance_to(place) <= 3.0 {
            continue;
        }
        let Some(model) = models.next() else { break };
        let position = dvec3(place.x, height(place.x, place.y) - 0.1, place.y);
        let mut prop = placed(model, position, 360.0 * random("yaw"));
        prop["scale"] = rounded(0.8 + 0.5 * random("scale"), 2).into();
        objects.push(prop);
        taken.push(place);
    }
    let scene = json!({"background": FOG, "fog": {"color": FOG, "start": 20, "end": 40}});
    Workload::from_kit(scene, objects)
}
