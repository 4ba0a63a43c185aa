use crate::programs::{DATA_OFFSET, Program};
use emu_tests::{console_build, keep_picture};
use greybox_baker::document::Settings;
use std::fs;

/// Overwrites bytes of the sector that begins with `start`. The drive would repair or refuse a
/// sector whose checksum is wrong, so that is renewed.
fn disc_with(start: &[u8], offset: usize, bytes: &[u8]) -> Program {
    const CHECKED: std::ops::Range<usize> = 16..DATA_OFFSET + 2048;
    Program::new("frames").on_disc(Settings::default(), vec![0; 4]).edit_disc(start, |sector| {
        sector[DATA_OFFSET + offset..][..bytes.len()].copy_from_slice(bytes);
        let checksum = crc::Crc::<u32>::new(&crc::CRC_32_CD_ROM_EDC).checksum(&sector[CHECKED]);
        sector[CHECKED.end..][..4].copy_from_slice(&checksum.to_le_bytes());
    })
}

#[test]
fn missing_boot_file_is_explained_on_the_screen() {
    let crash = disc_with(b"BOOT = ", "BOOT = cdrom:\\SLUS_".len(), b"777").until_crash();
    assert_eq!(crash.message, "Nothing to boot: the boot file is not on the disc.");
    let screen = crash.session.screenshot();
    keep_picture("nothing-to-boot", &screen);
    assert!(screen.count_where(|color| color.iter().all(|&channel| channel > 240)) > 300);
}

#[test]
fn damaged_exe_header_is_refused() {
    const OUTSIDE: &str = "does not fit between 0x80010000 and 0x80200000.";
    for (offset, word, problem) in [
        (0x04, 0, "is not a whole PS-X EXE."),
        (0x1C, u32::MAX, "is not a whole PS-X EXE."),
        (0x18, 0x8000_A000, OUTSIDE),
        (0x18, 0x801F_F800, OUTSIDE),
    ] {
        let crash = disc_with(b"PS-X EXE", offset, &u32::to_le_bytes(word)).until_crash();
        assert_eq!(crash.message, format!("Nothing to boot: the boot file {problem}"));
    }
}

#[test]
fn emulators_that_patch_the_second_address_reach_their_exe() {
    // The patch here leaves a mark in RAM instead of jumping to an EXE.
    const PATCH_OFFSET: usize = 0x6FF0;
    const MARK: [u32; 5] = [
        0x3C08_A010, // lui $t0, 0xA010
        0x3409_1234, // ori $t1, $zero, 0x1234
        0xAD09_0000, // sw $t1, 0($t0)
        0x1000_FFFF, // b .
        0,
    ];
    let mut program = Program::new("frames").on_disc(Settings::default(), vec![0; 4]);
    let room = &mut program.options.bios[PATCH_OFFSET..][..64];
    assert_eq!(room, [0; 64]);
    room[..20].copy_from_slice(MARK.map(u32::to_le_bytes).as_flattened());
    let mut session = program.boot();
    session.step().unwrap();
    assert_eq!(session.machine().ram().unwrap()[0x10_0000..][..4], [0x34, 0x12, 0, 0]);
}

#[test]
fn rom_starts_with_the_bytes_by_which_pcsx_rearmed_knows_a_bios() {
    assert_eq!(fs::read(console_build().boot_rom()).unwrap()[1..5], [0x00, 0x08, 0x3C, 0x3F]);
}

#[test]
fn start_up_copes_with_garbage_in_ram() {
    // Fills RAM in place of the first side-load hook, then lets the ROM go on.
    const FILL: [u32; 9] = [
        0x3C08_A000, // lui $t0, 0xA000
        0x3C09_A020, // lui $t1, 0xA020
        0x240A_FFA5, // li $t2, -91
        0x2508_0004, // addiu $t0, $t0, 4
        0x1509_FFFE, // bne $t0, $t1, .-4
        0xAD0A_FFFC, // sw $t2, -4($t0)
        0x0BF0_1BFC, // j 0xBFC06FF0
        0,
        0,
    ];
    let mut program = Program::new("frames").on_disc(Settings::default(), vec![0; 4]);
    program.options.bios[0x6990..][..36].copy_from_slice(FILL.map(u32::to_le_bytes).as_flattened());
    let mut session = program.boot();
    session.run_frames(10).unwrap();
    assert_eq!(session.machine().ram().unwrap()[0x18_0000..][..4], [0xA5, 0xFF, 0xFF, 0xFF]);
    assert_eq!(session.screenshot().count_where(|[_, _, blue]| blue > 240), 318 * 238);
    assert!(session.log().starts_with("(Analog, 0, [0, 0, 0, 0])"));
}

#[test]
fn shipped_programs_hold_no_path_of_the_building_machine() {
    let folders = [greybox_toolchain::workspace_root(), greybox_toolchain::rust_src().unwrap()];
    for path in [console_build().runtime_elf(), console_build().boot_rom()] {
        let bytes = fs::read(&path).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("registry/src"), "{}", path.display());
        assert!(folders.iter().all(|folder| !text.contains(&*folder.to_string_lossy())));
    }
}
