//! Furniture from all sides, compared with what a ray meets first.

use std::fmt::Write;

use emu_tests::course::Block;
use emu_tests::staging::Slides;
use emu_tests::{Project, Screenshot, json, keep_picture};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec2, vec3};
use serde_json::Value;

/// Which channels are lit, so that a pale texture does not change a colour.
type Color = [u8; 3];
const RED: Color = [1, 0, 0];
const GREEN: Color = [0, 1, 0];
const BLUE: Color = [0, 0, 1];
const YELLOW: Color = [1, 1, 0];
const CYAN: Color = [0, 1, 1];
const PINK: Color = [1, 0, 1];
const WHITE: Color = [1, 1, 1];

const VIEWS: usize = 24;
/// In pixels, for a field of view of 60°.
const FOCAL_LENGTH: f32 = 207.85;

/// A box of one colour.
#[derive(Clone, Copy)]
struct Part {
    center: Vec3,
    size: Vec3,
    /// Degrees about the vertical.
    turn: f32,
    color: Color,
}

/// `foot` is the middle of its underside.
fn part(foot: [f32; 3], size: [f32; 3], color: Color) -> Part {
    Part { center: Vec3::from(foot) + Vec3::Y * size[1] / 2.0, size: size.into(), turn: 0.0, color }
}

impl Part {
    fn object(&self, material: &Value) -> Value {
        let mut material = material.clone();
        material["color"] =
            json!(format!("#{}", self.color.map(|it| ["0", "f"][it as usize]).concat()));
        json!({"position": self.center.to_array(), "scale": self.size.to_array(), "rotation": [0, self.turn, 0],
            "components": {"mesh_renderer": {"material": material}}})
    }

    fn to_unit_cube(self) -> Affine3A {
        let turn = Quat::from_rotation_y(self.turn.to_radians());
        Affine3A::from_scale_rotation_translation(
            self.size.max(Vec3::splat(1e-4)),
            turn,
            self.center,
        )
        .inverse()
    }
}

fn placed(parts: &[Part], position: [f32; 3], turn: f32) -> Vec<Part> {
    let center =
        |part: &Part| Vec3::from(position) + Quat::from_rotation_y(turn.to_radians()) * part.center;
    parts.iter().map(|part| Part { center: center(part), turn, ..*part }).collect()
}

fn legs(apart: [f32; 2], size: [f32; 3], color: Color) -> Vec<Part> {
    let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]];
    corners.map(|[x, z]| part([x * apart[0], 0.0, z * apart[1]], size, color)).into()
}

/// It has enough triangles for its copies to share a mesh.
fn desk() -> Vec<Part> {
    let mut parts = legs([1.5, 0.6], [0.09, 0.7, 0.09], RED);
    parts.extend([
        part([0.0, 0.7, 0.0], [1.8, 0.07, 0.85], YELLOW),
        part([0.35, 0.45, 0.0], [0.5, 0.25, 0.6], PINK),
        part([-0.5, 0.77, -0.15], [0.35, 0.12, 0.3], CYAN),
    ]);
    parts
}

fn obj(parts: &[Part]) -> String {
    let mut text = String::new();
    for Part { center, size, color: [r, g, b], .. } in parts {
        for triangle in Block::new(center.to_array(), size.to_array(), [0.0; 3]).triangles() {
            for Vec3 { x, y, z } in triangle {
                writeln!(text, "v {x} {y} {z} {r} {g} {b}").unwrap();
            }
            text += "f -3 -2 -1\n";
        }
    }
    text
}

/// A floor, and perhaps a wall at z = −1, with what is put there.
struct Room {
    objects: Vec<Value>,
    parts: Vec<Part>,
    has_wall: bool,
    /// In metres: no view is from nearer.
    nearest: f32,
}

impl Room {
    fn open() -> Self {
        let floor = json!({"scale": [12, 1, 12], "components": {"mesh_renderer": {"mesh": "builtin:plane", "flat_color": "#00f"}}});
        Self {
            objects: vec![floor],
            parts: vec![part([0.0; 3], [12.0, 0.0, 12.0], BLUE)],
            has_wall: false,
            nearest: 2.8,
        }
    }

