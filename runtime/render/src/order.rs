//! From depth to a slot of the ordering table.
//!
//! The GPU spends ten cycles on every slot, so only the first 24 m get one for each 64th of a
//! metre; beyond, a slot spans a quarter of a metre.

/// Depths here are in 2 to the minus this metres.
pub const DEPTH_BITS: i32 = 6;
pub(crate) const NEAR_SLOTS: i32 = 24 << DEPTH_BITS;
pub(crate) const FAR_SHIFT: i32 = 4;
pub(crate) const FAR_BASE: i32 = NEAR_SLOTS - (NEAR_SLOTS >> FAR_SHIFT);

/// The slot for a depth. A negative depth gets the first; the caller limits the last.
#[inline(always)]
pub fn slot(depth: i32) -> i32 {
    let depth = depth.max(0);
    depth.min(FAR_BASE + (depth >> FAR_SHIFT))
}
