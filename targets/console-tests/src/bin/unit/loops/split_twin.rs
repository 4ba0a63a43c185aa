//! The twin of `deferred.s` and `split.s`.

use greybox_hal::gte::{self, command, data};
use greybox_render::loops::{SMALLEST_PIXELS, SORTING_SHARE_BITS};
pub(crate) use greybox_render::near::corners::FINE_BITS;
use greybox_render::near::corners::code::{ASTRAY, BEHIND, OUTSIDE, UNSAFE};
use greybox_render::near::split::{FEWEST_TEXELS, SHORTEST_LENGTH, SLIVER_AREA, SLIVER_WARP};
use greybox_render::records::cell::Corners;
use greybox_render::screen::Bounds;

use super::face_twin::{Corner, Face, Pen, magnitude};

struct Splitter<'p, 'a> {
    pen: &'p mut Pen<'a>,
    bounds: Bounds,
    /// Its corners are those of the whole face.
    face: Face,
}

pub(crate) fn draw(pen: &mut Pen, face: &Face) {
    let too_near =
        face.corners.iter().any(|it| it.position[2] >> FINE_BITS < pen.state.depths.safe);
    let bounds = if too_near { pen.view.viewport } else { pen.state.window };
    let mut splitter = Splitter { pen, bounds, face: *face };
    gte::set_vector([0; 3]);
    let [a, b, c, d] = face.corners.map(|it| splitter.projected(it));
    let is_mirrored = splitter.pen.state.flip != 0;
    let faces_eye = |corners| volume(corners).signum() == if is_mirrored { -1 } else { 1 };
    let is_unchecked = too_near || (a.code | b.code | c.code | d.code) & UNSAFE != 0;
    if is_unchecked && !faces_eye([a, b, c]) && !(face.is_quad && faces_eye([d, c, b])) {
        return;
    }
    let corners = match is_mirrored {
        true => [a, c, b, if face.is_quad { d } else { b }],
        false => [a, b, c, d],
    };
    splitter.split(corners, face.is_quad);
}

/// Of the eye and a triangle, which is positive if it is in front.
fn volume(corners: [Corner; 3]) -> i128 {
    let [a, b, c] = corners.map(|it| it.position.map(i128::from));
    let term = |i: usize, j: usize, k: usize| a[i] * (b[j] * c[k] - b[k] * c[j]);
    term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1)
}

fn each_byte(first: u32, second: u32, mix: impl Fn(i32, i32) -> i32) -> u32 {
    let (first, second) = (first.to_le_bytes(), second.to_le_bytes());
    u32::from_le_bytes([0, 1, 2, 3].map(|it| mix(first[it].into(), second[it].into()) as u8))
}

impl Splitter<'_, '_> {
    fn split(&mut self, corners: [Corner; 4], is_quad: bool) {
        let [a, b, c, d] = corners;
        if a.code & b.code & c.code & d.code & OUTSIDE != 0 {
            return;
        }
        let any = a.code | b.code | c.code | d.code;
        let piece = Face { corners, is_quad, ..self.face };
        let is_down = if any & UNSAFE != 0 {
            let length = |from: Corner, to: Corner| -> u32 {
                (0..3).map(|axis| magnitude(from.position[axis] - to.position[axis])).sum()
            };
            let (across, down) = (length(a, b).max(length(d, c)), length(a, c).max(length(d, b)));
            if across | down < SHORTEST_LENGTH {
                return;
            }
            self.pen.drawing.tally.unsafe_cuts += 1;
            across < down
        } else if any & BEHIND != 0 {
            return self.clip(corners, is_quad);
        } else if let Some(is_down) = self.way_to_cut(&piece) {
            self.pen.drawing.tally.cuts += 1;
            is_down
        } else {
            return self.pen.draw(&piece);
        };
        if is_down {
            let (left, right) = (self.middle(c, a), self.middle(b, d));
            self.split([a, b, left, right], true);
            self.split([left, right, c, d], is_quad);
        } else {
            let top = self.middle(a, b);
            let bottom = if is_quad { self.middle(d, c) } else { d };
            self.split([a, top, c, bottom], is_quad);
            self.split([top, b, bottom, d], is_quad);
        }
    }

    /// Whether a safe piece is to be cut between its first two corners and its last two, or the
    /// other way. `None` if it is good as it is.
    fn way_to_cut(&self, piece: &Face) -> Option<bool> {
        let [a, b, c, d] = piece.corners.map(|it| it.position[2]);
        let is_down = (c - b) ^ (a - d) < 0;
        // In quarters of a view unit.
        let span = (magnitude(c - b) + magnitude(a - d)) >> (FINE_BITS - 2);
        let sum = (a + b + c + d) as u32 >> (FINE_BITS - 2);
        let misleads = self.pen.hides(piece)
            && span > 4 * self.pen.state.depths.sorting_span
            && span << SORTING_SHARE_BITS > sum;

        let [from, to] =
            [0, if is_down { 2 } else { 1 }].map(|it| piece.corners[it].uv.to_le_bytes());
        let texels = |axis: usize| magnitude(i32::from(from[axis]) - i32::from(to[axis]));
        let bends = piece.flags.0 & Corners::WARPS != 0
            && piece.pixels() * span > self.pen.view.splitter_warp * sum
            && texels(0) | texels(1) >= FEWEST_TEXELS;
        (piece.pixels() >= SMALLEST_PIXELS && (misleads || bends)).then_some(is_down)
    }

