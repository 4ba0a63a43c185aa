//! From code addresses to function names.

use goblin::elf::Elf;

use crate::machine::RAM_BYTES;

/// Describes each address, by name if `elf` is the program that is in `ram`.
pub fn describe(addresses: &[u32], elf: Option<&[u8]>, ram: &[u8]) -> Vec<String> {
    let program = elf.and_then(|bytes| Elf::parse(bytes).ok().filter(|e| is_loaded(e, bytes, ram)));
    let describe = |&address: &u32| match program.as_ref().and_then(|elf| function(elf, address)) {
        Some(name) => format!("{name} ({address:#010x})"),
        None => format!("{address:#010x}"),
    };
    addresses.iter().map(describe).collect()
}

/// Another build's names would mislead.
fn is_loaded(elf: &Elf, bytes: &[u8], ram: &[u8]) -> bool {
    elf.section_headers.iter().filter(|section| section.is_executable()).all(|section| {
        let code = section.file_range().and_then(|range| bytes.get(range));
        code.is_some_and(|code| ram[section.sh_addr as usize % RAM_BYTES..].starts_with(code))
    })
}

fn function(elf: &Elf, address: u32) -> Option<String> {
    let symbol = elf.syms.iter().find(|symbol| {
        let offset = u64::from(address).checked_sub(symbol.st_value);
        symbol.is_function() && offset.is_some_and(|offset| offset < symbol.st_size)
    })?;
    Some(format!("{:#}", rustc_demangle::demangle(elf.strtab.get_at(symbol.st_name)?)))
}
