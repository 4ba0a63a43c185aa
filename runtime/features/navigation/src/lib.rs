//! Paths over baked surfaces, and the agents that walk them.

#![no_std]
#![forbid(unsafe_code)]

mod agent;
mod ai_behaviour;
mod crowd;
mod cruise;
mod events;
mod funnel;
pub mod lua;
mod mesh;
pub mod records;
mod search;

use greybox_pack::math::Vec3;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::Physics;
use greybox_scene::component;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::{Limit, Overflows};

pub use crate::events::{Cursor, Event};
use crate::mesh::{Mesh, metres};
use crate::records::ai_behaviour::AiBehaviour;
use crate::records::{
    Agent, AgentFlags as Flags, Door, NavigationSections, PathStatus, Place, Waypoint,
};
use crate::search::{SNAP, Search};

greybox_scene::components!(Agent, AiBehaviour, Door);

/// An agent works out its separation from others, and its heading, once in this many steps.
const STEERING_INTERVAL: usize = 4;
/// What it takes to give an agent its path.
const HANDOVER_CYCLES: i32 = 1500;
/// What it takes to aim an agent out of its turn.
const AIM_CYCLES: i32 = 1200;
/// What it takes to steer an agent away from one that it overlaps.
const PUSH_CYCLES: i32 = 1200;

/// A scene's surfaces and agents, and the one path search that they share.
pub struct Navigation<'a> {
    pub(crate) mesh: Mesh<'a>,
    /// Sorted by object.
    pub agents: &'a mut [Agent],
    pub(crate) ai_behaviours: &'a mut [AiBehaviour],
    stops: &'a [Vec3],
    search: Search<'a>,
    /// The agent that the search is for, or was last for.
    requester: usize,
    /// The destination that the search under way is for.
    sought: Option<Vec3>,
    search_cycles: i32,
    /// Zero, or what the last step's searching took beyond its share.
    debt: i32,
    /// What this step's steering has taken beyond the usual.
    extra_cycles: i32,
    pub(crate) steps: u32,
    patience: u32,
    /// Whether an agent has been marked [`Flags::FAILED`] since the last step.
    has_failures: bool,
    overflows: &'a dyn Overflows,
}

#[inline(always)]
pub(crate) fn place_of(waypoint: Waypoint) -> Place {
    Place {
        at: [metres(waypoint.point[0]), metres(waypoint.point[1])],
        region: waypoint.region.into(),
    }
}

impl<'a> Navigation<'a> {
    /// From a loaded pack.
    pub fn new(sections: NavigationSections<InPlace<'a>>, overflows: &'a dyn Overflows) -> Self {
        Self {
            mesh: Mesh {
                surfaces: sections.nav_surfaces,
                regions: sections.nav_regions,
                links: sections.nav_links,
                buckets: sections.nav_buckets,
                members: sections.nav_members,
                doors: sections.nav_doors,
            },
            agents: sections.agents,
            ai_behaviours: sections.ai_behaviours,
            stops: sections.patrol_stops,
            search: Search::new(sections.nav_visits, sections.nav_queue, sections.nav_corners),
            requester: 0,
            sought: None,
            search_cycles: sections.navigation.first().map_or(0, |it| it.search_cycles),
            debt: 0,
            extra_cycles: 0,
            steps: 0,
            patience: sections.navigation.first().map_or(0, |it| it.patience),
            has_failures: false,
            overflows,
        }
    }

    /// When a door opens or closes, everyone who is on the way or has fallen short plans again.
    #[inline(never)]
    pub(crate) fn follow_doors(&mut self, objects: &Objects) {
        let mut has_changed = false;
        for door in self.mesh.doors.iter_mut() {
            let blocks = u8::from(door.is_closed != 0 && objects.is_active(door.object));
            has_changed |= core::mem::replace(&mut door.blocks, blocks) != blocks;
        }
        if has_changed {
            self.sought = None;
            for it in self.agents.iter_mut() {
                if it.status != PathStatus::NONE
                    && (agent::is_busy(it) || it.status != PathStatus::COMPLETE)
                {
                    it.flags.insert(Flags::ASKING);
                }
            }
        }
    }

    /// A whole search at once, which restarts any that is under way. The path begins with its start.
    #[inline(never)]
    pub fn find_path(
        &mut self,
        surface: usize,
        from: Vec3,
        to: Vec3,
    ) -> (PathStatus, impl Iterator<Item = Vec3>) {
        let (record, mut cycles) = (&self.mesh.surfaces[surface], i32::MAX);
        self.sought = None;
        self.search.path.clear();
        let mut status = PathStatus::UNREACHABLE;
        if let Some(start) = self.mesh.nearest(record, from, SNAP) {
            self.search.begin(&self.mesh, surface, start, to, &mut cycles);
            self.search.advance(&self.mesh, &mut cycles);
            status = self.search.status;
        }
        (
            status,
            self.search.path.corners().iter().map(|&it| self.mesh.to_world(record, place_of(it))),
        )
    }

