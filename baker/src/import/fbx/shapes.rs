//! The polygons that each node shows: its mesh, or its NURBS surface.

use std::ops::Deref;

use ufbx::{
    ElementType, Mesh, MeshRoot, Node, NurbsSurface, SubdivisionDisplayMode, TessellateSurfaceOpts,
};

use super::{Result, bounded_memory, unreadable};
use crate::import::left_out::LeftOut;
use crate::import::{MAX_TRIANGLES, too_many_triangles};

/// Faces along each side of a span of a NURBS surface.
const SPAN_FACES: usize = 4;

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
    let meshes = nodes.iter().filter_map(|node| node.mesh.as_deref());
    let surfaces = nodes.iter().filter_map(|node| surface(node));
    let spans = surfaces.map(|it| it.basis_u.spans.len() * it.basis_v.spans.len()).sum::<usize>();
    let triangles = meshes.map(|mesh| mesh.num_triangles).sum::<usize>();
    if triangles + 2 * spans * SPAN_FACES * SPAN_FACES > MAX_TRIANGLES {
        return Err(too_many_triangles());
    }

    let mut shown = Vec::new();
    for &node in nodes {
        let mut leave_out = |kind| left_out.add(kind, &node.element.name);
        if let Some(mesh) = node.mesh.as_deref() {
            if !mesh.cache_deformers.is_empty() {
                leave_out("the vertex cache");
            }
            if is_smoothed(mesh) {
                leave_out("the subdivision");
            }
            shown.push((node, Polygons::Stored(mesh)));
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

/// Whether it asks to be subdivided. ZBrush asks that of every mesh and Maya of any that is being
/// previewed, so the stored faces are taken, as Blender takes them.
fn is_smoothed(mesh: &Mesh) -> bool {
    use SubdivisionDisplayMode::{HullAndSmooth, Smooth};
    matches!(mesh.subdivision_display_mode, Smooth | HullAndSmooth)
        && mesh.subdivision_preview_levels > 0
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
