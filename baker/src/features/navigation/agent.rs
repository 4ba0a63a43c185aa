//! Agents, and their patrols, chases and flights.

use bytemuck::Zeroable;
use greybox_pack::ai_behaviour::{self as records, AiBehaviour, Urge};
use greybox_pack::math::Angle;
use greybox_pack::navigation::{Agent, AgentFlags as Flags};
use greybox_pack::object::ObjectId;

use super::fields::{NavMeshAgent, PatrolMode, Stop};
use super::surface::Plan;
use crate::diagnostic::{Diagnostic, Span, Spanned};
use crate::document::Reference;
use crate::features::physics::character;
use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// Adds to `homes`, for each surface, the rectangles that its agents and their stops are on.
pub fn bake<'a>(bake: &mut Bake<'a>, surfaces: &[Plan], homes: &mut [Vec<usize>]) {
    let mut placed = bake.hierarchy.entries().iter().filter(|it| it.pool_root.is_none());
    let player = placed.find(|it| it.object.components.is_player()).map(|it| it.id);
    for entry in bake.hierarchy.entries() {
        let components = &entry.object.components;
        let [patrol, chase, flee] = [
            components.patrol.as_ref().map(|it| &it.span),
            components.chase.as_ref().map(|it| &it.span),
            components.flee.as_ref().map(|it| &it.span),
        ];
        let outcome = match (&components.nav_mesh_agent, patrol.or(chase).or(flee)) {
            (Some(agent), ai_behaviour) => {
                add(bake, entry, agent, surfaces, homes).and_then(|surface| match ai_behaviour {
                    Some(_) => {
                        let (homes, surface) = (&mut homes[surface], &surfaces[surface]);
                        add_ai_behaviour(bake, entry, agent, player, surface, homes)
                    }
                    None => Ok(()),
                })
            }
            (None, Some(span)) => Err(Diagnostic::error(format!(
                "\"{}\" has no nav_mesh_agent to do its walking",
                entry.object.name
            ))
            .at(span)
            .cure("add one")),
            (None, None) => Ok(()),
        };
        bake.diagnostics.take(outcome);
    }
}

/// Gives the index of its surface.
fn add<'a>(
    bake: &mut Bake<'a>,
    entry: &Entry<'a>,
    agent: &Spanned<NavMeshAgent>,
    surfaces: &[Plan],
    homes: &mut [Vec<usize>],
) -> Result<usize, Diagnostic> {
    let (name, components) = (&entry.object.name, &entry.object.components);
    let fail = |problem: &str, cure: &str| {
        Diagnostic::error(format!("the agent \"{name}\" {problem}")).at(&agent.span).cure(cure)
    };
    // The console walks it in its parent's space, which must therefore be the world's.
    let parent = entry.parent.map(|it| bake.hierarchy.get(it));
    if parent.is_some_and(|it| !it.is_static || it.world != glam::DAffine3::IDENTITY) {
        let cure = "make it a root object, or keep its parent static and at the origin";
        return Err(fail("has a parent that is moved", cure));
    }
    if components.is_player() || components.rigid_body.is_some() {
        return Err(fail("is a player or a rigid body too", "remove one of the two"));
    }
    let named = agent
        .surface
        .as_ref()
        .map(|it| bake.hierarchy.find(it, "nav_mesh_surface", |it| it.nav_mesh_surface.is_some()))
        .transpose()?;
    let index = surfaces.iter().position(|it| named.is_none_or(|named| named.id == it.entry.id));
    let index = index.ok_or_else(|| fail("has no surface", "give an object a nav_mesh_surface"))?;
    let (surface, walker) = (&surfaces[index], character::of(components));
    let stated = agent.base_offset.or(walker.as_ref().map(|it| it.height / 2.0 - it.offset.y));
    let found = surface
        .find(entry.position() - glam::Vec3::Y * stated.unwrap_or(0.0))
        .filter(|_| entry.pool_root.is_none());
    homes[index].extend(found.map(|it| it.0));
    if entry.pool_root.is_none()
        && found.is_none_or(|(.., level)| level > surface.settings.cell_size)
    {
        let problem = Diagnostic::warning(format!("the agent \"{name}\" stands off its surface"))
            .at(&agent.span);
        bake.diagnostics.push(
            problem.cure("move it onto the ground, and its radius away from walls and ledges"),
        );
    }
    let as_it_stands = found.map_or(0.0, |(_, ground, _)| entry.position().y - ground);
    let (rate, radius) =
        (bake.ticks_per_second, agent.radius.unwrap_or(surface.settings.agent_radius));
    let mut flags = Flags::NEW;
    flags.set(Flags::ENABLED, agent.enabled);
    flags.set(Flags::CHARACTER, walker.is_some());
    flags.set(Flags::AVOIDS, radius > 0.0);
    bake.sections.agents.push(Agent {
        object: entry.id,
        flags,
        surface: index as u16,
        top_speed: fixed::number(agent.speed / rate),
        acceleration: fixed::number(if agent.acceleration == 0.0 {
            2.0
        } else {
            (agent.acceleration / rate / rate).max(2e-5)
        }),
        stopping_distance: fixed::number(agent.stopping_distance),
        radius: fixed::number(radius),
        base_offset: fixed::number(stated.unwrap_or(
            if as_it_stands < surface.settings.cell_height { 0.0 } else { as_it_stands },
        )),
        turn: Angle::from_degrees(fixed::number(if agent.rotate_to_velocity {
            agent.turn_speed / rate
        } else {
            0.0
        })),
        ..Agent::zeroed()
    });
    Ok(index)
}

