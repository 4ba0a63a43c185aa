//! What scripts know of objects: names, tags and pools.

use greybox_pack::bytecode::Held;
use greybox_pack::object::ObjectId;
use greybox_pack::scene::Run;
use greybox_pack::script::{Identity, Life, Pool, Tag};

use crate::fixed;
use crate::pipeline::Bake;

/// The identities' behaviours are left for the scripts to set.
pub fn bake(bake: &mut Bake) {
    let sections = &mut bake.sections;
    for entry in bake.hierarchy.entries() {
        let (object, is_pooled) = (entry.object, entry.pool_root.is_some());
        let is_root = entry.pool_root == Some(entry.id);
        sections.identities.push(Identity {
            handle: u32::from(entry.id.0) | if is_pooled { Identity::VOID } else { 0 },
            name: bake.names.intern(&object.name),
            life: if is_pooled { Life::DEAD } else { Life::ALIVE },
            behaviours: Run::default(),
            fields: Held::NONE,
            angles: fixed::readable_vector(object.rotation % 360.0),
            parts: if is_root { object.family_size() as u16 } else { 0 },
            next_doomed: ObjectId::NONE,
        });
        let tags = object
            .tags
            .iter()
            .map(|tag| Tag { name: bake.names.intern(&tag.value), object: entry.id });
        sections.tags.extend(tags);
    }
    sections.tags.sort_by_key(|tag| (tag.name.0, tag.object));
    sections.tags.dedup_by_key(|tag| (tag.name, tag.object));
    for (pool, &template) in bake.file.scene.pools.iter().zip(bake.hierarchy.templates()) {
        let name = bake.names.intern(pool.name());
        sections.pools.push(Pool { name, template, count: pool.count as u16, last_spawned: 0 });
    }
}
