//! Splitting a face until its texture is straight and its pieces sort well.
//!
//! Whether an edge is halved depends on its two ends alone, so pieces of one face always agree.
//! The face beyond an outer edge may have been drawn whole, so halving one also draws the sliver
//! between the old edge and the new corner, where a crack would be.

use greybox_hal::gte;
use greybox_pack::mesh::BatchFlags;

use super::project;
use crate::polygon::{self, Corner, FINE_BITS, MOST_BYTES, Style};
use crate::scratch::{DrawState, FaceState};
use crate::vertices::Bounds;

/// How many pixels affine mapping may misplace the middle of an edge.
const WARP_PIXELS: i32 = 3;
const SHORTEST_PIXELS: i32 = 12;
/// With less packet memory left than this, faces are drawn whole rather than dropped.
const RESERVE_BYTES: u32 = 4 * 1024;

pub struct Splitter<'a> {
    faces: &'a mut FaceState,
    draw: &'a mut DrawState,
    style: Style,
    bounds: Bounds,
    warps: bool,
    /// An edge that spans less depth than this is not halved for the sake of sorting.
    sorting_depth: i32,
    pub ran_out: bool,
}

/// A bit for each edge of a piece, set if it lies on the face's outline.
type Outer = u32;

impl<'a> Splitter<'a> {
    #[inline(always)]
    pub fn new(
        faces: &'a mut FaceState,
        draw: &'a mut DrawState,
        style: Style,
        flags: BatchFlags,
    ) -> Self {
        let half_metre = 1 << (draw.unit_bits + FINE_BITS - 1);
        Self {
            bounds: Bounds::around(draw.frustum.window),
            faces,
            draw,
            style,
            warps: flags.contains(BatchFlags::WARPS),
            sorting_depth: if flags.contains(BatchFlags::BACKING) { half_metre } else { i32::MAX },
            ran_out: false,
        }
    }

    /// Draws a convex polygon as a fan of quads. New corners go in `spare` while it lasts.
    #[inline(always)]
    pub fn polygon(&mut self, corners: &[Corner], spare: &mut [Corner]) {
        let [hub, rim @ ..] = corners else { return };
        let faces_camera = match corners {
            [a, b, c, d] => shows(a, b, d) || shows(b, c, d),
            _ => rim.windows(2).any(|edge| shows(hub, &edge[0], &edge[1])),
        };
        if !faces_camera {
            return;
        }
        // Slivers would show twice through something translucent.
        let outline = if self.faces.translucent == 0 { 0b1111 } else { 0 };
        let (mut rest, mut first) = (rim, 1);
        while let [b, c, more @ ..] = rest {
            let [d, beyond @ ..] = more else {
                return self.triangle([hub, b, c], outline & (0b110 | first), spare);
            };
            let last = u32::from(beyond.is_empty()) << 3;
            self.quad([hub, b, c, d], outline & (0b110 | first | last), spare);
            (rest, first) = (more, 0);
        }
    }

    fn quad(&mut self, [a, b, c, d]: [&Corner; 4], outer: Outer, spare: &mut [Corner]) {
        let beyond = |corner: &Corner| self.bounds.beyond(corner.screen);
        if beyond(a) & beyond(b) & beyond(c) & beyond(d) != 0 {
            return;
        }
        let excess = [self.excess(a, b), self.excess(b, c), self.excess(c, d), self.excess(d, a)];
        let (pair, other_pair) = (excess[0].min(excess[2]), excess[1].min(excess[3]));
        let turns = if pair > 0 || other_pair > 0 {
            u32::from(other_pair > pair)
        } else if let Some(edge) = excess.iter().position(|&it| it > 0) {
            edge as u32
        } else if self.excess(b, d) > 0 {
            self.triangle([a, b, d], outer & 1 | outer >> 1 & 0b100, spare);
            return self.triangle([b, c, d], outer >> 1 & 0b11, spare);
        } else {
            if shows(a, b, d) || shows(b, c, d) {
                self.emit(&[a, b, d, c], false);
            }
            return;
        };
        // Turn the quad so that the edge to halve is the first.
        let [a, b, c, d] = if turns & 1 == 0 { [a, b, c, d] } else { [b, c, d, a] };
        let [a, b, c, d] = if turns & 2 == 0 { [a, b, c, d] } else { [c, d, a, b] };
        let outer = (outer * 0b1_0001) >> turns;
        let (mut overflow, mut second_overflow) = (None, None);
        let (ab, spare) = self.halve(a, b, outer & 1 != 0, spare, &mut overflow);
        if pair > 0 || other_pair > 0 {
            let (cd, spare) = self.halve(c, d, outer & 0b100 != 0, spare, &mut second_overflow);
            self.quad([a, ab, cd, d], outer & 0b1101, spare);
            self.quad([ab, b, c, cd], outer & 0b0111, spare);
        } else {
            self.triangle([a, ab, d], outer & 1 | outer >> 1 & 0b100, spare);
            self.quad([ab, b, c, d], outer & 0b0111, spare);
        }
    }

