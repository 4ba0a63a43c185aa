//! Bringing a mesh's positions to the shape of the object that is about to be drawn.

use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::ObjectId;

use crate::records::morph::{MorphOffset, ShapeValues};
use crate::scenery::Morphs;

impl Morphs<'_> {
    #[inline(always)]
    pub(crate) fn lend(&mut self) -> Morphs<'_> {
        let Self { levels, targets, offsets, geometry } = self;
        Morphs { levels, targets, offsets, geometry }
    }

    /// Only the keys whose values differ from the last time cost anything. Another object may still
    /// wait to be drawn in the old shape, and then `draw_waiting` is called first. It uses the GTE.
    #[inline(always)]
    pub(crate) fn shape(
        &mut self,
        level: usize,
        object: ObjectId,
        values: &ShapeValues,
        mut draw_waiting: impl FnMut(),
    ) {
        let Some(level) = self.levels.iter_mut().find(|it| usize::from(it.level) == level) else {
            return;
        };
        let mut may_wait = core::mem::replace(&mut level.object, object) != object;
        for target in &mut self.targets[level.targets.range()] {
            let value = values[usize::from(target.key)].max(target.span[0]).min(target.span[1]);
            if value == target.applied {
                continue;
            }
            if core::mem::take(&mut may_wait) {
                draw_waiting();
            }
            let [from, to] = [target.applied, value].map(|value| {
                ((i64::from(i32::from(value) - target.stored) * i64::from(target.slope)) >> 12)
                    as i32
            });
            target.applied = value;
            let [first, end] = target.offsets;
            shift(self.geometry, &self.offsets[first as usize..end as usize], from, to);
        }
    }
}

/// Takes out exactly what was added for the share `from`, so that rounding never builds up.
#[inline(never)]
fn shift(geometry: &mut [u32], offsets: &[MorphOffset], from: i32, to: i32) {
    let scaling = |share: i32| {
        let share = share.clamp(i16::MIN.into(), i16::MAX.into());
        Matrix::from_rows([[share, 0, 0], [0, share, 0], [0, 0, share]])
    };
    gte::set_rotation(&scaling(to));
    gte::set_light_directions(&scaling(from));
    let halves: &mut [i16] = bytemuck::cast_slice_mut(geometry);
    for &record in offsets {
        let [place, xy, z_and_gap]: [u32; 3] = bytemuck::cast(record);
        gte::write::<{ data::VXY0 }>(xy);
        gte::write::<{ data::VZ0 }>(z_and_gap);
        let new = gte::multiply::<{ command::ROTATE }>();
        let old = gte::multiply::<{ command::AIM_AT_LIGHTS }>();
        let x = 2 * place as usize;
        for (axis, at) in [x, x + 1, x + (z_and_gap >> 16) as usize].into_iter().enumerate() {
            // SAFETY: the baker has written the places of positions.
            let half = unsafe { halves.get_unchecked_mut(at) };
            *half = half.wrapping_add((new[axis] - old[axis]) as i16);
        }
    }
}
