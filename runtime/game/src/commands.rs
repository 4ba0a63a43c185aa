//! What each command of a timeline does to the other features.

use greybox_audio::Place;
use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_pack::math::Unit;
use greybox_scene::moment::Moment;
use greybox_script::Vm;
use greybox_scripting::{follow_switches, invoke};
use greybox_timelines::Command;

use crate::Game;

impl Game<'_> {
    /// When the timeline is being skipped, `skipped` is how long ago the command was due. What would
    /// be over by now is then left out, and what lasts is done.
    #[gate(timelines, timelines)]
    #[cfg_attr(target_os = "psx", optimize(size))]
    pub(crate) fn carry_out(
        &mut self,
        vm: &mut Vm,
        object: ObjectId,
        command: Command,
        skipped: Option<Moment>,
    ) {
        let Self { scene, animation, particles, audio, ui, .. } = self;
        let is_on_time = skipped.is_none();
        match command {
            // The timeline makes its own cuts.
            Command::Cut => {}
            Command::SetEnabled(enabled) => scene.objects.set_enabled(object, enabled),
            Command::PlayClip { animator, clip, fade, loops } => {
                animation.play(animator.into(), clip.into(), fade, Some(loops), &scene.objects);
                if let Some(time) = skipped {
                    animation.fast_forward(animator.into(), time, &mut scene.objects);
                }
            }
            Command::PlayEmitter | Command::StopEmitter | Command::Burst(_) => {
                let Some(emitter) = particles.wake_emitter_of(object) else { return };
                match command {
                    Command::PlayEmitter => {
                        particles.play(emitter);
                        if let Some(time) = skipped {
                            particles.fast_forward(emitter, time.0 / scene.time.step.0);
                        }
                    }
                    Command::StopEmitter => particles.stop(emitter),
                    Command::Burst(count) if is_on_time => {
                        particles.burst(emitter, count, &mut scene.objects);
                    }
                    _ => {}
                }
            }
            Command::Call { function, argument, on_skip } => {
                if is_on_time || on_skip {
                    follow_switches(self, vm);
                    invoke(self, vm, object, function, &[argument]);
                }
            }
            Command::Fade { color, step } => {
                let fade = &mut self.scenery.settings.fade;
                fade.step = step;
                if step > 0 {
                    fade.color = color;
                }
                if !is_on_time {
                    fade.amount = if step > 0 { Unit::ONE } else { Unit::ZERO };
                }
            }
            Command::PlaySound { name, is_spatial } => {
                if let Some(sound) = audio.sound(name).filter(|it| is_on_time || it.clip.loops()) {
                    audio
                        .voices
                        .play(sound, if is_spatial { Place::On(object) } else { Place::Nowhere });
                }
            }
            Command::StopSound(name) => {
                if let Some(sound) = audio.sound(name) {
                    audio.voices.stop_clip(sound.clip);
                }
            }
            Command::PlaySource { loops } => {
                if let Some(source) = audio.source_of(object).filter(|_| is_on_time || loops) {
                    audio.play_source(source);
                }
            }
            Command::StopSource => {
                if let Some(source) = audio.source_of(object) {
                    audio.stop_source(source);
                }
            }
            Command::Music(cue) => audio.music.obey(cue),
            Command::Tween(change) => ui.apply_cue(vm, change, !is_on_time),
            Command::SetText { element, key } => {
                if let Some(key) = ui.find_key(key) {
                    // The baker has checked that the element has a text.
                    let _ = ui.set_text_key(element, key);
                }
            }
        }
    }
}
