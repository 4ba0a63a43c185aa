//! From the boot ROM's linked program to its image. The baker does this for other programs.

use anyhow::{Context, Result, anyhow, ensure};
use goblin::elf::{Elf, program_header::PT_LOAD};
use greybox_hazard::{Function, Program, add_detours, scan};

const ROM_BYTES: usize = 512 * 1024;
const ROM_ADDRESS: u32 = 0x9FC0_0000;

/// The whole ROM, with its detours. Fails if a hazard remains.
pub(crate) fn image(bytes: &[u8]) -> Result<Vec<u8>> {
    let elf = Elf::parse(bytes)?;
    let mut rom = vec![0; ROM_BYTES];
    for segment in &elf.program_headers {
        if segment.p_type == PT_LOAD && segment.p_filesz > 0 {
            let start = segment.p_paddr.wrapping_sub(ROM_ADDRESS.into());
            let fits = start.saturating_add(segment.p_filesz) <= ROM_BYTES as u64;
            ensure!(fits, "the boot ROM has contents outside it, at {:#x}", segment.p_paddr);
            let contents = &bytes[segment.file_range()];
            rom[start as usize..][..contents.len()].copy_from_slice(contents);
        }
    }

    let symbol = |name| {
        let found = elf.syms.iter().find(|symbol| elf.strtab.get_at(symbol.st_name) == Some(name));
        found.map(|symbol| symbol.st_value as u32).with_context(|| format!("{name} is not defined"))
    };
    let room = symbol("__detours_start")?..symbol("__detours_end")?;
    let mut program = Program::default();
    let (code, data) = rom.split_at((room.end - ROM_ADDRESS) as usize);
    program.add_code(ROM_ADDRESS, code);
    for symbol in elf.syms.iter().filter(|symbol| symbol.is_function()) {
        let name = elf.strtab.get_at(symbol.st_name).context("a symbol has no name")?.to_owned();
        let start = symbol.st_value as u32;
        program.functions.push(Function { name, addresses: start..start + symbol.st_size as u32 });
    }
    program.guess_pointers(data);

    let detours = add_detours(&mut program, ROM_ADDRESS..room.end, room)
        .map_err(|_| anyhow!("no room for another detour: move __detours_end in link.ld"))?;
    for (address, word) in detours.into_iter().flat_map(|detour| detour.changes) {
        rom[(address - ROM_ADDRESS) as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }
    let hazards: Vec<_> = scan(&program).iter().map(|hazard| format!("\n  {hazard}")).collect();
    ensure!(hazards.is_empty(), "the boot ROM would misbehave on a console:{}", hazards.concat());
    Ok(rom)
}
