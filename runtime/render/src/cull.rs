//! Finding which of a mesh's cells are in view, by testing their boxes on the GTE.
//!
//! The window's planes are brought into the mesh's space. A matrix of planes gives the distance of
//! a box's centre from each, and one of their magnitudes gives how far the box reaches towards it.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::cell::Cell;
use greybox_pack::room::Window;

use crate::frustum::Frustum;
use crate::queue::{Sighting, Visible};
use crate::scratch::read_now;

/// What the cells of one mesh are held against, besides the planes. Depths are in its view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Limits {
    /// Nothing is drawn that lies wholly beyond this.
    pub far: i32,
    pub fog_start: i32,
    /// Of the mesh's `Setup`.
    pub setup_offset: u32,
    /// The address of the `geometry` section.
    pub geometry: u32,
}

/// Gives all the GTE's matrices to the planes of `frustum`. The mesh's axes are `rotation` in view
/// space, and its positions count from `origin` and reach `extent` from there.
#[inline(always)]
pub fn load_planes(frustum: &Frustum, rotation: &Matrix, origin: [i32; 3], extent: i32) {
    // First the planes' normals in view space, in quarters of a pixel and with a margin of two.
    let Window { left, top, right, bottom } = frustum.window;
    let [left, top, right, bottom] =
        [2 - left, 2 - top, right + 2, bottom + 2].map(|it| 4 * i32::from(it));
    let focal = 4 * frustum.focal_length;
    gte::set_rotation(&Matrix::from_rows([[focal, 0, left], [-focal, 0, right], [0, 0, 1 << 12]]));
    gte::set_light_directions(&Matrix::from_rows([[0, focal, top], [0, -focal, bottom], [0; 3]]));
    let sides = |vector: [i32; 3]| {
        let across = gte::rotate(vector);
        (across, gte::multiply::<{ command::AIM_AT_LIGHTS }>())
    };
    let (mut across, mut upright, mut reaches) = ([[0; 3]; 3], [[0; 3]; 3], [[0; 3]; 3]);
    for (axis, column) in rotation.columns().into_iter().enumerate() {
        let ([left, right, depth], [top, bottom, _]) = sides(column);
        across[axis] = [left, right, depth];
        upright[axis] = [top, bottom, depth.abs()];
        // Nine rows hold ten, so the top and the bottom share one.
        reaches[axis] = [left.abs(), right.abs(), top.abs().max(bottom.abs())];
    }
    let ([left, right, depth], [top, bottom, _]) = sides(origin);
    // Each part of a normal has been rounded by up to one.
    let slack = (extent >> 10) + 3;
    gte::set_rotation(&Matrix::from_columns(across));
    gte::set_translation([left + slack, right + slack, depth]);
    gte::set_light_directions(&Matrix::from_columns(upright));
    gte::set_ambient([top + slack, bottom + slack, 0]);
    gte::set_light_colors(&Matrix::from_columns(reaches));
}

/// Fills the start of `found`, which must be as long as `cells`, and says how much of it. The GTE
/// must hold the planes.
#[inline(never)]
#[unsafe(link_section = ".text.setup.8")]
pub fn cull(cells: &[Cell], limits: &Limits, found: &mut [Visible]) -> usize {
    /// Covers the rounding of a depth.
    const SLACK: i32 = 4;
    let mut slots = found.iter_mut();
    let room = slots.len();
    for cell in cells {
        let [center_xy, depths, half_face, _]: &[u32; 4] = bytemuck::cast_ref(cell);
        gte::write::<{ data::VXY0 }>(*center_xy);
        gte::write::<{ data::VZ0 }>(*depths);
        gte::write::<{ data::VZ1 }>(*depths >> 16);
        gte::write::<{ data::VXY1 }>(*half_face);
        let [left, right, depth] = gte::multiply::<{ command::TRANSFORM }>();
        let [to_left, to_right, upright] = gte::multiply::<{ command::SECOND_BY_COLORS }>();
        if (left + to_left) | (right + to_right) < 0 {
            continue;
        }
        let [top, bottom, _] = gte::multiply::<{ command::TRANSFORM_BY_DIRECTIONS }>();
        let [_, _, deep] = gte::multiply::<{ command::SECOND_BY_DIRECTIONS }>();
        let (nearest, farthest) = (depth - deep - SLACK, depth + deep + SLACK);
        if (top + upright) | (bottom + upright) | farthest | (read_now(&limits.far) - nearest) < 0 {
            continue;
        }
        let is_crossing = (left - to_left) | (right - to_right) | (top.min(bottom) - upright) < 0;
        let is_fogged = farthest > read_now(&limits.fog_start);
        if let Some(slot) = slots.next() {
            *slot = Visible {
                body: read_now(&limits.geometry) + 4 * cell.body,
                sighting: Sighting::new(read_now(&limits.setup_offset), nearest, is_crossing, is_fogged),
            };
        }
    }
    room - slots.len()
}

/// For a mesh that may not fit the packet buffer, so that what is dropped is the farthest.
#[cold]
#[inline(never)]
pub fn nearest_first(cells: &mut [Visible]) {
    crate::gather::sort(cells, |it| it.sighting.0);
}
