//! The order of everything in a tick, and in drawing a frame.

use core::iter::once;

use greybox_console::pad::{PORTS, Pad};
use greybox_gate::gate;
use greybox_physics::ContactCursor;
use greybox_scene::clocks::Clocks;
use greybox_scene::input::Controller;
use greybox_scene::{Scene, camera};
use greybox_script::{Value, Vm};
use greybox_scripting as scripting;
use greybox_scripting::arguments::ObjectArguments;
use greybox_scripting::objects::Callback;
use greybox_timelines::{self as timelines, Event as TimelineEvent};

use crate::stats::{Cycles, FrameStats};
use crate::{Game, Platform};

impl Game<'_> {
    /// Runs one tick, and says whether it was the scene's last.
    pub fn tick(&mut self, vm: &mut Vm, pads: &[Pad; PORTS]) -> bool {
        let mut pads = *pads;
        if !self.ui.is_empty() {
            self.give_pads_to_ui(&mut pads);
        }
        let steps = self.scene.begin_tick(&pads);
        self.scenery.settings.fade.advance();
        scripting::begin_tick(self, vm);
        if self.physics.colliders.has_trails() {
            self.physics.colliders.note_arrivals(&mut self.scene.objects);
        }
        if self.ui.has_events() {
            self.deliver_ui_messages(vm);
        }
        if self.saves.is_busy() {
            self.serve_card(vm);
        }
        // `Update` runs before the tick's last step, so that what it moves collides at once.
        for _ in 1..steps {
            scripting::fixed_update(self, vm);
            self.step(vm, Clocks::GAME);
        }
        if steps > 0 {
            scripting::fixed_update(self, vm);
        }
        scripting::update(self, vm);
        if steps > 0 {
            self.step(vm, Clocks::GAME | Clocks::REAL);
        } else {
            self.step_real_time(vm);
        }
        scripting::late_update(self, vm);
        // The camera is now where it will be drawn from.
        if !self.scene.sleep.sleepers.is_empty() {
            self.review_sleepers(vm);
        }
        if !self.particles.emitters.is_empty() {
            self.rest_unseen_emitters();
        }
        if !self.animation.attachments.is_empty() {
            self.follow_bones();
        }
        if !self.ui.is_empty() {
            self.tick_ui(vm);
        }
        if self.scene.roster.first_doomed().is_some() {
            self.finish_destruction(vm);
        }
        scripting::end_tick(&mut self.scripts, vm);
        if let Some(motors) = self.scene.input.advance_vibrations() {
            self.platform.vibrate(motors);
        }
        self.audio.tick(&mut self.scene.objects, self.scene.cameras);
        self.stats.ticks += 1;
        self.session.end_tick(&mut self.scenery.settings.fade)
    }

    /// Advances the world by a tick's length of game time, and tells scripts what happened.
    /// `clocks` says whether what follows real time takes this step too.
    #[inline(never)]
    fn step(&mut self, vm: &mut Vm, clocks: Clocks) {
        self.scene.time.elapsed += u64::from(self.scene.time.tick_length);
        self.motion.step(clocks, &mut self.scene);
        // Agents move before the animators, which follow how things move.
        if !self.perception.perceivers.is_empty() || !self.navigation.agents.is_empty() {
            self.step_agents(vm);
        }
        // These come before the physics, so that what they move collides at once.
        if !self.timelines.timelines.is_empty() || !self.animation.animators.is_empty() {
            self.step_animation(vm, clocks);
        }
        if self.physics.colliders.any_dynamic() || !self.players.is_empty() {
            self.step_physics(vm);
        }
        // After the physics, so that particles are born where their emitters have come to.
        if !self.particles.emitters.is_empty() {
            self.timed(
                |cycles| &mut cycles.particles,
                |game| game.particles.step(&mut game.scene.objects),
            );
        }
        // Last, so that an object takes part in the whole of its last step.
        if self.motion.age(&self.scene) {
            self.destroy_expired(vm);
        }
        self.scene.input.forget_step_edges();
        scripting::follow_switches(self, vm);
    }

    /// Advances what follows real time, in a tick that has no step of game time.
    #[inline(never)]
    fn step_real_time(&mut self, vm: &mut Vm) {
        let clocks = Clocks::between_steps(&self.scene.time);
        self.motion.step(clocks, &mut self.scene);
        if !self.timelines.timelines.is_empty() || !self.animation.animators.is_empty() {
            self.step_animation(vm, clocks);
            scripting::follow_switches(self, vm);
        }
    }

    #[gate(scene, sleepers)]
    fn review_sleepers(&mut self, vm: &mut Vm) {
        let Scene { sleep, objects, cameras, time, .. } = &mut self.scene;
        let camera = camera::active(cameras, objects).map(|it| it.object);
        let players = self.players.players.iter().map(|it| Some(it.object));
        let mut review = sleep.begin_review(time.ticks, once(camera).chain(players), objects);
        while let Some(root) = self.scene.sleep.next_change(&mut review, &mut self.scene.objects) {
            scripting::sleep::follow_change(self, vm, root);
        }
        scripting::sleep::follow_timers(&mut self.scripts, &self.scene, vm);
    }

    #[gate(motion, lifetimes)]
    fn destroy_expired(&mut self, vm: &mut Vm) {
        let mut next = 0;
        while let Some(object) = self.motion.next_expired(&mut next, &self.scene) {
            scripting::destroy(self, vm, object);
        }
    }

    #[gate(navigation, perceivers, agents)]
    fn step_agents(&mut self, vm: &mut Vm) {
        let platform = self.platform;
        let started = self.own_cycles(platform);
        if !self.perception.perceivers.is_empty() {
            let mut cursor = self.perception.begin_step(&mut self.scene.objects);
            while let Some(event) = self.perception.next_event(
                &mut cursor,
                &mut self.physics.colliders,
                &mut self.scene.objects,
            ) {
                greybox_perception::lua::deliver(self, vm, event);
            }
        }
        if !self.navigation.agents.is_empty() {
            let mut cursor = self.navigation.begin_step();
            while let Some(event) = self.navigation.next_event(
                &mut cursor,
                &self.perception,
                &mut self.physics,
                &mut self.scene.objects,
            ) {
                greybox_navigation::lua::deliver(self, vm, event);
            }
        }
        self.stats.cycles.navigation += self.own_cycles(platform).wrapping_sub(started);
    }

    #[gate(animation, timelines, animators)]
    fn step_animation(&mut self, vm: &mut Vm, clocks: Clocks) {
        let platform = self.platform;
        let started = self.own_cycles(platform);
        let mut cursor = timelines::Cursor::default();
        while let Some(event) = self.timelines.next_event(&mut cursor, clocks, &mut self.scene) {
            match event {
                TimelineEvent::Due { object, command, skipped } => {
                    self.carry_out(vm, object, command, skipped)
                }
                TimelineEvent::Finished { object, was_skipped } => {
                    scripting::notify(
                        self,
                        vm,
                        object,
                        Callback::OnTimelineFinished,
                        &[Value::boolean(was_skipped)],
                    );
                }
            }
        }
        if !self.animation.player_animators.is_empty() && clocks.contains(Clocks::GAME) {
            self.animation.follow_characters(&self.players, &self.physics, &mut self.scene.objects);
        }
        let mut next = 0;
        while next < self.animation.animators.len()
            && let Some(report) =
                self.animation.next_report(&mut next, clocks, &mut self.physics, &mut self.scene)
        {
            greybox_animation::lua::deliver(self, vm, &report);
        }
        self.stats.cycles.animation += self.own_cycles(platform).wrapping_sub(started);
    }

    #[gate(physics, movers, players, rigs, rays, interactables)]
    fn step_physics(&mut self, vm: &mut Vm) {
        let started = self.platform.cycles();
        let Self { scene, physics, players, timelines, .. } = self;
        let pads = if timelines.lock_players(&scene.objects) {
            &[Controller::IDLE; _]
        } else {
            &scene.input.step
        };
        if !players.players.is_empty() {
            players.steer(pads, physics, &mut scene.objects, scene.cameras);
        }
        self.stats.collision_pairs = physics.advance(&mut scene.objects, scene.overflows);
        if !players.is_empty() {
            players.follow(pads, physics, &mut scene.objects, scene.cameras);
        }
        self.stats.cycles.collision += self.platform.cycles().wrapping_sub(started);

        let mut cursor = ContactCursor::default();
        while let Some(contact) = self.physics.next_contact(&mut cursor, &self.scene.objects) {
            greybox_physics::lua::deliver(self, vm, contact);
        }
        while let Some(used) = self.players.take_use() {
            if self.scene.objects.is_active(used.object) {
                let user = self.scene.handle(used.user);
                scripting::invoke(self, vm, used.object, used.function, &[user]);
            }
        }
    }

    #[inline(never)]
    fn rest_unseen_emitters(&mut self) {
        self.timed(
            |cycles| &mut cycles.particles,
            |Self { scene, scenery, particles, .. }| {
                if let Some(rooms) = scenery.culled_rooms()
                    && let Some(camera) = camera::active(scene.cameras, &scene.objects)
                {
                    let eye = scene.objects.world_position(camera.object);
                    particles.follow_camera(eye, rooms, &mut scene.objects);
                }
            },
        );
    }

    #[inline(never)]
    fn follow_bones(&mut self) {
        self.timed(
            |cycles| &mut cycles.animation,
            |Self { scene, scenery, animation, .. }| {
                animation.follow_bones(&mut scene.objects, scene.cameras, scenery.settings.far);
            },
        );
    }

    /// Gives the input to the canvas that has the focus, and leaves in `pads` what is for the game.
    #[gate(ui, canvases)]
    fn give_pads_to_ui(&mut self, pads: &mut [Pad; PORTS]) {
        self.timed(
            |cycles| &mut cycles.ui,
            |game| game.ui.take_input(pads, &mut game.session.state),
        );
    }

    #[gate(ui, canvases)]
    fn tick_ui(&mut self, vm: &mut Vm) {
        self.timed(
            |cycles| &mut cycles.ui,
            |Self { scene, players, timelines, ui, session, .. }| {
                let prompt = players.prompt(&scene.objects);
                let prompt = prompt.filter(|_| !timelines.lock_players(&scene.objects));
                ui.set_prompt(prompt, |prompt| vm.name_text(prompt.text));
                ui.tick(&session.state);
            },
        );
        if self.ui.has_events() {
            self.deliver_ui_messages(vm);
        }
    }

    #[gate(ui, canvases)]
    fn deliver_ui_messages(&mut self, vm: &mut Vm) {
        while let Some(message) = self.ui.next_message() {
            greybox_ui::messages::deliver(self, vm, message);
        }
    }

    #[gate(saves, saves)]
    fn serve_card(&mut self, vm: &mut Vm) {
        if let Some(reply) = self.saves.tick(&self.scripts, vm) {
            greybox_saves::lua::deliver(self, vm, &reply);
        }
    }

    /// Every `OnDestroy` comes first, so that each can still read the other doomed objects.
    #[gate(scripting, identities)]
    fn finish_destruction(&mut self, vm: &mut Vm) {
        let mut next = self.scene.roster.first_doomed();
        while let Some(doomed) = next {
            while let Some(contact) = self.physics.end_contact_of(doomed) {
                greybox_physics::lua::deliver(self, vm, contact);
            }
            scripting::notify_destroyed(self, vm, doomed);
            next = self.scene.roster.next_doomed(doomed);
        }
        scripting::bury_doomed(&mut self.scripts, &mut self.scene, vm);
    }

    /// The figures since they were last taken.
    #[inline]
    pub fn take_stats(&mut self) -> FrameStats {
        let (mut stats, scripts) =
            (core::mem::take(&mut self.stats), core::mem::take(&mut self.scripts.counters));
        stats.cycles.scripts = scripts.cycles;
        stats.cycles.garbage = scripts.garbage_cycles;
        stats.lua_heap_bytes = scripts.heap_bytes;
        stats.particles_live = self.particles.pool.live();
        stats.voices_playing = self.audio.voices.playing();
        stats
    }

    /// Counts the cycles of some work that runs no script.
    #[inline(always)]
    fn timed(
        &mut self,
        counter: impl FnOnce(&mut Cycles) -> &mut u32,
        work: impl FnOnce(&mut Self),
    ) {
        // A copy stays in registers, so the second reading loads nothing.
        let platform = self.platform;
        let started = platform.cycles();
        work(self);
        let spent = platform.cycles().wrapping_sub(started);
        *counter(&mut self.stats.cycles) += spent;
    }

    /// A clock that stands still while scripts run. The caller keeps `platform` in registers.
    #[inline(always)]
    fn own_cycles(&self, platform: &dyn Platform) -> u32 {
        platform.cycles().wrapping_sub(self.scripts.counters.cycles)
    }
}

