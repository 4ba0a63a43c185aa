//! Levels of detail.

use glam::{Affine3A, Vec2, Vec3, Vec4};
use greybox_art::mesh::{Mesh, Paint};
use greybox_art::{figure, glb, paint, shapes};
use greybox_pack::cell::BatchFlags;
use serde_json::{Value, json};

use crate::baked::{Baked, Face, bake, ground_at, open_edges};
use crate::{camera, hills, shown, terrain};

/// The metres that a pixel spans at a distance, with the default field of view.
fn pixel_at(distance: f32) -> f32 {
    distance / 208.0
}

/// The most that a channel of the ground's colour differs by from that of the finest level.
fn color_error(baked: &Baked, distance: f32, half: f32) -> f32 {
    let [fine, coarse] = [0.0, pixel_at(distance)].map(|pixel| baked.world(|_| pixel));
    let places =
        (0..24 * 24).map(|it| (Vec2::new((it % 24) as f32, (it / 24) as f32) / 12.0 - 0.96) * half);
    let error = |place: Vec2| {
        let [a, b] = [&fine, &coarse].map(|it| ground_at(it, place.x, place.y).unwrap().1);
        (a - b).abs().max_element()
    };
    places.map(error).fold(0.0, f32::max)
}

fn brightest(baked: &Baked) -> f32 {
    baked.world(|_| 0.0).iter().flatten().map(|it| it.color.max_element()).fold(0.0, f32::max)
}

#[test]
fn a_distant_floor_keeps_its_lamplight() {
    let dark = json!({"components": {"directional_light": {"intensity": 0, "ambient": 0.1}}});
    let lamp = json!({"position": [-2, 1, 1], "components": {"point_light": {"range": 4, "intensity": 1.5}}});
    // One floor is merged, and two share a mesh.
    for (mode, floors) in [("gte_vertex_lighting", 1), ("baked_lighting", 1), ("baked_lighting", 2)]
    {
        let renderer = json!({"mesh": "builtin:plane", "primitive_tessellation": 16, "vertex_color_mode": mode});
        let floor = |index| {
            shown(json!({"position": [14 * index, 0, 0], "scale": [14, 1, 14]}), renderer.clone())
        };
        let objects: Value = (0..floors)
            .map(floor)
            .chain([camera([0.0, 20.0, 0.0]), dark.clone(), lamp.clone()])
            .collect();
        let baked = bake(&json!({"objects": objects}), &[]);
        let (error, brightest) = (color_error(&baked, 15.0, 7.0), brightest(&baked));
        assert!(brightest > 80.0 && error < 0.15 * brightest, "{mode}: {error} of {brightest}");
        assert!(
            baked.world(|_| pixel_at(40.0)).len() < baked.world(|_| 0.0).len() * 3 / 4,
            "{mode}"
        );
    }
}

#[test]
fn distant_ground_keeps_its_painted_colours() {
    let path = |place: Vec2| (0.0, if (place.x - 2.0).abs() < 1.1 { Vec3::X } else { Vec3::Y });
    let objects = [camera([0.0, 30.0, 0.0]), shown(json!({}), json!({"mesh": "ground.glb"}))];
    let baked =
        bake(&json!({"objects": objects}), &[("ground.glb", &terrain(16.0, 16, 1.0, path))]);
    assert!(color_error(&baked, 30.0, 8.0) < 16.0);
    assert!(baked.world(|_| pixel_at(30.0)).len() <= 16 * 16);
}

#[test]
fn chunks_meet_at_any_mix_of_levels_and_keep_their_shape() {
    // The texture is tiled finely enough that simpler faces must be cut again.
    for material in [json!({}), json!({"texture": "builtin:checker"})] {
        let ground = shown(json!({}), json!({"mesh": "ground.glb", "material": material}));
        let baked =
            bake(&json!({"objects": [ground]}), &[("ground.glb", &terrain(60.0, 48, 2.5, hills))]);
        assert!(baked.sections.scenery.instances.len() >= 4);
        let finest = baked.world(|_| 0.0);
        for pixels in [[0.0, 9.0], [9.0, 0.1], [0.2, 0.0], [9.0, 9.0]] {
            let triangles = baked.world(|instance| pixels[instance % 2]);
            let is_rim = |ends: &[Vec3; 2]| ends.iter().all(|it| it.abs().max_element() == 30.0);
            let cracks: Vec<_> =
                open_edges(&triangles).into_iter().filter(|it| !is_rim(it)).collect();
            assert!(cracks.is_empty(), "{material} {pixels:?}: {cracks:?}");
        }
        let distant = baked.world(|_| pixel_at(40.0));
        assert!(distant.len() <= finest.len() * 6 / 10, "{} of {}", distant.len(), finest.len());
        for step in 0..200 {
            let (x, z) = ((step * 7 % 57) as f32 - 28.3, (step * 11 % 59) as f32 - 29.1);
            let [fine, coarse] = [&finest, &distant].map(|it| ground_at(it, x, z).unwrap().0);
            assert!((fine - coarse).abs() < 3.0 * pixel_at(40.0));
        }
    }
}

