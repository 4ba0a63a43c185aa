//! Who sees and hears whom.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Unit, Vec3};
use greybox_pack::sections;
use greybox_pack::{Fixed, ObjectId};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Perceiver {
    pub object: ObjectId,
    pub enabled: u16,
    /// A bit for each faction that it notices, and for each that it chases or flees.
    pub notices: u16,
    pub hostile: u16,
    pub sight_range: Fixed,
    /// Of half the cone's angle.
    pub cosine: Unit,
    pub eye_height: Fixed,
    pub hearing_range: Fixed,
    pub memory_steps: u32,
    /// The steps between looks.
    pub interval: u16,
    pub needs_line_of_sight: u16,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Perceivable {
    pub object: ObjectId,
    /// One bit; none while it is hidden.
    pub faction: u16,
    /// What `faction` is when it is not.
    pub own_faction: u32,
    /// From the object up to the point that is looked at.
    pub height: Fixed,
    /// It is heard this far away while it moves faster than `noise_speed`, in metres a step.
    pub noise_range: Fixed,
    pub noise_speed: Fixed,
    pub position: Vec3,
    pub is_noisy: u32,
}

/// What one perceiver knows of one perceivable.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Memory {
    /// Zero if it knows nothing.
    pub steps_left: u32,
    pub is_seen: u16,
    pub is_heard: u16,
    pub position: Vec3,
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
