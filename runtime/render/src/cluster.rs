//! Drawing one cluster: sort out how much care it needs, then run the cheapest loops that serve.
//!
//! Records are read from the pack unchecked. Its checksum has been verified, and the baker
//! writes only offsets that lie inside it.

use greybox_hal::gte::{self, command};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{Ball, Batch, BatchFlags, Cluster, Triple};
use greybox_pack::object::ObjectId;

use crate::frustum::Placing;
use crate::loops::{self, FaceLoop, MOST_FACE_BYTES, Shading};
use crate::material::{self, plain_shading};
use crate::near::Pending;
use crate::order::{self, DEPTH_BITS, FAR_BASE, FAR_SHIFT, NEAR_SLOTS};
use crate::scratch::{DrawState, Scratch};
use crate::Painter;
use crate::vertices::{self, SAFE};

/// Where a sphere lies in the view.
#[derive(Clone, Copy)]
pub struct Span {
    pub nearest: i32,
    pub farthest: i32,
    /// Not `Crossing` only if all of it is safe to draw as it is.
    pub placing: Placing,
}

impl Span {
    /// `None` if it is out of view. The GTE must hold the draw's transform.
    #[inline(always)]
    pub fn of(ball: &Ball, draw: &DrawState) -> Option<Self> {
        let [xy, z_radius]: [u32; 2] = bytemuck::cast(*ball);
        let [x, y, z] = [i32::from(xy as i16), xy as i32 >> 16, z_radius as i32];
        gte::set_vector([x + draw.offset[0], y + draw.offset[1], z + draw.offset[2]]);
        let center = gte::multiply::<{ command::TRANSFORM }>();
        // The slack covers the rounding of the matrix.
        let radius = (((z_radius >> 16) as i32 * (draw.magnification >> 3)) >> 12) + 16;
        let (nearest, farthest) = (center[2] - radius, center[2] + radius);
        let is_within_reach = || {
            let fits = |axis: usize| (center[axis].abs() + radius) * draw.frustum.focal_length < SAFE[axis] * nearest;
            fits(1) && fits(0)
        };
        let placing = match draw.frustum.place(center, radius) {
            Placing::Outside => return None,
            Placing::Brushing if !is_within_reach() => Placing::Crossing,
            _ if nearest < draw.safe_depth => Placing::Crossing,
            placing => placing,
        };
        Some(Self { nearest, farthest, placing })
    }
}

/// A batch, and the faces that follow it.
#[derive(Clone, Copy)]
struct Faces<'a> {
    batch: &'a Batch,
    triples: *const Triple,
    first: *const u32,
    count: u32,
    /// Words in a face, as a shift.
    size_bits: u32,
    /// Triangles in a face, as a shift.
    quads: u32,
}

impl Faces<'_> {
    #[inline(always)]
    fn after(&self, count: u32) -> *const u32 {
        self.first.wrapping_add((count << self.size_bits) as usize)
    }
}

