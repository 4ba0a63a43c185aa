//! Where the pieces of a kit meet. Points there stay on the side of their model's box, and none
//! passes it, so that no gap opens between the pieces.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

use crate::Model;
use crate::mesh::Point;

/// A point this near a side, as a share of the box's diagonal, is on it.
const NEAR: f32 = 0.001;

/// Side `2 * axis` is the low one of that axis, and the next is the high one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Sides {
    corners: [Vec3A; 2],
    /// A bit for each side that meets another model.
    joined: u8,
}

impl Sides {
    pub(crate) fn of(model: &Model) -> Self {
        let positions =
            || model.faces.iter().flat_map(|it| &it.corners).map(|it| it.position.into());
        let corners =
            [Vec3A::min, Vec3A::max].map(|end| positions().reduce(end).unwrap_or_default());
        let bits = model.joined_sides.as_flattened().iter().rev();
        Self { corners, joined: bits.fold(0, |bits, &is_joined| bits << 1 | u8::from(is_joined)) }
    }

    /// The length of the box's diagonal.
    pub(crate) fn size(&self) -> f32 {
        self.corners[0].distance(self.corners[1])
    }

    /// The bits of the joined sides that a position is on.
    pub(crate) fn touching(&self, position: Vec3A) -> u8 {
        let is_on = |&side: &usize| (position[side / 2] - self.at(side)).abs() < NEAR * self.size();
        each(self.joined).filter(is_on).map(|side| 1 << side).sum()
    }

    /// The nearest place that a point may have.
    pub(crate) fn confined(&self, point: Point) -> Vec3A {
        let mut position = point.position;
        for side in each(self.joined) {
            let beyond =
                (position[side / 2] - self.at(side)) * if side % 2 == 0 { -1.0 } else { 1.0 };
            if beyond > 0.0 || point.sides & 1 << side != 0 {
                position[side / 2] = self.at(side);
            }
        }
        position
    }

    fn at(&self, side: usize) -> f32 {
        self.corners[side % 2][side / 2]
    }
}

fn each(bits: u8) -> impl Iterator<Item = usize> {
    (0..6).filter(move |side| bits & 1 << side != 0)
}
