//! Writes a linked program as an ELF file with symbols, for debuggers and for naming addresses.

use std::ops::Range;

use goblin::container::{Container, Ctx, Endian};
use goblin::elf::header::{EM_MIPS, ET_EXEC};
use goblin::elf::program_header::{PF_R, PF_W, PF_X, PT_LOAD};
use goblin::elf::section_header::{
    SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE, SHN_ABS, SHT_NOBITS, SHT_PROGBITS, SHT_STRTAB, SHT_SYMTAB,
};
use goblin::elf::sym::{STB_GLOBAL, STT_FUNC, STT_NOTYPE, STT_OBJECT};
use goblin::elf::{Elf, Header, ProgramHeader, SectionHeader, Sym};
use scroll::Pwrite;
use scroll::ctx::{SizeWith, TryIntoCtx};

use crate::layout::{GateTable, MARKS};
use crate::{Block, Resident, Runtime};

const FORMAT: Ctx = Ctx { container: Container::Little, le: Endian::Little };
/// MIPS I, the O32 ABI, and no reordering by the assembler.
const MIPS_FLAGS: u32 = 0x1001;

/// A stretch of RAM that becomes a section and a segment.
struct Part<'a> {
    name: &'static str,
    addresses: Range<u32>,
    /// Empty for zeroed statics.
    bytes: &'a [u8],
    is_code: bool,
}

impl Runtime<'_> {
    /// The program as it lies in RAM once `block`, if any, has been loaded.
    pub fn elf(&self, resident: &Resident, block: Option<&Block>) -> Vec<u8> {
        let (layout, mut image) = (&resident.layout, resident.image.clone());
        if let Some(block) = block {
            let table = &block.image[..layout.table.len()];
            image[(layout.table.start - Resident::ADDRESS) as usize..][..table.len()]
                .copy_from_slice(table);
        }
        let part = |name, addresses: &Range<u32>, bytes, is_code| Part {
            name,
            addresses: addresses.clone(),
            bytes,
            is_code,
        };
        let (code, data) = image.split_at(layout.code.len());
        let mut parts = vec![
            part(".text", &layout.code, code, true),
            part(".data", &layout.data, data, false),
            part(".bss", &layout.zeroed, &[], false),
        ];
        if let Some(Block { image, layout }) = block {
            let (code, data) = image[layout.table.len()..].split_at(layout.code.len());
            parts.push(part(".text.block", &layout.code, code, true));
            parts.push(part(".data.block", &layout.data, data, false));
        }

        let mut symbols = Symbols::new(&parts);
        let address_of = |section: usize| {
            layout.addresses[section].or(block.and_then(|it| it.layout.addresses[section]))
        };
        for symbol in &self.object.symbols {
            if let Some(section) = address_of(symbol.section) {
                let kind = if symbol.is_function { STT_FUNC } else { STT_OBJECT };
                symbols.add(symbol.name, kind, section + symbol.offset, symbol.size);
            }
        }
        for (slot, &entry) in self.gates.entries.iter().enumerate() {
            let gate = &self.object.symbols[entry];
            let suffix = if address_of(gate.section).is_some() { "gate" } else { "not_linked" };
            let name = format!("{}.{suffix}", gate.name);
            symbols.add(&name, STT_FUNC, self.table.slot_address(slot), GateTable::SLOT_BYTES);
        }
        for (name, address) in MARKS {
            symbols.add(name, STT_NOTYPE, address(layout), 0);
        }
        write(resident.entry, &parts, symbols)
    }
}

/// Whether `bytes` are a file that [`Runtime::elf`] wrote.
pub fn is_linked_program(bytes: &[u8]) -> bool {
    Elf::parse(bytes).is_ok_and(|elf| {
        let is_ours = |it: Sym| elf.strtab.get_at(it.st_name) == Some("__gate_table_start");
        elf.header.e_type == ET_EXEC && elf.syms.iter().any(is_ours)
    })
}

struct Symbols<'a> {
    parts: &'a [Part<'a>],
    table: Vec<u8>,
    /// The sections' names are here too.
    names: Vec<u8>,
}

