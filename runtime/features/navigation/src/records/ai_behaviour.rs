//! What agents do with no script.

use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId, Run, Switch};

/// What an [`AiBehaviour`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Activity(pub u16);

impl Activity {
    pub(crate) const IDLE: Self = Self(0);
    pub(crate) const PATROL: Self = Self(1);
    pub(crate) const CHASE: Self = Self(2);
    pub(crate) const FLEE: Self = Self(3);
    /// Going back to where it stood.
    pub(crate) const RETURN: Self = Self(4);
    pub(crate) const WORDS: [&str; 5] = ["idle", "patrol", "chase", "flee", "return"];
}

/// What a patrol does after its last stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PatrolMode(u16);

impl PatrolMode {
    /// Goes on to the first.
    pub const LOOP: Self = Self(0);
    /// Goes back through the stops in reverse.
    pub const PING_PONG: Self = Self(1);
    /// Stays there.
    pub const ONCE: Self = Self(2);
}

/// When and how an agent chases, or flees. With a `range` of zero it never does.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Reaction {
    /// Without one, it is whatever hostile thing the agent's perceiver knows of.
    pub target: ObjectId,
    /// The steps between plans.
    pub interval: u16,
    /// It begins within the first of these distances, and ends beyond the second.
    pub range: [Fixed; 2],
    /// The agent's top speed while it lasts, in metres a step.
    pub speed: Fixed,
}

/// An agent's patrol, chase and flight. Speeds are in metres a step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AiBehaviour {
    /// It has an agent too.
    pub object: ObjectId,
    /// Fleeing comes before chasing, and that before patrolling.
    pub activity: Activity,
    /// In `patrol_stops`.
    pub stops: Run,
    /// What the patrol does after its last stop.
    pub mode: PatrolMode,
    /// How many stops it has reached since it was last at the first.
    pub progress: u16,
    /// How long it waits at each stop.
    pub dwell_steps: u32,
    /// Also that of going back to `home`.
    pub patrol_speed: Fixed,
    /// When it runs at a target.
    pub chase: Reaction,
    /// When it runs from one.
    pub flee: Reaction,
    /// The metres from its target at which a chase halts and calls `OnCatch`.
    pub catch_distance: Fixed,
    /// On from `OnCatch` until `caught` leaves that distance, or the chase is interrupted.
    pub has_caught: Switch,
    /// The last target that came within that distance.
    pub caught: ObjectId,
    /// The steps until it next gives its agent a destination.
    pub wait: u32,
    /// Where it stood when it was last idle, and returns to if it has no patrol.
    pub home: Vec3,
}
