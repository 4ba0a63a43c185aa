//! A glTF file as a prefab. It is written out as the JSON that means the same, and that is read
//! like any other file, so that it has the same checks and its errors show the object at fault.

mod extras;

use std::path::Path;
use std::sync::LazyLock;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::import::{self, LevelNode};

/// From the ground to the middle of a player of the default height.
const SPAWN_HEIGHT: f32 = 0.9;
/// Blender writes a sun of strength 1 as this many lux.
const LUMENS_PER_WATT: f64 = 683.0;

/// It takes milliseconds to make, so the levels share it.
static SCHEMA: LazyLock<Value> = LazyLock::new(super::schema);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Solid,
    Ghost,
    Box,
    Blocker,
    Trigger,
    Room,
    Portal,
    Spawn,
}

const SUFFIXES: [(&str, Role); 8] = [
    ("col", Role::Solid),
    ("nocol", Role::Ghost),
    ("box", Role::Box),
    ("colonly", Role::Blocker),
    ("trigger", Role::Trigger),
    ("room", Role::Room),
    ("portal", Role::Portal),
    ("spawn", Role::Spawn),
];

struct Writer<'a> {
    path: &'a Path,
    /// Each room's name, and its least and greatest corners in the level.
    rooms: Vec<(String, [Vec3; 2])>,
    text: String,
    diagnostics: &'a mut Diagnostics,
}

/// `None` means that an error has been reported.
pub(crate) fn as_json(path: &Path, diagnostics: &mut Diagnostics) -> Option<Source> {
    let level = import::level(path, diagnostics);
    let level = diagnostics.take(level)?;
    let text = String::from("{\"children\": [\n");
    let mut writer = Writer { path, rooms: Vec::new(), text, diagnostics };
    for name in &level.other_extras {
        let cure = "only objects have components; move them to the object's own tab";
        writer.warn(format!("the custom properties of \"{name}\" are not used"), cure);
    }
    level.roots.iter().for_each(|node| writer.find_rooms(node, Mat4::IDENTITY));
    level.roots.iter().for_each(|node| writer.write(node, Mat4::IDENTITY, Mat4::IDENTITY));
    Some(Source { path: path.to_owned(), text: writer.text + "]}\n" })
}

/// `Wall-box.001`, as Blender names a copy, is a box named `Wall.001`.
fn name_and_role(node: &LevelNode) -> (String, Role) {
    let name = node.name.replace('/', "-");
    let is_number = |(_, digits): &(&str, &str)| digits.bytes().all(|it| it.is_ascii_digit());
    let stem = name.rsplit_once('.').filter(is_number).map_or(&*name, |(stem, _)| stem);
    let marked = stem.rsplit_once('-').and_then(|(own, suffix)| {
        let &(_, role) = SUFFIXES.iter().find(|it| it.0.eq_ignore_ascii_case(suffix))?;
        Some((own.to_owned() + &name[stem.len()..], role))
    });
    marked.unwrap_or((name, Role::Solid))
}

/// The centre and size of its mesh, or of the cube that Blender draws for an empty.
fn volume(node: &LevelNode) -> (Vec3, Vec3) {
    let [min, max] = node.mesh.as_ref().map_or([Vec3::NEG_ONE, Vec3::ONE], |mesh| mesh.1);
    (min.midpoint(max), max - min)
}

/// Through the shortest decimal form, so that errors quote what Blender shows.
fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.iter().map(|it| json!(it.to_string().parse::<f64>().ok())).collect()
}

