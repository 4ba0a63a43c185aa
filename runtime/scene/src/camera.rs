//! Where the scene is seen from.

use greybox_pack::Fixed;
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use greybox_pack::math::{Angle, Axes, Vec3};

use crate::objects::Objects;
use crate::records::{Camera, ObjectFlags};

/// A camera as it stands in the world: all that is needed to project a point.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    /// Of the eye, in the world.
    pub position: Vec3,
    /// The screen's right, its down, and the way the camera looks.
    pub axes: Axes,
    /// The distance at which a metre spans one pixel.
    pub focal_length: i32,
    /// Nothing nearer than this many metres is drawn.
    pub near: Fixed,
}

/// The first enabled camera.
pub fn active<'a>(cameras: &'a [Camera], objects: &Objects) -> Option<&'a Camera> {
    cameras.iter().find(|it| it.enabled.is_on() && objects.is_active(it.object))
}

/// For a vertical field of view from 10 to 120 degrees.
pub fn focal_length(degrees: Fixed) -> i32 {
    let half = Angle::from_degrees(degrees / 2);
    let (sine, cosine) = (half.sin().to_bits() >> 8, half.cos().to_bits() >> 8);
    (SCREEN_HEIGHT / 2 * cosine + sine / 2) / sine.max(1)
}

/// The reverse of [`focal_length`]: degrees from the top of the screen to the bottom.
pub fn field_of_view(focal_length: i32) -> Fixed {
    Angle::towards(SCREEN_HEIGHT / 2, focal_length).to_degrees() * 2
}

impl Viewpoint {
    /// Pixels from the screen's top left, for a point beyond the near plane.
    pub fn project(&self, point: Vec3) -> Option<[i32; 2]> {
        let seen = self.to_view(point - self.position);
        let pixel = |offset: Fixed, size: i32| {
            let slope = offset.saturating_div(seen.z).to_bits();
            size / 2 + ((i64::from(slope) * i64::from(self.focal_length) + 0x8000) >> 16) as i32
        };
        (seen.z >= self.near).then(|| [pixel(seen.x, SCREEN_WIDTH), pixel(seen.y, SCREEN_HEIGHT)])
    }

    /// Through the first enabled camera, if there is one.
    pub fn find(cameras: &[Camera], objects: &mut Objects) -> Option<Self> {
        let camera = active(cameras, objects)?;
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
