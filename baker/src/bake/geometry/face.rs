//! A face as the console takes it.

use greybox_pack::mesh::{Batch, BatchFlags};

use super::{Finish, Polygon, Tag};
use crate::import::Vertex;

/// A face with a longer edge than this many metres is one that things stand on or against.
const BACKING_EDGE: f32 = 1.0;
/// In radians.
const FLAT_ANGLE: f32 = 0.005;

/// Faces with one key can share a batch. Keys sort by texture, so that the GPU changes it seldom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchKey {
    pub tag: Tag,
    pub windowed: bool,
    /// Only `QUADS`, `TEXTURED`, `BACKING` and `HIDES`: the others follow from the batch's faces.
    pub flags: BatchFlags,
}

/// Corners are in the GPU's order. A triangle's fourth repeats its third.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub key: BatchKey,
    pub positions: [u32; 4],
    pub shades: [u32; 4],
    pub texels: [[u8; 2]; 4],
    pub warps: bool,
    pub is_bent: bool,
    /// In metres.
    pub reach: f32,
}

impl Face {
    /// `index` numbers a corner's position and shade.
    pub fn new(
        polygon: &Polygon,
        finish: &Finish,
        mut index: impl FnMut(&Vertex) -> (u32, u32),
    ) -> Self {
        let corners = match polygon.corners[..] {
            [a, b, c, d] => vec![b, a, c, d],
            // A triangle's depth counts its first corner twice, so that is the one nearest its middle.
            _ => {
                let mut corners: Vec<_> = polygon.corners.iter().rev().copied().collect();
                let offset = |i: &usize| corners[*i].position.distance(polygon.middle());
                let first = (0..3).min_by(|a, b| offset(a).total_cmp(&offset(b))).unwrap_or(0);
                corners.rotate_left(first);
                corners
            }
        };
        let four = [0, 1, 2, corners.len() - 1];
        let indices = four.map(|corner| index(&corners[corner]));
        let texels = finish.mapping.as_ref().map(|mapping| mapping.texels(&corners));

        let points = polygon.positions();
        let edges = (0..points.len()).map(|i| points[i].distance(points[(i + 1) % points.len()]));
        let longest = edges.fold(0.0, f32::max);
        let warps = polygon.triangles().any(|triangle| finish.has_detail(&triangle.corners));
        // A long thin face, such as a bevel, backs nothing.
        let backing = polygon.tag.bias != i16::MAX
            && longest > BACKING_EDGE
            && polygon.area().length() > BACKING_EDGE * BACKING_EDGE / 2.0;
        let mut flags = BatchFlags::empty();
        flags.set(BatchFlags::QUADS, corners.len() == 4);
        flags.set(BatchFlags::TEXTURED, texels.is_some());
        flags.set(BatchFlags::BACKING, backing);
        flags.set(BatchFlags::HIDES, backing && polygon.tag.bias < Tag::BEDROCK_BIAS);
        Self {
            key: BatchKey {
                tag: Tag { two_sided: false, ..polygon.tag },
                windowed: texels.as_ref().is_some_and(|it| it.windowed),
                flags,
            },
            positions: indices.map(|(position, _)| position),
            shades: indices.map(|(_, shade)| shade),
            texels: texels.map_or([[0; 2]; 4], |texels| four.map(|corner| texels.corners[corner])),
            warps,
            is_bent: polygon
                .triangles()
                .any(|it| it.area().angle_between(polygon.area()) > FLAT_ANGLE),
            reach: if warps { Batch::REACH_IN_EDGES as f32 * longest } else { 0.0 },
        }
    }

    pub fn is_flat(&self) -> bool {
        self.shades.iter().all(|&shade| shade == self.shades[0])
    }

    /// Whether rounding its positions has left it no area.
    pub fn is_collapsed(&self) -> bool {
        let [a, b, c, d] = self.positions;
        b == c || (a == b || a == c) && (d == b || d == c)
    }

    /// The most packet memory that it takes: in fog, and with a `haze` over its texture.
    pub fn packet_bytes(&self, haze: bool) -> u32 {
        let flags = self.key.flags;
        let corners = 3 + u32::from(flags.contains(BatchFlags::QUADS));
        let textured = u32::from(flags.contains(BatchFlags::TEXTURED));
        let words = 1 + corners * (2 + textured) + 2 * u32::from(self.key.windowed);
        4 * (words + textured * u32::from(haze) * (1 + 2 * corners))
    }
}
