//! What holds for all that a scene draws.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Rgb;
use greybox_pack::{Fixed, Run, Switch};

/// What holds for the whole scene.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub background: Rgb,
    pub fog: Fog,
    pub fade: Fade,
    /// Nothing beyond this is drawn.
    pub far: Fixed,
    pub dither: Switch,
    pub portal_culling: Switch,
    /// Static geometry has 2 to the power of this many units to the metre.
    pub world_unit_bits: i32,
    /// In `nodes`: the static geometry that is in no room.
    pub outdoor_nodes: Run,
    /// The size of each of the two packet buffers.
    pub packet_words: u32,
    /// A view that would take more cycles than this gives up distant detail.
    pub detail_budget: u32,
}

/// There is none unless `end` is beyond `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Fog {
    pub color: Rgb,
    pub start: Fixed,
    pub end: Fixed,
}

impl Fog {
    pub fn is_on(&self) -> bool {
        self.end > self.start
    }
}

/// A colour laid over the whole picture.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Fade {
    pub color: Rgb,
    /// From 0 to 1.
    pub amount: Fixed,
    /// Added to `amount` every tick.
    pub step: Fixed,
}

impl Fade {
    /// Moves it on by a tick.
    pub fn advance(&mut self) {
        self.amount = (self.amount + self.step).clamp(Fixed::ZERO, Fixed::ONE);
    }
}
