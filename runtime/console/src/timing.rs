//! The CPU's clock, and the length of a video frame.

pub const CYCLES_PER_SECOND: u32 = 33_868_800;
/// To within a line: a console's clocks vary with its region.
pub const NTSC_FRAME_CYCLES: u32 = 566_121;
pub const PAL_FRAME_CYCLES: u32 = 680_624;
