//! Animators, and what drives them and rides on them.

mod animator;
mod bone_attachment;
mod curves;
pub(crate) mod fields;
mod library;
mod motion;
mod named_clips;
mod player_animator;
mod poses;
mod retarget;
mod rigging;
mod sampling;
mod shape_keys;
mod shared_rig;
mod transform_animator;

use std::collections::BTreeSet;
use std::ops::Range;

use greybox_animation::records::{
    self as records, AnimationSections, AnimatorFlags, Blend, Clip, ClipFlags, Cursor,
};
use greybox_pack::{ObjectId, Run};
use greybox_scene::moment::Moment;
use serde::Serialize;

pub(crate) use self::curves::{Keys, key, moment};
use self::fields::ClipEvent;
pub(crate) use self::named_clips::NamedClips;
use self::sampling::Take;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::{FilePath, MeshSource, Object};
use crate::features::Scene;
use crate::features::scenery::Bodies;
use crate::features::scenery::fields::MeshRenderer;
use crate::features::scripting::KnownNames;
use crate::fit::Ledger;
use crate::fixed;
use crate::import::{Importer, Rig};
use crate::lua::Names;
use crate::scene::hierarchy::Entry;
use crate::scene::{Context, map_objects};
use crate::spelling::Vocabulary;
use crate::storage::{Growing, total_bytes};

#[derive(Default)]
pub(crate) struct Animation {
    /// Without their `keys`, which cues share.
    pub sections: AnimationSections<Growing>,
    pub ram: Ledger,
    pub bodies: Bodies,
    /// The Lua functions that clips call.
    pub calls: Vec<Spanned<String>>,
    /// What the baker has decided, for the user.
    pub choices: Vec<String>,
    /// What would be saved by leaving out the clips that nothing names.
    pub unnamed_clip_bytes: usize,
    /// The name of each record in `clips`.
    clip_names: Vec<String>,
    /// Those of the animators' models.
    shape_key_names: BTreeSet<String>,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    animators: usize,
    clips: usize,
    bones: Vec<u32>,
    key_bytes: usize,
}

/// How a cue starts a clip. The indices are into the pack's animators and clips.
pub(crate) struct ClipStart {
    pub animator: usize,
    pub clip: usize,
    pub fade: Moment,
    pub loops: bool,
}

/// The animators on their way to records.
struct Builder<'b, 'a> {
    context: Context<'a>,
    importer: &'b mut Importer,
    names: &'b mut Names,
    keys: &'b mut Keys,
    diagnostics: &'b mut Diagnostics,
    made: Animation,
}

/// The scene with a mesh renderer for each animator's skin, whether or not one is written.
pub(crate) fn with_renderers(scene: Scene) -> Scene {
    map_objects(scene, |Object { components, .. }| {
        let skin = components.animator.as_ref().and_then(|animator| animator.skin.clone());
        if let Some(Spanned { value: FilePath(path), span }) = skin {
            let implied = Spanned { value: MeshRenderer::default(), span: span.clone() };
            let mesh = Spanned { value: MeshSource::File(path), span };
            components.mesh_renderer.get_or_insert(implied).value.mesh = mesh;
        }
    })
}

/// With `named_only`, an animator that lists no clips keeps only those in `named`.
pub(crate) fn bake(
    context: Context,
    named: &NamedClips,
    named_only: bool,
    importer: &mut Importer,
    names: &mut Names,
    keys: &mut Keys,
    diagnostics: &mut Diagnostics,
) -> Animation {
    let mut builder =
        Builder { context, importer, names, keys, diagnostics, made: Animation::default() };
    animator::bake(&mut builder, named, named_only);
    transform_animator::bake(&mut builder);
    let Builder { mut made, keys, diagnostics, .. } = builder;
    // The sort is stable, so an object's skeletal animator stays first.
    made.sections.animators.sort_by_key(|animator| animator.object);
    made.sections.player_animators = player_animator::bake(context, &made, diagnostics);
    made.ram.add_rest("transform animators", total_bytes(made.sections.bytes()) + keys.bytes());
    made
}

/// `None` if the scene has no animator.
pub(crate) fn figures(sections: &AnimationSections<Growing>) -> Option<Figures> {
    (!sections.animators.is_empty()).then(|| Figures {
        animators: sections.animators.len(),
        clips: sections.clips.len(),
        bones: sections.skeletons.iter().map(|it| it.bones).collect(),
        key_bytes: size_of_val(&*sections.motion) + size_of_val(&*sections.keys),
    })
}

impl Animation {
    /// The clip of this name in either of the object's animators. `None` if they have had an error.
    pub(crate) fn clip_start(
        &self,
        object: ObjectId,
        name: &Spanned<String>,
    ) -> Result<Option<ClipStart>, Diagnostic> {
        let found = self.animators_of(object).map(|animator| {
            let record = &self.sections.animators[animator];
            let clip = self.find_clip(record.clips, name)?;
            let loops = self.sections.clips[clip].flags.contains(ClipFlags::LOOPS);
            Ok(ClipStart { animator, clip, fade: record.fade, loops })
        });
        found
            .reduce(
                |first: Result<_, _>, second| if second.is_ok() { first.or(second) } else { first },
            )
            .transpose()
    }

