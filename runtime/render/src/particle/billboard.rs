//! Particles as squares that face the screen.

use greybox_hal::gte::{self, command, data};
use greybox_pack::particle::{Particle, ParticleEffect, STAGES};

use super::{Brush, Cloud};
use crate::scratch::read_now;
use crate::screen::Bounds;

const RECTANGLE: u32 = 0x60 << 24;
const TEXTURED_QUAD: u32 = 0x2C << 24;
/// The GPU drops a face that is any higher.
const MOST_PIXELS: u32 = 511;

/// Draws as many of the cloud's `count` as there is packet memory for.
pub(super) fn draw(cloud: &Cloud, count: u32, is_textured: bool, brush: &mut Brush) {
    let canvas = &mut brush.canvas;
    let room = (canvas.packets_end - canvas.packets) / ParticleEffect::BILLBOARD_BYTES as u32;
    canvas.submitted += 2 * count;
    canvas.dropped += 2 * count.saturating_sub(room);
    // SAFETY: there is room for them.
    let drawn = unsafe {
        match is_textured {
            true => run::<true>(cloud, count.min(room), brush),
            false => run::<false>(cloud, count.min(room), brush),
        }
    };
    brush.canvas.drawn += 2 * drawn;
}

/// Gives how many were in view.
///
/// # Safety
/// The cloud must have `count` particles, and the canvas room for them.
#[inline(never)]
unsafe fn run<const TEXTURED: bool>(cloud: &Cloud, count: u32, brush: &mut Brush) -> u32 {
    let words = if TEXTURED { 9 } else { 4 };
    let (particles, flights) = (cloud.particles.as_ptr(), cloud.flights.as_ptr().cast::<u32>());
    let (stages, now) = (cloud.stages.as_ptr().cast::<[u32; 3]>(), u32::from(cloud.now));
    let (mut index, mut packet) = (usize::from(cloud.oldest), brush.canvas.packets);
    for _ in 0..count {
        // Whole words, because every load from RAM costs seven cycles.
        const { assert!(size_of::<Particle>() == 20) };
        // SAFETY: the list is this long, and no particle is older than its effect has flights.
        let ([xy, z_throw, throws, launch_pace, next_death], flight) = unsafe {
            let particle = *particles.add(index).cast::<[u32; 5]>();
            (particle, *flights.add(now.wrapping_sub(particle[3]) as u16 as usize))
        };
        index = next_death as u16 as usize;
        gte::write::<{ data::IR0 }>(flight);
        gte::write::<{ data::IR1 }>(z_throw >> 16);
        gte::write::<{ data::IR2 }>(throws);
        gte::write::<{ data::IR3 }>(throws >> 16);
        let [x, y, z] = gte::multiply::<{ command::GPF }>().map(|part| part as u32);
        let y = y.wrapping_add(xy >> 16).wrapping_add(flight >> 16);
        gte::write::<{ data::VXY0 }>(x.wrapping_add(xy) & 0xFFFF | y << 16);
        gte::write::<{ data::VZ0 }>(z.wrapping_add(z_throw));
        gte::run::<{ command::RTPS }>();

        let left = (next_death >> 16).wrapping_sub(now) & 0xFFFF;
        // SAFETY: there are this many stages.
        let [color, uv_page, width] =
            unsafe { *stages.add(((left * (launch_pace >> 16)) >> 10) as usize % STAGES) };
        let depth = gte::read::<{ data::SZ3 }>();
        if depth.wrapping_sub(read_now(&brush.near)) >= read_now(&brush.depths) || width == 0 {
            continue;
        }
        let screen = gte::read::<{ data::SXY2 }>();
        let size = match brush.pixels(width) {
            usual @ 1..=MOST_PIXELS => usual,
            extreme => {
                core::hint::cold_path();
                extreme.clamp(1, MOST_PIXELS)
            }
        };
        // A borrow between the halves moves a square that is off the left edge by one row.
        let corner = screen.wrapping_sub((size / 2) * 0x1_0001);
        let window =
            Bounds { least: read_now(&brush.window.least), most: read_now(&brush.window.most) };
        if !window.holds(screen) && is_beside(window, corner, size) {
            continue;
        }
        let Some(color) = brush.fogged(color, (uv_page >> 16) as u16, depth) else { continue };

        let body = (packet + 4) as *mut u32;
        // SAFETY: the caller promises the room.
        unsafe {
            if TEXTURED {
                let ([across, down], uv) =
                    (brush.frame_span.each_ref().map(read_now), uv_page & 0xFFFF);
                let right = corner.wrapping_add(size);
                body.cast::<[u32; 9]>().write([
                    color | TEXTURED_QUAD,
                    corner,
                    uv | read_now(&brush.palette),
                    right,
                    uv_page + across,
                    corner.wrapping_add(size << 16),
                    uv + down,
                    right.wrapping_add(size << 16),
                    uv + down + across,
                ]);
            } else {
                let mode = read_now(&brush.draw_mode) | uv_page >> 16;
                body.cast::<[u32; 4]>().write([mode, color | RECTANGLE, corner, size | size << 16]);
            }
            brush.link(packet, words, depth);
        }
        packet += 4 * (1 + words as u32);
    }
    (packet - core::mem::replace(&mut brush.canvas.packets, packet)) / (4 * (1 + words as u32))
}

#[cold]
#[inline(always)]
fn is_beside(window: Bounds, corner: u32, size: u32) -> bool {
    window.sides(corner) & window.sides(corner.wrapping_add(size * 0x1_0001)) != 0
}
