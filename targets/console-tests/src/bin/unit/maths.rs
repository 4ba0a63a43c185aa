//! The GTE and the fixed-point maths. The host compares the digests with its own.

use greybox_hal::gte::{self, Matrix, command};
use greybox_hal::log;

use crate::samples::{Geometry, Vector, digests};

struct Gte;

impl Geometry for Gte {
    fn transform(rows: [Vector; 3], translation: Vector, point: Vector) -> Vector {
        gte::set_rotation(&Matrix::from_rows(rows));
        gte::set_translation(translation);
        gte::set_vector(point);
        gte::multiply::<{ command::TRANSFORM }>()
    }

    fn rotate_long(rows: [Vector; 3], point: Vector) -> Vector {
        gte::set_rotation(&Matrix::from_rows(rows));
        gte::rotate_long(point)
    }

    fn signed_area(corners: [[i32; 2]; 3]) -> i32 {
        let [a, b, c] = corners.map(|[x, y]| gte::pair(x, y));
        gte::signed_area(a, b, c)
    }

    fn modulate([red, green, blue]: [u8; 3], factors: [u32; 3]) -> [u8; 3] {
        let [red, green, blue, _] =
            gte::modulate(u32::from_le_bytes([red, green, blue, 0]), factors).to_le_bytes();
        [red, green, blue]
    }

    fn leading_zeros(value: i32) -> i32 {
        gte::leading_zeros(value)
    }
}

greybox_console_tests::tests! {
    fn digests_are_logged() {
        digests::<Gte>(|subject, digest| log!("digest of {subject}: {digest}"));
    }
}
