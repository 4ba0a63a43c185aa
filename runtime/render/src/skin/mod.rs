//! Skinned meshes: what poses them, and the products that a pose is made with.

#[cfg(target_os = "psx")]
mod matrices;

use greybox_pack::ObjectId;

#[cfg(target_os = "psx")]
pub use self::matrices::Multiplier;
use crate::records::bones::Joint;
use crate::records::morph::ShapeValues;

/// Gives skinned meshes their poses.
pub trait Skeletons {
    /// The pose of an object's mesh, which is not drawn if there is none. `is_small` on the screen
    /// allows a rougher one. `joints` has room for the largest skeleton, to work in.
    fn pose<'p>(
        &'p self,
        object: ObjectId,
        is_small: bool,
        joints: &'p mut [Joint],
    ) -> Option<Mixture<'p>>;

    /// Fills in a value for each of the object's shape keys.
    fn shape(&self, object: ObjectId, values: &mut ShapeValues);
}

/// A pose between two.
#[derive(Clone, Copy)]
pub struct Mixture<'a> {
    /// Each has a joint for every bone.
    pub poses: [&'a [Joint]; 2],
    /// Of the second, in 4,096ths.
    pub share: u32,
    /// Whether any joint of the first is scaled.
    pub is_scaled: bool,
}

/// Multiplies by a joint, as the console does with the GTE.
#[cfg(not(target_os = "psx"))]
#[derive(Default)]
pub struct Multiplier {
    axes: [[i32; 3]; 3],
    origin: [i32; 3],
}

#[cfg(not(target_os = "psx"))]
impl Multiplier {
    /// Takes the joint that the other methods go by.
    pub fn load(&mut self, joint: &Joint) {
        self.axes = [0, 1, 2].map(|axis| joint.vector(axis));
        self.origin = joint.vector(3);
    }

    /// By its matrix alone.
    pub fn turn(&self, vector: [i32; 3]) -> [i32; 3] {
        let products = |row: usize| {
            self.axes.iter().zip(vector).map(move |(axis, part)| i64::from(axis[row] * part))
        };
        [0, 1, 2].map(|row| (products(row).sum::<i64>() >> 12) as i32)
    }

    /// By its matrix, and then from its origin.
    pub fn place(&self, point: [i32; 3]) -> [i32; 3] {
        let turned = self.turn(point);
        [0, 1, 2].map(|axis| turned[axis] + self.origin[axis])
    }
}
