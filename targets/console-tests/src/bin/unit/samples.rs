//! Seeded sums that the console and the host both do. The host's test includes this file.

use greybox_pack::Fixed;
use greybox_pack::math::{Angle, Quat, Vec3};

pub(crate) type Vector = [i32; 3];

/// What the GTE does on the console, and 64-bit integers on the host.
pub(crate) trait Geometry {
    /// The rows have 12 fractional bits.
    fn transform(rows: [Vector; 3], translation: Vector, point: Vector) -> Vector;
    fn rotate_long(rows: [Vector; 3], point: Vector) -> Vector;
    fn signed_area(corners: [[i32; 2]; 3]) -> i32;
    fn modulate(color: [u8; 3], factors: [u32; 3]) -> [u8; 3];
    fn leading_zeros(value: i32) -> i32;
}

pub(crate) struct Random(pub u32);

impl Random {
    /// A signed number of so many bits.
    pub(crate) fn bits(&mut self, count: u32) -> i32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 as i32 >> (32 - count)
    }

    pub(crate) fn vector(&mut self, bits: u32) -> Vector {
        [(); 3].map(|()| self.bits(bits))
    }
}

/// Gives `report` each subject and a digest of its results.
pub(crate) fn digests<G: Geometry>(mut report: impl FnMut(&str, u32)) {
    let rows = |it: &mut Random| [(); 3].map(|()| it.vector(13));
    let mut subject = |name, sample: &dyn Fn(&mut Random) -> Vector| {
        let mut random = Random(1);
        let results = (0..300).flat_map(|_| sample(&mut random));
        report(
            name,
            results.fold(0, |digest: u32, it| digest.wrapping_mul(31).wrapping_add(it as u32)),
        );
    };
    subject("transform", &|it| G::transform(rows(it), it.vector(16), it.vector(16)));
    subject("rotate_long", &|it| G::rotate_long(rows(it), it.vector(28)));
    subject("signed_area", &|it| [G::signed_area([(); 3].map(|()| [it.bits(11), it.bits(11)])); 3]);
    subject("modulate", &|it| {
        G::modulate(it.vector(8).map(|it| it as u8), it.vector(13).map(i32::unsigned_abs))
            .map(i32::from)
    });
    subject("leading_zeros", &|it| [5, 17, 31].map(|bits| G::leading_zeros(it.bits(bits).abs())));
    subject("fixed", &|it| {
        let [a, b, c] = it.vector(24).map(Fixed::from_bits);
        [a.wrapping_mul(b), a.checked_div(c).unwrap_or(a), b / 7].map(Fixed::to_bits)
    });
    subject("split", &|it| {
        let split = Vec3::from_bits(it.vector(27)).split();
        split.map_or([0; 3], |(direction, length)| direction.times(length).to_bits())
    });
    subject("angles", &|it| {
        let [a, b, c] = it.vector(32);
        [Angle(a).sin().to_bits(), Angle(a).cos().to_bits(), Angle::towards(b >> 2, c >> 2).0]
    });
    subject("rotations", &|it| {
        let [a, b, c] = it.vector(32).map(Angle);
        let turn = Quat::from_yaw_pitch(a, b).then_local(Quat::from_yaw_pitch(c, a).inverse());
        turn.axes().apply(Vec3::from_bits(it.vector(26))).to_bits()
    });
}
