//! How agents keep out of each other.

use core::slice::Iter;

use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_scene::objects::Objects;

use crate::mesh::turned;
use crate::records::{Agent, AgentFlags as Flags, Surface};
use crate::search::SNAP;

/// Separation steering: how far the other agents push this one in each of the next steps, and how
/// many of them do.
#[inline(never)]
pub(crate) fn separation(
    agents: &[Agent],
    index: usize,
    surface: &Surface,
    objects: &Objects,
) -> ([Fixed; 2], i32) {
    let (own, mut push, mut count) = (&agents[index], Vec3::ZERO, 0);
    let (position, reach) = (own.position, own.radius * 4);
    let (mut others, corner) = (agents.iter(), [position.x - reach, position.z - reach]);
    while let Some(other) = next_near(&mut others, corner, reach * 2) {
        let (number, away) = (agents.len() - others.len() - 1, position - other.position);
        let apart = own.radius + other.radius;
        if number == index
            || square(away.x) + square(away.z) >= square(apart)
            || away.y.abs() > SNAP
            || !other.flags.contains(Flags::ENABLED | Flags::AVOIDS)
            || !objects.is_active(other.object)
        {
            continue;
        }
        // Two agents on the very same spot are pushed apart by their indices.
        let nudge = Fixed::from_bits(if index < number { -64 } else { 64 });
        let Some((direction, gap)) = Vec3::new(away.x + nudge, Fixed::ZERO, away.z).split() else {
            continue;
        };
        let Vec3 { x, z, .. } = direction.times((apart - gap).max(Fixed::ZERO) >> 2);
        // A little to one side, so that two who meet head on pass each other.
        push += Vec3::new(x - (z >> 1), Fixed::ZERO, z + (x >> 1));
        count += 1;
    }
    if count == 0 {
        return ([Fixed::ZERO; 2], 0);
    }
    let most = own.top_speed.max(own.radius >> 4);
    let push = [push.x.clamp(-most, most), push.z.clamp(-most, most)];
    (turned(push, [surface.across[0], -surface.across[1]]), count)
}

#[inline(always)]
fn square(length: Fixed) -> i64 {
    i64::from(length.to_bits()).pow(2)
}

/// The next agent within a square. Most are far away, so this loop keeps all it needs in registers.
#[inline(never)]
fn next_near<'a>(
    agents: &mut Iter<'a, Agent>,
    [x, z]: [Fixed; 2],
    side: Fixed,
) -> Option<&'a Agent> {
    let spans =
        |least: Fixed, at: Fixed| at.wrapping_sub(least).to_bits() as u32 <= side.to_bits() as u32;
    let mut rest = agents.clone();
    let found = rest.find(|it| spans(x, it.position.x) && spans(z, it.position.z));
    *agents = rest;
    found
}
