//! A step of perceivers and agents, and telling scripts what came of it.

use greybox_hal::timer;
use greybox_pack::ai_behaviour::Activity;
use greybox_pack::api::Callback;
use greybox_pack::math::Vec3;
use greybox_pack::navigation::{AgentFlags, PathStatus};
use greybox_pack::object::ObjectId;
use greybox_script::{Value, Vm};
use greybox_sim::component::range_of;
use greybox_sim::navigation::{agent, ai_behaviour};
use greybox_sim::perception::Change;
use greybox_sim::world::World;

use crate::bindings::new_vec3;
use crate::game::Game;

impl Game<'_> {
    /// Before the animators, which follow how things move, and the physics.
    #[inline]
    pub fn step_navigation(&mut self, vm: &mut Vm) {
        if !self.world.navigation.agents.is_empty() || !self.world.perception.perceivers.is_empty()
        {
            self.navigate(vm);
        }
    }

    #[inline(never)]
    fn navigate(&mut self, vm: &mut Vm) {
        let started = timer::cycles().wrapping_sub(self.stats.cycles.scripts);
        self.world.navigation.steps = self.world.navigation.steps.wrapping_add(1);
        if !self.world.perception.perceivers.is_empty() {
            self.perceive(vm);
        }
        let turn = self.world.navigation.steps % ai_behaviour::INTERVAL;
        for index in (turn as usize..self.world.navigation.ai_behaviours.len())
            .step_by(ai_behaviour::INTERVAL as usize)
        {
            self.think(vm, index);
        }
        if !self.world.navigation.mesh.doors.is_empty() {
            self.world.navigation.follow_doors(&self.world.objects);
        }
        let mut next = 0;
        while let Some(index) = self.world.navigation.look_about(next, &mut self.world.objects) {
            self.end_journey(vm, index);
            next = index + 1;
        }
        let mut next = 0;
        while let World { navigation, physics, objects, .. } = &mut self.world
            && let Some(index) = navigation.walk(next, physics, objects)
        {
            self.end_journey(vm, index);
            next = index + 1;
        }
        if self.world.navigation.plan(&mut self.world.objects) {
            self.end_failed_journeys(vm);
        }
        let ended = timer::cycles().wrapping_sub(self.stats.cycles.scripts);
        self.stats.cycles.navigation += ended.wrapping_sub(started);
    }

    #[cold]
    fn end_failed_journeys(&mut self, vm: &mut Vm) {
        for index in 0..self.world.navigation.agents.len() {
            let flags = &mut self.world.navigation.agents[index].flags;
            if flags.contains(AgentFlags::FAILED) {
                flags.remove(AgentFlags::FAILED);
                self.end_journey(vm, index);
            }
        }
    }

    #[inline(never)]
    fn end_journey(&mut self, vm: &mut Vm, index: usize) {
        let it = &mut self.world.navigation.agents[index];
        let (object, status) = (it.object, it.status);
        if it.flags.contains(AgentFlags::MANUAL)
            && !range_of(self.world.navigation.ai_behaviours, object).is_empty()
        {
            it.flags.remove(AgentFlags::MANUAL);
            agent::halt(it);
        }
        self.notify_of_word(
            vm,
            object,
            Callback::OnArrived,
            PathStatus::WORDS[usize::from(status.0)],
        );
    }

    #[inline(never)]
    fn think(&mut self, vm: &mut Vm, index: usize) {
        let World { navigation, perception, objects, .. } = &mut self.world;
        let (news, object) =
            (navigation.think(index, perception, objects), navigation.ai_behaviours[index].object);
        if let Some(activity) = news.activity {
            self.notify_of_word(
                vm,
                object,
                Callback::OnActivityChanged,
                Activity::WORDS[usize::from(activity.0)],
            );
        }
        if let Some(target) = news.caught {
            self.notify(vm, object, Callback::OnCatch, &[self.handle(target)]);
        }
    }

    #[inline(always)]
    fn perceive(&mut self, vm: &mut Vm) {
        self.world.perception.listen(&mut self.world.objects);
        let (steps, mut next) = (self.world.navigation.steps, 0);
        while let Some(index) = self.world.perception.next_to_look(next, steps, &self.world.objects)
        {
            self.look(vm, index);
            next = index + 1;
        }
    }

    #[inline(never)]
    fn look(&mut self, vm: &mut Vm, perceiver: usize) {
        let object = self.world.perception.perceivers[perceiver].object;
        for other in 0..self.world.perception.perceivables.len() {
            let World { perception, physics, objects, .. } = &mut self.world;
            physics.colliders.sync(objects);
            let source = perception.perceivables[other].object;
            let callback = match perception.look(perceiver, other, &physics.colliders, objects) {
                None => continue,
                Some(Change::Heard) => {
                    let position = objects.world_position(source);
                    self.report_noise(vm, object, position, Some(source));
                    continue;
                }
                Some(Change::Seen) => Callback::OnSee,
                Some(Change::Lost) => Callback::OnLoseSight,
                Some(Change::Forgotten) => Callback::OnForget,
            };
            self.notify(vm, object, callback, &[self.handle(source)]);
        }
    }

    #[inline(never)]
    pub fn report_noise(
        &mut self,
        vm: &mut Vm,
        listener: ObjectId,
        position: Vec3,
        source: Option<ObjectId>,
    ) {
        if !self.behaviours_of(listener).is_empty() {
            let arguments = [
                new_vec3(vm, position).unwrap_or(Value::NIL),
                source.map_or(Value::NIL, |it| self.handle(it)),
            ];
            self.notify(vm, listener, Callback::OnHear, &arguments);
        }
    }

    /// With a full heap the word is nil, and the script's next allocation reports that.
    #[inline(never)]
    fn notify_of_word(&mut self, vm: &mut Vm, object: ObjectId, callback: Callback, word: &str) {
        if !self.behaviours_of(object).is_empty() {
            let word = vm.new_string(word.as_bytes()).unwrap_or(Value::NIL);
            self.notify(vm, object, callback, &[word]);
        }
    }
}
