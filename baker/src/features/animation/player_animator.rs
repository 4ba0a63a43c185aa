//! What chooses an animator's clips from how its object moves.

use greybox_pack::animation::{PlayerAnimator as Record, PlayerAnimatorFlags};
use greybox_pack::math::Vec3;

use super::fields::PlayerAnimator;
use super::{animators_of, curves, find_clip};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::Components;
use crate::features::physics::character;
use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// For what has no run action.
const RUN_SPEED: f32 = 4.0;

pub fn bake(bake: &mut Bake) {
    for (entry, own) in bake.hierarchy.with(|it| &it.player_animator) {
        let record = record(bake, entry, own);
        bake.sections.player_animators.extend(bake.diagnostics.take(record).flatten());
    }
}

/// `None` if its animator has had an error.
fn record<'a>(
    bake: &Bake<'a>,
    entry: &'a Entry<'a>,
    own: &Spanned<PlayerAnimator>,
) -> Result<Option<Record>, Diagnostic> {
    let Some(animator) = animators_of(bake, target(bake, entry, own)?.id).next() else {
        return Ok(None);
    };
    let record = &bake.sections.animators[animator];
    let state = |given: &Option<Spanned<String>>, usual: &str| match given {
        Some(name) => find_clip(bake, record.clips, name).map(Some),
        None => {
            Ok(record.clips.range().find(|&it| bake.clip_names[it].eq_ignore_ascii_case(usual)))
        }
    };
    let idle = state(&own.idle_state, "idle")?.unwrap_or(record.blend.now.clip.into());
    let (walk, run) = (state(&own.walk_state, "walk")?, state(&own.run_state, "run")?);
    let optional = |clip: Option<usize>| clip.map_or(Record::NO_CLIP, |clip| clip as u16);
    let walks = |it: &&Entry| character::of(&it.object.components).is_some();
    let mut flags = PlayerAnimatorFlags::empty();
    flags.set(PlayerAnimatorFlags::RUNS_BY_ACTION, own.run_speed.is_none());
    let walker = bake.hierarchy.lineage(entry).find(walks);
    flags.set(PlayerAnimatorFlags::CHARACTER, walker.is_some());
    Ok(Some(Record {
        object: entry.id,
        flags,
        mover: walker.unwrap_or(entry).id,
        animator: animator as u16,
        idle: idle as u16,
        walk: walk.or(run).unwrap_or(idle) as u16,
        run: run.or(walk).unwrap_or(idle) as u16,
        jump: optional(state(&own.jump_state, "jump")?),
        interact: optional(state(&own.interact_state, "interact")?),
        chosen: Record::NO_CLIP,
        walk_speed: fixed::number(own.walk_speed),
        run_speed: fixed::number(own.run_speed.unwrap_or(RUN_SPEED)),
        // 95% of the way within the damping time.
        response: fixed::number(1.0 - (-3.0 / (own.speed_damp * bake.ticks_per_second)).exp()),
        fade: curves::moment(own.speed_damp),
        speed: fixed::number(0.0),
        position: Vec3::ZERO,
    }))
}

fn target<'a>(
    bake: &Bake<'a>,
    entry: &'a Entry<'a>,
    own: &Spanned<PlayerAnimator>,
) -> Result<&'a Entry<'a>, Diagnostic> {
    let hierarchy = bake.hierarchy;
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
