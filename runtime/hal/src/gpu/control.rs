//! Words for the GPU's control port, GP1.

use crate::video::Standard;

pub(crate) const RESET: u32 = 0;
pub(crate) const ACKNOWLEDGE_INTERRUPT: u32 = 0x02 << 24;
pub(crate) const DMA_TO_GPU: u32 = 0x04 << 24 | 2;

pub(crate) const fn display_enabled(enabled: bool) -> u32 {
    0x03 << 24 | !enabled as u32
}

pub(crate) const fn display_start(x: u16, y: u16) -> u32 {
    0x05 << 24 | (y as u32) << 10 | x as u32
}

/// In GPU clocks from the horizontal sync.
pub(crate) const fn horizontal_range(start: u32, end: u32) -> u32 {
    0x06 << 24 | end << 12 | start
}

/// In lines from the vertical sync.
pub(crate) const fn vertical_range(start: u32, end: u32) -> u32 {
    0x07 << 24 | end << 10 | start
}

/// 320 pixels wide, 15-bit colour, not interlaced.
pub(crate) const fn display_mode(standard: Standard) -> u32 {
    0x08 << 24 | (matches!(standard, Standard::Pal) as u32) << 3 | 1
}