impl Painter<'_> {
    /// Draws clusters of the mesh that `scratch.draw` and the GTE are set up for. `whole` is the
    /// mesh's span, which serves for them all if it needs no special care.
    #[inline(never)]
    #[unsafe(link_section = ".text.hot.10")]
    pub fn clusters(&mut self, scratch: &mut Scratch, clusters: &[Cluster], whole: Option<Span>) {
        for cluster in clusters {
            if let Some(span) = whole.or_else(|| Span::of(&cluster.bounds, &scratch.draw)) {
                self.cluster(scratch, cluster, span);
                if scratch.draw.pending != 0 {
                    self.relieve(scratch);
                }
            }
        }
    }

    #[inline(always)]
    fn cluster(&mut self, scratch: &mut Scratch, cluster: &Cluster, span: Span) {
        let counts = cluster.counts;
        let triples = (scratch.draw.geometry + 4 * cluster.data) as *const Triple;
        let triples_end = triples.wrapping_add(counts.triples());
        let fog = (span.farthest > scratch.draw.fog_start).then_some(scratch.draw.fog_color);
        // SAFETY: the pack has these records, and a cluster's fit the scratchpad.
        unsafe {
            match fog {
                None => loops::project(triples, triples_end, scratch),
                Some(_) => loops::project_in_fog(triples, triples_end, scratch),
            }
            scratch.faces.shades = vertices::shade(scratch, cluster.first_shade, counts, &self.work.ambient);
        }
        scratch.faces.code_mask = 0;
        if span.placing == Placing::Crossing {
            scratch.faces.code_mask = vertices::classify(scratch, 3 * counts.triples());
        }
        let needs_care = scratch.faces.code_mask != 0 || scratch.faces.flip != 0;
        let depth_shift = scratch.draw.unit_bits + 2 - DEPTH_BITS;
        let (nearest, farthest) =
            ((span.nearest << 2) >> depth_shift, (span.farthest << 2) >> depth_shift);

        let mut next = triples_end.cast::<Batch>();
        for _ in 0..counts.batches() {
            // SAFETY: the pack has this many batches, each followed by its faces.
            let (batch, [head, texture, sorting]) = unsafe { (&*next, *next.cast::<[u32; 3]>()) };
            let (flags, owner) =
                (BatchFlags::from_bits_retain(head as u8), ObjectId((head >> 16) as u16));
            let faces = Faces {
                batch,
                triples,
                first: next.wrapping_add(1).cast(),
                count: head >> 8 & 0xFF,
                size_bits: 1 + u32::from(flags.contains(BatchFlags::TEXTURED)),
                quads: flags.contains(BatchFlags::QUADS).into(),
            };
            next = faces.after(faces.count).cast();
            if owner != ObjectId::NONE && !self.objects.is_drawn(owner) {
                continue;
            }
            scratch.draw.submitted += faces.count << faces.quads;

            let (reach, bias) = ((sorting & 0xFFFF) as i32, sorting as i32 >> 16);
            let (from, to) = (nearest + bias, farthest + bias);
            let near_tier = to < NEAR_SLOTS;
            let is_quick = !needs_care
                && !flags.intersects(BatchFlags::BACKING.union(BatchFlags::EFFECT))
                && nearest >= reach
                && from >= if near_tier { 0 } else { NEAR_SLOTS }
                && order::slot(to) < scratch.faces.last_slot as i32
                && scratch.faces.packets + faces.count * 128 <= scratch.draw.packets_end;
            if !is_quick {
                self.draw_carefully(scratch, faces, fog);
                continue;
            }
            let (first_slot, shift) = match near_tier {
                true => (bias, depth_shift),
                false => (FAR_BASE + (bias >> FAR_SHIFT), depth_shift + FAR_SHIFT),
            };
            scratch.faces.table = scratch.draw.table.wrapping_add_signed(4 * first_slot);
            scratch.faces.depth_shift = shift as u32;
            (scratch.faces.palette, scratch.faces.page) = (texture << 16, texture & 0xFFFF_0000);
            let run = loops::face_loop(false, plain_shading(flags, fog), flags);
            // SAFETY: there is room for every face, and all depths fall within the table.
            scratch.draw.drawn += unsafe { run(faces.first, next.cast(), scratch) } << faces.quads;
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.hot.38")]
    fn draw_carefully(&mut self, scratch: &mut Scratch, mut faces: Faces, fog: Option<Rgb>) {
        let shading: Shading = material::prepare(scratch, faces.batch, fog);
        let run: FaceLoop = loops::face_loop(true, shading, faces.batch.flags);
        let deferred = self.work.deferred.as_mut_ptr() as u32;
        scratch.faces.deferred = deferred;
        // Near the end of the buffer, go in steps that are sure to fit.
        while faces.count != 0 {
            let room = scratch.draw.packets_end - scratch.faces.packets;
            let count = faces.count.min(room / MOST_FACE_BYTES.next_power_of_two());
            if count == 0 {
                *self.dropped += faces.count << faces.quads;
                break;
            }
            // SAFETY: there is room for these faces, and in `deferred` for all of a batch.
            let drawn = unsafe { run(faces.first, faces.after(count), scratch) };
            scratch.draw.drawn += drawn << faces.quads;
            (faces.first, faces.count) = (faces.after(count), faces.count - count);
        }
        if scratch.faces.deferred != deferred {
            self.keep_deferred(scratch, faces, (scratch.faces.deferred - deferred) as usize / 4);
        }
    }

    /// Saves what the next cluster would overwrite of the faces that a loop left for later.
    #[inline(never)]
    fn keep_deferred(&mut self, scratch: &mut Scratch, faces: Faces, count: usize) {
        let free = &mut self.work.pending[scratch.draw.pending as usize..];
        for (pending, &face) in free.iter_mut().zip(&self.work.deferred[..count]) {
            // SAFETY: the loop listed the address of a face, whose shades are the cluster's.
            let colors = unsafe {
                let shades = (face as *const u32).add(1).read().to_le_bytes();
                shades.map(|offset| *((scratch.faces.shades + u32::from(offset)) as *const u32))
            };
            let (batch, triples) = (faces.batch as *const Batch as u32, faces.triples as u32);
            *pending = Pending { face, batch, triples, colors };
        }
        scratch.draw.pending += count as u32;
    }
}
