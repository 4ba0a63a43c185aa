//! Skeletal animators. All that have one skeleton share it and its keys.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DVec4};
use greybox_animation::records::curve::Curves;
use greybox_animation::records::shape_key::ShapeKey;
use greybox_animation::records::skeleton::{Poses, Skeleton};
use greybox_animation::records::{AnimatorFlags, Clip, ClipFlags};
use greybox_pack::Run;
use greybox_scene::moment::Moment;

use super::bone_attachment::{self, Carried};
use super::library::{Animated, ChosenClip, Library};
use super::motion::Tracks;
use super::named_clips::NamedClips;
use super::poses::{self, Candidate};
use super::rigging::{Rigging, Sampled};
use super::shape_keys::ShapeChooser;
use super::shared_rig::{SharedRig, User};
use super::{Builder, Playback, sampling};
use crate::cache::Hashed;
use crate::diagnostic::{Diagnostic, Place};
use crate::features::scenery::Body;
use crate::fit::short_list;
use crate::fixed;

pub(super) fn bake(builder: &mut Builder, named: &NamedClips, named_only: bool) {
    // What these own must outlast the bake, which knows models by their addresses.
    let (mut library, mut shapes) = (Library::new(named, named_only), ShapeChooser::default());
    let shared_rigs = gather(builder, &mut library, &mut shapes, named);
    let (mut tracks, mut poses) = (Tracks::default(), Vec::new());
    for mut shared in shared_rigs {
        shared.users.sort_by_key(|user| user.animated.entry.id);
        let model_of = |object| {
            let index =
                shared.users.binary_search_by_key(&object, |it| it.animated.entry.id).ok()?;
            let rig = &shared.users[index].animated.rig;
            Some((&**rig, shared.node_maps[&Arc::as_ptr(rig)].as_slice()))
        };
        let carried =
            bone_attachment::find(builder.context.hierarchy, model_of, builder.diagnostics);
        shared.needs.carriers = carried.iter().map(|it| it.node).collect();
        let span = &shared.users[0].animated.animator.span;
        let written = write(builder, &shared, &carried, &mut tracks, &mut poses);
        builder.diagnostics.take(written.map_err(|error| error.at(span)));
        builder.made.charge(&format!("the skeleton and animators of {}", shared.name));
        if shared.is_thinned {
            builder.made.choices.push(thinning(&shared));
        }
    }
    poses::store(&mut builder.made, poses);
    builder.made.charge("the likeliest clips, as whole poses");
    builder.made.sections.bone_attachments.sort_by_key(|attachment| attachment.object);
    builder.made.sections.shape_keys.sort_by_key(|key| key.object);
    bone_attachment::check_parents(builder.context.hierarchy, builder.diagnostics);
}

/// The scene's animators, by the skeleton that they share.
fn gather<'a>(
    Builder { context, importer, diagnostics, made, .. }: &mut Builder<'_, 'a>,
    library: &mut Library,
    shapes: &mut ShapeChooser,
    named: &NamedClips,
) -> Vec<SharedRig<'a>> {
    let all = context.hierarchy.with(|it| &it.animator);
    let mut all = Vec::from_iter(
        all.filter_map(|(entry, it)| library.animated(entry, it, importer, diagnostics)),
    );
    // Those that take clips from other files can join the others' skeletons.
    all.sort_by_key(Animated::borrows);
    let mut shared_rigs = Vec::new();
    for animated in all {
        made.shape_key_names.extend(animated.rig.shape_keys.keys.iter().map(|it| it.name.clone()));
        if let Some(clips) = library.clips(&animated, importer, diagnostics)
            && let shapes = shapes.choose(&animated, &clips, named, diagnostics)
            && let Some(shapes) = diagnostics.take(shapes)
        {
            let span = &animated.animator.span;
            let joined = SharedRig::join(&mut shared_rigs, animated, clips, shapes);
            diagnostics.take(joined.map_err(|error| {
                if error.place == Place::Nowhere { error.at(span) } else { error }
            }));
        }
    }
    shared_rigs.retain(|shared| !shared.users.is_empty());
    shared_rigs
}

/// What to tell the user of the clips that are left out.
fn thinning(SharedRig { name, first, rig, needs, .. }: &SharedRig) -> String {
    let played: BTreeSet<_> = needs.takes.iter().map(|take| &rig.clips[take.clip].name).collect();
    let names = first.clips.iter().map(|clip| &clip.name).filter(|name| played.contains(name));
    let names: Vec<_> = names.cloned().collect();
    let (count, all) = (names.len(), first.clips.len());
    let list = short_list(&names);
    format!("{count} of the {all} clips of {name}, which the scene names: {list}")
}

/// As [`sampling::returns`], for a skeleton of this `size`.
fn returns(sampled: &Sampled, size: f64) -> bool {
    let curves = sampled.values.iter().flat_map(|[positions, rotations, scales]| {
        // A quaternion and its negative are one rotation.
        let facing = |it: &DVec4| *it * it.dot(rotations[0]).signum();
        let positions = positions.iter().map(|it| *it / size).collect();
        [positions, rotations.iter().map(facing).collect(), scales.clone()]
    });
    sampling::returns(curves)
}

