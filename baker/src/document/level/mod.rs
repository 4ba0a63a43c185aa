//! A glTF file as a prefab. It is written out as the JSON that means the same, and that is read
//! like any other file, so that it has the same checks and its errors show the object at fault.

mod bodies;
mod contents;
mod extras;
mod lights;
mod portal;
mod role;
mod scale;

use std::path::Path;
use std::sync::LazyLock;

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde_json::{Value, json};

pub(crate) use self::bodies::with_bodies_joined;
use self::contents::{Inheritance, Outfit};
use self::lights::Units;
use self::portal::Rooms;
use self::role::Role;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::import::{self, BodyPart, LevelNode};

/// From the ground to the middle of a player of the default height.
const SPAWN_HEIGHT: f32 = 0.9;

/// It takes milliseconds to make, so the levels share it.
static SCHEMA: LazyLock<Value> = LazyLock::new(super::schema);

struct Writer<'a> {
    path: &'a Path,
    /// What the level's objects call the file.
    file: String,
    units: Units,
    rooms: Rooms,
    text: String,
    diagnostics: &'a mut Diagnostics,
}

/// What a node is told of its parent.
#[derive(Clone, Default)]
struct Parent {
    world: Mat4,
    /// Takes back a change that the parent's role has made to its transform.
    undo: Option<Mat4>,
    inheritance: Inheritance,
    /// It has an animator, whose bones its children can ride on.
    is_animated: bool,
}

/// `None` means that an error has been reported.
pub(crate) fn as_json(path: &Path, diagnostics: &mut Diagnostics) -> Option<Source> {
    let level = import::level(path, diagnostics);
    let mut level = diagnostics.take(level)?;
    let mut writer = Writer {
        path,
        file: path.file_name().unwrap_or_default().display().to_string(),
        units: Units::of(&level.generator),
        rooms: Rooms::default(),
        text: String::from("{\"children\": [\n"),
        diagnostics,
    };
    for name in &level.other_extras {
        let cure = "only objects have components; move them to the object's own tab";
        writer.warn(format!("the custom properties of \"{name}\" are not used"), cure);
    }
    let mut lost = Vec::new();
    level.roots.iter_mut().for_each(|node| scale::settle(node, 1.0, &mut lost));
    for name in lost {
        let message = format!("the file has lost the place of \"{name}\" in its parent of scale 0");
        writer.warn(message, "use the .blend file itself, or key a scale of 0.001");
    }
    level.roots.iter().for_each(|node| writer.rooms.add(node, Mat4::IDENTITY, ""));
    level.roots.iter().for_each(|node| writer.write(node, &Parent::default()));
    Some(Source { path: path.to_owned(), text: writer.text + "]}\n" })
}

/// Through the shortest decimal form, so that errors quote what Blender shows.
fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.iter().map(|it| json!(it.to_string().parse::<f64>().ok())).collect()
}

