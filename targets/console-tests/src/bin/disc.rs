//! Reads the first scene's pack, which is noise that does not compress, and logs what happened.

#![no_std]
#![no_main]

use greybox_console_tests::catalog;
use greybox_hal::cd::{self, SECTOR_WORDS};
use greybox_hal::{log, pad, quit, timer};
use greybox_pack::catalog::checksum;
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
    quit(0)
}
