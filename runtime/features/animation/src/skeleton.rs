//! Posing bones from their keys.

use greybox_render::records::bones::{Joint, ONE};
use greybox_render::skin::Multiplier;
use greybox_scene::moment::Moment;

use crate::Animation;
use crate::records::skeleton::{Bone, Track};
use crate::records::{Blend, Clip, Cursor};

/// A bone's axes and origin in the space of another.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) axes: [[i32; 3]; 3],
    pub(crate) origin: [i32; 3],
    pub(crate) is_scaled: bool,
}

impl Frame {
    /// The same frame in the space that `parent` is in. It is scaled only if this one is.
    #[inline(always)]
    pub(crate) fn within(&self, parent: &Joint, multiplier: &mut Multiplier) -> Self {
        multiplier.load(parent);
        let [x, y, z] = self.axes;
        Self {
            axes: [multiplier.turn(x), multiplier.turn(y), multiplier.turn(z)],
            origin: multiplier.place(self.origin),
            is_scaled: self.is_scaled,
        }
    }

    #[inline(always)]
    pub(crate) fn joint(&self) -> Joint {
        let [x, y, z] = self.axes;
        Joint::new([x, y, z, self.origin])
    }
}

/// One clip at one moment.
struct Reading<'a> {
    bones: &'a [Bone],
    /// In its keys' time, with [`Moment::BEAT_BITS`] fractional bits.
    time: u32,
}

/// A skeleton in the pose of a blend.
pub(crate) struct Poser<'a> {
    motion: &'a [u32],
    now: Reading<'a>,
    before: Reading<'a>,
    /// The share of `before`, in 4,096ths.
    left: i32,
}

/// A position, a quaternion of any length, and a scale unless that is one.
type Keyed = ([i32; 4], [i32; 4], Option<[i32; 4]>);

impl<'a> Animation<'a> {
    #[inline(never)]
    pub(crate) fn poser(&self, skeleton: usize, blend: &Blend) -> Poser<'a> {
        let (motion, count) = (self.motion, self.skeletons[skeleton].bones as usize);
        let reading = |cursor: &Cursor| {
            let Clip { bones, time_bits, .. } = self.clips[usize::from(cursor.clip)];
            let words = &motion[bones as usize..][..count * size_of::<Bone>() / 4];
            Reading { bones: bytemuck::cast_slice(words), time: cursor.time.0 as u32 >> time_bits }
        };
        let left = blend.left.to_bits() >> 4;
        Poser { motion, now: reading(&blend.now), before: reading(&blend.before), left }
    }
}

impl Poser<'_> {
    /// Fills a joint for every bone, in the model's space, and says whether any is scaled.
    #[inline(never)]
    pub(crate) fn pose(&self, joints: &mut [Joint], multiplier: &mut Multiplier) -> bool {
        let mut is_scaled = false;
        for (index, bone) in self.now.bones.iter().enumerate() {
            let mut frame = self.frame(index);
            if let Some(parent) = joints.get(bone.parent as usize) {
                frame = frame.within(parent, multiplier);
            }
            joints[index] = frame.joint();
            is_scaled |= frame.is_scaled;
        }
        is_scaled
    }

    /// One bone in the model's space, without posing the rest.
    #[inline(never)]
    pub(crate) fn bone(&self, mut bone: usize, multiplier: &mut Multiplier) -> Frame {
        let mut frame = self.frame(bone);
        while self.now.bones[bone].parent != Bone::NO_PARENT {
            bone = self.now.bones[bone].parent as usize;
            let parent = self.frame(bone);
            frame = frame.within(&parent.joint(), multiplier);
            frame.is_scaled |= parent.is_scaled;
        }
        frame
    }

    /// In its parent's space.
    #[inline(never)]
    fn frame(&self, bone: usize) -> Frame {
        let mut keyed = self.now.keyed(self.motion, bone);
        if self.left != 0 {
            self.cross_fade(&mut keyed, bone);
        }
        let ([x, y, z, _], rotation, scale) = keyed;
        let mut axes = axes(rotation);
        if let Some(scale) = scale {
            for (axis, scale) in axes.iter_mut().zip(scale) {
                axis.iter_mut().for_each(|part| *part = (*part * scale + ONE / 2) >> 12);
            }
        }
        Frame { axes, origin: [x, y, z], is_scaled: scale.is_some() }
    }

    #[inline(never)]
    fn cross_fade(&self, (position, rotation, scale): &mut Keyed, bone: usize) {
        let (old_position, mut old_rotation, old_scale) = self.before.keyed(self.motion, bone);
        if rotation.iter().zip(old_rotation).map(|(a, b)| a * b).sum::<i32>() < 0 {
            old_rotation = old_rotation.map(|part| -part);
        }
        *rotation = mix(*rotation, old_rotation, self.left);
        if *position != old_position {
            *position = mix(*position, old_position, self.left);
        }
        if *scale != old_scale {
            *scale = Some(mix(scale.unwrap_or([ONE; 4]), old_scale.unwrap_or([ONE; 4]), self.left));
        }
    }
}

