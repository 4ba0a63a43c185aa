//! Playing clips: their time, cross-fades, events and root motion.
//!
//! A transform animator moves its object in every step. A skeleton only keeps time, and is posed
//! when something needs it.

#![no_std]
#![forbid(unsafe_code)]

mod bone_attachment;
pub mod curve;
pub mod lua;
pub mod playback;
mod player_animator;
pub mod records;
mod shape_keys;
mod skeleton;
mod skinning;
mod step;

use greybox_gate::gate;
use greybox_pack::math::{self, Vec3};
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, Name, ObjectId};
use greybox_scene::clocks::Clocks;
use greybox_scene::component;
use greybox_scene::moment::Moment;
use greybox_scene::objects::Objects;

use crate::curve::PartialTransform;
use crate::playback::Passage;
use crate::records::curve::Key;
use crate::records::shape_key::ShapeKey;
use crate::records::skeleton::{BoneAttachment, Skeleton};
use crate::records::{
    Anchor, AnimationSections, Animator, AnimatorFlags as Flags, Clip, ClipEvent, ClipFlags,
    Cursor, PlayerAnimator,
};
pub use crate::step::Report;

greybox_scene::components!(Animator, BoneAttachment, PlayerAnimator, ShapeKey);

/// A scene's animators, with the clips and skeletons that they share.
pub struct Animation<'a> {
    /// Sorted by object.
    pub animators: &'a mut [Animator],
    pub(crate) anchors: &'a mut [Anchor],
    /// Those that choose an animator's clip from movement.
    pub player_animators: &'a mut [PlayerAnimator],
    /// The objects that ride on bones.
    pub attachments: &'a mut [BoneAttachment],
    pub(crate) shape_keys: &'a mut [ShapeKey],
    pub(crate) clips: &'a [Clip],
    pub(crate) events: &'a [ClipEvent],
    /// Of every curve, those of timelines included.
    pub keys: &'a [Key],
    pub(crate) skeletons: &'a [Skeleton],
    pub(crate) motion: &'a [u32],
    /// The time that one step covers.
    pub(crate) step: Moment,
}

/// What one step of an animator has brought about.
pub(crate) struct Progress {
    /// An index into the clips.
    pub(crate) clip: usize,
    pub(crate) passage: Passage,
    pub(crate) has_ended: bool,
    /// In the object's own space.
    pub(crate) root_motion: Vec3,
}

impl<'a> Animation<'a> {
    /// From a loaded pack.
    pub fn new(sections: AnimationSections<InPlace<'a>>, step: Moment) -> Self {
        Self {
            animators: sections.animators,
            anchors: sections.anchors,
            player_animators: sections.player_animators,
            attachments: sections.bone_attachments,
            shape_keys: sections.shape_keys,
            clips: sections.clips,
            events: sections.clip_events,
            keys: sections.keys,
            skeletons: sections.skeletons,
            motion: sections.motion,
            step,
        }
    }

    /// The index of the object's animator of one kind.
    #[inline(never)]
    pub(crate) fn find(&self, object: ObjectId, skeletal: bool) -> Option<usize> {
        component::range_of(self.animators, object)
            .find(|&index| self.animators[index].flags.contains(Flags::SKELETAL) == skeletal)
    }

    pub(crate) fn clip_named(&self, animator: usize, name: Name) -> Option<usize> {
        self.animators[animator].clips.range().find(|&clip| self.clips[clip].name == name)
    }

    /// Starts a clip at its beginning, or at its end if it plays backwards. `loops` overrules the
    /// clip's own setting.
    #[inline(never)]
    pub fn play(
        &mut self,
        index: usize,
        clip: usize,
        fade: Moment,
        loops: Option<bool>,
        objects: &Objects,
    ) {
        let (animator, record) = (&mut self.animators[index], &self.clips[clip]);
        let mut cursor = Cursor {
            clip: clip as u16,
            loops: loops.unwrap_or(record.flags.contains(ClipFlags::LOOPS)).into(),
            time: if (animator.speed < 0) != (record.speed < 0) {
                record.length
            } else {
                Moment(0)
            },
        };
        let blend = &mut animator.blend;
        let mut left = Fixed::ONE;
        animator.remainder = 0;
        animator.flags |= Flags::PLAYING | Flags::FRESH | Flags::CUED;
        if !animator.flags.contains(Flags::SKELETAL) {
            self.anchors[animator.subject as usize].from = *objects.local(animator.object);
        } else if blend.left > 0 && blend.before.clip == cursor.clip && cursor.loops.is_on() {
            // Turning back in mid-fade takes up the old loop where it is, so nothing jumps.
            cursor.time = core::mem::replace(&mut blend.before, blend.now).time;
            left -= blend.left;
            animator.flags.remove(Flags::FRESH);
        } else if blend.left < Fixed::ONE / 2 {
            blend.before = blend.now;
        }
        (blend.now, blend.left) = (cursor, if fade > Moment::ZERO { left } else { Fixed::ZERO });
        let share = math::fraction(self.step.0 as u32, fade.0 as u32);
        animator.fade_step = Fixed::from_bits((share.to_bits() >> 14) + 1);
    }

