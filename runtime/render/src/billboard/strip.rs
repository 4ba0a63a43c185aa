//! Strips that face the screen.

use greybox_hal::gte::{self, command, data};

use super::{Pen, Writer};
use crate::records::billboard::{Appearance, SEGMENT_BYTES};

const SHADED_QUAD: u32 = 0x38 << 24;
const TEXTURED: u32 = 0x04 << 24;
const MOST_PIXELS: u32 = 200;

/// A point of a strip's middle line.
#[derive(Clone, Copy)]
pub struct Knot {
    screen: [i32; 2],
    depth: u32,
    pixels: i32,
    color: u32,
    appearance: Appearance,
}

/// Joins knots. Each quad shares its far edge with the next, so no gap opens at a bend.
#[derive(Default)]
pub struct Strip {
    /// With its two edges, once a segment has reached it.
    last: Option<(Knot, Option<[u32; 2]>)>,
}

impl Writer<'_> {
    /// A point of the batch, with `share` 256ths of its width. `None` if it cannot be seen.
    #[inline]
    pub fn knot(&self, position: [i32; 3], appearance: Appearance, share: u32) -> Option<Knot> {
        let pen = &*self.0;
        gte::set_quotient_factor((appearance.width * share) >> 8);
        gte::set_vector(position);
        gte::run::<{ command::RTPS }>();
        let (depth, screen) = (gte::read::<{ data::SZ3 }>(), gte::read::<{ data::SXY2 }>());
        let pixels =
            (gte::read::<{ data::MAC0 }>() >> pen.width_shift).clamp(1, MOST_PIXELS) as i32;
        let screen = [i32::from(screen as i16), screen as i32 >> 16];
        // Beyond this the GPU's coordinates wrap.
        let is_safe = screen.iter().all(|at| at.abs() < 900);
        let is_seen = depth.wrapping_sub(pen.near) < pen.depths && appearance.width != 0 && is_safe;
        let color = pen.fogged(appearance.color, appearance.page, depth).filter(|_| is_seen)?;
        Some(Knot { screen, depth, pixels, color, appearance })
    }
}

impl Strip {
    /// Draws on to `knot`. `None` breaks the strip.
    #[inline(never)]
    pub fn extend(&mut self, knot: Option<Knot>, Writer(pen): &mut Writer) {
        let (Some((from, edges)), Some(to)) = (self.last, knot) else {
            self.last = knot.map(|knot| (knot, None));
            return;
        };
        let way = [to.screen[0] - from.screen[0], to.screen[1] - from.screen[1]];
        let (across, down) = (way[0].abs(), way[1].abs());
        if across | down == 0 {
            return;
        }
        // Within 7% of the true length.
        let length = 8 * across.max(down) + 3 * across.min(down);
        let normal = [(-way[1] << 11) / length, (way[0] << 11) / length];
        let edges_of = |Knot { screen, pixels, .. }: &Knot| {
            let side = |axis: usize| (normal[axis] * pixels + 128) >> 8;
            let [x, y] = [0, 1].map(|axis| screen[axis] - (side(axis) >> 1));
            [gte::pair(x, y), gte::pair(x + side(0), y + side(1))]
        };
        let edges = [edges.unwrap_or_else(|| edges_of(&from)), edges_of(&to)];
        self.last = Some((to, Some(edges[1])));
        pen.list.submitted += 2;
        if edges.as_flattened().iter().fold(!0, |all, &it| all & pen.window.sides(it)) == 0 {
            Self::quad([&from, &to], edges, pen);
        }
    }

    fn quad(knots: [&Knot; 2], edges: [[u32; 2]; 2], pen: &mut Pen) {
        let packet = pen.list.packets;
        if packet + SEGMENT_BYTES as u32 > pen.list.packets_end {
            pen.list.dropped += 2;
            return;
        }
        let mut words = 0;
        let mut put = |word: u32| {
            words += 1;
            // SAFETY: there is room for a tag and twelve words.
            unsafe { (packet as *mut u32).add(words).write(word) };
        };
        let Appearance { color, uv, page, .. } = knots[1].appearance;
        let command = SHADED_QUAD | color & Appearance::TRANSLUCENT | (pen.is_textured * TEXTURED);
        if pen.is_textured == 0 {
            put(pen.draw_mode | u32::from(page));
        }
        // The frame's middle row, across the strip.
        let [across, down] = pen.frame_span;
        let uv = u32::from(u16::from_le_bytes(uv)) + (down >> 1 & 0xFF00);
        let attributes = [pen.palette, u32::from(page) << 16, 0, 0];
        for (corner, attribute) in attributes.into_iter().enumerate() {
            put(knots[corner / 2].color & 0xFF_FFFF | command);
            put(edges[corner / 2][corner % 2]);
            if pen.is_textured != 0 {
                put((uv + across * (corner as u32 % 2)) | attribute);
            }
        }
        // SAFETY: the packet has just been written there.
        unsafe { pen.link(packet, words, knots[0].depth.midpoint(knots[1].depth)) };
        pen.list.packets += 4 * (1 + words as u32);
        pen.list.drawn += 2;
    }
}
