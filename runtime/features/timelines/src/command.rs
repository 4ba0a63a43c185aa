//! What a cue does, and how that is stored.

use bytemuck::cast;
use greybox_audio::records::music::MusicCue;
use greybox_pack::math::{Rgb, Unit};
use greybox_pack::{Name, NameHash, ObjectId};
use greybox_scene::moment::Moment;
use greybox_script::Value;
use greybox_ui::records::{Change, ElementId};

use crate::records::Cue;

/// What a cue does to its object.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// Makes its camera the active one.
    Cut,
    /// Enables or disables it.
    SetEnabled(bool),
    /// Starts a clip on one of its animators.
    PlayClip {
        /// In `animators`.
        animator: u16,
        /// In `clips`.
        clip: u16,
        /// The length of the cross-fade.
        fade: Moment,
        /// In place of what the clip says.
        loops: bool,
    },
    /// Starts its emitter.
    PlayEmitter,
    /// Ends its emitter's births.
    StopEmitter,
    /// Has its emitter spawn this many particles at once.
    Burst(u32),
    /// Calls a function of its scripts.
    Call {
        /// A global of theirs.
        function: Name,
        /// What the function gets after the object.
        argument: Value,
        /// Whether it is also called when the timeline is skipped.
        on_skip: bool,
    },
    /// Fades the screen.
    Fade {
        /// What a fade out ends in.
        color: Rgb,
        /// What the fade's amount gains in a tick; less than zero to fade in.
        step: Unit,
    },
    /// Plays one of the scene's sounds.
    PlaySound {
        /// Of the sound.
        name: NameHash,
        /// Whether it is heard from the object's place.
        is_spatial: bool,
    },
    /// Stops one of the scene's sounds, on every voice.
    StopSound(NameHash),
    /// Plays its audio source.
    PlaySource {
        /// A loop also starts when the timeline is skipped.
        loops: bool,
    },
    /// Stops its audio source.
    StopSource,
    /// Starts or stops a track.
    Music(MusicCue),
    /// Changes a property of an element of a canvas.
    Tween(Change),
    /// Shows a text from the string tables in an element.
    SetText {
        /// Of any canvas.
        element: ElementId,
        /// Of the string tables.
        key: Name,
    },
}

const CUT: u16 = 0;
const SET_ENABLED: u16 = 1;
const PLAY_CLIP: u16 = 2;
const PLAY_EMITTER: u16 = 3;
const STOP_EMITTER: u16 = 4;
const BURST: u16 = 5;
const CALL: u16 = 6;
const FADE: u16 = 7;
const PLAY_SOUND: u16 = 8;
const STOP_SOUND: u16 = 9;
const PLAY_SOURCE: u16 = 10;
const STOP_SOURCE: u16 = 11;
const MUSIC: u16 = 12;
const TWEEN: u16 = 13;
const SET_TEXT: u16 = 14;

impl Cue {
    /// The record of a command.
    pub fn new(time: Moment, object: ObjectId, command: Command) -> Self {
        let (kind, data) = match command {
            Command::Cut => (CUT, [0; 3]),
            Command::SetEnabled(enabled) => (SET_ENABLED, [enabled.into(), 0, 0]),
            Command::PlayClip { animator, clip, fade, loops } => {
                (PLAY_CLIP, [cast([animator, clip]), cast(fade), loops.into()])
            }
            Command::PlayEmitter => (PLAY_EMITTER, [0; 3]),
            Command::StopEmitter => (STOP_EMITTER, [0; 3]),
            Command::Burst(count) => (BURST, [count, 0, 0]),
            Command::Call { function, argument, on_skip } => {
                (CALL, [function.0.into(), cast(argument), on_skip.into()])
            }
            Command::Fade { color, step } => (FADE, [color.0, cast(step), 0]),
            Command::PlaySound { name, is_spatial } => {
                (PLAY_SOUND, [cast(name), is_spatial.into(), 0])
            }
            Command::StopSound(name) => (STOP_SOUND, [cast(name), 0, 0]),
            Command::PlaySource { loops } => (PLAY_SOURCE, [loops.into(), 0, 0]),
            Command::StopSource => (STOP_SOURCE, [0; 3]),
            Command::Music(cue) => {
                let [first, second] = cast(cue);
                (MUSIC, [first, second, 0])
            }
            Command::Tween(change) => (TWEEN, cast(change)),
            Command::SetText { element, key } => (SET_TEXT, [element.0.into(), key.0.into(), 0]),
        };
        Self { time, kind, object, data }
    }

    /// The reverse of [`Self::new`].
    pub(crate) fn command(&self) -> Command {
        let [first, second, third] = self.data;
        match self.kind {
            SET_ENABLED => Command::SetEnabled(first != 0),
            PLAY_CLIP => {
                let [animator, clip] = cast(first);
                Command::PlayClip { animator, clip, fade: cast(second), loops: third != 0 }
            }
            PLAY_EMITTER => Command::PlayEmitter,
            STOP_EMITTER => Command::StopEmitter,
            BURST => Command::Burst(first),
            CALL => Command::Call {
                function: Name(first as u16),
                argument: cast(second),
                on_skip: third != 0,
            },
            FADE => Command::Fade { color: Rgb(first), step: cast(second) },
            PLAY_SOUND => Command::PlaySound { name: cast(first), is_spatial: second != 0 },
            STOP_SOUND => Command::StopSound(cast(first)),
            PLAY_SOURCE => Command::PlaySource { loops: first != 0 },
            STOP_SOURCE => Command::StopSource,
            MUSIC => Command::Music(cast([first, second])),
            TWEEN => Command::Tween(cast(self.data)),
            SET_TEXT => {
                Command::SetText { element: ElementId(first as u16), key: Name(second as u16) }
            }
            _ => Command::Cut,
        }
    }
}
