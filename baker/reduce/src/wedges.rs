//! Making the corners that meet at a point alike where they nearly are. The surface then shows no
//! false creases, and the console lights them once and pairs their triangles into quads.

use glam::{Vec3A, Vec4};

use crate::mesh::{Mesh, Shade, area};

/// Normals this far apart become one, and so do looks.
const NEAR_NORMAL: f32 = 0.4;
const NEAR_LOOK: f32 = 0.8;
/// How many times as much an intact facet counts, so that it leads.
const INTACT: f32 = 1e6;

pub(crate) fn join(mesh: &mut Mesh) {
    let normal = |shade: &Shade| shade.normal.extend(0.0);
    join_by(mesh, NEAR_NORMAL, normal, |shade, mean| {
        let mean = Vec3A::from_vec4(mean);
        shade.normal = if mean.is_normalized() { mean } else { mean.normalize_or_zero() };
    });
    join_by(mesh, NEAR_LOOK, |shade| shade.look, |shade, mean| shade.look = mean);
}

fn join_by(mesh: &mut Mesh, near: f32, get: fn(&Shade) -> Vec4, set: fn(&mut Shade, Vec4)) {
    for point in 0..mesh.points.len() as u32 {
        let corner = |&id: &u32| {
            let facet = mesh.facet(id);
            let corner = facet.corner_at(point)?;
            let size = area(mesh.positions(facet)).length() + f32::MIN_POSITIVE;
            let weight = if facet.is_intact { INTACT * size } else { size };
            Some((id as usize, corner, get(&facet.shades[corner]), weight))
        };
        let mut corners = Vec::from_iter(mesh.around(point).iter().filter_map(corner));
        corners.sort_by(|a, b| b.3.total_cmp(&a.3));
        while let Some(&(first, _, lead, _)) = corners.first() {
            let is_near =
                |it: &mut (usize, usize, Vec4, f32)| it.0 == first || it.2.distance(lead) < near;
            let wedge = Vec::from_iter(corners.extract_if(.., is_near));
            let total: f32 = wedge.iter().map(|it| it.3).sum();
            let mean = lead + wedge.iter().map(|it| (it.2 - lead) * (it.3 / total)).sum::<Vec4>();
            let mean = if mesh.facets[first].is_intact { lead } else { mean };
            for (id, corner, ..) in wedge {
                if !mesh.facets[id].is_intact {
                    set(&mut mesh.facets[id].shades[corner], mean);
                }
            }
        }
    }
}
