//! Raising the Lua heap to what a scene's scripts are seen to need as it starts.

use super::HeapNeed;
use super::rehearsal::{Instances, Rehearsal};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Context;

const KIB: usize = 1024;
/// The VM's largest heap. A script that fills it is taken to be running away, which no size cures.
const LARGEST: usize = 8192 * KIB;
/// For what the game makes after its start.
const ROOM_TO_PLAY: usize = 48 * KIB;

/// `estimate` comes from the scripts' text, or from the project's setting.
pub(crate) fn rehearsed_heap(
    context: Context,
    estimate: HeapNeed,
    pack: &[u8],
    diagnostics: &mut Diagnostics,
) -> HeapNeed {
    let pool_count = context.file.scene.pools.len();
    let rehearsal = Rehearsal::new(context.project, pack, pool_count);
    if context.project.settings.lua.heap_kib.is_some() {
        if let Some(problem) = check_setting(&rehearsal, estimate.least, &context.file.name) {
            diagnostics.push(problem.in_file(&context.file.path));
        }
        return estimate;
    }
    let HeapNeed { mut least, mut usual, mut most } = estimate;
    let casts = [Some(Instances::Spawned), (pool_count > 0).then_some(Instances::All)];
    for instances in casts.into_iter().flatten() {
        let Some(need) = need_beyond(&rehearsal, estimate.least / 4 * 3, instances) else {
            continue;
        };
        // Pools may never be full, so their instances are no reason to refuse the scene.
        if instances == Instances::Spawned {
            least = least.max(with_margin(need));
        }
        usual = usual.max(with_margin(need) + ROOM_TO_PLAY);
        // The collector needs as much again to work in short steps.
        most = most.max(usual).max(2 * need);
    }
    HeapNeed { least, usual, most }
}

/// The console's start differs with what is pressed, and with the game state.
fn with_margin(need: usize) -> usize {
    (need + need / 16).next_multiple_of(KIB)
}

fn check_setting(rehearsal: &Rehearsal, bytes: usize, scene: &str) -> Option<Diagnostic> {
    let need = with_margin(need_beyond(rehearsal, bytes, Instances::Spawned)?);
    let (need, given) = (need / KIB, bytes / KIB);
    let message = format!(
        "the scripts of \"{scene}\" need a heap of about {need} KiB to start, and \"heap_kib\" is {given}"
    );
    // The game goes on without one script, as after any error of that script's own.
    let problem = match rehearsal.scripts_stopped(bytes, Instances::Spawned) {
        1 => Diagnostic::warning(message),
        _ => Diagnostic::error(message),
    };
    Some(
        problem
            .cure("raise it under \"lua\" in greybox.json, or remove it so that the baker chooses"),
    )
}

/// The least heap with which the scene starts, to within 3%. `None` if `bytes` will do, or if no
/// heap will.
fn need_beyond(rehearsal: &Rehearsal, bytes: usize, instances: Instances) -> Option<usize> {
    let is_enough = |bytes| rehearsal.scripts_stopped(bytes, instances) == 0;
    if is_enough(bytes) || !is_enough(LARGEST) {
        return None;
    }
    let (mut too_little, mut enough) = (bytes / KIB, LARGEST / KIB);
    while enough - too_little > enough.div_ceil(32) {
        let middle = (too_little * enough).isqrt().max(too_little + 1);
        *(if is_enough(middle * KIB) { &mut enough } else { &mut too_little }) = middle;
    }
    Some(enough * KIB)
}
