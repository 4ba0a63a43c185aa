//! Stands in for the engine in tests of the disc and the harness, for which packs are just bytes.
//!
//! It loads and logs every pack, fills the screen with the last one's first word, marks the
//! corners, and logs each change of the pads. Start quits, Select hangs and L1 crashes.

#![no_std]
#![no_main]

use greybox_engine::storage::Storage;
use greybox_game::catalog::Video;
use greybox_game::stats::FrameStats;
use greybox_hal::gpu::command;
use greybox_hal::pad::{self, Buttons, Pad};
use greybox_hal::video::{Display, HEIGHT, Standard, WIDTH};
use greybox_hal::{host, log, memory};

greybox_hal::entry!(main);

const END_OF_LIST: u32 = 0xFF_FFFF;

fn main() -> ! {
    let (storage, memory) = Storage::open(memory::arena());
    let catalog = storage.catalog();
    let mut color = 0;
    for scene in 0..catalog.scene_count as usize {
        // SAFETY: this is the arena, and the probe has no gates.
        let (loaded, words) = unsafe { storage.load(scene, memory, &mut |_| ()) };
        let pack = &loaded[..words];
        let sum = pack.iter().fold(0_u32, |sum, &word| sum.wrapping_add(word));
        log!("pack {scene}: {} words, sum {sum}", pack.len());
        color = pack[0] & 0xFF_FFFF;
    }

    let standard = if catalog.video == Video::PAL { Standard::Pal } else { Standard::Ntsc };
    let mut display = Display::new(standard);
    pad::start(catalog.tick_divider as u8);
    let mut lists = [[0; 13]; 2];
    let (mut ticks, mut last_pads) = (0, None);
    loop {
        for list in &mut lists {
            while let Some(pads) = pad::next_sample() {
                if last_pads.replace(pads) != Some(pads) {
                    log!("tick {ticks}: {} | {}", Words(pads[0]), Words(pads[1]));
                }
                obey(pads[0].buttons);
                ticks += 1;
            }
            write_picture(list, color, display.next_buffer_y());
            // SAFETY: the next frame is written to the other list.
            if let Some(shown) = unsafe { display.present(list.as_ptr()) } {
                host::frame_shown(&bytemuck::cast(FrameStats {
                    vblanks: shown.vblanks,
                    ticks,
                    ..Default::default()
                }));
            }
        }
    }
}

fn write_picture(list: &mut [u32; 13], color: u32, buffer_y: u16) {
    let (right, bottom) = (WIDTH as i16 - 1, HEIGHT as i16 - 1);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    list[0] = command::tag(list.len() - 1, END_OF_LIST);
    list[1..4].copy_from_slice(&command::fill(color, 0, buffer_y, WIDTH, HEIGHT));
    let dots = corners.map(|(x, y)| command::dot(command::rgb(255, 255, 255), x, y));
    list[4..12].copy_from_slice(dots.as_flattened());
    list[12] = command::REQUEST_INTERRUPT;
}

fn obey(buttons: Buttons) {
    if buttons == Buttons::START {
        host::quit(7);
    }
    if buttons == Buttons::L1 {
        crash_on_request(buttons.bits());
    }
    while core::hint::black_box(buttons) == Buttons::SELECT {}
}

#[inline(never)]
fn crash_on_request(bits: u16) {
    assert!(core::hint::black_box(bits) == 0, "asked to crash");
}

struct Words(Pad);

impl core::fmt::Display for Words {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let Pad { kind, buttons, left_stick: left, right_stick: right } = self.0;
        write!(f, "{kind:?}")?;
        buttons.iter_names().try_for_each(|(name, _)| write!(f, " {name}"))?;
        write!(f, " {},{} {},{}", left.x, left.y, right.x, right.y)
    }
}
