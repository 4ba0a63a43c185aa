//! The CPU's clock, and the length of a video frame.

/// The same in every region.
pub const CYCLES_PER_SECOND: u32 = 33_868_800;
/// CPU cycles in a 60 Hz frame, to within a line: the video clock varies with the console's region.
pub const NTSC_FRAME_CYCLES: u32 = 566_121;
/// CPU cycles in a 50 Hz frame, also to within a line.
pub const PAL_FRAME_CYCLES: u32 = 680_624;
