//! Cutscenes: curves that move objects, and cues that happen at their moments.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_animation::records::curve::Curves;
use greybox_pack::{Fixed, ObjectId, Run, sections};
use greybox_scene::action::Action;
use greybox_scene::moment::Moment;

/// One cutscene, and how far it has played.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Timeline {
    /// Its scripts get `OnTimelineFinished`. The timeline plays only while it is active.
    pub object: ObjectId,
    /// How it plays, and whether it is playing.
    pub flags: TimelineFlags,
    /// In `tracks`.
    pub tracks: Run,
    /// In `cues`, by time.
    pub cues: Run,
    /// Never zero.
    pub length: Moment,
    /// Multiplies time, from 0 to 16.
    pub speed: Fixed,
    /// What the first pad presses to skip it. The default action has no buttons.
    pub skip: Action,
    /// Zero until it has begun.
    pub time: Moment,
    /// The 65,536ths of a moment that its steps have left over.
    pub remainder: u32,
    /// How far its last step went past its end, which the next round of a loop makes up.
    pub overshoot: Moment,
    /// How many of its cues have happened.
    pub cued: u16,
    /// The camera that was active before its first cut.
    pub camera_before: ObjectId,
}

/// The settings and the state of a [`Timeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TimelineFlags(u16);

bitflags! {
    impl TimelineFlags: u16 {
        /// From its start to its end, paused or not.
        const PLAYING = 1;
        /// Its time stands still.
        const PAUSED = 1 << 1;
        /// It goes to its end in the next step.
        const SKIPPING = 1 << 2;
        /// It starts again at its end, unless it was skipped.
        const LOOPS = 1 << 3;
        /// When it ends, the camera from before its first cut is active again.
        const RESTORES_CAMERA = 1 << 4;
        /// Players ignore the pads while it plays.
        const LOCKS_PLAYERS = 1 << 5;
        /// It takes one step in every tick, whatever game time does.
        const REAL_TIME = 1 << 6;
    }
}

/// The curves of one object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    /// What it moves.
    pub object: ObjectId,
    /// What it turns to face, if anything.
    pub look_at: ObjectId,
    /// Runs of the animation's `keys`.
    pub curves: Curves,
    /// In `keys`: its camera's degrees.
    pub field_of_view: Run,
    /// Its first key and its last. Outside them it leaves the object alone.
    pub span: [Moment; 2],
}

/// A [`Command`](crate::Command) as it is stored, with when it is due.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cue {
    /// From the start of its timeline.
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
