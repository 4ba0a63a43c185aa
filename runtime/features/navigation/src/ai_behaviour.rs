//! Patrolling, chasing and fleeing.

use greybox_gate::gate;
use greybox_pack::arithmetic::level_length;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId, Switch};
use greybox_perception::Perception;
use greybox_scene::component::range_of;
use greybox_scene::objects::Objects;

use crate::mesh::{Mesh, coarse, distance, to_surface};
use crate::records::ai_behaviour::{Activity, AiBehaviour, PatrolMode, Reaction};
use crate::records::{Agent, AgentFlags, PathStatus};
use crate::{Navigation, agent};

/// Each AI behaviour makes its decisions once in this many steps.
pub(crate) const INTERVAL: u32 = 4;

/// What one turn of an AI behaviour has to tell scripts.
#[derive(Default)]
pub struct Decision {
    pub(crate) activity: Option<Activity>,
    pub(crate) caught: Option<ObjectId>,
}

impl Navigation<'_> {
    #[gate(navigation, ai_behaviours)]
    pub(crate) fn think(
        &mut self,
        index: usize,
        perception: &Perception,
        objects: &mut Objects,
    ) -> Decision {
        let (own, mut decision) = (&mut self.ai_behaviours[index], Decision::default());
        // Its agent has the same index, unless an earlier agent has no AI behaviour.
        let is_alongside = self.agents[index].object == own.object;
        let agent = if is_alongside { index } else { range_of(self.agents, own.object).start };
        let agent = &mut self.agents[agent];
        let flags = agent.flags & (AgentFlags::ENABLED | AgentFlags::MANUAL | AgentFlags::NEW);
        if flags != AgentFlags::ENABLED
            || !objects.is_awake(own.object)
            || !agent::is_on_surface(agent)
        {
            own.has_caught = Switch::OFF;
            return decision;
        }
        let mut find_target = |reaction: &Reaction, activity| {
            let range = reaction.range[usize::from(own.activity == activity)];
            (range > 0).then(|| find_target(reaction, range, agent, perception, objects)).flatten()
        };
        let triggered = find_target(&own.flee, Activity::FLEE).map(|it| (Activity::FLEE, it));
        let triggered = triggered
            .or_else(|| find_target(&own.chase, Activity::CHASE).map(|it| (Activity::CHASE, it)));
        let activity = triggered.map_or_else(|| unprovoked_activity(own, agent), |it| it.0);
        if activity != own.activity {
            if own.activity == Activity::IDLE {
                own.home = agent.position;
            }
            (own.activity, own.wait, own.has_caught, decision.activity) =
                (activity, 0, Switch::OFF, Some(activity));
            agent::halt(agent);
        }
        own.wait = own.wait.saturating_sub(INTERVAL);
        match triggered {
            Some((Activity::CHASE, (target, known))) => {
                let is_near =
                    gap(agent.position, objects.world_position(target)) <= own.catch_distance;
                let is_new = !own.has_caught.is_on() || own.caught != target;
                decision.caught = (is_near && is_new).then_some(target);
                (own.has_caught, own.caught) = (is_near.into(), target);
                if is_near {
                    agent::halt(agent);
                } else if own.wait == 0 {
                    (own.wait, agent.top_speed) = (own.chase.interval.into(), own.chase.speed);
                    agent::send(agent, known);
                }
            }
            Some((_, (_, threat))) if own.wait == 0 => {
                (own.wait, agent.top_speed) = (own.flee.interval.into(), own.flee.speed);
                agent::send(agent, flee_destination(&self.mesh, agent, threat, own.flee.range[1]));
            }
            None if activity != Activity::IDLE && !agent::is_busy(agent) => {
                walk_to_next_stop(own, agent, self.stops)
            }
            _ => {}
        }
        decision
    }

    /// A script has taken the agent over, so its chase catches afresh when it goes on. Its own turns
    /// are too far apart to notice a short interruption.
    pub(crate) fn interrupt_chase(&mut self, object: ObjectId) {
        for own in range_of(self.ai_behaviours, object) {
            self.ai_behaviours[own].has_caught = Switch::OFF;
        }
    }
}

fn gap(a: Vec3, b: Vec3) -> Fixed {
    // An origin may be at the feet or at the waist.
    level_length(a - b).max((a.y - b.y).abs() - Fixed::ONE)
}

/// The object to chase or flee now, and where it is believed to be.
#[inline(never)]
fn find_target(
    reaction: &Reaction,
    range: Fixed,
    agent: &Agent,
    perception: &Perception,
    objects: &mut Objects,
) -> Option<(ObjectId, Vec3)> {
    let found = match perception.perceiver_of(agent.object) {
        Some(perceiver) => perception.known(perceiver, reaction.target.some()),
        None => reaction.target.some().map(|target| (target, objects.world_position(target))),
    };
    found.filter(|&(target, position)| {
        objects.is_active(target) && gap(agent.position, position) <= range
    })
}

fn unprovoked_activity(own: &AiBehaviour, agent: &Agent) -> Activity {
    let is_home = own.activity == Activity::RETURN
        && agent.status != PathStatus::NONE
        && !agent::is_busy(agent);
    match own.activity {
        _ if own.stops.count > 0
            && !(own.mode == PatrolMode::ONCE && own.progress == own.stops.count) =>
        {
            Activity::PATROL
        }
        Activity::IDLE | Activity::PATROL => Activity::IDLE,
        _ if is_home => Activity::IDLE,
        _ => Activity::RETURN,
    }
}

/// The agent is standing: it has either no order yet, or has come as near to its stop as it can.
#[inline(never)]
fn walk_to_next_stop(own: &mut AiBehaviour, agent: &mut Agent, stops: &[Vec3]) {
    let count = own.stops.count;
    if own.activity == Activity::PATROL && agent.status != PathStatus::NONE {
        let round = match own.mode {
            PatrolMode::LOOP => count,
            PatrolMode::PING_PONG => (2 * count - 2).max(1),
            _ => count + 1,
        };
        (own.progress, own.wait) = ((own.progress + 1) % round, own.dwell_steps);
        agent::halt(agent);
    } else if own.wait == 0 {
        let stop =
            || if own.progress < count { own.progress } else { 2 * count - 2 - own.progress };
        agent.top_speed = own.patrol_speed;
        agent::send(
            agent,
            if own.activity == Activity::PATROL {
                stops[usize::from(own.stops.first + stop())]
            } else {
                own.home
            },
        );
    }
}

/// Of the straight runs in eight directions, the end that is farthest from the threat.
#[inline(never)]
fn flee_destination(mesh: &Mesh, agent: &Agent, threat: Vec3, range: Fixed) -> Vec3 {
    let surface = &mesh.surfaces[usize::from(agent.surface)];
    let (from, threat) = (coarse(agent.place.at), coarse(to_surface(surface, threat)));
    let [reach, _] = coarse([range.min(Fixed::from_bits(8 << 16)); 2]);
    let ways = [[4, 0], [3, 3], [0, 4], [-3, 3], [-4, 0], [-3, -3], [0, -4], [3, -3]];
    let ends = ways.iter().map(|[x, z]| {
        mesh.walk_line(agent.place.region, from, [from[0] + x * reach / 4, from[1] + z * reach / 4])
            .0
    });
    // The start of the run counts too, or it would run past the threat.
    let safety = |end: [i32; 2]| {
        distance(end, threat)
            + 2 * distance([0, 1].map(|axis| (3 * from[axis] + end[axis]) / 4), threat)
    };
    mesh.to_world(surface, ends.max_by_key(|end| safety(coarse(end.at))).unwrap_or(agent.place))
}
