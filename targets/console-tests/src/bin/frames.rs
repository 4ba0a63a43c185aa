//! A frame loop like the engine's. It draws a framed picture and logs each pad sample.
//!
//! While pad 1 holds L1 a frame costs the CPU one and a half video frames, and with L2 it costs
//! the GPU as much. R1 stalls the CPU for ten. R2 keeps both busy for three quarters of one.

#![no_std]
#![no_main]

use greybox_console_tests::{catalog, spin};
use greybox_game::catalog::Video;
use greybox_game::stats::FrameStats;
use greybox_hal::dma::END_OF_LIST;
use greybox_hal::gpu::command::{self, rectangle, rgb};
use greybox_hal::pad::{self, Buttons};
use greybox_hal::video::{Display, HEIGHT, Standard, WIDTH};
use greybox_hal::{host, log};

greybox_hal::entry!(main);

/// The GPU's time for one rectangle that fills the picture.
const RECTANGLE_CYCLES: u32 = 38_000;

fn main() -> ! {
    let (catalog, _, memory) = catalog();
    let standard = if catalog.video == Video::PAL { Standard::Pal } else { Standard::Ntsc };
    let mut display = Display::new(standard);
    let (first, second) = memory.as_chunks_mut().0.split_at_mut(64);
    let mut lists = [first, second];
    let mut held = Buttons::empty();
    let mut stats = FrameStats::default();
    pad::start(catalog.tick_divider as u8);
    loop {
        while let Some(pads) = pad::next_sample() {
            held = pads[0].buttons;
            let [one, two] = pads.map(|pad| {
                let (left, right) = (pad.left_stick, pad.right_stick);
                (pad.kind, pad.buttons.bits(), [left.x, left.y, right.x, right.y])
            });
            log!("{one:?} {two:?}");
            stats.ticks += 1;
        }
        let (cpu_quarters, gpu_quarters) = match held {
            Buttons::L1 => (6, 0),
            Buttons::L2 => (0, 6),
            Buttons::R1 => (40, 0),
            Buttons::R2 => (3, 3),
            _ => (0, 0),
        };
        let quarter = standard.cycles_per_frame() / 4;
        spin(cpu_quarters * quarter);
        lists.swap(0, 1);
        build(lists[0], display.next_buffer_y(), 1 + gpu_quarters * quarter / RECTANGLE_CYCLES);
        // SAFETY: the next frame is built in the other list.
        if let Some(shown) = unsafe { display.present(lists[0].as_ptr().cast()) } {
            host::frame_shown(&bytemuck::cast(FrameStats { vblanks: shown.vblanks, ..stats }));
        }
    }
}

/// Red, with `layers` of blue over all but the outermost pixels.
fn build(list: &mut [[u32; 4]], buffer_y: u16, layers: u32) {
    let background = command::fill(rgb(255, 0, 0), 0, buffer_y, WIDTH, HEIGHT);
    let inside = rectangle(rgb(0, 0, 255), 1, 1, WIDTH - 2, HEIGHT - 2);
    let last = layers as usize + 1;
    for index in 0..last {
        let [color, corner, size] = if index == 0 { background } else { inside };
        list[index] = [command::tag(3, list[index + 1].as_ptr() as u32), color, corner, size];
    }
    list[last] = [command::tag(1, END_OF_LIST), command::REQUEST_INTERRUPT, 0, 0];
}
