//! Where agents can walk, and the agents.
//!
//! A surface is covered by rectangles. Its own space is the world's, turned about Y and starting at
//! its corner. Level coordinates of 16 bits are in that space, in 64ths of a metre.

pub mod ai_behaviour;

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Angle, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId, Run, sections};

use self::ai_behaviour::AiBehaviour;

/// The right shift from the bits of a [`Fixed`] to a coordinate in 64ths of a metre.
pub const COARSE_BITS: u32 = 10;
pub(crate) const NO_REGION: u16 = u16::MAX;

/// The walkable ground of one `nav_mesh_surface`, with a grid of buckets for finding its regions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// What scripts name it by.
    pub object: ObjectId,
    /// A bucket is 2 to the power of this many coordinates across.
    pub bucket_bits: u16,
    /// How many there are along its X and its Z.
    pub buckets: [u16; 2],
    /// In `nav_buckets`, which go row by row.
    pub first_bucket: u32,
    /// The world's X and Z of its corner.
    pub origin: [Fixed; 2],
    /// The world's X and Z of its own X axis.
    pub across: [Unit; 2],
    /// A point up to this high above the ground counts as on it.
    pub headroom: Fixed,
}

/// A rectangle of ground that is close to one plane.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// Its least X and Z, in the surface's coordinates.
    pub min: [i16; 2],
    /// Its greatest X and Z.
    pub max: [i16; 2],
    /// The ways out, in `nav_links`.
    pub links: Run,
    /// At `min`, in the world.
    pub height: Fixed,
    /// The metres that it rises for each metre along X, and along Z.
    pub slope: [Fixed; 2],
}

/// A stretch of a region's side that leads to another.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Link {
    /// An index into `nav_regions`.
    pub to: u16,
    /// Bit 0 is the axis that it crosses, and bit 1 is set if it goes up that axis.
    pub side: u8,
    /// The door that it leads into, or [`Self::NO_DOOR`].
    pub door: u8,
    /// Along the other axis.
    pub span: [i16; 2],
    /// Where it leaves, and where it arrives. They differ only for a drop, which has no way back.
    pub edges: [i16; 2],
}

impl Link {
    /// The `door` of a link that is always open.
    pub const NO_DOOR: u8 = u8::MAX;

    #[inline(always)]
    pub(crate) fn axis(&self) -> usize {
        usize::from(self.side & 1)
    }

    #[inline(always)]
    pub(crate) fn is_drop(&self) -> bool {
        self.edges[0] != self.edges[1]
    }
}

/// A `navigation_modifier` that can close the links which lead into it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Door {
    /// What scripts name it by.
    pub object: ObjectId,
    /// Its own switch.
    pub is_closed: u8,
    /// It is closed and its object is active.
    pub blocks: u8,
}

/// What a search knows of one region.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Visit {
    /// The search's number, doubled, and one more once the region is done with.
    pub(crate) stamp: u32,
    /// From the start to `point`.
    pub(crate) cost: u32,
    /// With the straight way on to the goal.
    pub(crate) total: u32,
    /// Where the way enters the region.
    pub(crate) point: [i16; 2],
    pub(crate) parent: u16,
    pub(crate) link: u16,
}

/// A corner of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Waypoint {
    pub(crate) point: [i16; 2],
    pub(crate) region: u16,
    /// Not zero if the way here is a drop.
    pub(crate) is_landing: u16,
}

/// A point of a surface, in metres of its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    pub(crate) at: [Fixed; 2],
    pub(crate) region: u32,
}

/// What has come of a search for a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PathStatus(pub u16);

impl PathStatus {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const PENDING: Self = Self(1);
    /// The path reaches the destination.
    pub const COMPLETE: Self = Self(2);
    /// The path ends short of the destination.
    pub const PARTIAL: Self = Self(3);
    /// No way leads any nearer to the destination.
    pub const UNREACHABLE: Self = Self(4);
    pub(crate) const WORDS: [&str; 5] = ["none", "pending", "complete", "partial", "unreachable"];
}

