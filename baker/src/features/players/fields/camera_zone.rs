use glam::Vec3;
use greybox_physics::records::collider::LONGEST;

use super::camera_rig::{CAMERA_DISTANCE, CAMERA_HEIGHT};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Reference;
use crate::document::json::{Node, Reader, choice, record, within};

record! {
    /// A box that changes what a rig shows while the rig's target is inside.
    pub struct CameraZone as "camera_zone" checked by check {
        /// Whether it takes part.
        enabled: bool = true;
        /// How the camera behaves inside.
        mode: ZoneMode;
        /// For `fixed`, the object to look from. For `follow`, one whose direction the camera keeps.
        /// If it has a `camera`, that gives its field of view and never shows by itself.
        camera: Option<Spanned<Reference>>;
        /// What to follow, orbit or turn to, in place of the rig's target.
        target: Option<Spanned<Reference>>;
        /// Where zones overlap, the highest wins.
        priority: i32, within(-1000.0, 1000.0);
        /// Width, height and depth in metres, in the object's space.
        size: Vec3 = Vec3::splat(4.0), within(0.01, LONGEST as f64);
        /// Switches at once rather than blending, on the way in and on the way out to no zone.
        cut_on_enter: bool;
        /// The seconds that a blend takes.
        blend_time: f32 = 0.5, within(0.0, 60.0);
        /// Takes the place of the rig's `distance`.
        distance: Option<f32>, CAMERA_DISTANCE;
        /// Takes the place of the rig's `height`.
        height: Option<f32>, CAMERA_HEIGHT;
        /// Whether the `fixed` mode turns to the target.
        look_at_target: bool;
    }
}

choice! {
    pub enum ZoneMode {
        Fixed = "fixed",
        Follow = "follow",
        Orbit = "orbit",
    }
}

fn check(zone: &CameraZone, node: &Node, reader: &mut Reader) {
    if zone.mode == ZoneMode::Fixed && zone.camera.is_none() {
        let problem = Diagnostic::error("a fixed camera_zone has no \"camera\"");
        reader.report_member(node, "mode", problem.cure("name the object to look from"));
    }
}
