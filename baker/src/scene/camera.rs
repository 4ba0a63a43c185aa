//! Cameras.

use std::collections::HashSet;

use greybox_pack::ObjectId;
use greybox_pack::limits::SCREEN_HEIGHT;
use greybox_scene::records::Camera;

use super::Context;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fixed;

/// The cameras in `lent` show only through another, so they start disabled.
pub(crate) fn cameras(
    context: Context,
    lent: &HashSet<ObjectId>,
    diagnostics: &mut Diagnostics,
) -> Vec<Camera> {
    let (mut cameras, mut starts_with_one) = (Vec::new(), false);
    for (entry, camera) in context.hierarchy.with(|it| &it.camera) {
        let focal_length = SCREEN_HEIGHT as f32 / 2.0 / (camera.fov / 2.0).to_radians().tan();
        starts_with_one |= camera.enabled && entry.is_active;
        cameras.push(Camera {
            object: entry.id,
            enabled: (camera.enabled && !lent.contains(&entry.id)).into(),
            focal_length: focal_length.round() as i32,
            given_field_of_view: fixed::number(camera.fov),
            near: fixed::number(camera.near),
        });
    }
    if !starts_with_one && context.hierarchy.with(|it| &it.mesh_renderer).next().is_some() {
        let problem = Diagnostic::warning("no camera is enabled, so only the background will show")
            .cure("add an object with \"components\": {\"camera\": {}}");
        diagnostics.push(problem.in_file(&context.file.path));
    }
    cameras
}
