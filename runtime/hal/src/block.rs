//! The code that a scene brings with it. The baker's linker makes it; see `docs/linking.md`.

use core::ops::Range;

use crate::{interrupt, start};

unsafe extern "C" {
    /// The bounds of the block's code, then a jump or a trap for each gate.
    static mut __gate_table_start: [u32; 2];
    static __gate_table_end: u32;
}

/// Makes the resident program's gates lead into `block`, which starts with its own gate table.
///
/// # Safety
/// `block` must have been linked for this program and this address, and must stay unchanged for as
/// long as a gate may be called. No function of an earlier block may be running.
pub unsafe fn install(block: &[u32]) {
    let table = (&raw mut __gate_table_start).cast::<u32>();
    let words = (&raw const __gate_table_end as usize - table as usize) / 4;
    interrupt::without(|| {
        // SAFETY: the linker has reserved these words, and interrupts are off.
        unsafe {
            table.copy_from_nonoverlapping(block[..words].as_ptr(), words);
            start::greybox_flush_instruction_cache();
        }
    });
}

/// Empty if there is no block.
pub(crate) fn code() -> Range<u32> {
    // SAFETY: the table is always there, and only `install` writes it.
    let [start, end] = unsafe { (&raw const __gate_table_start).read_volatile() };
    start..end
}
