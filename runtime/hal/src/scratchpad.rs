//! The 1 KiB of memory that loads in one cycle rather than seven.

use bytemuck::Pod;

/// Where the CPU finds it. DMA cannot reach it.
pub const ADDRESS: usize = 0x1F80_0000;
/// Its size.
pub const BYTES: usize = 1024;

/// The scratchpad as a `T`, holding whatever its last user left.
///
/// # Safety
/// Nothing else may use the scratchpad while the reference lives. Interrupt handlers never do.
#[inline(always)]
pub unsafe fn claim<'a, T: Pod>() -> &'a mut T {
    const { assert!(size_of::<T>() <= BYTES) };
    let mut address = ADDRESS;
    // SAFETY: does nothing. If the compiler knew the address, it would build it anew for each field.
    unsafe { core::arch::asm!("# {}", inout(reg) address, options(pure, nomem, nostack)) };
    // SAFETY: it fits, any bytes are a `T`, and the caller promises that it is the only user.
    unsafe { &mut *(address as *mut T) }
}
