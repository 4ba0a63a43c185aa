//! Where the scene is seen from.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Vec3};
use greybox_pack::object::{Camera, ObjectFlags};

use crate::objects::Objects;

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub position: Vec3,
    /// The screen's right, its down, and the way the camera looks.
    pub axes: Axes,
    /// The distance at which a metre spans one pixel.
    pub focal_length: i32,
    pub near: Fixed,
}

impl Viewpoint {
    /// Through the first enabled camera, if there is one.
    pub fn find(cameras: &[Camera], objects: &mut Objects) -> Option<Self> {
        let camera =
            cameras.iter().find(|it| it.enabled.is_on() && objects.is_active(it.object))?;
        let pose = objects.world(camera.object);
        let (position, Axes([right, up, back])) = (pose.position, pose.axes);
        // A mirrored view would show every face from behind.
        let mirrored = objects.flags(camera.object).contains(ObjectFlags::MIRRORED);
        let axes = Axes([if mirrored { -right } else { right }, -up, -back]);
        Some(Self { position, axes, focal_length: camera.focal_length, near: camera.near })
    }

    /// A vector of the world, along the view's axes.
    pub fn to_view(&self, vector: Vec3) -> Vec3 {
        let [right, down, forward] = self.axes.0;
        Vec3::new(vector.along(right), vector.along(down), vector.along(forward))
    }
}
