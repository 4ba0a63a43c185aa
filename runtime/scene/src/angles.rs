//! Rotations as degrees about x, y and z, applied as roll, then pitch, then yaw.

use greybox_pack::Fixed;
use greybox_pack::math::{Angle, Quat, Vec3};

/// `degrees` holds the pitch in x, the yaw in y and the roll in z.
#[inline(never)]
pub fn to_rotation(degrees: Vec3) -> Quat {
    let level =
        Quat::from_yaw_pitch(Angle::from_degrees(degrees.y), Angle::from_degrees(degrees.x));
    if degrees.z == 0 {
        return level;
    }
    level.then_roll(Angle::from_degrees(degrees.z))
}

/// The reverse of [`to_rotation`]. The pitch is from −90 to 90, and the others from −180 to 180.
#[inline(never)]
pub fn of(rotation: Quat) -> Vec3 {
    let [right, up, back] = rotation.axes().0.map(|axis| axis.0.map(|unit| unit.to_bits() >> 2));
    let level = level_length(Vec3::from_bits(back));
    // Straight up or down, yaw and roll are the same turn.
    let (yaw, roll) = if level < 1 << 17 {
        (Angle::towards(-right[2], right[0]), Angle(0))
    } else {
        (Angle::towards(back[0], back[2]), Angle::towards(right[1], up[1]))
    };
    Vec3::new(Angle::towards(-back[1], level).to_degrees(), yaw.to_degrees(), roll.to_degrees())
}

/// The rotation without roll whose −Z points along `way`.
#[inline(never)]
pub fn facing(way: Vec3) -> Quat {
    let [x, y, z] = way.to_bits();
    Quat::from_yaw_pitch(
        Angle::towards(x.saturating_neg(), z.saturating_neg()),
        Angle::towards(y, level_length(way)),
    )
}

fn level_length(way: Vec3) -> i32 {
    Vec3 { y: Fixed::ZERO, ..way }.split().map_or(0, |(_, length)| length.to_bits())
}
