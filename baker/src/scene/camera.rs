//! Cameras.

use greybox_pack::limits::SCREEN_HEIGHT;
use greybox_pack::object::Camera;

use crate::diagnostic::Diagnostic;
use crate::fixed;
use crate::pipeline::Bake;

pub fn bake(bake: &mut Bake) {
    let mut starts_with_one = false;
    for (entry, camera) in bake.hierarchy.with(|it| &it.camera) {
        let focal_length = SCREEN_HEIGHT as f32 / 2.0 / (camera.fov / 2.0).to_radians().tan();
        starts_with_one |= camera.enabled && entry.is_active;
        bake.sections.cameras.push(Camera {
            object: entry.id,
            enabled: camera.enabled.into(),
            focal_length: focal_length.round() as i32,
            near: fixed::number(camera.near),
        });
    }
    if !starts_with_one && bake.hierarchy.with(|it| &it.mesh_renderer).next().is_some() {
        let problem = Diagnostic::warning("no camera is enabled, so only the background will show")
            .cure("add an object with \"components\": {\"camera\": {}}");
        bake.diagnostics.push(problem.in_file(&bake.file.path));
    }
}
