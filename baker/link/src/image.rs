//! Finished code: relocated, given its detours, and scanned for hazards.

use std::collections::BTreeMap;
use std::ops::Range;

use greybox_hazard::{Program, add_detours, scan_added};

use crate::Runtime;
use crate::gates::Selection;
use crate::layout::{GateTable, Layout, PROGRAM_RAM};

/// More than the detours of any runtime take.
const TRIAL_DETOUR_BYTES: u32 = 64 * 1024;

/// The part of a program that stays in RAM from start-up on.
pub struct Resident {
    /// The address at which it starts to run.
    pub entry: u32,
    /// What is loaded at [`Self::ADDRESS`]. The zeroed statics follow it.
    pub image: Vec<u8>,
    pub(crate) sections: Selection,
    pub(crate) layout: Layout,
    /// Its code, which is scanned again with each block.
    program: Program,
}

impl Resident {
    /// The start of the RAM that a BIOS leaves to programs.
    pub const ADDRESS: u32 = PROGRAM_RAM.start;

    /// The RAM between it and the stack.
    pub fn arena(&self) -> Range<u32> {
        self.layout.zeroed.end..PROGRAM_RAM.end
    }
}

/// The code that one scene needs besides the resident program.
pub struct Block {
    /// A whole number of words, which starts with its gate table.
    pub image: Vec<u8>,
    pub(crate) layout: Layout,
}

impl Runtime<'_> {
    /// For each section, what its detours take. That hardly depends on what else is linked, so a
    /// program's size is known without linking it.
    pub(crate) fn measure_detours(&self) -> Result<Vec<u32>, String> {
        let whole = self.gates.reach(&self.object, |_| true);
        let layout = self.lay_out_resident(&whole, TRIAL_DETOUR_BYTES);
        let mut program = Program::default();
        self.relocate(&layout, &layout, Resident::ADDRESS, &mut program)?;
        let detours = add_detours(&mut program, layout.code.clone(), layout.detours.clone());

        let placed = layout.addresses.iter().enumerate();
        let mut starts: BTreeMap<_, _> = placed
            .filter(|&(section, _)| self.object.sections[section].size > 0)
            .filter_map(|(section, address)| Some(((*address)?, section)))
            .collect();
        let (mut bytes, mut next) = (vec![0; layout.addresses.len()], layout.detours.start);
        for detour in detours.map_err(|_| NO_ROOM)? {
            if let Some((_, &section)) = starts.range(..=detour.from).next_back() {
                bytes[section] += detour.bytes;
                // A detour may need one of its own.
                starts.insert(next, section);
            }
            next += detour.bytes;
        }
        Ok(bytes)
    }

    pub(crate) fn resident(&self, sections: Selection) -> Result<Resident, String> {
        let layout = self.lay_out_resident(&sections, self.detour_room(sections.iter()));
        if layout.zeroed.end > PROGRAM_RAM.end {
            return Err("it does not fit in RAM".into());
        }
        let mut program = Program::default();
        let image = self.finish(&layout, &layout, Resident::ADDRESS, &mut program)?;
        let (section, offset) = self.object.entry;
        let entry = layout.addresses[section].unwrap_or_default() + offset;
        Ok(Resident { entry, image, sections, layout, program })
    }

    /// Those of `sections` that are not resident, linked to run at `address`.
    pub(crate) fn block(
        &self,
        resident: &Resident,
        sections: &Selection,
        address: u32,
    ) -> Result<Block, String> {
        let own: Vec<_> = sections.iter().filter(|&it| !resident.sections.contains(it)).collect();
        let layout = self.lay_out_block(&own, address);
        let mut image =
            self.finish(&layout, &resident.layout, address, &mut resident.program.clone())?;
        let bounds = [layout.code.start, layout.code.end].map(u32::to_le_bytes);
        image[..GateTable::SLOT_BYTES as usize].copy_from_slice(bounds.as_flattened());
        Ok(Block { image, layout })
    }

    /// The image of `own` from `start` on. For a block, `program` has the resident code.
    fn finish(
        &self,
        own: &Layout,
        resident: &Layout,
        start: u32,
        program: &mut Program,
    ) -> Result<Vec<u8>, String> {
        let mut image = self.relocate(own, resident, start, program)?;
        let mut write = |address: u32, word: u32| {
            image[(address - start) as usize..][..4].copy_from_slice(&word.to_le_bytes());
        };
        for (slot, &entry) in self.gates.entries.iter().enumerate() {
            let symbol = &self.object.symbols[entry];
            let section = own.addresses[symbol.section].or(resident.addresses[symbol.section]);
            let word = GateTable::instruction(section.map(|address| address + symbol.offset));
            let address = self.table.slot_address(slot);
            program.set(address, word);
            write(address - resident.table.start + own.table.start, word);
        }

        let detours = add_detours(program, own.code.clone(), own.detours.clone());
        for (address, word) in detours.map_err(|_| NO_ROOM)?.into_iter().flat_map(|it| it.changes) {
            write(address, word);
        }
        let hazards: Vec<_> = scan_added(program, own.code.clone())
            .iter()
            .map(|hazard| format!("\n  {hazard}"))
            .collect();
        match hazards.is_empty() {
            true => Ok(image),
            false => Err(format!("it would misbehave on a console:{}", hazards.concat())),
        }
    }
}

const NO_ROOM: &str = "there is no room for its detours";
