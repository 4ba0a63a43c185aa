//! What agents do with no script, and what they notice.

use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::math::{Unit, Vec3};
use crate::object::ObjectId;
use crate::scene::Run;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Activity(pub u16);

impl Activity {
    pub const IDLE: Self = Self(0);
    pub const PATROL: Self = Self(1);
    pub const CHASE: Self = Self(2);
    pub const FLEE: Self = Self(3);
    /// Going back to where it stood.
    pub const RETURN: Self = Self(4);
    pub const WORDS: [&str; 5] = ["idle", "patrol", "chase", "flee", "return"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PatrolMode(u16);

impl PatrolMode {
    pub const LOOP: Self = Self(0);
    pub const PING_PONG: Self = Self(1);
    pub const ONCE: Self = Self(2);
}

/// A chase or a flight. Without a `range`, the agent has none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Urge {
    /// Without one, it is whatever hostile thing the agent's perceiver knows of.
    pub target: ObjectId,
    /// The steps between plans.
    pub interval: u16,
    /// It begins within the first of these distances, and ends beyond the second.
    pub range: [Fixed; 2],
    pub speed: Fixed,
}

/// An agent's patrol, chase and flight. Speeds are in metres a step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AiBehaviour {
    pub object: ObjectId,
    pub activity: Activity,
    /// In `patrol_stops`.
    pub stops: Run,
    pub mode: PatrolMode,
    /// How many stops it has reached since it was last at the first.
    pub progress: u16,
    pub dwell_steps: u32,
    pub patrol_speed: Fixed,
    pub chase: Urge,
    pub flee: Urge,
    pub catch_distance: Fixed,
    /// Not zero while it is within that distance.
    pub has_caught: u32,
    /// The steps until it next gives its agent a destination.
    pub wait: u32,
    pub home: Vec3,
}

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
