//! A step of animators, attachments and particles, and telling scripts what came of it.

use core::iter::successors;

use greybox_hal::timer;
use greybox_pack::api::Callback;
use greybox_pack::math::Vec3;
use greybox_pack::object::ObjectId;
use greybox_render::Gte;
use greybox_script::{Value, Vm};
use greybox_sim::animation::{Gait, Progress};
use greybox_sim::physics::Physics;
use greybox_sim::player::{Movement, Players};
use greybox_sim::world::World;
use greybox_sim::{camera, character};

use crate::game::Game;

impl Game<'_> {
    /// Before the physics, so that what it moves collides at once.
    #[inline]
    pub fn step_animation(&mut self, vm: &mut Vm) {
        if !self.world.animation.animators.is_empty() || !self.world.timelines.timelines.is_empty()
        {
            self.animate(vm);
        }
    }

    #[inline(never)]
    fn animate(&mut self, vm: &mut Vm) {
        let started = timer::cycles().wrapping_sub(self.stats.cycles.scripts);
        for index in 0..self.world.timelines.timelines.len() {
            self.step_timeline(vm, index);
        }
        let World { animation, objects, players, physics, .. } = &mut self.world;
        if !animation.player_animators.is_empty() {
            animation.follow_gaits(objects, |mover| gait_of(mover, players, physics));
        }
        let mut next = 0;
        while let Some(index) = self.world.animation.wind_quiet(next, &self.world.objects) {
            if let Some(progress) = self.world.animation.advance(index, &mut self.world.objects) {
                self.act_on(vm, self.world.animation.animators[index].object, &progress);
            }
            next = index + 1;
        }
        let ended = timer::cycles().wrapping_sub(self.stats.cycles.scripts);
        self.stats.cycles.animation += ended.wrapping_sub(started);
    }

    #[inline(never)]
    fn act_on(&mut self, vm: &mut Vm, object: ObjectId, progress: &Progress) {
        if progress.root_motion != Vec3::ZERO {
            self.travel(object, progress.root_motion);
        }
        let (clip, events) =
            (&self.world.animation.clips[progress.clip], self.world.animation.events);
        let name = [Value::name(clip.name)];
        for event in events[clip.events.range()].iter().filter(|it| progress.has_passed(it)) {
            if let Some(listener) = self.nearest_scripted(object) {
                self.invoke(vm, listener, event.function, &name);
            }
        }
        if progress.has_ended
            && let Some(listener) = self.nearest_scripted(object)
        {
            self.notify(vm, listener, Callback::OnAnimationFinished, &name);
        }
    }

    /// A character's model is often a child of the object that has its script.
    fn nearest_scripted(&self, object: ObjectId) -> Option<ObjectId> {
        successors(Some(object), |&it| self.world.objects.parent(it))
            .find(|&it| !self.behaviours_of(it).is_empty())
    }

    /// `way` is in the object's own space. If it or an ancestor is a character, that walks there.
    fn travel(&mut self, object: ObjectId, way: Vec3) {
        let World { objects, physics, .. } = &mut self.world;
        let pose = objects.world(object);
        let (from, to) = (pose.position, pose.place(way));
        let walker = successors(Some(object), |&it| objects.parent(it))
            .find(|&it| physics.character(it).is_some());
        match walker.and_then(|walker| physics.character_mut(walker)) {
            Some(character) => character::request_move(character, to - from),
            None => objects.set_world_position(object, to),
        }
    }

    /// After the physics, so that particles are born where their emitters have come to.
    #[inline]
    pub fn step_particles(&mut self) {
        let world = &mut self.world;
        if !world.particles.emitters.is_empty() {
            let started = timer::cycles();
            world.particles.step(&mut world.objects);
            self.stats.cycles.particles += timer::cycles().wrapping_sub(started);
        }
    }

    /// At the end of a tick, once the camera is where it will be drawn from.
    #[inline]
    pub fn end_animation(&mut self) {
        let (world, stats) = (&mut self.world, &mut self.stats);
        stats.particles_live = world.particles.pool.live();
        stats.particles_refused += core::mem::take(&mut world.particles.pool.refused);
        if !world.particles.emitters.is_empty()
            && !world.rooms.rooms.is_empty()
            && world.settings.portal_culling.is_on()
            && let Some(camera) = camera::active(world.cameras, &world.objects)
        {
            let (started, eye) = (timer::cycles(), world.objects.world_position(camera.object));
            world.particles.follow_camera(eye, &world.rooms, &mut world.objects);
            stats.cycles.particles += timer::cycles().wrapping_sub(started);
        }
        if !world.animation.attachments.is_empty() {
            let (started, far) = (timer::cycles(), world.settings.far);
            world.animation.follow_bones(&mut world.objects, world.cameras, far, &mut Gte);
            stats.cycles.animation += timer::cycles().wrapping_sub(started);
        }
    }
}

#[inline(never)]
fn gait_of(mover: ObjectId, players: &Players, physics: &Physics) -> Option<Gait> {
    let Movement { speed, running, jumping, interacting, .. } = players.movement(physics, mover)?;
    Some(Gait { speed, running: players.get(mover).map(|_| running), jumping, interacting })
}
