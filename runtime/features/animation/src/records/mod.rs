//! Animators and the clips that they play, on an object's transform or on a skeleton.

pub mod curve;
pub mod skeleton;

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::sections;
use greybox_pack::{Fixed, Name, ObjectId, Run, Switch};
use greybox_scene::moment::Moment;
use greybox_scene::records::Transform;

use self::curve::Key;
use self::skeleton::{BoneAttachment, Skeleton};
use crate::records::curve::Curves;
use crate::records::skeleton::Poses;

/// They are sorted by object. An object may have one of each kind.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Animator {
    pub object: ObjectId,
    pub flags: AnimatorFlags,
    /// In `clips`: those that it can play.
    pub clips: Run,
    pub blend: Blend,
    /// What `blend.left` loses in a step.
    pub fade_step: Fixed,
    /// The length of a cross-fade, unless a script gives another.
    pub fade: Moment,
    pub speed: Fixed,
    /// With `SKELETAL`, an index into `skeletons`; otherwise into `anchors`.
    pub subject: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct AnimatorFlags(u16);

bitflags! {
    impl AnimatorFlags: u16 {
        const ENABLED = 1;
        const PLAYING = 1 << 1;
        const SKELETAL = 1 << 2;
        /// The clip has just begun, so an event at its very start is still to come.
        const FRESH = 1 << 3;
        /// Its anchor's `home` has been taken from the object.
        const ANCHORED = 1 << 4;
    }
}

/// All that a pose depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Blend {
    pub now: Cursor,
    pub before: Cursor,
    /// The share of `before`, which falls to zero.
    pub left: Fixed,
}

impl Blend {
    /// Equal to no animator's.
    pub const NONE: Self = {
        let cursor = Cursor { clip: 0, loops: Switch::OFF, time: Moment::ZERO };
        Self { now: cursor, before: cursor, left: Fixed::MIN }
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cursor {
    /// An index into `clips`.
    pub clip: u16,
    pub loops: Switch,
    pub time: Moment,
}

/// A skeleton's clip, or a transform animator's state.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    pub name: Name,
    pub flags: ClipFlags,
    /// Never zero.
    pub length: Moment,
    pub speed: Fixed,
    /// In `clip_events`, by time.
    pub events: Run,
    /// Of a skeleton's clip, only the position: its root motion, which starts at zero.
    pub curves: Curves,
    /// For a skeleton, the offset in `motion` of a [`Bone`](crate::records::skeleton::Bone) for each bone.
    pub bones: u32,
    /// A skeleton's keys count time in 2 to the power of this many beats.
    pub time_bits: u32,
    pub poses: Poses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ClipFlags(u16);

bitflags! {
    impl ClipFlags: u16 {
        const LOOPS = 1;
        /// The curves move the object from its anchor's `home`.
        const RELATIVE = 1 << 1;
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ClipEvent {
    pub time: Moment,
    pub function: Name,
    pub padding: u16,
}

/// What a transform animator remembers of its object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Anchor {
    /// As it was when it first played.
    pub home: Transform,
    /// As it was when the cross-fade began.
    pub from: Transform,
}

/// Chooses an animator's clip from how an object moves.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlayerAnimator {
    pub object: ObjectId,
    pub flags: PlayerAnimatorFlags,
    /// The object whose movement counts.
    pub mover: ObjectId,
    /// An index into `animators`.
    pub animator: u16,
    /// Indices into `clips`, or [`Self::NO_CLIP`].
    pub idle: u16,
    pub walk: u16,
    pub run: u16,
    pub jump: u16,
    pub interact: u16,
    /// The one that it last chose.
    pub chosen: u16,
    /// Metres a second from which it walks, and runs.
    pub walk_speed: Fixed,
    pub run_speed: Fixed,
    /// The share of the way to the true speed that `speed` goes in a step.
    pub response: Fixed,
    pub fade: Moment,
    pub speed: Fixed,
    /// Where the mover was in the last step.
    pub position: Vec3,
}

impl PlayerAnimator {
    pub const NO_CLIP: u16 = u16::MAX;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerAnimatorFlags(u16);

bitflags! {
    impl PlayerAnimatorFlags: u16 {
        /// `position` is of the last step.
        const TRACKING = 1;
        const INTERACTING = 1 << 1;
        /// A player runs while its run action is held, whatever `run_speed` says.
        const RUNS_BY_ACTION = 1 << 2;
        /// The mover is a character, which knows how it has moved.
        const CHARACTER = 1 << 3;
    }
}

sections! {
    /// Animators, and the clips that they play.
    pub struct AnimationSections {
        animators: Animator,
        anchors: Anchor,
        player_animators: PlayerAnimator,
        clips: Clip,
        clip_events: ClipEvent,
        keys: Key,
        skeletons: Skeleton,
        bone_attachments: BoneAttachment,
        /// Skeletons' keys and poses.
        motion: u32,
    }
}
