//! The host's side of the sums that the console's unit tests do.

#[path = "../../../targets/console-tests/src/bin/unit/samples.rs"]
mod samples;

use samples::{Geometry, Vector};

struct Plain;

impl Geometry for Plain {
    fn transform(rows: [Vector; 3], translation: Vector, point: Vector) -> Vector {
        let turned = Self::rotate_long(rows, point);
        [0, 1, 2].map(|axis| turned[axis] + translation[axis])
    }

    fn rotate_long(rows: [Vector; 3], point: Vector) -> Vector {
        rows.map(|row| {
            ((0..3).map(|it| i64::from(row[it]) * i64::from(point[it])).sum::<i64>() >> 12) as i32
        })
    }

    fn signed_area([a, b, c]: [[i32; 2]; 3]) -> i32 {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }

    fn modulate(color: [u8; 3], factors: [u32; 3]) -> [u8; 3] {
        [0, 1, 2].map(|it| ((u32::from(color[it]) * factors[it]) >> 12).min(255) as u8)
    }

    fn leading_zeros(value: i32) -> i32 {
        value.leading_zeros() as i32
    }
}

pub(crate) fn assert_digests_match(log: &str) {
    samples::digests::<Plain>(|subject, digest| {
        assert!(
            log.contains(&format!("digest of {subject}: {digest}\n")),
            "{subject} differs from the host's"
        );
    });
}
