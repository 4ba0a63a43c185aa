//! Skeletal animators. All that play one model share its skeleton and its keys.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec4};
use greybox_animation::records::curve::Curves;
use greybox_animation::records::skeleton::{Poses, Skeleton};
use greybox_animation::records::{AnimatorFlags, Clip, ClipFlags};
use greybox_pack::Run;
use greybox_scene::moment::Moment;

use super::bone_attachment::{self, Carried};
use super::fields::{Animator, ClipSettings};
use super::motion::Tracks;
use super::named_clips::NamedClips;
use super::poses::{self, Candidate};
use super::rigging::{self, Needs, Rigging, Sampled};
use super::sampling::{self, Take};
use super::{Builder, Playback, find_node, take_of, unknown};
use crate::cache::Hashed;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::MeshSource;
use crate::features::scenery::Body;
use crate::fit::short_list;
use crate::fixed;
use crate::import::{Model, Property, Rig};
use crate::scene::hierarchy::Entry;

/// The animators that play one model, with one root bone or none.
struct SharedRig<'a> {
    /// The model's file.
    name: String,
    rig: Arc<Rig>,
    /// The takes that something names.
    named: BTreeSet<usize>,
    /// Whether clips that nothing names have been left out.
    is_thinned: bool,
    needs: Needs,
    tolerance: f32,
    models: Vec<Arc<Model>>,
    users: Vec<User<'a>>,
}

struct User<'a> {
    entry: &'a Entry<'a>,
    animator: &'a Spanned<Animator>,
    model: Arc<Model>,
    /// Each with the index of its take.
    clips: Vec<(ClipSettings, usize)>,
}

pub(super) fn bake(builder: &mut Builder, named: &NamedClips, named_only: bool) {
    let mut shared_rigs = Vec::new();
    let mut chooser = ClipChooser { named, named_only, can_sample: HashMap::new() };
    for (entry, animator) in builder.context.hierarchy.with(|it| &it.animator) {
        add_to_rig(builder, entry, animator, &mut chooser, &mut shared_rigs);
    }
    let (mut tracks, mut poses) = (Tracks::default(), Vec::new());
    for mut shared in shared_rigs {
        let parents: Vec<_> = shared.users.iter().map(|user| user.entry.id).collect();
        let carried = bone_attachment::find(
            builder.context.hierarchy,
            &shared.rig,
            &parents,
            builder.diagnostics,
        );
        shared.needs.carriers = carried.iter().map(|it| it.node).collect();
        let span = &shared.users[0].animator.span;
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
    bone_attachment::check_parents(builder.context.hierarchy, builder.diagnostics);
}

/// What to tell the user of the clips that are left out.
fn thinning(SharedRig { name, rig, needs, .. }: &SharedRig) -> String {
    let kept: BTreeSet<_> = needs.takes.iter().map(|take| take.clip).collect();
    let names: Vec<_> = kept.iter().map(|&clip| rig.clips[clip].name.clone()).collect();
    let (count, all) = (names.len(), rig.clips.len());
    let list = short_list(&names);
    format!("{count} of the {all} clips of {name}, which the scene names: {list}")
}

struct ClipChooser<'a> {
    named: &'a NamedClips,
    named_only: bool,
    /// For each rig, whether the baker can hold all its clips.
    can_sample: HashMap<*const Rig, bool>,
}

impl ClipChooser<'_> {
    /// For an animator that lists no clips: each of the rig's that it keeps, and whether something
    /// names it.
    fn choose(
        &mut self,
        rig: &Arc<Rig>,
        animator: &Spanned<Animator>,
    ) -> Vec<(ClipSettings, bool)> {
        let can_sample = *self.can_sample.entry(Arc::as_ptr(rig)).or_insert_with(|| {
            let takes: Result<Vec<_>, _> =
                (0..rig.clips.len()).map(|it| take_of(rig, it)).collect();
            takes.is_ok_and(|takes| rigging::can_sample(rig, &takes))
        });
        let default = animator.default_clip.as_ref();
        let default = default.and_then(|name| rig.clips.iter().position(|it| it.name == **name));
        let clips = rig.clips.iter().enumerate().map(|(index, clip)| {
            let name = Spanned { value: clip.name.clone(), span: animator.span.clone() };
            let is_named = index == default.unwrap_or(0) || self.named.contains(&clip.name);
            (ClipSettings { name, ..ClipSettings::default() }, is_named)
        });
        clips.filter(|&(_, is_named)| is_named || can_sample && !self.named_only).collect()
    }
}

