//! Objects that ride on bones.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::limits::SCREEN_WIDTH;
use greybox_pack::math::{Quat, Vec3};
use greybox_render::records::bones::ONE;
use greybox_render::skin::Multiplier;
use greybox_scene::camera::Viewpoint;
use greybox_scene::objects::Objects;
use greybox_scene::records::{Camera, Transform};

use crate::Animation;
use crate::curve::PartialTransform;
use crate::records::{Animator, Blend};
use crate::skeleton::Frame;

impl Animation<'_> {
    /// Moves each attached object to its bone. It skips characters outside the camera's view, which
    /// it judges from the camera and never from what was drawn, so that dropped frames change
    /// nothing.
    #[gate(animation, bone_attachments)]
    pub fn follow_bones(&mut self, objects: &mut Objects, cameras: &[Camera], far: Fixed) {
        let viewpoint = Viewpoint::find(cameras, objects);
        for index in 0..self.attachments.len() {
            let attachment = &self.attachments[index];
            let object = attachment.object;
            let Some(parent) = objects.parent(object).filter(|_| objects.is_active(object)) else {
                self.attachments[index].blend = Blend::NONE;
                continue;
            };
            let mut is_seen = |viewpoint: &Viewpoint| {
                let radius = attachment.reach.saturating_mul(objects.world_stretch(parent));
                may_show(viewpoint, objects.world_position(parent), radius, far)
            };
            if !attachment.follows_unseen.is_on() && !viewpoint.as_ref().is_some_and(&mut is_seen) {
                continue;
            }
            let skeleton = usize::from(attachment.skeleton);
            let animator = self.find(parent, true).map(|index| &self.animators[index]);
            let Some(&Animator { blend, .. }) =
                animator.filter(|it| it.subject as usize == skeleton)
            else {
                self.attachments[index].blend = Blend::NONE;
                continue;
            };
            if blend == attachment.blend {
                continue;
            }
            let frame = self
                .poser(skeleton, &blend)
                .bone(attachment.bone.into(), &mut Multiplier::default());
            let bone = transform(&frame, self.skeletons[skeleton].unit_bits);
            let Transform { position, rotation, scale } = attachment.offset;
            let (position, rotation) = (Some(position.times(bone.scale)), Some(rotation));
            let mut partial = PartialTransform { position, rotation, scale: Some(scale) };
            partial.start_from(&bone);
            partial.apply(objects, object);
            self.attachments[index].blend = blend;
        }
    }
}

/// Whether a sphere can be within the view's sides and its depth.
fn may_show(viewpoint: &Viewpoint, center: Vec3, radius: Fixed, far: Fixed) -> bool {
    let ([right, _, forward], offset) = (viewpoint.axes.0, center - viewpoint.position);
    let coarse = |length: Fixed| length.to_bits() >> 12;
    let (depth, radius) = (coarse(offset.along(forward)), coarse(radius) + 2);
    (-radius..coarse(far) + radius).contains(&depth)
        && (coarse(offset.along(right)).abs() - radius).saturating_mul(viewpoint.focal_length)
            < (depth + radius) * (SCREEN_WIDTH / 2)
}

fn transform(frame: &Frame, unit_bits: i32) -> Transform {
    let metres = |units: i32| match 16 - unit_bits {
        shift @ 0.. => units << shift,
        shift => units >> -shift,
    };
    let (mut axes, mut scale) = (frame.axes, [1 << 16; 3]);
    if frame.is_scaled {
        for (axis, scale) in axes.iter_mut().zip(&mut scale) {
            let split = Vec3::from_bits(axis.map(|part| part << 4)).split();
            (*axis, *scale) = split.map_or((*axis, 0), |it| (it.0.to_q12(), it.1.to_bits()));
        }
        let [x, y, z] = axes;
        let across = |i: usize, j: usize| (x[i] * y[j] - x[j] * y[i]) >> 12;
        if across(1, 2) * z[0] + across(2, 0) * z[1] + across(0, 1) * z[2] < 0 {
            (axes[0], scale[0]) = (x.map(|part| -part), -scale[0]);
        }
    }
    let position = Vec3::from_bits(frame.origin.map(metres));
    Transform { position, rotation: rotation(axes), scale: Vec3::from_bits(scale) }
}

/// A rotation matrix as a quaternion. Each row below is the quaternion multiplied by four times one
/// of its own parts, and the row with the largest part is the most exact.
fn rotation([x, y, z]: [[i32; 3]; 3]) -> Quat {
    let (xy, xz, yz) = (x[1] + y[0], x[2] + z[0], y[2] + z[1]);
    let (wx, wy, wz) = (y[2] - z[1], z[0] - x[2], x[1] - y[0]);
    let rows = [
        [ONE + x[0] - y[1] - z[2], xy, xz, wx],
        [xy, ONE - x[0] + y[1] - z[2], yz, wy],
        [xz, yz, ONE - x[0] - y[1] + z[2], wz],
        [wx, wy, wz, ONE + x[0] + y[1] + z[2]],
    ];
    let best = (0..4).max_by_key(|&row| rows[row][row]).unwrap_or(3);
    Quat::normalized(rows[best].map(|part| part << 16))
}
