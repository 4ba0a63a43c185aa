//! Spawn points.

use std::collections::HashMap;

use greybox_players::records::{SpawnId, SpawnPoint};

use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::{Content, Object};
use crate::features::scripting::KnownNames;
use crate::scene::Context;
use crate::scene::hierarchy::Hierarchy;
use crate::spelling::Vocabulary;

pub(crate) fn bake(hierarchy: &Hierarchy, diagnostics: &mut Diagnostics) -> Vec<SpawnPoint> {
    let (mut spawn_points, mut taken) = (Vec::new(), HashMap::new());
    for (entry, point) in hierarchy.with(|it| &it.spawn_point) {
        let name = point.spawn_id.as_deref().unwrap_or(&entry.object.name);
        let id = SpawnId::of(name.as_bytes());
        if entry.pool_root.is_some() {
            let problem = Diagnostic::error("a spawn_point cannot be in a pool")
                .cure("place it in the scene; Player.SetSpawn takes any object");
            diagnostics.push(problem.at(&point.span));
        } else if let Some(other) = taken.insert(id, name)
            && let Some(written) = &point.spawn_id
        {
            let problem =
                Diagnostic::error(format!("\"{name}\" clashes with the spawn point \"{other}\""));
            diagnostics.push(problem.at(&written.span).cure("give each its own \"spawn_id\""));
        }
        let is_default = point.default_spawn.unwrap_or(point.spawn_id.is_none()).into();
        spawn_points.push(SpawnPoint { object: entry.id, is_default, id });
    }
    spawn_points
}

/// What scripts may pass for a type of parameter, if that names a spawn point.
pub(crate) fn known_names(context: Context, type_name: &str) -> Option<KnownNames> {
    let ("SpawnName", Content::Scenes(files)) = (type_name, &context.project.content) else {
        return None;
    };
    let mut known = Vec::new();
    files.iter().for_each(|file| collect_spawns(&file.scene.objects, &mut known));
    // A game without spawn points may use `spawn` as it likes.
    if known.is_empty() {
        return None;
    }
    let cure = "give an object a \"spawn_point\" with this \"spawn_id\"";
    Some(KnownNames::of_project(context, "spawn point", cure, Vocabulary::new(known)).only_warns())
}

fn collect_spawns<'a>(objects: &'a [Spanned<Object>], names: &mut Vec<&'a str>) {
    for object in objects {
        if let Some(point) = &object.components.spawn_point {
            names.push(point.spawn_id.as_deref().unwrap_or(&object.name));
        }
        collect_spawns(&object.children, names);
    }
}
