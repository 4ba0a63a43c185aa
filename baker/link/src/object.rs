//! Reads the runtime's relocatable object.

use goblin::elf::header::{EM_MIPS, ET_REL};
use goblin::elf::reloc::{
    R_MIPS_26, R_MIPS_32, R_MIPS_HI16, R_MIPS_LO16, R_MIPS_NONE, R_MIPS_PC16,
};
use goblin::elf::section_header::{SHN_UNDEF, SHT_NOBITS};
use goblin::elf::sym::STT_SECTION;
use goblin::elf::{Elf, Reloc, SectionHeader};

use crate::layout::{Mark, Place};

pub(crate) struct Object<'a> {
    /// Those that are loaded into RAM.
    pub(crate) sections: Vec<Section<'a>>,
    pub(crate) symbols: Vec<Symbol<'a>>,
    /// Where the program starts: the section and the offset of `_start`.
    pub(crate) entry: (usize, u32),
}

pub(crate) struct Section<'a> {
    pub(crate) name: &'a str,
    pub(crate) place: Place,
    /// Empty for zeroed statics, which have only a size.
    pub(crate) bytes: &'a [u8],
    pub(crate) size: u32,
    pub(crate) align: u32,
    pub(crate) relocations: Vec<Relocation>,
}

/// A function or a static.
pub(crate) struct Symbol<'a> {
    pub(crate) name: &'a str,
    pub(crate) section: usize,
    pub(crate) offset: u32,
    pub(crate) size: u32,
    pub(crate) is_function: bool,
}

/// A word that holds some of the address `base + addend`.
#[derive(Clone, Copy)]
pub(crate) struct Relocation {
    pub(crate) offset: u32,
    pub(crate) field: Field,
    pub(crate) base: Base,
    /// For [`Field::LowHalf`], only its low half is known.
    pub(crate) addend: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Field {
    Word,
    Jump,
    Branch,
    HighHalf,
    LowHalf,
}

#[derive(Clone, Copy)]
pub(crate) enum Base {
    Section(usize),
    Mark(Mark),
}

impl<'a> Object<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let elf = Elf::parse(bytes).map_err(|error| error.to_string())?;
        if elf.header.e_machine != EM_MIPS || elf.is_64 || !elf.little_endian {
            return Err("it is not for the PlayStation's processor".into());
        }
        if elf.header.e_type != ET_REL {
            return Err("it is not a relocatable object".into());
        }

        let (mut sections, mut numbers) = (Vec::new(), Vec::new());
        for header in &elf.section_headers {
            numbers.push(header.is_alloc().then_some(sections.len()));
            if header.is_alloc() {
                sections.push(section(&elf, bytes, header)?);
            }
        }
        let number = |index: usize| numbers.get(index).copied().flatten();

        let (mut symbols, mut bases, mut entry) = (Vec::new(), Vec::new(), None);
        for symbol in elf.syms.iter() {
            let name = elf.strtab.get_at(symbol.st_name).unwrap_or_default();
            let (section, offset) = (number(symbol.st_shndx), symbol.st_value as u32);
            let mark = (symbol.st_shndx == SHN_UNDEF as usize).then(|| Mark::named(name)).flatten();
            let base = section.map(Base::Section).or(mark.map(Base::Mark));
            bases.push(base.map(|base| (base, offset)).ok_or(name));
            let Some(section) = section else { continue };
            if name == "_start" {
                entry = Some((section, offset));
            }
            if symbol.st_size > 0
                && symbol.st_type() != STT_SECTION
                && !name.starts_with(['.', '$'])
            {
                let (size, is_function) = (symbol.st_size as u32, symbol.is_function());
                symbols.push(Symbol { name, section, offset, size, is_function });
            }
        }

        for (index, list) in &elf.shdr_relocs {
            if let Some(section) = number(elf.section_headers[*index].sh_info as usize) {
                let section = &mut sections[section];
                section.relocations = relocations(section, &list.to_vec(), &bases)
                    .map_err(|problem| format!("in {}, {problem}", section.name))?;
            }
        }
        Ok(Self { sections, symbols, entry: entry.ok_or("it has no _start")? })
    }
}

fn section<'a>(
    elf: &Elf<'a>,
    file: &'a [u8],
    header: &SectionHeader,
) -> Result<Section<'a>, String> {
    let name = elf.shdr_strtab.get_at(header.sh_name).ok_or("a section has no name")?;
    let place = match header.sh_type {
        SHT_NOBITS => Place::Zeroed,
        _ if header.is_executable() => Place::of_code(name),
        _ if header.is_writable() => Place::Variables,
        _ => Place::Constants,
    };
    let bytes = header.file_range().map_or(Some(&[][..]), |range| file.get(range));
    Ok(Section {
        name,
        place,
        bytes: bytes.ok_or("it is cut short")?,
        size: header.sh_size as u32,
        align: (header.sh_addralign as u32).max(1),
        relocations: Vec::new(),
    })
}

/// `bases` has each symbol's base and offset, or its name if nothing defines it.
fn relocations(
    section: &Section,
    list: &[Reloc],
    bases: &[Result<(Base, u32), &str>],
) -> Result<Vec<Relocation>, String> {
    // MIPS keeps an addend in the very field that the relocation fills.
    let word = |reloc: &Reloc| {
        let rest = section.bytes.get(reloc.r_offset as usize..).and_then(<[u8]>::first_chunk);
        rest.map(|&bytes| u32::from_le_bytes(bytes)).ok_or("a relocation is out of bounds")
    };
    let signed_half = |word: u32| word as i16 as u32;
    let mut relocations = Vec::with_capacity(list.len());
    for (index, reloc) in list.iter().enumerate() {
        let (field, addend) = match reloc.r_type {
            R_MIPS_NONE => continue,
            R_MIPS_32 => (Field::Word, word(reloc)?),
            R_MIPS_26 => (Field::Jump, (word(reloc)? & 0x03FF_FFFF) << 2),
            // A branch counts from its delay slot.
            R_MIPS_PC16 => (Field::Branch, (signed_half(word(reloc)?) << 2).wrapping_add(4)),
            R_MIPS_LO16 => (Field::LowHalf, signed_half(word(reloc)?)),
            R_MIPS_HI16 => {
                let is_partner = |it: &&Reloc| it.r_type == R_MIPS_LO16 && it.r_sym == reloc.r_sym;
                let low = list[index..].iter().find(is_partner).ok_or("a %hi has no %lo")?;
                (Field::HighHalf, (word(reloc)? << 16).wrapping_add(signed_half(word(low)?)))
            }
            other => return Err(format!("a relocation has the unknown type {other}")),
        };
        let (base, offset) = bases
            .get(reloc.r_sym)
            .ok_or("a relocation has no symbol")?
            .map_err(|name| format!("nothing defines {name}"))?;
        let addend = addend.wrapping_add(offset);
        relocations.push(Relocation { offset: reloc.r_offset as u32, field, base, addend });
    }
    Ok(relocations)
}