    fn triangle(&mut self, [a, b, c]: [&Corner; 3], outer: Outer, spare: &mut [Corner]) {
        let beyond = |corner: &Corner| self.bounds.beyond(corner.screen);
        if beyond(a) & beyond(b) & beyond(c) != 0 {
            return;
        }
        let excess = [self.excess(a, b), self.excess(b, c), self.excess(c, a)];
        let worst = excess[0].max(excess[1]).max(excess[2]);
        if worst == 0 {
            if shows(a, b, c) {
                self.emit(&[a, b, c], false);
            }
            return;
        }
        let ([a, b, c], turns) = match worst {
            _ if worst == excess[0] => ([a, b, c], 0),
            _ if worst == excess[1] => ([b, c, a], 1),
            _ => ([c, a, b], 2),
        };
        let outer = (outer * 0b1001) >> turns;
        let mut overflow = None;
        let (ab, spare) = self.halve(a, b, outer & 1 != 0, spare, &mut overflow);
        self.triangle([a, ab, c], outer & 0b101, spare);
        self.triangle([ab, b, c], outer & 0b011, spare);
    }

    /// Zero if the edge may stay whole; otherwise more, the more it needs halving.
    #[inline(always)]
    fn excess(&self, a: &Corner, b: &Corner) -> i32 {
        let (span, sum) = ((a.position[2] - b.position[2]).abs(), a.position[2] + b.position[2]);
        if span * 32 <= sum { 0 } else { self.sloping_excess(a, b, span, sum) }
    }

    #[inline(never)]
    fn sloping_excess(&self, a: &Corner, b: &Corner, span: i32, sum: i32) -> i32 {
        let across = (i32::from(a.screen as i16) - i32::from(b.screen as i16)).abs();
        let pixels = across.max(((a.screen as i32 >> 16) - (b.screen as i32 >> 16)).abs());
        let misleads = span * 8 > sum && span > self.sorting_depth;
        // The middle of the edge is drawn pixels × span ÷ 2 sum from where it should be.
        let bends = self.warps
            && (span >> 4) * pixels > (sum >> 4) * (2 * WARP_PIXELS)
            && texels_apart(a.uv, b.uv) > 1;
        let has_room = self.faces.packets + RESERVE_BYTES < self.draw.packets_end;
        if (misleads || bends) && pixels >= SHORTEST_PIXELS && has_room { span } else { 0 }
    }

    #[inline(always)]
    fn halve<'c>(
        &mut self,
        a: &Corner,
        b: &Corner,
        is_outer: bool,
        spare: &'c mut [Corner],
        overflow: &'c mut Option<Corner>,
    ) -> (&'c Corner, &'c mut [Corner]) {
        let (middle, spare) = match spare {
            [first, rest @ ..] => (first, rest),
            [] => (overflow.insert(*a), spare),
        };
        self.make_middle(a, b, middle, is_outer);
        (middle, spare)
    }

    #[inline(never)]
    fn make_middle(&mut self, a: &Corner, b: &Corner, middle: &mut Corner, is_outer: bool) {
        let mean = |a: u32, b: u32, low_bits: u32| (a & b) + (((a ^ b) & !low_bits) >> 1);
        let along = |i: usize| (a.position[i] + b.position[i]) >> 1;
        middle.position = [along(0), along(1), along(2)];
        middle.color = mean(a.color, b.color, 0x0101_0101);
        middle.uv = mean(a.uv, b.uv, 0x0001_0001);
        middle.screen = project(middle.position);
        if is_outer
            && shows(a, b, middle)
            && self.bounds.beyond(a.screen) & self.bounds.beyond(b.screen) == 0
        {
            self.emit(&[a, b, middle], true);
        }
    }

    /// A sliver goes behind all of the face, to show only where nothing else does.
    #[inline(never)]
    fn emit(&mut self, corners: &[&Corner], is_sliver: bool) {
        if self.faces.packets + MOST_BYTES > self.draw.packets_end {
            self.ran_out = true;
            return;
        }
        let depth = |corner: &Corner| (corner.position[2] >> FINE_BITS) as u32;
        let (mut sum, mut farthest) = (if corners.len() == 3 { depth(corners[0]) } else { 0 }, 0);
        for corner in corners {
            sum += depth(corner);
            farthest = farthest.max(depth(corner));
        }
        if is_sliver {
            farthest += farthest / 8;
            sum = 4 * farthest;
        }
        let slot = polygon::slot(self.faces, sum, farthest);
        // SAFETY: there is room, and `slot` stays within the table.
        unsafe { polygon::emit(self.faces, self.draw, self.style, corners, slot) };
        self.draw.drawn += corners.len() as u32 - 2;
    }
}

#[inline(always)]
fn shows(a: &Corner, b: &Corner, c: &Corner) -> bool {
    gte::signed_area(a.screen, b.screen, c.screen) > 0
}

#[inline(always)]
fn texels_apart(a: u32, b: u32) -> u32 {
    (a & 0xFFFF).abs_diff(b & 0xFFFF).max((a >> 16).abs_diff(b >> 16)) >> 8
}