#[test]
fn props_and_characters_halve_with_distance_down_to_a_few_pixels_a_face() {
    let prop = shown(json!({"static": false}), json!({"mesh": "torus.glb"}));
    let hero = json!({"components": {"animator": {"skin": "hero.glb"}}});
    let light = json!({"components": {"directional_light": {}}});
    let files = [
        ("torus.glb", &*glb::model(&[shapes::torus()])),
        ("hero.glb", &*figure::model(&figure::HERO)),
    ];
    let baked = bake(&json!({"objects": [prop, hero, light]}), &files);
    assert_eq!(baked.sections.scenery.renderers.len(), 2);
    for renderer in &baked.sections.scenery.renderers {
        let counts: Vec<_> = baked.levels(&renderer.look).iter().map(|it| it.triangles).collect();
        assert!(counts.len() >= 3, "{counts:?}");
        assert!(
            counts.is_sorted_by(|fine, coarse| (fine / 5..=fine * 6 / 10).contains(coarse)),
            "{counts:?}"
        );
        let at = |distance: f32| baked.level(&renderer.look, pixel_at(distance)).triangles;
        assert_eq!(at(2.0), counts[0]);
        assert!(at(20.0) <= counts[0] / 3, "{} of {counts:?}", at(20.0));
    }
}

#[test]
fn a_fine_grained_texture_becomes_its_colour_far_away_and_a_bold_one_stays() {
    let far_faces = |square: i32| {
        let tile = paint::png([32; 2], |texel| {
            let is_odd = (texel / square).element_sum() % 2 == 1;
            Vec4::new(if is_odd { 0.8 } else { 0.2 }, 0.4, 0.0, 1.0)
        });
        let renderer = json!({"mesh": "ground.glb", "material": {"texture": "tile.png"}});
        let files =
            [("ground.glb", &*terrain(24.0, 12, 1.0, |_| (0.0, Vec3::ONE))), ("tile.png", &*tile)];
        let baked = bake(&json!({"objects": [shown(json!({}), renderer)]}), &files);
        let level = baked.level(&baked.sections.scenery.instances[0].look, pixel_at(40.0));
        level.faces().cloned().collect::<Vec<_>>()
    };
    let is_textured = |face: &Face| face.batch.flags.contains(BatchFlags::TEXTURED);
    assert!(far_faces(16).iter().all(is_textured));
    let faces = far_faces(1);
    assert!(faces.len() < 12 * 12 / 2 && !faces.iter().any(is_textured));
    let mean = Vec3::new(0.5, 0.4, 0.0) * 255.0;
    assert!(faces.iter().flat_map(|it| &it.corners).all(|it| it.color.abs_diff_eq(mean, 3.0)));
}

#[test]
fn a_wall_of_loose_bricks_never_vanishes() {
    let (mut brick, mut wall) =
        (Mesh::new(Paint::Color(Vec3::ONE), 1.0), Mesh::new(Paint::Color(Vec3::ONE), 1.0));
    brick.block(Vec3::ZERO, Vec3::splat(0.19));
    for index in 0..60 {
        let place = Vec3::new((index % 10) as f32, (index / 10) as f32, 0.0) * 0.2;
        wall.append(&brick, Affine3A::from_translation(place));
    }
    let object = shown(json!({"static": false}), json!({"mesh": "wall.glb"}));
    let baked = bake(&json!({"objects": [object]}), &[("wall.glb", &glb::model(&[wall]))]);
    let area = |pixel: f32| -> f32 {
        let level = baked.level(&baked.sections.scenery.renderers[0].look, pixel);
        let corners = level.faces().flat_map(Face::triangles).map(|it| it.map(|it| it.position));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum()
    };
    assert!(area(f32::MAX) > 0.55 * area(0.0));
}

#[test]
fn levels_that_could_never_serve_are_not_stored() {
    let levels = |mut scene: Value, lod: bool| {
        let renderer = json!({"mesh": "torus.glb", "lod": lod});
        scene["objects"] = json!([shown(json!({"static": false}), renderer)]);
        bake(&scene, &[("torus.glb", &glb::model(&[shapes::torus()]))])
            .sections
            .scenery
            .levels
            .len()
    };
    assert_eq!(levels(json!({}), false), 1);
    assert!(levels(json!({"far": 3}), true) < levels(json!({}), true));
}
