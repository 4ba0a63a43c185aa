//! A node's mesh and collider, and how its suffix and properties reach the meshes that it contains.

use serde_json::{Value, json};

use super::extras::merge;
use super::numbers;
use super::role::{self, Role};
use crate::geometry::Bounds;
use crate::import::LevelNode;

const CHARACTERS: [&str; 4] =
    ["character_controller", "first_person_controller", "third_person_controller", "player_motor"];
/// The components that describe a mesh. Each comes with the one that a mesh must have to take it,
/// and with the fields that make it a shape of its own, which then stays where it is written.
const OF_MESHES: [(&str, &str, &[&str]); 3] = [
    ("mesh_renderer", "mesh_renderer", &["mesh", "sub_meshes", "primitive_tessellation"]),
    ("collider", "collider", &["mesh", "size", "radius", "height", "offset"]),
    ("navigation_modifier", "collider", &[]),
];

/// What a mesh gets from its ancestors.
#[derive(Clone, Default)]
pub(super) struct Inheritance {
    pub role: Role,
    components: serde_json::Map<String, Value>,
    tags: Vec<Value>,
}

/// A node's object, but for what its place in the level decides.
pub(super) struct Outfit {
    pub role: Role,
    pub object: Value,
    pub for_children: Inheritance,
}

/// `own` is what the node's properties say, as an object. `mesh` is what a scene calls its mesh.
pub(super) fn outfit(
    node: &LevelNode,
    mesh: Option<&str>,
    mut own: Value,
    inherited: &Inheritance,
) -> Outfit {
    let has = |component: &str| !own["components"][component].is_null();
    let (suffix, mut for_children) = (Role::of(node), inherited.clone());
    let mut role = suffix.unwrap_or(inherited.role);
    for_children.role = Role::for_contents(node).unwrap_or(inherited.role);
    let is_character = CHARACTERS.into_iter().any(has);
    if is_character {
        // Its capsule is its collider.
        role = suffix.filter(|&it| it != Role::Solid).unwrap_or(Role::Ghost);
        for_children.role = Role::Ghost;
    }
    let shared_box = shared_box(node, suffix, &own).filter(|_| !is_character);
    let keeps_cube = role::keeps_cube(node);
    let is_volume = keeps_cube
        || suffix.is_some() && (!role.reaches_contents() || role::heirs(node).is_empty());
    let mut components = match (mesh, shared_box) {
        (None, None) if !is_volume => json!({}),
        _ => components(role, mesh, shared_box.unwrap_or_else(|| role::volume(node))),
    };
    if let Some(bounds) = shared_box {
        components["collider"] = collider(bounds, role);
        for_children.role = if role.is_drawn() || keeps_cube { Role::Ghost } else { Role::Outline };
    }

    let is_one_thing = mesh.is_some() || has("lua_behaviour");
    // With a prefab, its properties are meant for that.
    if node.children.iter().any(role::has_meshes) && own["prefab"].is_null() && !keeps_cube {
        pass_on(&mut own, &components, &mut for_children);
        if !is_one_thing {
            for_children.tags.extend(own["tags"].as_array().into_iter().flatten().cloned());
        }
    }
    for (key, needed, _) in OF_MESHES {
        if let Some(value) =
            inherited.components.get(key).filter(|_| components[needed].is_object())
        {
            merge(&mut components[key], value.clone());
        }
    }
    let is_tagged = mesh.is_some() || components["collider"].is_object();
    let mut object = json!({"components": components});
    merge(&mut object, own);
    for tag in inherited.tags.iter().filter(|_| is_tagged) {
        match &mut object["tags"] {
            Value::Array(tags) if !tags.contains(tag) => tags.push(tag.clone()),
            tags @ Value::Null => *tags = json!([tag]),
            _ => {}
        }
    }
    Outfit { role, object, for_children }
}

/// A body, or a script that is to hear of contacts, needs one collider on its own object in place
/// of one for each mesh that it contains.
fn shared_box(node: &LevelNode, suffix: Option<Role>, own: &Value) -> Option<Bounds> {
    let written = &own["components"];
    if role::keeps_cube(node) {
        // A body would collide with its own children.
        return written["rigid_body"].is_object().then(|| role::volume(node));
    }
    let asks_for_collider = match suffix {
        Some(Role::Box | Role::Blocker | Role::Trigger) => true,
        _ => node.mesh.is_none() && written["collider"].is_object(),
    };
    let is_whole = !written["rigid_body"].is_null()
        || asks_for_collider && !written["lua_behaviour"].is_null();
    if !is_whole && suffix != Some(Role::Trigger) {
        return None;
    }
    let is_shared = match role::heirs(node)[..] {
        [] => false,
        // The scene may yet give it a script.
        [(only, _)] if node.mesh.is_none() && only.extras["script"].is_null() => true,
        _ => is_whole,
    };
    role::contents(node).filter(|_| is_shared)
}

fn components(role: Role, mesh: Option<&str>, volume: Bounds) -> Value {
    let drawn = json!({"mesh": mesh});
    match (role, mesh) {
        (Role::Solid, Some(_)) => json!({"mesh_renderer": drawn, "collider": {"type": "auto"}}),
        (Role::Ghost, Some(_)) => json!({"mesh_renderer": drawn}),
        (Role::Box, Some(_)) => json!({"mesh_renderer": drawn, "collider": {}}),
        (Role::Blocker, Some(_)) => json!({"collider": {"type": "auto", "mesh": mesh}}),
        (Role::Box | Role::Blocker | Role::Trigger, _) => {
            json!({"collider": collider(volume, role)})
        }
        (Role::Room, _) => json!({"room": size_and_offset(volume)}),
        (Role::Spawn, _) => json!({"spawn_point": {}}),
        (Role::Solid | Role::Ghost | Role::Portal | Role::Outline, _) => json!({}),
    }
}

fn collider(volume: Bounds, role: Role) -> Value {
    let mut collider = size_and_offset(volume);
    if role == Role::Trigger {
        collider["is_trigger"] = true.into();
    }
    collider
}

fn size_and_offset(volume: Bounds) -> Value {
    json!({"size": numbers(volume.size().to_array()), "offset": numbers(volume.center().to_array())})
}

/// Hands on those of a holder's `own` components that describe meshes. It keeps only the ones that
/// go with its `components`.
fn pass_on(own: &mut Value, components: &Value, for_children: &mut Inheritance) {
    let Some(written) = own.get_mut("components").and_then(Value::as_object_mut) else { return };
    for (key, needed, shaping) in OF_MESHES {
        let Some(value) = written.get(key) else { continue };
        if shaping.iter().any(|field| !value[field].is_null()) {
            continue;
        }
        merge(for_children.components.entry(key).or_insert(Value::Null), value.clone());
        if components[needed].is_null() && (key == needed || !written.contains_key(needed)) {
            written.remove(key);
        }
    }
}
