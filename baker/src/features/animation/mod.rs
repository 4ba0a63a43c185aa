//! Animators, what drives them, and timelines.

mod animator;
mod bone_attachment;
mod curves;
pub(crate) mod fields;
mod motion;
mod named_clips;
mod player_animator;
mod poses;
mod rigging;
mod sampling;
mod transform_animator;

use std::collections::HashMap;
use std::sync::Arc;

use greybox_pack::animation::{self as records, AnimatorFlags, Blend, Clip, ClipFlags, Cursor};
use greybox_pack::curve::Moment;
use greybox_pack::object::ObjectId;
use greybox_pack::scene::Run;
use serde_json::json;

use self::curves::Keys;
use self::fields::ClipEvent;
pub use self::rigging::Rigging;
use self::sampling::Take;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::{FilePath, MeshSource, Object, Scene};
use crate::features::players::camera_rig;
use crate::features::scenery::fields::MeshRenderer;
use crate::fixed;
use crate::import::{Model, Rig};
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// What an object with a skeletal animator draws.
pub struct Body {
    /// Its vertices' bones are the rig's nodes.
    pub model: Arc<Model>,
    /// An index into the pack's skeletons.
    pub skeleton: usize,
    pub rigging: Arc<Rigging>,
}

pub type Bodies = HashMap<ObjectId, Body>;

#[derive(Default)]
struct Animation {
    keys: Keys,
    bodies: Bodies,
    poses: Vec<poses::Candidate>,
}

/// An animator's skin is what its object draws, whether or not a mesh renderer is written.
pub fn provide_renderers(scene: &mut Scene) {
    camera_rig::visit(scene, &mut |Object { components, .. }| {
        let skin = components.animator.as_ref().and_then(|animator| animator.skin.clone());
        if let Some(Spanned { value: FilePath(path), span }) = skin {
            let implied = Spanned { value: MeshRenderer::default(), span: span.clone() };
            let mesh = Spanned { value: MeshSource::File(path), span };
            components.mesh_renderer.get_or_insert(implied).value.mesh = mesh;
        }
    });
}

/// There are no `canvases` if they have had an error.
pub fn bake(bake: &mut Bake, canvases: Option<&super::ui::Plan>) -> Bodies {
    let mut animation = Animation::default();
    animator::bake(bake, &mut animation);
    transform_animator::bake(bake, &mut animation.keys);
    // The sort is stable, so an object's skeletal animator stays first.
    bake.sections.animators.sort_by_key(|animator| animator.object);
    player_animator::bake(bake);
    timeline::bake(bake, &mut animation.keys, canvases);
    bake.sections.keys = animation.keys.records;
    bake.charge("timelines and transform animators");
    let sections = &bake.sections;
    if !sections.animators.is_empty() {
        let figures = json!({
            "animators": sections.animators.len(),
            "clips": sections.clips.len(),
            "bones": sections.skeletons.iter().map(|it| it.bones).collect::<Vec<_>>(),
            "key_bytes": size_of_val(&*sections.motion) + size_of_val(&*sections.keys),
        });
        bake.report.insert("animation".into(), figures);
    }
    animation.bodies
}

/// What both kinds of animator say of how they start.
struct Playback<'a> {
    kind: AnimatorFlags,
    enabled: bool,
    play_on_start: bool,
    default: Option<&'a Spanned<String>>,
    speed: f32,
    cross_fade: f32,
}

fn add_animator(bake: &mut Bake, entry: &Entry, clips: Run, subject: usize, playback: &Playback) {
    let default = playback.default.map(|name| find_clip(bake, clips, name));
    let default = default.and_then(|it| bake.diagnostics.take(it)).unwrap_or(clips.first.into());
    let clip = &bake.sections.clips[default];
    let now = Cursor {
        clip: default as u16,
        loops: clip.flags.contains(ClipFlags::LOOPS).into(),
        time: if (playback.speed < 0.0) != (clip.speed < 0) { clip.length } else { Moment::ZERO },
    };
    let mut flags = playback.kind | AnimatorFlags::FRESH;
    flags.set(AnimatorFlags::ENABLED, playback.enabled);
    flags.set(AnimatorFlags::PLAYING, playback.play_on_start);
    bake.sections.animators.push(records::Animator {
        object: entry.id,
        flags,
        clips,
        blend: Blend { now, before: now, ..Blend::default() },
        fade_step: fixed::number(1.0),
        fade: curves::moment(playback.cross_fade),
        speed: fixed::number(playback.speed),
        subject: subject as u32,
    });
}

fn add_clip(bake: &mut Bake, clip: Clip, name: &str, events: &[ClipEvent]) {
    let first = bake.sections.clip_events.len();
    for event in events {
        let time = curves::moment(*event.time);
        if time > clip.length {
            let problem = Diagnostic::error("the event's \"time\" is out of range");
            let cure = format!("\"{name}\" lasts {:.3} s", clip.length.seconds());
            bake.diagnostics.push(problem.at(&event.time.span).cure(cure));
        }
        let function = bake.function_name(&event.function);
        bake.sections.clip_events.push(records::ClipEvent { time, function, padding: 0 });
    }
    bake.sections.clip_events[first..].sort_by_key(|event| event.time);
    let events = fixed::run_from(first, &bake.sections.clip_events);
    bake.sections.clips.push(Clip { name: bake.names.intern(name), events, ..clip });
    bake.clip_names.push(name.into());
}

/// The indices of an object's animators, once they are sorted.
fn animators_of<'b>(bake: &'b Bake, object: ObjectId) -> impl Iterator<Item = usize> + use<'b> {
    let animators = &bake.sections.animators;
    animators.partition_point(|it| it.object < object)
        ..animators.partition_point(|it| it.object <= object)
}

fn find_clip(bake: &Bake, clips: Run, name: &Spanned<String>) -> Result<usize, Diagnostic> {
    let names = bake.clip_names[clips.range()].iter().map(String::as_str);
    let found = clips.range().find(|&clip| bake.clip_names[clip] == name.value);
    found.ok_or_else(|| unknown("the animator has no clip or state", name, names))
}

fn find_node(rig: &Rig, name: &Spanned<String>) -> Result<usize, Diagnostic> {
    let names = || rig.nodes.iter().map(|node| node.name.as_str());
    let found = names().position(|it| it == name.value && !it.is_empty());
    found.ok_or_else(|| unknown("the model has no bone or node", name, names()))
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