impl Reading<'_> {
    #[inline(always)]
    fn keyed(&self, motion: &[u32], bone: usize) -> Keyed {
        let Bone { position, rotation, scale, .. } = self.bones[bone];
        let sample = |track| sample(motion, track, self.time);
        (sample(position), sample(rotation), (scale != Track::NONE).then(|| sample(scale)))
    }
}

/// `time` is as [`Reading::time`].
#[inline(always)]
pub(crate) fn sample(motion: &[u32], track: Track, time: u32) -> [i32; 4] {
    match track.keys() {
        1 => unpack([motion[track.offset()], motion[track.offset() + 1]]),
        _ => between_keys(motion, track, time),
    }
}

#[inline(never)]
fn between_keys(motion: &[u32], track: Track, time: u32) -> [i32; 4] {
    let (values, times) = motion[track.offset()..].split_at(2 * track.keys());
    let (values, times): (&[[u32; 2]], &[u16]) =
        (values.as_chunks().0, bytemuck::cast_slice(times));
    let beat = time >> Moment::BEAT_BITS;
    let (mut low, mut high) = (0, track.keys() - 1);
    while high - low > 1 {
        let middle = (low + high) / 2;
        if u32::from(times[middle]) <= beat { low = middle } else { high = middle }
    }
    let (from, to) = (u32::from(times[low]), u32::from(times[high]));
    let share = ((time - (from << Moment::BEAT_BITS)) << (12 - Moment::BEAT_BITS)) / (to - from);
    mix(unpack(values[low]), unpack(values[high]), share.min(ONE as u32) as i32)
}

#[inline(always)]
fn unpack([xy, zw]: [u32; 2]) -> [i32; 4] {
    [i32::from(xy as i16), xy as i32 >> 16, i32::from(zw as i16), zw as i32 >> 16]
}

#[inline(always)]
fn mix(from: [i32; 4], to: [i32; 4], share: i32) -> [i32; 4] {
    let part = |i: usize| from[i] + (((to[i] - from[i]) * share) >> 12);
    [part(0), part(1), part(2), part(3)]
}

/// Dividing by the quaternion's square gives a true rotation with no root to take.
#[inline(always)]
fn axes([x, y, z, w]: [i32; 4]) -> [[i32; 3]; 3] {
    let square = (x * x + y * y + z * z + w * w) as u32;
    let inverse = ((1 << 29) / (square >> 14).max(1 << 12)) as i32;
    let (xs, ys, zs) = ((x * inverse) >> 14, (y * inverse) >> 14, (z * inverse) >> 14);
    let (xx, yy, zz) = (x * xs, y * ys, z * zs);
    let (xy, xz, yz) = (x * ys, x * zs, y * zs);
    let (wx, wy, wz) = (w * xs, w * ys, w * zs);
    let round = |bits: i32| (bits + (1 << 15)) >> 16;
    [
        [ONE - round(yy + zz), round(xy + wz), round(xz - wy)],
        [round(xy - wz), ONE - round(xx + zz), round(yz + wx)],
        [round(xz + wy), round(yz - wx), ONE - round(xx + yy)],
    ]
}