    /// Goes to a moment of the present clip, and ends any cross-fade.
    pub(crate) fn seek(&mut self, index: usize, time: Moment, objects: &mut Objects) {
        let animator = &mut self.animators[index];
        (animator.blend.now.time, animator.blend.left) = (time, Fixed::ZERO);
        animator.flags.remove(Flags::FRESH);
        if !animator.flags.contains(Flags::SKELETAL) {
            self.move_object(index, objects);
        }
    }

    /// Goes to where the present clip will be once `time` has passed.
    #[gate(animation, animators)]
    pub fn fast_forward(&mut self, index: usize, time: Moment, objects: &mut Objects) {
        let animator = &self.animators[index];
        let now = animator.blend.now;
        let clip = &self.clips[usize::from(now.clip)];
        let speed = animator.speed.wrapping_mul(clip.speed);
        // In beats, since hours at a high speed are more moments than 32 bits hold.
        let beats = Moment(time.0 >> Moment::BEAT_BITS).times(speed).0;
        let length = (clip.length.0 >> Moment::BEAT_BITS).max(1);
        let beats = if now.loops.is_on() { beats % length } else { beats.clamp(-length, length) };
        let mut cursor = now;
        advance_cursor(&mut cursor, clip, beats << Moment::BEAT_BITS);
        self.seek(index, cursor.time, objects);
    }

    /// Advances the animators from `first` on that follow one of `clocks`, until it comes to one that
    /// needs more than its time moved on. It gives that one's index, for [`Self::advance`].
    #[gate(animation, animators)]
    pub(crate) fn advance_uneventful(
        &mut self,
        first: usize,
        clocks: Clocks,
        objects: &Objects,
    ) -> Option<usize> {
        for (index, animator) in self.animators.iter_mut().enumerate().skip(first) {
            let flags = animator.flags;
            if !flags.contains(Flags::ENABLED | Flags::PLAYING)
                || !clocks.intersects(Clocks::following(flags.contains(Flags::REAL_TIME)))
                || !objects.is_awake(animator.object)
            {
                continue;
            }
            if flags & (Flags::SKELETAL | Flags::FRESH) != Flags::SKELETAL
                || animator.blend.left > 0
            {
                return Some(index);
            }
            let clip = &self.clips[usize::from(animator.blend.now.clip)];
            let speed = animator.speed.wrapping_mul(clip.speed);
            let (way, remainder) = playback::stride(self.step, speed, animator.remainder);
            let reached = animator.blend.now.time.0 + way.0;
            if clip.events.count | clip.curves.position.count != 0
                || !(1..clip.length.0).contains(&reached)
            {
                return Some(index);
            }
            animator.blend.now.time.0 = reached;
            animator.remainder = remainder;
        }
        None
    }

