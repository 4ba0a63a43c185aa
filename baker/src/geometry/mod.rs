//! From loose triangles to the meshes that the console draws.
//!
//! Triangles are cut to what the GPU can map and sort (`cut`), joined without cracks (`weld`),
//! simplified (`levels`), paired into quads (`quads`), numbered (`index`), grouped (`cells`) and
//! written (`encode`, `body`).

mod backs;
mod blur;
mod body;
mod bounds;
mod cells;
mod cut;
mod encode;
mod face;
mod finish;
mod index;
mod indoors;
mod islands;
mod levels;
mod morph;
mod order;
mod quads;
mod seams;
mod simplify;
mod skin;
mod weld;

use glam::{Affine3A, Vec2, Vec3};
use greybox_pack::ObjectId;
use serde::{Deserialize, Serialize};

pub(crate) use self::backs::{Exposure, Footing, drop_hidden_backs};
pub(crate) use self::bounds::Bounds;
pub(crate) use self::cut::{LONGEST_EDGE, MOST_ADDED_TRIANGLES, MOST_TRIANGLES, cut, cut_by_size};
pub(crate) use self::encode::{Coloring, Encoded, Encoder, MeshPlan, Meshes};
pub(crate) use self::finish::{Finish, Mapping, PLAIN};
pub(crate) use self::index::polygons;
pub(crate) use self::indoors::has_an_inside;
pub(crate) use self::morph::MorphTable;
pub(crate) use self::order::Order;
pub(crate) use self::quads::pair;
pub(crate) use self::seams::Border;
use self::seams::Seams;
pub(crate) use self::simplify::reduce;
pub(crate) use self::skin::{Armature, CROSS_FADE_SLACK, Limb, Skin};
pub(crate) use self::weld::weld;
use crate::cache::pod;
use crate::import::{Morph, Vertex};

/// What the corners of a face do not say about it. Only faces with one tag are ever joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Tag {
    /// An index into the scene's finishes.
    pub finish: usize,
    /// The object that merged geometry is hidden with.
    #[serde(with = "pod")]
    pub owner: ObjectId,
    /// As [`Batch::bias`](greybox_render::records::cell::Batch::bias).
    pub bias: i16,
    pub order: Order,
    pub two_sided: bool,
}

impl Tag {
    /// For ground that has nothing anywhere below it.
    pub(crate) const BEDROCK_BIAS: i16 = 4 * 64;

    pub(crate) fn new(finish: usize, two_sided: bool) -> Self {
        Self { finish, owner: ObjectId::NONE, bias: 0, order: Order::default(), two_sided }
    }
}

/// Anticlockwise from the front. A corner's colour is what its light multiplies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Triangle {
    pub corners: [Vertex; 3],
    pub tag: Tag,
}

impl Triangle {
    pub(crate) fn positions(&self) -> [Vec3; 3] {
        self.corners.map(|corner| corner.position)
    }

    pub(crate) fn has_three_corners(&self) -> bool {
        let [a, b, c] = self.corners.map(|corner| (corner.position, corner.morph.row));
        a != b && b != c && c != a
    }

    /// The normal times the area.
    pub(crate) fn area(&self) -> Vec3 {
        let [a, b, c] = self.positions();
        (b - a).cross(c - a) / 2.0
    }
}

/// A convex face, made of the triangles that fan out from its first corner.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    pub corners: Vec<Vertex>,
    pub tag: Tag,
}

impl Polygon {
    pub(crate) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let fan = |edge: &[Vertex]| Triangle {
            corners: [self.corners[0], edge[0], edge[1]],
            tag: self.tag,
        };
        self.corners[1..].windows(2).map(fan)
    }

    /// It faces, and is lit from, the other way.
    pub(crate) fn back(&self) -> Self {
        let turned = |it: &Vertex| Vertex { normal: -it.normal, ..*it };
        let mut corners: Vec<_> = self.corners.iter().map(turned).collect();
        corners[1..].reverse();
        Self { corners, tag: Tag { two_sided: false, ..self.tag } }
    }

    pub(crate) fn positions(&self) -> Vec<Vec3> {
        self.corners.iter().map(|corner| corner.position).collect()
    }

    pub(crate) fn area(&self) -> Vec3 {
        self.triangles().map(|triangle| triangle.area()).sum()
    }

    pub(crate) fn longest_edge(&self) -> f32 {
        let next = self.corners.iter().cycle().skip(1);
        self.corners
            .iter()
            .zip(next)
            .map(|(a, b)| a.position.distance(b.position))
            .fold(0.0, f32::max)
    }

    pub(crate) fn middle(&self) -> Vec3 {
        self.corners.iter().map(|corner| corner.position).sum::<Vec3>() / self.corners.len() as f32
    }
}

