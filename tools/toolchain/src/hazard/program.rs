//! A linked program, and the order in which its instructions can run.

use super::instruction::{Instruction, Transfer};
use anyhow::{Context, Result};
use goblin::elf::Elf;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct Function {
    pub name: String,
    pub addresses: Range<u32>,
}

#[derive(Default)]
pub struct Program {
    pub code: BTreeMap<u32, Instruction>,
    pub functions: Vec<Function>,
    /// Every word of initialised data, where jump tables and function pointers are.
    pub data_words: BTreeSet<u32>,
}

/// An instruction about to run. A delay slot that is also a branch target can run in two ways.
#[derive(Clone, Copy)]
pub struct Step {
    pub address: u32,
    /// The transfer that takes effect after this instruction.
    pub pending: Option<Transfer>,
}

impl Program {
    pub fn from_elf(bytes: &[u8]) -> Result<Self> {
        let elf = Elf::parse(bytes).context("not an ELF file")?;
        let mut program = Self::default();
        for section in elf.section_headers.iter().filter(|section| section.is_alloc()) {
            let Some(range) = section.file_range() else { continue };
            let contents = bytes.get(range).context("the ELF file is cut short")?;
            let words = contents.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            if section.is_executable() {
                let addresses = (section.sh_addr as u32..).step_by(4);
                program.code.extend(addresses.zip(words.map(Instruction)));
            } else {
                program.data_words.extend(words);
            }
        }
        for symbol in elf.syms.iter().filter(|symbol| symbol.is_function()) {
            let name = elf.strtab.get_at(symbol.st_name).context("a symbol has no name")?;
            let start = symbol.st_value as u32;
            program.functions.push(Function {
                name: format!("{:#}", rustc_demangle::demangle(name)),
                addresses: start..start + symbol.st_size as u32,
            });
        }
        Ok(program)
    }

    pub fn function_at(&self, address: u32) -> Option<&Function> {
        self.functions.iter().find(|function| function.addresses.contains(&address))
    }

    pub fn transfer_at(&self, address: u32) -> Option<Transfer> {
        self.code.get(&address)?.transfer(address)
    }

    fn transfers(&self) -> impl Iterator<Item = (u32, Transfer)> {
        self.code.iter().filter_map(|(&address, word)| Some((address, word.transfer(address)?)))
    }

    pub fn branch_targets(&self) -> BTreeSet<u32> {
        let target = |(_, transfer)| match transfer {
            Transfer::Jump(to) | Transfer::Branch(to) | Transfer::Call(to) => Some(to),
            _ => None,
        };
        self.transfers().filter_map(target).collect()
    }

    /// What can run right after `step`, or `None` if a register decides.
    pub fn after(&self, step: Step) -> Option<Vec<Step>> {
        let next = step.address.wrapping_add(4);
        let addresses = match step.pending {
            None => {
                return Some(vec![Step { address: next, pending: self.transfer_at(step.address) }]);
            }
            Some(Transfer::Jump(to) | Transfer::Call(to)) => vec![to],
            Some(Transfer::Branch(to)) => vec![to, next],
            Some(Transfer::Return) => self.return_sites(self.function_at(step.address - 4)?),
            Some(Transfer::IndirectJump | Transfer::IndirectCall) => return None,
        };
        Some(addresses.into_iter().map(|address| Step { address, pending: None }).collect())
    }

    /// Where `function` can return to: after a call to it, or to a function that jumps to it.
    fn return_sites(&self, function: &Function) -> Vec<u32> {
        let mut returning = vec![function];
        let mut sites = BTreeSet::new();
        let mut index = 0;
        while let Some(&callee) = returning.get(index) {
            index += 1;
            let called_by_pointer = self.address_may_be_taken(callee.addresses.start);
            for (address, transfer) in self.transfers() {
                match transfer {
                    Transfer::Call(to) if callee.addresses.contains(&to) => {
                        sites.insert(address + 8);
                    }
                    Transfer::IndirectCall if called_by_pointer => {
                        sites.insert(address + 8);
                    }
                    Transfer::Jump(to) | Transfer::Branch(to) if callee.addresses.contains(&to) => {
                        let jumper = self.function_at(address).filter(|jumper| {
                            returning.iter().all(|known| known.addresses != jumper.addresses)
                        });
                        returning.extend(jumper);
                    }
                    _ => {}
                }
            }
        }
        sites.into_iter().collect()
    }

    fn address_may_be_taken(&self, address: u32) -> bool {
        self.data_words.contains(&address)
            || self.code.values().any(|word| word.address_half() == Some(address as u16))
    }
}
