//! Agents, and their patrols, chases and flights.

use bytemuck::Zeroable;
use greybox_navigation::records::ai_behaviour::{self as records, AiBehaviour, Reaction};
use greybox_navigation::records::{Agent, AgentFlags as Flags};
use greybox_pack::ObjectId;
use greybox_pack::math::{Angle, Vec3};

use super::fields::{NavMeshAgent, PatrolMode, Stop};
use super::surface::Plan;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::document::Reference;
use crate::fixed;
use crate::scene::Context;
use crate::scene::hierarchy::Entry;

#[derive(Default)]
pub(crate) struct Agents {
    pub agents: Vec<Agent>,
    pub ai_behaviours: Vec<AiBehaviour>,
    pub patrol_stops: Vec<Vec3>,
    /// For each surface, the rectangles that its agents and their stops are on.
    pub homes: Vec<Vec<usize>>,
}

pub(crate) fn bake(context: Context, surfaces: &[Plan], diagnostics: &mut Diagnostics) -> Agents {
    let mut made = Agents { homes: vec![Vec::new(); surfaces.len()], ..Agents::default() };
    let mut placed = context.hierarchy.entries().iter().filter(|it| it.pool_root.is_none());
    let player = placed.find(|it| it.object.components.is_player()).map(|it| it.id);
    for entry in context.hierarchy.entries() {
        let components = &entry.object.components;
        let [patrol, chase, flee] = [
            components.patrol.as_ref().map(|it| &it.span),
            components.chase.as_ref().map(|it| &it.span),
            components.flee.as_ref().map(|it| &it.span),
        ];
        let outcome = match (&components.nav_mesh_agent, patrol.or(chase).or(flee)) {
            (Some(agent), ai_behaviour) => {
                add(context, entry, agent, surfaces, &mut made, diagnostics).and_then(|index| {
                    match ai_behaviour {
                        Some(_) => {
                            let surface = (index, &surfaces[index]);
                            add_ai_behaviour(
                                context,
                                entry,
                                agent,
                                player,
                                surface,
                                &mut made,
                                diagnostics,
                            )
                        }
                        None => Ok(()),
                    }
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
        diagnostics.take(outcome);
    }
    made
}

/// Gives the index of its surface.
fn add<'a>(
    context: Context<'a>,
    entry: &Entry<'a>,
    agent: &Spanned<NavMeshAgent>,
    surfaces: &[Plan],
    made: &mut Agents,
    diagnostics: &mut Diagnostics,
) -> Result<usize, Diagnostic> {
    let (name, components) = (&entry.object.name, &entry.object.components);
    let fail = |problem: &str, cure: &str| {
        Diagnostic::error(format!("the agent \"{name}\" {problem}")).at(&agent.span).cure(cure)
    };
    // The console walks it in its parent's space, which must therefore be the world's.
    let parent = entry.parent.map(|it| context.hierarchy.get(it));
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
        .map(|it| {
            context.hierarchy.find(it, "nav_mesh_surface", |it| it.nav_mesh_surface.is_some())
        })
        .transpose()?;
    let index = surfaces.iter().position(|it| named.is_none_or(|named| named.id == it.entry.id));
    let index = index.ok_or_else(|| fail("has no surface", "give an object a nav_mesh_surface"))?;
    let (surface, walker) = (&surfaces[index], components.character());
    let stated = agent.base_offset.or(walker.as_ref().map(|it| it.height / 2.0 - it.offset.y));
    let found = surface
        .find(entry.position() - glam::Vec3::Y * stated.unwrap_or(0.0))
        .filter(|_| entry.pool_root.is_none());
    made.homes[index].extend(found.map(|it| it.0));
    if entry.pool_root.is_none()
        && found.is_none_or(|(.., level)| level > surface.settings.cell_size)
    {
        let problem = Diagnostic::warning(format!("the agent \"{name}\" stands off its surface"))
            .at(&agent.span);
        diagnostics.push(
            problem.cure("move it onto the ground, and its radius away from walls and ledges"),
        );
    }
    let as_it_stands = found.map_or(0.0, |(_, ground, _)| entry.position().y - ground);
    let (rate, radius) =
        (context.ticks_per_second, agent.radius.unwrap_or(surface.settings.agent_radius));
    let mut flags = Flags::NEW;
    flags.set(Flags::ENABLED, agent.enabled);
    flags.set(Flags::CHARACTER, walker.is_some());
    flags.set(Flags::AVOIDS, radius > 0.0);
    made.agents.push(Agent {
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
    context: Context<'a>,
    entry: &Entry<'a>,
    agent: &NavMeshAgent,
    player: Option<ObjectId>,
    (surface_index, surface): (usize, &Plan),
    made: &mut Agents,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let (components, rate, hierarchy) =
        (&entry.object.components, context.ticks_per_second, context.hierarchy);
    let speed = |own: Option<f32>| fixed::number(own.unwrap_or(agent.speed) / rate);
    let mut ai_behaviour =
        AiBehaviour { object: entry.id, patrol_speed: speed(None), ..AiBehaviour::zeroed() };
    if let Some(patrol) = &components.patrol {
        let first = made.patrol_stops.len();
        for stop in &patrol.stops {
            let point = match &stop.value {
                Stop::Point(point) => *point,
                Stop::Object(name) => {
                    hierarchy.find_from(entry, name, "object", |_| true)?.position()
                }
            };
            match surface.find(point) {
                Some((home, ..)) => made.homes[surface_index].push(home),
                None => diagnostics.push(
                    Diagnostic::warning("the stop is off the agent's surface")
                        .at(&stop.span)
                        .cure("move it onto the ground"),
                ),
            }
            made.patrol_stops.push(fixed::vector(point));
        }
        ai_behaviour.stops = fixed::run_from(first, &made.patrol_stops);
        ai_behaviour.mode = match patrol.mode {
            PatrolMode::Loop => records::PatrolMode::LOOP,
            PatrolMode::PingPong => records::PatrolMode::PING_PONG,
            PatrolMode::Once => records::PatrolMode::ONCE,
        };
        (ai_behaviour.dwell_steps, ai_behaviour.patrol_speed) =
            ((patrol.dwell_seconds * rate) as u32, speed(patrol.speed));
    }
    let reaction = |target: &Option<Spanned<Reference>>,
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
        Ok(Reaction { target, interval: (interval * rate) as u16, range, speed: speed(own_speed) })
    };
    if let Some(it) = &components.chase {
        ai_behaviour.chase = reaction(
            &it.target,
            [it.range, it.give_up_range],
            it.speed,
            it.repath_interval,
            &it.span,
        )?;
        ai_behaviour.catch_distance = fixed::number(it.catch_distance);
    }
    if let Some(it) = &components.flee {
        ai_behaviour.flee = reaction(
            &it.target,
            [Some(it.range), it.safe_range],
            it.speed,
            it.repath_interval,
            &it.span,
        )?;
    }
    made.ai_behaviours.push(ai_behaviour);
    Ok(())
}