impl Writer<'_> {
    fn warn(&mut self, message: String, cure: &str) {
        self.diagnostics.push(Diagnostic::warning(message).in_file(self.path).cure(cure));
    }

    fn find_rooms(&mut self, node: &LevelNode, parent: Mat4) {
        let world = parent * node.transform;
        if let (name, Role::Room) = name_and_role(node) {
            let (center, size) = volume(node);
            let reach = glam::Mat3::from_mat4(world).abs() * size / 2.0;
            let center = world.transform_point3(center);
            self.rooms.push((name, [center - reach, center + reach]));
        }
        node.children.iter().for_each(|child| self.find_rooms(child, world));
    }

    /// A line for the node, and then its children. `undo` takes back a change to its parent.
    fn write(&mut self, node: &LevelNode, parent: Mat4, undo: Mat4) {
        let ((name, role), world) = (name_and_role(node), parent * node.transform);
        if node.name.contains('/') {
            self.warn(format!("\"{}\" is renamed \"{name}\"", node.name), "paths use \"/\"");
        }
        let (mut components, change) = self.shape(node, &name, role, world);
        self.add_camera(node, &mut components);
        self.add_light(node, &mut components);
        self.add_motion(node, parent * undo, &mut components);
        let (scale, rotation, position) =
            (undo * node.transform * change).to_scale_rotation_translation();
        let (yaw, pitch, roll) = if rotation.is_finite() {
            rotation.to_euler(EulerRot::YXZ)
        } else {
            Default::default()
        };
        let mut object = json!({"name": name, "components": components});
        for (key, problem) in extras::apply(&node.extras, &mut object, &SCHEMA) {
            let message =
                format!("the custom property \"{key}\" of \"{name}\" {}", problem.message);
            self.diagnostics.push(Diagnostic { message, ..problem }.in_file(self.path));
        }
        object["position"] = numbers(position.to_array());
        object["rotation"] = numbers([pitch, yaw, roll].map(f32::to_degrees));
        object["scale"] = numbers(scale.to_array());
        let line = object.to_string();
        self.text += &format!("{}, \"children\": [\n", line.strip_suffix('}').unwrap_or(&line));
        node.children.iter().for_each(|child| self.write(child, world, change.inverse()));
        self.text += "]},\n";
    }

    /// The components that its role gives it, and the change to its transform that they need.
    fn shape(&mut self, node: &LevelNode, name: &str, role: Role, world: Mat4) -> (Value, Mat4) {
        let file = self.path.file_name().unwrap_or_default().display();
        let mesh = node.mesh.as_ref().map(|(mesh, _)| format!("{file}#{mesh}"));
        let (center, size) = volume(node);
        let volume =
            json!({"size": numbers(size.to_array()), "offset": numbers(center.to_array())});
        let drawn = json!({"mesh": mesh});
        let components = match role {
            Role::Solid if mesh.is_some() && !extras::makes_character(&node.extras) => {
                json!({"mesh_renderer": drawn, "collider": {"type": "auto"}})
            }
            Role::Solid | Role::Ghost if mesh.is_some() => json!({"mesh_renderer": drawn}),
            Role::Solid | Role::Ghost => json!({}),
            Role::Box if mesh.is_some() => json!({"mesh_renderer": drawn, "collider": {}}),
            Role::Blocker if mesh.is_some() => json!({"collider": {"type": "auto", "mesh": mesh}}),
            Role::Box | Role::Blocker => json!({"collider": volume}),
            Role::Trigger => {
                let mut collider = volume;
                collider["is_trigger"] = true.into();
                json!({"collider": collider})
            }
            Role::Room => json!({"room": volume}),
            Role::Portal => return self.portal(node, name, world),
            Role::Spawn => {
                let up = world.inverse().transform_vector3(Vec3::Y * SPAWN_HEIGHT);
                return (json!({"spawn_point": {}}), Mat4::from_translation(up));
            }
        };
        (components, Mat4::IDENTITY)
    }

    /// It lies across the thinnest side of its volume, between the rooms on either side of that.
    fn portal(&mut self, node: &LevelNode, name: &str, world: Mat4) -> (Value, Mat4) {
        let (center, size) = volume(node);
        let lengths = Vec3::from([0, 1, 2].map(|axis| world.col(axis).length() * size[axis]));
        let (turn, size) = match lengths.min_element() {
            least if least == lengths.z => (Quat::IDENTITY, [size.x, size.y]),
            least if least == lengths.x => {
                (Quat::from_rotation_arc(Vec3::Z, Vec3::X), [size.z, size.y])
            }
            _ => (Quat::from_rotation_arc(Vec3::Z, Vec3::Y), [size.x, size.z]),
        };
        let change = Mat4::from_rotation_translation(turn, center);
        let placed = world * change;
        let nearest = |side: f32, but: Option<&String>| {
            let point =
                placed.w_axis.truncate() + placed.z_axis.truncate().normalize_or_zero() * side;
            // Of two rooms that hold the point, the smaller is meant.
            let score = |[min, max]: [Vec3; 2]| {
                (point.distance(point.max(min).min(max)), min.distance(max))
            };
            let rooms = self.rooms.iter().filter(|it| Some(&it.0) != but);
            let order = |a: &&(_, _), b: &&(_, _)| score(a.1).partial_cmp(&score(b.1));
            rooms.min_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal)).map(|it| &it.0)
        };
        let from = nearest(0.5, None);
        let mut portal = json!({"size": numbers(size)});
        match from.zip(nearest(-0.5, from)) {
            Some((from, to)) => (portal["from"], portal["to"]) = (json!(from), json!(to)),
            None => self.diagnostics.push(
                Diagnostic::note(format!("the level has no two rooms for the portal \"{name}\""))
                    .in_file(self.path)
                    .cure("end the names of their volumes with -room"),
            ),
        }
        (json!({"portal": portal}), change)
    }

    fn add_camera(&mut self, node: &LevelNode, components: &mut Value) {
        if let Some(radians) = node.camera["perspective"]["yfov"].as_f64() {
            components["camera"] = json!({"fov": (radians.to_degrees() * 100.0).round() / 100.0});
        } else if !node.camera.is_null() {
            let message = format!("the orthographic camera \"{}\" gets a perspective", node.name);
            self.warn(message, "the console has no other projection");
            components["camera"] = json!({});
        }
    }

    fn add_light(&mut self, node: &LevelNode, components: &mut Value) {
        let Some(kind) = node.light["type"].as_str() else { return };
        let linear =
            serde_json::from_value(node.light["color"].clone()).map_or(Vec3::ONE, Vec3::from_array);
        let color = numbers(import::to_srgb(linear).to_array());
        let intensity = node.light["intensity"].as_f64().unwrap_or(1.0);
        if kind == "directional" {
            // Older exporters write Blender's strength as it is.
            let strength = if intensity > 50.0 { intensity / LUMENS_PER_WATT } else { intensity };
            components["directional_light"] =
                json!({"color": color, "intensity": strength.min(1.0)});
            return;
        }
        if kind != "point" {
            let message = format!("the {kind} light \"{}\" shines in all directions", node.name);
            self.warn(message, "make it a point light");
        }
        let watts = intensity * 4.0 * std::f64::consts::PI / LUMENS_PER_WATT;
        let range = node.light["range"].as_f64().unwrap_or((0.6 * watts.sqrt()).max(1.0));
        components["point_light"] = json!({"color": color, "intensity": 1.5, "range": range});
    }

    /// A model's clips move things in its own space, which `parent` must therefore be.
    fn add_motion(&mut self, node: &LevelNode, parent: Mat4, components: &mut Value) {
        if node.is_skinned {
            let message = format!("\"{}\" is drawn without its bones", node.name);
            self.warn(message, "export a character on its own, and give it an animator");
        }
        let Some(clip) = &node.clip else { return };
        if parent.abs_diff_eq(Mat4::IDENTITY, 1e-5) {
            let file = self.path.file_name().unwrap_or_default().to_string_lossy();
            components["transform_animator"] =
                json!({"model": file, "node": node.name, "default_state": clip});
        } else {
            let message = format!("the animation of \"{}\" is not played", node.name);
            self.warn(message, "clear its parent, or put that at the origin");
        }
    }
}
