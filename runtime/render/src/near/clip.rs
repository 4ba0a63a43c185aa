//! Cutting a face down to what is in front of the camera and within the GPU's reach.

use super::{UNPROJECTED, project_within_limits};
use crate::polygon::Corner;

/// Pixels from the centre at which faces are cut: past where the loops call a vertex unsafe, so
/// that an edge they draw is never cut here, and short of the GPU's limit.
const EDGE: [i32; 2] = [495, 245];
/// A bent quad can gain more than a corner at each of the five planes.
const MOST_CORNERS: usize = 16;
/// The fractional bits of a point's share of an edge.
const SHARE_BITS: u32 = 21;

/// The four side planes, as how far X and Y may stray for each unit of depth.
pub struct Planes {
    /// With 28 fractional bits.
    slopes: [u32; 2],
}

impl Planes {
    pub fn new(focal_length: i32) -> Self {
        Self { slopes: EDGE.map(|pixels| (((pixels << 20) / focal_length) as u32) << 8) }
    }

    /// Clips the first `count` corners in place, projects them, and says how many there now are.
    #[inline(never)]
    pub fn clip(&self, corners: &mut [Corner; 32], mut count: usize, near: i32) -> usize {
        let (front, back) = corners.split_at_mut(MOST_CORNERS);
        let (mut from, mut to, mut swapped) = (front, back, false);
        let mut distances = [0; MOST_CORNERS];
        for plane in 0..5 {
            let (mut any_outside, mut all_outside) = (0, -1);
            for (distance, corner) in distances.iter_mut().zip(&from[..count]) {
                *distance = self.distance(plane, corner, near);
                any_outside |= *distance;
                all_outside &= *distance;
            }
            if all_outside < 0 {
                return 0;
            }
            if any_outside < 0 {
                count = cut(&from[..count], &distances, to);
                (from, to, swapped) = (to, from, !swapped);
            }
        }
        if swapped {
            to.iter_mut().zip(&from[..count]).for_each(|(to, from)| *to = *from);
        }
        for corner in corners[..count].iter_mut().filter(|it| it.screen == UNPROJECTED) {
            let [x, y, z] = corner.position;
            let z = z.max(near);
            let widest = z * 15 / 2;
            corner.position = [x.max(-widest).min(widest), y.max(-widest).min(widest), z];
            corner.screen = project_within_limits(corner.position);
        }
        count
    }

    /// Positive inside.
    #[inline(always)]
    fn distance(&self, plane: usize, corner: &Corner, near: i32) -> i32 {
        let z = corner.position[2];
        if plane == 4 {
            return z - near;
        }
        let (axis, slope) = ((plane / 2) & 1, self.slopes[(plane / 2) & 1]);
        let limit = ((i64::from(z << 4) * i64::from(slope as i32)) >> 32) as i32;
        if plane.is_multiple_of(2) {
            limit - corner.position[axis]
        } else {
            limit + corner.position[axis]
        }
    }
}

#[inline(always)]
fn cut(polygon: &[Corner], distances: &[i32], out: &mut [Corner]) -> usize {
    let mut slots = out.iter_mut();
    let mut corners = polygon.iter().zip(distances.iter().copied());
    let Some(mut last) = corners.clone().next_back() else { return 0 };
    for this in &mut corners {
        if (this.1 ^ last.1) < 0
            && let Some(slot) = slots.next()
        {
            // Always from the inside, so that the face across this edge gets the same point.
            let (inside, outside) = if this.1 < 0 { (last, this) } else { (this, last) };
            *slot =
                between(inside.0, outside.0, share(inside.1 as u32, (inside.1 - outside.1) as u32));
        }
        if this.1 >= 0
            && let Some(slot) = slots.next()
        {
            *slot = *this.0;
        }
        last = this;
    }
    MOST_CORNERS - slots.len()
}

/// `part ÷ whole` by long division, which is far quicker than a 64-bit one.
#[inline(always)]
fn share(mut part: u32, mut whole: u32) -> i32 {
    while whole >= 1 << 25 {
        (part, whole) = (part >> 1, whole >> 1);
    }
    let mut quotient = 0;
    for _ in 0..SHARE_BITS / 7 {
        let whole = whole.max(1);
        quotient = (quotient << 7) + (part << 7) / whole;
        part = (part << 7) % whole;
    }
    quotient as i32
}

#[inline(always)]
fn between(from: &Corner, to: &Corner, share: i32) -> Corner {
    let along = |i: usize| {
        let length = i64::from((to.position[i] - from.position[i]) << 2);
        from.position[i] + ((length * i64::from(share << (30 - SHARE_BITS))) >> 32) as i32
    };
    let mix = |from: u32, to: u32, shift: u32, mask: u32| {
        let (from, to) = ((from >> shift & mask) as i32, (to >> shift & mask) as i32);
        ((from + (((to - from) * (share >> (SHARE_BITS - 14)) + (1 << 13)) >> 14)) as u32) << shift
    };
    let channel = |shift| mix(from.color, to.color, shift, 0xFF);
    Corner {
        position: [along(0), along(1), along(2)],
        screen: UNPROJECTED,
        color: channel(0) | channel(8) | channel(16),
        uv: mix(from.uv, to.uv, 0, 0xFFFF) | mix(from.uv, to.uv, 16, 0xFFFF),
    }
}
