//! Orders to the project's music.

use greybox_audio::records::music::{MusicAction, MusicCue};
use greybox_pack::Fixed;

use super::fields::SceneAudio;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::Settings;

/// Stands for a track's name, to stop the music.
const SILENCE: &str = "none";

/// What the scene does to the music as it starts.
pub(crate) fn of_scene(
    audio: &SceneAudio,
    project: &Settings,
    diagnostics: &mut Diagnostics,
) -> MusicCue {
    let cue = audio.music.as_ref().map(|name| cue(name, true, audio.music_fade_seconds, project));
    let nothing = MusicCue { action: MusicAction::NONE, track: 0, fade_seconds: Fixed::ZERO };
    cue.and_then(|cue| diagnostics.take(cue)).unwrap_or(nothing)
}

pub(crate) fn cue(
    name: &Spanned<String>,
    loops: bool,
    fade_seconds: f32,
    project: &Settings,
) -> Result<MusicCue, Diagnostic> {
    let fade_seconds = Fixed::from_num(fade_seconds);
    if name.value == SILENCE {
        return Ok(MusicCue { action: MusicAction::STOP, track: 0, fade_seconds });
    }
    let names: Vec<_> = project.music.iter().map(|track| track.0.name()).collect();
    let track = names.iter().position(|it| *it == name.value).ok_or_else(|| {
        Diagnostic::error(format!("no track is named \"{}\"", name.value))
            .at(&name.span)
            .cure("list its file under \"music\" in greybox.json")
            .suggest(name, names.iter().map(String::as_str))
    })?;
    let action = if loops { MusicAction::LOOP } else { MusicAction::PLAY_ONCE };
    Ok(MusicCue { action, track: track as u16, fade_seconds })
}