impl Writer<'_> {
    fn report(&mut self, problem: Diagnostic) {
        self.diagnostics.push(problem.in_file(self.path));
    }

    fn warn(&mut self, message: String, cure: &str) {
        self.report(Diagnostic::warning(message).cure(cure));
    }

    /// A line for the node, and then its children.
    fn write(&mut self, node: &LevelNode, parent: &Parent) {
        if let (Some(undo), Some(_)) = (parent.undo, &node.clip) {
            // Its keys replace its transform, so the change is taken back by an object between them.
            self.open(json!({}), undo.to_scale_rotation_translation());
            self.write(node, &Parent { undo: None, ..parent.clone() });
            self.text += "]},\n";
            return;
        }
        let (name, world) = (role::name(node), parent.world * node.transform());
        if node.name.contains('/') {
            self.warn(format!("\"{}\" is renamed \"{name}\"", node.name), "paths use \"/\"");
        }
        if let Some(suffix) = role::misspelt_suffix(&node.name) {
            let cure = format!("end its name in \"-{suffix}\", if that is what you mean");
            self.warn(format!("\"{}\" has no suffix that Greybox knows", node.name), &cure);
        }
        let own = self.properties(node, &name);
        let mut inherited = parent.inheritance.clone();
        if node.has_vanished && own["components"]["lua_behaviour"].is_null() {
            inherited.role = if inherited.role.is_drawn() { Role::Ghost } else { Role::Outline };
        }
        let mesh = node.mesh.as_ref().map(|mesh| format!("{}#{}", self.file, mesh.name));
        let Outfit { role, object: outfit, for_children } =
            contents::outfit(node, mesh.as_deref(), own, &inherited);

        let mut components = json!({});
        let change = self.add_place(node, role, world, &mut components);
        self.add_camera(node, &mut components);
        if let Some(problem) = lights::add(node, self.units, &mut components) {
            self.report(problem);
        }
        self.add_motion(node, role, parent, &mut components);
        let mut object = json!({"name": name, "components": components});
        if node.name != name || node.part.is_some() || node.body.is_some() {
            object["alias"] = node.name.as_str().into();
        }
        if !node.is_visible && role.is_drawn() && node.camera.is_null() {
            object["enabled"] = false.into();
        }
        extras::merge(&mut object, outfit);
        let [before, after] = [parent.undo, change].map(Option::unwrap_or_default);
        let place = match parent.undo.or(change) {
            // A matrix would not tell which axis is mirrored.
            None if node.scale.min_element() < 0.0 => (node.scale, node.rotation, node.position),
            _ => (before * node.transform() * after).to_scale_rotation_translation(),
        };
        let is_animated = object["components"]["animator"].is_object();
        self.open(object, place);
        let own = Parent {
            world,
            undo: change.map(|it| it.inverse()),
            inheritance: for_children,
            is_animated,
        };
        node.children.iter().for_each(|child| self.write(child, &own));
        self.text += "]},\n";
    }

    /// Writes an object up to its children.
    fn open(&mut self, mut object: Value, (scale, rotation, position): (Vec3, Quat, Vec3)) {
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
        object["position"] = numbers(position.to_array());
        object["rotation"] = numbers([pitch, yaw, roll].map(f32::to_degrees));
        object["scale"] = numbers(scale.to_array());
        let line = object.to_string();
        self.text += &format!("{}, \"children\": [\n", line.strip_suffix('}').unwrap_or(&line));
    }

    /// Its custom properties, as an object.
    fn properties(&mut self, node: &LevelNode, name: &str) -> Value {
        let mut object = json!({});
        for (key, problem) in extras::apply(&node.extras, &mut object, &SCHEMA) {
            let message =
                format!("the custom property \"{key}\" of \"{name}\" {}", problem.message);
            self.report(Diagnostic { message, ..problem });
        }
        object
    }

    /// Gives the change to its transform that a portal or a spawn point needs.
    fn add_place(
        &mut self,
        node: &LevelNode,
        role: Role,
        world: Mat4,
        components: &mut Value,
    ) -> Option<Mat4> {
        if role == Role::Spawn {
            let up = world.inverse().transform_vector3(Vec3::Y * SPAWN_HEIGHT);
            return Some(Mat4::from_translation(up));
        }
        let (portal, change) = (role == Role::Portal).then(|| self.rooms.portal(node, world))?;
        if portal["from"].is_null() {
            let name = role::name(node);
            let note = format!("the level has no two rooms for the portal \"{name}\"");
            self.report(Diagnostic::note(note).cure("end the names of their volumes with -room"));
        }
        components["portal"] = portal;
        Some(change)
    }

    fn add_camera(&mut self, node: &LevelNode, components: &mut Value) {
        if let Some(radians) = node.camera["perspective"]["yfov"].as_f64() {
            let degrees = (radians.to_degrees() * 100.0).round() / 100.0;
            let fov = degrees.clamp(10.0, 120.0);
            if fov != degrees {
                let message = format!("the camera \"{}\" sees {fov}°, not {degrees}°", node.name);
                self.warn(message, "keep its vertical field of view from 10° to 120°");
            }
            components["camera"] = json!({"fov": fov});
        } else if !node.camera.is_null() {
            let message = format!("the orthographic camera \"{}\" gets a perspective", node.name);
            self.warn(message, "the console has no other projection");
            components["camera"] = json!({});
        }
    }

    fn add_motion(
        &mut self,
        node: &LevelNode,
        role: Role,
        parent: &Parent,
        components: &mut Value,
    ) {
        if let Some(body) = node.body.as_ref().filter(|_| role.is_drawn()) {
            let skins = node.children.iter().filter(|it| it.part == Some(BodyPart::Skin));
            let skins: Value = skins.map(|it| it.name.as_str()).collect();
            if skins != json!([]) {
                components["mesh_renderer"] = json!({"sub_meshes": skins});
            }
            components["animator"] = json!({"skin": self.file, "node": node.key});
            if let Some(clip) = &body.default_clip {
                components["animator"]["default_clip"] = clip.as_str().into();
            }
        }
        if node.part == Some(BodyPart::Bone) && parent.is_animated {
            components["bone_attachment"] = json!({"bone": node.name});
        }
        let Some(clip) = &node.clip else { return };
        if role.reaches_contents() {
            components["transform_animator"] =
                json!({"model": self.file, "node": node.key, "local": true, "default_state": clip});
        } else {
            let message = format!("the animation of \"{}\" is not played", node.name);
            self.warn(message, "rooms, portals and spawn points stand still; key another object");
        }
    }
}
