//! Bodies that fall, slide, bounce and come to rest. They do not turn.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, dot, level_length, millimetres, mul, percent, shrink_all};
use greybox_pack::math::{Direction, Unit, Vec3, fraction};
use greybox_scene::objects::Objects;

use crate::Step;
use crate::collision::obstacles::{Obstacle, Obstacles};
use crate::collision::query::Filter;
use crate::collision::{Colliders, contact, half_bounds};
use crate::convex::Convex;
use crate::records::collider::{BodyFlags, ColliderFlags, ColliderId, RigidBody};

/// Metres a second, along each axis.
const FASTEST: Fixed = Fixed::from_bits(200 << 16);
/// A slower impact does not bounce, so that bouncing ends.
const SLOWEST_BOUNCE: Fixed = millimetres(700);
/// A body sleeps after it has been slower than this for that long.
const SLEEP_SPEED: Fixed = millimetres(50);
const SLEEP_SECONDS: Fixed = millimetres(400);
/// Rounding leaves gaps and overlaps this small, and they are let be.
const SLOP: Fixed = Fixed::from_bits(32);
/// How far an overlap is undone in one step.
const RECOVERY: Fixed = millimetres(10);
/// A body rests on what has a normal more upright than this.
const SUPPORTING: Unit = percent(50);

fn limited(Vec3 { x, y, z }: Vec3) -> Vec3 {
    let limit = |part: Fixed| part.clamp(-FASTEST, FASTEST);
    Vec3::new(limit(x), limit(y), limit(z))
}

pub(crate) fn set_velocity(body: &mut RigidBody, colliders: &mut Colliders, velocity: Vec3) {
    body.velocity = limited(velocity);
    wake(body, colliders);
}

/// An impulse is in kilogram metres a second.
pub fn add_impulse(body: &mut RigidBody, colliders: &mut Colliders, Vec3 { x, y, z }: Vec3) {
    let change = Vec3::new(
        x.saturating_div(body.mass),
        y.saturating_div(body.mass),
        z.saturating_div(body.mass),
    );
    set_velocity(body, colliders, body.velocity + limited(change));
}

pub(crate) fn wake(body: &mut RigidBody, colliders: &mut Colliders) {
    body.stillness = Fixed::ZERO;
    colliders.set_asleep(body.collider, false);
}

pub(crate) fn put_to_sleep(body: &mut RigidBody, colliders: &mut Colliders) {
    (body.velocity, body.stillness) = (Vec3::ZERO, Fixed::ZERO);
    colliders.set_asleep(body.collider, true);
}

/// The share that `own` has of the two masses.
fn share(own: Fixed, other: Fixed) -> Unit {
    fraction(own.to_bits() as u32, own.to_bits() as u32 + other.to_bits() as u32)
}

fn loose(bodies: &[RigidBody], collider: ColliderId) -> Option<usize> {
    let index = bodies.binary_search_by_key(&collider, |it| it.collider).ok()?;
    (!bodies[index].flags.contains(BodyFlags::KINEMATIC)).then_some(index)
}

/// A character has walked into a body, whose normal there is `normal`, wishing to move by `wish`.
pub(crate) fn push(
    bodies: &mut [RigidBody],
    colliders: &mut Colliders,
    collider: ColliderId,
    Direction([x, _, z]): Direction,
    wish: Vec3,
    strength: Fixed,
    step: Step,
) {
    let level = Vec3::from_bits([-x.to_bits(), 0, -z.to_bits()]).split();
    let (Some(index), Some((away, _))) = (loose(bodies, collider), level) else { return };
    let body = &mut bodies[index];
    let speed = mul(dot(wish, away) * step.rate, share(strength, body.mass));
    let gain = speed - dot(body.velocity, away);
    if gain > 0 {
        set_velocity(body, colliders, body.velocity + along(away, gain));
    }
}

/// They go first, so that what rides them or is in their way meets them where they end up.
#[gate(physics, bodies)]
pub(crate) fn move_kinematic(
    bodies: &[RigidBody],
    colliders: &Colliders,
    objects: &mut Objects,
    step: Step,
) {
    for body in bodies.iter().filter(|it| it.flags.contains(BodyFlags::KINEMATIC)) {
        let state = colliders.flags(body.collider) & (ColliderFlags::LIVE | ColliderFlags::ASLEEP);
        if state == ColliderFlags::LIVE && body.velocity != Vec3::ZERO {
            let position =
                objects.world_position(body.object) + shrink_all(body.velocity, step.length);
            objects.set_world_position(body.object, position);
        }
    }
}