fn write(
    builder: &mut Builder,
    shared: &SharedRig,
    carried: &[Carried],
    tracks: &mut Tracks,
    poses: &mut Vec<Candidate>,
) -> Result<(), Diagnostic> {
    let (rigging, sampled) = Rigging::new(&shared.rig, &shared.first, &shared.needs)?;
    let mut takes = Vec::new();
    for (index, (take, sampled)) in shared.needs.takes.iter().zip(&sampled).enumerate() {
        let bones = tracks.write(
            &rigging,
            sampled,
            shared.tolerance.into(),
            &mut builder.made.sections.motion,
        )?;
        let mut curves = Curves::default();
        if sampled.travel.iter().any(|way| way.length() > 1e-4 * rigging.size) {
            let in_beats = |&(place, time): &(u32, f64)| (place << sampled.time_bits, time);
            let moments: Vec<_> = sampled.moments.iter().map(in_beats).collect();
            let path = sampled.travel.iter().map(|&way| DAffine3::from_translation(way));
            let path = builder.keys.sampled(&moments, path, rigging.size).ok_or_else(|| {
                Diagnostic::error("the root motion is out of range").cure("export it in metres")
            })?;
            curves.position = path.position;
        }
        let name = &shared.rig.clips[take.clip].name;
        let bytes = builder.made.charge(&format!("the clip \"{name}\" of {}", shared.name));
        if !shared.named.contains(&index) {
            builder.made.unnamed_clip_bytes += bytes;
        }
        let flags =
            if returns(sampled, rigging.size) { ClipFlags::RETURNS } else { ClipFlags::empty() };
        let clip = Clip {
            name: greybox_bytecode::Name::EMPTY,
            flags,
            length: Moment((take.beats() << Moment::BEAT_BITS) as i32),
            speed: fixed::number(1.0),
            events: Run::default(),
            curves,
            bones,
            time_bits: sampled.time_bits,
            poses: Poses::default(),
        };
        poses.extend(Candidate::new(&rigging, sampled, &clip, shared.tolerance));
        takes.push(clip);
    }
    let skeleton = builder.made.sections.skeletons.len();
    let record = Skeleton { bones: rigging.bones.len() as u32, unit_bits: rigging.unit_bits };
    builder.made.sections.skeletons.push(record);
    let attachments = carried.iter().map(|it| it.record(skeleton, &rigging, builder.context));
    builder.made.sections.bone_attachments.extend(attachments);
    let armature = Arc::new(Hashed::new(rigging.into_armature()));

    let mut lists: Vec<(&User, Run, Vec<ShapeKey>)> = Vec::new();
    for user in &shared.users {
        let User { animated: Animated { entry, animator, .. }, body, shapes, clips, .. } = user;
        let is_same = |(other, ..): &(&User, Run, _)| {
            other
                .clips
                .iter()
                .map(|it| (&it.0.settings, it.1))
                .eq(clips.iter().map(|it| (&it.0.settings, it.1)))
                && other.animated.animator.r#loop == animator.r#loop
                && Arc::ptr_eq(&other.shapes, shapes)
        };
        let (_, run, shape_keys) = match lists.iter().position(is_same) {
            Some(known) => &lists[known],
            None => {
                let run = add_clips(builder, user, &takes);
                let chosen = clips.iter().map(|it| &it.0);
                lists.push_mut((
                    user,
                    run,
                    shapes.records(builder, &user.animated, chosen, tracks)?,
                ))
            }
        };
        let shape_keys = shape_keys.iter().map(|&key| ShapeKey { object: entry.id, ..key });
        builder.made.sections.shape_keys.extend(shape_keys);
        let playback = Playback {
            kind: AnimatorFlags::SKELETAL,
            enabled: animator.enabled,
            real_time: animator.real_time,
            play_on_start: animator.play_on_start,
            default: animator.default_clip.as_ref(),
            speed: animator.playback_speed,
            cross_fade: animator.cross_fade,
        };
        builder.add_animator(entry, *run, skeleton, &playback);
        let body = Body {
            model: body.clone(),
            skeleton,
            armature: armature.clone(),
            morphs: shapes.morphs.clone(),
        };
        builder.made.bodies.insert(entry.id, body);
    }
    Ok(())
}

/// `takes` are the shared rig's.
fn add_clips(builder: &mut Builder, user: &User, takes: &[Clip]) -> Run {
    let first = builder.made.sections.clips.len();
    for (ChosenClip { settings, source, take, .. }, index) in &user.clips {
        let mut clip = Clip { speed: fixed::number(settings.speed), ..takes[*index] };
        clip.flags.set(ClipFlags::LOOPS, settings.r#loop.unwrap_or(user.animated.animator.r#loop));
        // Events may be timed by the file's timeline, on which the clip begins and ends later.
        let (length, start) =
            (clip.length.seconds().to_num::<f32>(), source.clips[take.clip].start as f32);
        let mut events = settings.events.clone();
        if settings.range.is_none()
            && events.iter().any(|it| *it.time > length + 0.001)
            && events.iter().all(|it| *it.time <= start + length + 0.001)
        {
            events.iter_mut().for_each(|it| it.time.value = (*it.time - start).clamp(0.0, length));
        }
        builder.add_clip(clip, &settings.name, &events);
    }
    fixed::run_from(first, &builder.made.sections.clips)
}
