//! Finding the floor that a shadow falls on.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Vec3};
use greybox_pack::mesh::{BlobShadow, Floor, FloorCell};
use greybox_pack::object::Pose;

/// A floor this far above an object's origin still counts as below it.
const SINK: Fixed = Fixed::from_bits(1 << 14);

/// Where the disc lies for an object at `position`, if there is a floor below.
pub fn pose(shadow: &BlobShadow, floors: &[Floor], position: Vec3) -> Option<Pose> {
    let (height, slope) = if shadow.floor == BlobShadow::FIND_FLOOR {
        let found = (0..FloorCell::SIZE_BITS.len()).map(|tier| floor_below(floors, tier, position));
        found.flatten().max_by_key(|&(height, _)| height)?
    } else {
        (shadow.floor, [Fixed::ZERO; 2])
    };
    let mut pose = Pose { position: Vec3 { y: height, ..position }, ..Pose::IDENTITY };
    if slope != [Fixed::ZERO; 2] {
        let (across, _) = Vec3::new(Fixed::ONE, slope[0], Fixed::ZERO).split()?;
        let (along, _) = Vec3::new(Fixed::ZERO, slope[1], Fixed::ONE).split()?;
        pose.axes = Axes([across, Direction::Y, along]);
    }
    Some(pose)
}

fn floor_below(floors: &[Floor], tier: usize, position: Vec3) -> Option<(Fixed, [Fixed; 2])> {
    let shift = 16 + FloorCell::SIZE_BITS[tier];
    let [x, _, z] = position.to_bits();
    let cell = FloorCell::new(tier, x >> shift, z >> shift);
    let [x, z] = [x, z].map(|bits| bits & ((1 << shift) - 1));
    let first = floors.partition_point(|floor| floor.cell < cell);
    floors[first..]
        .iter()
        .take_while(|floor| floor.cell == cell)
        .filter(|floor| covers(floor, [x >> 10, z >> 10]))
        .map(|Floor { height, slope, .. }| {
            (height + slope[0] * Fixed::from_bits(x) + slope[1] * Fixed::from_bits(z), *slope)
        })
        .filter(|&(height, _)| height - SINK <= position.y)
        .max_by_key(|&(height, _)| height)
}

fn covers(floor: &Floor, [x, z]: [i32; 2]) -> bool {
    let [a, b, c] = floor.corners.map(|[cx, cz]| [i32::from(cx) - x, i32::from(cz) - z]);
    let left_of = |from: [i32; 2], to: [i32; 2]| from[1] * to[0] >= from[0] * to[1];
    left_of(a, b) && left_of(b, c) && left_of(c, a)
}