#[cfg(target_os = "psx")]
pub use self::drawing::Drawing;

#[cfg(target_os = "psx")]
mod drawing {
    use greybox_gate::gate;
    use greybox_render::{Contributors, Renderer, Viewport};
    use greybox_scene::overflow::Limit;
    use greybox_ui::draw::Overlay;

    use crate::Game;
    use crate::stats::FrameStats;

    /// The memory that a scene's frames are built in.
    pub struct Drawing<'a> {
        /// Has the list of the latest frame.
        pub renderer: Renderer<'a>,
        canvases: Overlay<'a>,
    }

    impl<'a> Drawing<'a> {
        /// `carve` takes words from the arena.
        pub fn new(
            game: &Game,
            renderer: Renderer<'a>,
            carve: &mut dyn FnMut(usize) -> &'a mut [u32],
        ) -> Self {
            Self { renderer, canvases: Overlay::new(&game.ui, carve) }
        }
    }

    impl Game<'_> {
        /// Builds the list for the frame buffer at `buffer_y`, and adds its figures to `stats`. Gives
        /// the cycles that it has taken.
        #[inline]
        pub fn draw(
            &mut self,
            drawing: &mut Drawing,
            buffer_y: u16,
            stats: &mut FrameStats,
        ) -> u32 {
            let started = self.platform.cycles();
            let Self { scene, scenery, physics, animation, particles, .. } = self;
            drawing.renderer.begin_frame(scenery, scene.time.elapsed >> 16, buffer_y);
            if let Some(viewpoint) = scene.viewpoint() {
                let contributors = Contributors {
                    floors: &physics.colliders,
                    skeletons: animation,
                    effects: particles.effects(),
                };
                let counts = drawing.renderer.draw_view(
                    scenery,
                    &mut scene.objects,
                    contributors,
                    &viewpoint,
                    Viewport::SCREEN,
                );
                stats.rooms_visible = counts.rooms;
                stats.triangles_submitted = counts.submitted;
                stats.triangles_drawn = counts.drawn;
                stats.triangles_dropped = counts.dropped;
                if counts.dropped != 0 {
                    scene.overflows.count(Limit::PacketBuffer, counts.dropped);
                }
            }
            stats.cycles.render = self.platform.cycles().wrapping_sub(started);
            let canvases =
                if self.ui.is_empty() { 0 } else { self.draw_canvases(drawing, buffer_y) };
            stats.cycles.ui += canvases;
            stats.cycles.render + canvases
        }

        /// Returns the cycles that it has taken.
        #[gate(ui, canvases)]
        fn draw_canvases(&mut self, drawing: &mut Drawing, buffer_y: u16) -> u32 {
            let platform = self.platform;
            let started = platform.cycles();
            self.ui.refresh(&self.session.state);
            self.ui.place_followers(self.scene.cameras, &mut self.scene.objects);
            drawing.canvases.draw(&self.ui, &mut drawing.renderer, buffer_y);
            platform.cycles().wrapping_sub(started)
        }
    }
}