    /// Advances a playing animator by a step. `None` if nothing came of it that concerns others.
    #[inline(never)]
    pub(crate) fn advance(&mut self, index: usize, objects: &mut Objects) -> Option<Progress> {
        let (clips, animator) = (self.clips, &mut self.animators[index]);
        let stride = self.step.times(animator.speed);
        let (was, flags) = (animator.blend.now, animator.flags);
        let clip = &clips[usize::from(was.clip)];
        let speed = animator.speed.wrapping_mul(clip.speed);
        let (Moment(way), remainder) = playback::stride(self.step, speed, animator.remainder);
        animator.remainder = remainder;
        let reached = advance_cursor(&mut animator.blend.now, clip, way);
        let mut root_motion = Vec3::ZERO;
        if flags.contains(Flags::SKELETAL) && clip.curves.position.count > 0 {
            root_motion = travel(self.keys, clip, was.time, reached);
        }
        if animator.blend.left > 0 {
            root_motion = fade(animator, clips, self.keys, stride, root_motion);
        }
        let end = if way < 0 { 0 } else { clip.length.0 };
        let has_ended =
            !was.loops.is_on() && way != 0 && reached == end && animator.blend.left == 0;
        animator.flags = flags.difference(Flags::FRESH);
        animator.flags.set(Flags::PLAYING, !has_ended);
        if !flags.contains(Flags::SKELETAL) {
            self.move_object(index, objects);
        }
        if !has_ended && clip.events.count == 0 && root_motion == Vec3::ZERO {
            return None;
        }
        let (is_fresh, loops) = (flags.contains(Flags::FRESH), was.loops.is_on());
        let passage = Passage::new([was.time.0, reached], is_fresh, clip.length, loops, self.step);
        Some(Progress { clip: was.clip.into(), passage, has_ended, root_motion })
    }

    #[inline(never)]
    fn move_object(&mut self, index: usize, objects: &mut Objects) {
        let Animator { object, flags, blend, subject, .. } = &mut self.animators[index];
        let anchor = &mut self.anchors[*subject as usize];
        if !flags.contains(Flags::ANCHORED) {
            anchor.home = *objects.local(*object);
            flags.insert(Flags::ANCHORED);
        }
        let clip = &self.clips[usize::from(blend.now.clip)];
        let mut partial = PartialTransform::at(self.keys, &clip.curves, blend.now.time);
        if clip.flags.contains(ClipFlags::RELATIVE) {
            partial.start_from(&anchor.home);
        }
        if blend.left > 0 {
            partial.approach(&anchor.from, blend.left);
        }
        partial.apply(objects, *object);
    }

    /// Gives an object that is being spawned the state of its template.
    #[inline(never)]
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        let (own, fresh) =
            [object, template].map(|it| component::range_of(self.animators, it)).into();
        for (own, fresh) in own.zip(fresh) {
            let subject = self.animators[own].subject;
            self.animators[own] = Animator { object, subject, ..self.animators[fresh] };
        }
        component::reset(self.attachments, object, template);
        if !self.shape_keys.is_empty() {
            self.reset_shape_keys(object, template);
        }
        let fresh = component::of(self.player_animators, template).first().map(|it| it.flags);
        if let (Some(flags), [own]) = (fresh, component::of(self.player_animators, object)) {
            own.flags = flags;
            player_animator::forget(own);
        }
    }
}

/// Moves a cursor by `way`, and returns where it would be if a loop did not wrap.
#[inline(always)]
fn advance_cursor(cursor: &mut Cursor, clip: &Clip, way: i32) -> i32 {
    let (reached, length) = (cursor.time.0 + way, clip.length.0);
    if (0..length).contains(&reached) {
        cursor.time.0 = reached;
    } else if cursor.loops.is_on() {
        cursor.time.0 = reached.rem_euclid(length);
    } else {
        cursor.time.0 = reached.clamp(0, length);
        return cursor.time.0;
    }
    reached
}

/// Advances a cross-fade, and mixes the root motion of the clip that is fading out with `own`.
#[inline(never)]
fn fade(animator: &mut Animator, clips: &[Clip], keys: &[Key], stride: Moment, own: Vec3) -> Vec3 {
    let blend = &mut animator.blend;
    blend.left = (blend.left - animator.fade_step).max(Fixed::ZERO);
    if !animator.flags.contains(Flags::SKELETAL) {
        return own;
    }
    let (clip, from) = (&clips[usize::from(blend.before.clip)], blend.before.time);
    let reached = advance_cursor(&mut blend.before, clip, stride.times(clip.speed).0);
    own + (travel(keys, clip, from, reached) - own).scaled(blend.left)
}

/// The root motion from one moment to another, which may be loops away.
#[inline(never)]
fn travel(keys: &[Key], clip: &Clip, from: Moment, to: i32) -> Vec3 {
    let keys = &keys[clip.curves.position.range()];
    let at = |time| curve::vector(keys, time).unwrap_or(Vec3::ZERO);
    let length = clip.length.0;
    if (0..=length).contains(&to) {
        return at(Moment(to)) - at(from);
    }
    let laps = Fixed::from_bits(to.div_euclid(length) << 16);
    at(clip.length).scaled(laps) + at(Moment(to.rem_euclid(length))) - at(from)
}
