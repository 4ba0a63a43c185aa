//! Cutting off the part of a piece that is nearer than the near plane.

use super::corners::{Corner, code};
use super::piece::Piece;
use super::split;
use crate::loops;
use crate::scratch::Scratch;

const SHARE_BITS: u32 = 12;

/// The piece must be within the GPU's reach, and have room for four more corners.
#[cold]
pub fn draw(scratch: &mut Scratch, piece: Piece) {
    let (corners, uvs) = (piece.corners(), piece.uvs());
    let around: &[usize] = if piece.is_quad() { &[0, 1, 3, 2] } else { &[0, 1, 2] };
    // A bent quad can cross the plane on every side.
    let mut kept = heapless::Vec::<(Corner, u32), 6>::new();
    let (mut free, mut from) = (piece.free, 2);
    for &to in around {
        let is_behind = |it: usize| scratch.code(corners[it]) & code::BEHIND != 0;
        let keeps_end = !is_behind(to);
        if is_behind(from) != is_behind(to) {
            let uv =
                add_crossing(scratch, free, [corners[from], corners[to]], [uvs[from], uvs[to]]);
            _ = kept.push((free, uv));
            free = free.after(1);
        }
        if keeps_end {
            _ = kept.push((corners[to], uvs[to]));
        }
        from = to;
    }
    for edge in kept[1..].windows(2) {
        let (a, b, c) = (kept[0], edge[0], edge[1]);
        split::draw(scratch, Piece::new([a.0, b.0, c.0, c.0], [a.1, b.1, c.1, c.1], free));
    }
}

/// Returns its texture coordinates.
fn add_crossing(scratch: &mut Scratch, new: Corner, edge: [Corner; 2], uvs: [u32; 2]) -> u32 {
    let ([from, to], near) = (edge.map(|it| scratch.position(it)), scratch.mesh.depths.fine_near);
    let (part, whole) = (i64::from(near - from[2]), i64::from(to[2] - from[2]));
    let along = |axis: usize| from[axis] + (i64::from(to[axis] - from[axis]) * part / whole) as i32;
    let share = ((part << SHARE_BITS) / whole) as i32;
    let mix = |[from, to]: [u32; 2]| {
        let (mut bytes, to) = (from.to_le_bytes(), to.to_le_bytes());
        for (byte, to) in bytes.iter_mut().zip(to) {
            *byte = (i32::from(*byte)
                + (((i32::from(to) - i32::from(*byte)) * share) >> SHARE_BITS))
                as u8;
        }
        u32::from_le_bytes(bytes)
    };
    let color = mix(edge.map(|it| scratch.color(it)));
    scratch.set_corner(new, [along(0), along(1), near], color);
    // SAFETY: all three corners are in the scratchpad.
    unsafe { loops::settle_corner(edge[0], edge[1], scratch, new) };
    scratch.trust(new);
    mix(uvs)
}
