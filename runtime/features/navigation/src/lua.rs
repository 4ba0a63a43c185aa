//! The `NavMesh` table, and what scripts hear from agents.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::mul;
use greybox_physics::Step;
use greybox_scene::Scene;
use greybox_scene::component::range_of;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, give_vec3, new_vec3, optional_ranged, point_argument, ranged_argument,
};
use greybox_scripting::objects::Callback;
use greybox_scripting::{ScriptHost, notify};

use crate::mesh::{coarse, distance, metres, to_surface};
use crate::records::ai_behaviour::Activity;
use crate::records::{Agent, AgentFlags, PathStatus, Place};
use crate::{Event, Navigation, SNAP, agent};

lua_table! {
    /// Agents, and the surfaces that they walk on. `on` is a surface or one of its agents; by default
    /// the scene's first surface. A path's status is `"complete"`, `"partial"` or `"unreachable"`.
    pub enum NavMesh as "NavMesh" {
        /// Sends an agent to a point. Its patrol, chase or flight waits until `OnArrived`.
        fn SetDestination(agent: "GameObject", point: "Vector3");
        /// Makes an agent stand, until it is sent somewhere or resumed.
        fn Stop(agent: "GameObject");
        /// Hands an agent back to its patrol, chase or flight. A chase then catches afresh.
        fn Resume(agent: "GameObject");
        /// The status of an agent's path, or `"pending"` while that is searched for, or `"none"`.
        fn GetStatus(agent: "GameObject") -> "string";
        /// The metres along its path that an agent has yet to go.
        fn GetRemainingDistance(agent: "GameObject") -> "number";
        /// An agent's present speed, in metres a second.
        fn GetSpeed(agent: "GameObject") -> "number";
        /// Sets an agent's top speed, until its patrol, chase or flight sets its own.
        fn SetSpeed(agent: "GameObject", speed: "number");
        /// Sets how many metres short of its destination an agent stops.
        fn SetStoppingDistance(agent: "GameObject", distance: "number");
        /// A disabled agent leaves its object alone.
        fn SetEnabled(agent: "GameObject", enabled: "boolean");
        /// `"idle"`, `"patrol"`, `"chase"`, `"flee"` or `"return"`.
        fn GetActivity(agent: "GameObject") -> "string";
        /// Searches at once, however long that takes. Gives the corners from the start on, and the
        /// status.
        fn FindPath(from: "Vector3", to: "Vector3", on: "GameObject?") -> "Vector3[]", "string";
        /// The point of the surface that is nearest, within `range` metres or 2.
        fn NearestPoint(point: "Vector3", range: "number?", on: "GameObject?") -> "Vector3?";
        /// Whether an agent could walk straight from one point to the other, and how far it would get.
        fn CanWalk(from: "Vector3", to: "Vector3", on: "GameObject?") -> "boolean", "Vector3?";
        /// Closes or opens a `navigation_modifier` of the type `door`.
        fn SetBlocked(door: "GameObject", blocked: "boolean");
        /// That door's switch.
        fn IsBlocked(door: "GameObject") -> "boolean";
    }
}

/// What a whole search is taken to cost, for catching endless loops.
const SEARCH_CYCLES: u32 = 50_000;

/// Serves a function of `NavMesh`.
#[gate(navigation, NavMesh)]
pub fn call(
    navigation: &mut Navigation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: NavMesh,
) -> Result<u32> {
    match function {
        NavMesh::FindPath | NavMesh::NearestPoint | NavMesh::CanWalk => {
            query(navigation, scene, vm, function)
        }
        NavMesh::SetBlocked | NavMesh::IsBlocked => {
            let door = scene.component_argument(
                vm,
                "navigation_modifier of the type door",
                navigation.mesh.doors,
            )?;
            if function == NavMesh::IsBlocked {
                return vm.give(Value::boolean(door.is_closed != 0));
            }
            door.is_closed = vm.boolean_argument(1)?.into();
            Ok(0)
        }
        _ => direct(navigation, scene, vm, function),
    }
}

