//! The `NavMesh` table.

use greybox_pack::Fixed;
use greybox_pack::ai_behaviour::Activity;
use greybox_pack::api::NavMesh;
use greybox_pack::navigation::{Agent, AgentFlags, PathStatus, Place};
use greybox_script::{Result, Value, Vm};
use greybox_sim::collision::math::mul;
use greybox_sim::component::range_of;
use greybox_sim::navigation::mesh::{coarse, distance, metres, to_surface};
use greybox_sim::navigation::{SNAP, agent};

use super::ranges::{optional_ranged, ranged_vector_argument};
use super::{give_vec3, new_vec3, ranged_argument};
use crate::game::Game;

const REACH: i16 = greybox_pack::limits::WORLD_REACH as i16;
/// What a whole search is taken to cost, for catching endless loops.
const SEARCH_CYCLES: u32 = 50_000;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: NavMesh) -> Result<u32> {
    match function {
        NavMesh::FindPath | NavMesh::NearestPoint | NavMesh::CanWalk => query(game, vm, function),
        NavMesh::SetBlocked | NavMesh::IsBlocked => {
            let door =
                game.component_argument(vm, "navigation_modifier of the type door", |game| {
                    game.world.navigation.mesh.doors
                })?;
            if function == NavMesh::IsBlocked {
                return vm.give(Value::boolean(door.is_closed != 0));
            }
            door.is_closed = vm.boolean_argument(1)?.into();
            Ok(0)
        }
        _ => direct(game, vm, function),
    }
}

fn direct(game: &mut Game, vm: &mut Vm, function: NavMesh) -> Result<u32> {
    let step = game.world.physics.step;
    let it = game.component_argument(vm, "nav_mesh_agent", |game| game.world.navigation.agents)?;
    match function {
        NavMesh::SetDestination => {
            agent::send(it, ranged_vector_argument(vm, 1, -REACH, REACH)?);
            it.flags.insert(AgentFlags::MANUAL);
        }
        NavMesh::Stop | NavMesh::Resume => {
            agent::halt(it);
            it.flags.set(AgentFlags::MANUAL, function == NavMesh::Stop);
        }
        NavMesh::GetStatus => return give_word(vm, PathStatus::WORDS[usize::from(it.status.0)]),
        NavMesh::GetRemainingDistance => return vm.give(Value::fraction(remaining(it))),
        NavMesh::GetSpeed => return vm.give(Value::fraction(it.speed * step.rate)),
        NavMesh::SetSpeed => it.top_speed = mul(ranged_argument(vm, 1, 0, 50)?, step.length),
        NavMesh::SetStoppingDistance => it.stopping_distance = ranged_argument(vm, 1, 0, 100)?,
        NavMesh::SetEnabled => it.flags.set(AgentFlags::ENABLED, vm.boolean_argument(1)?),
        _ => {
            let (object, ai_behaviours) = (it.object, &*game.world.navigation.ai_behaviours);
            let activity = range_of(ai_behaviours, object)
                .next()
                .map_or(Activity::IDLE, |it| ai_behaviours[it].activity);
            return give_word(vm, Activity::WORDS[usize::from(activity.0)]);
        }
    }
    Ok(0)
}

fn remaining(agent: &Agent) -> Fixed {
    let (mut from, mut total) = (coarse(agent.place.at), 0);
    for waypoint in &agent.path[agent.next.into()..agent.end.into()] {
        let to = waypoint.point.map(i32::from);
        total += distance(core::mem::replace(&mut from, to), to);
    }
    metres(total as i32)
}

#[inline(never)]
fn query(game: &mut Game, vm: &mut Vm, function: NavMesh) -> Result<u32> {
    let (from, index) =
        (ranged_vector_argument(vm, 0, -REACH, REACH)?, surface_argument(game, vm, 2)?);
    let navigation = &mut game.world.navigation;
    navigation.follow_doors(&game.world.objects);
    vm.charge(SEARCH_CYCLES)?;
    let (mesh, surface) = (&navigation.mesh, &navigation.mesh.surfaces[index]);
    if function == NavMesh::NearestPoint {
        let range = optional_ranged(vm, 1, 0, 500)?.unwrap_or(SNAP * 2);
        return match mesh.nearest(surface, from, range) {
            Some(place) => give_vec3(vm, mesh.to_world(surface, place)),
            None => vm.give(Value::NIL),
        };
    }
    let to = ranged_vector_argument(vm, 1, -REACH, REACH)?;
    if function == NavMesh::CanWalk {
        let Some(Place { at, region }) = mesh.nearest(surface, from, SNAP) else {
            return vm.give(Value::FALSE);
        };
        let (start, goal) = (coarse(at), coarse(to_surface(surface, to)));
        // A far goal is brought nearer along the line, so that the products fit.
        let shift = (distance(start, goal) >> 15).checked_ilog2().map_or(0, |bits| bits + 1);
        let (end, _) = mesh.walk_line(
            region,
            start,
            [0, 1].map(|axis| start[axis] + ((goal[axis] - start[axis]) >> shift)),
        );
        let is_clear = coarse(end.at) == goal
            && metres(mesh.nearest_in(surface, end.region, end.at, to.y).1 as i32) < SNAP / 2;
        let end = new_vec3(vm, mesh.to_world(surface, end))?;
        return vm.give_all(&[Value::boolean(is_clear), end]);
    }
    let (status, corners) = navigation.find_path(index, from, to);
    let list = vm.new_table(0, 0)?;
    for (number, corner) in (1..).zip(corners) {
        // The list must stay among the values that are kept alive.
        vm.remember(list.value());
        let corner = new_vec3(vm, corner)?;
        vm.set(list, Value::integer(number), corner)?;
    }
    let status = vm.new_string(PathStatus::WORDS[usize::from(status.0)].as_bytes())?;
    vm.give_all(&[list.value(), status])
}

fn surface_argument(game: &Game, vm: &mut Vm, index: u32) -> Result<usize> {
    let navigation = &game.world.navigation;
    let found = match vm.optional(index, |vm, index| game.object_argument(vm, index))? {
        None => navigation.mesh.surfaces.first().map(|_| 0),
        Some(object) => match range_of(navigation.agents, object).next() {
            Some(agent) => Some(navigation.agents[agent].surface.into()),
            None => navigation.mesh.surfaces.iter().position(|it| it.object == object),
        },
    };
    found.ok_or_else(|| vm.bad_argument(index, "there is no such nav_mesh_surface", &[]))
}

fn give_word(vm: &mut Vm, word: &str) -> Result<u32> {
    vm.new_string(word.as_bytes()).and_then(|word| vm.give(word))
}
