//! Giving up on a scene that is too large already, before the slow steps that would follow.

use greybox_pack::limits::RECORDS;
use greybox_scene::records::Object;

use super::Ledger;
use crate::diagnostic::Diagnostic;
use crate::document::{SceneFile, too_many_objects};
use crate::output::ram_cure;

pub(crate) fn check_objects(file: &SceneFile, arena_bytes: usize) -> Result<(), Diagnostic> {
    let placed = file.scene.objects.iter().map(|object| object.family_size());
    let pooled =
        file.scene.pools.iter().map(|it| (it.count as usize + 1) * it.prefab.object.family_size());
    let count: usize = placed.chain(pooled).sum();
    if count > RECORDS {
        return Err(too_many_objects(&file.path));
    }
    let bytes = count * size_of::<Object>();
    check_room(file, Ledger::of(&format!("the scene's {count} objects"), bytes), bytes, arena_bytes)
}

/// `bytes` is what the scene takes so far.
pub(crate) fn check_room(
    file: &SceneFile,
    ledger: Ledger,
    bytes: usize,
    arena_bytes: usize,
) -> Result<(), Diagnostic> {
    if bytes <= arena_bytes {
        return Ok(());
    }
    let (name, excess) = (&file.name, bytes - arena_bytes);
    Err(Diagnostic::error(format!(
        "the scene \"{name}\" needs {bytes} bytes of RAM even without its meshes and scripts, \
         {excess} more than the console has for it"
    ))
    .cure(ram_cure(&ledger.users(Vec::new()))))
}
