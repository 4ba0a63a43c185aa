//! Meshes that are hundreds of metres across.

use glam::Vec3;
use serde_json::{Value, json};

use crate::baked::{Baked, Corner, bake, ground_at, open_edges};
use crate::{camera, shown};

fn with_camera(object: Value, renderer: Value) -> Baked {
    bake(&json!({"objects": [camera([0.0, 2.0, 0.0]), shown(object, renderer)]}), &[])
}

fn longest_edge(corners: &[Corner; 3]) -> f32 {
    (0..3).map(|i| corners[i].position.distance(corners[(i + 1) % 3].position)).fold(0.0, f32::max)
}

#[test]
fn a_sky_of_any_size_or_shape_takes_little_memory_and_stays_closed() {
    let material = json!({"texture": "builtin:checker", "double_sided": true});
    for shape in ["builtin:sphere", "builtin:cube", "builtin:cylinder"] {
        for size in [150.0, 400.0, 900.0] {
            let baked =
                with_camera(json!({"scale": size}), json!({"mesh": shape, "material": material}));
            assert!(
                baked.geometry_bytes() < 64 * 1024,
                "{shape} {size}: {}",
                baked.geometry_bytes()
            );
            let mut triangles = baked.world(|_| 0.0);
            triangles.retain(|corners| {
                let [a, b, c] = corners.map(|corner| corner.position);
                (b - a).cross(c - a).dot(a) < 0.0
            });
            assert!(triangles.len() >= 12 && open_edges(&triangles).is_empty(), "{shape} {size}");
        }
    }
}

#[test]
fn so_does_one_that_turns() {
    let baked =
        with_camera(json!({"scale": 480, "static": false}), json!({"mesh": "builtin:sphere"}));
    assert!(baked.geometry_bytes() < 32 * 1024, "{}", baked.geometry_bytes());
}

#[test]
fn a_plain_is_fine_where_things_happen_and_coarse_far_away() {
    let tiled = json!({"texture": "builtin:checker", "tiling": [1000, 1000]});
    for (material, most_kib) in [(json!({}), 256), (tiled, 400)] {
        let renderer = json!({"mesh": "builtin:plane", "material": material});
        let baked = with_camera(json!({"scale": [4000, 1, 4000]}), renderer);
        assert!(baked.geometry_bytes() < most_kib * 1024, "{material}: {}", baked.geometry_bytes());
        let triangles = baked.world(|_| 0.0);
        let near = triangles.iter().filter(|it| it[0].position.length() < 100.0);
        assert!(near.clone().count() > 100 && near.map(longest_edge).all(|edge| edge < 23.0));
        let is_rim = |ends: &[Vec3; 2]| ends.iter().all(|it| it.abs().max_element() == 2000.0);
        assert!(open_edges(&triangles).iter().all(is_rim), "{material}");
        assert!([3.0, 300.0, 1999.0].iter().all(|&x| ground_at(&triangles, x, -x / 2.0).is_some()));
    }
}
