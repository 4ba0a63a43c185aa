//! A face as the console takes it.

use greybox_pack::ObjectId;
use greybox_render::records::cell::{Corners, Texels};
use greybox_render::records::material::{Material, MaterialFlags};

use super::{Finish, Polygon, Tag};
use crate::import::Vertex;

/// In metres.
pub(crate) const LONG_EDGE: f32 = 1.0;
/// In radians.
const FLAT_ANGLE: f32 = 0.01;
/// A face may be drawn in one colour while twice its area in pixels, times the square of the
/// difference between its corners' colours, is under this.
const UNSEEN_GRADIENT: f32 = 20_000.0;

/// A face of one colour is not dithered. With no texture to hide it, a large one shows as a patch
/// among its shaded neighbours.
const PLAIN_FLAT_BITS: u32 = 7;

/// Faces with one key can share a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BatchKey {
    pub material: u16,
    pub owner: ObjectId,
    pub bias: i16,
}

/// Numbers what the faces of one level share.
pub(crate) trait Indexer {
    /// The numbers of a corner's position and of its shade.
    fn corner(&mut self, corner: &Vertex) -> (u32, u32);
    fn material(&mut self, material: Material) -> u16;
    fn is_in_lamplight(&self) -> bool;
    /// The most that a channel of two corners' colours differs by on the screen, out of 255.
    fn contrast(&self, one: &Vertex, other: &Vertex) -> f32;
}

/// Corners are in the GPU's order. A triangle's fourth repeats its third.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub key: BatchKey,
    pub positions: [u32; 4],
    pub shades: [u32; 4],
    pub texels: Option<Texels>,
    /// Of [`Corners`].
    pub flags: u32,
    pub flat_bits: u32,
    /// Adds to its batch's.
    pub bias: i8,
    /// Its second triangle can show when its first does not.
    pub is_bent: bool,
    /// As [`BatchFlags::LONG`](greybox_render::records::cell::BatchFlags::LONG).
    pub is_long: bool,
    /// The GPU may need a command before it and one after.
    is_wrapped: bool,
}

impl Face {
    /// Without `is_sorted` it is drawn before all else, and so backs nothing.
    pub(crate) fn new(
        polygon: &Polygon,
        finish: &Finish,
        is_sorted: bool,
        indexer: &mut impl Indexer,
    ) -> Self {
        let corners = in_gpu_order(polygon);
        let four = [0, 1, 2, corners.len() - 1];
        let indices = four.map(|corner| indexer.corner(&corners[corner]));
        let shades = indices.map(|(_, shade)| shade);
        let mapped = finish.mapping.as_ref().map(|it| (it.texels(&corners), it.placement.palette));
        let material = finish.material(mapped.as_ref().is_some_and(|(it, _)| it.windowed));
        let texels = mapped.map(|(mapped, palette)| {
            let [first, second, third, fourth] = four.map(|corner| mapped.corners[corner]);
            Texels { first, palette, second, page: finish.page(), rest: [third, fourth] }
        });

        let mut flags = 0;
        if is_sorted && polygon.is_backing() {
            flags |= Corners::BACKING;
        }
        if polygon.triangles().any(|triangle| finish.has_detail(&triangle.corners)) {
            flags |= Corners::WARPS;
        }
        let is_folded =
            polygon.triangles().any(|it| it.area().angle_between(polygon.area()) > FLAT_ANGLE);
        let flexes = corners
            .iter()
            .any(|it| (it.bone, it.morph.row) != (corners[0].bone, corners[0].morph.row));
        Self {
            key: BatchKey {
                material: indexer.material(material),
                owner: polygon.tag.owner,
                bias: polygon.tag.bias,
            },
            positions: indices.map(|(position, _)| position),
            shades,
            texels,
            flags,
            flat_bits: match shades == [shades[0]; 4] {
                true if texels.is_some() || !indexer.is_in_lamplight() => Corners::ALWAYS_FLAT,
                _ if texels.is_some() => flat_bits(&corners, indexer),
                _ => flat_bits(&corners, indexer).min(PLAIN_FLAT_BITS),
            },
            bias: polygon.tag.order.bias,
            is_bent: corners.len() == 4 && (is_folded || flexes),
            is_long: corners.len() == 4 && polygon.longest_edge() > LONG_EDGE,
            is_wrapped: material.window_size != [0; 2]
                || material.flags.contains(MaterialFlags::TRANSLUCENT),
        }
    }

    pub(crate) fn triangles(&self) -> usize {
        if self.positions[2] == self.positions[3] { 1 } else { 2 }
    }

    /// Whether things can lie behind it. Nothing lies below bedrock.
    pub(crate) fn hides(&self) -> bool {
        self.flags & Corners::BACKING != 0 && self.key.bias < Tag::BEDROCK_BIAS
    }

    /// Whether rounding its positions has left it no area.
    pub(crate) fn is_collapsed(&self) -> bool {
        let [a, b, c, d] = self.positions;
        b == c || (a == b || a == c) && (d == b || d == c)
    }

    /// The most packet memory that it takes: in fog, and with a `haze` over its texture.
    pub(crate) fn packet_bytes(&self, haze: bool) -> usize {
        let corners = 2 + self.triangles();
        let textured = usize::from(self.texels.is_some());
        let words = 1 + corners * (2 + textured) + 4 * usize::from(self.is_wrapped);
        4 * (words + textured * usize::from(haze) * (1 + 2 * corners))
    }
}

fn in_gpu_order(polygon: &Polygon) -> Vec<Vertex> {
    if let [a, b, c, d] = polygon.corners[..] {
        return vec![b, a, c, d];
    }
    // A triangle's depth counts its third corner twice, so that is the one nearest its middle.
    let mut corners: Vec<_> = polygon.corners.iter().rev().copied().collect();
    let offset = |i: &usize| corners[*i].position.distance(polygon.middle());
    let third = (0..3).min_by(|a, b| offset(a).total_cmp(&offset(b))).unwrap_or(0);
    corners.rotate_left((third + 1) % 3);
    corners
}

fn flat_bits(corners: &[Vertex], indexer: &impl Indexer) -> u32 {
    let pairs = (0..corners.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let contrast =
        pairs.map(|(a, b)| indexer.contrast(&corners[a], &corners[b])).fold(0.0, f32::max);
    (UNSEEN_GRADIENT / (contrast * contrast)).log2().round().clamp(4.0, 30.0) as u32
}
