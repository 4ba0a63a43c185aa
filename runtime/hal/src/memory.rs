//! The regions that the linker lays out.

use core::ops::Range;

use greybox_console::host_link as host;

use crate::interrupt::Word;

unsafe extern "C" {
    static mut __arena_start: u8;
    static mut __arena_end: u8;
    static mut __stack_bottom: u32;
    static __stack_top: u8;
    static __text_start: u8;
    static __text_end: u8;
    static __crash_start: u8;
    static __crash_end: u8;
}

const STACK_GUARD: u32 = u32::from_le_bytes(host::UNUSED_STACK);

static ARENA_TAKEN: Word = Word::zero();

/// All RAM between the program and the stack, aligned to 16 bytes. It starts with whatever was
/// appended to the executable; the rest is garbage.
///
/// # Panics
/// On a second call.
pub fn arena() -> &'static mut [u8] {
    assert!(ARENA_TAKEN.get() == 0, "the arena has already been taken");
    ARENA_TAKEN.set(1);
    let (start, end) = (&raw mut __arena_start as usize, &raw mut __arena_end as usize);
    // SAFETY: the linker script puts nothing here, and the flag allows one reference.
    unsafe { core::slice::from_raw_parts_mut(start as *mut u8, end - start) }
}

/// Low RAM: the 27 KiB between the host link and the program, which a BIOS would keep for itself.
/// It starts as garbage.
///
/// # Panics
/// On a second call, and in the boot ROM, whose variables and stack are there.
pub fn low_ram() -> &'static mut [u8] {
    const LOW_RAM: Range<usize> = 0x8000_9400..0x8001_0000;
    const { assert!(host::ADDRESS as usize + size_of::<host::HostLink>() <= LOW_RAM.start) };
    static TAKEN: Word = Word::zero();
    assert!(TAKEN.get() == 0 && is_in_ram(code().start), "low RAM is already in use");
    TAKEN.set(1);
    // SAFETY: a program in RAM is linked above it, and the flag allows one reference.
    unsafe { core::slice::from_raw_parts_mut(LOW_RAM.start as *mut u8, LOW_RAM.len()) }
}

pub(crate) fn init() {
    let in_use: u32;
    // SAFETY: only copies the stack pointer.
    unsafe { core::arch::asm!(".set noat", "move {}, $sp", out(reg) in_use, options(nomem)) };
    // All of it is filled, so that the harness can tell how deep it has been.
    for word in (stack().start..in_use).step_by(4) {
        // SAFETY: nothing is kept below the stack pointer, and interrupts have their own stack.
        unsafe { (word as *mut u32).write_volatile(STACK_GUARD) }
    }
}

/// Crashes if the stack has been seen to grow into the arena. Showing a frame checks this too.
pub fn check_stack() {
    // SAFETY: as in `init`.
    if unsafe { (&raw const __stack_bottom).read_volatile() } != STACK_GUARD {
        crate::fatal("the stack overflowed");
    }
}

pub(crate) fn stack() -> Range<u32> {
    &raw const __stack_bottom as u32..&raw const __stack_top as u32
}

pub(crate) fn code() -> Range<u32> {
    &raw const __text_start as u32..&raw const __text_end as u32
}

/// The functions that only pass a failure on: `core`'s panic machinery and our crash routines.
pub(crate) fn crash_code() -> Range<u32> {
    &raw const __crash_start as u32..&raw const __crash_end as u32
}

/// Whether this is an address in main RAM, in one of its three views.
pub(crate) fn is_in_ram(address: u32) -> bool {
    matches!(address >> 21, 0x000 | 0x400 | 0x500)
}
