//! Posing a skinned mesh: a matrix for each bone, which takes its vertices straight to the view.

use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::animation::{Animator, AnimatorFlags, Cursor};
use greybox_pack::math::Vec3;
use greybox_pack::object::ObjectId;
use greybox_pack::skeleton::{BoneMatrices, Joint, ONE};
use greybox_sim::animation::Animation;
use greybox_sim::animation::skeleton::Multiplier;

use crate::loops;
use crate::queue::Setup;

/// Uses the GTE's rotation and translation.
pub struct Gte;

impl Multiplier for Gte {
    #[inline(always)]
    fn load(&mut self, joint: &Joint) {
        gte::set_rotation(&Matrix::from_columns([0, 1, 2].map(|axis| joint.vector(axis))));
        gte::set_translation(joint.vector(3));
    }

    #[inline(always)]
    fn turn(&self, vector: [i32; 3]) -> [i32; 3] {
        gte::rotate(vector)
    }

    #[inline(always)]
    fn place(&self, point: [i32; 3]) -> [i32; 3] {
        gte::set_vector(point);
        gte::multiply::<{ command::TRANSFORM }>()
    }
}

/// The animator that poses an object's mesh. Without one, the mesh is not drawn.
#[inline(never)]
pub fn animator<'a>(animation: &'a Animation, object: ObjectId) -> Option<&'a Animator> {
    let animator = &animation.animators[animation.find(object, true)?];
    animator.flags.contains(AnimatorFlags::ENABLED).then_some(animator)
}

/// Fills `bones`, which has one for each of the skeleton's. `joints` is room to work in.
///
/// A cross-fade between whole poses shortens limbs and steps a little, so only a mesh that
/// `is_small` on the screen has one. Otherwise it is worked out from the keys.
#[inline(always)]
pub fn pose(
    animation: &Animation,
    animator: &Animator,
    is_small: bool,
    setup: &Setup,
    joints: &mut [Joint],
    bones: &mut [BoneMatrices],
) {
    let (blend, count) = (&animator.blend, bones.len());
    let now = steps(animation, &blend.now, count);
    let mixture = match blend.left.to_bits() as u32 >> 4 {
        0 => now,
        left if is_small => now
            .zip(steps(animation, &blend.before, count))
            .map(|(now, before)| Mixture { poses: [now.nearest(), before.nearest()], share: left }),
        _ => None,
    };
    match mixture {
        Some(mixture) => mixture.pose(setup, bones),
        None => pose_from_keys(animation, animator, setup, joints, bones),
    }
}

/// Two poses, and the share of the second in 4,096ths.
#[derive(Clone, Copy)]
struct Mixture<'a> {
    poses: [&'a [Joint]; 2],
    share: u32,
}

/// The whole poses on either side of a moment, if its clip has them.
#[inline(always)]
fn steps<'a>(animation: &Animation<'a>, cursor: &Cursor, bones: usize) -> Option<Mixture<'a>> {
    let poses = Some(animation.clips[usize::from(cursor.clip)].poses).filter(|it| it.rate != 0)?;
    let place = u64::from(cursor.time.0 as u32) * u64::from(poses.rate);
    let words = bones * size_of::<Joint>() / 4;
    let first = poses.offset as usize + (place >> 32) as usize * words;
    let both: &[Joint] = bytemuck::cast_slice(&animation.motion[first..][..2 * words]);
    Some(Mixture { poses: both.split_at(bones).into(), share: place as u32 >> 20 })
}

#[inline(never)]
fn pose_from_keys(
    animation: &Animation,
    animator: &Animator,
    setup: &Setup,
    joints: &mut [Joint],
    bones: &mut [BoneMatrices],
) {
    let poser = animation.poser(animator.subject as usize, &animator.blend);
    let is_scaled = poser.pose(joints, &mut Gte);
    Mixture { poses: [&*joints; 2], share: 0 }.pose(setup, bones);
    if is_scaled {
        joints.iter().zip(bones).for_each(|(joint, bone)| light_without_scale(joint, bone));
    }
}

impl<'a> Mixture<'a> {
    #[inline(always)]
    fn nearest(&self) -> &'a [Joint] {
        if self.share < ONE as u32 / 2 { self.poses[0] } else { self.poses[1] }
    }

    #[inline(always)]
    fn pose(&self, setup: &Setup, bones: &mut [BoneMatrices]) {
        let [from, to] = self.poses;
        assert!(!bones.is_empty() && bones.len() <= from.len().min(to.len()));
        gte::set_rotation(&setup.rotation);
        gte::set_translation(setup.translation);
        gte::set_light_directions(&setup.lights);
        gte::write::<{ data::IR0 }>(self.share);
        let bones = bones.as_mut_ptr_range();
        // SAFETY: both poses have a joint for each bone.
        unsafe { loops::pose_bones(from.as_ptr(), to.as_ptr(), bones.start, bones.end) };
    }
}

/// A bone's scale would scale the light on it too. The GTE must hold the mesh's lights.
fn light_without_scale(joint: &Joint, bone: &mut BoneMatrices) {
    for axis in 0..3 {
        let vector @ [x, y, z] = joint.vector(axis);
        if ((x * x) as u32 + (y * y) as u32 + (z * z) as u32).abs_diff((ONE * ONE) as u32) < 1 << 18
        {
            continue;
        }
        gte::set_vector(Vec3::from_bits(vector).split().map_or([0; 3], |it| it.0.to_q12()));
        for (light, part) in gte::multiply::<{ command::AIM_AT_LIGHTS }>().into_iter().enumerate() {
            bone.lights[3 * light + axis] = part as i16;
        }
    }
}
