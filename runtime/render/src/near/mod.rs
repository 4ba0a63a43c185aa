//! The few faces that the loops cannot draw as they are: those that cross the near plane or the
//! GPU's size limit, and those so close that their texture would bend or their depth mislead.
//!
//! They are cut into pieces that the loops can draw. They wait until the mesh is done, so that
//! this code does not take turns with the rest in the instruction cache, and can have the
//! scratchpad.

mod clip;
mod corners;
mod piece;
mod split;

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, command, data};
use greybox_pack::limits::CLUSTER_FACES;
use greybox_pack::mesh::{Batch, BatchFlags, Triple};

use self::corners::{Corner, FINE_BITS};
use self::piece::Piece;
use self::split::Splitting;
pub use self::split::WARP_PIXELS;
use crate::scratch::{Scratch, code};
use crate::setup::Setup;
use crate::vertices::Bounds;
use crate::{Painter, loops, material};

/// Room for one more cluster's faces is always kept.
pub const PENDING_FACES: usize = 64 + CLUSTER_FACES;
/// With less packet memory left than this, near faces go before any more clusters do.
const LOW_PACKET_BYTES: u32 = 24 * 1024;

/// Addresses in the pack, and the colours that the face's corners had.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pending {
    pub face: u32,
    pub batch: u32,
    pub triples: u32,
    pub colors: [u32; 4],
}

