//! The frame loop and scene loading. Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]
#![feature(asm_experimental_arch, optimize_attribute)]

mod frame_loop;
mod instruments;
mod loading_screen;
mod platform;
mod scene;
mod shortcuts;
mod sound;
pub mod storage;
mod vm;

use core::pin::pin;

use greybox_game::Session;
use greybox_game::catalog::{Medium, Video};
use greybox_hal::memory;
use greybox_hal::video::{Display, Standard};
use greybox_saves::{Mailbox, Saves, poll_driver};

use crate::instruments::Instruments;
use crate::platform::PlayStation;
use crate::scene::Scene;
use crate::sound::Sound;
use crate::storage::Storage;

/// Plays the game that the baker has put after the program, one scene after another.
#[optimize(size)]
pub fn run() -> ! {
    let (storage, mut arena) = Storage::open(memory::arena());
    let mut instruments = Instruments::new(&storage, &mut arena);
    let catalog = storage.catalog();
    let standard = if catalog.video == Video::PAL { Standard::Pal } else { Standard::Ntsc };
    let mut display = Display::new(standard);
    let mut sound = Sound::new(if catalog.medium == Medium::DISC { storage.tracks() } else { &[] });
    let (memory, card_buffer) =
        memory::low_ram().split_first_chunk_mut().expect("low RAM has room");
    let mut session = Session::new(catalog, storage.entries(), storage.tracks(), memory);
    let mailbox = Mailbox::new(card_buffer);
    let mut card_driver =
        pin!(mailbox.card_driver(&PlayStation, &catalog.save, catalog.tick_divider));
    let mut poll = || poll_driver(card_driver.as_mut());
    loop {
        let saves = Saves::new(&mailbox, &PlayStation, &mut poll);
        let mut scene = Scene::load(&storage, &mut session, saves, &mut sound, &display, arena);
        frame_loop::play(
            &mut scene,
            &mut display,
            &mut sound,
            instruments.as_mut(),
            catalog.tick_divider as u8,
        );
    }
}
