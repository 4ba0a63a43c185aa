//! Timelines: their curves, and their cues in order of time.

pub(crate) mod fields;
mod presentation;

use std::collections::HashMap;

use glam::Vec3;
use greybox_bytecode::Value;
use greybox_pack::ObjectId;
use greybox_render::records::settings::Fade;
use greybox_scene::moment::Moment;
use greybox_timelines::Command;
use greybox_timelines::records::{self as records, Cue, TimelineFlags, TimelinesSections};

use self::fields::{CameraKey, ClipKey, FadeDirection, Timeline, Track};
use self::presentation::Cues;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::animation::{self, Animation, ClipStart, Keys, moment};
use crate::features::scripting::fields::Literal;
use crate::features::ui;
use crate::fit::Ledger;
use crate::fixed;
use crate::lua::Names;
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};
use crate::storage::{Growing, total_bytes};

#[derive(Default)]
pub(crate) struct Timelines {
    pub sections: TimelinesSections<Growing>,
    pub ram: Ledger,
    /// The Lua functions that they call.
    pub calls: Vec<Spanned<String>>,
    /// The objects that they enable and disable.
    pub switched: Vec<ObjectId>,
    /// By emitter, how many particles they throw from it in all.
    pub thrown: HashMap<ObjectId, usize>,
}

/// The timelines on their way to records.
struct Builder<'b, 'a> {
    context: Context<'a>,
    animation: &'b Animation,
    canvases: Option<&'b ui::Plan>,
    names: &'b mut Names,
    keys: &'b mut Keys,
    made: Timelines,
}

/// The names that may be those of clips: the ones that are played, and the strings given to calls.
pub(crate) fn clip_names(hierarchy: &Hierarchy) -> Vec<String> {
    let mut names = Vec::new();
    for track in tracks(hierarchy) {
        names.extend(track.clips.iter().map(|key| key.clip.value.clone()));
        for call in &track.calls {
            if let Some(Literal::Text(text)) = &call.argument {
                names.push(text.clone());
            }
        }
    }
    names
}

/// For each key that changes a canvas, the key of the string tables that it shows, if any.
pub(crate) fn canvas_cues(hierarchy: &Hierarchy) -> Vec<Option<Spanned<String>>> {
    tracks(hierarchy).flat_map(|track| &track.ui).map(|key| key.text_key.clone()).collect()
}

fn tracks<'a>(hierarchy: &'a Hierarchy<'a>) -> impl Iterator<Item = &'a Spanned<Track>> {
    hierarchy.with(|it| &it.timeline).flat_map(|(_, it)| &it.tracks)
}

/// There are no `canvases` if they have had an error.
pub(crate) fn bake(
    context: Context,
    animation: &Animation,
    canvases: Option<&ui::Plan>,
    names: &mut Names,
    keys: &mut Keys,
    diagnostics: &mut Diagnostics,
) -> Timelines {
    let earlier_key_bytes = keys.bytes();
    let mut builder =
        Builder { context, animation, canvases, names, keys, made: Timelines::default() };
    for (entry, timeline) in context.hierarchy.with(|it| &it.timeline) {
        let (first_track, first_cue) =
            (builder.made.sections.tracks.len(), builder.made.sections.cues.len());
        for track in &timeline.tracks {
            let outcome = add_track(&mut builder, entry, track);
            diagnostics.take(outcome);
        }
        builder.made.sections.cues[first_cue..].sort_by_key(|cue| cue.time);
        let ends = builder.made.sections.tracks[first_track..].iter().map(|track| track.span[1]);
        let cues = builder.made.sections.cues[first_cue..].iter().map(|cue| cue.time);
        let fades = timeline.tracks.iter().flat_map(|track| &track.fades);
        let last_key = ends.chain(cues).max().unwrap_or_default();
        let tweens = timeline.tracks.iter().flat_map(|track| &track.ui);
        let endings =
            fades.map(|it| it.time + it.seconds).chain(tweens.map(|it| it.time + it.seconds));
        let last = endings.map(moment).fold(last_key, Moment::max);
        if let Some(duration) = timeline.duration.as_ref().filter(|it| moment(it.value) < last_key)
        {
            let problem =
                Diagnostic::error("\"duration\" is out of range: it ends before the last key");
            let cure = format!("make it at least {}", last_key.seconds());
            diagnostics.push(problem.at(&duration.span).cure(cure));
        }
        let length = timeline.duration.as_ref().map_or(last, |duration| moment(duration.value));
        let skip = timeline.skip_action.as_ref();
        let skip = skip.and_then(|name| diagnostics.take(context.actions.resolve(name)));
        builder.made.sections.timelines.push(records::Timeline {
            object: entry.id,
            flags: flags(timeline),
            tracks: fixed::run_from(first_track, &builder.made.sections.tracks),
            cues: fixed::run_from(first_cue, &builder.made.sections.cues),
            length: length.max(Moment(1)),
            speed: fixed::number(timeline.speed),
            skip: skip.unwrap_or_default(),
            time: Moment::ZERO,
            remainder: 0,
            overshoot: Moment::ZERO,
            cued: 0,
            camera_before: ObjectId::NONE,
        });
    }
    let Builder { mut made, keys, .. } = builder;
    made.ram
        .add("timelines", total_bytes(made.sections.bytes()) + keys.bytes() - earlier_key_bytes);
    made
}

