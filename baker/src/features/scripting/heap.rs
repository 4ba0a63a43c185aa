//! The size of the Lua heap.

use greybox_scripting::records::ScriptingSections;

use crate::fit::HeapNeed;
use crate::lua::Compiled;
use crate::scene::Context;
use crate::storage::Growing;

const KIB: usize = 1024;
/// A scene without scripts has the smallest heap that the VM starts with.
const IDLE: usize = 4 * KIB;
const USUAL: usize = 256 * KIB;
/// For stacks, strings and the garbage of a few ticks.
const WORKING_ROOM: usize = 48 * KIB;
/// For an object's place in the lists that the API gives, and for one value of a script's properties.
const OBJECT_BYTES: usize = 8;
const PROPERTY_BYTES: usize = 32;

/// The behaviours must have their scripts' ids.
pub(crate) fn need(
    context: Context,
    sections: &ScriptingSections<Growing>,
    compiled: &Compiled,
) -> HeapNeed {
    if sections.behaviours.is_empty() {
        return HeapNeed::exactly(IDLE);
    }
    if let Some(kib) = context.project.settings.lua.heap_kib {
        return HeapNeed::exactly(KIB * kib as usize);
    }
    let runs = sections.behaviours.iter().map(|it| &compiled.files[usize::from(it.script.0)]);
    let kept = runs.chain(&compiled.files).map(|file| file.appetite.bytes).sum::<usize>()
        + OBJECT_BYTES * context.objects.len()
        + PROPERTY_BYTES * sections.properties.len();
    // The collector needs as much again to work in short steps.
    let evident = (WORKING_ROOM + 2 * kept).next_multiple_of(KIB);
    let is_open_ended = compiled.files.iter().any(|file| file.appetite.is_open_ended);
    HeapNeed {
        least: if is_open_ended { USUAL } else { evident.min(USUAL) },
        usual: USUAL,
        most: evident.max(USUAL),
    }
}
