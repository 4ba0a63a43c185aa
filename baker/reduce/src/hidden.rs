//! Faces that show from no side, in no pose.

use glam::Vec3A;

use crate::mesh::{Mesh, area};
use crate::view::{Poses, View, direction};
use crate::{Model, raster, scattered};

/// For a rigid model, and for one with poses.
const VIEWS: [usize; 2] = [48, 128];
const PIXELS_ACROSS: f32 = 144.0;
/// A face of fewer pixels than this may fall between them in every view.
const SMALL_PIXELS: f32 = 4.0;

/// Views from all round.
pub(crate) struct Lookout {
    views: Vec<View>,
    scale: f32,
}

impl Lookout {
    pub(crate) fn new(source: &Mesh, poses: &Poses) -> Self {
        let scale = PIXELS_ACROSS / source.sides.size();
        let spread = (0..VIEWS[usize::from(poses.iter().len() > 1)]).map(scattered);
        // Only a view along an axis sees to the end of a straight pipe.
        let along_axes = Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let eyes = along_axes.chain(spread.map(|it| direction(it.x, 2.0 * it.y - 1.0)));
        let views = eyes.zip(poses.iter().cycle());
        let views = views.map(|(eye, pose)| View::new(source, pose, eye, scale)).collect();
        Self { views, scale }
    }

    /// By facet.
    pub(crate) fn seen(&self, model: &Model, mesh: &Mesh) -> Vec<bool> {
        let may_emerge = mesh.facets.iter().map(|it| model.faces[it.source as usize].may_emerge);
        let mut seen = Vec::from_iter(may_emerge);
        let pixels = |id| area(mesh.positions(mesh.facet(id))).length() * self.scale * self.scale;
        let mut small = Vec::from_iter(mesh.ids().filter(|&id| pixels(id) < SMALL_PIXELS));
        for view in &self.views {
            let hits = raster::draw(mesh, view);
            hits.iter().flatten().for_each(|hit| seen[hit.facet as usize] = true);
            small.retain(|&id| {
                let facet = mesh.facet(id);
                let corners = facet.points.map(|it| view.project(&mesh.point(it)));
                let middle = corners.iter().sum::<Vec3A>() / 3.0 + 0.5;
                let hit = hits.get(middle.y as usize * view.size.x as usize + middle.x as usize);
                seen[id as usize] |= (facet.two_sided || area(corners).z > 0.0)
                    && hit.is_none_or(|hit| hit.is_none_or(|hit| middle.z < hit.depth + 1.5));
                !seen[id as usize]
            });
        }
        seen
    }
}
