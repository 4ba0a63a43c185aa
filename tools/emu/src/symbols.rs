//! From code addresses to function names.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use goblin::elf::{Elf, SectionHeader, Sym};
use greybox_bytecode::{FunctionInfo, Header, Line, Value};

use crate::machine::RAM_BYTES;

/// Given the console's RAM, gives the program that is running there as an ELF file. Each scene may
/// have a program of its own.
pub type FindProgram = Arc<dyn Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync>;

/// The names of a program's functions.
pub(crate) struct Functions(Vec<(Range<u64>, Arc<str>)>);

impl Functions {
    /// Of the code that is in `ram`.
    pub(crate) fn new(find_program: Option<&FindProgram>, ram: &[u8]) -> Self {
        let bytes = find_program.and_then(|find| find(ram)).unwrap_or_default();
        let Ok(elf) = Elf::parse(&bytes) else { return Self(Vec::new()) };
        // Names from another build, or of code that a load has overwritten, would mislead.
        let is_loaded = |section: &SectionHeader| {
            let code = section.file_range().and_then(|range| bytes.get(range));
            code.is_some_and(|code| ram[section.sh_addr as usize % RAM_BYTES..].starts_with(code))
        };
        let loaded: Vec<_> = elf.section_headers.iter().map(is_loaded).collect();
        let function = |symbol: Sym| {
            let name = rustc_demangle::demangle(elf.strtab.get_at(symbol.st_name)?);
            Some((symbol.st_value..symbol.st_value + symbol.st_size, format!("{name:#}").into()))
        };
        let is_known = |it: &Sym| it.is_function() && loaded.get(it.st_shndx) == Some(&true);
        Self(elf.syms.iter().filter(is_known).filter_map(function).collect())
    }

    pub(crate) fn at(&self, address: u32) -> Option<&Arc<str>> {
        self.0.iter().find(|it| it.0.contains(&u64::from(address))).map(|it| &it.1)
    }

    /// The address, after its function's name if that is known.
    pub(crate) fn describe(&self, address: u32) -> String {
        match self.at(address) {
            Some(name) => format!("{name} ({address:#010x})"),
            None => format!("{address:#010x}"),
        }
    }
}

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LuaPlace {
    /// As the project names it.
    pub file: String,
    /// Its name, or words for where it is if it has none.
    pub function: String,
    /// Counted from 1.
    pub line: i32,
}

/// Where `pc` is in the Lua program that starts at `program`.
pub(crate) fn lua_place(ram: &[u8], program: u32, pc: u32) -> Option<LuaPlace> {
    fn read<T: Pod>(program: &[u8], offset: u32, index: u32) -> Option<T> {
        let start = offset as usize + index as usize * size_of::<T>();
        program.get(start..start + size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    let (offset, bytes) = (pc.checked_sub(program)?, &ram[program as usize % RAM_BYTES..]);
    let header: Header = read(bytes, 0, 0)?;
    let functions =
        (0..header.functions.count).map_while(|it| read(bytes, header.functions.offset, it));
    let function = functions.take_while(|it: &FunctionInfo| it.entry < offset).last()?;
    let lines =
        || (0..function.lines.count).map_while(|it| read::<Line>(bytes, function.lines.offset, it));
    let line = Line::before((offset - function.entry).div_ceil(4), lines())?;
    let text = |name: Value| {
        let at = read(bytes, header.names.offset, name.as_name()?.0.into())?;
        let text = bytes.get(at as usize + 4..)?.get(..read::<u32>(bytes, at, 0)? as usize)?;
        Some(String::from_utf8_lossy(text).into_owned())
    };
    let unnamed = || match function.name.is_nil() {
        true => format!("the function at line {}", Line::before(1, lines()).unwrap_or(line)),
        false => "the main chunk".into(),
    };
    Some(LuaPlace {
        file: text(function.file)?,
        function: text(function.name).unwrap_or_else(unnamed),
        line,
    })
}
