//! Keys of position, rotation and scale, written once however many objects use them.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec4, IVec4, Vec3};
use greybox_animation::records::curve::{Curves, Key};
use greybox_pack::Run;
use greybox_scene::moment::Moment;

use super::fields::{Easing, TransformKey};
use super::sampling;
use crate::fixed;
use crate::import::Property;

pub(crate) fn moment(seconds: f32) -> Moment {
    // To the beat, so that 0.1 s is not a hair after the tick that it means.
    let beats = (f64::from(seconds) * f64::from(Moment::BEATS_A_SECOND)).round() as i32;
    Moment(beats << Moment::BEAT_BITS)
}

pub(crate) fn key(time: Moment, easing: Easing, value: Vec3) -> Key {
    let [x, y, z] = fixed::vector(value).to_bits();
    Key { time, easing: easing.into(), value: [x, y, z, 0] }
}

#[derive(Default)]
pub(crate) struct Keys {
    pub records: Vec<Key>,
    written: HashMap<Vec<Key>, Run>,
}

impl Keys {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.records)
    }

    pub(crate) fn add(&mut self, keys: Vec<Key>) -> Run {
        *self.written.entry(keys).or_insert_with_key(|keys| {
            self.records.extend(keys);
            fixed::run_from(self.records.len() - keys.len(), &self.records)
        })
    }

    /// As [`sampling::returns`].
    pub(crate) fn returns(&self, curves: &Curves) -> bool {
        let keys =
            |run: Run| self.records[run.range()].iter().map(|it| IVec4::from(it.value).as_dvec4());
        let lengths = |run| keys(run).map(|it| it / 65_536.0).collect();
        // A whole turn ends where it began, so angles count as a point on a circle.
        let angles = |part: fn(f64) -> f64| {
            keys(curves.angles)
                .map(|it| it.map(|bits| part((bits / 65_536.0).to_radians())))
                .collect()
        };
        let rotations = keys(curves.rotation).map(DVec4::normalize_or_zero).collect();
        let all = [
            lengths(curves.position),
            lengths(curves.scale),
            angles(f64::sin),
            angles(f64::cos),
            rotations,
        ];
        sampling::returns(all.into_iter())
    }

    /// `easing` is for the keys that give none.
    pub(crate) fn authored(&mut self, keys: &[TransformKey], easing: Easing) -> Curves {
        let mut curve = |of: fn(&TransformKey) -> Option<Vec3>| {
            let keyed = |it: &TransformKey| {
                of(it).map(|value| key(moment(it.time), it.easing.unwrap_or(easing), value))
            };
            self.add(keys.iter().filter_map(keyed).collect())
        };
        Curves {
            position: curve(|key| key.position),
            angles: curve(|key| key.rotation),
            rotation: Run::default(),
            scale: curve(|key| key.scale.map(|scale| scale.0)),
        }
    }

    /// From a transform for each moment, in beats. Nothing within `size` of the object strays by
    /// more than a thousandth of that. `None` if a value is out of range.
    pub(crate) fn sampled(
        &mut self,
        moments: &[(u32, f64)],
        transforms: impl Iterator<Item = DAffine3>,
        size: f64,
    ) -> Option<Curves> {
        let values = sampling::split(transforms);
        if !values.iter().flatten().all(|value| value.abs().max_element() <= 10_000.0) {
            return None;
        }
        let mut curve = |property: Property, tolerance: f64| {
            let values = &values[property as usize];
            let record = |index: usize| {
                let time = Moment((moments[index].0 << Moment::BEAT_BITS) as i32);
                let mut key = key(time, Easing::Linear, values[index].truncate().as_vec3());
                if property == Property::Rotation {
                    let rotation = fixed::rotation(DQuat::from_vec4(values[index]));
                    key.value = rotation.0.map(|unit| unit.to_bits());
                }
                key
            };
            let kept = sampling::reduce(moments, values, property, tolerance);
            self.add(kept.into_iter().map(record).collect())
        };
        Some(Curves {
            position: curve(Property::Position, 0.001 * size),
            angles: Run::default(),
            rotation: curve(Property::Rotation, 0.001),
            scale: curve(Property::Scale, 0.001),
        })
    }
}
