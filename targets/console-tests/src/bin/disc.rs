//! Reads the first scene's pack, which is noise that does not compress, and logs what happened.

#![no_std]
#![no_main]

use greybox_console::checksum::checksum;
use greybox_console::disc::Stream;
use greybox_console_tests::catalog;
use greybox_hal::cd::{self, SECTOR_WORDS, music};
use greybox_hal::{log, pad, quit, timer, video};
use greybox_pack::stored::{CHUNK_WORDS, HEADER_WORDS};

greybox_hal::entry!(main);

const UNTOUCHED: u32 = 0xDEAD_BEEF;

/// What the file holds, where that is a word of the pack and not a header.
fn stored_word(at: usize) -> Option<u32> {
    let at = at.checked_sub(HEADER_WORDS)?;
    let within = (at % (CHUNK_WORDS + 1)).checked_sub(1)?;
    Some(checksum([(at / (CHUNK_WORDS + 1) * CHUNK_WORDS + within) as u32; 3]))
}

fn main() -> ! {
    let (_, pack, memory) = catalog();
    let mut read = |name: &str, sector: usize, words: usize| {
        let buffer = &mut memory[..=words];
        buffer.fill(UNTOUCHED);
        let start = timer::cycles();
        let result = cd::read(pack.location + sector as u32, &mut buffer[..words]);
        let milliseconds = timer::cycles().wrapping_sub(start) / (timer::CYCLES_PER_SECOND / 1000);
        assert_eq!(buffer[words], UNTOUCHED);
        let mut placed = (sector * SECTOR_WORDS..).zip(&buffer[..words]);
        let is_right = |(at, &word)| stored_word(at).is_none_or(|it| it == word);
        assert!(result.is_err() || placed.all(is_right));
        log!("{name}: {result:?} in {milliseconds} ms");
    };
    // The two drivers must not disturb each other.
    pad::start(1);
    read("one word", 3, 1);
    read("whole", 0, pack.stored_bytes as usize / 4);
    read("sector and a half", 1, SECTOR_WORDS * 3 / 2);
    read("nothing", 0, 0);
    read("beyond any disc", 500_000, 1);
    pause_against_a_refusal(pack.location);
    quit(0)
}

/// The reference emulator accepts a Pause during a seek, but not one that has a parameter.
fn pause_against_a_refusal(first: u32) {
    const BANK: *mut u8 = 0x1F80_1800 as _;
    const PARAMETER: *mut u8 = 0x1F80_1802 as _;
    music::cue(Stream { channel: 0, first, again: first, end: first + 1000 }, false);
    music::play();
    (0..30).for_each(|_| video::wait_for_vblank());
    log!("playing: {}", drive_is_reading());
    // SAFETY: the driver selects a bank before each use, and has no command under way.
    unsafe {
        BANK.write_volatile(0);
        PARAMETER.write_volatile(0);
    }
    music::pause();
    (0..20).for_each(|_| video::wait_for_vblank());
    log!("after a refused pause: {}", drive_is_reading());
}

/// Holds back the drive's interrupt for a frame or two, to see whether it comes.
fn drive_is_reading() -> bool {
    const PENDING: *mut u32 = 0x1F80_1070 as _;
    const MASK: *mut u32 = 0x1F80_1074 as _;
    const CD: u32 = 1 << 2;
    // SAFETY: the mask is put back, and the interrupt is then served.
    unsafe {
        let mask = MASK.read_volatile();
        MASK.write_volatile(mask & !CD);
        (0..2).for_each(|_| video::wait_for_vblank());
        let pending = PENDING.read_volatile();
        MASK.write_volatile(mask);
        pending & CD != 0
    }
}
