//! Drawing clusters: project and light their vertices, then run the cheapest loops that serve.
//!
//! Records are read from the pack unchecked. Its checksum has been verified, and the baker
//! writes only offsets that lie inside it.

use greybox_pack::mesh::{Batch, BatchFlags, Triple};
use greybox_pack::object::ObjectId;

use crate::cull::Visible;
use crate::loops::{self, FaceLoop, MOST_FACE_BYTES};
use crate::material::{self, plain_shading};
use crate::near::Pending;
use crate::order::{self, FAR_BASE, FAR_SHIFT, NEAR_SLOTS};
use crate::scratch::Scratch;
use crate::setup::Setup;
use crate::{Painter, vertices};

const FACE_BITS: u32 = MOST_FACE_BYTES.next_power_of_two().ilog2();

impl Painter<'_, '_> {
    /// Draws one mesh's clusters.
    #[inline(always)]
    pub fn mesh(&mut self, scratch: &mut Scratch, setup: &Setup, clusters: &[Visible]) {
        setup.load(scratch);
        for &visible in clusters {
            let (first, count) = prepare_vertices(scratch, setup, visible);
            self.batches(scratch, first, count, visible);
            if scratch.draw.pending != 0 {
                self.relieve(scratch, setup);
            }
        }
        if scratch.draw.pending != 0 {
            self.draw_pending(scratch, setup);
        }
    }

    #[inline(always)]
    fn batches(
        &mut self,
        scratch: &mut Scratch,
        mut next: *const Batch,
        count: usize,
        visible: Visible,
    ) {
        for _ in 0..count {
            let batch = next;
            // SAFETY: the pack has this many batches, each followed by its faces.
            let [head, texture, sorting] = unsafe { *batch.cast::<[u32; 3]>() };
            let flags = BatchFlags::from_bits_retain(head as u8);
            let (faces, owner) = (head >> 8 & 0xFF, ObjectId((head >> 16) as u16));
            let first = batch.wrapping_add(1).cast::<u32>();
            next = first.wrapping_byte_add((faces << face_size_bits(flags)) as usize).cast();
            if owner != ObjectId::NONE && !self.objects.is_drawn(owner) {
                continue;
            }
            let quads = u32::from(flags.contains(BatchFlags::QUADS));
            scratch.draw.submitted += faces << quads;
            material::start(&mut scratch.faces, flags, texture);

            let is_careful = !prepare_quick(scratch, flags, sorting, visible);
            let shading = match is_careful {
                // SAFETY: as above.
                true => material::prepare(scratch, unsafe { &*batch }, flags, visible.is_fogged()),
                false => plain_shading(scratch, flags, visible.is_fogged()),
            };
            let run = loops::face_loop(is_careful, shading, flags);
            let drawn = if scratch.faces.packets + (faces << FACE_BITS) <= scratch.draw.packets_end
            {
                // SAFETY: there is room for every face, and in `deferred` for all of a batch.
                unsafe { run(first, next.cast(), scratch) }
            } else {
                // SAFETY: as above.
                self.draw_what_fits(scratch, run, unsafe { &*batch })
            };
            scratch.draw.drawn += drawn << quads;
            if scratch.faces.deferred != scratch.draw.first_deferred {
                self.keep_deferred(scratch, batch);
            }
        }
    }

    /// Near the end of the packet buffer: goes in steps that are sure to fit.
    #[cold]
    fn draw_what_fits(&mut self, scratch: &mut Scratch, run: FaceLoop, batch: &Batch) -> u32 {
        let mut first = core::ptr::from_ref(batch).wrapping_add(1).cast::<u32>();
        let (mut left, mut drawn) = (u32::from(batch.faces), 0);
        loop {
            let count = left.min((scratch.draw.packets_end - scratch.faces.packets) >> FACE_BITS);
            if count == 0 {
                *self.dropped += left << u32::from(batch.flags.contains(BatchFlags::QUADS));
                return drawn;
            }
            let end = first.wrapping_byte_add((count << face_size_bits(batch.flags)) as usize);
            // SAFETY: there is room for these faces.
            drawn += unsafe { run(first, end, scratch) };
            (first, left) = (end, left - count);
        }
    }

    /// Saves what the next cluster would overwrite of the faces that a loop left for later.
    #[inline(never)]
    fn keep_deferred(&mut self, scratch: &mut Scratch, batch: *const Batch) {
        let count = (scratch.faces.deferred - scratch.draw.first_deferred) as usize / 4;
        let free = &mut self.work.pending[scratch.draw.pending as usize..];
        for (pending, &face) in free.iter_mut().zip(&self.work.deferred[..count]) {
            // SAFETY: the loop listed the address of a face, whose shades are the cluster's.
            let color = |corner: u32| unsafe {
                let offset = (face as *const u32).add(1).read() >> (8 * corner) & 0xFF;
                *((scratch.faces.shades + offset) as *const u32)
            };
            let colors = [color(0), color(1), color(2), color(3)];
            *pending = Pending { face, batch: batch as u32, triples: scratch.draw.triples, colors };
        }
        scratch.draw.pending += count as u32;
        scratch.faces.deferred = scratch.draw.first_deferred;
    }
}

#[inline(always)]
fn face_size_bits(flags: BatchFlags) -> u32 {
    3 + u32::from(flags.contains(BatchFlags::TEXTURED))
}

/// Fills the scratchpad, and returns the first batch and their number.
#[inline(always)]
fn prepare_vertices(
    scratch: &mut Scratch,
    setup: &Setup,
    visible: Visible,
) -> (*const Batch, usize) {
    let cluster = visible.cluster();
    let (data, first_shade, counts) = (cluster.data, cluster.first_shade, cluster.counts);
    scratch.draw.triples = scratch.draw.geometry + 4 * data;
    let triples = scratch.draw.triples as *const Triple;
    let end = triples.wrapping_add(counts.triples());
    let [x, y, z] = scratch.mesh.offset;
    // SAFETY: the pack has these records, and a cluster's fit the scratchpad.
    unsafe {
        loops::project_loop(x | y | z != 0, visible.is_fogged())(triples, end, scratch);
        scratch.faces.shades = vertices::shade(scratch, setup, first_shade, counts);
    }
    scratch.faces.code_mask =
        if visible.is_crossing() { vertices::classify(scratch, counts.triples()) } else { 0 };
    (end.cast(), counts.batches())
}

/// Sets a quick loop up, if one will do.
#[inline(always)]
fn prepare_quick(scratch: &mut Scratch, flags: BatchFlags, sorting: u32, visible: Visible) -> bool {
    let fussy = flags.intersection(BatchFlags::BACKING.union(BatchFlags::EFFECT)).bits();
    if u32::from(fussy) | scratch.faces.code_mask | scratch.faces.flip as u32 != 0 {
        return false;
    }
    let (reach, bias) = ((sorting & 0xFFFF) as i32, sorting as i32 >> 16);
    let (from, to) = (visible.nearest() + bias, visible.farthest() + bias);
    let (mut least, mut last_slot, mut first_slot, mut shift) =
        (0, to, bias, scratch.mesh.depth_shift);
    if to >= NEAR_SLOTS {
        (least, last_slot) = (NEAR_SLOTS, order::slot(to));
        (first_slot, shift) = (FAR_BASE + (bias >> FAR_SHIFT), shift + FAR_SHIFT as u32);
    }
    scratch.faces.table = scratch.draw.table.wrapping_add_signed(4 * first_slot);
    scratch.faces.depth_shift = shift;
    (visible.nearest() - reach) | (from - least) | (scratch.faces.last_slot as i32 - 1 - last_slot)
        >= 0
}
