//! The level move that is nearest to a wish and clear of some walls.
//!
//! The answer is exact rather than iterated, so a character pressed into a corner is perfectly still.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{divide, mul, percent, product};
use greybox_pack::math::{Direction, Unit, Vec3};

use crate::collision::obstacles::{MOST_OBSTACLES, Obstacle};

const ROUNDING: Fixed = Fixed::from_bits(6);
/// The sine of the angle below which two walls count as parallel.
const PARALLEL: Unit = Unit::from_bits(1 << 20);
/// A plane whose normal has less than this of a level part cannot be avoided by a level move.
const LEAST_TILT: Unit = percent(2);
/// Farther than any move, and near enough to multiply.
const FAR: Fixed = Fixed::from_bits(1000 << 16);

/// A stride tries again after each of this many floors that it finds it cannot get onto.
pub(crate) const MOST_BLOCKERS: usize = 3;

/// A move must go at least `least` along the normal.
#[derive(Clone, Copy)]
struct Wall {
    normal: [Unit; 2],
    least: Fixed,
}

impl Wall {
    #[inline(always)]
    fn shortfall(&self, [x, z]: [Fixed; 2]) -> Fixed {
        self.least - mul(x, self.normal[0]) - mul(z, self.normal[1])
    }
}

pub(crate) struct Walls(heapless::Vec<Wall, { MOST_OBSTACLES + MOST_BLOCKERS }>);

impl Walls {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Where the obstacle's plane is for a shape that has risen by `rise`, given its `gap`.
    pub(crate) fn add(&mut self, obstacle: &Obstacle, gap: Fixed, rise: Fixed) {
        let Direction([x, y, z]) = obstacle.normal;
        let wall = if y.is_zero() {
            Wall { normal: [x, z], least: -gap }
        } else {
            let level = Vec3::from_bits([x.to_bits(), 0, z.to_bits()]).split();
            let Some((Direction([x, _, z]), tilt)) = level else { return };
            let tilt = Unit::from_bits(tilt.to_bits());
            if tilt < LEAST_TILT {
                return;
            }
            Wall { normal: [x, z], least: divide(-gap - mul(rise, y), tilt).clamp(-FAR, FAR) }
        };
        self.0.push(wall).ok();
    }

    /// `None` if the walls leave no room.
    pub(crate) fn slide(&self, wish: [Fixed; 2]) -> Option<[Fixed; 2]> {
        let mut best = wish;
        for (index, wall) in self.0.iter().enumerate() {
            if wall.shortfall(best) <= ROUNDING {
                continue;
            }
            // The answer so far is on this wall, between the earlier ones.
            let [x, z] = wall.normal;
            let foot = [mul(wall.least, x), mul(wall.least, z)];
            let (mut least, mut most) = (-FAR, FAR);
            for earlier in &self.0[..index] {
                let rate = product(earlier.normal[1], x) - product(earlier.normal[0], z);
                let shortfall = earlier.shortfall(foot);
                if rate > PARALLEL {
                    least = least.max(divide(shortfall, rate));
                } else if rate < -PARALLEL {
                    most = most.min(divide(-shortfall, -rate));
                } else if shortfall > ROUNDING * 4 {
                    return None;
                }
            }
            if least > most.saturating_add(ROUNDING) {
                return None;
            }
            let distance = (mul(wish[1], x) - mul(wish[0], z)).max(least).min(most);
            best = [foot[0] - mul(distance, z), foot[1] + mul(distance, x)];
        }
        Some(best)
    }
}
