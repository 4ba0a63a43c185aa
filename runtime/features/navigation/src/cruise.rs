//! Steps that are all alike: straight on, at top speed, over one level region.
//!
//! Most steps are such, and working one out afresh takes three times as long as repeating it.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::mul;

use crate::agent;
use crate::mesh::{Mesh, holds, turned};
use crate::records::{Agent, AgentFlags, Cruise};

/// Starts a cruise, and says so, if nothing will change in the next `steps`.
#[inline(never)]
pub(crate) fn begin(agent: &mut Agent, mesh: &Mesh, steps: usize) -> bool {
    let steps = steps as i32;
    let Agent { speed, heading, push, place, .. } = *agent;
    let (region, left) = (&mesh.regions[place.region as usize], agent.left - speed * steps);
    let is_steady = speed == agent.top_speed
        && left > speed
        && agent.next != agent.end
        && agent.nearest != Fixed::MAX
        && !agent.flags.contains(AgentFlags::CHARACTER)
        && !agent::is_dropping(agent)
        && region.slope == [Fixed::ZERO; 2]
        && agent.position.y == region.height + agent.base_offset;
    if !is_steady
        || agent::is_on_last_leg(agent) && agent::must_brake(agent, left - agent.stopping_distance)
    {
        return false;
    }
    let stride = [mul(speed, heading[0]) + push[0], mul(speed, heading[1]) + push[1]];
    if !holds(region, [place.at[0] + stride[0] * steps, place.at[1] + stride[1] * steps]) {
        return false;
    }
    let in_world = turned(stride, mesh.surfaces[usize::from(agent.surface)].across);
    agent.cruise = Cruise { steps: steps as u32, stride, in_world };
    agent.flags.set(AgentFlags::ON_COURSE, push == [Fixed::ZERO; 2]);
    true
}

/// Takes a step, and gives what that adds to its object's X and Z.
#[inline(always)]
pub(crate) fn step(agent: &mut Agent) -> [Fixed; 2] {
    let Cruise { steps, stride, in_world } = agent.cruise;
    agent.cruise.steps = steps - 1;
    agent.place.at = [agent.place.at[0] + stride[0], agent.place.at[1] + stride[1]];
    agent.left -= agent.speed;
    in_world
}
