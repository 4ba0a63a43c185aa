//! One agent's step along its path.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{millimetres, mul};
use greybox_pack::math::{Angle, Direction, Quat, Vec3};
use greybox_physics::{Physics, character};
use greybox_scene::objects::Objects;

use crate::mesh::{Mesh, Point, coarse, distance, metres, to_surface, turned};
use crate::place_of;
use crate::records::{Agent, AgentFlags as Flags, NO_REGION, PathStatus, Surface, Waypoint};
use crate::search::SNAP;

/// With no headway for this many steps, it plans again.
const PATIENCE: u32 = 45;
/// The most that it climbs or falls in a step, besides what its speed adds.
const CLIMB: Fixed = millimetres(40);

pub(crate) fn is_on_surface(agent: &Agent) -> bool {
    agent.place.region != u32::from(NO_REGION)
}

pub(crate) fn is_dropping(agent: &Agent) -> bool {
    agent.next < agent.end && agent.path[usize::from(agent.next)].is_landing != 0
}

/// Whether it has a path to walk, or is waiting for one.
pub(crate) fn is_busy(agent: &Agent) -> bool {
    agent.next < agent.end || agent.flags.contains(Flags::ASKING)
}

/// Asks for a path to `destination`. The agent keeps to its old path until that is found.
pub(crate) fn send(agent: &mut Agent, destination: Vec3) {
    (agent.destination, agent.status) = (destination, PathStatus::PENDING);
    agent.flags.insert(Flags::ASKING);
}

/// Stops the agent, which still finishes a drop that it has begun.
pub(crate) fn halt(agent: &mut Agent) {
    agent.end = agent.next + u16::from(is_dropping(agent));
    agent.cruise.steps = 0;
    (agent.status, agent.steps_waited, agent.beyond) = (PathStatus::NONE, 0, Fixed::ZERO);
    agent.flags.remove(Flags::ASKING | Flags::CUT_SHORT);
}

pub(crate) fn take_path(agent: &mut Agent, path: &[Waypoint], status: PathStatus) {
    let count = agent.path.iter_mut().zip(path).map(|(own, new)| *own = *new).count();
    (agent.next, agent.end, agent.status) = (0, count as u16, status);
    (agent.nearest, agent.steps_stuck, agent.cruise.steps) = (Fixed::MAX, 0, 0);
    agent.flags.set(Flags::CUT_SHORT, count < path.len());
    (agent.steps_waited, agent.beyond) = (0, Fixed::ZERO);
    if count < path.len() {
        agent.beyond = length(path[count - 1].point.map(i32::from), &path[count..]);
    }
}

/// The metres from a point through each of the corners.
#[inline(never)]
pub(crate) fn length(mut from: Point, corners: &[Waypoint]) -> Fixed {
    let mut total = 0;
    for corner in corners {
        let to = corner.point.map(i32::from);
        total += distance(core::mem::replace(&mut from, to), to);
    }
    metres(total as i32)
}

