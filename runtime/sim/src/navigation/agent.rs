//! One agent's step along its path.

use greybox_pack::Fixed;
use greybox_pack::math::{Angle, Direction, Quat, Vec3};
use greybox_pack::navigation::{
    Agent, AgentFlags as Flags, NO_REGION, PathStatus, Surface, Waypoint,
};

use super::mesh::{Mesh, metres, to_surface, turned};
use super::place_of;
use super::search::SNAP;
use crate::collision::math::{level_length, millimetres, mul};
use crate::objects::Objects;

/// With no headway for this many steps, it plans again.
const PATIENCE: u32 = 45;
/// The most that it climbs or falls in a step, besides what its speed adds.
const CLIMB: Fixed = millimetres(40);

pub fn is_on_surface(agent: &Agent) -> bool {
    agent.place.region != u32::from(NO_REGION)
}

pub fn is_dropping(agent: &Agent) -> bool {
    agent.next < agent.end && agent.path[usize::from(agent.next)].is_landing != 0
}

/// It has somewhere to go.
pub fn is_busy(agent: &Agent) -> bool {
    agent.next < agent.end || agent.flags.contains(Flags::ASKING)
}

/// It keeps to its old path until the new one is found.
pub fn send(agent: &mut Agent, destination: Vec3) {
    (agent.destination, agent.status) = (destination, PathStatus::PENDING);
    agent.flags.insert(Flags::ASKING);
}

/// A drop that has begun is finished.
pub fn halt(agent: &mut Agent) {
    agent.end = agent.next + u16::from(is_dropping(agent));
    agent.status = PathStatus::NONE;
    agent.flags.remove(Flags::ASKING | Flags::CUT_SHORT);
}

pub fn take_path(agent: &mut Agent, path: &[Waypoint], status: PathStatus) {
    let count = agent.path.iter_mut().zip(path).map(|(own, new)| *own = *new).count();
    (agent.next, agent.end, agent.status) = (0, count as u16, status);
    (agent.nearest, agent.steps_stuck) = (Fixed::MAX, 0);
    agent.flags.set(Flags::CUT_SHORT, count < path.len());
}

/// Finds the agent again after something else has moved its object.
#[inline(never)]
pub fn follow_object(agent: &mut Agent, mesh: &Mesh, objects: &mut Objects) {
    let (surface, position) =
        (&mesh.surfaces[usize::from(agent.surface)], objects.world_position(agent.object));
    let before = core::mem::replace(&mut agent.position, position);
    let is_near = !agent.flags.contains(Flags::NEW)
        && is_on_surface(agent)
        && (position - before).abs().largest() < SNAP / 2;
    if is_near && is_dropping(agent) {
        agent.place.at = to_surface(surface, position);
    } else if is_near {
        mesh.slide(&mut agent.place, to_surface(surface, position));
    } else {
        let feet = Vec3 { y: position.y.saturating_sub(agent.base_offset), ..position };
        agent.place.region = NO_REGION.into();
        agent.place = mesh.nearest(surface, feet, SNAP).unwrap_or(agent.place);
        agent.flags.set(Flags::ASKING, is_busy(agent));
        agent.flags.remove(Flags::NEW);
        agent.end = agent.next;
    }
}

/// Moves `agent.place`. Says whether it has come to the end of its path.
#[inline(always)]
pub fn walk(agent: &mut Agent, mesh: &Mesh, surface: &Surface, may_turn: bool) -> bool {
    let [x, z] = agent.place.at;
    if agent.next == agent.end {
        agent.speed = Fixed::ZERO;
        mesh.slide(&mut agent.place, [x + agent.push[0], z + agent.push[1]]);
        return false;
    }
    let waypoint = agent.path[usize::from(agent.next) % Agent::WAYPOINTS];
    let target = place_of(waypoint);
    let way = Vec3::new(target.at[0] - x, Fixed::ZERO, target.at[1] - z);
    let (direction, length) = way.split().unwrap_or((Direction::X, Fixed::ZERO));
    let is_last = agent.next + 1 == agent.end
        && !agent.flags.contains(Flags::CUT_SHORT)
        && waypoint.is_landing == 0;
    let left = if is_last { length - agent.stopping_distance } else { length };
    let brakes = is_last
        && agent.speed.wrapping_mul(agent.speed) >> 1 > left.saturating_mul(agent.acceleration);
    agent.speed = match brakes || agent.speed > agent.top_speed {
        true => (agent.speed - agent.acceleration).max(agent.acceleration.min(agent.top_speed)),
        false => (agent.speed + agent.acceleration).min(agent.top_speed),
    };
    let stride = agent.speed.min(left).max(Fixed::ZERO);
    if (may_turn || agent.nearest == Fixed::MAX) && stride > 0 {
        let [x, z] = turned([way.x, way.z], surface.across);
        agent.wanted_yaw = Angle::towards(-x.to_bits(), -z.to_bits());
    }
    let to = [x + mul(stride, direction.0[0]), z + mul(stride, direction.0[2])];
    if waypoint.is_landing != 0 {
        fall(agent, mesh, waypoint, to, length);
    } else {
        mesh.slide(&mut agent.place, [to[0] + agent.push[0], to[1] + agent.push[1]]);
    }
    let is_crowded = agent.push != [Fixed::ZERO; 2] && waypoint.is_landing == 0;
    if left <= agent.speed || is_crowded && left < agent.radius {
        if stride == length && !is_crowded {
            agent.place = target;
        }
        return reach_waypoint(agent);
    }
    if length < agent.nearest {
        (agent.nearest, agent.steps_stuck) = (length - (agent.speed >> 2), 0);
        return false;
    }
    agent.steps_stuck += u32::from(agent.top_speed > 0);
    agent.steps_stuck > PATIENCE
        && give_way(agent, is_last && is_crowded && left < agent.radius * 6)
}

