//! Objects' identities: their names, tags and pools.

use greybox_pack::{ObjectId, Run};
use greybox_scene::records::{Identity, Life, Pool, SceneSections, Tag};

use super::Context;
use crate::fixed;
use crate::lua::Names;
use crate::storage::Growing;

/// The identities, tags and pools. `behaviours` has the run of each object's scripts. A scene
/// has none of these unless a component needs them.
pub(crate) fn roster(
    context: Context,
    behaviours: &[Run],
    names: &mut Names,
) -> SceneSections<Growing> {
    let mut sections = SceneSections::<Growing>::default();
    if !context.hierarchy.entries().iter().any(|it| it.object.components.needs_identities()) {
        return sections;
    }
    for entry in context.hierarchy.entries() {
        let (object, is_pooled) = (entry.object, entry.pool_root.is_some());
        let is_root = entry.pool_root == Some(entry.id);
        sections.identities.push(Identity {
            handle: u32::from(entry.id.0) | if is_pooled { Identity::VOID } else { 0 },
            name: names.intern(&object.name),
            life: if is_pooled { Life::DEAD } else { Life::ALIVE },
            behaviours: behaviours[entry.id.index()],
            fields: 0,
            position: object.position.to_array(),
            angles: fixed::vector(object.rotation % 360.0),
            parts: if is_root { object.family_size() as u16 } else { 0 },
            next_doomed: ObjectId::NONE,
        });
        let tags =
            object.tags.iter().map(|tag| Tag { name: names.intern(&tag.value), object: entry.id });
        sections.tags.extend(tags);
    }
    sections.tags.sort_by_key(|tag| (tag.name.0, tag.object));
    sections.tags.dedup_by_key(|tag| (tag.name, tag.object));
    for (pool, &template) in context.file.scene.pools.iter().zip(context.hierarchy.templates()) {
        let name = names.intern(pool.name());
        sections.pools.push(Pool { name, template, count: pool.count as u16, last_spawned: 0 });
    }
    sections
}
