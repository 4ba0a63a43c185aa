//! Fewer triangles: for a budget, and for levels of detail.

use std::cmp::Reverse;
use std::collections::HashMap;

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::islands::islands;
use super::{Finish, Numbering, Triangle, point_key};
use crate::import::Vertex;

/// Each level aims for this share of the triangles of the one before.
const LEVEL_SHARE: f32 = 0.4;
/// A mesh of fewer triangles costs less to draw than to set up.
const FEWEST_TO_SIMPLIFY: usize = 48;
/// How much a change of normal, colour, UV and bone counts beside one of shape.
const WEIGHTS: [f32; 9] = [0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 1.0, 1.0, 0.5];

/// At most `budget` triangles that look as much like these as they can.
pub fn reduce(triangles: &[Triangle], finishes: &[Finish], budget: usize) -> Vec<Triangle> {
    if triangles.len() <= budget {
        return triangles.to_vec();
    }
    let mut mesh = Indexed::new(triangles, finishes);
    let fits = |indices: &Vec<u32>| (1..=budget).contains(&(indices.len() / 3));
    let careful = Some(mesh.simplify(budget, SimplifyOptions::Prune).0).filter(fits);
    let indices = careful.unwrap_or_else(|| {
        mesh.flags.fill(SimplifyVertex::None);
        let rough = [
            mesh.simplify(budget, SimplifyOptions::Prune).0,
            mesh.simplify(budget, SimplifyOptions::None).0,
            meshopt::simplify_sloppy(&mesh.indices, &mesh.adapter(), 3 * budget, 1.0, None),
        ];
        rough.into_iter().find(fits).unwrap_or_else(|| mesh.largest(budget))
    });
    mesh.triangles(&indices)
}

/// Ever coarser versions of a mesh, each with how far it strays. With `keep_border`, open edges
/// stay as they are, to meet the mesh next to them.
pub fn levels(
    triangles: &[Triangle],
    finishes: &[Finish],
    keep_border: bool,
) -> Vec<(Vec<Triangle>, f32)> {
    let mut levels = Vec::new();
    if triangles.len() < FEWEST_TO_SIMPLIFY {
        return levels;
    }
    let mesh = Indexed::new(triangles, finishes);
    let options = if keep_border { SimplifyOptions::LockBorder } else { SimplifyOptions::Prune };
    let mut count = triangles.len();
    while count >= FEWEST_TO_SIMPLIFY {
        let (indices, error) = mesh.simplify((count as f32 * LEVEL_SHARE) as usize, options);
        if !(1..count * 3 / 4).contains(&(indices.len() / 3)) {
            break;
        }
        count = indices.len() / 3;
        levels.push((mesh.triangles(&indices), error));
    }
    levels
}

/// A corner as one or more triangles have it.
#[derive(Clone, Copy)]
struct Wedge {
    vertex: Vertex,
    /// One of the triangles.
    triangle: usize,
    /// Within an island, the tag is one and UVs run on unbroken.
    island: u32,
    attributes: [f32; WEIGHTS.len()],
}

struct Indexed<'a> {
    source: &'a [Triangle],
    wedges: Vec<Wedge>,
    positions: Vec<[f32; 3]>,
    flags: Vec<SimplifyVertex>,
    indices: Vec<u32>,
    at_point: HashMap<[u32; 3], Vec<usize>>,
}

impl<'a> Indexed<'a> {
    fn new(source: &'a [Triangle], finishes: &[Finish]) -> Self {
        let place =
            |corner: &Vertex| (point_key(corner.position), point_key(corner.uv.extend(0.0)));
        let islands = islands(source, |triangle, corner| (triangle.tag, place(corner)));
        let (mut numbering, mut wedges, mut indices) = (Numbering::new(), Vec::new(), Vec::new());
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
                // The golden ratio keeps neighbouring bones far apart, so that joints last.
                let bone = (vertex.bone as f32 * 0.618_034).fract();
                let attributes =
                    [normal.x, normal.y, normal.z, color.x, color.y, color.z, uv.x, uv.y, bone];
                let rough_color = (color * 8.0).round();
                let key = (
                    island,
                    vertex.bone,
                    place(&vertex),
                    [normal, vertex.color, rough_color].map(point_key),
                );
                let wedge = Wedge { vertex, triangle: index, island, attributes };
                indices.push(numbering.keep(key, wedge, &mut wedges));
            }
        }

        let mut at_point: HashMap<_, Vec<_>> = HashMap::new();
        for (index, wedge) in wedges.iter().enumerate() {
            at_point.entry(point_key(wedge.vertex.position)).or_default().push(index);
        }
        let flag = |wedge: &Wedge| {
            let breaks = |&other: &usize| {
                let other = &wedges[other];
                source[other.triangle].tag != source[wedge.triangle].tag
                    || detailed[wedge.island as usize] && other.vertex.uv != wedge.vertex.uv
            };
            let is_seam = at_point[&point_key(wedge.vertex.position)].iter().any(breaks);
            if is_seam { SimplifyVertex::Protect } else { SimplifyVertex::None }
        };
        let flags = wedges.iter().map(flag).collect();
        let positions =
            wedges.iter().map(|wedge| (wedge.vertex.position + 0.0).to_array()).collect();
        Self { source, wedges, positions, flags, indices, at_point }
    }

    fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), size_of::<[f32; 3]>(), 0)
            .expect("the stride is the size of a position")
    }

    fn simplify(&self, triangles: usize, options: SimplifyOptions) -> (Vec<u32>, f32) {
        let attributes: Vec<_> = self.wedges.iter().flat_map(|wedge| wedge.attributes).collect();
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &self.adapter(),
            &attributes,
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            &self.flags,
            3 * triangles,
            f32::MAX,
            options | SimplifyOptions::Permissive | SimplifyOptions::ErrorAbsolute,
            Some(&mut error),
        );
        (indices, error)
    }

    /// The last resort, for a budget that no closed shape meets.
    fn largest(&self, count: usize) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.source.len()).collect();
        order.sort_by_key(|&index| Reverse(self.source[index].area().length().to_bits()));
        order[..count].iter().flat_map(|&index| &self.indices[3 * index..][..3]).copied().collect()
    }

    fn triangles(&self, indices: &[u32]) -> Vec<Triangle> {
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
                normal: if is_sharp { normal } else { best.vertex.normal },
                ..look.vertex
            }
        });
        Triangle { corners, tag: self.source[lead.triangle].tag }
    }
}