    /// Serves the agents that are asking, in turn, for a step's share of time. Says whether any has
    /// been marked [`Flags::FAILED`].
    #[inline(always)]
    pub(crate) fn plan(&mut self, objects: &mut Objects) -> bool {
        let is_wanted = self.sought.is_some()
            || self.debt != 0
            || self.agents.iter().any(|it| it.flags.contains(Flags::ASKING));
        if is_wanted {
            self.serve_requests(objects);
        }
        core::mem::take(&mut self.has_failures)
    }

    #[inline(never)]
    fn serve_requests(&mut self, objects: &mut Objects) {
        // Searching gives way a little to a crowd, so that the two do not make one slow step.
        let share = self.search_cycles - self.extra_cycles.min(self.search_cycles / 3);
        let mut cycles = share + self.debt;
        while cycles > 0 && (self.sought.is_some() || self.begin_search(objects, &mut cycles)) {
            self.advance_search(objects, &mut cycles);
            if self.sought.is_some() {
                break;
            }
        }
        self.debt = cycles.min(0);
    }

    /// Ends the search that is under way for an agent, since a script needs its room. If that were
    /// dropped, a script that searched in every tick would keep the agents waiting for ever.
    pub(crate) fn finish_search(&mut self, objects: &mut Objects) {
        if self.sought.is_some() {
            self.advance_search(objects, &mut { i32::MAX });
        }
    }

    /// Searches until `cycles` run out, or else gives the requester its path.
    #[inline(never)]
    fn advance_search(&mut self, objects: &mut Objects, cycles: &mut i32) {
        let agent = &mut self.agents[self.requester];
        let is_placed = agent::is_on_surface(agent);
        if is_placed && !self.search.advance(&self.mesh, cycles) {
            return;
        }
        let sought = self.sought.take();
        *cycles -= HANDOVER_CYCLES;
        if !agent.flags.contains(Flags::ASKING) || agent::is_dropping(agent) {
            return;
        }
        if agent.next == agent.end {
            agent::read_yaw(agent, objects);
        }
        let status = if is_placed { self.search.status } else { PathStatus::UNREACHABLE };
        let is_hopeless = status == PathStatus::UNREACHABLE;
        let path = if is_hopeless { &[] } else { &self.search.path.corners()[1..] };
        agent::take_path(agent, path, status);
        // Its destination may have moved on meanwhile, and this path is still the best it has.
        if sought == Some(agent.destination) {
            agent.flags.remove(Flags::ASKING);
            if is_hopeless {
                agent.flags.insert(Flags::FAILED);
                self.has_failures = true;
            }
        } else {
            agent.status = PathStatus::PENDING;
        }
    }

    fn begin_search(&mut self, objects: &Objects, cycles: &mut i32) -> bool {
        let wanted = Flags::ENABLED | Flags::ASKING;
        let is_asking = |it: &Agent| {
            it.flags & (wanted | Flags::NEW) == wanted
                && objects.is_awake(it.object)
                && !agent::is_dropping(it)
        };
        let mut turns = (self.requester + 1..self.agents.len()).chain(0..=self.requester);
        let Some(requester) = turns.find(|&index| is_asking(&self.agents[index])) else {
            return false;
        };
        let agent = &self.agents[requester];
        (self.requester, self.sought) = (requester, Some(agent.destination));
        if agent::is_on_surface(agent) {
            self.search.begin(
                &self.mesh,
                agent.surface.into(),
                agent.place,
                agent.destination,
                cycles,
            );
        }
        true
    }

    /// What agents do now and then: finding themselves, and looking at the crowd and the way ahead.
    /// All do this before any walks, so that each of the two stays in the instruction cache. It
    /// goes from `first` on, and stops with the index of one that has arrived.
    #[inline(never)]
    pub(crate) fn steer(&mut self, first: usize, objects: &mut Objects) -> Option<usize> {
        (first..self.agents.len()).find(|&index| self.steer_if_due(index, objects))
    }

    #[inline(always)]
    fn steer_if_due(&mut self, index: usize, objects: &mut Objects) -> bool {
        let it = &self.agents[index];
        if it.cruise.steps != 0
            || !it.flags.contains(Flags::ENABLED)
            || !objects.is_awake(it.object)
        {
            return false;
        }
        let is_moved =
            it.flags.contains(Flags::NEW) || objects.world_position(it.object) != it.position;
        let is_its_turn = self.is_turn_of(index);
        (is_moved || is_its_turn || it.nearest == Fixed::MAX)
            && self.steer_one(index, is_moved, is_its_turn, objects)
    }