#[gate(physics, bodies)]
pub(crate) fn move_loose(
    bodies: &mut [RigidBody],
    colliders: &mut Colliders,
    objects: &mut Objects,
    step: Step,
) {
    for index in 0..bodies.len() {
        let RigidBody { collider, support, .. } = bodies[index];
        let flags = colliders.flags(collider);
        if !flags.contains(ColliderFlags::LIVE)
            || bodies[index].flags.contains(BodyFlags::KINEMATIC)
        {
            continue;
        }
        if flags.contains(ColliderFlags::ASLEEP) {
            let calm = |id| colliders.flags(id) & (ColliderFlags::LIVE | ColliderFlags::CHANGED);
            let is_calm = |id| id == ColliderId::NONE || calm(id) == ColliderFlags::LIVE;
            if is_calm(collider) && is_calm(support) {
                continue;
            }
            wake(&mut bodies[index], colliders);
        }
        advance(index, bodies, colliders, objects, step);
    }
}

#[inline(never)]
fn advance(
    index: usize,
    bodies: &mut [RigidBody],
    colliders: &mut Colliders,
    objects: &mut Objects,
    step: Step,
) {
    let mut body = bodies[index];
    let gravity = shrink_all(colliders.settings.gravity, step.length).scaled(body.gravity_scale);
    body.velocity = limited(body.velocity + gravity);
    if body.drag > 0 {
        let loss = mul(body.drag, step.length).min(Fixed::ONE);
        body.velocity = body.velocity - body.velocity.scaled(loss);
    }
    let mut obstacles = Obstacles::new(SLOP * 8);
    survey(&body, colliders, objects, step, &mut obstacles);
    let mut travel = collide(&mut body, bodies, colliders, obstacles.all_mut(), gravity, step);
    if obstacles.forgotten < Fixed::MAX {
        travel = shortened(travel, obstacles.forgotten, colliders.shape(body.collider));
    }
    drop(obstacles);
    let has_moved = travel.abs().largest() > SLOP >> 2;
    if has_moved {
        let position = objects.world_position(body.object) + travel;
        colliders.drive(body.collider, position, travel, objects);
    }
    let is_slow = travel.abs().largest() < mul(SLEEP_SPEED, step.length);
    body.stillness =
        if is_slow { body.stillness + mul(Fixed::ONE, step.length) } else { Fixed::ZERO };
    body.stillness = body.stillness.min(SLEEP_SECONDS);
    let is_lost = colliders.shape(body.collider).origin.y < colliders.settings.bottom;
    if is_lost || body.stillness == SLEEP_SECONDS && body.flags.contains(BodyFlags::CAN_SLEEP) {
        put_to_sleep(&mut body, colliders);
    }
    bodies[index] = body;
}

fn survey(
    body: &RigidBody,
    colliders: &Colliders,
    objects: &Objects,
    step: Step,
    obstacles: &mut Obstacles,
) {
    let record = colliders.get(body.collider);
    if record.flags.contains(ColliderFlags::TRIGGER) {
        return;
    }
    let shape = colliders.shape(body.collider);
    let travel = shrink_all(body.velocity, step.length);
    let recovery = RECOVERY + colliders.shove(body.collider, objects);
    let range = level_length(travel) + travel.y.abs() + recovery;
    let reach = half_bounds(shape) + Vec3::splat(range);
    let window = colliders.window(shape.origin - reach, shape.origin + reach);
    colliders.gather(window, &Filter::blocking(record), objects, &mut |piece| {
        if let Some(contact) = contact::between(shape, piece.shape, range, -SLOP * 4) {
            let distance = contact.distance;
            let gap = if distance.abs() <= SLOP { Fixed::ZERO } else { distance.max(-recovery) };
            obstacles.add(piece.id, &contact, gap, colliders, objects);
        }
    });
    obstacles.drop_hidden(colliders, objects);
}

/// A fast body among many pieces stops before those that it could not keep track of. One that
/// touches as many still moves, by too little for its middle to pass through any.
#[cold]
fn shortened(travel: Vec3, room: Fixed, shape: &Convex) -> Vec3 {
    let half = half_bounds(shape);
    let room = room.max(half.x.min(half.y).min(half.z) >> 1);
    match travel.split() {
        Some((direction, length)) if length > room => along(direction, room),
        _ => travel,
    }
}