/// An object that finds and follows paths. Speeds are in metres a step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Agent {
    /// What it moves.
    pub object: ObjectId,
    /// Its switches, and what it is waiting for.
    pub flags: AgentFlags,
    /// An index into `nav_surfaces`.
    pub surface: u16,
    /// Of the search for its latest destination.
    pub status: PathStatus,
    /// The index in `path` of the waypoint that it is heading for.
    pub next: u16,
    /// One past the last waypoint in use.
    pub end: u16,
    /// Where it stands. Its region is `NO_REGION` while it is off the surface.
    pub place: Place,
    /// Where it last left its object, which tells when something else has moved that.
    pub position: Vec3,
    /// Where it was last sent, in the world.
    pub destination: Vec3,
    /// The present one.
    pub speed: Fixed,
    /// Set by scripts, and by its AI behaviour.
    pub top_speed: Fixed,
    /// The most that `speed` rises or falls in a step.
    pub acceleration: Fixed,
    /// The metres short of the path's end at which it stops.
    pub stopping_distance: Fixed,
    /// The metres that it keeps other agents away.
    pub radius: Fixed,
    /// From the ground up to its object.
    pub base_offset: Fixed,
    /// How far the crowd moves it in a step.
    pub push: [Fixed; 2],
    /// The most that it turns in a step; zero for never.
    pub turn: Angle,
    /// The way that it faces.
    pub yaw: Angle,
    /// The way that it is turning to face.
    pub wanted_yaw: Angle,
    /// The direction to the next waypoint as last worked out, in the surface's space.
    pub heading: [Unit; 2],
    /// The metres to that waypoint, counted down as it walks.
    pub left: Fixed,
    /// The nearest that it has been to the next waypoint; the maximum until it has aimed at it.
    pub nearest: Fixed,
    /// The steps since it last came nearer.
    pub steps_stuck: u32,
    /// The steps for which it has been waiting for a search.
    pub steps_waited: u32,
    /// The metres of the path beyond `path`, where that is cut short.
    pub beyond: Fixed,
    /// Those from `next` up to `end` are still ahead.
    pub path: [Waypoint; Agent::WAYPOINTS],
    /// The step that it is repeating.
    pub cruise: Cruise,
}

/// A step that an agent repeats, without working it out again.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cruise {
    /// How many more times; zero while it works out each step.
    pub(crate) steps: u32,
    /// Along the surface's X and Z.
    pub(crate) stride: [Fixed; 2],
    /// Along the world's X and Z.
    pub(crate) in_world: [Fixed; 2],
}

impl Agent {
    /// A longer path is planned again from the last of these.
    pub(crate) const WAYPOINTS: usize = 16;
}

/// The settings and the state of an [`Agent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct AgentFlags(u16);

bitflags! {
    impl AgentFlags: u16 {
        /// Without it, the agent leaves its object alone.
        const ENABLED = 1;
        /// It waits for a search.
        const ASKING = 1 << 1;
        /// The path goes on after its last waypoint.
        const CUT_SHORT = 1 << 2;
        /// Its object has a character controller, which does the moving.
        const CHARACTER = 1 << 3;
        /// A script is steering, so its behaviours wait.
        const MANUAL = 1 << 4;
        /// It pushes other agents aside, and is pushed by them.
        const AVOIDS = 1 << 5;
        /// Its object has yet to be found on the surface.
        const NEW = 1 << 6;
        /// A search has found no way, and its scripts have yet to hear.
        const FAILED = 1 << 7;
        /// It has only cruised since it last aimed, and no one has pushed it, so its aim still holds.
        const ON_COURSE = 1 << 8;
    }
}

/// What holds for all the agents of a scene.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NavigationSettings {
    /// About how many cycles searching may take in a step.
    pub search_cycles: i32,
    /// A path that takes more steps than this to arrive counts as late.
    pub patience: u32,
}

sections! {
    /// Surfaces, and the agents that walk on them.
    pub struct NavigationSections {
        /// One if the scene has a surface to navigate.
        navigation: NavigationSettings,
        nav_surfaces: Surface,
        nav_regions: Region,
        nav_links: Link,
        /// The regions that each square of a surface overlaps, in `nav_members`.
        nav_buckets: Run,
        nav_members: u32,
        nav_doors: Door,
        /// Room for a search: a visit for each region, and its queue.
        nav_visits: Visit,
        nav_queue: u32,
        /// Room for the longest path that a search can find.
        nav_corners: Waypoint,
        agents: Agent,
        ai_behaviours: AiBehaviour,
        patrol_stops: Vec3,
    }
}
