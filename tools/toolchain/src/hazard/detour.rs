//! Mends the two hazards that the compiler leaves.
//!
//! LLVM fills a branch delay slot without regard to what runs next, and keeps a signed multiply
//! away from `mfhi` and `mflo`, but not `multu`. Nothing can be inserted into a linked program, so
//! the instruction moves to a detour, in room that the linker script reserves, and the jumps supply
//! the distance.

use super::instruction::{Instruction, RETURN_ADDRESS, Transfer};
use super::program::{Program, Step};
use super::too_close;
use anyhow::{Context, Result, ensure};
use goblin::elf::Elf;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const NOP: u32 = 0;

/// A copy of `bytes`, an ELF file, with a detour for each instruction that needs and can take one.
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
pub(super) fn plan(program: &mut Program, room: Range<u32>) -> Result<BTreeMap<u32, u32>> {
    let mut entries = program.branch_targets();
    entries.extend(&program.data_words);
    let mut mender = Mender { program, room, entries, changes: BTreeMap::new() };
    for address in mender.addresses_of(|word| word.transfer(0).is_some()) {
        if mender.slot_is_unsafe(address) {
            mender.empty_slot(address)?;
        }
    }
    for source in mender.addresses_of(Instruction::moves_from_hi_or_lo) {
        for multiply in multiplies_too_close(mender.program, source) {
            mender.move_multiply(multiply)?;
        }
    }
    Ok(mender.changes)
}

struct Mender<'a> {
    program: &'a mut Program,
    room: Range<u32>,
    /// Addresses that may be jumped to.
    entries: BTreeSet<u32>,
    changes: BTreeMap<u32, u32>,
}

impl Mender<'_> {
    fn addresses_of(&self, is_chosen: fn(Instruction) -> bool) -> Vec<u32> {
        self.program.code.iter().filter(|&(_, &word)| is_chosen(word)).map(|(&at, _)| at).collect()
    }

    fn slot_is_unsafe(&self, branch: u32) -> bool {
        let step = Step { address: branch + 4, pending: self.program.transfer_at(branch) };
        self.program.code.get(&step.address).is_some_and(|&slot| {
            // Detours hide some of a function's callers from the scan, so no return relies on them.
            slot.late_result().is_some()
                && (step.pending == Some(Transfer::Return)
                    || too_close(self.program, slot, step).is_some())
        })
    }

    /// Runs the instruction in a delay slot before its branch, if that does the same.
    fn empty_slot(&mut self, address: u32) -> Result<()> {
        let [branch, slot] = [address, address + 4].map(|at| self.program.code[&at]);
        let Some(transfer) = branch.transfer(address) else { return Ok(()) };
        let (links, result) = (branch.links(), slot.late_result());
        if self.entries.contains(&(address + 4))
            || result.is_some_and(|register| branch.reads(register))
            || (links && (result == Some(RETURN_ADDRESS) || slot.reads(RETURN_ADDRESS)))
        {
            return Ok(());
        }
        let rest = match transfer {
            Transfer::Jump(to) | Transfer::Call(to) => vec![jump(to), NOP],
            Transfer::Branch(_) if links => return Ok(()),
            Transfer::Branch(to) => {
                vec![branch.skipping(3), NOP, jump(address + 8), NOP, jump(to), NOP]
            }
            _ => vec![branch.as_plain_jump(), NOP],
        };
        self.divert(address, links, &[&[slot.0], &rest[..]].concat())
    }

    /// The instruction after the multiply goes along, to free the jump's delay slot.
    fn move_multiply(&mut self, multiply: u32) -> Result<()> {
        if self.program.transfer_at(multiply - 4).is_some() {
            return self.empty_slot(multiply - 4);
        }
        let (word, companion) = (self.program.code[&multiply].0, multiply + 4);
        let Some(&moved) =
            self.program.code.get(&companion).filter(|_| !self.entries.contains(&companion))
        else {
            return Ok(());
        };
        if moved.transfer(companion).is_none() {
            return self.divert(multiply, false, &[word, moved.0, jump(companion + 4), NOP]);
        }
        // A branch must stay where it is, so the instruction before the multiply goes instead.
        let before = self.program.code[&(multiply - 4)];
        if self.entries.contains(&multiply) || self.program.transfer_at(multiply - 8).is_some() {
            return Ok(());
        }
        self.entries.insert(companion);
        self.divert(multiply - 4, false, &[before.0, NOP, NOP, jump(companion), word])
    }

    /// Replaces the two words at `address` with a jump to `detour`, or with a call if it `links`.
    fn divert(&mut self, address: u32, links: bool, detour: &[u32]) -> Result<()> {
        let (start, bytes) = (self.room.start, size_of_val(detour));
        ensure!(
            self.room.len() >= bytes,
            "no room for another detour: move __detours_end in the linker script"
        );
        let in_place = [(address, jump(start) | u32::from(links) << 26), (address + 4, NOP)];
        for (address, word) in (start..).step_by(4).zip(detour.iter().copied()).chain(in_place) {
            self.program.code.insert(address, Instruction(word));
            self.changes.insert(address, word);
        }
        self.room.start += bytes as u32;
        Ok(())
    }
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
