//! Bodies that fall, slide, bounce and come to rest. They do not turn.

mod flight;
mod impact;

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, dot, millimetres, mul, shrink_all};
use greybox_pack::math::{Direction, Unit, Vec3, fraction};
use greybox_scene::objects::Objects;

use self::flight::Flight;
use crate::Step;
use crate::collision::surroundings::Surroundings;
use crate::collision::{Colliders, clamped};
use crate::records::collider::{BodyFlags, ColliderFlags, ColliderId, RigidBody};
use crate::records::neighbourhood::Neighbourhood;

/// Metres a second, along each axis.
const FASTEST: Fixed = Fixed::from_bits(200 << 16);
/// A body sleeps after it has been slower than this for that long.
const SLEEP_SPEED: Fixed = millimetres(50);
const SLEEP_SECONDS: Fixed = millimetres(400);
/// Rounding leaves gaps and overlaps this small, and they are let be.
const SLOP: Fixed = Fixed::from_bits(32);

#[inline(always)]
fn limited(velocity: Vec3) -> Vec3 {
    clamped(velocity, FASTEST)
}

/// An impulse is in kilogram metres a second.
pub fn add_impulse(body: &mut RigidBody, colliders: &mut Colliders, Vec3 { x, y, z }: Vec3) {
    let change = Vec3::new(
        x.saturating_div(body.mass),
        y.saturating_div(body.mass),
        z.saturating_div(body.mass),
    );
    body.velocity += clamped(change, FASTEST * 4);
    colliders.cap(&mut body.velocity, FASTEST);
    wake(body, colliders);
}

pub(crate) fn wake(body: &mut RigidBody, colliders: &mut Colliders) {
    body.stillness = Fixed::ZERO;
    body.flags.remove(BodyFlags::PUSHED);
    colliders.set_asleep(body.collider, false);
}

pub(crate) fn put_to_sleep(body: &mut RigidBody, colliders: &mut Colliders) {
    (body.velocity, body.stillness) = (Vec3::ZERO, Fixed::ZERO);
    body.flags.remove(BodyFlags::PUSHED);
    colliders.set_asleep(body.collider, true);
}

/// The share that `own` has of the two masses.
fn share(own: Fixed, other: Fixed) -> Unit {
    fraction(own.to_bits() as u32, own.to_bits() as u32 + other.to_bits() as u32)
}

/// The body that has this collider, unless nothing can push it.
fn loose(bodies: &mut [RigidBody], collider: ColliderId) -> Option<&mut RigidBody> {
    let index = bodies.binary_search_by_key(&collider, |it| it.collider).ok()?;
    Some(&mut bodies[index]).filter(|it| !it.flags.contains(BodyFlags::KINEMATIC))
}

/// The bodies before and after the one that is moving.
type Others<'o> = [&'o mut [RigidBody]; 2];

/// A character has walked into a body, whose normal there is `normal`, wishing to move by `wish`.
#[gate(physics, bodies)]
pub(crate) fn push(
    bodies: &mut [RigidBody],
    collider: ColliderId,
    Direction([x, _, z]): Direction,
    wish: Vec3,
    strength: Fixed,
    step: Step,
) {
    let level = Vec3::from_bits([-x.to_bits(), 0, -z.to_bits()]).split();
    let (Some(body), Some((away, _))) = (loose(bodies, collider), level) else { return };
    let speed = mul(dot(wish, away) * step.rate, share(strength, body.mass));
    let gain = speed - dot(body.velocity, away);
    if gain > 0 {
        body.velocity = limited(body.velocity + along(away, gain));
        body.flags.insert(BodyFlags::PUSHED);
    }
}

