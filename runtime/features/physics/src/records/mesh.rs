//! Mesh colliders: faces that many colliders share, and where each collider has them.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Axes, Vec3};
use greybox_pack::{ObjectId, Run};

use crate::convex::{Bounds, Convex};

/// One use of a mesh. The static colliders have one each, in their order, if any is a mesh.
/// After them come those of the drawn ground that only shadows meet.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// The mesh's hierarchy, in `collision_nodes`. A leaf's item is its first face.
    pub nodes: Run,
    /// In `collision_placements`, or [`Self::IN_WORLD`].
    pub placement: u16,
    /// Shadows lie on the mesh while this is solid or drawn.
    pub object: ObjectId,
}

impl MeshInstance {
    /// For a mesh that is stored where it stands, since nothing else has it.
    pub const IN_WORLD: u16 = u16::MAX;
}

/// Takes a shared mesh's vertices to the world, and a query's cells back to its hierarchy's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    /// A mesh is stored at its largest, so none of these is longer than one.
    pub axes: Axes,
    /// Where the mesh's own origin is in the world.
    pub origin: Vec3,
    /// A row for each word of the hierarchy's [`Bounds`], with [`Self::FRACTION_BITS`].
    pub to_mesh: [[i16; 3]; 3],
    /// The cell that `origin` is in. In the hierarchy, it is [`Self::MIDDLE`].
    pub origin_cell: [i16; 3],
}

impl Placement {
    /// Of each number in `to_mesh`.
    pub const FRACTION_BITS: u32 = 10;
    /// The cell of a shared mesh's hierarchy that its origin is in, along each axis.
    pub const MIDDLE: i32 = 1 << 14;

    /// Bounds in the hierarchy's cells around some in the world's, which must be near the mesh.
    #[inline(always)]
    pub(crate) fn mesh_bounds(&self, world: &Bounds) -> Bounds {
        // Both are doubled, to stay whole.
        let (mut center, mut half) = ([0; 3], [0; 3]);
        for axis in 0..3 {
            let (least, most) = world.cells(axis);
            center[axis] = least + most - 2 * i32::from(self.origin_cell[axis]);
            // Half a cell more for where the origin is in its own, and half for the pieces' slack.
            half[axis] = most - least + 3;
        }
        let mut words = [0; 3];
        for (word, row) in words.iter_mut().zip(&self.to_mesh) {
            let [x, y, z] = [i32::from(row[0]), i32::from(row[1]), i32::from(row[2])];
            let middle = x * center[0] + y * center[1] + z * center[2];
            let reach = x.abs() * half[0] + y.abs() * half[1] + z.abs() * half[2];
            let cell = |sum: i32| (sum >> (Self::FRACTION_BITS + 1)) + Self::MIDDLE;
            *word = Bounds::word(cell(middle - reach), cell(middle + reach));
        }
        Bounds(words)
    }
}

/// A triangle, a rectangle or a box.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    /// In `collision_vertices`. A triangle's longest edge is between the first two. A rectangle or
    /// a box has a corner, then its neighbours; a box's third is the vertex after its second.
    pub corners: [u16; 3],
    /// Its shape, its material, and whether it ends its leaf.
    pub flags: FaceFlags,
}

/// The shape of a [`Face`], which by default is a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct FaceFlags(u16);

bitflags! {
    impl FaceFlags: u16 {
        /// Its fourth corner follows from the three.
        const RECTANGLE = 1;
        /// A whole box, which stands for its six sides.
        const BOX = 1 << 1;
        /// The next face is in the same leaf.
        const HAS_NEXT = 1 << 2;
        /// It is flat ground, and nothing static is within [`CLEARANCE`](super::probe::CLEARANCE)
        /// over it.
        const UNCOVERED = 1 << 3;
        /// Nor is anything within [`OPEN_CLEARANCE`](super::probe::OPEN_CLEARANCE).
        const OPEN = 1 << 4;
    }
}

impl FaceFlags {
    /// How many materials a mesh can have.
    pub const MATERIALS: usize = 1 << 11;

    /// With the face's index among its model's materials, which takes the other bits.
    pub fn with_material(self, index: u16) -> Self {
        Self(self.0 | index << 5)
    }

    pub(crate) fn material(self) -> u16 {
        self.0 >> 5
    }
}

/// A face of one instance as a piece in the world, kept for the next query. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CachedPiece {
    /// Zero while it holds none.
    pub(crate) key: u32,
    pub(crate) bounds: Bounds,
    pub(crate) shape: Convex,
    /// The next entry in its bucket, and the first of the bucket that has this entry's index.
    /// Both count from one, so that zero is none.
    pub(crate) next: u16,
    pub(crate) first_in_bucket: u16,
}
