//! A scene's sounds: which clips it needs, and where they lie in sound RAM.

pub(crate) mod fields;
mod music;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use greybox_adpcm::Extent;
use greybox_adpcm::vag::{Clip as Encoded, Form};
use greybox_audio::records::AudioSections;
use greybox_audio::records::sound::{
    AudioSettings, AudioSource, Clip, NamedSound, Sound, SoundId, SourceFlags,
};
use greybox_console::sound::{
    ADDRESS_BYTES, FIRST_CLIP_BYTE, LARGEST_STEP, OUTPUT_RATE, Reverb, UNIT_STEP, UPLOAD_BYTES,
};
use greybox_pack::{Fixed, NameHash};
use serde::Serialize;

use self::fields::{PathOr, SceneAudio, earshot};
pub(crate) use self::music::cue as music_cue;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::features::scripting::KnownNames;
use crate::import::{self, Sounds};
use crate::report::Usage;
use crate::scene::Context;
use crate::spelling::Vocabulary;
use crate::storage::Growing;

/// The lowest that a scene may set.
const LOWEST_RATE: u32 = 1000;
/// An overflow's message lists this many of the largest clips.
const LISTED_CLIPS: usize = 8;

/// One recording at one rate, looped or not.
struct Request<'a> {
    path: &'a Path,
    /// As its headers have it, until it is decoded.
    recording: Extent,
    form: Form,
    own_rate: Option<u32>,
}

impl Request<'_> {
    fn rate(&self, scene_rate: u32) -> u32 {
        self.own_rate.unwrap_or(scene_rate).min(self.recording.rate)
    }

    fn bytes_at(&self, rate: u32) -> usize {
        Encoded::bytes_needed(&self.recording, rate, self.form)
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A sound whose clip is yet to be placed.
struct Use<'a> {
    request: usize,
    sound: Sound,
    span: &'a Span,
}

#[derive(Default)]
struct Plan<'a> {
    /// The sample rate of the sounds that give none.
    scene_rate: u32,
    requests: Vec<Request<'a>>,
    /// By file. `None` if that has had an error.
    recordings: HashMap<PathBuf, Option<Extent>>,
    /// Indices into `requests`, by file, form and rate.
    indices: HashMap<(PathBuf, Form, u32), usize>,
}

/// What the sounds come to, apart from their records.
#[derive(Default)]
pub(crate) struct Audio {
    /// What goes into sound RAM.
    pub samples: Vec<u8>,
    /// `None` if the scene has no sound.
    pub sound_ram: Option<Usage>,
    pub clips: Vec<ClipFigures>,
}

#[derive(Serialize)]
pub(crate) struct ClipFigures {
    pub name: String,
    sample_rate: u32,
    r#loop: bool,
    pub bytes: usize,
}

