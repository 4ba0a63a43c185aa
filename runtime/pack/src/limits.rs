//! The sizes that the baker checks and the console relies on.

/// In pixels.
pub const SCREEN_WIDTH: i32 = 320;
/// In pixels, on PAL as on NTSC.
pub const SCREEN_HEIGHT: i32 = 240;

/// Most records that one section of a pack may hold; 16 bits index them, less one for "none".
pub const RECORDS: usize = 0xFFFE;

/// Most objects from a root down to a leaf.
pub const HIERARCHY_DEPTH: usize = 32;
/// Most metres from the origin along an axis, so that the way from any point to another fits.
pub const WORLD_REACH: i32 = 16_000;

/// The farthest that a camera can see, in metres.
pub const FAR: i32 = 500;
