//! What holds for all that a scene draws.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Rgb, Unit};
use greybox_pack::{Fixed, Run, Switch};

/// What holds for the whole scene.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    /// Each frame is cleared to this.
    pub background: Rgb,
    /// Scripts can change it.
    pub fog: Fog,
    /// Scripts, timelines and scene changes all drive this one.
    pub fade: Fade,
    /// Nothing beyond this is drawn.
    pub far: Fixed,
    /// Whether the GPU dithers shading down to the frame buffer's 15 bits.
    pub dither: Switch,
    /// When off, rooms are drawn whether or not a portal shows them.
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
    /// What distant faces fade to.
    pub color: Rgb,
    /// The depth in metres at which it begins.
    pub start: Fixed,
    /// The depth in metres at which it hides everything.
    pub end: Fixed,
}

impl Fog {
    /// Whether there is any fog.
    pub fn is_on(&self) -> bool {
        self.end > self.start
    }
}

/// A colour laid over the whole picture.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Fade {
    /// All that shows when `amount` is 1.
    pub color: Rgb,
    /// From 0 to 1.
    pub amount: Unit,
    /// Added to `amount` every tick.
    pub step: Unit,
}

impl Fade {
    /// The step that takes it all the way in this many ticks, or in one if there are none.
    pub fn step_over(ticks: u32) -> Unit {
        Unit::from_bits((Unit::ONE.to_bits() as u32).div_ceil(ticks.max(1)) as i32)
    }

    /// Moves it on by a tick.
    pub fn advance(&mut self) {
        self.amount = self.amount.saturating_add(self.step).clamp(Unit::ZERO, Unit::ONE);
    }
}
