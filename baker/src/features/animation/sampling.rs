//! From an imported clip to as few keys as show the same.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec4};
use greybox_scene::moment::Moment;

use crate::import::{Clip, Interpolation, Property};

/// Between a file's keys, curves are looked at about this often.
const LONGEST_GAP: f64 = 1.0 / 23.0;

/// A stretch of more moments than this is split in the middle. In a motion that repeats, the worst
/// miss is near an end each time, and splitting there would take the square of the moments.
const LONG_STRETCH: usize = 1024;

/// A stretch of one of a rig's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Take {
    pub clip: usize,
    pub seconds: [f64; 2],
}

impl Take {
    pub(crate) fn beats(self) -> u32 {
        beats(self.seconds[1] - self.seconds[0]).max(1)
    }

    /// The moments that show all that the clip does: each in 2 to the power of `time_bits` beats
    /// from the take's start, and in seconds of the clip. The first is the start, the last the end.
    pub(crate) fn moments(self, clip: &Clip, time_bits: u32) -> Vec<(u32, f64)> {
        let [start, end] = self.seconds;
        let tick = f64::from(1 << time_bits) / f64::from(Moment::BEATS_A_SECOND);
        let last = self.beats().div_ceil(1 << time_bits);
        let place = |time: f64| ((time - start) / tick).round() as u32;
        let mut moments = BTreeMap::new();
        for channel in &clip.channels {
            for &time in channel.times.iter().filter(|&&time| time > start && time <= end) {
                moments.insert(place(time).min(last), time);
                if channel.interpolation == Interpolation::Step {
                    moments.entry(place(time).saturating_sub(1).min(last)).or_insert(time - tick);
                }
            }
        }
        moments.extend([(0, start), (last, end)]);
        let keyed: Vec<_> = moments.iter().map(|(&place, &time)| (place, time)).collect();
        for [(_, from), (_, to)] in keyed.array_windows() {
            let parts = ((to - from) / LONGEST_GAP).ceil();
            for part in 1..parts as u32 {
                let place = place(from + (to - from) * f64::from(part) / parts).min(last);
                moments.entry(place).or_insert(start + f64::from(place) * tick);
            }
        }
        moments.into_iter().collect()
    }
}

fn beats(seconds: f64) -> u32 {
    (seconds * f64::from(Moment::BEATS_A_SECOND)).round() as u32
}

/// The values of each [`Property`] at every moment. Each rotation is on the side of the one before.
pub(crate) fn split(transforms: impl Iterator<Item = DAffine3>) -> [Vec<DVec4>; 3] {
    let [mut positions, mut rotations, mut scales] = [const { Vec::new() }; 3];
    for transform in transforms {
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        let before = rotations.last().copied().unwrap_or(DVec4::W);
        let rotation = DVec4::from(rotation).normalize_or(before);
        positions.push(position.extend(0.0));
        rotations.push(if rotation.dot(before) < 0.0 { -rotation } else { rotation });
        scales.push(scale.extend(0.0));
    }
    [positions, rotations, scales]
}

/// Whether a clip moves and then ends about where it began, as a swing does and a fall does not.
/// Each of `curves` has a value for every key, in units that show about equally much.
pub(crate) fn returns(curves: impl Iterator<Item = Vec<DVec4>>) -> bool {
    /// Of its farthest from the start, the share that it may end away from there.
    const LEEWAY: f64 = 0.1;
    let (mut farthest, mut at_end) = (0.0_f64, 0.0_f64);
    for values in curves {
        let (Some(first), Some(last)) = (values.first(), values.last()) else { continue };
        farthest = values.iter().map(|it| it.distance(*first)).fold(farthest, f64::max);
        at_end = at_end.max(last.distance(*first));
    }
    farthest > 1e-3 && at_end < LEEWAY * farthest
}

pub(crate) fn join([position, rotation, scale]: [DVec4; 3]) -> DAffine3 {
    let rotation = DQuat::from_vec4(rotation);
    DAffine3::from_scale_rotation_translation(scale.truncate(), rotation, position.truncate())
}

/// The indices of the values to keep, so that straight lines between them stray by at most
/// `tolerance`: a length, an angle in radians or a factor. A constant keeps one.
pub(crate) fn reduce(
    moments: &[(u32, f64)],
    values: &[DVec4],
    property: Property,
    tolerance: f64,
) -> Vec<usize> {
    let is_rotation = property == Property::Rotation;
    let miss = |guess: DVec4, value: DVec4| match is_rotation {
        true => 2.0 * guess.normalize_or_zero().distance(value),
        false => guess.distance(value),
    };
    if values.iter().all(|&value| miss(values[0], value) <= tolerance) {
        return vec![0];
    }
    let mut kept = vec![0];
    let mut waiting = vec![(0, values.len() - 1)];
    while let Some((from, to)) = waiting.pop() {
        let span = f64::from(moments[to].0 - moments[from].0);
        let misses = (from + 1..to).map(|index| {
            let share = f64::from(moments[index].0 - moments[from].0) / span;
            (miss(values[from].lerp(values[to], share), values[index]), index)
        });
        // The console needs the line between two quaternions to stay well clear of zero.
        let is_wide = is_rotation && values[from].dot(values[to]) < 0.0;
        match misses.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((worst, index)) if worst > tolerance || is_wide => {
                let index = if to - from > LONG_STRETCH { from.midpoint(to) } else { index };
                waiting.extend([(index, to), (from, index)]);
            }
            _ => kept.push(to),
        }
    }
    kept
}
