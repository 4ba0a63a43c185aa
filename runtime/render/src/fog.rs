//! The table in which the loops look up the fog at a depth.

use greybox_pack::Fixed;

use crate::records::settings::Fog;

const ENTRIES: usize = 512;
/// The loops shift a depth left by this before they shift it down to an entry.
pub const DEPTH_BITS: u32 = 12;
/// In 256ths. Fog this strong leaves less of a face than one step of the frame buffer's colours.
pub const OPAQUE: u32 = 250;
/// Entries above this are opaque.
pub const NEARLY_WHOLE: u32 = (OPAQUE << 24) - 1;

/// From the eye to past the fog's end. An entry has the fog's strength in its top byte, and below
/// that the colour that the haze adds.
pub type Table = [u32; ENTRIES];

/// An entry spans 2 to the power of this many 65,536ths of a metre.
#[inline(always)]
fn step_bits(fog: &Fog) -> u32 {
    ((fog.end.to_bits() as u32 / (ENTRIES as u32 - 1)) | 2).ilog2() + 1
}

/// The depth from which the fog is [`OPAQUE`].
#[inline(always)]
pub(crate) fn opaque_depth(fog: &Fog) -> Fixed {
    fog.start + ((fog.end - fog.start) >> 8) * OPAQUE as i32
}

/// The fog must be on.
#[inline(never)]
pub fn fill(table: &mut Table, fog: &Fog) {
    // Depths are in 16ths of an entry.
    let [start, end] =
        [fog.start, fog.end].map(|it| ((i64::from(it.to_bits()) << 4) >> step_bits(fog)) as i32);
    let length = (end - start).max(1);
    let slope = (256 << 16) / length;
    for (middle, entry) in (8..).step_by(16).zip(table) {
        let amount = (((middle - start).clamp(0, length) * slope) >> 16).min(255) as u32;
        *entry = amount << 24 | fog.color.dimmed(amount + amount / 128).0;
    }
}

/// As [`Depths::fog_shift`](crate::scratch::Depths::fog_shift).
#[inline(always)]
pub fn shift(fog: &Fog, unit_bits: i32) -> u32 {
    DEPTH_BITS + unit_bits as u32 + step_bits(fog) - 16 - size_of::<u32>().ilog2()
}
