//! Finds code that the console's CPU would run wrongly, though an emulator may not.

mod detour;
mod gte;
mod gte_timing;
mod instruction;
mod program;

pub use detour::{Detour, NoRoom, add_detours};
pub use program::{Function, Program};

use instruction::Instruction;
use program::Step;
use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HazardKind {
    LoadDelay,
    MultiplyAfterMove,
    GteWriteBeforeCommand,
    GteWriteAfterCommand,
    UnknownSuccessor,
    GteCommandInDelaySlot,
    BranchInDelaySlot,
    UnknownInstruction,
    SoftFloat,
}

/// It displays as a line with the address, the function and what is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    kind: HazardKind,
    function: String,
    /// Of the first instruction involved.
    address: u32,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let problem = match self.kind {
            HazardKind::LoadDelay => "the next instruction reads this load's register too early",
            HazardKind::MultiplyAfterMove => {
                "a multiply or divide follows this mfhi or mflo within two instructions"
            }
            HazardKind::GteWriteBeforeCommand => {
                "a GTE command reads this register within two instructions of the write"
            }
            HazardKind::GteWriteAfterCommand => {
                "a register is overwritten before this GTE command is sure to have read it"
            }
            HazardKind::UnknownSuccessor => {
                "this instruction's delay reaches past a jump whose target is unknown"
            }
            HazardKind::GteCommandInDelaySlot => "a GTE command is in a branch delay slot",
            HazardKind::BranchInDelaySlot => "a branch is in another's delay slot",
            HazardKind::UnknownInstruction => "the console's CPU has no such instruction",
            HazardKind::SoftFloat => "floating-point code is linked in; use fixed point",
        };
        write!(f, "{:#010x} in {}: {problem}", self.address, self.function)
    }
}

/// Every hazard in `program`, in address order.
pub fn scan(program: &Program) -> Vec<Hazard> {
    scan_added(program, 0..u32::MAX)
}

/// Like [`scan`], for a program that passed before the code at `added` joined it. That code may
/// call the rest, and the rest may reach it only through a jump that has a `nop` in its delay slot.
pub fn scan_added(program: &Program, added: Range<u32>) -> Vec<Hazard> {
    let targets = program.branch_targets();
    let (mut found, mut before) = (Vec::new(), Instruction(0));
    program.instructions().for_each(|(address, instruction)| {
        let previous = std::mem::replace(&mut before, instruction);
        // Only the GTE's delays outlast such a jump, and only a return leads back to a new caller.
        if !added.contains(&address) && !instruction.is_of_gte() && !previous.is_return() {
            return;
        }
        let pending = previous.transfer(address.wrapping_sub(4));
        let kind = misplaced(instruction, address, pending.is_some())
            .or_else(|| too_close(program, instruction, Step { address, pending }))
            .or_else(|| {
                let entered_directly = pending.is_some() && targets.contains(address);
                entered_directly
                    .then(|| too_close(program, instruction, Step { address, pending: None }))?
            });
        found.extend(kind.map(|kind| (address, kind)));
    });
    let floats = program.functions.iter().filter(|function| is_soft_float(&function.name));
    found.extend(floats.map(|function| (function.addresses.start, HazardKind::SoftFloat)));
    found.sort_by_key(|&(address, _)| address);
    let name = |address| {
        let name = program.function_at(address).map_or("no function", |it| &it.name);
        format!("{:#}", rustc_demangle::demangle(name))
    };
    found
        .into_iter()
        .map(|(address, kind)| Hazard { kind, function: name(address), address })
        .collect()
}

#[inline]
fn misplaced(instruction: Instruction, address: u32, in_delay_slot: bool) -> Option<HazardKind> {
    let is_command = instruction.is_gte_command();
    if !instruction.exists() || is_command && gte::registers_read(instruction.0).is_none() {
        Some(HazardKind::UnknownInstruction)
    } else if in_delay_slot && is_command {
        Some(HazardKind::GteCommandInDelaySlot)
    } else if in_delay_slot && instruction.transfer(address).is_some() {
        Some(HazardKind::BranchInDelaySlot)
    } else {
        None
    }
}

/// Checks the instructions that can run while the effect of `first` is still on its way.
#[inline]
fn too_close(program: &Program, first: Instruction, step: Step) -> Option<HazardKind> {
    if let Some(register) = first.delayed_result() {
        search(program, step, 1, HazardKind::LoadDelay, &|next| next.reads(register))
    } else if first.moves_from_hi_or_lo() {
        search(program, step, 2, HazardKind::MultiplyAfterMove, &Instruction::multiplies_or_divides)
    } else if first.is_gte_command() {
        overwritten_input(program, first, step, 0)
    } else {
        let register = first.gte_register_written()?;
        search(program, step, 2, HazardKind::GteWriteBeforeCommand, &|next| {
            next.is_gte_command()
                && gte::registers_read(next.0).is_some_and(|set| set >> register & 1 != 0)
        })
    }
}

fn search(
    program: &Program,
    step: Step,
    distance: u32,
    kind: HazardKind,
    conflicts: &dyn Fn(Instruction) -> bool,
) -> Option<HazardKind> {
    let found = program.find_after(step, |next| {
        if conflicts(program.at(next.address)?) {
            Some(kind)
        } else if distance > 1 {
            search(program, next, distance - 1, kind, conflicts)
        } else {
            None
        }
    });
    found.unwrap_or(Some(HazardKind::UnknownSuccessor))
}

/// Follows a GTE command from `step`, which is `between` instructions after it, for as long as it
/// may have a register yet to read.
fn overwritten_input(
    program: &Program,
    command: Instruction,
    step: Step,
    between: u32,
) -> Option<HazardKind> {
    let unread = gte_timing::unread_after(command.0, between);
    if unread == 0 {
        return None;
    }
    let found = program.find_after(step, |next| {
        let instruction = program.at(next.address).filter(|it| !it.waits_for_gte())?;
        if instruction.gte_register_written().is_some_and(|register| unread >> register & 1 != 0) {
            Some(HazardKind::GteWriteAfterCommand)
        } else {
            overwritten_input(program, command, next, between + 1)
        }
    });
    found.unwrap_or(Some(HazardKind::UnknownSuccessor))
}

/// Recognises the compiler's routines, such as `__addsf3`, `__fixdfsi` and `__floatsisf`.
fn is_soft_float(name: &str) -> bool {
    let Some(routine) = name.strip_prefix("__") else {
        return name.contains("compiler_builtins5float");
    };
    let operation = routine.strip_suffix(['2', '3']);
    routine.starts_with("fix")
        || routine.starts_with("float")
        || operation.is_some_and(|name| ["hf", "sf", "df", "tf"].iter().any(|f| name.ends_with(f)))
}

#[cfg(test)]
mod tests;