    #[inline(never)]
    fn steer_one(
        &mut self,
        index: usize,
        is_moved: bool,
        is_its_turn: bool,
        objects: &mut Objects,
    ) -> bool {
        let it = &mut self.agents[index];
        let surface = &self.mesh.surfaces[usize::from(it.surface)];
        if is_moved {
            it.flags.remove(Flags::ON_COURSE);
            agent::follow_object(it, &self.mesh, objects);
            if index == self.requester && it.next == it.end && !it.flags.contains(Flags::CHARACTER)
            {
                self.sought = None;
            }
        }
        if is_its_turn && it.flags.contains(Flags::ASKING) {
            let waited = it.steps_waited;
            it.steps_waited = waited.saturating_add(STEERING_INTERVAL as u32);
            if waited <= self.patience && it.steps_waited > self.patience {
                self.overflows.count(Limit::PathSearch, 1);
            }
        }
        if is_its_turn && it.flags.contains(Flags::AVOIDS) {
            let (push, pushers) = crowd::separation(self.agents, index, surface, objects);
            self.agents[index].push = push;
            self.extra_cycles += pushers * PUSH_CYCLES;
        }
        let it = &mut self.agents[index];
        let needs_no_aim =
            is_its_turn && it.flags.contains(Flags::ON_COURSE) && it.push == [Fixed::ZERO; 2];
        if needs_no_aim && cruise::begin(it, &self.mesh, STEERING_INTERVAL) {
            return false;
        }
        self.extra_cycles += if is_its_turn { 0 } else { AIM_CYCLES };
        let steps = if is_its_turn { STEERING_INTERVAL as u32 } else { 0 };
        it.next != it.end && agent::aim(it, surface, steps)
    }

    /// Moves the agents from `first` on, and stops with the index of one that has arrived.
    #[inline(never)]
    pub(crate) fn walk(
        &mut self,
        first: usize,
        physics: &mut Physics,
        objects: &mut Objects,
    ) -> Option<usize> {
        (first..self.agents.len()).find(|&index| self.walk_one(index, physics, objects))
    }

    #[inline(always)]
    fn walk_one(&mut self, index: usize, physics: &mut Physics, objects: &mut Objects) -> bool {
        let it = &mut self.agents[index];
        if it.flags & (Flags::ENABLED | Flags::NEW) != Flags::ENABLED
            || !objects.is_awake(it.object)
        {
            return false;
        }
        if it.cruise.steps != 0 {
            let position = it.position;
            let is_moved = objects.world_position(it.object) != position;
            if !is_moved && it.speed == it.top_speed {
                let [x, z] = cruise::step(it);
                agent::put(
                    it,
                    Vec3::new(position.x + x, position.y, position.z + z),
                    physics,
                    objects,
                );
                return false;
            }
            it.cruise.steps = 0;
            if is_moved && self.steer_one(index, true, false, objects) {
                return true;
            }
        }
        self.work_out_step(index, physics, objects)
    }

    #[inline(never)]
    fn work_out_step(
        &mut self,
        index: usize,
        physics: &mut Physics,
        objects: &mut Objects,
    ) -> bool {
        let is_its_turn = self.is_turn_of(index);
        let (mesh, it) = (&self.mesh, &mut self.agents[index]);
        let is_unaimed = it.next != it.end && it.nearest == Fixed::MAX;
        if is_unaimed || !agent::is_on_surface(it) {
            return false;
        }
        it.flags.remove(Flags::ON_COURSE);
        let has_arrived = agent::walk(it, mesh);
        let position = agent::stand(it, mesh, &mesh.surfaces[usize::from(it.surface)]);
        agent::put(it, position, physics, objects);
        if is_its_turn {
            cruise::begin(it, mesh, STEERING_INTERVAL - 1);
        }
        has_arrived
    }

    #[inline(always)]
    fn is_turn_of(&self, index: usize) -> bool {
        (self.steps as usize + index).is_multiple_of(STEERING_INTERVAL)
    }

    /// The corners of the way that is still ahead of an agent, in the world.
    pub fn way_ahead<'s>(&'s self, agent: &'s Agent) -> impl Iterator<Item = Vec3> + 's {
        let ahead = agent.path.get(agent.next.into()..agent.end.into()).unwrap_or_default();
        let surface = &self.mesh.surfaces[usize::from(agent.surface)];
        ahead.iter().map(|&waypoint| self.mesh.to_world(surface, place_of(waypoint)))
    }

    /// Gives an object that is being spawned the state of its template.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.agents, object, template);
        component::reset(self.ai_behaviours, object, template);
    }
}