impl Painter<'_, '_> {
    /// Between clusters: draws the waiting faces if they cannot wait longer.
    #[inline(always)]
    pub fn relieve(&mut self, scratch: &mut Scratch, setup: &Setup) {
        if scratch.draw.pending as usize > PENDING_FACES - CLUSTER_FACES
            || scratch.faces.packets + LOW_PACKET_BYTES > scratch.draw.packets_end
        {
            self.draw_pending(scratch, setup);
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.near.0")]
    pub fn draw_pending(&mut self, scratch: &mut Scratch, setup: &Setup) {
        let count = core::mem::take(&mut scratch.draw.pending) as usize;
        let fine_bits = scratch.mesh.unit_bits() + FINE_BITS;
        let near = (self.near.to_bits() >> (16 - fine_bits).max(0)) << (fine_bits - 16).max(0);
        scratch.draw.fine_near = near.max(16);
        let flip = core::mem::take(&mut scratch.faces.flip);
        scratch.faces.shades = scratch.vertices.colors.as_ptr() as u32;
        scratch.faces.code_mask = 0;
        let mut prepared = (0, false);
        for pending in &self.work.pending[..count] {
            // SAFETY: the address was taken from a batch of the pack.
            let batch = unsafe { &*(pending.batch as *const Batch) };
            let flags = batch.flags;
            // SAFETY: the addresses were taken from a face and its cluster.
            if let Some((face, farthest)) = unsafe { gather(scratch, pending, flags, flip != 0) } {
                let is_fogged = farthest > scratch.mesh.fog_start;
                if prepared != (pending.batch, is_fogged) {
                    prepared = (pending.batch, is_fogged);
                    prepare_pieces(scratch, batch, is_fogged);
                }
                if !split::draw(scratch, face) {
                    *self.dropped += 1 + u32::from(flags.contains(BatchFlags::QUADS));
                }
            }
            gte::set_translation(setup.translation);
        }
        scratch.faces.flip = flip;
    }
}

#[inline(never)]
fn prepare_pieces(scratch: &mut Scratch, batch: &Batch, is_fogged: bool) {
    let [_, texture, ..]: [u32; 4] = bytemuck::cast(*batch);
    material::start(&mut scratch.faces, batch.flags, texture);
    let shading = material::prepare(scratch, batch, batch.flags, is_fogged);
    // The loops draw each piece as it is: what to split is decided here.
    let bend = core::mem::take(&mut scratch.faces.bend);
    let sorting_span = core::mem::replace(&mut scratch.faces.sorting_span, u32::MAX);
    scratch.faces.reach = scratch.faces.backing;
    let run = |flags| loops::face_loop(true, shading, flags) as usize as u32;
    let loops = [run(batch.flags - BatchFlags::QUADS), run(batch.flags | BatchFlags::QUADS)];
    scratch.set_splitting(Splitting { loops, bend, sorting_span });
    scratch.faces.face_bytes = if batch.flags.contains(BatchFlags::TEXTURED) { 16 } else { 8 };
}

/// Puts the face's corners in the scratchpad, and says how deep the farthest is. `None` if the
/// face is out of view or turned away.
///
/// # Safety
/// `pending` must point at a face with these flags and at its cluster's positions.
#[inline(always)]
unsafe fn gather(
    scratch: &mut Scratch,
    pending: &Pending,
    flags: BatchFlags,
    mirrored: bool,
) -> Option<(Piece, i32)> {
    let face = pending.face as *const u32;
    // SAFETY: a face has two words, and two more if it is textured.
    let (mut positions, uvs) = unsafe {
        let textured = flags.contains(BatchFlags::TEXTURED);
        (*face, if textured { [*face.add(2), *face.add(3)] } else { [0; 2] })
    };
    let whole = Piece::whole(flags.contains(BatchFlags::QUADS), uvs);
    let (mut farthest, mut too_near) = (0, 0);
    let corners = &pending.colors[..3 + usize::from(whole.is_quad())];
    for (index, &color) in corners.iter().enumerate() {
        let position = (positions & 0xFF) as usize / 4;
        positions >>= 8;
        // Exact for up to 64 positions, and quicker than dividing.
        let third = (position * 43) >> 7;
        // SAFETY: the face's indices are within its cluster.
        let (xy, z) = unsafe {
            let triple = (pending.triples as *const Triple).add(third);
            let place = position - 3 * third;
            (*triple.cast::<i32>().add(place), *(&raw const (*triple).z).cast::<i16>().add(place))
        };
        let [dx, dy, dz] = scratch.mesh.offset;
        gte::set_vector([xy + dx, (xy >> 16) + dy, i32::from(z) + dz]);
        let [x, y, z] = gte::multiply::<{ command::TRANSFORM_EXACTLY }>();
        gte::run::<{ command::RTPS }>();
        let corner = Corner::nth(index);
        let fine = |exact: i32| exact >> (12 - FINE_BITS);
        scratch.set_corner(corner, [fine(x), fine(y), fine(z)], color);
        farthest = farthest.max(z >> 12);
        too_near |= u32::from(z >> 12 < scratch.mesh.safe_depth) << index;
        // Neighbours in the loops drew to this very pixel, so it must be used wherever it can be.
        scratch.show_corner(corner, gte::read::<{ data::SXY2 }>(), z >> (12 - FINE_BITS));
    }
    gte::set_vector([0; 3]);
    if too_near != 0 {
        project_again(scratch, too_near);
    }
    let whole = if mirrored { whole.reversed() } else { whole };
    let (any, all) = scratch.codes(whole);
    // The loops have seen to the way that a face turns, unless it was unsafe to them.
    let is_checked = too_near == 0 && any & code::UNSAFE == 0;
    // The GTE pulls points beside the eye towards the centre, which a narrower window cannot trust.
    scratch.start_splitting(if is_checked {
        Bounds::around(scratch.draw.frustum.window)
    } else {
        Bounds::SCREEN
    });
    (all & code::OUTSIDE == 0 && (is_checked || faces_eye(scratch, whole)))
        .then_some((whole, farthest))
}

#[inline(never)]
fn project_again(scratch: &mut Scratch, chosen: u32) {
    for corner in (0..4).filter(|index| chosen >> index & 1 != 0).map(Corner::nth) {
        let [x, y, z] = scratch.position(corner);
        // Scaled to a size that the GTE can divide, it goes in as the translation.
        let up = gte::leading_zeros((x ^ x >> 31) | (y ^ y >> 31) | (z ^ z >> 31)) - 3;
        gte::set_translation([(x << up) >> 16, (y << up) >> 16, (z << up) >> 16]);
        gte::run::<{ command::RTPS }>();
        scratch.show_corner(corner, gte::read::<{ data::SXY2 }>(), z);
    }
}

#[inline(never)]
fn faces_eye(scratch: &Scratch, face: Piece) -> bool {
    let [a, b, c, d] = face.corners();
    let mut triangles = [[a, b, c], [d, c, b]].into_iter().take(1 + usize::from(face.is_quad()));
    triangles.any(|[a, b, c]| {
        let ([x, y, z], b, c) = (scratch.position(a), scratch.position(b), scratch.position(c));
        let edges = [b[0] - x, b[1] - y, b[2] - z, c[0] - x, c[1] - y, c[2] - z];
        let longest = edges.iter().fold(0x4000, |bits, it| bits | (it ^ (it >> 31)));
        let down = 17 - gte::leading_zeros(longest);
        let area = |i: usize, j: usize| {
            (edges[i] >> down) * (edges[3 + j] >> down)
                - (edges[j] >> down) * (edges[3 + i] >> down)
        };
        let times = |area: i32, along: i32| i64::from(area) * i64::from(along);
        times(area(1, 2), x) + times(area(2, 0), y) + times(area(0, 1), z) > 0
    })
}
