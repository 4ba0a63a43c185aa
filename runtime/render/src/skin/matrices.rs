//! A matrix for each bone, which takes its vertices straight to the view.

use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::math::Vec3;

use super::Mixture;
use crate::loops;
use crate::queue::Setup;
use crate::records::bones::{BoneMatrices, Joint, ONE};

/// Multiplies by a joint, which it keeps in the GTE's rotation and translation.
#[derive(Default)]
#[non_exhaustive]
pub struct Multiplier;

impl Multiplier {
    /// Takes the joint that the other methods go by.
    #[inline(always)]
    pub fn load(&mut self, joint: &Joint) {
        gte::set_rotation(&Matrix::from_columns([0, 1, 2].map(|axis| joint.vector(axis))));
        gte::set_translation(joint.vector(3));
    }

    /// By its matrix alone.
    #[inline(always)]
    pub fn turn(&self, vector: [i32; 3]) -> [i32; 3] {
        gte::rotate(vector)
    }

    /// By its matrix, and then from its origin.
    #[inline(always)]
    pub fn place(&self, point: [i32; 3]) -> [i32; 3] {
        gte::set_vector(point);
        gte::multiply::<{ command::TRANSFORM }>()
    }
}

impl Mixture<'_> {
    /// Fills `bones`, which has one for each of the skeleton's.
    #[inline(always)]
    pub(crate) fn write_matrices(&self, setup: &Setup, bones: &mut [BoneMatrices]) {
        let [from, to] = self.poses;
        assert!(!bones.is_empty() && bones.len() <= from.len().min(to.len()));
        gte::set_rotation(&setup.rotation);
        gte::set_translation(setup.translation);
        gte::set_light_directions(&setup.lights);
        gte::write::<{ data::IR0 }>(self.share);
        let room = bones.as_mut_ptr_range();
        // SAFETY: both poses have a joint for each bone.
        unsafe { loops::pose_bones(from.as_ptr(), to.as_ptr(), room.start, room.end) };
        if self.is_scaled {
            from.iter().zip(bones).for_each(|(joint, bone)| light_without_scale(joint, bone));
        }
    }
}

/// A bone's scale would scale the light on it too. The GTE must hold the mesh's lights.
#[inline(never)]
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
