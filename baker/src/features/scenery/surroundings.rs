//! What the scene says about how a model will be seen, which its reduction can count on.

use glam::{Mat3, Quat, Vec3};
use greybox_reduce::Light;
use serde::Serialize;

use super::light::Lights;
use super::{Bodies, exposure};
use crate::cache::Hashed;
use crate::geometry::{Armature, Bounds};
use crate::scene::hierarchy::{Entry, Hierarchy};

/// This many of a model's uses stand for all.
const SAMPLED_USES: usize = 16;
/// In metres. Boxes whose sides are this near meet.
const TOUCH: f32 = 0.02;
/// How much light from no known side counts, beside a steady sun, in a scene with no lamps.
const STRAY_LIGHT: f32 = 0.1;

/// For all the uses of a model together.
#[derive(Serialize)]
pub(crate) struct Setting<'a> {
    /// The most that it is enlarged by.
    pub scale: Vec3,
    pub armature: Option<&'a Hashed<Armature>>,
    /// Other clips than the armature's move it too.
    pub has_other_poses: bool,
    /// Where cameras and players start within its box, in its own space.
    pub eyes: Vec<Vec3>,
    /// As [`greybox_reduce::Model::joined_sides`].
    pub joined_sides: [[bool; 2]; 3],
    /// All its uses get the same light, at all times.
    pub has_steady_light: bool,
}

/// The scene around the models.
pub(crate) struct Surroundings<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub bodies: &'a Bodies,
    pub lights: &'a Lights,
    /// Whether the daylight never changes.
    pub is_steady: bool,
    /// Each static object that is drawn, and its box in the world.
    pub statics: Vec<(&'a Entry<'a>, Bounds)>,
}

impl<'a> Surroundings<'a> {
    /// `bounds` are the model's, in its own space.
    pub(crate) fn setting(&self, uses: &[&Entry], bounds: Bounds) -> Setting<'a> {
        let bodies = Vec::from_iter(uses.iter().filter_map(|entry| self.bodies.get(&entry.id)));
        let eyes = exposure::eyes(self.hierarchy);
        let rigid = uses.iter().filter(|entry| !self.bodies.contains_key(&entry.id));
        let eyes = rigid.flat_map(|it| exposure::eyes_within(it, bounds, &eyes, self.hierarchy));
        Setting {
            scale: uses.iter().map(|entry| entry.scale()).fold(Vec3::ZERO, Vec3::max),
            armature: bodies.first().map(|body| &*body.armature),
            has_other_poses: bodies.iter().any(|body| body.skeleton != bodies[0].skeleton),
            eyes: eyes.collect(),
            joined_sides: self.joined_sides(uses, bounds),
            has_steady_light: self.turns(uses).len() == 1 && !self.lights.has_lamps(),
        }
    }

    fn joined_sides(&self, uses: &[&Entry], own: Bounds) -> [[bool; 2]; 3] {
        let mut joined = [[false; 2]; 3];
        for entry in uses.iter().filter(|entry| entry.is_static).take(SAMPLED_USES) {
            let (in_world, touch) = (own.transformed(entry.transform()), TOUCH / entry.scale());
            let near =
                self.statics.iter().filter(|it| it.0.id != entry.id && it.1.gap(in_world) < TOUCH);
            for other in near.map(|it| it.1.transformed(entry.transform().inverse())) {
                let overlap = own.max.min(other.max) - own.min.max(other.min);
                for (axis, sides) in joined.iter_mut().enumerate() {
                    let is_beside = |step| overlap[(axis + step) % 3] > touch[(axis + step) % 3];
                    let meets =
                        |gap: f32| gap.abs() < touch[axis] && (is_beside(1) || is_beside(2));
                    sides[0] |= meets(own.min[axis] - other.max[axis]);
                    sides[1] |= meets(own.max[axis] - other.min[axis]);
                }
            }
        }
        joined
    }

    /// The ways that a model's uses are turned, or none if the light on any of them changes.
    fn turns(&self, uses: &[&Entry]) -> Vec<Mat3> {
        let mut turns: Vec<Mat3> = Vec::new();
        if self.is_steady && uses.iter().all(|entry| entry.is_static) {
            for axes in uses.iter().map(|entry| entry.axes()) {
                if turns.len() < SAMPLED_USES && !turns.iter().any(|it| it.abs_diff_eq(axes, 0.01))
                {
                    turns.push(axes);
                }
            }
        }
        turns
    }

    /// The mean of the light on a model's uses, in its own space.
    pub(crate) fn light(&self, uses: &[&Entry]) -> Light {
        let turns = self.turns(uses);
        if turns.is_empty() {
            return from_above(1.0);
        }
        let daylight = &self.lights.daylight;
        let mut light = from_above(if self.lights.has_lamps() { 1.0 } else { STRAY_LIGHT });
        light.ambient += daylight.ambient;
        for turn in &turns {
            let in_model = |&(towards, color): &(Vec3, Vec3)| {
                (turn.transpose() * towards, color / turns.len() as f32)
            };
            light.beams.extend(daylight.beams.iter().map(in_model));
        }
        light
    }
}

/// The mean of usual light over all the ways that a model may face.
fn from_above(strength: f32) -> Light {
    const SIDES: u8 = 6;
    let beam = |side: u8| {
        let turn =
            Quat::from_rotation_y(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES));
        (
            turn * Vec3::new(0.0, 1.0, 1.0).normalize(),
            Vec3::splat(0.6 * strength / f32::from(SIDES)),
        )
    };
    Light { ambient: Vec3::splat(0.4 * strength), beams: (0..SIDES).map(beam).collect() }
}
