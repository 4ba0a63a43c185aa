//! Viewports, and testing points against rectangles of them.

use bytemuck::{Pod, Zeroable};
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};

use crate::records::room::Window;

const SIGNS: u32 = 0x8000_8000;

/// The part of the screen that a view fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// In pixels from the screen's left edge.
    pub left: u16,
    /// In pixels from the screen's top edge.
    pub top: u16,
    /// In pixels.
    pub width: u16,
    /// In pixels.
    pub height: u16,
}

impl Viewport {
    /// All of it.
    pub const SCREEN: Self =
        Self { left: 0, top: 0, width: SCREEN_WIDTH as u16, height: SCREEN_HEIGHT as u16 };

    /// All of it, as a window.
    pub const fn window(self) -> Window {
        let (right, bottom) = (self.width.div_ceil(2) as i16, self.height.div_ceil(2) as i16);
        Window { left: -right, top: -bottom, right, bottom }
    }
}

/// Where every view's axis is projected to. The GPU's offset moves that to the viewport's middle.
pub const CENTER: [i32; 2] = [SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2];

/// A rectangle of the screen, against which both coordinates of a point are tested at once.
/// Borrows between them make it good to a pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The top left corner, with Y in the top half, as the GTE gives a point.
    pub least: u32,
    /// The bottom right corner, in the same form.
    pub most: u32,
}

impl Bounds {
    /// The GPU drops a face more than 1,023 pixels wide or 511 high. Within this, a point is safe.
    pub const SAFE: Self = Self::new([-470, -230], [470, 230]);
    /// The GTE has clamped no point within this, and no face that is drawn whole reaches past it.
    pub const TRUE: Self = Self::new([-800, -800], [800, 800]);

    const fn new(least: [i32; 2], most: [i32; 2]) -> Self {
        const fn word([x, y]: [i32; 2]) -> u32 {
            ((x + CENTER[0]) + ((y + CENTER[1]) << 16)) as u32
        }
        Self { least: word(least), most: word(most) }
    }

    /// The window with a margin of two pixels, which covers the test's error.
    #[inline(always)]
    pub const fn around(Window { left, top, right, bottom }: Window) -> Self {
        Self::new([left as i32 - 2, top as i32 - 2], [right as i32 + 2, bottom as i32 + 2])
    }

    /// A bit for each side that the point is beyond.
    #[inline(always)]
    pub fn sides(self, screen: u32) -> u32 {
        let beyond =
            screen.wrapping_sub(self.least) & SIGNS | (self.most.wrapping_sub(screen) & SIGNS) >> 2;
        (beyond >> 13 | beyond >> 28) & 0xF
    }

    /// Whether a point, as the GTE gives it, is inside.
    #[inline(always)]
    pub fn holds(self, screen: u32) -> bool {
        (screen.wrapping_sub(self.least) | self.most.wrapping_sub(screen)) & SIGNS == 0
    }
}
