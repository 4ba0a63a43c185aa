//! The sizes that the baker checks and the console relies on.

pub const SCREEN_WIDTH: i32 = 320;
pub const SCREEN_HEIGHT: i32 = 240;

pub const CYCLES_PER_SECOND: u32 = 33_868_800;
/// To within a line: a console's clocks vary with its region.
pub const NTSC_FRAME_CYCLES: u32 = 566_121;
pub const PAL_FRAME_CYCLES: u32 = 680_624;

/// Most records that one section of a pack may hold; 16 bits index them, less one for "none".
pub const RECORDS: usize = 0xFFFE;
/// Most instances, renderers and shadows together. A draw's sort key holds its index.
pub const DRAWS: usize = 0x7FFF;

/// Most objects from a root down to a leaf.
pub const HIERARCHY_DEPTH: usize = 32;
/// Most metres from the origin along an axis, so that the way from any point to another fits.
pub const WORLD_REACH: i32 = 16_000;

/// The GTE's light matrix has three rows.
pub const DIRECTIONAL_LIGHTS: usize = 3;

/// Most positions, and most shades, in a cell. The scratchpad has 64 of each, and the GTE takes
/// vertices in threes.
pub const CELL_VERTICES: usize = 63;
pub const CELL_FACES: usize = 127;

/// The farthest that a camera can see, in metres.
pub const FAR: i32 = 500;
/// The largest radius of one mesh, in metres.
pub const MESH_RADIUS: i32 = 250;

/// Static geometry is placed from points 2 to the power of this many units apart, so that the GTE
/// moves it without rounding and pieces that meet in the world meet on the screen.
pub const GRID_BITS: i32 = 12;

/// Entries in each of the two ordering tables.
pub const DEPTH_SLOTS: usize = 4096;
/// What the renderer keeps in the arena whatever the scene, besides tables and packets.
pub const RENDER_WORK_BYTES: usize = 20 * 1024;

/// To hold a frame rate, a level of detail may err by this many times as much as usual.
pub const MOST_ERROR_PIXELS: u32 = 5;
