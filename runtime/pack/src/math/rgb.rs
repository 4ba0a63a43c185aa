//! Colours.

use bytemuck::{Pod, Zeroable};

/// A display colour, laid out as the GPU and the GTE take it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rgb(pub u32);

impl Rgb {
    /// Every channel 0.
    pub const BLACK: Self = Self(0);
    /// Every channel 255.
    pub const WHITE: Self = Self(0xFF_FFFF);

    /// Red goes in the lowest byte. The top byte is left zero, for a GPU command.
    pub const fn new([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 0]))
    }

    /// Red, green and blue.
    pub const fn channels(self) -> [u8; 3] {
        let [red, green, blue, _] = self.0.to_le_bytes();
        [red, green, blue]
    }

    /// `amount` runs from 0 to 256.
    pub const fn dimmed(self, amount: u32) -> Self {
        let (red_blue, green) = (self.0 & 0xFF_00FF, self.0 & 0xFF00);
        Self(((red_blue * amount) >> 8) & 0xFF_00FF | ((green * amount) >> 8) & 0xFF00)
    }
}
