//! Cutscenes: curves that move objects, and cues that happen at their moments.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::curve::{Curves, Moment};
use crate::input::Action;
use crate::object::ObjectId;
use crate::scene::Run;
use crate::ui::{ElementId, Property};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Timeline {
    pub object: ObjectId,
    pub flags: TimelineFlags,
    /// In `tracks`.
    pub tracks: Run,
    /// In `cues`, by time.
    pub cues: Run,
    /// Never zero.
    pub length: Moment,
    pub speed: Fixed,
    pub skip: Action,
    pub time: Moment,
    /// How many of its cues have happened.
    pub cued: u16,
    /// The camera that was active before its first cut.
    pub camera_before: ObjectId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TimelineFlags(u16);

bitflags! {
    impl TimelineFlags: u16 {
        const PLAYING = 1;
        const PAUSED = 1 << 1;
        /// It goes to its end in the next step.
        const SKIPPING = 1 << 2;
        const LOOPS = 1 << 3;
        const RESTORES_CAMERA = 1 << 4;
        const LOCKS_PLAYERS = 1 << 5;
    }
}

/// The curves of one object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    pub object: ObjectId,
    /// What it turns to face, if anything.
    pub look_at: ObjectId,
    pub curves: Curves,
    /// In `keys`: its camera's degrees.
    pub field_of_view: Run,
    /// Its first key and its last. Outside them it leaves the object alone.
    pub span: [Moment; 2],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cue {
    pub time: Moment,
    pub kind: CueKind,
    pub object: ObjectId,
    /// As the kind says.
    pub data: [u32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CueKind(u16);

impl CueKind {
    /// Makes the object's camera the active one.
    pub const CUT: Self = Self(0);
    /// An animator's index with a clip's above it, the cross-fade's [`Moment`], and whether it loops.
    pub const CLIP: Self = Self(1);
    /// Whether the object's emitter plays.
    pub const EMITTER: Self = Self(2);
    /// How many particles.
    pub const BURST: Self = Self(3);
    /// Whether the object is enabled.
    pub const ACTIVE: Self = Self(4);
    /// The function's name, its argument's `Value`, and whether skipping passes over it.
    pub const CALL: Self = Self(5);
    /// The colour, and what the fade's amount gains in a tick.
    pub const FADE: Self = Self(6);
    /// The hash of a sound's name, whether to stop it, and whether it plays on the object.
    pub const SOUND: Self = Self(7);
    /// Whether the object's audio source stops, and whether it loops.
    pub const SOURCE: Self = Self(8);
    /// A [`MusicCue`](crate::music::MusicCue).
    pub const MUSIC: Self = Self(9);
    /// A [`Change`].
    pub const UI: Self = Self(10);
    /// An element, and the name of a key of the string tables.
    pub const TEXT: Self = Self(11);
}

/// A tween of one property of an element, in the room that a cue has.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Change {
    pub element: ElementId,
    pub property: Property,
    /// Zero is at once.
    pub ticks: u16,
    /// An [`Easing`](crate::curve::Easing).
    pub easing: u16,
    /// A position's two halves, a colour, or else a number.
    pub to: u32,
}
