//! Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]

pub mod storage;

pub fn run() -> ! {
    greybox_hal::fatal("there is no game to run")
}
