//! NURBS surfaces as meshes.

use ufbx::{MeshRoot, Node, Scene, TessellateSurfaceOpts};

use super::{Result, bounded_memory, unreadable};
use crate::import::{MAX_TRIANGLES, too_many_triangles};

/// Faces along each side of a span.
const SUBDIVISION: usize = 4;

/// Each node that shows a surface, and that surface's faces.
pub(crate) fn meshes(scene: &Scene) -> Result<Vec<(&Node, MeshRoot)>> {
    let (mut meshes, mut triangles) = (Vec::new(), 0);
    for surface in &scene.nurbs_surfaces {
        let spans = surface.basis_u.spans.len() * surface.basis_v.spans.len();
        for node in &surface.element.instances {
            triangles += 2 * spans * SUBDIVISION * SUBDIVISION;
            if triangles > MAX_TRIANGLES {
                return Err(too_many_triangles());
            }
            let options = TessellateSurfaceOpts {
                temp_allocator: bounded_memory(),
                result_allocator: bounded_memory(),
                span_subdivision_u: SUBDIVISION,
                span_subdivision_v: SUBDIVISION,
                ..TessellateSurfaceOpts::default()
            };
            let mesh = ufbx::tessellate_nurbs_surface(surface, options).map_err(unreadable)?;
            meshes.push((node, mesh));
        }
    }
    Ok(meshes)
}