    fn with_wall(faces: [u32; 2]) -> Self {
        let mut room = Self { has_wall: true, ..Self::open() };
        room.objects.push(
            json!({"position": [0, 1.5, -1], "scale": [8, 3, 1], "components": {"mesh_renderer": {
            "mesh": "builtin:quad", "primitive_tessellation": faces, "flat_color": "#0f0"}}}),
        );
        room.parts.push(part([0.0, 0.0, -1.0], [8.0, 3.0, 0.0], GREEN));
        room
    }

    fn cubes(mut self, parts: &[Part], material: &Value) -> Self {
        self.objects.extend(parts.iter().map(|part| part.object(material)));
        self.parts.extend(parts);
        self
    }

    fn desk(mut self, position: [f32; 3], turn: f32, is_static: bool) -> Self {
        self.objects
            .push(json!({"position": position, "rotation": [0, turn, 0], "static": is_static,
            "components": {"mesh_renderer": {"mesh": "desk.obj"}}}));
        self.parts.extend(placed(&desk(), position, turn));
        self
    }

    /// An eye and what it looks at. Irrational steps spread them evenly.
    fn view(&self, number: usize) -> [Vec3; 2] {
        let [turn, far, high, aim] =
            [2.0_f32, 3.0, 5.0, 7.0].map(|it| (number as f32 * it.sqrt()).fract());
        let (sin, cos) =
            ((turn - 0.5) * if self.has_wall { 2.6 } else { std::f32::consts::TAU }).sin_cos();
        let distance = self.nearest * (1.0 + far * far);
        [vec3(sin * distance, 0.5 + 2.6 * high, cos * distance), vec3(2.0 * aim - 1.0, 0.6, 0.0)]
    }

    /// No view may show the wrong part in more than `most` percent of the furniture's pixels.
    /// Rounding opens and closes narrow gaps between legs, which counts as wrong too.
    #[track_caller]
    fn assert_sorted(mut self, name: &str, most: f32) {
        let views: Vec<_> = (0..VIEWS).map(|number| self.view(number)).collect();
        let lua = |Vec3 { x, y, z }| format!("V({x}, {y}, {z})");
        let poses: String =
            views.iter().map(|it| format!("{{{}, {}}},", lua(it[0]), lua(it[1]))).collect();
        let script = format!(
            "local poses = {{{poses}}} function slide(number) local camera = Camera.GetActive() \
             camera.position = poses[number][1] Transform.LookAt(camera, poses[number][2]) end"
        );
        self.objects.extend([
            json!({"static": false, "components": {"camera": {"fov": 60}}}),
            Slides::object(),
        ]);
        let checks = greybox_art::paint::png([64, 64], |at| {
            Vec3::splat(1.0 - 0.3 * ((at.x / 8 + at.y / 8) % 2) as f32).extend(1.0)
        });
        let project = Project::with_scene(json!({"background": "#00f", "objects": self.objects}))
            .file("desk.obj", obj(&desk()))
            .file("checks.png", checks);
        let mut slides = Slides::new(&Slides::script(project, &script));
        let errors = views.iter().map(|&view| {
            let picture = slides.advance();
            (wrong_percent(&picture, &self.parts, view), picture)
        });
        let (worst, picture) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let path = keep_picture(&format!("order-{name}"), &picture);
        assert!(worst <= most, "{worst:.2}% of the furniture is wrong in {}", path.display());
    }
}

