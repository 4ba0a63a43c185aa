//! What chooses an animator's clips from how its object moves.

use greybox_animation::records::{PlayerAnimator as Record, PlayerAnimatorFlags};
use greybox_pack::math::Vec3;

use super::fields::PlayerAnimator;
use super::{Animation, curves};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::Components;
use crate::fixed;
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// For what has no run action.
const RUN_SPEED: f32 = 4.0;
/// The usual names of a clip for walking backwards.
pub(super) const BACK_STATES: [&str; 5] =
    ["back", "walk_back", "backward", "walk_backward", "walking_backwards"];

pub(crate) fn bake(
    context: Context,
    animation: &Animation,
    diagnostics: &mut Diagnostics,
) -> Vec<Record> {
    let all = context.hierarchy.with(|it| &it.player_animator);
    all.filter_map(|(entry, own)| diagnostics.take(record(context, animation, entry, own))?)
        .collect()
}

/// `None` if its animator has had an error.
fn record<'a>(
    context: Context<'a>,
    animation: &Animation,
    entry: &'a Entry<'a>,
    own: &Spanned<PlayerAnimator>,
) -> Result<Option<Record>, Diagnostic> {
    let Some(animator) = animation.animators_of(target(context.hierarchy, entry, own)?.id).next()
    else {
        return Ok(None);
    };
    let record = &animation.sections.animators[animator];
    let state = |given: &Option<Spanned<String>>, usual: &[&str]| match given {
        Some(name) => animation.find_clip(record.clips, name).map(Some),
        None => Ok(usual.iter().find_map(|name| {
            record.clips.range().find(|&it| animation.clip_names[it].eq_ignore_ascii_case(name))
        })),
    };
    let idle = state(&own.idle_state, &["idle"])?.unwrap_or(record.blend.now.clip.into());
    let (walk, run) = (state(&own.walk_state, &["walk"])?, state(&own.run_state, &["run"])?);
    let optional = |clip: Option<usize>| clip.map_or(Record::NO_CLIP, |clip| clip as u16);
    let walks = |it: &&Entry| it.object.components.character().is_some();
    let mut flags = PlayerAnimatorFlags::empty();
    flags.set(PlayerAnimatorFlags::ENABLED, own.enabled);
    flags.set(PlayerAnimatorFlags::RUNS_BY_ACTION, own.run_speed.is_none());
    let walker = context.hierarchy.lineage(entry).find(walks);
    flags.set(PlayerAnimatorFlags::CHARACTER, walker.is_some());
    Ok(Some(Record {
        object: entry.id,
        flags,
        mover: walker.unwrap_or(entry).id,
        animator: animator as u16,
        idle: idle as u16,
        walk: walk.or(run).unwrap_or(idle) as u16,
        run: run.or(walk).unwrap_or(idle) as u16,
        jump: optional(state(&own.jump_state, &["jump"])?),
        interact: optional(state(&own.interact_state, &["interact"])?),
        back: optional(state(&own.back_state, &BACK_STATES)?),
        quick_turn: optional(state(&own.quick_turn_state, &["quick_turn"])?),
        chosen: Record::NO_CLIP,
        walk_speed: fixed::number(own.walk_speed),
        run_speed: fixed::number(own.run_speed.unwrap_or(RUN_SPEED)),
        // 95% of the way within the damping time.
        response: fixed::number(1.0 - (-3.0 / (own.speed_damp * context.ticks_per_second)).exp()),
        fade: curves::moment(own.speed_damp),
        speed: fixed::number(0.0),
        position: Vec3::ZERO,
    }))
}

fn target<'a>(
    hierarchy: &'a Hierarchy<'a>,
    entry: &'a Entry<'a>,
    own: &Spanned<PlayerAnimator>,
) -> Result<&'a Entry<'a>, Diagnostic> {
    let animates = |it: &Components| it.animator.is_some() || it.transform_animator.is_some();
    if let Some(reference) = &own.target {
        return hierarchy.find_from(entry, reference, "animator", animates);
    }
    let is_within = |it: &&Entry<'a>| hierarchy.lineage(it).any(|above| above.id == entry.id);
    let mut family = std::iter::once(entry).chain(hierarchy.entries().iter().filter(is_within));
    family.find(|it| animates(&it.object.components)).ok_or_else(|| {
        Diagnostic::error("the player_animator has nothing to drive")
            .at(&own.span)
            .cure("give the object or a child an animator or a transform_animator")
    })
}
