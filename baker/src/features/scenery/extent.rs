//! How much room an object's meshes take, for the features that ask what can be seen of it.

use glam::{Affine3A, Vec3};

use super::source;
use crate::diagnostic::Diagnostics;
use crate::document::MeshSource;
use crate::geometry::Bounds;
use crate::import::Importer;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// What lies more metres than this from an object is not taken for a part of it.
const REACH: f32 = 100.0;

/// The box around the meshes of an object and its descendants, along its axes and in metres from its
/// origin. `None` if they have no mesh.
pub(crate) fn drawn_bounds(
    entry: &Entry,
    hierarchy: &Hierarchy,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Bounds> {
    let to_own = Affine3A::from_mat3_translation(entry.axes(), entry.position()).inverse();
    // An object's descendants come right after it.
    let family = hierarchy.entries()[entry.id.index()..]
        .iter()
        .take_while(|it| hierarchy.lineage(it).any(|above| above.id == entry.id));
    let boxes = family.filter_map(|part| {
        let components = &part.object.components;
        let renderer = components.mesh_renderer.as_ref()?;
        let model = match (&*renderer.mesh, &components.animator) {
            (MeshSource::File(path), Some(animator)) => importer.parts(
                path,
                animator.node.as_ref(),
                renderer.sub_meshes.as_deref(),
                diagnostics,
            ),
            _ => source::model(renderer, None, importer, diagnostics),
        };
        let [min, max] = model?.bounds()?;
        Some(Bounds { min, max }.transformed(to_own * part.transform()))
    });
    let whole = boxes.filter(|it| it.size().is_finite()).reduce(Bounds::union)?;
    let [min, max] =
        [whole.min, whole.max].map(|it| it.clamp(Vec3::splat(-REACH), Vec3::splat(REACH)));
    Some(Bounds { min, max })
}
