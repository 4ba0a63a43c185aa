//! Everything in a scene that changes as the game runs.

use greybox_pack::Fixed;
use greybox_pack::object::{Camera, DirectionalLight, FlyCamera, ObjectId, PointLight, Spin};
use greybox_pack::pad::{PORTS, Pad};
use greybox_pack::scene::Settings;

use crate::animation::Animation;
use crate::audio::Audio;
use crate::input::Input;
use crate::navigation::Navigation;
use crate::objects::Objects;
use crate::particle::Particles;
use crate::perception::Perception;
use crate::physics::Physics;
use crate::player::Players;
use crate::room::Rooms;
use crate::state::State;
use crate::time::Time;
use crate::timeline::Timelines;
use crate::{component, fly_camera, spin};

pub struct World<'a> {
    pub settings: Settings,
    pub objects: Objects<'a>,
    pub rooms: Rooms<'a>,
    pub cameras: &'a mut [Camera],
    pub spins: &'a mut [Spin],
    pub fly_cameras: &'a mut [FlyCamera],
    pub directional_lights: &'a mut [DirectionalLight],
    pub point_lights: &'a mut [PointLight],
    pub audio: Audio<'a>,
    pub state: State<'static>,
    pub physics: Physics<'a>,
    pub players: Players<'a>,
    pub navigation: Navigation<'a>,
    pub perception: Perception<'a>,
    pub animation: Animation<'a>,
    pub timelines: Timelines<'a>,
    pub particles: Particles<'a>,
    pub input: Input,
    pub time: Time,
    /// Seconds of game time, with 32 fractional bits so that it neither drifts nor runs out.
    pub clock: u64,
    /// The clock's advance in one step.
    pub tick_length: u32,
}

impl World<'_> {
    /// Returns how many steps are due in this tick: one, unless scripts have changed the time scale.
    pub fn begin_tick(&mut self, pads: &[Pad; PORTS]) -> u32 {
        self.input.sample(pads);
        if self.time.is_stopped() {
            // The press that ends a pause is not meant for the game.
            self.input.forget_step_edges();
        }
        let fade = &mut self.settings.fade;
        fade.amount = (fade.amount + fade.step).clamp(Fixed::ZERO, Fixed::ONE);
        self.time.advance(self.tick_length)
    }

    /// Advances everything by a tick's length of game time.
    pub fn step(&mut self) {
        self.clock += u64::from(self.tick_length);
        fly_camera::tick(self.fly_cameras, &mut self.objects, &self.input.step[0].pad);
        if !self.spins.is_empty() {
            spin::tick(self.spins, &mut self.objects);
        }
    }

    /// Makes the components of an object that is being spawned like those of its template.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        self.audio.reset(object, template);
        component::reset(self.cameras, object, template);
        self.physics.reset(object, template);
        self.players.reset(object, template);
        self.navigation.reset(object, template);
        self.perception.reset(object, template);
        self.animation.reset(object, template);
        self.timelines.reset(object, template);
        self.particles.reset(object, template);
        component::reset(self.directional_lights, object, template);
        component::reset(self.point_lights, object, template);
    }
}
