//! A linked program, and the order in which its instructions can run.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::instruction::{Instruction, Transfer};

/// A function's symbol.
#[derive(Clone)]
pub struct Function {
    /// As the compiler mangled it.
    pub name: String,
    /// From its first instruction to the end of its last.
    pub addresses: Range<u32>,
}

/// Machine code at its final addresses.
#[derive(Clone, Default)]
pub struct Program {
    /// Each run of instructions, after its address.
    runs: Vec<(u32, Vec<Instruction>)>,
    /// They name the hazards, and tell where a return can lead.
    pub functions: Vec<Function>,
    /// Every address of code that a jump table or a function pointer may hold.
    pub pointers: BTreeSet<u32>,
}

/// An instruction about to run. A delay slot that is also a branch target can run in two ways.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) address: u32,
    /// The transfer that takes effect after this instruction.
    pub(crate) pending: Option<Transfer>,
}

/// The addresses that some branch or jump names.
pub(crate) struct Targets(Vec<bool>);

impl Targets {
    /// No program spans more than the console's 2 MiB of RAM.
    const WORDS: usize = 1 << 19;

    pub(crate) fn insert(&mut self, address: u32) {
        self.0[address as usize / 4 % Self::WORDS] = true;
    }

    pub(crate) fn contains(&self, address: u32) -> bool {
        self.0[address as usize / 4 % Self::WORDS]
    }
}

impl Program {
    /// Adds the instructions in `bytes`, which must not overlap earlier ones.
    pub fn add_code(&mut self, address: u32, bytes: &[u8]) {
        let words = bytes.as_chunks().0.iter().map(|&word| Instruction(u32::from_le_bytes(word)));
        self.runs.push((address, words.collect()));
    }

    /// For a program whose relocations are gone: counts as a pointer every word of `data`, and
    /// each function whose address some instruction could be completing.
    pub fn guess_pointers(&mut self, data: &[u8]) {
        self.pointers.extend(data.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let halves: BTreeSet<_> =
            self.instructions().filter_map(|(_, word)| word.address_half()).collect();
        let starts = self.functions.iter().map(|function| function.addresses.start);
        self.pointers.extend(starts.filter(|&start| halves.contains(&(start as u16))));
    }

    #[inline]
    pub(crate) fn at(&self, address: u32) -> Option<Instruction> {
        let mut runs = self.runs.iter();
        runs.find_map(|(start, run)| run.get(address.wrapping_sub(*start) as usize / 4)).copied()
    }

    /// Replaces the instruction at `address`, if there is one.
    pub fn set(&mut self, address: u32, word: u32) {
        for (start, run) in &mut self.runs {
            if let Some(instruction) = run.get_mut(address.wrapping_sub(*start) as usize / 4) {
                *instruction = Instruction(word);
            }
        }
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = (u32, Instruction)> {
        self.runs.iter().flat_map(|(start, run)| {
            run.iter().enumerate().map(move |(index, &word)| (start + 4 * index as u32, word))
        })
    }

    pub(crate) fn function_at(&self, address: u32) -> Option<&Function> {
        self.functions.iter().find(|function| function.addresses.contains(&address))
    }

    pub(crate) fn transfer_at(&self, address: u32) -> Option<Transfer> {
        self.at(address)?.transfer(address)
    }

    fn transfers(&self) -> impl Iterator<Item = (u32, Transfer)> {
        self.instructions().filter_map(|(address, word)| Some((address, word.transfer(address)?)))
    }

    pub(crate) fn branch_targets(&self) -> Targets {
        let mut targets = Targets(vec![false; Targets::WORDS]);
        self.transfers().for_each(|(_, transfer)| {
            if let Transfer::Jump(to) | Transfer::Branch(to) | Transfer::Call(to) = transfer {
                targets.insert(to);
            }
        });
        targets
    }

    /// The first thing that `test` finds among the steps that can follow `step`. The outer `None`
    /// means that a register decides which follows.
    #[inline]
    pub(crate) fn find_after<T>(
        &self,
        step: Step,
        mut test: impl FnMut(Step) -> Option<T>,
    ) -> Option<Option<T>> {
        let next = step.address.wrapping_add(4);
        let mut land = |address| test(Step { address, pending: None });
        Some(match step.pending {
            None => test(Step { address: next, pending: self.transfer_at(step.address) }),
            Some(Transfer::Jump(to) | Transfer::Call(to)) => land(to),
            Some(Transfer::Branch(to)) => land(to).or_else(|| land(next)),
            Some(Transfer::Return) => {
                self.return_sites(self.function_at(step.address - 4)?).into_iter().find_map(land)
            }
            Some(Transfer::IndirectJump | Transfer::IndirectCall) => return None,
        })
    }

    /// Where `function` can return to: after a call to it, or to a function that jumps to it.
    fn return_sites(&self, function: &Function) -> BTreeSet<u32> {
        let mut returning = vec![function];
        let mut sites = BTreeSet::new();
        let mut index = 0;
        while let Some(&callee) = returning.get(index) {
            index += 1;
            let called_by_pointer = self.pointers.contains(&callee.addresses.start);
            self.transfers().for_each(|(address, transfer)| match transfer {
                Transfer::Call(to) if callee.addresses.contains(&to) => {
                    sites.insert(address + 8);
                }
                Transfer::IndirectCall if called_by_pointer => {
                    sites.insert(address + 8);
                }
                Transfer::Jump(to) | Transfer::Branch(to)
                    if callee.addresses.contains(&to) && !callee.addresses.contains(&address) =>
                {
                    let jumper = self.function_at(address).filter(|jumper| {
                        returning.iter().all(|known| known.addresses != jumper.addresses)
                    });
                    returning.extend(jumper);
                }
                _ => {}
            });
        }
        sites
    }
}
