//! Cutting off the part of a piece that is nearer than the near plane.

use super::corners::{CODE, COLOR, Corner, UV, X, Y, Z, code};
use super::piece::Piece;
use super::split;
use crate::loops;
use crate::scratch::Scratch;

const SHARE_BITS: u32 = 12;

/// The piece must be within the GPU's reach, and have room for four more corners from `free` on.
#[cold]
pub(crate) fn draw(scratch: &mut Scratch, piece: Piece, mut free: Corner) {
    let corners = piece.corners();
    let around: &[usize] = if piece.is_quad() { &[0, 1, 3, 2] } else { &[0, 1, 2] };
    // A bent quad can cross the plane on every side.
    let mut kept = heapless::Vec::<Corner, 6>::new();
    let mut from = corners[2];
    for to in around.iter().map(|&index| corners[index]) {
        if (scratch.code(from) ^ scratch.code(to)) & code::BEHIND != 0 {
            add_crossing(scratch, free, [from, to]);
            _ = kept.push(free);
            free = free.after(1);
        }
        if scratch.code(to) & code::BEHIND == 0 {
            _ = kept.push(to);
        }
        from = to;
    }
    for edge in kept[1..].windows(2) {
        split::draw(scratch, Piece::new([kept[0], edge[0], edge[1], edge[1]]), free);
    }
}

fn add_crossing(scratch: &mut Scratch, new: Corner, edge: [Corner; 2]) {
    let ([from, to], near) = (edge.map(|it| scratch.position(it)), scratch.mesh.depths.fine_near);
    let (part, whole) = (i64::from(near - from[2]), i64::from(to[2] - from[2]));
    let along = |axis: usize| from[axis] + (i64::from(to[axis] - from[axis]) * part / whole) as i32;
    scratch.write(X, new, along(0));
    scratch.write(Y, new, along(1));
    scratch.write(Z, new, near);

    let share = ((part << SHARE_BITS) / whole) as i32;
    for byte in [COLOR, COLOR + 1, COLOR + 2, UV, UV + 1] {
        let [from, to] = edge.map(|it| i32::from(scratch.read::<u8>(byte, it)));
        scratch.write(byte, new, (from + (((to - from) * share) >> SHARE_BITS)) as u8);
    }
    // SAFETY: the corner is in the scratchpad.
    unsafe { loops::settle_corner(new, 0, scratch) };
    // It is between two safe corners, and rounding must not make it unsafe.
    scratch.write(CODE, new, (scratch.code(new) & !code::UNSAFE) as u8);
}
