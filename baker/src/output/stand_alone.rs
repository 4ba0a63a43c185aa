//! The stand-alone executable, whose packs stay in RAM beside whichever scene is running.

use bytemuck::{bytes_of, pod_read_unaligned};
use greybox_game::pack::Header;

use super::game::{Contents, free_bytes};
use super::stored::Compressed;
use super::{BakedScene, Budget, Choice, Program, catalog, stored};
use crate::diagnostic::{Diagnostic, Diagnostics};

const KIB: usize = 1024;
/// A pack may compress a little worse once its header has changed.
const SLACK_BYTES: usize = 64;

pub(crate) struct StandAlone {
    /// `None` if the scenes do not fit.
    pub exe: Option<Vec<u8>>,
    pub budget: Budget,
    /// Where its scenes differ from the disc's.
    pub choices: Vec<Choice>,
}

/// `runtime` holds the code of all the scenes, so `packs` come with no blocks.
pub(crate) fn build(
    catalog: &catalog::Writer,
    packs: &[Compressed],
    runtime: &Program,
    diagnostics: &mut Diagnostics,
) -> StandAlone {
    let free = free_bytes(runtime.arena_bytes(), catalog.options);
    let Contents { scenes, music, .. } = *catalog.contents;
    let store = |pack: &Compressed| stored::store(&Compressed::default(), pack);
    let payload = |scenes: &[BakedScene], stored: &[Vec<u8>]| {
        let contents = &Contents { scenes, blocks: &[], stored, music };
        catalog::Writer { contents, ..*catalog }.with_packs()
    };
    let mut stored: Vec<_> = packs.iter().map(store).collect();
    let (mut scenes, mut choices) = (scenes.to_vec(), Vec::new());
    let room = free.saturating_sub(payload(&scenes, &stored).len());
    if scenes.iter().any(|scene| scene.ram_bytes > room) {
        let room = room.saturating_sub(SLACK_BYTES * scenes.len());
        for (scene, stored) in scenes.iter_mut().zip(&mut stored) {
            if let Some(kib) = shrink_packet_buffers(scene, room) {
                *stored = store(&stored::compress(&scene.pack, stored::PACK_EFFORT));
                let message = format!("two packet buffers of {kib} KiB in the stand-alone EXE");
                choices.push(Choice { scene: scene.name.clone(), message });
            }
        }
    }

    let payload = payload(&scenes, &stored);
    let largest = scenes.iter().map(|scene| scene.ram_bytes).max().unwrap_or(0);
    let budget = Budget::new("RAM of the stand-alone EXE", payload.len() + largest, free);
    let Some(excess) = budget.excess() else {
        return StandAlone { exe: runtime.exe_with(&payload), budget, choices };
    };
    let message = format!(
        "the scenes do not fit in a stand-alone EXE, by {excess} bytes, so there is no {}.exe",
        catalog.settings.name
    );
    let cure = "the disc is complete; an EXE holds every pack in RAM beside the running scene";
    diagnostics.push(Diagnostic::warning(message).cure(cure));
    StandAlone { exe: None, budget, choices: Vec::new() }
}

/// Brings the scene as near to `room` bytes as its buffers allow. Gives their size in KiB, if it has
/// changed.
fn shrink_packet_buffers(scene: &mut BakedScene, room: usize) -> Option<usize> {
    let excess = scene.ram_bytes.saturating_sub(room.max(scene.pack.len()));
    let cut = excess.div_ceil(2).next_multiple_of(KIB).min(scene.spare_packet_bytes);
    if cut == 0 {
        return None;
    }
    scene.ram_bytes = (scene.ram_bytes - 2 * cut).max(scene.pack.len());
    let bytes = &mut scene.pack[..size_of::<Header>()];
    let mut header: Header = pod_read_unaligned(bytes);
    header.settings.packet_words -= (cut / 4) as u32;
    bytes.copy_from_slice(bytes_of(&header));
    Some(4 * header.settings.packet_words as usize / KIB)
}