impl<'a> Symbols<'a> {
    fn new(parts: &'a [Part]) -> Self {
        Self { parts, table: encode(Sym::default()), names: vec![0] }
    }

    fn name(&mut self, name: &str) -> usize {
        let offset = self.names.len();
        self.names.extend(name.as_bytes());
        self.names.push(0);
        offset
    }

    fn add(&mut self, name: &str, kind: u8, address: u32, size: u32) {
        let part = self.parts.iter().position(|part| part.addresses.contains(&address));
        let symbol = Sym {
            st_name: self.name(name),
            st_info: STB_GLOBAL << 4 | kind,
            st_other: 0,
            st_shndx: part.map_or(SHN_ABS as usize, |index| index + 1),
            st_value: address.into(),
            st_size: size.into(),
        };
        self.table.extend(encode(symbol));
    }
}

fn write(entry: u32, parts: &[Part], mut symbols: Symbols) -> Vec<u8> {
    let (header_bytes, segment_bytes) = (Header::size(FORMAT), ProgramHeader::size(FORMAT));
    let mut file = vec![0; header_bytes + parts.len() * segment_bytes];
    let mut append = |bytes: &[u8]| {
        let offset = file.len() as u64;
        file.extend(bytes);
        file.resize(file.len().next_multiple_of(4), 0);
        offset
    };

    let (mut segments, mut sections) = (Vec::new(), encode(SectionHeader::default()));
    for Part { name, addresses, bytes, is_code } in parts {
        let (offset, address, size) =
            (append(bytes), addresses.start.into(), addresses.len() as u64);
        segments.extend(encode(ProgramHeader {
            p_type: PT_LOAD,
            p_flags: PF_R | if *is_code { PF_X } else { PF_W },
            p_offset: offset,
            p_vaddr: address,
            p_paddr: address,
            p_filesz: bytes.len() as u64,
            p_memsz: size,
            p_align: 4,
        }));
        sections.extend(encode(SectionHeader {
            sh_name: symbols.name(name),
            sh_type: if bytes.is_empty() { SHT_NOBITS } else { SHT_PROGBITS },
            sh_flags: (SHF_ALLOC | if *is_code { SHF_EXECINSTR } else { SHF_WRITE }).into(),
            sh_addr: address,
            sh_offset: offset,
            sh_size: size,
            sh_addralign: 4,
            ..SectionHeader::default()
        }));
    }

    let names_index = parts.len() as u16 + 2;
    sections.extend(encode(SectionHeader {
        sh_name: symbols.name(".symtab"),
        sh_type: SHT_SYMTAB,
        sh_offset: append(&symbols.table),
        sh_size: symbols.table.len() as u64,
        sh_link: names_index.into(),
        // The first symbol that is not local.
        sh_info: 1,
        sh_addralign: 4,
        sh_entsize: Sym::size(FORMAT.container) as u64,
        ..SectionHeader::default()
    }));
    sections.extend(encode(SectionHeader {
        sh_name: symbols.name(".strtab"),
        sh_type: SHT_STRTAB,
        sh_offset: append(&symbols.names),
        sh_size: symbols.names.len() as u64,
        sh_addralign: 1,
        ..SectionHeader::default()
    }));

    let header = Header {
        e_type: ET_EXEC,
        e_machine: EM_MIPS,
        e_entry: entry.into(),
        e_flags: MIPS_FLAGS,
        e_phoff: header_bytes as u64,
        e_phnum: parts.len() as u16,
        e_shoff: append(&sections),
        e_shnum: names_index + 1,
        e_shstrndx: names_index,
        ..Header::new(FORMAT)
    };
    file.pwrite_with(header, 0, FORMAT.le).expect("the file has room for its header");
    file[header_bytes..][..segments.len()].copy_from_slice(&segments);
    file
}

fn encode<T>(record: T) -> Vec<u8>
where
    T: SizeWith<Ctx> + TryIntoCtx<Ctx, Error = goblin::error::Error>,
{
    let mut bytes = vec![0; T::size_with(&FORMAT)];
    bytes.pwrite_with(record, 0, FORMAT).expect("the record has its own size");
    bytes
}
