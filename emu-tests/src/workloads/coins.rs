//! A hundred lit coins of 24 triangles, which spin and are all in view.

use glam::{Affine3A, Vec3};
use greybox_art::glb;
use greybox_art::mesh::{Mesh, Paint};
use serde_json::json;

use super::Workload;
use super::layout::sun;
use crate::{InputScript, Project};

const SIDE: u32 = 10;

/// A hundred spinning coins, for the cost of many small lit meshes.
pub fn coins() -> Workload {
    let coin = |index: u32| {
        let [column, row] = [index % SIDE, index / SIDE].map(|it| f64::from(it) - 4.5);
        json!({"position": [1.2 * column, 0.9 * row, -9], "rotation": [0, 37 * index, 0], "components": {
            "mesh_renderer": {"mesh": "coin.glb"}, "spin": {"degrees_per_second": [0, 120, 0]},
        }})
    };
    let stage = [json!({"components": {"camera": {"fov": 60}}}), sun(0.8, "#707080")];
    let objects: Vec<_> = stage.into_iter().chain((0..SIDE * SIDE).map(coin)).collect();
    let project = Project::with_scene(json!({"background": "#203050", "objects": objects}));
    Workload {
        project: project.file("coin.glb", glb::model(&[model()])),
        input: InputScript::default(),
        video_frames: 240,
    }
}

/// It stands on its edge.
fn model() -> Mesh {
    let mut coin = Mesh::new(Paint::Color(Vec3::new(1.0, 0.65, 0.1)), 1.0);
    let mut lying = coin.clone();
    lying.lathe(6, &[[0.0, -0.05], [0.35, -0.05], [0.35, 0.05], [0.0, 0.05]]);
    coin.append(&lying.faceted(), Affine3A::from_rotation_x(90_f32.to_radians()));
    assert_eq!(coin.indices.len(), 3 * 24);
    coin
}
