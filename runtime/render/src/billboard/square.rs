//! Squares that face the screen.

use greybox_hal::gte::{self, command, data};

use super::{Pen, Writer};
use crate::records::billboard::{Appearance, SQUARE_BYTES};
use crate::scratch::{opaque, read_now};
use crate::screen::Bounds;

const RECTANGLE: u32 = 0x60 << 24;
const TEXTURED_QUAD: u32 = 0x2C << 24;
/// The GPU drops a face that is any higher.
const MOST_PIXELS: u32 = 511;

/// A source of squares.
pub trait Squares {
    /// Projects the next square's centre, and then says how it looks. The GTE works meanwhile.
    fn project_next(&mut self, projector: Projector) -> &Appearance;
}

/// Takes a square's centre to the screen.
#[non_exhaustive]
pub struct Projector;

impl Projector {
    /// A point on a curved path. The arguments are whole words, because every load from RAM costs
    /// seven cycles. `path` holds six `i16`: an origin, then a vector. `progress` holds two: the
    /// share of the vector to add, in 4,096ths, then a further rise. The GTE also scales the width
    /// of `appearance`, which is fetched while it multiplies.
    #[inline(always)]
    pub fn on_path(self, path: [u32; 3], progress: u32, appearance: &Appearance) {
        let [origin_xy, origin_z_vector_x, vector_yz] = path;
        gte::write::<{ data::IR0 }>(progress);
        gte::write::<{ data::IR1 }>(origin_z_vector_x >> 16);
        gte::write::<{ data::IR2 }>(vector_yz);
        gte::write::<{ data::IR3 }>(vector_yz >> 16);
        gte::run::<{ command::GPF }>();
        let width = read_now(&appearance.width);
        let rise = opaque(((origin_xy >> 16) + (progress >> 16)) as usize) as u32;
        let [x, y, z] = gte::product().map(|part| part as u32);
        gte::set_quotient_factor(width);
        gte::write::<{ data::VXY0 }>(
            x.wrapping_add(origin_xy) & 0xFFFF | y.wrapping_add(rise) << 16,
        );
        gte::write::<{ data::VZ0 }>(z.wrapping_add(origin_z_vector_x));
        gte::run::<{ command::RTPS }>();
    }
}

impl Writer<'_> {
    /// Draws as many of `count` squares as there is packet memory for.
    #[inline]
    pub fn squares(&mut self, count: u32, squares: impl Squares) {
        let list = &mut self.0.list;
        let room = (list.packets_end - list.packets) / SQUARE_BYTES as u32;
        list.submitted += 2 * count;
        list.dropped += 2 * count.saturating_sub(room);
        // SAFETY: there is room for them.
        let drawn = unsafe {
            match self.0.is_textured {
                0 => run::<false>(squares, count.min(room), self.0),
                _ => run::<true>(squares, count.min(room), self.0),
            }
        };
        self.0.list.drawn += 2 * drawn;
    }
}

/// Gives how many were in view.
///
/// # Safety
/// The list must have room for `count`.
#[inline(never)]
unsafe fn run<const TEXTURED: bool>(mut squares: impl Squares, count: u32, pen: &mut Pen) -> u32 {
    let words = if TEXTURED { 9 } else { 4 };
    let mut packet = pen.list.packets;
    let mut left = count as usize;
    while left != 0 {
        // The compiler would otherwise count up, and compare each time.
        left = opaque(left - 1);
        let look: &[u32; 3] = bytemuck::cast_ref(squares.project_next(Projector));
        let (mut color, uv_page) = (read_now(&look[0]), read_now(&look[1]));
        let [depth, screen, scaled_width] =
            gte::read_three::<{ data::SZ3 }, { data::SXY2 }, { data::MAC0 }>();
        let (near, clear_depths) = (read_now(&pen.near), read_now(&pen.clear_depths));
        let width_shift = read_now(&pen.width_shift);
        let window =
            Bounds { least: read_now(&pen.window.least), most: read_now(&pen.window.most) };
        let beyond_near = depth.wrapping_sub(near);
        if beyond_near >= clear_depths {
            if beyond_near >= read_now(&pen.depths) {
                continue;
            }
            let Some(fogged) = pen.fogged(color, (uv_page >> 16) as u16, depth) else { continue };
            color = fogged;
        }
        // The compiler would otherwise test each end of the range with a branch of its own.
        let size = match opaque((scaled_width >> width_shift) as usize) as u32 {
            usual @ 1..=MOST_PIXELS => usual,
            extreme => {
                core::hint::cold_path();
                if read_now(&look[2]) == 0 {
                    continue;
                }
                extreme.clamp(1, MOST_PIXELS)
            }
        };
        // A borrow between the halves moves a square that is off the left edge by one row.
        let corner = screen.wrapping_sub((size / 2) * 0x1_0001);
        if !window.holds(screen) && is_beside(window, corner, size) {
            continue;
        }

        let body = (packet + 4) as *mut u32;
        // SAFETY: the caller promises the room.
        unsafe {
            if TEXTURED {
                let ([across, down], uv) =
                    (pen.frame_span.each_ref().map(read_now), uv_page & 0xFFFF);
                let right = corner.wrapping_add(size);
                body.cast::<[u32; 9]>().write([
                    color | TEXTURED_QUAD,
                    corner,
                    uv | read_now(&pen.palette),
                    right,
                    uv_page + across,
                    corner.wrapping_add(size << 16),
                    uv + down,
                    right.wrapping_add(size << 16),
                    uv + down + across,
                ]);
            } else {
                let mode = read_now(&pen.draw_mode) | uv_page >> 16;
                body.cast::<[u32; 4]>().write([mode, color | RECTANGLE, corner, size | size << 16]);
            }
            pen.link(packet, words, depth);
        }
        packet += 4 * (1 + words as u32);
    }
    (packet - core::mem::replace(&mut pen.list.packets, packet)) / (4 * (1 + words as u32))
}

#[cold]
#[inline(always)]
fn is_beside(window: Bounds, corner: u32, size: u32) -> bool {
    window.sides(corner) & window.sides(corner.wrapping_add(size * 0x1_0001)) != 0
}