fn add_ai_behaviour<'a>(
    bake: &mut Bake<'a>,
    entry: &Entry<'a>,
    agent: &NavMeshAgent,
    player: Option<ObjectId>,
    surface: &Plan,
    homes: &mut Vec<usize>,
) -> Result<(), Diagnostic> {
    let (components, rate, hierarchy) =
        (&entry.object.components, bake.ticks_per_second, bake.hierarchy);
    let speed = |own: Option<f32>| fixed::number(own.unwrap_or(agent.speed) / rate);
    let mut ai_behaviour =
        AiBehaviour { object: entry.id, patrol_speed: speed(None), ..AiBehaviour::zeroed() };
    if let Some(patrol) = &components.patrol {
        let first = bake.sections.patrol_stops.len();
        for stop in &patrol.stops {
            let point = match &stop.value {
                Stop::Point(point) => *point,
                Stop::Object(name) => {
                    hierarchy.find_from(entry, name, "object", |_| true)?.position()
                }
            };
            match surface.find(point) {
                Some((home, ..)) => homes.push(home),
                None => bake.diagnostics.push(
                    Diagnostic::warning("the stop is off the agent's surface")
                        .at(&stop.span)
                        .cure("move it onto the ground"),
                ),
            }
            bake.sections.patrol_stops.push(fixed::vector(point));
        }
        ai_behaviour.stops = fixed::run_from(first, &bake.sections.patrol_stops);
        ai_behaviour.mode = match patrol.mode {
            PatrolMode::Loop => records::PatrolMode::LOOP,
            PatrolMode::PingPong => records::PatrolMode::PING_PONG,
            PatrolMode::Once => records::PatrolMode::ONCE,
        };
        (ai_behaviour.dwell_steps, ai_behaviour.patrol_speed) =
            ((patrol.dwell_seconds * rate) as u32, speed(patrol.speed));
    }
    let urge = |target: &Option<Spanned<Reference>>,
                [start, end]: [Option<f32>; 2],
                own_speed,
                interval: f32,
                span: &Span| {
        let start = start.unwrap_or(if components.perceiver.is_some() { 1000.0 } else { 8.0 });
        if end.is_some_and(|end| end < start) {
            return Err(Diagnostic::error("the range at which it ends is out of range")
                .at(span)
                .cure(format!("make it at least {start}, at which it begins")));
        }
        let target = match target {
            Some(name) if components.perceiver.is_some() => {
                hierarchy
                    .find_from(entry, name, "perceivable", |it| {
                        it.perceivable.is_some() || it.is_player()
                    })?
                    .id
            }
            Some(name) => hierarchy.find_from(entry, name, "object", |_| true)?.id,
            None if components.perceiver.is_some() => ObjectId::NONE,
            None => player.ok_or_else(|| {
                Diagnostic::error("the scene has no player to be its target")
                    .at(span)
                    .cure("name a \"target\"")
            })?,
        };
        let range = [start, end.unwrap_or(1.5 * start)].map(fixed::number);
        Ok(Urge { target, interval: (interval * rate) as u16, range, speed: speed(own_speed) })
    };
    if let Some(it) = &components.chase {
        ai_behaviour.chase =
            urge(&it.target, [it.range, it.give_up_range], it.speed, it.repath_interval, &it.span)?;
        ai_behaviour.catch_distance = fixed::number(it.catch_distance);
    }
    if let Some(it) = &components.flee {
        ai_behaviour.flee = urge(
            &it.target,
            [Some(it.range), it.safe_range],
            it.speed,
            it.repath_interval,
            &it.span,
        )?;
    }
    bake.sections.ai_behaviours.push(ai_behaviour);
    Ok(())
}
