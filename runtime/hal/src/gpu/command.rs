//! Words for the GPU's drawing port, GP0. Colours are `0x00BBGGRR`.

/// Sets GPUSTAT bit 24 once everything before it is drawn. Every list must end with it.
pub const REQUEST_INTERRUPT: u32 = 0x1F << 24;
/// Needed after VRAM that holds a texture or palette changes.
pub(crate) const CLEAR_TEXTURE_CACHE: u32 = 0x01 << 24;
/// The most command words that one node of a linked list may carry.
pub const MAX_PACKET_WORDS: usize = 16;

/// The first word of a list node: `words` command words follow, then the node at `next`.
pub const fn tag(words: usize, next: u32) -> u32 {
    (words as u32) << 24 | next & 0x00FF_FFFF
}

/// A colour for any of these commands.
pub const fn rgb(red: u8, green: u8, blue: u8) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

/// A vertex, a VRAM position or a size.
pub const fn xy(x: i16, y: i16) -> u32 {
    (y as u16 as u32) << 16 | x as u16 as u32
}

const fn pair(x: u16, y: u16) -> u32 {
    (y as u32) << 16 | x as u32
}

/// Fills a VRAM rectangle, ignoring the draw area and offset. `x` and `width` go in steps of 16.
pub const fn fill(color: u32, x: u16, y: u16, width: u16, height: u16) -> [u32; 3] {
    [0x02 << 24 | color & 0x00FF_FFFF, pair(x, y), pair(width, height)]
}

/// Draws one opaque pixel.
pub const fn dot(color: u32, x: i16, y: i16) -> [u32; 2] {
    [0x68 << 24 | color & 0x00FF_FFFF, xy(x, y)]
}

/// Draws an opaque rectangle from its top left corner, within the draw area.
pub const fn rectangle(color: u32, x: i16, y: i16, width: u16, height: u16) -> [u32; 3] {
    [0x60 << 24 | color & 0x00FF_FFFF, xy(x, y), pair(width, height)]
}

pub(crate) const fn write_vram(x: u16, y: u16, width: u16, height: u16) -> [u32; 3] {
    [0xA0 << 24, pair(x, y), pair(width, height)]
}

pub(crate) const fn read_vram(x: u16, y: u16, width: u16, height: u16) -> [u32; 3] {
    [0xC0 << 24, pair(x, y), pair(width, height)]
}

/// `texture_page` has the layout of a textured polygon's attribute: position, blending and depth.
pub const fn draw_mode(texture_page: u16, dither: bool) -> u32 {
    const DRAW_WHILE_DISPLAYED: u32 = 1 << 10;
    0xE1 << 24 | DRAW_WHILE_DISPLAYED | (dither as u32) << 9 | texture_page as u32 & 0x1FF
}

/// Repeats the texels at `x`, `y` of a page. Sizes are powers of two from 8 to 256 (no repeat),
/// and the position is a multiple of the size.
pub const fn texture_window(x: u8, y: u8, width: u16, height: u16) -> u32 {
    let (mask_x, mask_y) = ((256 - width as u32) / 8, (256 - height as u32) / 8);
    0xE2 << 24 | (y as u32 / 8) << 15 | (x as u32 / 8) << 10 | mask_y << 5 | mask_x
}

/// Clips drawing to a VRAM rectangle.
pub const fn draw_area(x: u16, y: u16, width: u16, height: u16) -> [u32; 2] {
    let (right, bottom) = (x + width - 1, y + height - 1);
    [0xE3 << 24 | (y as u32) << 10 | x as u32, 0xE4 << 24 | (bottom as u32) << 10 | right as u32]
}

/// Added to every vertex.
pub const fn draw_offset(x: i16, y: i16) -> u32 {
    0xE5 << 24 | (y as u32 & 0x7FF) << 11 | x as u32 & 0x7FF
}

/// Starts a run of joined lines. Points follow, and then [`END_OF_POLYLINE`].
pub const fn polyline(color: u32) -> u32 {
    0x48 << 24 | color & 0x00FF_FFFF
}

/// Stands in place of a [`polyline`]'s next point.
pub const END_OF_POLYLINE: u32 = 0x5555_5555;

/// Starts a line. Two points follow.
pub const fn line(color: u32) -> u32 {
    0x40 << 24 | color & 0x00FF_FFFF
}