/// They go first, so that what rides them or is in their way meets them where they end up.
#[gate(physics, bodies)]
pub(crate) fn move_kinematic(
    bodies: &[RigidBody],
    colliders: &mut Colliders,
    objects: &mut Objects,
    step: Step,
) {
    for body in bodies.iter().filter(|it| it.flags.contains(BodyFlags::KINEMATIC)) {
        let state = colliders.flags(body.collider) & (ColliderFlags::LIVE | ColliderFlags::ASLEEP);
        if state == ColliderFlags::LIVE
            && body.velocity != Vec3::ZERO
            && !objects.is_asleep(body.object)
        {
            let travel = shrink_all(body.velocity, step.length);
            let position = colliders.destination(objects.world_position(body.object), travel);
            objects.set_world_position(body.object, position);
        }
    }
}

/// Returns how many have had their moves cut short, for the number of faces in their way.
#[gate(physics, bodies)]
pub(crate) fn move_loose(
    bodies: &mut [RigidBody],
    neighbourhoods: &mut [Neighbourhood],
    colliders: &mut Colliders,
    objects: &mut Objects,
    step: Step,
) -> u32 {
    let (mut cut_short, gravity) = (0, shrink_all(colliders.settings.gravity, step.length));
    for index in 0..bodies.len() {
        let (before, rest) = bodies.split_at_mut(index);
        let Some((body, after)) = rest.split_first_mut() else { break };
        let flags = colliders.flags(body.collider);
        if !flags.contains(ColliderFlags::LIVE) || body.flags.contains(BodyFlags::KINEMATIC) {
            continue;
        }
        if body.flags.contains(BodyFlags::PUSHED) {
            wake(body, colliders);
        } else if flags.contains(ColliderFlags::ASLEEP) {
            let calm = |id| colliders.flags(id) & (ColliderFlags::LIVE | ColliderFlags::CHANGED);
            let is_calm = |id| id == ColliderId::NONE || calm(id) == ColliderFlags::LIVE;
            if is_calm(body.collider) && is_calm(body.support) {
                continue;
            }
            wake(body, colliders);
        }
        // A far object waits here, so that it still learns of what has disturbed it.
        if objects.is_asleep(body.object) {
            continue;
        }
        let (others, neighbourhood) = (&mut [before, after], neighbourhoods.get_mut(index));
        cut_short +=
            u32::from(!advance(body, others, neighbourhood, colliders, objects, &gravity, step));
    }
    cut_short
}

/// False if its move has been cut short. `usual` is what gravity adds to a velocity in a step.
#[inline(never)]
fn advance(
    body: &mut RigidBody,
    others: &mut Others,
    neighbourhood: Option<&mut Neighbourhood>,
    colliders: &mut Colliders,
    objects: &mut Objects,
    usual: &Vec3,
    step: Step,
) -> bool {
    let gravity =
        if body.gravity_scale == Fixed::ONE { usual } else { &usual.scaled(body.gravity_scale) };
    body.velocity += *gravity;
    colliders.cap(&mut body.velocity, FASTEST);
    if body.drag.is_positive() {
        let loss = mul(body.drag, step.length).min(Fixed::ONE);
        body.velocity = body.velocity - body.velocity.scaled(loss);
    }
    let rides = colliders.is_dynamic(core::mem::replace(&mut body.support, ColliderId::NONE));
    let (travel, is_whole) = if colliders.flags(body.collider).contains(ColliderFlags::TRIGGER) {
        (shrink_all(body.velocity, step.length), true)
    } else {
        let around = Surroundings::new(body.collider, neighbourhood, colliders, objects);
        Flight { body, others, around, gravity, step }.fly(rides)
    };
    let distance = travel.longest();
    if distance > SLOP >> 2 {
        let position = colliders.destination(objects.world_position(body.object), travel);
        colliders.drive(body.collider, position, travel, objects);
    }
    let is_slow = distance < mul(SLEEP_SPEED, step.length);
    body.stillness =
        if is_slow { body.stillness + mul(Fixed::ONE, step.length) } else { Fixed::ZERO };
    body.stillness = body.stillness.min(SLEEP_SECONDS);
    let is_lost = colliders.shape(body.collider).origin.y < colliders.settings.bottom;
    if is_lost || body.stillness == SLEEP_SECONDS && body.flags.contains(BodyFlags::CAN_SLEEP) {
        put_to_sleep(body, colliders);
    }
    is_whole
}
