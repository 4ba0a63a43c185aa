//! What a body's obstacles do to its velocity: they stop it, rub it and throw it back.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{
    along, dot, millimetres, mul, percent, saturating_times, shrink_all,
};
use greybox_pack::math::{Direction, Unit, Vec3, fraction};

use super::{Others, SLEEP_SPEED, SLOP, limited, loose, share};
use crate::Step;
use crate::collision::Colliders;
use crate::collision::obstacles::Obstacle;
use crate::records::collider::{BodyFlags, ColliderFlags, ColliderId, RigidBody};

/// A slower impact does not bounce, so that bouncing ends.
const SLOWEST_BOUNCE: Fixed = millimetres(700);
/// A body rests on what has a normal more upright than this.
const SUPPORTING: Unit = percent(50);

/// A body's meeting with its obstacles, in a `part` of a step.
pub(super) struct Collision<'c, 'p> {
    pub(super) colliders: &'c Colliders<'p>,
    /// What its velocity has gained in this step.
    pub(super) gravity: &'c Vec3,
    pub(super) step: Step,
    pub(super) part: Step,
}

impl Collision<'_, '_> {
    /// Returns how far the body moves, and whether a script would hear of what it bounces off.
    /// Leaves it the velocity that it has on arriving.
    #[inline(never)]
    pub(super) fn resolve(
        &self,
        body: &mut RigidBody,
        others: &mut Others,
        obstacles: &mut [Obstacle],
    ) -> (Vec3, bool) {
        let (arriving, mut is_clear) = (body.velocity, false);
        for round in 0..4 {
            is_clear = true;
            for obstacle in obstacles.iter_mut() {
                let excess = -obstacle.gap * self.part.rate - dot(body.velocity, obstacle.normal);
                if excess <= SLOP {
                    continue;
                }
                is_clear = false;
                body.velocity += along(obstacle.normal, excess);
                if round == 0 {
                    obstacle.rebound = Some(self.strike(body, others, obstacle, arriving, excess));
                }
            }
            if is_clear {
                break;
            }
        }
        let mut travel = shrink_all(body.velocity, self.part.length);
        if !is_clear {
            travel = keep_clear(travel, obstacles);
        }
        let mut bounced_off = ColliderFlags::empty();
        for obstacle in &*obstacles {
            let Some(speed) = obstacle.rebound else { continue };
            let (normal, collider) = (obstacle.normal, obstacle.piece.collider);
            let change = speed - dot(body.velocity, normal);
            body.velocity += along(normal, change);
            if change > SLOP && body.friction.is_positive() {
                let surface = surface_velocity(collider, self.colliders, self.step);
                apply_friction(body, normal, surface, change, Unit::ONE);
            }
            if speed > SLEEP_SPEED {
                bounced_off |= self.colliders.flags(collider) | self.colliders.flags(body.collider);
            }
        }
        (travel, bounced_off.contains(ColliderFlags::LISTENS))
    }

    /// Returns the speed at which the body leaves the obstacle. `excess` is how much of its speed
    /// has been taken, so that it ends the step against it.
    #[inline(always)]
    fn strike(
        &self,
        body: &mut RigidBody,
        [before, after]: &mut Others,
        obstacle: &Obstacle,
        arriving: Vec3,
        excess: Fixed,
    ) -> Fixed {
        let (normal, collider) = (obstacle.normal, obstacle.piece.collider);
        let surface = surface_velocity(collider, self.colliders, self.step);
        let is_below = normal.0[1] > SUPPORTING;
        if is_below {
            body.support = collider;
        }
        let is_body = self.colliders.flags(collider).contains(ColliderFlags::BODY);
        let others = if collider < body.collider { before } else { after };
        // One that lies on the ground bears a load as the ground would.
        let other = (is_body.then(|| loose(others, collider)).flatten())
            .filter(|other| !is_below || other.support == ColliderId::NONE);
        let (its_velocity, its_bounce) =
            other.as_ref().map_or((surface, Fixed::ZERO), |it| (it.velocity, it.bounce));
        let own_speed = dot(arriving, normal);
        let (closing, bounce) =
            (dot(its_velocity, normal) - own_speed, body.bounce.max(its_bounce));
        let pressure = excess + obstacle.gap.max(Fixed::ZERO) * self.part.rate;
        // The share of the step that is left after the impact.
        let left = || fraction(excess.to_bits() as u32, pressure.to_bits() as u32);
        let mut change = closing.max(Fixed::ZERO);
        if closing > SLOWEST_BOUNCE && bounce.is_positive() {
            // A step's velocity is that of its middle, and the next takes a whole step's gravity.
            let pull = if other.is_none() { -dot(*self.gravity, normal) } else { Fixed::ZERO };
            let at_impact: Fixed = closing + (pull >> 1) - mul(pull, left());
            change += Fixed::max(at_impact * bounce + (pull >> 1), Fixed::ZERO);
        }
        if body.friction.is_positive() {
            apply_friction(body, normal, surface, pressure, left());
        }
        if let Some(other) = other {
            change -= pass_on(change, normal, body.mass, other);
        }
        own_speed + change
    }
}

/// Gives a body that one of this `mass` has run into its share of the change of speed, and returns
/// that share.
#[inline(never)]
fn pass_on(change: Fixed, normal: Direction, mass: Fixed, other: &mut RigidBody) -> Fixed {
    let passed_on = mul(change, share(mass, other.mass));
    other.velocity = limited(other.velocity - along(normal, passed_on));
    if passed_on > SLEEP_SPEED {
        other.flags.insert(BodyFlags::PUSHED);
    }
    passed_on
}

#[inline(always)]
fn surface_velocity(collider: ColliderId, colliders: &Colliders, step: Step) -> Vec3 {
    if !colliders.flags(collider).contains(ColliderFlags::CHANGED) {
        return Vec3::ZERO;
    }
    let Vec3 { x, y, z } = limited(colliders.shift(collider));
    limited(Vec3::new(x * step.rate, y * step.rate, z * step.rate))
}

/// Applies a `share` of the friction against a surface that moves at `surface`, for a contact that
/// changes the body's speed by `pressure`.
#[inline(never)]
fn apply_friction(
    body: &mut RigidBody,
    normal: Direction,
    surface: Vec3,
    pressure: Fixed,
    share: Unit,
) {
    let relative = body.velocity - surface;
    let sliding = relative - along(normal, dot(relative, normal));
    if let Some((direction, speed)) = sliding.split() {
        let grip = saturating_times(pressure, body.friction);
        let sticks = speed <= grip && share == Unit::ONE;
        let loss = if sticks { sliding } else { along(direction, mul(speed.min(grip), share)) };
        body.velocity = body.velocity - loss;
    }
}

/// In a sharp corner a few rounds do not satisfy every plane, so the move is cut short at the first.
#[inline(never)]
fn keep_clear(mut travel: Vec3, obstacles: &[Obstacle]) -> Vec3 {
    for obstacle in obstacles {
        let (closing, room) = (-dot(travel, obstacle.normal), obstacle.gap.max(Fixed::ZERO));
        if closing > room + (SLOP >> 1) {
            travel = shrink_all(travel, fraction(room.to_bits() as u32, closing.to_bits() as u32));
        }
    }
    travel
}
