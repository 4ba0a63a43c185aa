//! Copies sections to their addresses, and fills in what they refer to.

use greybox_hazard::{Function, Program};

use crate::Runtime;
use crate::layout::Layout;
use crate::object::{Base, Field, Relocation};

impl Runtime<'_> {
    /// The bytes from `start` to the end of the data of `own`, which is `resident` or a block beside
    /// it. Adds its code to `program`.
    pub(crate) fn relocate(
        &self,
        own: &Layout,
        resident: &Layout,
        start: u32,
        program: &mut Program,
    ) -> Result<Vec<u8>, String> {
        let mut image = vec![0; (own.data.end - start) as usize];
        for (section, address) in self.object.sections.iter().zip(&own.addresses) {
            let Some(address) = address.filter(|_| !section.bytes.is_empty()) else { continue };
            let bytes = &mut image[(address - start) as usize..][..section.bytes.len()];
            bytes.copy_from_slice(section.bytes);
            for relocation in &section.relocations {
                let fault = |problem| format!("{} {problem}", section.name);
                let target = self
                    .resolve(relocation, own, resident)
                    .ok_or_else(|| fault("refers to the middle of a gate"))?;
                let place = &mut bytes[relocation.offset as usize..][..4];
                let word = u32::from_le_bytes([place[0], place[1], place[2], place[3]]);
                let word = fill(relocation.field, word, address + relocation.offset, target)
                    .ok_or_else(|| fault("branches too far"))?;
                place.copy_from_slice(&word.to_le_bytes());
                if matches!(relocation.field, Field::Word | Field::HighHalf)
                    && (own.code.contains(&target) || resident.code.contains(&target))
                {
                    program.pointers.insert(target);
                }
            }
        }

        let code = (own.code.start - start) as usize..(own.code.end - start) as usize;
        program.add_code(own.code.start, &image[code]);
        for symbol in self.object.symbols.iter().filter(|symbol| symbol.is_function) {
            if let Some(section) = own.addresses[symbol.section] {
                let start = section + symbol.offset;
                let addresses = start..start + symbol.size;
                program.functions.push(Function { name: symbol.name.into(), addresses });
            }
        }
        Ok(image)
    }

    /// A gate that is in neither layout is reached through its slot, which a block may fill.
    fn resolve(&self, relocation: &Relocation, own: &Layout, resident: &Layout) -> Option<u32> {
        let base = match relocation.base {
            Base::Mark(mark) => mark.address(resident),
            Base::Section(section) => {
                match own.addresses[section].or(resident.addresses[section]) {
                    Some(address) => address,
                    None => {
                        let slot = self.gates.slot(&self.object, section, relocation.addend)?;
                        return Some(self.table.slot_address(slot));
                    }
                }
            }
        };
        Some(base.wrapping_add(relocation.addend))
    }
}

/// `word`, which is at `address`, with `target` in its `field`.
fn fill(field: Field, word: u32, address: u32, target: u32) -> Option<u32> {
    let with_half = |half: u32| word & 0xFFFF_0000 | half & 0xFFFF;
    Some(match field {
        Field::Word => target,
        Field::Jump => word & 0xFC00_0000 | target >> 2 & 0x03FF_FFFF,
        Field::Branch => {
            let words = target.wrapping_sub(address + 4) as i32 / 4;
            with_half(i16::try_from(words).ok()? as u32)
        }
        // The instruction that adds the low half extends its sign.
        Field::HighHalf => with_half(target.wrapping_add(0x8000) >> 16),
        Field::LowHalf => with_half(target),
    })
}