impl From<Triangle> for Polygon {
    fn from(Triangle { corners, tag }: Triangle) -> Self {
        Self { corners: corners.into(), tag }
    }
}

/// Its corners, in order around it.
pub(crate) fn rectangle(min: Vec2, max: Vec2) -> Vec<Vec2> {
    vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub(crate) fn bounds(triangles: &[Triangle]) -> Bounds {
    Bounds::of(triangles.iter().flat_map(Triangle::positions))
}

/// The centre, in whole units, and the radius of a sphere around the points.
fn sphere(points: &[Vec3]) -> (Vec3, f32) {
    let center = Bounds::of(points.iter().copied()).center().round();
    (center, points.iter().map(|point| point.distance(center)).fold(0.0, f32::max))
}

/// How far the triangles reach from the origin.
pub(crate) fn extent(triangles: &[Triangle]) -> f32 {
    triangles.iter().flat_map(Triangle::positions).map(Vec3::length).fold(0.0, f32::max)
}

/// Fronts stay fronts, and normals stay at right angles to their surface.
pub(crate) fn transformed(triangles: &[Triangle], transform: Affine3A) -> Vec<Triangle> {
    let for_normals = transform.matrix3.inverse().transpose();
    let is_mirror = transform.matrix3.determinant() < 0.0;
    let moved = |triangle: &Triangle| {
        let [a, b, c] = triangle.corners.map(|corner| Vertex {
            position: transform.transform_point3(corner.position),
            normal: (for_normals * corner.normal).normalize_or_zero(),
            morph: Morph { sway: transform.matrix3.abs() * corner.morph.sway, ..corner.morph },
            ..corner
        });
        Triangle { corners: if is_mirror { [a, c, b] } else { [a, b, c] }, ..*triangle }
    };
    triangles.iter().map(moved).collect()
}

pub(crate) fn between(from: &Vertex, to: &Vertex, share: f32) -> Vertex {
    // Exact for what the two have in common, and the same both ways round at one half.
    let mix = |from: Vec3, to: Vec3| Vec3::select(from.cmpeq(to), from, from.lerp(to, share));
    Vertex {
        position: mix(from.position, to.position),
        normal: mix(from.normal, to.normal).normalize_or_zero(),
        uv: mix(from.uv.extend(0.0), to.uv.extend(0.0)).truncate(),
        color: mix(from.color, to.color),
        bone: match share {
            ..0.499 => from.bone,
            0.501.. => to.bone,
            _ => from.bone.min(to.bone),
        },
        morph: match share {
            ..0.499 => from.morph,
            0.501.. => to.morph,
            _ => std::cmp::min_by_key(from.morph, to.morph, |morph| morph.row),
        },
    }
}

/// A key for an exact point. Adding zero makes −0 and 0 one key.
pub(crate) fn point_key(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

fn vertex_key(vertex: &Vertex) -> ([[u32; 3]; 4], [u32; 2]) {
    let Vertex { position, normal, uv, color, bone, morph } = *vertex;
    ([position, normal, uv.extend(0.0), color].map(point_key), [bone, morph.row])
}

/// Numbers distinct keys from zero, in the order in which they come.
struct Numbering<K>(std::collections::HashMap<K, u32>);

impl<K: std::hash::Hash + Eq> Numbering<K> {
    fn new() -> Self {
        Self(std::collections::HashMap::new())
    }

    fn of(&mut self, key: K) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(key).or_insert(next)
    }

    /// Also keeps the first `value` that came with each key, at its number in `values`.
    fn keep<V>(&mut self, key: K, value: V, values: &mut Vec<V>) -> u32 {
        let number = self.of(key);
        if number as usize == values.len() {
            values.push(value);
        }
        number
    }
}
