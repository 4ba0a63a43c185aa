//! Axis-aligned boxes.

use glam::{Affine3A, Vec3};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub(crate) fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// Around no points, it is the origin.
    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(Self::point).reduce(Self::union).unwrap_or(Self::point(Vec3::ZERO))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Moves each side in by `amount`, but not past the centre.
    pub(crate) fn shrunk(self, amount: f32) -> Self {
        Self {
            min: (self.min + amount).min(self.center()),
            max: (self.max - amount).max(self.center()),
        }
    }

    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: center - half, max: center + half }
    }

    /// Zero if the two touch.
    pub(crate) fn gap(self, other: Self) -> f32 {
        (other.min - self.max).max(self.min - other.max).max(Vec3::ZERO).length()
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }
}
