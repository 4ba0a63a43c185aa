//! From the world to the camera's space, through the GTE.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix};
use greybox_pack::math::Vec3;
use greybox_scene::camera::Viewpoint;

use crate::frustum::Frustum;
use crate::limits::GRID_BITS;
use crate::screen::{CENTER, Viewport};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct View {
    pub rotation: Matrix,
    pub frustum: Frustum,
    pub eye: Vec3,
    pub world_unit_bits: i32,
    /// The point of the static geometry's grid next to the eye.
    base: Vec3,
    /// From `base` to the eye, in view space.
    eye_from_base: [i32; 3],
}

impl View {
    /// Also sets the GTE's projection and rotation.
    pub(crate) fn new(viewpoint: &Viewpoint, viewport: Viewport, world_unit_bits: i32) -> Self {
        let [right, down, forward] = viewpoint.axes.0;
        let rotation = Matrix::from_rows([right.to_q12(), down.to_q12(), forward.to_q12()]);
        gte::set_rotation(&rotation);
        gte::set_projection(CENTER, viewpoint.focal_length);
        let eye = viewpoint.position;
        let grid = 1 << (16 + GRID_BITS - world_unit_bits);
        let past_grid = eye.to_bits().map(|bits| bits & (grid - 1));
        Self {
            rotation,
            frustum: Frustum::new(viewpoint.focal_length, viewport.window()),
            eye,
            world_unit_bits,
            base: eye - Vec3::from_bits(past_grid),
            eye_from_base: gte::rotate_long(past_grid),
        }
    }

    /// A point within 2 km, in view space. The GTE must hold `rotation`.
    #[inline(always)]
    pub(crate) fn locate(&self, point: Vec3) -> Located {
        Located { point: gte::rotate_long((point - self.base).to_bits()), eye: self.eye_from_base }
    }
}

/// The point and the eye are kept apart until both are rounded. Points of the grid then lose
/// nothing, so a vertex that two meshes share lands on the same pixel in both.
pub(crate) struct Located {
    point: [i32; 3],
    eye: [i32; 3],
}

impl Located {
    /// With 2 to the power of `unit_bits` units to the metre.
    #[inline(always)]
    pub(crate) fn in_units(&self, unit_bits: i32) -> [i32; 3] {
        let part =
            |i: usize| (self.point[i] >> (16 - unit_bits)) - (self.eye[i] >> (16 - unit_bits));
        [part(0), part(1), part(2)]
    }
}
