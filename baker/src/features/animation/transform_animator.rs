//! Transform animators, whose states are written in the scene or come from a model's node.

use glam::{DAffine3, Vec3};
use greybox_animation::records::curve::Curves;
use greybox_animation::records::{Anchor, AnimatorFlags, Clip, ClipFlags};
use greybox_bytecode::Name;
use greybox_pack::Run;
use greybox_scene::moment::Moment;

use super::curves::{self, Keys};
use super::fields::{Easing, State, TransformAnimator};
use super::{Builder, Playback, take_of};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::{MeshSource, Object};
use crate::fixed;
use crate::import::{Channel, Rig, RigNode};
use crate::scene::hierarchy::Entry;

struct Draft {
    state: State,
    length: Moment,
    curves: Curves,
    is_relative: bool,
}

pub(super) fn bake(builder: &mut Builder) {
    // The instances of a pool are one object, and share their states.
    let mut written: Vec<(*const Object, Option<Run>)> = Vec::new();
    for (entry, animator) in builder.context.hierarchy.with(|it| &it.transform_animator) {
        let object = &raw const entry.object.value;
        let known = written.iter().rev().find(|it| it.0 == object).map(|it| it.1);
        let clips = known.unwrap_or_else(|| states(builder, entry, animator));
        written.extend(known.is_none().then_some((object, clips)));
        let Some(clips) = clips else { continue };
        let local = builder.context.objects[entry.id.index()].local;
        builder.made.sections.anchors.push(Anchor { home: local, from: local });
        let playback = Playback {
            kind: AnimatorFlags::empty(),
            enabled: animator.enabled,
            real_time: animator.real_time,
            play_on_start: animator.play_on_start,
            default: animator.default_state.as_ref(),
            speed: animator.speed,
            cross_fade: animator.cross_fade,
        };
        builder.add_animator(entry, clips, builder.made.sections.anchors.len() - 1, &playback);
    }
}

