//! Where the scene is seen from.

use greybox_pack::Fixed;
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use greybox_pack::math::{Angle, Axes, Vec3};

use crate::objects::Objects;
use crate::records::{Camera, ObjectFlags};

/// The narrowest and the widest, in degrees.
pub const FIELDS_OF_VIEW: [i16; 2] = [10, 120];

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

/// For a vertical field of view within [`FIELDS_OF_VIEW`].
pub fn focal_length(degrees: Fixed) -> i32 {
    let half = Angle::from_degrees(degrees / 2);
    let (sine, cosine) = (half.sin().to_bits() >> 8, half.cos().to_bits() >> 8);
    (SCREEN_HEIGHT / 2 * cosine + sine / 2) / sine.max(1)
}

/// Degrees from the top of the screen to the bottom. They are exactly those that the camera was
/// given until a rig or a timeline zooms it, so that a script's small steps add up.
pub fn field_of_view(camera: &Camera) -> Fixed {
    if focal_length(camera.given_field_of_view) == camera.focal_length {
        return camera.given_field_of_view;
    }
    let degrees = Angle::towards(SCREEN_HEIGHT / 2, camera.focal_length).to_degrees() * 2;
    degrees.clamp(FIELDS_OF_VIEW[0].into(), FIELDS_OF_VIEW[1].into())
}

impl Viewpoint {
    /// Pixels from the screen's top left, if the `way` from the eye ends beyond the near plane.
    pub fn project(&self, way: Vec3) -> Option<[i64; 2]> {
        let seen = self.to_view(way);
        let pixel = |offset: Fixed, size: i32| {
            let span = i64::from(offset.to_bits()) * i64::from(self.focal_length << 8);
            i64::from(size / 2) + ((span / i64::from(seen.z.to_bits()) + 0x80) >> 8)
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
