//! The few faces that the loops cannot draw as they are: those that cross the near plane or the
//! GPU's size limit, and those so close that their texture would bend or their depth mislead.
//!
//! They wait until the mesh is done, so that this code and the loops do not take turns in the
//! instruction cache, and so that it can have the scratchpad.

mod clip;
mod split;

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, command, data};
use greybox_pack::limits::CLUSTER_FACES;
use greybox_pack::mesh::{Batch, BatchFlags, Triple};

pub use self::clip::Planes;
use self::split::Splitter;
use crate::Painter;
use crate::loops::Shading;
use crate::polygon::{Corner, FINE_BITS, Style};
use crate::scratch::{DrawState, Scratch};
use crate::vertices::{Bounds, CENTER};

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

impl Painter<'_> {
    /// Between clusters: draws the waiting faces if they cannot wait longer.
    #[inline(always)]
    pub fn relieve(&mut self, scratch: &mut Scratch) {
        if scratch.draw.pending as usize > PENDING_FACES - CLUSTER_FACES
            || scratch.faces.packets + LOW_PACKET_BYTES > scratch.draw.packets_end
        {
            self.draw_pending(scratch);
        }
    }

    #[inline(never)]
    pub fn draw_pending(&mut self, scratch: &mut Scratch) {
        let count = core::mem::take(&mut scratch.draw.pending) as usize;
        let near = (self.near.to_bits()
            >> (16 - FINE_BITS).saturating_sub(scratch.draw.unit_bits).max(0))
            << (scratch.draw.unit_bits + FINE_BITS - 16).max(0);
        for pending in &self.work.pending[..count] {
            // SAFETY: the address was taken from a batch of the pack.
            let batch = unsafe { &*(pending.batch as *const Batch) };
            let flags = batch.flags;
            let sides = if flags.contains(BatchFlags::QUADS) { 4 } else { 3 };
            let corners: &mut [Corner; 32] = bytemuck::cast_mut(&mut scratch.vertices);
            // SAFETY: the addresses were taken from a face and its cluster.
            let (all_safe, farthest) =
                unsafe { gather(pending, flags, &scratch.draw, &mut corners[..sides]) };
            if scratch.faces.flip != 0 {
                corners.swap(0, 2);
            }

            let fog = (farthest > scratch.draw.fog_start).then_some(scratch.draw.fog_color);
            let shading: Shading = self.materials.prepare(scratch, batch, fog);
            let style = Style { shading, textured: flags.contains(BatchFlags::TEXTURED) };
            let Scratch { vertices, faces, draw } = scratch;
            let corners: &mut [Corner; 32] = bytemuck::cast_mut(vertices);

            gte::set_vector([0; 3]);
            let sides =
                if all_safe { sides } else { self.planes.clip(corners, sides, near.max(16)) };
            let (polygon, spare) = corners.split_at_mut(sides);
            let mut splitter = Splitter::new(faces, draw, style, flags);
            splitter.polygon(polygon, spare);
            if splitter.ran_out {
                *self.dropped += 1 + u32::from(flags.contains(BatchFlags::QUADS));
            }
            gte::set_translation(scratch.draw.translation);
        }
    }
}

/// Marks a corner that has no place on the screen yet; no projection gives it.
const UNPROJECTED: u32 = 0x8000_8000;

/// Fills in the corners, in their order around the face. Says whether the loops' projection holds
/// for them all, and how deep the farthest is.
///
/// # Safety
/// `pending` must point at a face with these flags and at its cluster's positions.
#[inline(always)]
unsafe fn gather(
    pending: &Pending,
    flags: BatchFlags,
    draw: &DrawState,
    corners: &mut [Corner],
) -> (bool, i32) {
    let face = pending.face as *const u32;
    // SAFETY: a face has two words, and two more if it is textured.
    let (positions, uvs) = unsafe {
        let textured = flags.contains(BatchFlags::TEXTURED);
        (*face, if textured { [*face.add(2), *face.add(3)] } else { [0; 2] })
    };
    let (mut all_safe, mut farthest) = (true, 0);
    let quad = corners.len() == 4;
    for (around, corner) in corners.iter_mut().enumerate() {
        let index = (if quad { around ^ (around >> 1) } else { around }) & 3;
        let position = (positions >> (8 * index) & 0xFF) as usize / 4;
        // SAFETY: the face's indices are within its cluster.
        let triple = unsafe { &*(pending.triples as *const Triple).add(position / 3) };
        let ([x, y], z) = (triple.xy[position % 3], triple.z[position % 3]);
        let [dx, dy, dz] = draw.offset;
        gte::set_vector([i32::from(x) + dx, i32::from(y) + dy, i32::from(z) + dz]);
        let [x, y, z] = gte::multiply::<{ command::TRANSFORM_EXACTLY }>();
        gte::run::<{ command::RTPS }>();
        let uv = uvs[index / 2] >> (16 * (index % 2));
        corner.position = [x >> (12 - FINE_BITS), y >> (12 - FINE_BITS), z >> (12 - FINE_BITS)];
        corner.color = pending.colors[index];
        corner.uv = (uv & 0xFF) << 8 | (uv & 0xFF00) << 16;
        // Neighbours in the loops drew to this very pixel, so it must be used wherever it can be.
        corner.screen = gte::read::<{ data::SXY2 }>();
        if z >> 12 < draw.safe_depth || !Bounds::SAFE.holds(corner.screen) {
            (corner.screen, all_safe) = (UNPROJECTED, false);
        }
        farthest = farthest.max(z >> 12);
    }
    (all_safe, farthest)
}

/// Projects a point however near it is, by scaling it to a depth that the GTE can divide by. The
/// point goes in as the translation, which leaves the matrix be; the vector must be zero.
#[inline(always)]
fn project([x, y, z]: [i32; 3]) -> u32 {
    let up = gte::leading_zeros(z) - 4;
    gte::set_translation([(x << up) >> 16, (y << up) >> 16, (z << up) >> 16]);
    gte::run::<{ command::RTPS }>();
    gte::read::<{ data::SXY2 }>()
}

/// The same for a point that clipping made, whose rounding may have put it past the GPU's limit.
fn project_within_limits(position: [i32; 3]) -> u32 {
    let screen = project(position);
    let x = i32::from(screen as i16).clamp(CENTER[0] - 511, CENTER[0] + 511);
    gte::pair(x, (screen as i32 >> 16).clamp(CENTER[1] - 255, CENTER[1] + 255))
}
