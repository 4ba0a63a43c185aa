//! Timelines: curves that move objects, and commands that the game carries out at their moments.

#![no_std]
#![forbid(unsafe_code)]

mod command;
pub mod lua;
pub mod records;
mod step;

use greybox_animation::curve::{self, PartialTransform};
use greybox_animation::playback;
use greybox_animation::records::curve::Key;
use greybox_pack::math::Vec3;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::moment::Moment;
use greybox_scene::objects::Objects;
use greybox_scene::records::Camera;
use greybox_scene::{angles, camera, component};

pub use crate::command::Command;
use crate::records::{Cue, Timeline, TimelineFlags as Flags, TimelinesSections, Track};
pub use crate::step::{Cursor, Event};

greybox_scene::components!(Timeline);

const RUNNING: Flags = Flags::PLAYING.union(Flags::PAUSED).union(Flags::SKIPPING);

/// A scene's timelines, with their tracks and cues.
pub struct Timelines<'a> {
    /// Sorted by object.
    pub timelines: &'a mut [Timeline],
    pub(crate) tracks: &'a [Track],
    pub(crate) cues: &'a [Cue],
    pub(crate) keys: &'a [Key],
}

impl<'a> Timelines<'a> {
    /// From a loaded pack. `keys` are the animation's, which the tracks index.
    pub fn new(sections: TimelinesSections<InPlace<'a>>, keys: &'a [Key]) -> Self {
        Self { timelines: sections.timelines, tracks: sections.tracks, cues: sections.cues, keys }
    }

    /// Whether a timeline is under way that keeps the pads from the players.
    #[inline]
    pub fn lock_players(&self, objects: &Objects) -> bool {
        let locks = Flags::PLAYING.union(Flags::LOCKS_PLAYERS);
        self.timelines.iter().any(|it| it.flags.contains(locks) && objects.is_active(it.object))
    }

    pub(crate) fn play(&mut self, index: usize) {
        let timeline = &mut self.timelines[index];
        timeline.flags = timeline.flags.difference(RUNNING) | Flags::PLAYING;
        (timeline.time, timeline.cued) = (Moment::ZERO, 0);
        (timeline.remainder, timeline.overshoot) = (0, Moment::ZERO);
    }

    /// Ends it, and gives back the camera if it should.
    #[inline(never)]
    pub(crate) fn stop(&mut self, index: usize, cameras: &mut [Camera]) {
        let timeline = &mut self.timelines[index];
        timeline.flags.remove(RUNNING);
        let before = core::mem::replace(&mut timeline.camera_before, ObjectId::NONE);
        if before != ObjectId::NONE && timeline.flags.contains(Flags::RESTORES_CAMERA) {
            switch(cameras, before);
        }
    }

    pub(crate) fn cut(
        &mut self,
        index: usize,
        to: ObjectId,
        cameras: &mut [Camera],
        objects: &Objects,
    ) {
        let before = &mut self.timelines[index].camera_before;
        if let (None, Some(active)) = (before.some(), camera::active(cameras, objects)) {
            *before = active.object;
        }
        switch(cameras, to);
    }

    /// Moves its time on by `step`, or to its end, and its objects with it.
    #[inline(never)]
    pub(crate) fn advance(
        &mut self,
        index: usize,
        step: Moment,
        objects: &mut Objects,
        cameras: &mut [Camera],
    ) {
        let timeline = &mut self.timelines[index];
        let was = timeline.time;
        let (way, remainder) = playback::stride(step, timeline.speed, timeline.remainder);
        let reached = match timeline.flags.contains(Flags::SKIPPING) {
            true => timeline.length,
            false => Moment((was.0 + timeline.overshoot.0 + way.0).max(was.0)),
        };
        timeline.time = reached.min(timeline.length);
        timeline.overshoot = Moment(reached.0 - timeline.time.0);
        timeline.remainder = remainder;
        let (time, tracks) = (timeline.time, &self.tracks[timeline.tracks.range()]);
        for track in tracks.iter().filter(|it| time >= it.span[0] && was.0 <= it.span[1].0 + 1) {
            PartialTransform::at(self.keys, &track.curves, time).apply(objects, track.object);
            if let Some([degrees, ..]) = curve::value(&self.keys[track.field_of_view.range()], time)
            {
                let focal_length = camera::focal_length(Fixed::from_bits(degrees));
                let own = component::of(cameras, track.object);
                own.iter_mut().for_each(|camera| camera.focal_length = focal_length);
            }
        }
        // Last, since what is looked at may have moved.
        for track in tracks.iter().filter(|it| it.look_at != ObjectId::NONE) {
            let way = objects.world_position(track.look_at) - objects.world_position(track.object);
            if way != Vec3::ZERO {
                objects.set_world_rotation(track.object, angles::facing(way));
            }
        }
    }

    /// The next cue whose time has come.
    pub(crate) fn take_cue(&mut self, index: usize) -> Option<Cue> {
        let timeline = &mut self.timelines[index];
        let cue = self.cues[timeline.cues.range()].get(usize::from(timeline.cued));
        let cue = cue.filter(|cue| cue.time <= timeline.time).copied();
        timeline.cued += u16::from(cue.is_some());
        cue
    }

    /// Once its cues are done: starts a loop again, or ends. Says whether it has finished.
    pub(crate) fn finish(&mut self, index: usize, cameras: &mut [Camera]) -> bool {
        let Timeline { flags, time, length, .. } = self.timelines[index];
        if time < length {
            return false;
        }
        let has_finished = flags.contains(Flags::SKIPPING) || !flags.contains(Flags::LOOPS);
        if has_finished {
            self.stop(index, cameras);
        } else {
            // Not zero, which would mean that it has yet to begin.
            let timeline = &mut self.timelines[index];
            (timeline.time, timeline.cued) = (Moment(1), 0);
            timeline.overshoot = Moment(timeline.overshoot.0 % length.0 - 1);
        }
        has_finished
    }

    /// Gives an object that is being spawned the state of its template, and keeps its own tracks.
    #[inline(never)]
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        let (own, fresh) =
            [object, template].map(|it| component::range_of(self.timelines, it)).into();
        for (own, fresh) in own.zip(fresh) {
            let Timeline { tracks, cues, .. } = self.timelines[own];
            self.timelines[own] = Timeline { object, tracks, cues, ..self.timelines[fresh] };
        }
    }
}

fn switch(cameras: &mut [Camera], to: ObjectId) {
    cameras.iter_mut().for_each(|camera| camera.enabled = (camera.object == to).into());
}
