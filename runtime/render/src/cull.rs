//! Finding which of a mesh's cells are in view, by testing their boxes on the GTE.
//!
//! The window's planes are brought into the mesh's space. A matrix of planes gives the distance of
//! a box's centre from each, and one of their magnitudes gives how far the box reaches towards it.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command, data};

use crate::frustum::Frustum;
use crate::placement::Placement;
use crate::queue::{Sighting, Visible};
use crate::records::cell::Cell;
use crate::records::room::Window;
use crate::scratch::{opaque, read_now};

/// What the cells of one mesh are tested against, besides the planes. Depths are in its view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Limits {
    /// Nothing is drawn that lies wholly beyond this.
    pub far: i32,
    pub fog_start: i32,
    /// Of the mesh's `Setup`.
    pub setup_offset: u32,
    /// The address of the `geometry` section.
    pub geometry: u32,
}

/// The planes in a mesh's space, laid out for the GTE's three matrices.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Planes {
    /// The left, the right and the depth.
    across: Matrix,
    /// The top, the bottom and the magnitudes of the depth.
    upright: Matrix,
    /// The magnitudes of the left and the right. The three matrices have nine rows for ten vectors,
    /// so the top and the bottom share the third.
    reaches: Matrix,
    /// What they are the planes of, if that has the world's axes and scale. Otherwise empty.
    window: Window,
}

/// A side plane's normal is in pixels, and loses this many bits to fit the GTE.
const NORMAL_SHIFT: u32 = 10;
/// Windows are this many pixels wider, for the rounding of corners.
const MARGIN: i32 = 2;

impl Planes {
    #[inline(always)]
    pub(crate) fn forget(&mut self) {
        self.window = Window::EMPTY;
    }

    /// Gives the GTE the planes of `frustum`, for a mesh whose positions count from `origin` in
    /// view space and reach `extent` from there.
    #[inline(always)]
    pub(crate) fn load(
        &mut self,
        frustum: &Frustum,
        placement: &Placement,
        [x, y, z]: [i32; 3],
        extent: i32,
    ) {
        let words = bytemuck::cast::<_, [u32; 2]>;
        let ([a, b], [c, d]) = (words(self.window), words(frustum.window));
        if (a ^ c) | (b ^ d) != 0 || !placement.has_view_rotation() {
            self.work_out(frustum, placement);
        }
        gte::set_rotation(&self.across);
        gte::set_light_directions(&self.upright);
        gte::set_light_colors(&self.reaches);

        let Window { left, top, right, bottom } = frustum.window;
        let (x, y) = (frustum.focal_length * x, frustum.focal_length * y);
        // Each part of a normal is rounded by up to one.
        let slack = (extent >> 10) + 3;
        let side =
            |along: i32, pixels: i32| ((along + (pixels + MARGIN) * z) >> NORMAL_SHIFT) + slack;
        gte::set_translation([side(x, -i32::from(left)), side(-x, right.into()), z]);
        gte::set_ambient([side(y, -i32::from(top)), side(-y, bottom.into()), 0]);
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.7")]
    fn work_out(&mut self, frustum: &Frustum, placement: &Placement) {
        self.window = if placement.has_view_rotation() { frustum.window } else { Window::EMPTY };
        // The GTE takes the normals from view space to the mesh's.
        let Window { left, top, right, bottom } = frustum.window;
        let side = |pixels: i16| (i32::from(pixels) + MARGIN) << (12 - NORMAL_SHIFT);
        let focal = frustum.focal_length << (12 - NORMAL_SHIFT);
        let rows = [[focal, 0, side(-left)], [-focal, 0, side(right)], [0, 0, 1 << 12]];
        gte::set_rotation(&Matrix::from_rows(rows));
        let rows = [[0, focal, side(-top)], [0, -focal, side(bottom)], [0; 3]];
        gte::set_light_directions(&Matrix::from_rows(rows));
        for column in (0..3).take(opaque(3)) {
            let [left, right, depth] = gte::rotate(placement.rotation.column(column));
            let [top, bottom, _] = gte::multiply::<{ command::AIM_AT_LIGHTS }>();
            self.across.set_column(column, [left, right, depth]);
            self.upright.set_column(column, [top, bottom, depth.abs()]);
            self.reaches.set_column(column, [left.abs(), right.abs(), top.abs().max(bottom.abs())]);
        }
    }
}

/// Fills the start of `found`, which must be as long as `cells`, and says how much of it. The GTE
/// must hold the planes.
#[inline(never)]
#[unsafe(link_section = ".text.setup.6")]
pub(crate) fn cull(cells: &[Cell], limits: &Limits, found: &mut [Visible]) -> usize {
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
                sighting: Sighting::new(
                    read_now(&limits.setup_offset),
                    nearest,
                    is_crossing,
                    is_fogged,
                ),
            };
        }
    }
    room - slots.len()
}

/// For a mesh that may not fit the packet buffer, so that what is dropped is the farthest.
#[cold]
#[inline(never)]
pub(crate) fn nearest_first(cells: &mut [Visible]) {
    crate::gather::sort(cells, |it| it.sighting.0);
}