fn flags(timeline: &Timeline) -> TimelineFlags {
    let mut flags = TimelineFlags::empty();
    flags.set(TimelineFlags::PLAYING, timeline.play_on_start);
    flags.set(TimelineFlags::REAL_TIME, timeline.real_time);
    flags.set(TimelineFlags::LOOPS, timeline.r#loop);
    flags.set(TimelineFlags::RESTORES_CAMERA, timeline.restore_camera);
    flags.set(TimelineFlags::LOCKS_PLAYERS, timeline.lock_players);
    flags
}

fn add_track<'a>(
    builder: &mut Builder<'_, 'a>,
    holder: &'a Entry<'a>,
    track: &Spanned<Track>,
) -> Result<(), Diagnostic> {
    let hierarchy = builder.context.hierarchy;
    let find = |reference| hierarchy.find_from(holder, reference, "object", |_| true);
    let entry = track.object.as_ref().map_or(Ok(holder), find)?;
    check(entry, track)?;
    let look_at = track.look_at.as_ref().map(find).transpose()?;

    let zooms = || track.camera.iter().filter(|key| key.fov.is_some());
    let times = || track.transform.iter().map(|key| key.time).chain(zooms().map(|key| key.time));
    if look_at.is_some() || times().next().is_some() {
        let zoom = |key: &CameraKey| {
            let degrees = Vec3::X * key.fov.unwrap_or_default();
            animation::key(moment(key.time), key.easing.unwrap_or(track.easing), degrees)
        };
        builder.made.sections.tracks.push(records::Track {
            object: entry.id,
            look_at: look_at.map_or(ObjectId::NONE, |target| target.id),
            curves: builder.keys.authored(&track.transform, track.easing),
            field_of_view: builder.keys.add(zooms().map(zoom).collect()),
            span: [f32::min, f32::max].map(|end| moment(times().reduce(end).unwrap_or(0.0))),
        });
    }
    let cue = |(time, command)| Cue::new(moment(time), entry.id, command);
    let mut cues = cues(builder, entry, track)?;
    cues.extend(presentation::sound_cues(builder.context, entry, track)?);
    if let Some(canvases) = builder.canvases {
        cues.extend(presentation::ui_cues(builder.context, track, canvases, builder.names)?);
    }
    builder.made.sections.cues.extend(cues.into_iter().map(cue));
    Ok(())
}

/// That the object can do what the track asks of it.
fn check(entry: &Entry, track: &Spanned<Track>) -> Result<(), Diagnostic> {
    let (name, has) = (&entry.object.name, &entry.object.components);
    let span = track.object.as_ref().map_or(&track.span, |reference| &reference.span);
    if entry.is_static && (!track.transform.is_empty() || track.look_at.is_some()) {
        let problem =
            Diagnostic::error(format!("\"{name}\" is static, so a timeline cannot move it"));
        return Err(problem.at(span).cure("give it \"static\": false"));
    }
    let animates = has.animator.is_some() || has.transform_animator.is_some();
    let needs = [
        ("camera", !track.camera.is_empty(), "camera", has.camera.is_some()),
        ("clips", !track.clips.is_empty(), "animator or transform_animator", animates),
        (
            "particles",
            !track.particles.is_empty(),
            "particle_system",
            has.particle_system.is_some(),
        ),
        ("calls", !track.calls.is_empty(), "lua_behaviour", has.lua_behaviour.is_some()),
    ];
    match needs.into_iter().find(|&(_, is_asked, _, is_met)| is_asked && !is_met) {
        None => Ok(()),
        Some((key, _, component, _)) => {
            let problem = Diagnostic::error(format!("\"{name}\" has no {component}")).at(span);
            Err(problem.cure(format!("add one, or remove the track's \"{key}\"")))
        }
    }
}

/// Those at one moment happen in this order.
fn cues(builder: &mut Builder, entry: &Entry, track: &Track) -> Result<Cues, Diagnostic> {
    let mut cues = Vec::new();
    for key in &track.activation {
        cues.push((key.time, Command::SetEnabled(key.enabled)));
        builder.made.switched.push(entry.id);
    }
    for (index, key) in track.camera.iter().enumerate() {
        if key.cut.unwrap_or(index == 0 || key.fov.is_none()) {
            cues.push((key.time, Command::Cut));
        }
    }
    for key in &track.clips {
        cues.extend(clip(builder.animation, entry, key)?.map(|play| (key.time, play)));
    }
    for key in &track.particles {
        let play = key.play.or(key.burst.is_none().then_some(true));
        cues.extend(play.map(|play| {
            (key.time, if play { Command::PlayEmitter } else { Command::StopEmitter })
        }));
        cues.extend(key.burst.map(|count| (key.time, Command::Burst(count))));
        *builder.made.thrown.entry(entry.id).or_default() += key.burst.unwrap_or(0) as usize;
    }
    for key in &track.fades {
        let step = Fade::step_over((key.seconds * builder.context.ticks_per_second).round() as u32);
        let step = if key.direction == FadeDirection::Out { step } else { -step };
        cues.push((key.time, Command::Fade { color: fixed::color(key.color.0), step }));
    }
    for key in &track.calls {
        builder.made.calls.push(key.function.clone());
        let function = builder.names.intern(&key.function.value);
        let argument = match &key.argument {
            Some(Literal::Text(text)) => Value::name(builder.names.intern(text)),
            Some(Literal::Number(number)) => builder.names.number(*number),
            Some(Literal::Plain(value)) => *value,
            None => Value::NIL,
        };
        cues.push((key.time, Command::Call { function, argument, on_skip: key.on_skip }));
    }
    Ok(cues)
}

/// `None` if the object's animator has had an error.
fn clip(
    animation: &Animation,
    entry: &Entry,
    key: &ClipKey,
) -> Result<Option<Command>, Diagnostic> {
    let play = |ClipStart { animator, clip, fade, loops }| {
        let (fade, loops) = (key.cross_fade.map_or(fade, moment), key.r#loop.unwrap_or(loops));
        Command::PlayClip { animator: animator as u16, clip: clip as u16, fade, loops }
    };
    Ok(animation.clip_start(entry.id, &key.clip)?.map(play))
}
