//! The polygons that each node shows: its mesh, smoothed if it asks for that, or its NURBS surface.

use std::ops::Deref;

use ufbx::{
    ElementType, Mesh, MeshRoot, Node, NurbsSurface, SubdivideOpts, SubdivisionDisplayMode,
    TessellateSurfaceOpts,
};

use super::{Result, bounded_memory, unreadable};
use crate::import::left_out::LeftOut;
use crate::import::{MAX_TRIANGLES, too_many_triangles};

/// Faces along each side of a span of a NURBS surface.
const SPAN_FACES: usize = 4;
const MOST_LEVELS: u32 = 3;
/// Subdivision stops short of this many triangles, which the baker would only reduce again.
const MOST_SMOOTHED: usize = 100_000;

pub(crate) enum Polygons<'a> {
    Stored(&'a Mesh),
    Made(MeshRoot),
}

impl Deref for Polygons<'_> {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        match self {
            Self::Stored(mesh) => mesh,
            Self::Made(mesh) => mesh,
        }
    }
}

/// Of those of `nodes` that have a shape.
pub(crate) fn polygons<'a>(
    nodes: &[&'a Node],
    left_out: &mut LeftOut,
) -> Result<Vec<(&'a Node, Polygons<'a>)>> {
    let meshes = || nodes.iter().filter_map(|node| node.mesh.as_deref());
    let surfaces = nodes.iter().filter_map(|node| surface(node));
    let spans = surfaces.map(|it| it.basis_u.spans.len() * it.basis_v.spans.len()).sum::<usize>();
    let triangles = meshes().map(|mesh| mesh.num_triangles).sum::<usize>();
    if triangles + 2 * spans * SPAN_FACES * SPAN_FACES > MAX_TRIANGLES {
        return Err(too_many_triangles());
    }
    // The first level makes a quad of each corner, and each further one four of each quad.
    let smoothed = |most: u32| {
        let each = meshes().filter(|mesh| levels(mesh) > 0);
        each.map(|mesh| mesh.num_indices * 4_usize.pow(levels(mesh).min(most)) / 2).sum::<usize>()
    };
    let most = (1..=MOST_LEVELS).rfind(|&it| smoothed(it) <= MOST_SMOOTHED).unwrap_or(0);

    let mut shown = Vec::new();
    for &node in nodes {
        let mut leave_out = |kind| left_out.add(kind, &node.element.name);
        if let Some(mesh) = node.mesh.as_deref() {
            if !mesh.cache_deformers.is_empty() {
                leave_out("the vertex cache");
            }
            let levels = levels(mesh).min(most);
            let is_smoothed = levels > 0 && can_be_smoothed(mesh);
            if levels > 0 && !is_smoothed {
                leave_out("the subdivision");
            }
            shown.push((
                node,
                if is_smoothed { subdivided(mesh, levels)? } else { Polygons::Stored(mesh) },
            ));
        } else if let Some(surface) = surface(node) {
            shown.push((node, tessellated(surface)?));
        }
        match node.attrib_type {
            ElementType::LineCurve | ElementType::NurbsCurve => leave_out("the curve"),
            ElementType::NurbsTrimSurface => leave_out("the trimmed surface"),
            ElementType::ProceduralGeometry => leave_out("the procedural shape"),
            _ => {}
        }
    }
    Ok(shown)
}

/// Whether the node has anything that [`polygons`] would give.
pub(crate) fn has_shape(node: &Node) -> bool {
    node.mesh.is_some() || surface(node).is_some()
}

fn surface(node: &Node) -> Option<&NurbsSurface> {
    ufbx::as_nurbs_surface(node.attrib.as_deref()?)
}

/// How many times its editor subdivides it.
fn levels(mesh: &Mesh) -> u32 {
    use SubdivisionDisplayMode::{HullAndSmooth, Smooth};
    let is_smooth = matches!(mesh.subdivision_display_mode, Smooth | HullAndSmooth);
    if is_smooth { mesh.subdivision_preview_levels } else { 0 }
}

fn is_within(indices: &[u32], length: usize) -> bool {
    indices.iter().all(|&index| (index as usize) < length)
}

/// Weights and blend shapes belong to the stored vertices, and `ufbx` needs a value at every corner.
fn can_be_smoothed(mesh: &Mesh) -> bool {
    let (normals, creases) = (&mesh.vertex_normal, &mesh.vertex_crease);
    let mut uvs = mesh.uv_sets.iter().map(|set| &set.vertex_uv);
    let mut colors = mesh.color_sets.iter().map(|set| &set.vertex_color);
    mesh.all_deformers.is_empty()
        && is_within(&normals.indices, normals.values.len())
        && is_within(&creases.indices, creases.values.len())
        && uvs.all(|it| is_within(&it.indices, it.values.len()))
        && colors.all(|it| is_within(&it.indices, it.values.len()))
}

fn subdivided(mesh: &Mesh, levels: u32) -> Result<Polygons<'static>> {
    let options = SubdivideOpts {
        temp_allocator: bounded_memory(),
        result_allocator: bounded_memory(),
        ..SubdivideOpts::default()
    };
    ufbx::subdivide_mesh(mesh, levels as usize, options).map(Polygons::Made).map_err(unreadable)
}

fn tessellated(surface: &NurbsSurface) -> Result<Polygons<'static>> {
    let options = TessellateSurfaceOpts {
        temp_allocator: bounded_memory(),
        result_allocator: bounded_memory(),
        span_subdivision_u: SPAN_FACES,
        span_subdivision_v: SPAN_FACES,
        ..TessellateSurfaceOpts::default()
    };
    ufbx::tessellate_nurbs_surface(surface, options).map(Polygons::Made).map_err(unreadable)
}