/// The ledge is about halfway, since both ends keep the same clearance from it.
#[cold]
fn fall(agent: &mut Agent, mesh: &Mesh, landing: Waypoint, to: [Fixed; 2], left: Fixed) {
    let above = &mesh.regions[agent.place.region as usize];
    let beyond =
        |axis: usize| (to[axis] - metres(above.max[axis])).max(metres(above.min[axis]) - to[axis]);
    agent.place.at = to;
    if beyond(0).max(beyond(1)) > left {
        agent.place.region = landing.region.into();
    }
}

#[inline(never)]
fn reach_waypoint(agent: &mut Agent) -> bool {
    (agent.next, agent.nearest) = (agent.next + 1, Fixed::MAX);
    if agent.next == agent.end && agent.flags.contains(Flags::CUT_SHORT) {
        agent.flags.insert(Flags::ASKING);
    }
    !is_busy(agent) && agent.status != PathStatus::NONE
}

/// Where others have the destination, next to them is as near as it can get.
#[cold]
fn give_way(agent: &mut Agent, is_as_near_as_it_gets: bool) -> bool {
    agent.steps_stuck = 0;
    if is_as_near_as_it_gets {
        return reach_waypoint(agent);
    }
    agent.flags.insert(Flags::ASKING);
    false
}

/// Where its object should now be. It eases up and down steps.
#[inline(always)]
pub fn stand(agent: &Agent, mesh: &Mesh, surface: &Surface) -> Vec3 {
    let ground = mesh.to_world(surface, agent.place);
    let most = CLIMB + agent.speed * 2;
    Vec3 {
        y: agent.position.y + (ground.y + agent.base_offset - agent.position.y).clamp(-most, most),
        ..ground
    }
}

#[inline(never)]
pub fn face(agent: &mut Agent, objects: &mut Objects) {
    agent.yaw =
        agent.yaw + Angle((agent.wanted_yaw - agent.yaw).0.clamp(-agent.turn.0, agent.turn.0));
    objects.set_rotation(agent.object, Quat::about(Direction::Y, agent.yaw));
}

/// Takes up the way that the object faces, which a script may have changed while it stood.
#[inline(never)]
pub fn take_bearing(agent: &mut Agent, objects: &mut Objects) {
    let [x, _, z] = objects.world(agent.object).axes.0[2].0;
    agent.yaw = Angle::towards(x.to_bits(), z.to_bits());
    agent.wanted_yaw = agent.yaw;
}

/// How far the others move this one in each of the next steps.
#[inline(never)]
pub fn crowding(
    agents: &[Agent],
    index: usize,
    surface: &Surface,
    objects: &Objects,
) -> [Fixed; 2] {
    let (own, mut push) = (&agents[index], Vec3::ZERO);
    let (position, reach) = (own.position, own.radius * 4);
    for (number, other) in agents.iter().enumerate() {
        if position.x.wrapping_sub(other.position.x).wrapping_abs() > reach
            || position.z.wrapping_sub(other.position.z).wrapping_abs() > reach
            || number == index
        {
            continue;
        }
        let mut away = position - other.position;
        let overlap = own.radius + other.radius - level_length(away);
        if overlap <= 0
            || away.y.abs() > SNAP
            || !other.flags.contains(Flags::ENABLED | Flags::AVOIDS)
            || !objects.is_active(other.object)
        {
            continue;
        }
        // Two on one spot part by their order.
        (away.x, away.y) =
            (away.x + Fixed::from_bits(if index < number { -64 } else { 64 }), Fixed::ZERO);
        let Vec3 { x, z, .. } =
            away.split().map_or(Vec3::ZERO, |(direction, _)| direction.times(overlap >> 2));
        // A little to one side, so that two who meet head on pass each other.
        push += Vec3::new(x - (z >> 1), Fixed::ZERO, z + (x >> 1));
    }
    let most = own.top_speed.max(own.radius >> 4);
    turned(
        [push.x.clamp(-most, most), push.z.clamp(-most, most)],
        [surface.across[0], -surface.across[1]],
    )
}
