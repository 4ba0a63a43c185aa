//! Halving a face until the GPU can take its pieces, its texture is straight and it sorts well.

use core::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};

use super::clip;
use super::corners::{Corner, FINE_BITS, SPARE, unpack};
use super::piece::Piece;
use crate::loops::{FaceLoop, MOST_FACE_BYTES};
use crate::scratch::{SLOTS, Scratch, code};
use crate::vertices::Bounds;

/// About how many pixels affine mapping may misplace the middle of a piece.
pub const WARP_PIXELS: i32 = 5;
const SMALLEST_PIXELS: i32 = 12;
/// The GPU takes whole texels, so halving fewer than this bends a texture more than it straightens.
const FEWEST_TEXELS: u32 = 4;
/// With less packet memory left than this, faces are drawn whole rather than dropped.
const RESERVE_BYTES: u32 = 4 * 1024;

/// What holds for all the pieces of a face.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Splitting {
    /// The loops for a triangle and for a quad.
    pub loops: [u32; 2],
    /// Zero if no texture would show that it is bent.
    pub bend: u32,
    /// As [`FaceState::sorting_span`](crate::scratch::FaceState::sorting_span).
    pub sorting_span: u32,
}

impl Scratch {
    #[inline(always)]
    pub(super) fn splitting(&mut self) -> &mut Splitting {
        bytemuck::cast_mut::<[u32; 4], _>((&mut self.vertices.screen[SPARE]).try_into().unwrap())
    }
}

enum Step {
    Draw,
    Skip,
    Clip,
    /// Halve the edges from the first corner to the second, and from the third to the fourth.
    CutAcross,
    CutDown,
}

/// Whether there was packet memory for all of it.
#[inline(never)]
#[unsafe(link_section = ".text.near.1")]
pub fn draw(scratch: &mut Scratch, mut piece: Piece) -> bool {
    let mut waiting = [MaybeUninit::<Piece>::uninit(); SLOTS / 4];
    let bottom = waiting.as_mut_ptr();
    let mut top = bottom;
    loop {
        let is_drawn = match step(scratch, piece) {
            Step::Skip => true,
            Step::Draw => emit(scratch, piece),
            _ if piece.free.after(4) > Corner::END => draw_apart(scratch, piece),
            Step::Clip => clip::draw(scratch, piece),
            cut => {
                let second;
                (piece, second) = halve(scratch, piece, matches!(cut, Step::CutAcross));
                // SAFETY: each waiting piece has used up two corners.
                top = unsafe {
                    top.write(MaybeUninit::new(second));
                    top.add(1)
                };
                continue;
            }
        };
        if !is_drawn || top == bottom {
            return is_drawn;
        }
        // SAFETY: it was written above.
        piece = unsafe {
            top = top.sub(1);
            top.read().assume_init()
        };
    }
}

#[inline(always)]
fn step(scratch: &mut Scratch, piece: Piece) -> Step {
    let (any, all) = scratch.codes(piece);
    if all & code::OUTSIDE != 0 {
        Step::Skip
    } else if any & code::UNSAFE != 0 {
        cut_longest(scratch, piece.corners)
    } else if any & code::BEHIND != 0 {
        Step::Clip
    } else {
        cut_steepest(scratch, piece)
    }
}

#[inline(never)]
#[unsafe(link_section = ".text.near.2")]
fn cut_longest(scratch: &Scratch, corners: u32) -> Step {
    // Round the piece, so that its edges run across and down in turn.
    let mut around = (corners & 0xFFFF) | (corners >> 16).swap_bytes();
    let mut last = scratch.position(Corner(around >> 24));
    let (mut down, mut across) = (0, 0);
    for _ in 0..core::hint::black_box(4) {
        let this = scratch.position(Corner(around & 0xFF));
        let length = (0..3).map(|axis| (this[axis] - last[axis]).abs()).sum::<i32>();
        (down, across) = (across, down.max(length));
        (last, around) = (this, around >> 8);
    }
    match across >= down {
        _ if across.max(down) < 8 => Step::Skip,
        true => Step::CutAcross,
        false => Step::CutDown,
    }
}

