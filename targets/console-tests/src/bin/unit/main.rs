//! Unit tests that need nothing from the host. To add a file, name it in both lists.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod gpu;
mod interrupts;
mod loops;
mod maths;
mod pads;
mod samples;
mod spu;
mod start_up;
mod video;

greybox_hal::entry!(main);

fn main() -> ! {
    greybox_console_tests::run(&[
        start_up::TESTS,
        interrupts::TESTS,
        gpu::TESTS,
        video::TESTS,
        pads::TESTS,
        spu::TESTS,
        maths::TESTS,
        loops::TESTS,
    ])
}
