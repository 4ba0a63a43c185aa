//! The part of a step that moves things against each other, and what scripts hear of it.

use greybox_hal::timer;
use greybox_pack::api::Callback;
use greybox_pack::collider::{Phase, Touch};
use greybox_pack::object::ObjectId;
use greybox_script::Vm;
use greybox_sim::input::Controller;
use greybox_sim::world::World;

use crate::game::Game;

impl Game<'_> {
    #[inline]
    pub fn collide(&mut self, vm: &mut Vm) {
        if self.world.physics.colliders.any_dynamic() || !self.world.players.is_empty() {
            self.move_and_report(vm);
        }
    }

    #[inline(never)]
    fn move_and_report(&mut self, vm: &mut Vm) {
        let started = timer::cycles();
        let World { players, physics, objects, cameras, input, timelines, .. } = &mut self.world;
        let pads = if timelines.lock_players() { &[Controller::IDLE; _] } else { &input.step };
        self.stats.collision_pairs = players.step(pads, physics, objects, cameras);
        self.stats.cycles.collision += timer::cycles().wrapping_sub(started);
        for phase in [Phase::EXIT, Phase::ENTER, Phase::STAY] {
            for index in 0..self.world.physics.touches.current().len() {
                let touch = self.world.physics.touches.current()[index];
                if touch.phase != phase {
                    continue;
                }
                // An earlier callback may have taken one of the two away.
                let [a, b] = self.objects_of(touch);
                if phase == Phase::EXIT
                    || self.world.objects.is_active(a) && self.world.objects.is_active(b)
                {
                    self.report(vm, touch);
                } else if phase == Phase::ENTER {
                    self.world.physics.touches.forget(index);
                }
            }
        }
        while let Some(used) = self.world.players.take_use() {
            if self.world.objects.is_active(used.object) && !self.scripts.behaviours.is_empty() {
                self.invoke(vm, used.object, used.function, &[self.handle(used.user)]);
            }
        }
    }

    /// Reports the end of a doomed object's contacts, while scripts can still read it.
    #[inline(never)]
    pub fn end_contacts(&mut self, vm: &mut Vm, doomed: ObjectId) {
        for index in 0..self.world.physics.touches.current().len() {
            let touch = self.world.physics.touches.current()[index];
            if touch.phase != Phase::EXIT && self.objects_of(touch).contains(&doomed) {
                self.world.physics.touches.forget(index);
                self.report(vm, Touch { phase: Phase::EXIT, ..touch });
            }
        }
    }

    fn objects_of(&self, Touch { pair: [a, b], .. }: Touch) -> [ObjectId; 2] {
        let colliders = &self.world.physics.colliders;
        [colliders.get(a).object, colliders.get(b).object]
    }

    /// The object that comes first in the scene hears first.
    #[inline(never)]
    fn report(&mut self, vm: &mut Vm, touch: Touch) {
        let callback = match (touch.phase, touch.trigger != 0) {
            (Phase::ENTER, false) => Callback::OnCollisionEnter,
            (Phase::STAY, false) => Callback::OnCollisionStay,
            (_, false) => Callback::OnCollisionExit,
            (Phase::ENTER, true) => Callback::OnTriggerEnter,
            (Phase::STAY, true) => Callback::OnTriggerStay,
            (_, true) => Callback::OnTriggerExit,
        };
        let [a, b] = self.objects_of(touch);
        for (object, other) in [(a.min(b), a.max(b)), (a.max(b), a.min(b))] {
            match touch.phase {
                Phase::EXIT => self.notify_leaving(vm, object, callback, self.handle(other)),
                _ => self.notify(vm, object, callback, &[self.handle(other)]),
            }
        }
    }
}
