//! Writing a skeleton's keys.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::DVec4;
use greybox_animation::records::skeleton::{Bone, QUATERNION_BITS, Track};
use greybox_render::records::bones::ONE;

use super::rigging::{Rigging, Sampled};
use super::sampling;
use crate::diagnostic::Diagnostic;
use crate::import::Property;

/// Where each track has been written. Many bones hold the same pose in many clips.
#[derive(Default)]
pub(crate) struct Tracks(HashMap<Vec<u32>, usize>);

impl Tracks {
    /// Gives the offset of the take's bones. `tolerance` is a share of the model's size.
    pub(crate) fn write(
        &mut self,
        rigging: &Rigging,
        take: &Sampled,
        tolerance: f64,
        motion: &mut Vec<u32>,
    ) -> Result<u32, Diagnostic> {
        let mut records = Vec::new();
        for (index, (bone, values)) in rigging.bones.iter().zip(&take.values).enumerate() {
            // The errors along a chain seldom line up, so they add as a random walk does.
            let allowed = tolerance * rigging.size / (2.0 * bone.chain as f64).sqrt();
            let mut track = |property: Property, tolerance: f64, one: f64| {
                let values = &values[property as usize];
                let kept =
                    sampling::reduce(&take.moments, values, property, tolerance.max(0.5 / one));
                let keys = kept.into_iter().map(|it| (take.moments[it].0, values[it] * one));
                self.track(keys.collect(), motion)
            };
            let turn = allowed / bone.lever;
            records.push(Bone {
                parent: bone.parent.map_or(Bone::NO_PARENT, |parent| parent as u32),
                position: track(Property::Position, allowed, f64::from(rigging.unit_bits).exp2())?,
                rotation: track(Property::Rotation, turn, f64::from(1 << QUATERNION_BITS))?,
                scale: match take.scales(index) {
                    true => track(Property::Scale, turn, ONE.into())?,
                    false => Track::NONE,
                },
            });
        }
        Ok(self.store(cast_slice(&records), motion) as u32)
    }

    /// Gives the offset of `words` in `motion`, where they are added unless they are there.
    pub(crate) fn store(&mut self, words: &[u32], motion: &mut Vec<u32>) -> usize {
        *self.0.entry(words.to_vec()).or_insert_with(|| {
            motion.extend(words);
            motion.len() - words.len()
        })
    }

    /// Each key is a time and four values, in the console's units.
    pub(crate) fn track(
        &mut self,
        keys: Vec<(u32, DVec4)>,
        motion: &mut Vec<u32>,
    ) -> Result<Track, Diagnostic> {
        if keys.len() > Track::MOST_KEYS {
            let problem = format!(
                "a bone or a shape key needs more than {} keys in one clip",
                Track::MOST_KEYS
            );
            let cure = "cut the clip with \"range\", or raise \"tolerance\"";
            return Err(Diagnostic::error(problem).cure(cure));
        }
        let values =
            keys.iter().flat_map(|key| key.1.round().to_array().map(|it| it as i16 as u16));
        let times = keys.iter().filter(|_| keys.len() > 1).map(|key| key.0 as u16);
        let halves: Vec<_> = values.chain(times).collect();
        let word = |pair: &[u16]| pair.iter().rev().fold(0, |word, &it| word << 16 | u32::from(it));
        let offset = self.store(&Vec::from_iter(halves.chunks(2).map(word)), motion);
        Ok(Track::new(offset, keys.len()))
    }
}
