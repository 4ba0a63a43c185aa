//! The objects that the kit's levels share.

use glam::{DVec2, DVec3, dvec3};
use greybox_art::kit::rounded;
use serde_json::{Value, json};

use super::SECONDS;

const KEYS_BETWEEN_STOPS: usize = 6;

/// One of the kit's models, with baked light.
pub(crate) fn placed(model: &str, position: DVec3, yaw: f64) -> Value {
    let renderer =
        json!({"mesh": format!("art/{model}.glb"), "vertex_color_mode": "baked_lighting"});
    json!({
        "position": millimetres(position), "rotation": [0, rounded(yaw, 0), 0],
        "components": {"mesh_renderer": renderer},
    })
}

pub(crate) fn sun(intensity: f64, ambient: &str) -> Value {
    let light = json!({"direction": [0.5, -1, -0.7], "intensity": intensity, "ambient": ambient});
    json!({"components": {"directional_light": light}})
}

/// A camera's way: places on the map, each with a yaw in degrees, at equal times.
pub(crate) struct Flight(Vec<(DVec2, f64)>);

impl Flight {
    /// A Catmull-Rom curve through stops of x, z and yaw.
    pub(crate) fn through(stops: &[[f64; 3]]) -> Self {
        let last = stops.len() - 1;
        let key = |key: usize| {
            let (leg, along) = (key / KEYS_BETWEEN_STOPS, key % KEYS_BETWEEN_STOPS);
            let share = along as f64 / KEYS_BETWEEN_STOPS as f64;
            let [before, from, to, after] = [leg.saturating_sub(1), leg, leg + 1, leg + 2]
                .map(|it| DVec3::from(stops[it.min(last)]));
            let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
            let cube = 3.0 * (from - to) + after - before;
            let point = from + share / 2.0 * (to - before + share * (square + share * cube));
            (point.truncate(), point.z)
        };
        Self((0..=KEYS_BETWEEN_STOPS * last).map(key).collect())
    }

    pub(crate) fn distance_to(&self, place: DVec2) -> f64 {
        self.0.iter().map(|it| it.0.distance(place)).fold(f64::INFINITY, f64::min)
    }

    /// `height` gives the eye's over each place.
    pub(crate) fn camera(&self, height: impl Fn(DVec2) -> f64, pitch: f64) -> Value {
        let key = |(index, &(place, yaw)): (usize, &(DVec2, f64))| {
            let time = f64::from(SECONDS) * index as f64 / (self.0.len() - 1) as f64;
            json!({
                "time": rounded(time, 3), "rotation": [pitch, rounded(yaw, 1), 0],
                "position": millimetres(dvec3(place.x, height(place), place.y)),
            })
        };
        let keys: Vec<_> = self.0.iter().enumerate().map(key).collect();
        json!({
            "name": "Camera", "static": false,
            "position": keys[0]["position"], "rotation": keys[0]["rotation"],
            "components": {"camera": {}, "timeline": {"tracks": [{"transform": keys}]}},
        })
    }
}

fn millimetres(position: DVec3) -> [f64; 3] {
    position.to_array().map(|it| rounded(it, 3))
}
