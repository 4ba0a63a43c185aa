//! Cutscenes: curves that move objects, and cues that happen at their moments.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_animation::records::curve::Curves;
use greybox_pack::sections;
use greybox_pack::{Fixed, ObjectId, Run};
use greybox_scene::action::Action;
use greybox_scene::moment::Moment;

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
    /// The kind of its [`Command`](crate::Command).
    pub(crate) kind: u16,
    /// What it acts on.
    pub object: ObjectId,
    /// The command's fields.
    pub(crate) data: [u32; 3],
}

sections! {
    /// Timelines, with their tracks and cues.
    pub struct TimelinesSections {
        timelines: Timeline,
        tracks: Track,
        cues: Cue,
    }
}
