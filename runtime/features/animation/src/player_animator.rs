//! Choosing a clip from how something moves, and making way for the clips that others play.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_physics::Physics;
use greybox_players::Players;
use greybox_players::player::Movement;
use greybox_scene::moment::Moment;
use greybox_scene::objects::Objects;

use crate::Animation;
use crate::records::{AnimatorFlags, ClipFlags, PlayerAnimator, PlayerAnimatorFlags as Flags};

/// More metres than this in one step are a teleport.
const LONGEST_STRIDE: Fixed = Fixed::const_from_int(2);
const NO_CLIP: u16 = PlayerAnimator::NO_CLIP;

impl Animation<'_> {
    /// Has each player animator choose its clip. A character knows how it has moved, and the speed
    /// of anything else is measured.
    #[gate(animation, player_animators)]
    pub fn follow_characters(
        &mut self,
        players: &Players,
        physics: &Physics,
        objects: &mut Objects,
    ) {
        let steps_a_second = Moment::SECOND / self.step.0;
        for index in 0..self.player_animators.len() {
            let own = &mut self.player_animators[index];
            if !own.flags.contains(Flags::ENABLED) || !objects.is_awake(own.object) {
                forget(own);
                continue;
            }
            let is_character = own.flags.contains(Flags::CHARACTER);
            let known = is_character.then(|| players.movement(physics, own.mover)).flatten();
            let movement = known.unwrap_or_else(|| measure(own, objects, steps_a_second));
            self.follow(index, &movement, objects);
        }
    }

    #[inline(always)]
    fn follow(&mut self, index: usize, movement: &Movement, objects: &Objects) {
        let own = &mut self.player_animators[index];
        own.speed += (movement.speed - own.speed).wrapping_mul(own.response);
        let begins_use = movement.interacting && !own.flags.contains(Flags::INTERACTING);
        own.flags.set(Flags::INTERACTING, movement.interacting);

        let animator = &self.animators[usize::from(own.animator)];
        let (now, flags) = (animator.blend.now, animator.flags);
        // What the script of the thing that was used has played comes first.
        let is_answered = || flags.contains(AnimatorFlags::CUED | AnimatorFlags::FRESH);
        // A script that has thrown a helpless player into the air keeps its clip.
        let is_staged = || movement.is_restrained && flags.contains(AnimatorFlags::CUED);
        let (clip, loops) = if begins_use && own.interact != NO_CLIP && !is_answered() {
            own.chosen = NO_CLIP;
            (own.interact, false)
        } else if movement.jumping && own.jump != NO_CLIP && !is_staged() {
            (own.jump, false)
        } else if movement.turning_round && own.quick_turn != NO_CLIP {
            (own.quick_turn, false)
        } else {
            (gait(own, movement), true)
        };
        if loops && now.clip != clip && self.makes_way(index, clip, movement) {
            return;
        }
        let is_looping =
            || now.clip == clip && flags.contains(AnimatorFlags::PLAYING) && now.loops.is_on();
        if core::mem::replace(&mut self.player_animators[index].chosen, clip) != clip
            && !(loops && is_looping())
        {
            self.play_own(index, clip, loops, objects);
        }
    }

    /// Whether the present clip stays, though the movement calls for the gait `wanted`.
    #[inline(never)]
    fn makes_way(&mut self, index: usize, wanted: u16, movement: &Movement) -> bool {
        let own = &mut self.player_animators[index];
        let animator = &self.animators[usize::from(own.animator)];
        let (now, flags) = (animator.blend.now, animator.flags);
        let is_cued = flags.contains(AnimatorFlags::CUED);
        if [own.idle, own.walk, own.run, own.back, own.jump].contains(&now.clip)
            || now.clip == own.quick_turn && !is_cued
        {
            return false;
        }
        if movement.has_respawned && !(is_cued && flags.contains(AnimatorFlags::FRESH)) {
            own.chosen = NO_CLIP;
            return false;
        }
        // Sliding to a halt is not moving off.
        let moves_off = movement.speed >= own.speed.max(own.walk_speed) && wanted != own.idle;
        if now.loops.is_on() {
            if is_cued && wanted == own.idle {
                own.chosen = own.idle;
            }
            return is_cued && !moves_off;
        }
        own.chosen = NO_CLIP;
        let returns = self.clips[usize::from(now.clip)].flags.contains(ClipFlags::RETURNS);
        let holds_pose = is_cued && !moves_off && (!returns || movement.is_restrained);
        flags.contains(AnimatorFlags::PLAYING) || holds_pose
    }

    #[inline(never)]
    fn play_own(&mut self, index: usize, clip: u16, loops: bool, objects: &Objects) {
        let PlayerAnimator { animator, fade, .. } = self.player_animators[index];
        self.play(animator.into(), clip.into(), fade, Some(loops), objects);
        self.animators[usize::from(animator)].flags.remove(AnimatorFlags::CUED);
    }

    /// Switches a player animator on, and ends any clip that it has made way for.
    pub(crate) fn hand_back(&mut self, index: usize, objects: &Objects) {
        let own = &mut self.player_animators[index];
        let is_cued = self.animators[usize::from(own.animator)].flags.contains(AnimatorFlags::CUED);
        if is_cued || !own.flags.contains(Flags::ENABLED) {
            own.flags.insert(Flags::ENABLED);
            own.chosen = own.idle;
            let idle = own.idle;
            self.play_own(index, idle, true, objects);
        }
    }
}

/// The looping clip for a movement.
#[inline(always)]
fn gait(own: &PlayerAnimator, movement: &Movement) -> u16 {
    let by_action = movement.is_player && own.flags.contains(Flags::RUNS_BY_ACTION);
    let runs = if by_action { movement.running } else { own.speed >= own.run_speed };
    if own.speed < own.walk_speed {
        own.idle
    } else if movement.backing && own.back != NO_CLIP {
        own.back
    } else if runs {
        own.run
    } else {
        own.walk
    }
}

#[inline(always)]
fn measure(own: &mut PlayerAnimator, objects: &mut Objects, steps_a_second: i32) -> Movement {
    let position = objects.world_position(own.mover);
    let way = position - core::mem::replace(&mut own.position, position);
    let stride = Vec3 { y: Fixed::ZERO, ..way }.length();
    let is_known = own.flags.contains(Flags::TRACKING) && stride < LONGEST_STRIDE;
    own.flags.insert(Flags::TRACKING);
    let speed = if is_known { stride * steps_a_second } else { own.speed };
    Movement { speed, ..Movement::default() }
}

pub(super) fn forget(own: &mut PlayerAnimator) {
    own.flags.remove(Flags::TRACKING | Flags::INTERACTING);
    (own.speed, own.chosen) = (Fixed::ZERO, NO_CLIP);
}