/// Returns how far the body moves, and leaves it the velocity that it has on arriving. `gravity` is
/// what that has gained in this step.
fn collide(
    body: &mut RigidBody,
    bodies: &mut [RigidBody],
    colliders: &mut Colliders,
    obstacles: &mut [Obstacle],
    gravity: Vec3,
    step: Step,
) -> Vec3 {
    let arriving = body.velocity;
    body.support = ColliderId::NONE;
    for round in 0..4 {
        let mut is_clear = true;
        for obstacle in obstacles.iter_mut() {
            let excess = -obstacle.gap * step.rate - dot(body.velocity, obstacle.normal);
            if excess <= SLOP {
                continue;
            }
            is_clear = false;
            body.velocity += along(obstacle.normal, excess);
            if round == 0 {
                let impact = Impact { arriving, gravity, excess, step };
                obstacle.rebound = Some(impact.strike(body, bodies, colliders, obstacle));
            }
        }
        if is_clear {
            break;
        }
    }
    let travel = keep_clear(shrink_all(body.velocity, step.length), obstacles);
    for &Obstacle { normal, piece, rebound, .. } in &*obstacles {
        let Some(speed) = rebound else { continue };
        let change = speed - dot(body.velocity, normal);
        body.velocity += along(normal, change);
        if change > SLOP && body.friction > 0 {
            let surface = surface_velocity(piece.collider, colliders, step);
            apply_friction(body, normal, surface, change, Unit::ONE);
        }
    }
    travel
}

/// A body's meeting with an obstacle, part of the way through a step.
struct Impact {
    /// The velocity that it began the step with, and how much of that was this step's gravity.
    arriving: Vec3,
    gravity: Vec3,
    /// How much of its speed has been taken, so that it ends the step against the obstacle.
    excess: Fixed,
    step: Step,
}

impl Impact {
    /// Returns the speed at which the body leaves the obstacle.
    #[inline(never)]
    fn strike(
        &self,
        body: &mut RigidBody,
        bodies: &mut [RigidBody],
        colliders: &mut Colliders,
        &Obstacle { normal, gap, piece, .. }: &Obstacle,
    ) -> Fixed {
        let surface = surface_velocity(piece.collider, colliders, self.step);
        let is_below = normal.0[1] > SUPPORTING;
        if is_below {
            body.support = piece.collider;
        }
        let is_body = colliders.flags(piece.collider).contains(ColliderFlags::BODY);
        // One that lies on the ground bears a load as the ground would.
        let other = (is_body.then(|| loose(bodies, piece.collider)).flatten())
            .filter(|&other| !is_below || bodies[other].support == ColliderId::NONE);
        let own_speed = dot(self.arriving, normal);
        let closing = dot(other.map_or(surface, |it| bodies[it].velocity), normal) - own_speed;
        let bounce = other.map_or(body.bounce, |other| body.bounce.max(bodies[other].bounce));
        let pressure = self.excess + gap.max(Fixed::ZERO) * self.step.rate;
        // The share of the step that is left after the impact.
        let left = || fraction(self.excess.to_bits() as u32, pressure.to_bits() as u32);
        let mut change = closing.max(Fixed::ZERO);
        if closing > SLOWEST_BOUNCE && bounce > 0 {
            // A step's velocity is that of its middle, and the next takes a whole step's gravity.
            let pull = if other.is_none() { -dot(self.gravity, normal) } else { Fixed::ZERO };
            let at_impact: Fixed = closing + (pull >> 1) - mul(pull, left());
            change += Fixed::max(at_impact * bounce + (pull >> 1), Fixed::ZERO);
        }
        if body.friction > 0 {
            apply_friction(body, normal, surface, pressure, left());
        }
        if let Some(other) = other.map(|it| &mut bodies[it]) {
            let passed_on = mul(change, share(body.mass, other.mass));
            other.velocity = limited(other.velocity - along(normal, passed_on));
            change -= passed_on;
            if passed_on > SLEEP_SPEED {
                wake(other, colliders);
            }
        }
        own_speed + change
    }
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
        let grip = pressure.saturating_mul(body.friction);
        let sticks = speed <= grip && share == Unit::ONE;
        let loss = if sticks { sliding } else { along(direction, mul(speed.min(grip), share)) };
        body.velocity = body.velocity - loss;
    }
}

/// In a sharp corner a few rounds do not satisfy every plane, so the move is cut short at the first.
fn keep_clear(mut travel: Vec3, obstacles: &[Obstacle]) -> Vec3 {
    for obstacle in obstacles {
        let (closing, room) = (-dot(travel, obstacle.normal), obstacle.gap.max(Fixed::ZERO));
        if closing > room + (SLOP >> 1) {
            travel = shrink_all(travel, fraction(room.to_bits() as u32, closing.to_bits() as u32));
        }
    }
    travel
}
