//! Choosing the three lights that the GTE has room for.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::math::{Rgb, Vec3};
use greybox_scene::objects::Objects;

use crate::limits::DIRECTIONAL_LIGHTS;
use crate::records::light::{DirectionalLight, PointLight};

/// 4,096 is one in directions and in colours.
const ONE: i32 = 4096;
/// The most that the GTE's colour matrix holds.
const BRIGHTEST: i32 = i16::MAX as i32;
/// A point light that is nearer than this shines from all sides.
const NO_DIRECTION: Fixed = Fixed::from_bits(1 << 10);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Beam {
    /// Towards the light, in the world.
    pub direction: [i32; 3],
    pub color: [i32; 3],
}

impl Beam {
    fn strength(&self) -> i32 {
        self.color.iter().sum()
    }
}

/// A face's light is `ambient + Σ color × max(0, normal · direction)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Lighting {
    pub beams: [Beam; DIRECTIONAL_LIGHTS],
    pub ambient: [i32; 3],
}

impl Lighting {
    /// Adds the light that falls everywhere, to a lighting that has no beams yet.
    #[inline(never)]
    pub(crate) fn add_directional(&mut self, lights: &[DirectionalLight], objects: &mut Objects) {
        let mut count = 0;
        for light in lights {
            if !light.enabled.is_on() || !objects.is_active(light.object) {
                continue;
            }
            let direction = (-objects.world(light.object).axes.turn(light.direction)).to_q12();
            let beam = Beam { direction, color: channels(light.color, light.intensity) };
            match self.beams.get_mut(count) {
                Some(free) => *free = beam,
                None => self.add_spare(beam),
            }
            count += 1;
            // The brightest ambient wins, so that adding a fill light does not wash out the scene.
            for (total, ambient) in self.ambient.iter_mut().zip(channels(light.ambient, Fixed::ONE))
            {
                *total = ambient.max(*total);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn add_spare(&mut self, beam: Beam) {
        self.add(beam);
    }

    /// Adds the point lights that reach `position`, each as if it were far away.
    pub(crate) fn add_point_lights(
        &mut self,
        lights: &[PointLight],
        objects: &mut Objects,
        position: Vec3,
    ) {
        for light in lights.iter().filter(|it| may_reach(it, position)) {
            let towards = objects.world_position(light.object) - position;
            let in_reach = towards.abs().largest() < light.range;
            if !in_reach || !light.enabled.is_on() || !objects.is_active(light.object) {
                continue;
            }
            let distance = towards.length();
            if distance < light.range {
                self.add_point_light(light, towards, distance);
            }
        }
    }

    #[inline(always)]
    fn add_point_light(&mut self, light: &PointLight, towards: Vec3, distance: Fixed) {
        // With 8 fractional bits in the range, the division stays 32-bit.
        let share = (distance.to_bits() << 4) / (light.range.to_bits() >> 8).max(1);
        let left = Fixed::from_bits((ONE - share).max(0) << 4);
        let color = channels(light.color, light.intensity * left * left);
        if distance < NO_DIRECTION {
            return self.spread(color);
        }
        // Lengths have 10 fractional bits here, and so the products 30.
        let inverse = (1 << 30) / (distance.to_bits() >> 6);
        let direction = towards.to_bits().map(|part| ((part >> 6) * inverse) >> 18);
        self.add(Beam { direction, color });
    }

    /// The weakest beam gives way.
    #[inline(always)]
    fn add(&mut self, beam: Beam) {
        let mut weakest = None;
        let mut least = beam.strength();
        for own in &mut self.beams {
            if own.strength() < least {
                least = own.strength();
                weakest = Some(own);
            }
        }
        let loser = weakest.map_or(beam, |own| core::mem::replace(own, beam));
        self.spread(loser.color);
    }

    /// Keeps the light's average over all directions, which is a quarter.
    fn spread(&mut self, color: [i32; 3]) {
        for (ambient, channel) in self.ambient.iter_mut().zip(color) {
            *ambient += channel / 4;
        }
    }

    pub(crate) fn tint(&mut self, tint: Rgb) {
        let tint = channels(tint, Fixed::ONE);
        let colors = self.beams.iter_mut().map(|beam| &mut beam.color);
        for color in colors.chain([&mut self.ambient]) {
            *color = [0, 1, 2].map(|i| color[i] * tint[i] / ONE);
        }
    }
}

/// A quick test, by the part of the ground plan that the light can ever reach.
#[inline(always)]
pub(crate) fn may_reach(light: &PointLight, position: Vec3) -> bool {
    let [[left, right], [back, front]] = &light.lit;
    *left < position.x && position.x < *right && *back < position.z && position.z < *front
}

fn channels(color: Rgb, intensity: Fixed) -> [i32; 3] {
    let intensity = (intensity.to_bits() >> 4).clamp(0, BRIGHTEST);
    // 257 ÷ 65,536 is 1 ÷ 255.
    color.channels().map(|channel| (i32::from(channel) * 257 * intensity + 0x8000) >> 16)
}
