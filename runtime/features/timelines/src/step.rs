//! A step of the timelines, which pauses at every command.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_scene::clocks::Clocks;
use greybox_scene::moment::Moment;

use crate::records::{Timeline, TimelineFlags as Flags};
use crate::{Command, Timelines};

/// What a timeline asks of the game.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A cue's time has come.
    Due {
        /// What the command acts on.
        object: ObjectId,
        /// Never a cut, which the timeline makes itself.
        command: Command,
        /// When the timeline is being skipped, how long ago the cue was due. What would be over by
        /// now is then left out, and what lasts is done.
        skipped: Option<Moment>,
    },
    /// A timeline has reached its end.
    Finished {
        /// The one that has the timeline.
        object: ObjectId,
        /// Whether it was skipped to there.
        was_skipped: bool,
    },
}

/// How far a step has come. The default is before the first timeline.
#[derive(Default)]
pub struct Cursor {
    index: usize,
    /// Set once that timeline's time has moved on.
    advance: Option<Advance>,
}

#[derive(Clone, Copy)]
struct Advance {
    time: Moment,
    is_skipping: bool,
}

impl Timelines<'_> {
    /// Goes on with the step until the game has something to do. `None` ends it.
    #[inline]
    pub fn next_event(
        &mut self,
        cursor: &mut Cursor,
        clocks: Clocks,
        scene: &mut Scene,
    ) -> Option<Event> {
        while let Some(timeline) = self.timelines.get(cursor.index) {
            let is_running = timeline.flags & (Flags::PLAYING | Flags::PAUSED) == Flags::PLAYING
                && clocks.intersects(Clocks::following(timeline.flags.contains(Flags::REAL_TIME)));
            // After a command, a script may have stopped it or started it again.
            let goes_on = is_running && (cursor.advance.is_none() || timeline.cued != 0);
            let event = if goes_on { self.go_on(cursor, scene) } else { None };
            if !matches!(event, Some(Event::Due { .. })) {
                *cursor = Cursor { index: cursor.index + 1, advance: None };
            }
            if event.is_some() {
                return event;
            }
        }
        None
    }

    #[gate(timelines, timelines)]
    fn go_on(&mut self, cursor: &mut Cursor, scene: &mut Scene) -> Option<Event> {
        let index = cursor.index;
        cursor.advance = cursor.advance.or_else(|| self.begin(index, scene));
        let Advance { time, is_skipping } = cursor.advance?;
        while let Some(cue) = self.take_cue(index) {
            let (object, skipped) =
                (cue.object, is_skipping.then_some(Moment(time.0 - cue.time.0)));
            match cue.command() {
                _ if !scene.roster.is_alive(object) => {}
                Command::Cut => self.cut(index, object, scene.cameras, &scene.objects),
                command => return Some(Event::Due { object, command, skipped }),
            }
        }
        let finished =
            Event::Finished { object: self.timelines[index].object, was_skipped: is_skipping };
        self.finish(index, scene.cameras).then_some(finished)
    }

    /// Moves a running timeline's time on, unless its object is inactive or asleep.
    fn begin(&mut self, index: usize, scene: &mut Scene) -> Option<Advance> {
        let timeline = &mut self.timelines[index];
        let has_begun = timeline.time != Moment::ZERO;
        if !scene.objects.is_active(timeline.object) {
            // It waits for its object, but cannot keep the camera or the players meanwhile.
            let Timeline { flags, camera_before, .. } = *timeline;
            if has_begun
                && (camera_before != ObjectId::NONE || flags.contains(Flags::LOCKS_PLAYERS))
            {
                self.stop(index, scene.cameras);
                if flags.contains(Flags::LOOPS) && !flags.contains(Flags::SKIPPING) {
                    self.play(index);
                }
            }
            return None;
        }
        // Players who are locked could never come to wake it.
        if scene.objects.is_asleep(timeline.object)
            && !timeline.flags.contains(Flags::LOCKS_PLAYERS)
        {
            return None;
        }
        // The press that has started it does not also skip it.
        let is_real = timeline.flags.contains(Flags::REAL_TIME);
        let pads = if is_real { &scene.input.tick } else { &scene.input.step };
        if has_begun && pads[0].was_pressed(timeline.skip) {
            timeline.flags.insert(Flags::SKIPPING);
        }
        let is_skipping = timeline.flags.contains(Flags::SKIPPING);
        self.advance(index, scene.time.step, &mut scene.objects, scene.cameras);
        Some(Advance { time: self.timelines[index].time, is_skipping })
    }
}