fn direct(
    navigation: &mut Navigation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: NavMesh,
) -> Result<u32> {
    let step = Step::new(scene.time.ticks_per_second);
    let it = scene.component_argument(vm, "nav_mesh_agent", navigation.agents)?;
    match function {
        NavMesh::SetDestination => {
            agent::send(it, point_argument(vm, 1)?);
            it.flags.insert(AgentFlags::MANUAL);
        }
        NavMesh::Stop | NavMesh::Resume => {
            agent::halt(it);
            it.flags.set(AgentFlags::MANUAL, function == NavMesh::Stop);
        }
        NavMesh::GetStatus => return give_word(vm, PathStatus::WORDS[usize::from(it.status.0)]),
        NavMesh::GetRemainingDistance => return vm.give(Value::from_fixed(remaining(it))),
        NavMesh::GetSpeed => return vm.give(Value::from_fixed(it.speed * step.rate)),
        NavMesh::SetSpeed => it.top_speed = mul(ranged_argument(vm, 1, 0, 50)?, step.length),
        NavMesh::SetStoppingDistance => {
            (it.stopping_distance, it.cruise.steps) = (ranged_argument(vm, 1, 0, 100)?, 0);
        }
        NavMesh::SetEnabled => it.flags.set(AgentFlags::ENABLED, vm.boolean_argument(1)?),
        _ => {
            let (object, ai_behaviours) = (it.object, &*navigation.ai_behaviours);
            let activity = range_of(ai_behaviours, object)
                .next()
                .map_or(Activity::IDLE, |it| ai_behaviours[it].activity);
            return give_word(vm, Activity::WORDS[usize::from(activity.0)]);
        }
    }
    if it.flags & (AgentFlags::ENABLED | AgentFlags::MANUAL) != AgentFlags::ENABLED {
        let object = it.object;
        navigation.interrupt_chase(object);
    }
    Ok(0)
}

fn remaining(agent: &Agent) -> Fixed {
    let ahead = &agent.path[agent.next.into()..agent.end.into()];
    agent::length(coarse(agent.place.at), ahead) + agent.beyond
}

#[inline(never)]
fn query(
    navigation: &mut Navigation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: NavMesh,
) -> Result<u32> {
    let (from, index) = (point_argument(vm, 0)?, surface_argument(navigation, scene, vm, 2)?);
    navigation.follow_doors(&scene.objects);
    vm.charge(SEARCH_CYCLES)?;
    let (mesh, surface) = (&navigation.mesh, &navigation.mesh.surfaces[index]);
    if function == NavMesh::NearestPoint {
        let range = optional_ranged(vm, 1, 0, 500)?.unwrap_or(SNAP * 2);
        return match mesh.nearest(surface, from, range) {
            Some(place) => give_vec3(vm, mesh.to_world(surface, place)),
            None => vm.give(Value::NIL),
        };
    }
    let to = point_argument(vm, 1)?;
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
    navigation.finish_search(&mut scene.objects);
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

fn surface_argument(
    navigation: &Navigation,
    scene: &Scene,
    vm: &mut Vm,
    index: u32,
) -> Result<usize> {
    let found = match vm.optional(index, |vm, index| scene.object_argument(vm, index))? {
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

/// Tells the agent's scripts.
#[inline(never)]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, event: Event) {
    let (Event::Acted(object, _) | Event::Arrived(object, _)) = event;
    if game.scene().roster.behaviours_of(object).is_empty() {
        return;
    }
    let mut notify_of_word = |game: &mut _, callback, word: &str| {
        // With a full heap the word is nil, and the script's next allocation reports that.
        let word = vm.new_string(word.as_bytes()).unwrap_or(Value::NIL);
        notify(game, vm, object, callback, &[word]);
    };
    match event {
        Event::Arrived(_, status) => {
            notify_of_word(game, Callback::OnArrived, PathStatus::WORDS[usize::from(status.0)])
        }
        Event::Acted(_, decision) => {
            if let Some(activity) = decision.activity {
                notify_of_word(
                    game,
                    Callback::OnActivityChanged,
                    Activity::WORDS[usize::from(activity.0)],
                );
            }
            if let Some(target) = decision.caught {
                let target = game.scene().handle(target);
                notify(game, vm, object, Callback::OnCatch, &[target]);
            }
        }
    }
}
