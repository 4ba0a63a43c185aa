//! Reads the first scene's pack, whose every word holds its own index, and logs what happened.

#![no_std]
#![no_main]

use greybox_console_tests::catalog;
use greybox_hal::cd::{self, SECTOR_WORDS};
use greybox_hal::{log, pad, quit, timer};

greybox_hal::entry!(main);

const UNTOUCHED: u32 = 0xDEAD_BEEF;

fn main() -> ! {
    let (_, pack, memory) = catalog();
    let mut read = |name: &str, sector: usize, words: usize| {
        let buffer = &mut memory[..=words];
        buffer.fill(UNTOUCHED);
        let start = timer::cycles();
        let result = cd::read(pack.location + sector as u32, &mut buffer[..words]);
        let milliseconds = timer::cycles().wrapping_sub(start) / (timer::CYCLES_PER_SECOND / 1000);
        assert_eq!(buffer[words], UNTOUCHED);
        let mut expected = (sector * SECTOR_WORDS) as u32..;
        assert!(result.is_err() || buffer[..words].iter().all(|&it| Some(it) == expected.next()));
        log!("{name}: {result:?} in {milliseconds} ms");
    };
    // The two drivers must not disturb each other.
    pad::start(1);
    read("one word", 3, 1);
    read("whole", 0, pack.bytes as usize / 4);
    read("sector and a half", 1, SECTOR_WORDS * 3 / 2);
    read("nothing", 0, 0);
    read("beyond any disc", 500_000, 1);
    quit(0)
}
