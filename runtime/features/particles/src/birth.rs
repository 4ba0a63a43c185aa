//! Launching new particles.

use greybox_pack::math::{Axes, Unit, Vec3};
use greybox_scene::overflow::Limit;

use crate::records::{Emitter, Particle, ParticleEffect};
use crate::{Pool, narrow};

/// Spawns up to `wanted` particles, and returns how many there was room for. `source` is in the
/// world, and `axes` turn the effect.
#[inline(never)]
pub(crate) fn spawn(
    emitter: &mut Emitter,
    effect: &ParticleEffect,
    source: Vec3,
    axes: &Axes,
    wanted: u32,
    pool: &mut Pool,
) -> u32 {
    let center = (source - emitter.anchor).to_bits().map(|bits| bits >> (16 - effect.unit_bits));
    if emitter.count == 0 {
        emitter.spread = 0;
    }
    let count = wanted.min(pool.room());
    if count < wanted {
        pool.overflows.count(Limit::Particles, wanted - count);
    }

    // Axes have a length of one, so the diagonal tells.
    let is_turned = (0..3).any(|index| axes.0[index].0[index] != Unit::ONE);
    let turn = is_turned.then(|| axes.0.map(|axis| axis.to_q12()));
    let has_area = effect.area != [0; 3];
    let [shortest, longest] = effect.life.map(u32::from);
    let mut random = Random(emitter.random);
    for _ in 0..count {
        let mut origin = center;
        if has_area {
            let [x, y, z] = random.vector([0; 3], effect.area, &turn);
            origin = [center[0] + x, center[1] + y, center[2] + z];
        }
        emitter.spread = emitter.spread.max(farthest(origin));
        let throw = random.vector(effect.throw, effect.scatter, &turn);
        let life = shortest + (((random.next() >> 16) * (longest - shortest + 1)) >> 16);
        let particle = Particle {
            origin: [narrow(origin[0]), narrow(origin[1]), narrow(origin[2])],
            throw: [throw[0] as i16, throw[1] as i16, throw[2] as i16],
            launch: pool.now,
            pace: (0xFFFF / life.max(1)) as u16,
            next: Particle::NONE,
            death: pool.now.wrapping_add(life as u16),
        };
        pool.add(emitter, particle);
    }
    emitter.random = random.0;
    emitter.next_change = 0;
    count
}

#[inline(always)]
pub(crate) fn farthest([x, y, z]: [i32; 3]) -> i32 {
    x.abs().max(y.abs()).max(z.abs())
}

/// Marsaglia's xorshift, which needs no multiplying.
struct Random(u32);

impl Random {
    #[inline(always)]
    fn next(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// Up to `scatter` from `middle` along each axis, and then turned.
    #[inline(always)]
    fn vector(
        &mut self,
        middle: [i32; 3],
        scatter: [i32; 3],
        turn: &Option<[[i32; 3]; 3]>,
    ) -> [i32; 3] {
        let bits = self.next() as i32;
        let part = |axis: usize| {
            middle[axis] + ((((bits << (10 * axis) >> 22) * 2 + 1) * scatter[axis]) >> 10)
        };
        let vector = [part(0), part(1), part(2)];
        turn.as_ref().map_or(vector, |axes| turned(vector, axes))
    }
}

#[inline(never)]
fn turned([a, b, c]: [i32; 3], [x, y, z]: &[[i32; 3]; 3]) -> [i32; 3] {
    let row = |i: usize| (x[i] * a + y[i] * b + z[i] * c) >> 12;
    [row(0), row(1), row(2)]
}