    /// What scripts may pass for a type of parameter, if that names a clip or a shape key.
    pub(crate) fn known_names(&self, context: Context, type_name: &str) -> Option<KnownNames> {
        let (what, cure, known) = match type_name {
            "ClipName" => (
                "clip or state",
                "add it to an animator's \"clips\" or \"states\"",
                Vocabulary::new(&self.clip_names),
            ),
            "ShapeKeyName" => (
                "shape key",
                "give an animator to the object whose model has it",
                Vocabulary::new(&self.shape_key_names),
            ),
            _ => return None,
        };
        Some(KnownNames::of_scene(context, what, cure, known))
    }

    /// The indices of an object's animators, once they are sorted.
    fn animators_of(&self, object: ObjectId) -> Range<usize> {
        let animators = &self.sections.animators;
        animators.partition_point(|it| it.object < object)
            ..animators.partition_point(|it| it.object <= object)
    }

    fn find_clip(&self, clips: Run, name: &Spanned<String>) -> Result<usize, Diagnostic> {
        let names = self.clip_names[clips.range()].iter().map(String::as_str);
        let found = clips.range().find(|&clip| self.clip_names[clip] == name.value);
        found.ok_or_else(|| unknown("the animator has no clip or state", name, names))
    }

    /// Counts the bytes added since the last call as `user`'s RAM, and returns them.
    fn charge(&mut self, user: &str) -> usize {
        self.ram.add_rest(user, total_bytes(self.sections.bytes()))
    }
}

/// What both kinds of animator say of how they start.
struct Playback<'a> {
    kind: AnimatorFlags,
    enabled: bool,
    real_time: bool,
    play_on_start: bool,
    default: Option<&'a Spanned<String>>,
    speed: f32,
    cross_fade: f32,
}

impl Builder<'_, '_> {
    fn add_animator(&mut self, entry: &Entry, clips: Run, subject: usize, playback: &Playback) {
        let default = playback.default.map(|name| self.made.find_clip(clips, name));
        let default =
            default.and_then(|it| self.diagnostics.take(it)).unwrap_or(clips.first.into());
        let clip = &self.made.sections.clips[default];
        let now = Cursor {
            clip: default as u16,
            loops: clip.flags.contains(ClipFlags::LOOPS).into(),
            time: if (playback.speed < 0.0) != (clip.speed < 0) {
                clip.length
            } else {
                Moment::ZERO
            },
        };
        let mut flags = playback.kind | AnimatorFlags::FRESH;
        flags.set(AnimatorFlags::ENABLED, playback.enabled);
        flags.set(AnimatorFlags::REAL_TIME, playback.real_time);
        flags.set(AnimatorFlags::PLAYING, playback.play_on_start);
        self.made.sections.animators.push(records::Animator {
            object: entry.id,
            flags,
            clips,
            blend: Blend { now, before: now, ..Blend::default() },
            fade_step: fixed::number(1.0),
            fade: curves::moment(playback.cross_fade),
            speed: fixed::number(playback.speed),
            remainder: 0,
            subject: subject as u32,
        });
    }

    fn add_clip(&mut self, clip: Clip, name: &str, events: &[ClipEvent]) {
        let first = self.made.sections.clip_events.len();
        for event in events {
            let time = curves::moment(*event.time);
            if time > clip.length {
                let problem = Diagnostic::error("the event's \"time\" is out of range");
                let cure = format!("\"{name}\" lasts {:.3} s", clip.length.seconds());
                self.diagnostics.push(problem.at(&event.time.span).cure(cure));
            }
            self.made.calls.push(event.function.clone());
            let function = self.names.intern(&event.function.value);
            self.made.sections.clip_events.push(records::ClipEvent { time, function, padding: 0 });
        }
        self.made.sections.clip_events[first..].sort_by_key(|event| event.time);
        let events = fixed::run_from(first, &self.made.sections.clip_events);
        self.made.sections.clips.push(Clip { name: self.names.intern(name), events, ..clip });
        self.made.clip_names.push(name.into());
    }
}

/// All of a clip.
fn take_of(rig: &Rig, clip: usize) -> Result<Take, Diagnostic> {
    let (name, seconds) = (&rig.clips[clip].name, rig.clips[clip].seconds);
    if seconds > f64::from(Moment::MOST_SECONDS) {
        let problem =
            Diagnostic::error(format!("the length of the clip \"{name}\" is out of range"));
        return Err(problem.cure(format!("the most is {} s", Moment::MOST_SECONDS)));
    }
    Ok(Take { clip, seconds: [0.0, seconds] })
}

fn unknown<'n>(
    lack: &str,
    name: &Spanned<String>,
    known: impl Iterator<Item = &'n str>,
) -> Diagnostic {
    Diagnostic::error(format!("{lack} named \"{}\"", name.value)).at(&name.span).among(name, known)
}
