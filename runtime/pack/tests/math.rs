//! The fixed-point maths against floating point.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{saturating_times, times};
use greybox_pack::math::{Angle, Direction, Quat, Vec3};
use proptest::prelude::*;

fn any_magnitude() -> impl Strategy<Value = i32> {
    (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift)
}

proptest! {
    #[test]
    fn short_products_equal_the_library_s(a in any_magnitude(), b in any_magnitude()) {
        let (a, b) = (Fixed::from_bits(a), Fixed::from_bits(b));
        prop_assert_eq!(times(a, b), a.wrapping_mul(b));
        prop_assert_eq!(saturating_times(a, b), a.saturating_mul(b));
    }

    #[test]
    fn a_vector_splits_into_direction_and_length(bits in prop::array::uniform3(any_magnitude())) {
        let length = bits.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
        let Some((direction, found)) = Vec3::from_bits(bits).split() else {
            prop_assert_eq!(bits, [0; 3]);
            return Ok(());
        };
        let wanted = length.min(i32::MAX.into());
        prop_assert!((f64::from(found.to_bits()) - wanted).abs() <= 0.51 + wanted * 1e-6);
        for (unit, part) in direction.0.into_iter().zip(bits) {
            prop_assert!((unit.to_num::<f64>() - f64::from(part) / length).abs() < 1e-6);
        }
    }

    #[test]
    fn a_vector_has_its_length(bits in prop::array::uniform3(any_magnitude())) {
        let length = bits.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
        let (wanted, found) = (length.min(i32::MAX.into()), Vec3::from_bits(bits).length());
        prop_assert!((f64::from(found.to_bits()) - wanted).abs() <= 1.0 + wanted / 5000.0);
    }

    #[test]
    fn the_short_ways_for_a_yaw_give_the_same_bits(start: i32, tilt: Option<i32>, step: i32) {
        let rotation = Quat::from_yaw_pitch(Angle(start), Angle(tilt.unwrap_or(0)));
        let step = Quat::about(Direction::Y, Angle(step));
        prop_assert!(step.is_yaw());
        prop_assert_eq!(rotation.then_yaw(step), rotation.then_local(step));
        prop_assert_eq!(step.yaw_axes(), step.axes());
    }

    #[test]
    fn the_angle_towards_a_point_is_its_arctangent(y in any_magnitude(), x in any_magnitude()) {
        let wanted = f64::from(y).atan2(x.into()).to_degrees();
        let error = (Angle::towards(y, x).to_degrees().to_num::<f64>() - wanted).abs();
        prop_assert!(error.min(360.0 - error) < 0.005, "{error}");
    }

    #[test]
    fn yaw_and_pitch_are_two_turns(yaw: i32, pitch: i32) {
        let (yaw, pitch) = (Angle(yaw), Angle(pitch));
        let turns = Quat::about(Direction::Y, yaw).then_local(Quat::about(Direction::X, pitch));
        for (a, b) in turns.0.into_iter().zip(Quat::from_yaw_pitch(yaw, pitch).0) {
            prop_assert!((a - b).abs() < 1e-5);
        }
    }
}
