//! A timeline's cues for sound, music and canvases.

use greybox_pack::NameHash;
use greybox_scene::moment::Easing;
use greybox_timelines::Command;
use greybox_ui::records::Change;
use greybox_ui::records::Property;

use super::fields::Track;
use crate::diagnostic::Diagnostic;
use crate::features::{audio, ui};
use crate::fixed;
use crate::lua::Names;
use crate::scene::Context;
use crate::scene::hierarchy::Entry;

/// Each with its seconds.
pub(crate) type Cues = Vec<(f32, Command)>;

pub(crate) fn sound_cues(
    context: Context,
    entry: &Entry,
    track: &Track,
) -> Result<Cues, Diagnostic> {
    let (mut cues, known) = (Cues::new(), audio::sound_names(context));
    for key in &track.sounds {
        cues.push(match (&key.sound, &entry.object.components.audio_source) {
            (Some(name), _) if known.contains(name) => {
                let name = NameHash::of(name.as_bytes());
                let play = Command::PlaySound { name, is_spatial: key.spatial };
                (key.time, if key.stop { Command::StopSound(name) } else { play })
            }
            (Some(name), _) => {
                return Err(Diagnostic::error(format!("no sound is named \"{}\"", name.value))
                    .at(&name.span)
                    .cure("list its file under \"sounds\" in the scene's \"audio\"")
                    .suggest(name, known.iter().map(String::as_str)));
            }
            (None, Some(source)) => {
                let play = Command::PlaySource { loops: source.r#loop };
                (key.time, if key.stop { Command::StopSource } else { play })
            }
            (None, None) => {
                let problem =
                    Diagnostic::error(format!("\"{}\" has no audio_source", entry.object.name));
                return Err(problem.at(&key.span).cure("add one, or name a \"sound\""));
            }
        });
    }
    for key in &track.music {
        let cue =
            audio::music_cue(&key.track, key.r#loop, key.fade_seconds, &context.project.settings)?;
        cues.push((key.time, Command::Music(cue)));
    }
    Ok(cues)
}

pub(crate) fn ui_cues(
    context: Context,
    track: &Track,
    canvases: &ui::Plan,
    names: &mut Names,
) -> Result<Cues, Diagnostic> {
    let mut cues = Cues::new();
    for key in &track.ui {
        let needs_text = key.text_key.is_some() || key.reveal.is_some();
        let element = canvases.find(&key.element, needs_text, key.value.is_some())?;
        if let Some(text) = &key.text_key {
            let name = names.intern(&text.value);
            cues.push((key.time, Command::SetText { element, key: name }));
        }
        let number = |value: f32| fixed::number(value).to_bits() as u32;
        let pixels = |at: glam::Vec2| bytemuck::cast(at.round().as_i16vec2().to_array());
        let ticks = (key.seconds * context.ticks_per_second).round() as u16;
        let easing = bytemuck::cast::<_, u32>(Easing::from(key.easing)) as u16;
        for (property, to, ticks) in [
            (Property::VISIBLE, key.visible.map(|it| number(it.into())), 0),
            (Property::POSITION, key.position.map(pixels), ticks),
            (Property::COLOR, key.color.as_ref().map(|it| fixed::color(it.0).0), ticks),
            (Property::TINT, key.tint.as_ref().map(|it| fixed::color(it.0).0), ticks),
            (Property::OPACITY, key.opacity.map(number), ticks),
            (Property::VALUE, key.value.map(f32::to_bits), ticks),
            (Property::REVEAL, key.reveal.map(number), ticks),
        ] {
            let change = to.map(|to| Change { element, property, ticks, easing, to });
            cues.extend(change.map(|change| (key.time, Command::Tween(change))));
        }
    }
    Ok(cues)
}