    fn middle(&mut self, from: Corner, to: Corner) -> Corner {
        let mean = |first, second| each_byte(first, second, |a, b| (a + b + 1) / 2);
        let position = [0, 1, 2].map(|axis| (from.position[axis] + to.position[axis]) >> 1);
        let corner = Corner {
            position,
            color: mean(from.color, to.color),
            uv: mean(from.uv, to.uv),
            ..from
        };
        let mut corner = self.projected(corner);
        self.close_crack(from, to, &mut corner);
        corner
    }

    /// Gives a corner its place on the screen, its depth and its code.
    fn projected(&self, corner: Corner) -> Corner {
        let ([x, y, z], depths) = (corner.position, self.pen.state.depths);
        let mut code = 0;
        if z >> FINE_BITS >= depths.safe {
            gte::set_translation(corner.position.map(|it| it >> FINE_BITS));
        } else {
            let up = (magnitude(x) | magnitude(y) | magnitude(z)).leading_zeros() - 3;
            gte::set_translation(corner.position.map(|it| it << up >> 16));
            code = (u32::from(z < depths.fine_near) * BEHIND)
                | (u32::from(z <= 0) * (UNSAFE | ASTRAY));
        }
        gte::run::<{ command::RTPS }>();
        let screen = gte::read::<{ data::SXY2 }>();
        code |= self.bounds.sides(screen) | (u32::from(!Bounds::SAFE.holds(screen)) * UNSAFE);
        code |= u32::from(!Bounds::TRUE.holds(screen)) * ASTRAY;
        Corner { screen, depth: (z >> FINE_BITS).max(0) as u32, code, ..corner }
    }

    /// Closes the crack that a new corner has opened if rounding has put it inside its edge.
    fn close_crack(&mut self, from: Corner, to: Corner, new: &mut Corner) {
        let is_inside = |new: &Corner| gte::signed_area(from.screen, to.screen, new.screen) > 0;
        let is_needless = (from.code | to.code) & (ASTRAY | BEHIND) != 0
            || from.code & to.code & OUTSIDE != 0
            || self.pen.material.state.translucent != 0;
        if is_needless || !is_inside(new) {
            return;
        }
        if self.face.flags.0 & Corners::WARPS != 0 && self.pen.view.splitter_warp <= SLIVER_WARP {
            let sliver = Face { corners: [from, to, *new, *new], is_quad: false, ..self.face };
            self.pen.drawing.tally.slivers += 1;
            return self.pen.sort(sliver, SLIVER_AREA);
        }
        let halves = |word: u32| [word as i16, (word >> 16) as i16].map(i32::from);
        let ([from_x, from_y], [to_x, to_y]) = (halves(from.screen), halves(to.screen));
        let step = match (to_x - from_x, to_y - from_y) {
            (across, down) if across.abs() < down.abs() => [down.signum(), 0],
            (across, _) => [0, -across.signum()],
        };
        while is_inside(new) {
            let [x, y] = halves(new.screen);
            new.screen = gte::pair(x + step[0], y + step[1]);
            self.pen.drawing.tally.nudged += 1;
        }
    }

    /// Cuts off what is nearer than the near plane.
    fn clip(&mut self, corners: [Corner; 4], is_quad: bool) {
        self.pen.drawing.tally.clipped += 1;
        let around: &[usize] = if is_quad { &[0, 1, 3, 2] } else { &[0, 1, 2] };
        let mut kept = heapless::Vec::<Corner, 6>::new();
        let mut from = corners[2];
        for to in around.iter().map(|&it| corners[it]) {
            if (from.code ^ to.code) & BEHIND != 0 {
                kept.extend([self.crossing(from, to)]);
            }
            kept.extend(Some(to).filter(|it| it.code & BEHIND == 0));
            from = to;
        }
        for edge in kept[1..].windows(2) {
            self.split([kept[0], edge[0], edge[1], edge[1]], false);
        }
    }

    fn crossing(&self, from: Corner, to: Corner) -> Corner {
        let near = self.pen.state.depths.fine_near;
        let [part, whole] = [near, to.position[2]].map(|it| i64::from(it - from.position[2]));
        let position = [0, 1, 2].map(|axis| {
            from.position[axis]
                + (i64::from(to.position[axis] - from.position[axis]) * part / whole) as i32
        });
        let share = ((part << 12) / whole) as i32;
        let mix = |first, second| each_byte(first, second, |a, b| a + (((b - a) * share) >> 12));
        let corner =
            Corner { position, color: mix(from.color, to.color), uv: mix(from.uv, to.uv), ..from };
        let corner = self.projected(corner);
        Corner { code: corner.code & !UNSAFE, ..corner }
    }
}