fn wrong_percent(picture: &Screenshot, parts: &[Part], [eye, target]: [Vec3; 2]) -> f32 {
    let to_world = Mat3::look_at_rh(eye, target, Vec3::Y).transpose();
    let cubes: Vec<_> = parts.iter().map(|part| (part.to_unit_cube(), part.color)).collect();
    let color_at = |pixel: Vec2| {
        let ray = to_world * vec3(pixel.x - 160.0, 120.0 - pixel.y, -FOCAL_LENGTH);
        let hits = cubes.iter().filter_map(|(to_cube, color)| {
            let (origin, ray) = (to_cube.transform_point3(eye), to_cube.transform_vector3(ray));
            let (low, high) = ((-0.5 - origin) / ray, (0.5 - origin) / ray);
            let enters = low.min(high).max_element();
            (enters > 0.0 && enters <= low.max(high).min_element()).then_some((enters, *color))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(BLUE, |(_, color)| color)
    };
    let (mut furniture, mut wrong) = (0, 0);
    for (x, y, seen) in picture.pixels().filter(|(x, y, _)| x % 2 == 0 && y % 2 == 0) {
        let (pixel, seen) = (vec2(x as f32, y as f32) + 0.5, seen.map(|it| u8::from(it > 100)));
        let wanted = color_at(pixel);
        if [wanted, seen].iter().all(|it| [BLUE, GREEN].contains(it)) {
            continue;
        }
        // The console rounds corners to whole pixels, so an edge may be a little out of place.
        let mut around = (0..25).map(|it| vec2((it % 5 - 2) as f32, (it / 5 - 2) as f32));
        furniture += 1;
        wrong += u32::from(seen != wanted && around.all(|step| color_at(pixel + step) != seen));
    }
    assert!(furniture > 150, "the view shows little furniture");
    100.0 * wrong as f32 / furniture as f32
}

fn dining_set() -> Vec<Part> {
    let mut stool = legs([0.3, 0.3], [0.06, 0.4, 0.06], PINK);
    stool.push(part([0.0, 0.4, 0.0], [0.42, 0.06, 0.42], CYAN));
    let mut parts = legs([1.9, 0.8], [0.12, 0.7, 0.12], RED);
    parts.push(part([0.0, 0.7, 0.0], [2.3, 0.08, 1.1], YELLOW));
    parts.push(part([0.5, 0.78, 0.1], [0.3, 0.2, 0.3], WHITE));
    parts.extend(placed(&stool, [-0.3, 0.0, 0.5], 20.0));
    parts
}

fn along_wall() -> Vec<Part> {
    vec![
        part([-0.5, 0.0, -0.72], [5.0, 0.9, 0.5], RED),
        part([1.2, 0.9, -0.72], [0.3, 0.35, 0.3], WHITE),
        part([-1.0, 1.5, -0.85], [3.0, 0.06, 0.3], YELLOW),
        part([1.4, 1.5, -0.98], [1.2, 0.8, 0.04], PINK),
    ]
}

#[test]
fn legs_stay_under_a_table_of_cubes() {
    Room::open().cubes(&dining_set(), &json!({})).assert_sorted("table", 1.0);
}

#[test]
fn legs_stay_under_a_textured_table_whose_near_faces_are_split() {
    Room::open()
        .cubes(&dining_set(), &json!({"texture": "checks.png"}))
        .assert_sorted("textured", 1.0);
}

#[test]
fn a_wall_of_small_faces_stays_behind_its_furniture() {
    Room::with_wall([8, 3]).cubes(&along_wall(), &json!({})).assert_sorted("tiled-wall", 0.5);
}

#[test]
fn simpler_levels_of_a_distant_wall_stay_behind_its_furniture() {
    let room = Room { nearest: 6.0, ..Room::with_wall([16, 6]) };
    room.cubes(&along_wall(), &json!({})).assert_sorted("distant-wall", 1.0);
}

#[test]
fn a_wall_of_one_face_stays_behind_its_furniture() {
    Room::with_wall([1, 1]).cubes(&along_wall(), &json!({})).assert_sorted("plain-wall", 0.5);
}

#[test]
fn so_does_a_double_sided_one() {
    let mut room = Room::with_wall([8, 3]);
    room.objects[1]["components"]["mesh_renderer"]["material"] = json!({"double_sided": true});
    room.cubes(&along_wall(), &json!({})).assert_sorted("two-sided-wall", 0.5);
}

#[test]
fn copies_of_an_imported_desk_sort_against_a_wall_and_each_other() {
    Room::with_wall([8, 3])
        .desk([-1.0, 0.0, -0.55], 0.0, true)
        .desk([0.85, 0.0, -0.55], 180.0, true)
        .desk([0.0, 0.0, 0.8], 25.0, true)
        .assert_sorted("copies", 2.0);
}

#[test]
fn a_desk_that_can_move_keeps_its_own_parts_in_order() {
    Room::open().desk([0.0; 3], 40.0, false).assert_sorted("moving", 0.5);
}
