//! A step of a timeline, and what each kind of cue does.

use greybox_pack::Fixed;
use greybox_pack::api::Callback;
use greybox_pack::curve::Moment;
use greybox_pack::math::Rgb;
use greybox_pack::timeline::{Cue, CueKind, TimelineFlags as Flags};
use greybox_pack::ui::ElementId;
use greybox_script::{Name, Value, Vm};
use greybox_sim::audio::Place;
use greybox_sim::component;

use crate::game::Game;

impl Game<'_> {
    #[inline]
    pub fn step_timeline(&mut self, vm: &mut Vm, index: usize) {
        if self.is_running(index) {
            self.advance_timeline(vm, index);
        }
    }

    fn is_running(&self, index: usize) -> bool {
        let timeline = &self.world.timelines.timelines[index];
        timeline.flags.intersection(Flags::PLAYING.union(Flags::PAUSED)) == Flags::PLAYING
    }

    #[inline(never)]
    fn advance_timeline(&mut self, vm: &mut Vm, index: usize) {
        let world = &mut self.world;
        let timeline = &mut world.timelines.timelines[index];
        let object = timeline.object;
        if !world.objects.is_active(object) {
            // One that has not begun waits for its object. One that has cannot keep the camera.
            if timeline.time != Moment::ZERO {
                world.timelines.stop(index, world.cameras);
            }
            return;
        }
        // The press that has started it does not also skip it.
        if timeline.time != Moment::ZERO && world.input.step[0].was_pressed(timeline.skip) {
            timeline.flags.insert(Flags::SKIPPING);
        }
        let is_skipping = timeline.flags.contains(Flags::SKIPPING);
        world.timelines.advance(index, world.animation.step, &mut world.objects, world.cameras);
        let time = world.timelines.timelines[index].time;
        while let Some(cue) = self.world.timelines.take_cue(index) {
            self.carry_out(vm, index, &cue, is_skipping.then_some(Moment(time.0 - cue.time.0)));
            // A script may have stopped it, or started it again.
            if !self.is_running(index) || self.world.timelines.timelines[index].cued == 0 {
                return;
            }
        }
        if self.world.timelines.finish(index, self.world.cameras) {
            self.notify(vm, object, Callback::OnTimelineFinished, &[Value::boolean(is_skipping)]);
        }
    }

    /// When the timeline is being skipped, `skipped` is how long ago the cue was due. What would be
    /// over by now is then left out, and what lasts is done.
    #[inline(never)]
    fn carry_out(&mut self, vm: &mut Vm, timeline: usize, cue: &Cue, skipped: Option<Moment>) {
        let (world, object, [first, second, third]) = (&mut self.world, cue.object, cue.data);
        let emitter = component::range_of(world.particles.emitters, object).next();
        if let (CueKind::EMITTER | CueKind::BURST, Some(emitter)) = (cue.kind, emitter) {
            world.particles.rouse(emitter);
        }
        let is_alive = self.roster.identities.is_empty() || self.roster.is_alive(object);
        match (cue.kind, emitter) {
            _ if !is_alive => {}
            (CueKind::CUT, _) => {
                world.timelines.cut(timeline, object, world.cameras, &world.objects)
            }
            (CueKind::CLIP, _) => {
                let (animator, clip) = (first as usize & 0xFFFF, first as usize >> 16);
                let fade = Moment(second as i32);
                world.animation.play(animator, clip, fade, Some(third != 0), &world.objects);
                if let Some(time) = skipped {
                    world.animation.fast_forward(animator, time, &mut world.objects);
                }
            }
            (CueKind::EMITTER, Some(emitter)) if first == 0 => world.particles.stop(emitter),
            (CueKind::EMITTER, Some(emitter)) => {
                world.particles.play(emitter);
                skipped.into_iter().for_each(|time| {
                    world.particles.fast_forward(emitter, time.0 / world.animation.step.0);
                });
            }
            (CueKind::BURST, Some(emitter)) if skipped.is_none() => {
                world.particles.burst(emitter, first, &mut world.objects);
            }
            (CueKind::ACTIVE, _) => world.objects.set_enabled(object, first != 0),
            (CueKind::FADE, _) => {
                let (fade, step) = (&mut world.settings.fade, Fixed::from_bits(second as i32));
                fade.step = step;
                if step > 0 {
                    fade.color = Rgb(first);
                }
                if skipped.is_some() {
                    fade.amount = if step > 0 { Fixed::ONE } else { Fixed::ZERO };
                }
            }
            (CueKind::SOUND, _) => {
                let Some(sound) = world.audio.sound(bytemuck::cast(first)) else { return };
                if second != 0 {
                    world.audio.voices.stop_clip(sound.clip);
                } else if skipped.is_none() || sound.clip.loops() {
                    world
                        .audio
                        .voices
                        .play(sound, if third == 0 { Place::Nowhere } else { Place::On(object) });
                }
            }
            (CueKind::SOURCE, _) => match world.audio.source_of(object) {
                Some(source) if first != 0 => world.audio.stop_source(source),
                Some(source) if skipped.is_none() || second != 0 => world.audio.play_source(source),
                _ => {}
            },
            (CueKind::MUSIC, _) => world.audio.music.obey(bytemuck::cast([first, second])),
            (CueKind::UI, _) => {
                self.change_element(vm, bytemuck::cast(cue.data), skipped.is_some())
            }
            (CueKind::TEXT, _) => {
                let ui = &mut self.canvases.ui;
                _ = ui
                    .find_key(Name(second as u16))
                    .map(|key| ui.set_text_key(ElementId(first as u16), key));
            }
            (CueKind::CALL, _) if skipped.is_none() || third != 0 => {
                self.follow_switches(vm);
                self.invoke(vm, object, Name(first as u16), &[Value::from_bits(second)]);
            }
            _ => {}
        }
    }
}
