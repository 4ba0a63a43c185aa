//! What agents do with no script.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId, Run};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Activity(pub u16);

impl Activity {
    pub const IDLE: Self = Self(0);
    pub(crate) const PATROL: Self = Self(1);
    pub(crate) const CHASE: Self = Self(2);
    pub(crate) const FLEE: Self = Self(3);
    /// Going back to where it stood.
    pub(crate) const RETURN: Self = Self(4);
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
