//! The frame loop and scene loading. Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]

pub mod bindings;
mod frame_loop;
pub mod game;
mod scene;
pub mod script;
pub mod storage;
mod tick;

use greybox_hal::memory;
use greybox_hal::video::{Display, Standard};
use greybox_pack::catalog::Video;

use crate::scene::Scene;
use crate::storage::Storage;

pub fn run() -> ! {
    let (storage, arena) = Storage::open(memory::arena());
    let catalog = storage.catalog();
    let standard = if catalog.video == Video::PAL { Standard::Pal } else { Standard::Ntsc };
    let mut display = Display::new(standard);
    let ticks_per_second = standard.frames_per_second() / catalog.tick_divider;
    let mut scene = Scene::load(&storage, 0, ticks_per_second, arena);
    frame_loop::play(&mut scene, &mut display, catalog.tick_divider as u8)
}