pub(crate) fn bake(
    context: Context,
    encoder: &Sounds,
    diagnostics: &mut Diagnostics,
) -> (AudioSections<Growing>, Audio) {
    let (project, scene) = (&context.project.settings, &context.file.scene.audio);
    let mut plan = Plan { scene_rate: scene.sample_rate, ..Plan::default() };
    // A scene's own sound goes before the project's of the same name.
    let (mut named, mut taken) = (Vec::new(), HashSet::new());
    for list in [&scene.sounds, &project.sounds] {
        check_names(list, diagnostics);
        for Spanned { value: PathOr(it), span } in list {
            if taken.insert(it.name()) {
                let [near, far] = earshot(it.min_distance, it.max_distance);
                let sound = sound(it.priority, [it.volume, it.pitch, 0.0, near, far]);
                let request = plan.request(&it.file.0, it.r#loop, it.sample_rate, diagnostics);
                named.extend(request.map(|request| (it.name(), Use { request, sound, span })));
            }
        }
    }
    let mut sources = Vec::new();
    for (entry, it) in context.hierarchy.with(|it| &it.audio_source) {
        let [near, far] = earshot(it.min_distance, it.max_distance);
        let sound = sound(it.priority, [it.volume, it.pitch, it.pan, near, far]);
        let mut flags = SourceFlags::empty();
        flags.set(SourceFlags::PLAY_ON_START, it.play_on_start);
        flags.set(SourceFlags::SPATIAL, it.spatial);
        let (span, path) = (&it.audio_clip.span, &it.audio_clip.0);
        let request = plan.request(path, it.r#loop, it.sample_rate, diagnostics);
        sources.extend(request.map(|request| (entry.id, flags, Use { request, sound, span })));
    }

    let reverb = Reverb::named(scene.reverb.name().as_bytes()).unwrap_or(Reverb::OFF);
    let music = music::of_scene(scene, project, diagnostics);
    let room = reverb.room_for_clips();
    let Some(encoded) = plan.encode(room, encoder, &context.file.path, diagnostics) else {
        return Default::default();
    };
    let (clips, samples, figures) = plan.place(encoded);
    let mut sections = AudioSections::<Growing>::default();
    for (name, it) in named {
        let (name, sound) = (NameHash::of(name.as_bytes()), it.finish(&clips, diagnostics));
        sections.sounds.push(NamedSound { name, sound });
    }
    for (object, flags, it) in sources {
        let sound = it.finish(&clips, diagnostics);
        sections.audio_sources.push(AudioSource { object, flags, sound, playing: SoundId::NONE });
    }
    if !samples.is_empty() || *scene != SceneAudio::default() {
        let (clip_words, reverb_depth) =
            (samples.len() as u32 / 4, Fixed::from_num(scene.reverb_depth));
        sections.audio_settings.push(AudioSettings { clip_words, reverb, reverb_depth, music });
    }
    let sound_ram = (!figures.is_empty()).then_some(Usage { used: samples.len(), limit: room });
    (sections, Audio { samples, sound_ram, clips: figures })
}

/// The names of the sounds that the scene can play.
pub(crate) fn sound_names(context: Context) -> Vec<String> {
    let sounds = context.file.scene.audio.sounds.iter().chain(&context.project.settings.sounds);
    sounds.map(|it| it.0.name()).collect()
}

/// What scripts may pass for a type of parameter, if that names a sound, a track or a reverb.
pub(crate) fn known_names(context: Context, type_name: &str) -> Option<KnownNames> {
    Some(match type_name {
        "SoundName" => KnownNames::of_scene(
            context,
            "sound",
            "list its file under \"sounds\" in the scene's \"audio\"",
            Vocabulary::new(sound_names(context)),
        ),
        "TrackName" => KnownNames::of_project(
            context,
            "track",
            "list its file under \"music\" in greybox.json",
            Vocabulary::new(context.project.settings.music.iter().map(|track| track.0.name())),
        ),
        "ReverbName" => {
            let presets = Reverb::PRESETS.map(|(name, _)| name);
            let cure = format!("use one of {}", presets.join(", "));
            KnownNames::of_project(context, "reverb", &cure, Vocabulary::new(presets))
        }
        _ => return None,
    })
}

fn sound(priority: u32, numbers: [f32; 5]) -> Sound {
    let [volume, pitch, pan, near, far] = numbers.map(Fixed::from_num);
    Sound { clip: Clip::default(), priority, volume, pitch, pan, near, far }
}

fn check_names(list: &[Spanned<PathOr<fields::NamedSound>>], diagnostics: &mut Diagnostics) {
    let mut names = HashMap::new();
    for listed in list {
        let name = listed.0.name();
        if let Some(other) = names.insert(NameHash::of(name.as_bytes()), name.clone()) {
            let message = format!("the sounds \"{other}\" and \"{name}\" cannot be told apart");
            diagnostics
                .push(Diagnostic::error(message).at(&listed.span).cure("set another \"name\""));
        }
    }
}

impl Use<'_> {
    fn finish(self, clips: &[Clip], diagnostics: &mut Diagnostics) -> Sound {
        let clip = clips[self.request];
        let highest = LARGEST_STEP as f32 / f32::from(clip.step);
        if self.sound.pitch.to_num::<f32>() > highest + 0.01 {
            let problem =
                Diagnostic::error(format!("the pitch of {} is out of range", self.sound.pitch))
                    .cure(format!(
                        "at this sound's rate the most is {highest:.1}; lower its \"sample_rate\""
                    ));
            diagnostics.push(problem.at(self.span));
        }
        Sound { clip, ..self.sound }
    }
}

impl<'a> Plan<'a> {
    /// Sounds that would come out the same share a clip.
    fn request(
        &mut self,
        path: &'a Path,
        loops: bool,
        own_rate: Option<u32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let file = import::identity(path);
        let measure = || diagnostics.take(import::measure_sound(path));
        let recording = self.recordings.entry(file.clone()).or_insert_with(measure).clone()?;
        let form = if loops { Form::Looped } else { Form::Once };
        let new = Request { path, recording, form, own_rate };
        let key = (file, form, new.rate(self.scene_rate));
        Some(*self.indices.entry(key).or_insert_with(|| {
            self.requests.push(new);
            self.requests.len() - 1
        }))
    }

    fn bytes(&self, rate_of: impl Fn(&Request) -> u32) -> usize {
        let sum: usize = self.requests.iter().map(|it| it.bytes_at(rate_of(it))).sum();
        sum.next_multiple_of(UPLOAD_BYTES)
    }

    /// Each request's samples, which fit in `room`. `None` means that an error has been reported.
    fn encode(
        &mut self,
        room: usize,
        encoder: &Sounds,
        scene: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Encoded>> {
        let scene_rate = self.scene_rate;
        let mut encoded = Vec::new();
        // Headers are a little vague about lengths, so only decoding settles a near miss.
        if self.bytes(|it| it.rate(scene_rate)) <= 2 * room {
            let decoded = diagnostics.in_parallel(&self.requests, |it, own| {
                let sound = import::sound(it.path, own)?;
                Some((sound.extent(), encoder.encode(&sound, it.rate(scene_rate), it.form)))
            });
            if decoded.len() < self.requests.len() {
                return None;
            }
            for (request, (recording, clip)) in self.requests.iter_mut().zip(decoded) {
                request.recording = recording;
                encoded.push(clip);
            }
        }
        let needed = self.bytes(|it| it.rate(scene_rate));
        if needed > room {
            diagnostics.push(self.overflow(scene_rate, needed, room).in_file(scene));
            return None;
        }
        Some(encoded)
    }

    /// Each request's clip, the contents of sound RAM, and each clip's figures.
    fn place(&self, encoded: Vec<Encoded>) -> (Vec<Clip>, Vec<u8>, Vec<ClipFigures>) {
        let (mut clips, mut bytes, mut figures) = (Vec::new(), Vec::new(), Vec::new());
        for (request, encoded) in self.requests.iter().zip(encoded) {
            clips.push(Clip {
                address: ((FIRST_CLIP_BYTE + bytes.len()) / ADDRESS_BYTES) as u16,
                step: (encoded.rate * f64::from(UNIT_STEP) / f64::from(OUTPUT_RATE)).round() as u16,
                samples: if request.form == Form::Looped { 0 } else { encoded.samples() as u32 },
            });
            bytes.extend(&encoded.bytes);
            figures.push(ClipFigures {
                name: request.name(),
                sample_rate: request.rate(self.scene_rate),
                r#loop: request.form == Form::Looped,
                bytes: encoded.bytes.len(),
            });
        }
        bytes.resize(self.bytes(|it| it.rate(self.scene_rate)), 0);
        (clips, bytes, figures)
    }

    fn overflow(&self, scene_rate: u32, needed: usize, room: usize) -> Diagnostic {
        let mut sizes: Vec<_> =
            self.requests.iter().map(|it| (it.bytes_at(it.rate(scene_rate)), it)).collect();
        sizes.sort_by_key(|&(bytes, _)| std::cmp::Reverse(bytes));
        let mut message =
            format!("the scene's sounds need {needed} bytes of sound RAM, and there are {room}");
        for (bytes, request) in sizes.iter().take(LISTED_CLIPS) {
            let (seconds, rate) = (request.recording.seconds(), request.rate(scene_rate));
            message += &format!("\n{bytes:>8}  {} ({seconds:.1} s at {rate} Hz)", request.name());
        }
        if sizes.len() > LISTED_CLIPS {
            let rest: usize = sizes[LISTED_CLIPS..].iter().map(|it| it.0).sum();
            message += &format!("\n{rest:>8}  {} smaller clips", sizes.len() - LISTED_CLIPS);
        }
        let highest = |rate_of: &dyn Fn(&Request, u32) -> u32| {
            let mut rates = (LOWEST_RATE..=OUTPUT_RATE).rev().step_by(50);
            rates.find(|&rate| self.bytes(|it| rate_of(it, rate)) <= room)
        };
        const STREAM: &str = "move long sounds to the project's \"music\"";
        let cure = match (
            highest(&|it, rate| it.rate(rate)),
            highest(&|it, rate| it.recording.rate.min(rate)),
        ) {
            (Some(rate), _) => {
                format!("they fit with \"audio\": {{\"sample_rate\": {rate}}}; or {STREAM}")
            }
            (None, Some(rate)) => {
                format!("they fit if every \"sample_rate\" is {rate}; or {STREAM}")
            }
            (None, None) => format!("no sample rate makes them fit; {STREAM}"),
        };
        Diagnostic::error(message).cure(cure)
    }
}
