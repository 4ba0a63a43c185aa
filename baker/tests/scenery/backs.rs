//! The backs of materials that an exporter has called double-sided.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};
use greybox_art::glb;
use greybox_art::mesh::{Mesh, Paint};
use serde_json::{Value, json};

use crate::baked::{Baked, bake};
use crate::{camera, hills, shown, terrain_mesh};

fn mesh() -> Mesh {
    Mesh::new(Paint::Color(Vec3::ONE), 1.0)
}

fn floor() -> Value {
    shown(json!({"scale": [12, 1, 12]}), json!({"mesh": "builtin:plane"}))
}

fn thing(object: Value) -> Value {
    shown(object, json!({"mesh": "a.glb"}))
}

fn at(position: [f32; 3]) -> Value {
    thing(json!({"position": position}))
}

fn static_area(baked: &Baked) -> f32 {
    let corners = baked.world(|_| 0.0).into_iter().map(|it| it.map(|it| it.position));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// The area that being double-sided adds to the static faces, in square metres.
fn backs(mesh: &Mesh, eye: [f32; 3], objects: &[Value]) -> f32 {
    let scene = json!({"objects": Value::from_iter(objects.iter().cloned().chain([camera(eye)]))});
    let [one_sided, two_sided] = [glb::model, glb::double_sided_model].map(|export| {
        static_area(&bake(&scene, &[("a.glb", &export(std::slice::from_ref(mesh)))]))
    });
    (two_sided - one_sided).round()
}

const EYE: [f32; 3] = [0.0, 1.5, 5.0];

/// Of 13 square metres, and open below.
fn pillar() -> Mesh {
    mesh().block(Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 3.0, 0.5)).clone()
}

#[test]
fn what_is_open_below_needs_backs_only_where_it_hangs() {
    assert_eq!(backs(&pillar(), EYE, &[floor(), at([0.0, 0.0, 0.0])]), 0.0);
    assert_eq!(backs(&pillar(), EYE, &[floor(), at([0.0, -0.6, 0.0])]), 0.0);
    assert_eq!(backs(&pillar(), EYE, &[floor(), at([0.0; 3]), at([0.0, 3.0, 0.0])]), 0.0);
    assert_eq!(backs(&pillar(), EYE, &[floor(), at([0.0, 2.0, 0.0])]), 13.0);
    let fallen = thing(json!({"position": [0, 0.5, 0], "rotation": [90, 0, 0]}));
    assert_eq!(backs(&pillar(), EYE, &[floor(), fallen]), 13.0);
}

#[test]
fn a_sheet_keeps_its_back_unless_it_lies_against_its_model() {
    let mut banner = mesh();
    banner.panel(Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0);
    assert_eq!(backs(&banner, EYE, &[floor(), at([0.0; 3])]), 4.0);
    let mut signed = pillar();
    signed.panel(Vec3::new(-0.4, 0.5, 0.5), Vec3::X * 0.8, Vec3::Y * 2.0);
    assert_eq!(backs(&signed, EYE, &[floor(), at([0.0; 3])]), 0.0);
}

#[test]
fn parts_that_are_sunk_in_each_other_need_no_backs() {
    let mut studded = pillar();
    for height in [0.5, 1.2, 1.9] {
        let mut stud = mesh();
        stud.block(Vec3::new(-0.3, -0.15, -0.2), Vec3::new(0.3, 0.1, 0.2));
        let place = Affine3A::from_translation(Vec3::new(0.0, height, 0.5));
        studded.append(&stud, place * Affine3A::from_rotation_x(FRAC_PI_2));
    }
    assert_eq!(backs(&studded, EYE, &[floor(), at([0.0; 3])]), 0.0);
}

#[test]
fn a_box_that_is_scaled_into_a_room_can_be_seen_from_inside() {
    let mut cube = mesh();
    cube.block(Vec3::splat(-0.5), Vec3::splat(0.5));
    let open = cube.clone();
    cube.panel(Vec3::splat(-0.5), Vec3::X, Vec3::Z);
    let room = [floor(), thing(json!({"position": [0, 2, 0], "scale": 4}))];
    assert_eq!(backs(&cube, [0.0, 1.5, 0.0], &room), 96.0);
    assert_eq!(backs(&open, [0.0, 1.5, 0.0], &room), 80.0);
    assert_eq!(backs(&cube, EYE, &[floor(), at([0.0, 2.0, 0.0])]), 0.0);
}

#[test]
fn a_narrow_corridor_keeps_its_inside_if_it_has_a_way_in_or_the_camera_is_in_it() {
    let (mut tunnel, [x, y, z]) = (mesh(), [Vec3::X * 1.25, Vec3::Y * 2.0, Vec3::Z * 3.0]);
    for step in -5..5 {
        let corner = z * step as f32 - x / 2.0;
        tunnel.panel(corner, z, y).panel(corner + x + z, -z, y).panel(corner + y + z, x, -z);
    }
    assert_eq!(backs(&tunnel, [5.0, 1.5, 0.0], &[floor(), at([0.0; 3])]), 158.0);
    assert_eq!(backs(&pillar(), [0.0, 1.5, 0.0], &[floor(), at([0.0; 3])]), 13.0);
}

#[test]
fn ground_has_an_underside_only_if_something_is_below_it() {
    let (ground, eye) = (terrain_mesh(40.0, 10, 4.0, hills), [0.0, 3.0, 0.0]);
    assert_eq!(backs(&ground, eye, &[at([0.0; 3])]), 0.0);
    assert!(backs(&ground, [0.0, -4.0, 0.0], &[at([0.0; 3])]) > 1600.0);
    assert!(backs(&ground, eye, &[floor(), at([0.0, 6.0, 0.0])]) > 1600.0);
}

#[test]
fn backs_that_the_scene_asks_for_are_kept() {
    let export = glb::model(&[pillar()]);
    let area = |double_sided: bool| {
        let renderer = json!({"mesh": "a.glb", "material": {"double_sided": double_sided}});
        let scene = json!({"objects": [camera(EYE), shown(json!({}), renderer)]});
        static_area(&bake(&scene, &[("a.glb", &export)])).round()
    };
    assert_eq!([area(false), area(true)], [13.0, 26.0]);
}