fn states(
    builder: &mut Builder,
    entry: &Entry,
    animator: &Spanned<TransformAnimator>,
) -> Option<Run> {
    let is_relative = animator.relative.unwrap_or(false);
    let mut drafts: Vec<_> =
        animator.states.iter().map(|state| authored(state, is_relative, builder.keys)).collect();
    let drawn = match entry.object.components.mesh_renderer.as_ref().map(|it| &*it.mesh) {
        Some(MeshSource::File(path)) => Some(path),
        _ => None,
    };
    let model = animator.model.as_ref().map(|model| &model.0);
    if let Some(path) = model.or(drawn.filter(|_| drafts.is_empty() || animator.node.is_some())) {
        let is_relative = animator.relative.unwrap_or(drawn == Some(path) && !animator.local);
        let scale = is_relative.then_some(entry.object.scale.0);
        let rig = match is_relative {
            true => builder.importer.rig(path, builder.diagnostics)?,
            false => builder.importer.clips(path, builder.diagnostics)?,
        };
        drafts.extend(builder.diagnostics.take(imported(&rig, animator, scale, builder.keys))?);
    }
    if drafts.is_empty() {
        let problem = Diagnostic::error("the transform_animator has no states").at(&animator.span);
        builder.diagnostics.push(problem.cure("add \"states\", or a \"model\" that has clips"));
        return None;
    }
    fill_gaps(&mut drafts, entry.object, builder.keys);
    let first = builder.made.sections.clips.len();
    for Draft { state, length, curves, is_relative } in drafts {
        let mut flags = ClipFlags::empty();
        flags.set(ClipFlags::LOOPS, state.r#loop.unwrap_or(animator.r#loop));
        flags.set(ClipFlags::RELATIVE, is_relative);
        flags.set(ClipFlags::RETURNS, builder.keys.returns(&curves));
        let (name, speed, events) = (Name::EMPTY, fixed::number(state.speed), Run::default());
        let clip =
            Clip { name, flags, length, speed, events, curves, ..bytemuck::Zeroable::zeroed() };
        builder.add_clip(clip, &state.name, &state.events);
    }
    Some(fixed::run_from(first, &builder.made.sections.clips))
}

fn authored(state: &State, is_relative: bool, keys: &mut Keys) -> Draft {
    let times = state.keys.iter().map(|it| it.time).chain(state.events.iter().map(|it| *it.time));
    let length = curves::moment(state.duration.unwrap_or(times.fold(0.0, f32::max)));
    Draft {
        state: state.clone(),
        length: length.max(Moment(1 << Moment::BEAT_BITS)),
        curves: keys.authored(&state.keys, state.easing),
        is_relative,
    }
}

/// With the object's `scale`, the keys are the node's change from its stored place.
fn imported(
    rig: &Rig,
    animator: &Spanned<TransformAnimator>,
    scale: Option<Vec3>,
    keys: &mut Keys,
) -> Result<Vec<Draft>, Diagnostic> {
    let span = animator.model.as_ref().map_or(&animator.span, |model| &model.span);
    let moved = || rig.clips.iter().find_map(|clip| rig.moved_by(clip).iter().position(|&it| it));
    let Some(node) = animator.node.as_ref().map(|it| rig.find_node(it)).transpose()?.or_else(moved)
    else {
        let problem = Diagnostic::error("no clip of the model moves a node").at(span);
        return Err(problem.cure("export it with its animations, or write \"states\""));
    };
    let alone = animator.local.then(|| alone(rig, node));
    let (rig, node) = alone.as_ref().map_or((rig, node), |rig| (rig, 0));
    let undo = if scale.is_some() { rig.reference()[node].inverse() } else { DAffine3::IDENTITY };
    let scale_factors = scale.unwrap_or(Vec3::ONE).as_dvec3();
    let size = rig.model.bounds().filter(|_| scale.is_some()).map(|[min, max]| max - min);
    let size = size.map_or(1.0, |size| (size.as_dvec3() * scale_factors).abs().max_element());
    let mut drafts = Vec::new();
    for (index, clip) in rig.clips.iter().enumerate() {
        if animator.states.iter().any(|state| state.name == clip.name) {
            let problem =
                format!("a state and one of the model's clips are named \"{}\"", clip.name);
            return Err(Diagnostic::error(problem).at(span).cure("rename the state"));
        }
        let take = take_of(rig, index).map_err(|error| error.at(span))?;
        let moments = take.moments(clip, 0);
        let transforms = moments.iter().map(|&(_, time)| {
            let transform = rig.pose(clip, time)[node] * undo;
            DAffine3 { translation: transform.translation * scale_factors, ..transform }
        });
        let curves = keys.sampled(&moments, transforms, size).ok_or_else(|| {
            let problem = Diagnostic::error(format!("the clip \"{}\" is out of range", clip.name));
            problem.at(span).cure("keep positions and scales within ±10,000")
        })?;
        drafts.push(Draft {
            state: State { name: clip.name.clone(), ..State::default() },
            length: Moment((take.beats() << Moment::BEAT_BITS) as i32),
            curves,
            is_relative: scale.is_some(),
        });
    }
    Ok(drafts)
}

/// The node with no parent, and the clips that have keys for it.
fn alone(rig: &Rig, node: usize) -> Rig {
    let mut alone =
        Rig { nodes: vec![RigNode { parent: None, ..rig.nodes[node].clone() }], ..Rig::default() };
    for clip in &rig.clips {
        let own = clip.channels.iter().filter(|it| it.node == node);
        let own = Vec::from_iter(own.map(|it| Channel { node: 0, ..it.clone() }));
        if !own.is_empty() {
            alone.add_clip(&clip.label, [0.0, clip.seconds], own);
        }
    }
    alone
}

/// What one state moves, the others put back, or it would stay wherever it was left.
fn fill_gaps(drafts: &mut [Draft], object: &Object, keys: &mut Keys) {
    type Has = fn(&Curves) -> bool;
    type Curve = fn(&mut Curves) -> &mut Run;
    let properties: [(Has, Curve, Vec3, Vec3); 3] = [
        (|it| it.position.count > 0, |it| &mut it.position, object.position, Vec3::ZERO),
        (
            |it| it.angles.count + it.rotation.count > 0,
            |it| &mut it.angles,
            object.rotation % 360.0,
            Vec3::ZERO,
        ),
        (|it| it.scale.count > 0, |it| &mut it.scale, object.scale.0, Vec3::ONE),
    ];
    for (has, curve, authored, unchanged) in properties {
        if drafts.iter().any(|draft| has(&draft.curves)) {
            for draft in drafts.iter_mut().filter(|draft| !has(&draft.curves)) {
                let value = if draft.is_relative { unchanged } else { authored };
                let key = curves::key(Moment::ZERO, Easing::Linear, value);
                *curve(&mut draft.curves) = keys.add(vec![key]);
            }
        }
    }
}
