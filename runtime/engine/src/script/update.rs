//! The callbacks that run every tick. Scripts that lack them are not even visited.

use greybox_hal::timer;
use greybox_pack::scene::Run;
use greybox_pack::script::BehaviourFlags;
use greybox_script::{Value, Vm};

use super::NOBODY;
use crate::bindings::seconds;
use crate::game::Game;

impl Game<'_> {
    pub fn fixed_update(&mut self, vm: &mut Vm) {
        self.world.time.stepped.advance(self.world.tick_length);
        self.scripts.in_fixed_update = true;
        self.run_phase(vm, self.scripts.settings.fixed_update, self.world.time.stepped.delta);
        self.scripts.in_fixed_update = false;
    }

    pub fn update(&mut self, vm: &mut Vm) {
        self.run_phase(vm, self.scripts.settings.update, self.world.time.game.delta);
    }

    pub fn late_update(&mut self, vm: &mut Vm) {
        self.run_phase(vm, self.scripts.settings.late_update, self.world.time.game.delta);
    }

    #[inline(never)]
    fn run_phase(&mut self, vm: &mut Vm, subscribers: Run, delta: u32) {
        if subscribers.count != 0 {
            let started = timer::cycles();
            self.call_subscribers(vm, subscribers, seconds(delta));
            self.scripts.current = NOBODY;
            self.count_time_since(started);
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.lua_glue")]
    fn call_subscribers(&mut self, vm: &mut Vm, subscribers: Run, dt: Value) {
        for subscriber in &self.scripts.subscribers[subscribers.range()] {
            let behaviour = &self.scripts.behaviours[usize::from(subscriber.behaviour)];
            if !behaviour.flags.contains(BehaviourFlags::ON.union(BehaviourFlags::STARTED)) {
                continue;
            }
            let (instance, object) = (behaviour.instance, behaviour.handle);
            self.scripts.current = subscriber.behaviour;
            if let Err(unwind) = vm.call_global(self, instance, subscriber.slot, [object, dt]) {
                self.stop(vm, self.scripts.current.into(), unwind);
            }
        }
    }
}