/// Finds the agent again after something else has moved its object.
#[inline(never)]
pub(crate) fn follow_object(agent: &mut Agent, mesh: &Mesh, objects: &mut Objects) {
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
pub(crate) fn walk(agent: &mut Agent, mesh: &Mesh) -> bool {
    let ([x, z], push) = (agent.place.at, agent.push);
    let is_moving = agent.next != agent.end;
    let (mut stride, mut left) = (Fixed::ZERO, agent.left);
    if is_moving {
        let (speed, acceleration) = (agent.speed, agent.acceleration);
        let mut slows = speed > agent.top_speed;
        if is_on_last_leg(agent) {
            left -= agent.stopping_distance;
            slows |= must_brake(agent, left);
        }
        let speed = if slows {
            (speed - acceleration).max(acceleration.min(agent.top_speed))
        } else {
            (speed + acceleration).min(agent.top_speed)
        };
        stride = speed.min(left).max(Fixed::ZERO);
        (agent.speed, agent.left) = (speed, agent.left - stride);
    } else {
        agent.speed = Fixed::ZERO;
    }
    let to = [x + mul(stride, agent.heading[0]), z + mul(stride, agent.heading[1])];
    if is_dropping(agent) {
        fall(agent, mesh, to);
    } else {
        mesh.slide(&mut agent.place, [to[0] + push[0], to[1] + push[1]]);
    }
    is_moving && left <= stride && reach_waypoint(agent)
}

/// Whether it is too fast to stop within `room`.
#[inline(always)]
pub(crate) fn must_brake(agent: &Agent, room: Fixed) -> bool {
    i64::from(agent.speed.to_bits()).pow(2)
        > 2 * i64::from(room.to_bits()) * i64::from(agent.acceleration.to_bits())
}

#[inline(always)]
pub(crate) fn is_on_last_leg(agent: &Agent) -> bool {
    agent.next + 1 == agent.end && !agent.flags.contains(Flags::CUT_SHORT) && !is_dropping(agent)
}

/// Works out the way to the next waypoint afresh, since walls and the crowd turn it aside. Says
/// whether it has come to the end of its path.
#[inline(never)]
pub(crate) fn aim(agent: &mut Agent, surface: &Surface, steps: u32) -> bool {
    let ([x, z], [to_x, to_z]) = (agent.place.at, place_of(agent.path[usize::from(agent.next)]).at);
    let way = Vec3::new(to_x - x, Fixed::ZERO, to_z - z);
    let (Direction([across, _, along]), length) =
        way.split().unwrap_or((Direction::X, Fixed::ZERO));
    (agent.heading, agent.left) = ([across, along], length);
    let is_crowded = agent.push != [Fixed::ZERO; 2] && !is_dropping(agent);
    if (is_crowded || agent.nearest == Fixed::MAX)
        && length > agent.stopping_distance.min(SNAP / 16)
    {
        let [x, z] = turned([way.x, way.z], surface.across);
        agent.wanted_yaw = Angle::towards(-x.to_bits(), -z.to_bits());
    }
    if length < agent.nearest {
        (agent.nearest, agent.steps_stuck) = (length - agent.speed, 0);
    } else if agent.top_speed > 0 {
        agent.steps_stuck += steps;
    }
    let is_stuck = agent.steps_stuck > PATIENCE;
    // Where others have the place, next to them is as near as it can get.
    if is_crowded && length < agent.radius * if is_stuck && is_on_last_leg(agent) { 6 } else { 1 } {
        return reach_waypoint(agent);
    }
    if is_stuck {
        agent.steps_stuck = 0;
        agent.flags.insert(Flags::ASKING);
    }
    false
}

/// Moves an agent that is dropping off a ledge, and hands it to the lower region at the ledge. That
/// is about halfway, since both ends of a drop keep the same clearance from it.
#[cold]
fn fall(agent: &mut Agent, mesh: &Mesh, to: [Fixed; 2]) {
    let above = &mesh.regions[agent.place.region as usize];
    let beyond =
        |axis: usize| (to[axis] - metres(above.max[axis])).max(metres(above.min[axis]) - to[axis]);
    agent.place.at = to;
    if beyond(0).max(beyond(1)) > agent.left {
        agent.place.region = agent.path[usize::from(agent.next)].region.into();
    }
}

#[inline(never)]
fn reach_waypoint(agent: &mut Agent) -> bool {
    // Rounding must not leave it on the near side of a corner.
    let waypoint = place_of(agent.path[usize::from(agent.next)]);
    let gap = distance(coarse(waypoint.at), coarse(agent.place.at));
    if gap <= 2 || is_dropping(agent) {
        agent.place = waypoint;
    } else if agent.left == 0 && agent.push == [Fixed::ZERO; 2] {
        // Something has held it back since it last aimed.
        return false;
    }
    (agent.next, agent.nearest, agent.steps_stuck) = (agent.next + 1, Fixed::MAX, 0);
    if agent.next == agent.end && agent.flags.contains(Flags::CUT_SHORT) {
        agent.flags.insert(Flags::ASKING);
    }
    !is_busy(agent) && agent.status != PathStatus::NONE
}

/// Where its object should now be. It eases up and down steps.
#[inline(always)]
pub(crate) fn stand(agent: &Agent, mesh: &Mesh, surface: &Surface) -> Vec3 {
    let ground = mesh.to_world(surface, agent.place);
    let most = CLIMB + agent.speed * 2;
    Vec3 {
        y: agent.position.y + (ground.y + agent.base_offset - agent.position.y).clamp(-most, most),
        ..ground
    }
}

/// Moves its object there, and turns it a step towards the way that it wants to face.
#[inline(always)]
pub(crate) fn put(agent: &mut Agent, position: Vec3, physics: &mut Physics, objects: &mut Objects) {
    if position != agent.position {
        let is_simple =
            !agent.flags.contains(Flags::CHARACTER) && objects.parent(agent.object).is_none();
        match is_simple.then(|| objects.lend_position(agent.object)).flatten() {
            Some(own) => (*own, agent.position) = (position, position),
            None => move_object(agent, position, physics, objects),
        }
    }
    if agent.yaw != agent.wanted_yaw && agent.turn.0 != 0 {
        face(agent, objects);
    }
}

#[inline(never)]
fn move_object(agent: &mut Agent, position: Vec3, physics: &mut Physics, objects: &mut Objects) {
    match physics.character_mut(agent.object) {
        Some(own) => {
            let motion = Vec3 { y: Fixed::ZERO, ..position - agent.position };
            character::request_move(own, motion);
            agent.position += motion;
        }
        None => {
            objects.set_world_position(agent.object, position);
            agent.position = objects.world_position(agent.object);
        }
    }
}

#[inline(never)]
fn face(agent: &mut Agent, objects: &mut Objects) {
    agent.yaw =
        agent.yaw + Angle((agent.wanted_yaw - agent.yaw).0.clamp(-agent.turn.0, agent.turn.0));
    objects.set_rotation(agent.object, Quat::about(Direction::Y, agent.yaw));
}

/// Takes up the way that the object faces, which a script may have changed while it stood.
#[inline(never)]
pub(crate) fn read_yaw(agent: &mut Agent, objects: &mut Objects) {
    let [x, _, z] = objects.world(agent.object).axes.0[2].0;
    agent.yaw = Angle::towards(x.to_bits(), z.to_bits());
    agent.wanted_yaw = agent.yaw;
}
