//! Greybox's built console runtime and boot ROM. `cargo xtask runtime` refreshes them.

/// The runtime as a relocatable object, which the baker links for each game.
pub const RUNTIME_ELF: &[u8] = include_bytes!("../runtime.elf");

/// The size of a PlayStation's BIOS, which emulators expect of the image.
pub const BOOT_ROM_BYTES: usize = 512 * 1024;

/// The whole ROM image. Only the part in use is stored.
pub fn boot_rom() -> Vec<u8> {
    let mut rom = include_bytes!("../bootrom.bin").to_vec();
    rom.resize(BOOT_ROM_BYTES, 0);
    rom
}
