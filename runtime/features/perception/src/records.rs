//! Who sees and hears whom.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Unit, Vec3};
use greybox_pack::{Fixed, ObjectId, sections};

/// An object that sees and hears.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Perceiver {
    /// It looks along this object's −Z.
    pub object: ObjectId,
    /// Zero while it senses nothing new.
    pub enabled: u16,
    /// A bit for each faction that it sees and hears.
    pub notices: u16,
    /// A bit for each faction that it chases or flees.
    pub hostile: u16,
    /// In metres.
    pub sight_range: Fixed,
    /// The cosine of half its field of view; below −1 if it sees all round.
    pub cosine: Unit,
    /// The metres from the object up to where it looks from.
    pub eye_height: Fixed,
    /// The metres beyond which it hears no noise, however loud.
    pub hearing_range: Fixed,
    /// How long it remembers something that it no longer senses. Never zero.
    pub memory_steps: u32,
    /// The steps between looks.
    pub interval: u16,
    /// Not zero if solid colliders block its view.
    pub needs_line_of_sight: u16,
}

/// An object that can be seen and heard.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Perceivable {
    /// It goes unnoticed while this is inactive.
    pub object: ObjectId,
    /// One bit; none while it is hidden.
    pub faction: u16,
    /// What `faction` is while it is not hidden.
    pub own_faction: u32,
    /// From the object up to the point that is looked at.
    pub height: Fixed,
    /// The metres within which it is heard while it moves faster than `noise_speed`.
    pub noise_range: Fixed,
    /// In metres a step.
    pub noise_speed: Fixed,
    /// Where it was in the last step, for measuring its speed.
    pub position: Vec3,
    /// Not zero if it moved fast enough to be heard in this step.
    pub is_noisy: u16,
    /// Not zero if it went farther than `noise_speed` in this step, even if that was a teleport.
    pub is_fast: u16,
}

/// What one perceiver knows of one perceivable.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Memory {
    /// Zero if it knows nothing.
    pub(crate) steps_left: u32,
    pub(crate) is_seen: u16,
    pub(crate) is_heard: u16,
    pub(crate) position: Vec3,
}

sections! {
    /// Perceivers, and what they remember.
    pub struct PerceptionSections {
        perceivers: Perceiver,
        perceivables: Perceivable,
        /// A row for each perceiver, and a column for each perceivable.
        memories: Memory,
    }
}
