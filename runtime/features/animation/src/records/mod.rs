//! Animators and the clips that they play, on an object's transform or on a skeleton.

pub mod curve;
pub mod shape_key;
pub mod skeleton;

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, Name, ObjectId, Run, Switch, sections};
use greybox_scene::moment::Moment;
use greybox_scene::records::Transform;

use self::curve::{Curves, Key};
use self::shape_key::ShapeKey;
use self::skeleton::{BoneAttachment, Poses, Skeleton};

/// Plays clips on an object. They are sorted by object, which may have one of each kind.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Animator {
    /// What it moves, or whose skinned mesh it poses.
    pub object: ObjectId,
    /// Its kind, and whether it plays.
    pub flags: AnimatorFlags,
    /// In `clips`: those that it can play.
    pub clips: Run,
    /// What is playing, and how far it has come.
    pub blend: Blend,
    /// What `blend.left` loses in a step.
    pub fade_step: Fixed,
    /// The length of a cross-fade, unless a script gives another.
    pub fade: Moment,
    /// Multiplies each clip's own speed. A negative one plays backwards.
    pub speed: Fixed,
    /// The 65,536ths of a moment that its steps have left over.
    pub remainder: u32,
    /// With `SKELETAL`, an index into `skeletons`; otherwise into `anchors`.
    pub subject: u32,
}

/// The kind and the state of an [`Animator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct AnimatorFlags(u16);

bitflags! {
    impl AnimatorFlags: u16 {
        /// Without it time stands still, and a skinned mesh is not drawn.
        const ENABLED = 1;
        /// Cleared by `Stop`, and at the end of a clip that does not loop.
        const PLAYING = 1 << 1;
        /// It poses a skeleton, rather than moving its object.
        const SKELETAL = 1 << 2;
        /// The clip has just begun, so an event at its very start is still to come.
        const FRESH = 1 << 3;
        /// Its anchor's `home` has been taken from the object.
        const ANCHORED = 1 << 4;
        /// A script or a timeline started the clip, rather than the scene or a player animator.
        const CUED = 1 << 5;
        /// It takes one step in every tick, whatever game time does.
        const REAL_TIME = 1 << 6;
    }
}

/// All that a pose depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Blend {
    /// The clip that is playing or fading in.
    pub now: Cursor,
    /// The clip that is fading out. Only skeletons use it.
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

/// A playback position in a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cursor {
    /// An index into `clips`.
    pub clip: u16,
    /// Taken from the clip, unless whoever started it said otherwise.
    pub loops: Switch,
    /// From zero to the clip's length.
    pub time: Moment,
}

/// A skeleton's clip, or a transform animator's state.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    /// What scripts play it by.
    pub name: Name,
    /// How it plays.
    pub flags: ClipFlags,
    /// Never zero.
    pub length: Moment,
    /// Multiplies its animator's speed.
    pub speed: Fixed,
    /// In `clip_events`, by time.
    pub events: Run,
    /// Of a skeleton's clip, only the position: its root motion, which starts at zero.
    pub curves: Curves,
    /// For a skeleton, the offset in `motion` of a [`Bone`](crate::records::skeleton::Bone) for each bone.
    pub bones: u32,
    /// The unit of time in a skeleton's keys is 2 to this power, in the beats of
    /// [`Moment::BEAT_BITS`].
    pub time_bits: u32,
    /// A skeleton's clip as whole poses, if the baker has sampled it.
    pub poses: Poses,
}

/// How a [`Clip`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ClipFlags(u16);

bitflags! {
    impl ClipFlags: u16 {
        /// The default for [`Cursor::loops`].
        const LOOPS = 1;
        /// The curves move the object from its anchor's `home`.
        const RELATIVE = 1 << 1;
        /// It moves, and ends in the pose that it began with.
        const RETURNS = 1 << 2;
    }
}

/// A call to a script at a moment of a clip.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ClipEvent {
    /// From the clip's start.
    pub time: Moment,
    /// A global of the scripts on the object, or on its nearest ancestor that has any.
    pub function: Name,
    /// Zero. It aligns the record to whole words.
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
    /// The one that has the component. Nothing is chosen while it is inactive.
    pub object: ObjectId,
    /// Where the speed comes from, and what the last step saw.
    pub flags: PlayerAnimatorFlags,
    /// The object whose movement counts.
    pub mover: ObjectId,
    /// An index into `animators`.
    pub animator: u16,
    /// The clip below `walk_speed`. Each clip is an index into `clips`.
    pub idle: u16,
    /// The clip from `walk_speed` up.
    pub walk: u16,
    /// The clip for running.
    pub run: u16,
    /// The clip from take-off to landing, or [`Self::NO_CLIP`].
    pub jump: u16,
    /// The clip that plays once when the player uses something, or [`Self::NO_CLIP`].
    pub interact: u16,
    /// The clip for walking backwards, or [`Self::NO_CLIP`].
    pub back: u16,
    /// The clip that plays once in a quick turn, or [`Self::NO_CLIP`].
    pub quick_turn: u16,
    /// The one that it last chose.
    pub chosen: u16,
    /// Metres a second from which it walks.
    pub walk_speed: Fixed,
    /// Metres a second from which it runs.
    pub run_speed: Fixed,
    /// The share of the way to the true speed that `speed` goes in a step.
    pub response: Fixed,
    /// The length of the cross-fade between its clips.
    pub fade: Moment,
    /// The mover's smoothed horizontal speed, in metres a second.
    pub speed: Fixed,
    /// Where the mover was in the last step.
    pub position: Vec3,
}

impl PlayerAnimator {
    /// In place of a clip's index, where there is none.
    pub const NO_CLIP: u16 = u16::MAX;
}

/// The settings and the state of a [`PlayerAnimator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerAnimatorFlags(u16);

bitflags! {
    impl PlayerAnimatorFlags: u16 {
        /// `position` is of the last step.
        const TRACKING = 1;
        /// The player was using something in the last step.
        const INTERACTING = 1 << 1;
        /// A player runs while its run action is held, whatever `run_speed` says.
        const RUNS_BY_ACTION = 1 << 2;
        /// The mover is a character, which knows how it has moved.
        const CHARACTER = 1 << 3;
        /// Without it, the animator is left to scripts.
        const ENABLED = 1 << 4;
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
        shape_keys: ShapeKey,
        /// Skeletons' keys and poses, and the curves of shape keys.
        motion: u32,
    }
}
