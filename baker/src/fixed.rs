//! From floating point to the console's numbers. Callers have checked the ranges.

use greybox_pack::math::{self, Direction, Rgb, Unit};
use greybox_pack::{Fixed, Run};

pub(crate) fn number(value: f32) -> Fixed {
    Fixed::from_bits((f64::from(value) * 65_536.0).round() as i32)
}

pub(crate) fn vector(vector: glam::Vec3) -> math::Vec3 {
    math::Vec3::new(number(vector.x), number(vector.y), number(vector.z))
}

fn unit(value: f64) -> Unit {
    Unit::from_bits((value * f64::from(1 << 30)).round() as i32)
}

pub(crate) fn direction(vector: glam::Vec3) -> Direction {
    Direction(vector.as_dvec3().normalize_or(glam::DVec3::NEG_Z).to_array().map(unit))
}

pub(crate) fn rotation(rotation: glam::DQuat) -> math::Quat {
    math::Quat(rotation.normalize().to_array().map(unit))
}

/// Channels run from 0 to 1, and saturate.
pub(crate) fn color(color: glam::Vec3) -> Rgb {
    Rgb::new(color.to_array().map(|channel| (channel * 255.0).round() as u8))
}

/// The records of a section from `first` to its end.
pub(crate) fn run_from<T>(first: usize, section: &[T]) -> Run {
    Run { first: first as u16, count: (section.len() - first) as u16 }
}
