//! Everything in a scene that changes as the game runs.

use greybox_pack::Fixed;
use greybox_pack::object::{Camera, DirectionalLight, FlyCamera, PointLight, Spin};
use greybox_pack::pad::{PORTS, Pad};
use greybox_pack::scene::Settings;

use crate::objects::Objects;
use crate::portal::Rooms;
use crate::{fly_camera, spin};

pub struct World<'a> {
    pub settings: Settings,
    pub objects: Objects<'a>,
    pub rooms: Rooms<'a>,
    pub cameras: &'a mut [Camera],
    pub spins: &'a mut [Spin],
    pub fly_cameras: &'a mut [FlyCamera],
    pub directional_lights: &'a mut [DirectionalLight],
    pub point_lights: &'a mut [PointLight],
    /// Seconds of game time, with 32 fractional bits so that it neither drifts nor runs out.
    pub clock: u64,
    /// The clock's advance in one tick.
    pub tick_length: u32,
}

impl World<'_> {
    pub fn tick(&mut self, pads: &[Pad; PORTS]) {
        self.clock += u64::from(self.tick_length);
        fly_camera::tick(self.fly_cameras, &mut self.objects, &pads[0]);
        spin::tick(self.spins, &mut self.objects);
        let fade = &mut self.settings.fade;
        fade.amount = (fade.amount + fade.step).clamp(Fixed::ZERO, Fixed::ONE);
    }
}
