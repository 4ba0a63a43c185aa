//! Mends the one hazard that no compiler flag avoids.
//!
//! LLVM keeps a signed multiply away from `mfhi` and `mflo`, but not `multu`. Nothing can be
//! inserted into a linked program, so such a multiply moves to a detour, in room that the linker
//! script reserves, and the jump there supplies the distance.

use super::instruction::Instruction;
use super::program::{Program, Step};
use anyhow::{Context, Result, ensure};
use goblin::elf::Elf;
use std::collections::BTreeMap;
use std::ops::Range;

const NOP: u32 = 0;
const DETOUR_BYTES: u32 = 16;

/// A copy of `bytes`, an ELF file, with a detour for each multiply that needs and can take one.
pub fn add_detours(bytes: &[u8]) -> Result<Vec<u8>> {
    let elf = Elf::parse(bytes)?;
    let symbol = |name| {
        let found = elf.syms.iter().find(|symbol| elf.strtab.get_at(symbol.st_name) == Some(name));
        found.map(|symbol| symbol.st_value as u32).with_context(|| format!("{name} is not defined"))
    };
    let room = symbol("__detours_start")?..symbol("__detours_end")?;
    let mut mended = bytes.to_vec();
    for (address, word) in plan(&mut Program::from_elf(bytes)?, room)? {
        let address = address as usize;
        let mut code = elf.section_headers.iter().filter(|section| section.is_executable());
        let section =
            code.find(|it| it.vm_range().contains(&address)).context("not in the code")?;
        let offset = section.sh_offset as usize + address - section.sh_addr as usize;
        mended[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
    }
    Ok(mended)
}

/// Changes `program`, and returns the words changed.
pub(super) fn plan(program: &mut Program, mut room: Range<u32>) -> Result<BTreeMap<u32, u32>> {
    let targets = program.branch_targets();
    let moves = program.code.iter().filter(|(_, word)| word.moves_from_hi_or_lo());
    let mut changes = BTreeMap::new();
    for source in moves.map(|(&address, _)| address).collect::<Vec<_>>() {
        for multiply in multiplies_too_close(program, source) {
            // The instruction after the multiply goes along, to free the jump's delay slot.
            let companion = multiply + 4;
            let Some(&moved) = program.code.get(&companion) else { continue };
            if program.transfer_at(multiply - 4).is_some()
                || moved.transfer(companion).is_some()
                || targets.contains(&companion)
                || program.data_words.contains(&companion)
            {
                continue;
            }
            ensure!(
                room.len() >= DETOUR_BYTES as usize,
                "no room for another detour: move __detours_end in the linker script"
            );
            let detour = [program.code[&multiply].0, moved.0, jump(companion + 4), NOP];
            let in_place = [(multiply, jump(room.start)), (companion, NOP)];
            for (address, word) in room.clone().step_by(4).zip(detour).chain(in_place) {
                program.code.insert(address, Instruction(word));
                changes.insert(address, word);
            }
            room.start += DETOUR_BYTES;
        }
    }
    Ok(changes)
}

fn multiplies_too_close(program: &Program, source: u32) -> Vec<u32> {
    if !program.code[&source].moves_from_hi_or_lo() {
        return Vec::new();
    }
    let after = |step| program.after(step).unwrap_or_default();
    let first = after(Step { address: source, pending: program.transfer_at(source - 4) });
    let second = first.iter().copied().flat_map(after);
    let mut addresses: Vec<_> = second.chain(first.clone()).map(|step| step.address).collect();
    addresses.retain(|it| program.code.get(it).is_some_and(|word| word.multiplies_or_divides()));
    addresses.sort_unstable();
    addresses.dedup();
    addresses
}

fn jump(to: u32) -> u32 {
    0x0800_0000 | to >> 2 & 0x03FF_FFFF
}
