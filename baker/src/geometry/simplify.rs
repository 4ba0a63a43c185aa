//! Fewer triangles that look much the same.

use std::cmp::Reverse;
use std::collections::HashMap;

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::islands::islands;
use super::{Coloring, Finish, Numbering, Triangle, point_key};
use crate::import::Vertex;

/// How much a change of normal, colour, UV, bone, lamplight and sway counts beside one of shape. With a
/// weight of one, a square of a wholly wrong value counts as an error as long as its side.
type Weights = [f32; 15];
const FOR_BUDGET: Weights =
    [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 1.0, 1.0, 0.5, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
const FOR_LEVELS: Weights =
    [0.25, 0.25, 0.25, 1.0, 1.0, 1.0, 1.0, 1.0, 0.25, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

/// The corners that shape keys move are all kept if they are at most one in this many.
const FEW_KEYED: usize = 8;

/// At most `budget` triangles that look as much like these as they can.
pub(crate) fn reduce(triangles: &[Triangle], finishes: &[Finish], budget: usize) -> Vec<Triangle> {
    if triangles.len() <= budget {
        return triangles.to_vec();
    }
    let mut mesh = Simplifier::new(triangles.to_vec(), finishes, FOR_BUDGET, |_| Vec3::ZERO);
    let fits = |indices: &Vec<u32>| (1..=budget).contains(&(indices.len() / 3));
    let within =
        |mesh: &Simplifier, options| mesh.simplify(&mesh.indices, budget, f32::MAX, options);
    let careful = Some(within(&mesh, SimplifyOptions::Prune)).filter(fits);
    let indices = careful.unwrap_or_else(|| {
        mesh.flags.fill(SimplifyVertex::None);
        let rough = [
            within(&mesh, SimplifyOptions::Prune),
            within(&mesh, SimplifyOptions::None),
            meshopt::simplify_sloppy(&mesh.indices, &mesh.adapter(), 3 * budget, 1.0, None),
        ];
        rough.into_iter().find(fits).unwrap_or_else(|| mesh.largest(budget))
    });
    mesh.triangles(&indices)
}

/// About the side of a triangle that shape keys move. In such lengths, a wrong sway counts as much
/// as a wrong position.
fn swaying_edge(triangles: &[Triangle]) -> f32 {
    let swaying = triangles.iter().filter(|it| it.corners.iter().any(|it| it.morph.row != 0));
    let areas = Vec::from_iter(swaying.map(|it| it.area().length()));
    let edge = (areas.iter().sum::<f32>() / areas.len() as f32).sqrt();
    if edge > 0.0 { edge } else { 1.0 }
}

/// A corner as one or more triangles have it.
#[derive(Clone, Copy)]
struct Wedge {
    vertex: Vertex,
    /// One of the triangles.
    triangle: usize,
    /// Within an island, the tag is one and UVs run on unbroken.
    island: u32,
}

pub(crate) struct Simplifier {
    source: Vec<Triangle>,
    wedges: Vec<Wedge>,
    positions: Vec<[f32; 3]>,
    attributes: Vec<Weights>,
    weights: Weights,
    flags: Vec<SimplifyVertex>,
    indices: Vec<u32>,
    at_point: HashMap<[u32; 3], Vec<usize>>,
    /// Whether the corners that shape keys move are locked.
    keeps_keyed: bool,
}

impl Simplifier {
    pub(crate) fn for_levels(
        source: Vec<Triangle>,
        finishes: &[Finish],
        coloring: &dyn Coloring,
    ) -> Self {
        Self::new(source, finishes, FOR_LEVELS, |corner| coloring.lamplight(corner))
    }

    fn new(
        source: Vec<Triangle>,
        finishes: &[Finish],
        weights: Weights,
        lamplight: impl Fn(&Vertex) -> Vec3,
    ) -> Self {
        let place =
            |corner: &Vertex| (point_key(corner.position), point_key(corner.uv.extend(0.0)));
        let islands = islands(&source, |triangle, corner| (triangle.tag, place(corner)));
        let (mut numbering, mut wedges, mut indices) = (Numbering::new(), Vec::new(), Vec::new());
        let (mut attributes, swaying_edge) = (Vec::new(), swaying_edge(&source));
        let mut detailed = vec![false; 3 * source.len()];
        for (triangle, &island) in source.iter().zip(&islands) {
            detailed[island as usize] |=
                finishes[triangle.tag.finish].has_detail(&triangle.corners);
        }
        for (index, (triangle, &island)) in source.iter().zip(&islands).enumerate() {
            let is_detailed = detailed[island as usize];
            // On a plain swatch or a gradient, the colour matters and the UV does not.
            let colors = match is_detailed {
                true => triangle.corners.map(|corner| corner.color),
                false => finishes[triangle.tag.finish].colors(&triangle.corners),
            };
            for (vertex, color) in triangle.corners.into_iter().zip(colors) {
                let (normal, uv) = (vertex.normal, vertex.uv * f32::from(is_detailed));
                // The golden ratio gives neighbouring bones very different values, so that
                // simplifying keeps the joints between them.
                let bone = (vertex.bone as f32 * 0.618_034).fract();
                let rough_color = (color * 8.0).round();
                let key = (
                    island,
                    [vertex.bone, vertex.morph.row],
                    place(&vertex),
                    [normal, vertex.color, rough_color].map(point_key),
                );
                let wedge = Wedge { vertex, triangle: index, island };
                indices.push(numbering.keep(key, wedge, &mut wedges));
                if attributes.len() < wedges.len() {
                    let parts = [
                        normal,
                        color,
                        uv.extend(bone),
                        lamplight(&vertex),
                        vertex.morph.sway / swaying_edge,
                    ];
                    attributes.push(bytemuck::cast(parts.map(|part| part.to_array())));
                }
            }
        }

        let mut at_point: HashMap<_, Vec<_>> = HashMap::new();
        for (index, wedge) in wedges.iter().enumerate() {
            at_point.entry(point_key(wedge.vertex.position)).or_default().push(index);
        }
        // A mouth that is shut in the stored shape would seem too small to keep.
        let keyed = wedges.iter().filter(|it| it.vertex.morph.row != 0).count();
        let keeps_keyed = (1..=wedges.len() / FEW_KEYED).contains(&keyed);
        let flag = |wedge: &Wedge| {
            if keeps_keyed && wedge.vertex.morph.row != 0 {
                return SimplifyVertex::Lock;
            }
            let breaks = |&other: &usize| {
                let other = &wedges[other];
                source[other.triangle].tag != source[wedge.triangle].tag
                    || other.vertex.morph.row != wedge.vertex.morph.row
                    || detailed[wedge.island as usize] && other.vertex.uv != wedge.vertex.uv
            };
            let is_seam = at_point[&point_key(wedge.vertex.position)].iter().any(breaks);
            if is_seam { SimplifyVertex::Protect } else { SimplifyVertex::None }
        };
        let flags = wedges.iter().map(flag).collect();
        let positions =
            wedges.iter().map(|wedge| (wedge.vertex.position + 0.0).to_array()).collect();
        Self {
            source,
            wedges,
            positions,
            attributes,
            weights,
            flags,
            indices,
            at_point,
            keeps_keyed,
        }
    }

    /// Keeps every corner that is at one of some points.
    pub(crate) fn lock(&mut self, is_locked: impl Fn(Vec3) -> bool) {
        for (flag, wedge) in self.flags.iter_mut().zip(&self.wedges) {
            if is_locked(wedge.vertex.position) {
                *flag = SimplifyVertex::Lock;
            }
        }
    }

    /// The corners of some of the source's triangles.
    pub(crate) fn indices_of(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<u32> {
        let triangles = self.indices.chunks(3).enumerate();
        triangles.filter(|&(index, _)| is_chosen(index)).flat_map(|(_, it)| it).copied().collect()
    }

    pub(crate) fn positions_of(&self, indices: &[u32]) -> Vec<[Vec3; 3]> {
        let corners = |it: &[u32; 3]| it.map(|index| Vec3::from(self.positions[index as usize]));
        indices.as_chunks().0.iter().map(corners).collect()
    }

    fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<[f32; 3]>(), 0)
            .expect("the stride is the size of a position")
    }

    /// Stops at `triangles`, or before it strays by more than `error` metres.
    pub(crate) fn simplify(
        &self,
        indices: &[u32],
        triangles: usize,
        error: f32,
        mut options: SimplifyOptions,
    ) -> Vec<u32> {
        // Pruning takes no notice of locks.
        if self.keeps_keyed {
            options.remove(SimplifyOptions::Prune);
        }
        meshopt::simplify_with_attributes_and_locks(
            indices,
            &self.adapter(),
            self.attributes.as_flattened(),
            &self.weights,
            size_of::<Weights>(),
            &self.flags,
            3 * triangles,
            error,
            options | SimplifyOptions::Permissive | SimplifyOptions::ErrorAbsolute,
            None,
        )
    }

    /// The last resort, for a budget that no closed shape meets.
    fn largest(&self, count: usize) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.source.len()).collect();
        order.sort_by_key(|&index| Reverse(self.source[index].area().length().to_bits()));
        order[..count].iter().flat_map(|&index| &self.indices[3 * index..][..3]).copied().collect()
    }

    pub(crate) fn triangles(&self, indices: &[u32]) -> Vec<Triangle> {
        let triangles = indices.as_chunks().0.iter();
        triangles
            .map(|corners: &[u32; 3]| self.mend(corners.map(|it| self.wedges[it as usize])))
            .collect()
    }

    /// Puts the corners in one island, or the face would show whatever lies between theirs, and
    /// gives each the normal there that suits the face.
    fn mend(&self, corners: [Wedge; 3]) -> Triangle {
        let [a, b, c] = corners.map(|wedge| wedge.vertex.position);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let beside = |wedge: &Wedge| {
            self.at_point[&point_key(wedge.vertex.position)].iter().map(|&it| &self.wedges[it])
        };
        let shared = |island: u32| {
            corners.iter().filter(|it| beside(it).any(|it| it.island == island)).count()
        };
        let suits =
            |wedge: &Wedge| self.source[wedge.triangle].area().normalize_or_zero().dot(normal);
        let merit = |wedge: &&Wedge| shared(wedge.island) as f32 + suits(wedge);
        let lead =
            corners.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(&corners[0]);

        let corners = corners.map(|wedge| {
            let facing = |it: &&Wedge| it.vertex.normal.dot(normal);
            let best =
                beside(&wedge).max_by(|a, b| facing(a).total_cmp(&facing(b))).unwrap_or(&wedge);
            let is_sharp = facing(&best) < 0.5 && best.vertex.normal != Vec3::ZERO;
            let uv_gap = |it: &&Wedge| it.vertex.uv.distance(wedge.vertex.uv);
            let same_island = beside(&wedge).filter(|it| it.island == lead.island);
            let look = same_island.min_by(|a, b| uv_gap(a).total_cmp(&uv_gap(b))).unwrap_or(lead);
            let look = if wedge.island == lead.island { &wedge } else { look };
            Vertex {
                position: wedge.vertex.position,
                bone: wedge.vertex.bone,
                morph: wedge.vertex.morph,
                normal: if is_sharp { normal } else { best.vertex.normal },
                ..look.vertex
            }
        });
        Triangle { corners, tag: self.source[lead.triangle].tag }
    }
}