fn add_to_rig<'a>(
    builder: &mut Builder,
    entry: &'a Entry<'a>,
    animator: &'a Spanned<Animator>,
    chooser: &mut ClipChooser,
    shared_rigs: &mut Vec<SharedRig<'a>>,
) -> Option<()> {
    let renderer = entry.object.components.mesh_renderer.as_ref();
    let Some((renderer, MeshSource::File(path))) = renderer.map(|it| (it, &*it.mesh)) else {
        let problem = Diagnostic::error("the animator has no model").at(&animator.span);
        builder.diagnostics.push(problem.cure("name a glTF or FBX file as its \"skin\""));
        return None;
    };
    let rig = builder.importer.rig(path, builder.diagnostics)?;
    if rig.clips.is_empty() {
        let problem = Diagnostic::error("the model has no clips").at(&renderer.mesh.span);
        builder
            .diagnostics
            .push(problem.cure("export it with its animations, or remove the animator"));
        return None;
    }
    let model =
        builder.importer.parts(path, renderer.sub_meshes.as_deref(), true, builder.diagnostics)?;
    let (settings, are_named): (Vec<_>, Vec<_>) = match &animator.clips {
        Some(chosen) => chosen.iter().map(|choice| (choice.0.clone(), true)).unzip(),
        None => chooser.choose(&rig, animator).into_iter().unzip(),
    };
    let lacks_clips = animator.clips.is_none() && settings.len() < rig.clips.len();
    let takes: Vec<_> =
        settings.iter().map(|it| builder.diagnostics.take(take(&rig, it))).collect();
    let takes: Vec<_> = takes.into_iter().collect::<Option<_>>()?;
    let root = builder.diagnostics.take(root(&rig, animator, &takes))?;

    let known =
        shared_rigs.iter().position(|it| Arc::ptr_eq(&it.rig, &rig) && it.needs.root == root);
    let index = known.unwrap_or_else(|| {
        let points = vec![Vec::new(); rig.nodes.len()];
        let needs = Needs { points, carriers: Vec::new(), takes: Vec::new(), root };
        shared_rigs.push(SharedRig {
            name: renderer.mesh.name(),
            rig,
            named: BTreeSet::new(),
            is_thinned: false,
            needs,
            tolerance: 1.0,
            models: Vec::new(),
            users: Vec::new(),
        });
        shared_rigs.len() - 1
    });
    let SharedRig { named, is_thinned, needs, tolerance, models, users, .. } =
        &mut shared_rigs[index];
    *is_thinned |= lacks_clips;
    *tolerance = tolerance.min(animator.tolerance);
    if !models.iter().any(|known| Arc::ptr_eq(known, &model)) {
        for vertex in model.surfaces.iter().flat_map(|surface| &surface.vertices) {
            needs.points[vertex.bone as usize].push(vertex.position.as_dvec3());
        }
        models.push(model.clone());
    }
    let number = |take| {
        needs.takes.iter().position(|&known| known == take).unwrap_or_else(|| {
            needs.takes.push(take);
            needs.takes.len() - 1
        })
    };
    let clips: Vec<_> = settings.into_iter().zip(takes.into_iter().map(number)).collect();
    named.extend(clips.iter().zip(are_named).filter(|it| it.1).map(|((_, take), _)| take));
    users.push(User { entry, animator, model, clips });
    Some(())
}

fn take(rig: &Rig, settings: &ClipSettings) -> Result<Take, Diagnostic> {
    let name = settings.source.as_ref().unwrap_or(&settings.name);
    let names = || rig.clips.iter().map(|clip| clip.name.as_str());
    let clip = names().position(|it| it == name.value);
    let clip = clip.ok_or_else(|| unknown("the model has no clip", name, names()))?;
    let Some(range) = &settings.range else {
        return take_of(rig, clip).map_err(|error| error.at(&name.span));
    };
    let seconds = rig.clips[clip].seconds;
    if f64::from(range.y) > seconds + 0.01 {
        let problem = Diagnostic::error("the \"range\" is out of range").at(&range.span);
        return Err(problem.cure(format!("the clip lasts {seconds:.3} s")));
    }
    Ok(Take { clip, seconds: range.as_dvec2().into() })
}

fn root(
    rig: &Rig,
    animator: &Spanned<Animator>,
    takes: &[Take],
) -> Result<Option<usize>, Diagnostic> {
    if !animator.root_motion {
        return Ok(None);
    }
    if let Some(name) = &animator.root_bone {
        return find_node(rig, name).map(Some);
    }
    // The root is the same whichever clips the baker leaves out.
    let clips = rig.clips.iter().enumerate();
    let plays = |clip: usize| animator.clips.is_none() || takes.iter().any(|it| it.clip == clip);
    let channels = clips.filter(|it| plays(it.0)).flat_map(|(_, clip)| &clip.channels);
    let moving = channels.filter(|it| it.property == Property::Position && it.varies());
    let highest = moving.map(|it| it.node).min_by_key(|&node| rig.lineage(node).count());
    highest.map(Some).ok_or_else(|| {
        Diagnostic::error("no clip moves a bone from its place, so there is no root motion")
            .at(&animator.span)
            .cure("remove \"root_motion\", or export clips that travel")
    })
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
    let (rigging, sampled) = Rigging::new(&shared.rig, &shared.needs)?;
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

    let mut lists: Vec<(&User, Run)> = Vec::new();
    for user in &shared.users {
        let User { entry, animator, model, clips } = user;
        let same =
            |it: &&(&User, Run)| it.0.clips == *clips && it.0.animator.r#loop == animator.r#loop;
        let run = lists.iter().find(same).map(|it| it.1).unwrap_or_else(|| {
            let first = builder.made.sections.clips.len();
            for (settings, take) in clips {
                let mut clip = Clip { speed: fixed::number(settings.speed), ..takes[*take] };
                clip.flags.set(ClipFlags::LOOPS, settings.r#loop.unwrap_or(animator.r#loop));
                builder.add_clip(clip, &settings.name, &settings.events);
            }
            lists.push((user, fixed::run_from(first, &builder.made.sections.clips)));
            lists[lists.len() - 1].1
        });
        let playback = Playback {
            kind: AnimatorFlags::SKELETAL,
            enabled: animator.enabled,
            real_time: animator.real_time,
            play_on_start: animator.play_on_start,
            default: animator.default_clip.as_ref(),
            speed: animator.playback_speed,
            cross_fade: animator.cross_fade,
        };
        builder.add_animator(entry, run, skeleton, &playback);
        let body = Body { model: model.clone(), skeleton, armature: armature.clone() };
        builder.made.bodies.insert(entry.id, body);
    }
    Ok(())
}
