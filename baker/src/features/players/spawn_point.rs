//! Spawn points.

use std::collections::HashMap;

use greybox_pack::player::{SpawnId, SpawnPoint};

use crate::diagnostic::Diagnostic;
use crate::pipeline::Bake;

pub fn bake(bake: &mut Bake) {
    let mut taken = HashMap::new();
    for (entry, point) in bake.hierarchy.with(|it| &it.spawn_point) {
        let name = point.spawn_id.as_deref().unwrap_or(&entry.object.name);
        let id = SpawnId::of(name.as_bytes());
        if entry.pool_root.is_some() {
            let problem = Diagnostic::error("a spawn_point cannot be in a pool")
                .cure("place it in the scene; Player.SetSpawn takes any object");
            bake.diagnostics.push(problem.at(&point.span));
        } else if let Some(other) = taken.insert(id, name)
            && let Some(written) = &point.spawn_id
        {
            let problem =
                Diagnostic::error(format!("\"{name}\" clashes with the spawn point \"{other}\""));
            bake.diagnostics.push(problem.at(&written.span).cure("give each its own \"spawn_id\""));
        }
        let is_default = point.default_spawn.unwrap_or(point.spawn_id.is_none()).into();
        bake.sections.spawn_points.push(SpawnPoint { object: entry.id, is_default, id });
    }
}
