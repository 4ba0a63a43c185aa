//! Particles as strips that face the screen: one behind each, or one through them all.

use greybox_hal::gte::{self, command, data};
use greybox_pack::particle::{Particle, ParticleEffect, Stage};

use super::{Brush, Cloud};

const SHADED_QUAD: u32 = 0x38 << 24;
const TEXTURED: u32 = 0x04 << 24;
const MOST_PIXELS: u32 = 200;

/// A point of a strip's middle line.
#[derive(Clone, Copy)]
struct Knot {
    screen: [i32; 2],
    depth: u32,
    pixels: i32,
    color: u32,
    stage: Stage,
}

/// Joins knots. Each quad shares its far edge with the next, so no gap opens at a bend.
struct Strip {
    is_textured: bool,
    /// With its two edges, once a segment has reached it.
    last: Option<(Knot, Option<[u32; 2]>)>,
}

impl Cloud<'_> {
    fn particles(&self) -> impl Iterator<Item = &Particle> {
        let at = |index: u16| self.particles.get(usize::from(index));
        core::iter::successors(at(self.oldest), move |particle| at(particle.next))
    }

    /// Where a particle was `age` steps after its launch, with `share` 256ths of its width.
    #[inline(never)]
    fn knot(&self, particle: &Particle, age: usize, share: u32, brush: &Brush) -> Option<Knot> {
        let stage = self.stages[particle.stage(self.now)];
        gte::set_vector(particle.position(self.flights[age]));
        gte::run::<{ command::RTPS }>();
        let (depth, screen) = (gte::read::<{ data::SZ3 }>(), gte::read::<{ data::SXY2 }>());
        let pixels = brush.pixels((stage.width * share) >> 8).clamp(1, MOST_PIXELS) as i32;
        let screen = [i32::from(screen as i16), screen as i32 >> 16];
        // Beyond this the GPU's coordinates wrap.
        let is_safe = screen.iter().all(|at| at.abs() < 900);
        let is_seen = depth.wrapping_sub(brush.near) < brush.depths && stage.width != 0 && is_safe;
        let color = brush.fogged(stage.color, stage.page, depth).filter(|_| is_seen)?;
        Some(Knot { screen, depth, pixels, color, stage })
    }
}

#[inline(never)]
pub(super) fn through_all(cloud: &Cloud, is_textured: bool, brush: &mut Brush) {
    let mut strip = Strip { is_textured, last: None };
    for particle in cloud.particles() {
        let age = cloud.now.wrapping_sub(particle.launch).into();
        strip.extend(cloud.knot(particle, age, 256, brush), brush);
    }
}

/// Each tapers to a point `steps` back along its particle's path, or where that was launched.
#[inline(never)]
pub(super) fn behind_each(cloud: &Cloud, steps: u16, is_textured: bool, brush: &mut Brush) {
    for particle in cloud.particles() {
        let age = usize::from(cloud.now.wrapping_sub(particle.launch));
        let length = age.min(steps.into());
        // A short stretch of a path is as good as straight.
        let segments = length.div_ceil(4).min(ParticleEffect::TRAIL_SEGMENTS);
        let mut strip = Strip { is_textured, last: None };
        for knot in (0..=segments).filter(|_| segments > 0) {
            let share = 256 - 256 * knot / segments;
            let age = age - length + ((length * share) >> 8);
            strip.extend(cloud.knot(particle, age, share as u32, brush), brush);
        }
    }
}

impl Strip {
    /// `None` breaks the strip.
    #[inline(never)]
    fn extend(&mut self, knot: Option<Knot>, brush: &mut Brush) {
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
        brush.canvas.submitted += 2;
        if edges.as_flattened().iter().fold(!0, |all, &it| all & brush.window.sides(it)) == 0 {
            self.quad([&from, &to], edges, brush);
        }
    }

    fn quad(&self, knots: [&Knot; 2], edges: [[u32; 2]; 2], brush: &mut Brush) {
        let packet = brush.canvas.packets;
        if packet + ParticleEffect::SEGMENT_BYTES as u32 > brush.canvas.packets_end {
            brush.canvas.dropped += 2;
            return;
        }
        let mut words = 0;
        let mut put = |word: u32| {
            words += 1;
            // SAFETY: there is room for a tag and twelve words.
            unsafe { (packet as *mut u32).add(words).write(word) };
        };
        let Stage { color, uv, page, .. } = knots[1].stage;
        let command =
            SHADED_QUAD | color & Stage::TRANSLUCENT | (u32::from(self.is_textured) * TEXTURED);
        if !self.is_textured {
            put(brush.draw_mode | u32::from(page));
        }
        // The frame's middle row, across the strip.
        let [across, down] = brush.frame_span;
        let uv = u32::from(u16::from_le_bytes(uv)) + (down >> 1 & 0xFF00);
        let attributes = [brush.palette, u32::from(page) << 16, 0, 0];
        for (corner, attribute) in attributes.into_iter().enumerate() {
            put(knots[corner / 2].color & 0xFF_FFFF | command);
            put(edges[corner / 2][corner % 2]);
            if self.is_textured {
                put((uv + across * (corner as u32 % 2)) | attribute);
            }
        }
        // SAFETY: the packet has just been written there.
        unsafe { brush.link(packet, words, knots[0].depth.midpoint(knots[1].depth)) };
        brush.canvas.packets += 4 * (1 + words as u32);
        brush.canvas.drawn += 2;
    }
}
