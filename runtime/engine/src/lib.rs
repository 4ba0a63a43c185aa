//! The frame loop and scene loading. Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]

mod animation;
pub mod bindings;
mod frame_loop;
pub mod game;
mod instruments;
mod loading_screen;
mod navigation;
mod physics;
pub mod saves;
mod scene;
pub mod script;
pub mod session;
pub mod sound;
pub mod storage;
mod tick;
mod timeline;
mod ui;

use core::pin::pin;

use greybox_hal::memory;
use greybox_hal::video::{Display, Standard};
use greybox_pack::catalog::Video;

use crate::saves::{Desk, Failures, Saves};
use crate::scene::Scene;
use crate::session::Session;
use crate::storage::Storage;

pub fn run() -> ! {
    let (storage, mut arena) = Storage::open(memory::arena());
    let mut bench = instruments::Bench::new(&storage, &mut arena);
    let catalog = storage.catalog();
    let standard = if catalog.video == Video::PAL { Standard::Pal } else { Standard::Ntsc };
    let mut display = Display::new(standard);
    let ticks_per_second = standard.frames_per_second() / catalog.tick_divider;
    let mut low_ram = memory::low_ram();
    let mut session = Session::new(storage, ticks_per_second, &mut low_ram);
    let desk = Desk::new(low_ram);
    let mut clerk = pin!(desk.clerk(catalog));
    let mut failures = Failures::new();
    loop {
        let saves = Saves::new(&desk, clerk.as_mut(), &mut failures);
        let mut scene = Scene::load(&mut session, saves, &display, arena);
        frame_loop::play(&mut scene, &mut display, bench.as_mut(), catalog.tick_divider as u8);
    }
}