/// Affine mapping errs by a piece's size on the screen times the share of its depth that it spans.
#[inline(always)]
fn cut_steepest(scratch: &mut Scratch, piece: Piece) -> Step {
    let [a, b, c, d] = piece.corners();
    let depth = |corner| scratch.position(corner)[2];
    let [za, zb, zc, zd] = [depth(a), depth(b), depth(c), depth(d)];
    let sum = za + zb + zc + zd;
    let (across, down) = ((za - zb).abs().max((zc - zd).abs()), (za - zc).abs().max((zb - zd).abs()));
    let span = across.max(down);
    let Splitting { bend, sorting_span, .. } = *scratch.splitting();
    let misleads = (across + down) * 16 > sum && ((across + down) >> (FINE_BITS - 1)) as u32 > sorting_span;
    if !misleads && bend == 0 {
        return Step::Draw;
    }
    let screens = [scratch.screen(a), scratch.screen(b), scratch.screen(c), scratch.screen(d)];
    let apart = |from: u32, to: u32| {
        let (from, to) = (unpack(from), unpack(to));
        (from.0 - to.0).abs().max((from.1 - to.1).abs())
    };
    let pixels = apart(screens[0], screens[3]).max(apart(screens[1], screens[2]));
    let bends = || {
        let [first, second] = piece.uvs;
        let other = if across >= down { first >> 16 } else { second };
        let texels = |shift: u32| (first >> shift & 0xFF).abs_diff(other >> shift & 0xFF);
        (span >> 4) * pixels > (sum >> 4) * WARP_PIXELS && texels(0) | texels(8) >= FEWEST_TEXELS
    };
    if !(misleads || bends())
        || pixels < SMALLEST_PIXELS
        || scratch.faces.packets + RESERVE_BYTES > scratch.draw.packets_end
    {
        Step::Draw
    } else if Bounds::around(scratch.draw.frustum.window).excludes(screens) {
        Step::Skip
    } else if across >= down {
        Step::CutAcross
    } else {
        Step::CutDown
    }
}

#[inline(always)]
fn halve(scratch: &mut Scratch, piece: Piece, is_across: bool) -> (Piece, Piece) {
    let ([a, b, c, d], [ab, cd]) = (piece.corners(), piece.uvs);
    let (first, mut second, free) = (piece.free, piece.free.after(1), piece.free.after(2));
    let join = |[a, b, c, d]: [Corner; 4], uvs| Piece { uvs, ..Piece::new([a, b, c, d], [0; 4], free) };
    if !is_across {
        add_middle(scratch, first, c, a);
        add_middle(scratch, second, b, d);
        let middle = mean(ab, cd);
        return (join([a, b, first, second], [ab, middle]), join([first, second, c, d], [middle, cd]));
    }
    add_middle(scratch, first, a, b);
    if c == d {
        second = c;
    } else {
        add_middle(scratch, second, d, c);
    }
    let middle = mean(ab & 0xFFFF | cd << 16, ab >> 16 | cd & !0xFFFF);
    (
        join([a, first, c, second], [ab & 0xFFFF | middle << 16, cd & 0xFFFF | middle & !0xFFFF]),
        join([first, b, second, d], [middle & 0xFFFF | ab & !0xFFFF, middle >> 16 | cd & !0xFFFF]),
    )
}

/// Of each byte.
#[inline(always)]
fn mean(a: u32, b: u32) -> u32 {
    (a & b) + (((a ^ b) & 0xFEFE_FEFE) >> 1)
}

#[inline(never)]
#[unsafe(link_section = ".text.near.3")]
fn add_middle(scratch: &mut Scratch, new: Corner, from: Corner, to: Corner) {
    let (a, b) = (scratch.position(from), scratch.position(to));
    let position = [(a[0] + b[0]) >> 1, (a[1] + b[1]) >> 1, (a[2] + b[2]) >> 1];
    scratch.add_on_edge(new, [from, to], position, mean(scratch.color(from), scratch.color(to)));
}

#[inline(always)]
fn emit(scratch: &mut Scratch, piece: Piece) -> bool {
    if scratch.faces.packets + MOST_FACE_BYTES > scratch.draw.packets_end {
        return false;
    }
    let quads = u32::from(piece.is_quad());
    let run = scratch.splitting().loops[quads as usize];
    let face = scratch.vertices.depth[SPARE].as_mut_ptr().cast::<u32>();
    // SAFETY: the spare words hold a face, `run` is the address of a loop, and there is room.
    let drawn = unsafe {
        face.cast::<[u32; 4]>().write([piece.corners, piece.corners, piece.uvs[0], piece.uvs[1]]);
        let end = face.byte_add(scratch.faces.face_bytes as usize);
        core::mem::transmute::<usize, FaceLoop>(run as usize)(face, end, scratch)
    };
    scratch.draw.drawn += drawn << quads;
    true
}

/// For a piece that has used up the corners: goes on from its own four alone.
#[cold]
fn draw_apart(scratch: &mut Scratch, piece: Piece) -> bool {
    let kept = scratch.vertices;
    let from: &[[u32; SLOTS / 2]; 6] = bytemuck::cast_ref(&kept);
    let to: &mut [[u32; SLOTS / 2]; 6] = bytemuck::cast_mut(&mut scratch.vertices);
    for (to, from) in to.iter_mut().zip(from) {
        for (to, corner) in to.iter_mut().zip(piece.corners()) {
            *to = from[corner.0 as usize / 4];
        }
    }
    let is_drawn = draw(scratch, Piece::whole(piece.is_quad(), piece.uvs));
    scratch.vertices = kept;
    is_drawn
}
