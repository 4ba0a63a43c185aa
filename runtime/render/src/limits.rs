//! The sizes that the baker checks and the renderer relies on.

/// Most instances, renderers and shadows together. A draw's sort key holds its index.
pub const DRAWS: usize = 0x7FFF;
/// The GTE's light matrix has three rows.
pub const DIRECTIONAL_LIGHTS: usize = 3;
/// Most positions, and most shades, in a cell. The scratchpad has 64 of each, and the GTE takes
/// vertices in threes.
pub const CELL_VERTICES: usize = 63;

/// Most faces in a cell. The queue of faces to split has room for a whole cell's.
pub const CELL_FACES: usize = 127;
/// The largest radius of one mesh, in metres.
pub const MESH_RADIUS: i32 = 250;
/// Static geometry is placed from points 2 to the power of this many units apart, so that the GTE
/// moves it without rounding and pieces that meet in the world meet on the screen.
pub const GRID_BITS: i32 = 12;

/// Entries in each of the two ordering tables.
pub(crate) const DEPTH_SLOTS: usize = 4096;
/// What the renderer keeps in the arena whatever the scene, besides tables and packets.
pub(crate) const RENDER_WORK_BYTES: usize = 20 * 1024;
/// To hold a frame rate, a level of detail may err by this many times as much as usual.
pub const MOST_ERROR_PIXELS: u32 = 5;
