//! Mends the two hazards that the compiler leaves.
//!
//! LLVM fills a branch delay slot without regard to what runs next, and keeps a signed multiply
//! away from `mfhi` and `mflo`, but not `multu`. Nothing can be inserted into a linked program, so
//! the instruction moves to a detour, in room that the linker reserves, and the jumps supply the
//! distance.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::instruction::{Instruction, RETURN_ADDRESS, Transfer};
use crate::program::{Program, Step, Targets};
use crate::too_close;

const NOP: u32 = 0;

/// Instructions that have been moved out of the way.
pub struct Detour {
    /// The address of the two words that now jump to it.
    pub from: u32,
    /// What it takes of the room.
    pub bytes: u32,
    /// The words that it has changed, each after its address.
    pub changes: Vec<(u32, u32)>,
}

/// The room for detours is full.
#[derive(Debug)]
pub struct NoRoom;

type Result<T> = std::result::Result<T, NoRoom>;

/// Gives a detour in `room` to each instruction `within` those addresses that needs and can take
/// one. The room must be part of the program's code, and of `within`.
pub fn add_detours(
    program: &mut Program,
    within: Range<u32>,
    room: Range<u32>,
) -> Result<Vec<Detour>> {
    let mut entries = program.branch_targets();
    let pointers = program.pointers.iter().filter(|it| within.contains(it) && *it % 4 == 0);
    pointers.for_each(|&pointer| entries.insert(pointer));
    let mut mender = Mender { program, within, room, entries, detours: Vec::new() };
    for address in mender.addresses_of(|word| word.transfer(0).is_some()) {
        if mender.slot_is_unsafe(address) {
            mender.empty_slot(address)?;
        }
    }
    for source in mender.addresses_of(Instruction::moves_from_hi_or_lo) {
        for multiply in multiplies_too_close(mender.program, source) {
            if mender.within.contains(&multiply) {
                mender.move_multiply(multiply)?;
            }
        }
    }
    Ok(mender.detours)
}

struct Mender<'a> {
    program: &'a mut Program,
    within: Range<u32>,
    /// What is left of it.
    room: Range<u32>,
    /// Addresses that may be jumped to.
    entries: Targets,
    detours: Vec<Detour>,
}

impl Mender<'_> {
    fn addresses_of(&self, is_chosen: impl Fn(Instruction) -> bool) -> Vec<u32> {
        let mut addresses = Vec::new();
        self.program.instructions().for_each(|(address, word)| {
            if self.within.contains(&address) && is_chosen(word) {
                addresses.push(address);
            }
        });
        addresses
    }

    fn word(&self, address: u32) -> Instruction {
        self.program.at(address).unwrap_or(Instruction(NOP))
    }

    fn slot_is_unsafe(&self, branch: u32) -> bool {
        let step = Step { address: branch + 4, pending: self.program.transfer_at(branch) };
        self.program.at(step.address).is_some_and(|slot| {
            // Detours hide some of a function's callers from the scan, so no return relies on them.
            slot.late_result().is_some()
                && (step.pending == Some(Transfer::Return)
                    || too_close(self.program, slot, step).is_some())
        })
    }

    /// Runs the instruction in a delay slot before its branch, or else after it.
    fn empty_slot(&mut self, address: u32) -> Result<()> {
        let [branch, slot] = [address, address + 4].map(|at| self.word(at));
        let Some(transfer) = branch.transfer(address) else { return Ok(()) };
        let (links, result) = (branch.links(), slot.late_result());
        if self.entries.contains(address + 4) {
            return Ok(());
        }
        if let Transfer::Branch(to) = transfer
            && !links
            && result.is_some_and(|register| branch.reads(register))
        {
            // The branch needs the register as it was, so each of its sides runs the instruction.
            let [passed, taken] = [address + 8, to].map(|next| [slot.0, jump(next), NOP]);
            let detour = [&[branch.skipping(4), NOP], &passed[..], &taken[..]].concat();
            return self.divert(address, false, &detour);
        }
        if result.is_some_and(|register| branch.reads(register))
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
        let (word, companion) = (self.word(multiply).0, multiply + 4);
        let Some(moved) = self.program.at(companion).filter(|_| !self.entries.contains(companion))
        else {
            return Ok(());
        };
        if moved.transfer(companion).is_none() {
            return self.divert(multiply, false, &[word, moved.0, jump(companion + 4), NOP]);
        }
        // A branch must stay where it is, so the instruction before the multiply goes instead.
        let before = self.word(multiply - 4);
        if self.entries.contains(multiply) || self.program.transfer_at(multiply - 8).is_some() {
            return Ok(());
        }
        self.entries.insert(companion);
        self.divert(multiply - 4, false, &[before.0, NOP, NOP, jump(companion), word])
    }

    /// Replaces the two words at `address` with a jump to `detour`, or with a call if it `links`.
    fn divert(&mut self, address: u32, links: bool, detour: &[u32]) -> Result<()> {
        let (start, bytes) = (self.room.start, size_of_val(detour) as u32);
        if self.room.end - start < bytes {
            return Err(NoRoom);
        }
        let in_place = [(address, jump(start) | u32::from(links) << 26), (address + 4, NOP)];
        let changes: Vec<_> =
            (start..).step_by(4).zip(detour.iter().copied()).chain(in_place).collect();
        for &(address, word) in &changes {
            self.program.set(address, word);
        }
        self.detours.push(Detour { from: address, bytes, changes });
        self.room.start += bytes;
        Ok(())
    }
}

fn multiplies_too_close(program: &Program, source: u32) -> BTreeSet<u32> {
    let mut addresses = BTreeSet::new();
    if program.at(source).is_some_and(Instruction::moves_from_hi_or_lo) {
        let step = Step { address: source, pending: program.transfer_at(source - 4) };
        program.find_after(step, |first| {
            addresses.insert(first.address);
            program.find_after(first, |second| {
                addresses.insert(second.address);
                None::<()>
            })?
        });
    }
    addresses.retain(|&it| program.at(it).is_some_and(Instruction::multiplies_or_divides));
    addresses
}

fn jump(to: u32) -> u32 {
    0x0800_0000 | to >> 2 & 0x03FF_FFFF
}
