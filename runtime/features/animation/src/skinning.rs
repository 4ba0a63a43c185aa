//! The poses that the renderer draws skinned meshes in.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_render::records::bones::{Joint, ONE};
use greybox_render::records::morph::ShapeValues;
use greybox_render::skin::{Mixture, Multiplier, Skeletons};

use crate::Animation;
use crate::records::{Animator, AnimatorFlags, Cursor};

impl Skeletons for Animation<'_> {
    /// A cross-fade between whole poses shortens limbs and steps a little, so only a small mesh has
    /// one. Otherwise it is worked out from the keys.
    #[gate(animation, skeletons)]
    fn pose<'p>(
        &'p self,
        object: ObjectId,
        is_small: bool,
        joints: &'p mut [Joint],
    ) -> Option<Mixture<'p>> {
        let animator = &self.animators[self.find(object, true)?];
        if !animator.flags.contains(AnimatorFlags::ENABLED) {
            return None;
        }
        let (blend, bones) =
            (&animator.blend, self.skeletons[animator.subject as usize].bones as usize);
        let now = self.whole_poses(&blend.now, bones);
        let mixture = match blend.left.to_bits() as u32 >> 4 {
            0 => now,
            share if is_small => {
                now.zip(self.whole_poses(&blend.before, bones)).map(|(now, before)| Mixture {
                    poses: [nearest(now), nearest(before)],
                    share,
                    is_scaled: false,
                })
            }
            _ => None,
        };
        Some(mixture.unwrap_or_else(|| self.pose_from_keys(animator, &mut joints[..bones])))
    }

    #[gate(animation, shape_keys)]
    fn shape(&self, object: ObjectId, values: &mut ShapeValues) {
        self.write_shape_values(object, values);
    }
}

impl<'a> Animation<'a> {
    /// The whole poses on either side of a moment, if its clip has them.
    #[inline(always)]
    fn whole_poses(&self, cursor: &Cursor, bones: usize) -> Option<Mixture<'a>> {
        let poses = Some(self.clips[usize::from(cursor.clip)].poses).filter(|it| it.rate != 0)?;
        let place = u64::from(cursor.time.0 as u32) * u64::from(poses.rate);
        let words = bones * size_of::<Joint>() / 4;
        let first = poses.offset as usize + (place >> 32) as usize * words;
        let both: &[Joint] = bytemuck::cast_slice(&self.motion[first..][..2 * words]);
        Some(Mixture {
            poses: both.split_at(bones).into(),
            share: place as u32 >> 20,
            is_scaled: false,
        })
    }

    #[inline(never)]
    fn pose_from_keys<'p>(&self, animator: &Animator, joints: &'p mut [Joint]) -> Mixture<'p> {
        let poser = self.poser(animator.subject as usize, &animator.blend);
        let is_scaled = poser.pose(joints, &mut Multiplier::default());
        Mixture { poses: [&*joints; 2], share: 0, is_scaled }
    }
}

#[inline(always)]
fn nearest(mixture: Mixture<'_>) -> &[Joint] {
    if mixture.share < ONE as u32 / 2 { mixture.poses[0] } else { mixture.poses[1] }
}
