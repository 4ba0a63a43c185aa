//! The registers of the system control coprocessor.

use core::arch::asm;

/// The address that the last misaligned access was for.
pub(crate) const BAD_ADDRESS: u32 = 8;
/// Which interrupts and coprocessors are on.
pub(crate) const STATUS: u32 = 12;
/// Where the interrupted code goes on.
pub(crate) const EXCEPTION_PC: u32 = 14;

#[inline(always)]
pub(crate) fn read<const REGISTER: u32>() -> u32 {
    let value;
    // SAFETY: reading one of these registers has no effect.
    unsafe {
        asm!(".set noat", "mfc0 {}, ${}", "nop", out(reg) value, const REGISTER, options(nostack));
    }
    value
}
