//! Bringing a mesh's positions to the shape of the object that is about to be drawn.

// Only the console draws.
#![cfg_attr(not(target_os = "psx"), expect(dead_code))]

use greybox_pack::ObjectId;

use crate::records::bones::ONE;
use crate::records::morph::{MorphLevel, MorphOffset, MorphTarget, ShapeValues};

/// A scene's geometry, with what shape keys do to it.
pub(crate) struct Morphs<'a> {
    pub(crate) levels: &'a mut [MorphLevel],
    pub(crate) targets: &'a mut [MorphTarget],
    pub(crate) offsets: &'a [MorphOffset],
    pub(crate) geometry: &'a mut [u32],
}

impl Morphs<'_> {
    #[inline(always)]
    pub(crate) fn lend(&mut self) -> Morphs<'_> {
        let Self { levels, targets, offsets, geometry } = self;
        Morphs { levels, targets, offsets, geometry }
    }

    /// Only the keys whose values differ from the last time cost anything. Another object may still
    /// wait to be drawn in the old shape, and then `draw_waiting` is called first.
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
    let halves: &mut [i16] = bytemuck::cast_slice_mut(geometry);
    for &MorphOffset { place, z_gap, offset } in offsets {
        let x = 2 * place as usize;
        for (at, offset) in [x, x + 1, x + usize::from(z_gap)].into_iter().zip(offset) {
            let added = |share: i32| share.wrapping_mul(offset.into()).wrapping_add(ONE / 2) >> 12;
            halves[at] = halves[at].wrapping_add((added(to) - added(from)) as i16);
        }
    }
}
