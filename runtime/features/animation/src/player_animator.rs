//! Choosing a clip from how something moves.

use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::moment::Moment;
use greybox_scene::objects::Objects;

use crate::Animation;
use crate::records::{AnimatorFlags, PlayerAnimator, PlayerAnimatorFlags as Flags};

/// More metres than this in one step are a teleport.
const LONGEST_STRIDE: Fixed = Fixed::const_from_int(2);

/// What a character knows of how it moved in the last step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    /// Level metres a second.
    pub speed: Fixed,
    /// `None` unless it is a player.
    pub running: Option<bool>,
    pub(crate) jumping: bool,
    pub(crate) interacting: bool,
}

impl Animation<'_> {
    /// `gait_of` is asked about movers that are characters. The speed of any other is measured.
    #[inline(never)]
    pub(crate) fn follow_gaits(
        &mut self,
        objects: &mut Objects,
        gait_of: impl Fn(ObjectId) -> Option<Gait>,
    ) {
        let steps_a_second = Moment::SECOND / self.step.0;
        for index in 0..self.player_animators.len() {
            let own = &mut self.player_animators[index];
            if !objects.is_active(own.object) {
                forget(own);
                continue;
            }
            let known = own.flags.contains(Flags::CHARACTER).then(|| gait_of(own.mover)).flatten();
            let gait = known.unwrap_or_else(|| measure(own, objects, steps_a_second));
            self.follow_gait(index, gait, objects);
        }
    }

    #[inline(always)]
    fn follow_gait(&mut self, index: usize, gait: Gait, objects: &Objects) {
        let own = &mut self.player_animators[index];
        own.speed += (gait.speed - own.speed).wrapping_mul(own.response);
        let was_interacting = own.flags.contains(Flags::INTERACTING);
        own.flags.set(Flags::INTERACTING, gait.interacting);

        let animator = &self.animators[usize::from(own.animator)];
        let (now, is_playing) =
            (animator.blend.now, animator.flags.contains(AnimatorFlags::PLAYING));
        let has = |clip| clip != PlayerAnimator::NO_CLIP;
        let running = gait.running.filter(|_| own.flags.contains(Flags::RUNS_BY_ACTION));
        let (clip, loops) = if gait.interacting && !was_interacting && has(own.interact) {
            own.chosen = PlayerAnimator::NO_CLIP;
            (own.interact, false)
        } else if gait.jumping && has(own.jump) {
            (own.jump, false)
        } else if own.speed < own.walk_speed {
            (own.idle, true)
        } else if running.unwrap_or(own.speed >= own.run_speed) {
            (own.run, true)
        } else {
            (own.walk, true)
        };
        let is_own = || [own.idle, own.walk, own.run, own.jump].contains(&now.clip);
        // A clip that plays once, whoever started it, is left to end unless a jump cuts it short.
        if loops && is_playing && !now.loops.is_on() && !is_own() {
            own.chosen = PlayerAnimator::NO_CLIP;
        } else if core::mem::replace(&mut own.chosen, clip) != clip
            && !(now.clip == clip && is_playing && loops && now.loops.is_on())
        {
            let (animator, fade) = (own.animator.into(), own.fade);
            self.play(animator, clip.into(), fade, Some(loops), objects);
        }
    }
}

#[inline(always)]
fn measure(own: &mut PlayerAnimator, objects: &mut Objects, steps_a_second: i32) -> Gait {
    let position = objects.world_position(own.mover);
    let way = position - core::mem::replace(&mut own.position, position);
    let stride = Vec3 { y: Fixed::ZERO, ..way }.length();
    let is_known = own.flags.contains(Flags::TRACKING) && stride < LONGEST_STRIDE;
    own.flags.insert(Flags::TRACKING);
    let speed = if is_known { stride * steps_a_second } else { own.speed };
    Gait { speed, ..Gait::default() }
}

pub(super) fn forget(own: &mut PlayerAnimator) {
    own.flags.remove(Flags::TRACKING | Flags::INTERACTING);
    (own.speed, own.chosen) = (Fixed::ZERO, PlayerAnimator::NO_CLIP);
}
