//! Unit tests that need nothing from the host. To add a file, name it in both lists.

#![no_std]
#![no_main]

mod start_up;

greybox_hal::entry!(main);

fn main() -> ! {
    greybox_console_tests::run(&[start_up::TESTS])
}
