//! The order of everything in one tick.

use greybox_pack::pad::{PORTS, Pad};
use greybox_script::Vm;

use crate::game::Game;

impl Game<'_> {
    pub fn tick(&mut self, vm: &mut Vm, pads: &[Pad; PORTS]) {
        let pads = self.give_pads_to_ui(pads);
        let steps = self.world.begin_tick(&pads);
        self.begin_scripts(vm);
        self.deliver_ui_events(vm);
        self.tick_saves(vm);
        // `Update` runs before the tick's last step, so that what it moves collides at once.
        for _ in 1..steps {
            self.fixed_update(vm);
            self.step(vm);
        }
        if steps > 0 {
            self.fixed_update(vm);
        }
        self.update(vm);
        if steps > 0 {
            self.step(vm);
        }
        self.late_update(vm);
        self.end_animation();
        self.tick_ui(vm);
        self.end_scripts(vm);
        self.world.input.advance_vibrations().into_iter().for_each(greybox_hal::pad::vibrate);
        self.world.audio.tick(&mut self.world.objects, self.world.cameras);
    }

    /// Advances the world by a tick's length of game time, and tells scripts what happened.
    #[inline(never)]
    fn step(&mut self, vm: &mut Vm) {
        self.world.step();
        self.step_navigation(vm);
        self.step_animation(vm);
        self.collide(vm);
        self.step_particles();
        self.world.input.forget_step_edges();
        self.follow_switches(vm);
    }
}
