//! A test runner for the console. Console only: empty on other targets.
//!
//! A test is a function that panics to fail. The log gets a line for each, with its cost in cycles.

#![cfg(target_os = "psx")]
#![no_std]

use core::fmt::Write;

use greybox_game::catalog::Catalog;
use greybox_hal::{host, log, memory, quit, timer};
use greybox_pack::stored::Entry;

/// One entry of the list that [`tests!`] makes.
pub struct Test {
    /// Its path, for the log.
    pub name: &'static str,
    /// Panics to fail.
    pub run: fn(),
}

/// Wraps a module's test functions and lists them in its `TESTS`.
#[macro_export]
macro_rules! tests {
    ($($(#[$attribute:meta])* fn $name:ident() $body:block)*) => {
        $($(#[$attribute])* #[inline(never)] fn $name() $body)*

        pub const TESTS: &[$crate::Test] = &[$($crate::Test {
            name: concat!(module_path!(), "::", stringify!($name)),
            run: $name,
        }),*];
    };
}

/// Runs every test and quits. The first failure ends the run, as a crash with its message.
pub fn run(modules: &[&[Test]]) -> ! {
    let tests = || modules.iter().copied().flatten();
    log!("running {} tests", tests().count());
    for test in tests() {
        host::heartbeat();
        // Writing to the log cannot fail.
        let _ = write!(log::Writer, "test {} ... ", test.name);
        let start = timer::cycles();
        (test.run)();
        log!("ok ({} cycles)", timer::cycles().wrapping_sub(start));
    }
    log!("test result: ok. {} passed", tests().count());
    quit(0)
}

/// For a program that the host has assembled as a game: its catalog, its first scene's entry, and
/// the rest of the arena.
pub fn catalog() -> (Catalog, Entry, &'static mut [u32]) {
    let (catalog, rest) = memory::arena().split_at_mut(size_of::<Catalog>());
    let (entry, rest) = rest.split_at_mut(size_of::<Entry>());
    (*bytemuck::from_bytes(catalog), *bytemuck::from_bytes(entry), bytemuck::cast_slice_mut(rest))
}

/// Keeps the CPU busy for at least `cycles`.
pub fn spin(cycles: u32) {
    let start = timer::cycles();
    while timer::cycles().wrapping_sub(start) < cycles {}
}
