//! The values of shape keys, and the `ShapeKey` table. Nothing is worked out until it is asked for.

use greybox_gate::gate;
use greybox_pack::{Fixed, ObjectId};
use greybox_render::records::morph::ShapeValues;
use greybox_scene::{Scene, component};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::ObjectArguments;

use crate::Animation;
use crate::records::shape_key::ShapeKey as Record;
use crate::records::skeleton::Track;
use crate::records::{Animator, Cursor};
use crate::skeleton::sample;

lua_table! {
    /// The shape keys of the model of an object's `animator`.
    pub enum ShapeKey as "ShapeKey" {
        /// Holds a key at a value, whatever clips do. The value is kept within 0 and 1, or within
        /// what the model and its clips give the key if that is more.
        fn Set(object: "GameObject", key: "ShapeKeyName", value: "number");
        /// The key's present value.
        fn Get(object: "GameObject", key: "ShapeKeyName") -> "number";
        /// Hands a key back to the clips.
        fn Release(object: "GameObject", key: "ShapeKeyName");
    }
}

/// Serves a function of `ShapeKey`.
#[gate(animation, ShapeKey)]
pub fn call_shape_key(
    animation: &mut Animation,
    scene: &mut Scene,
    vm: &mut Vm,
    function: ShapeKey,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let animator =
        animation.find(object, true).ok_or_else(|| scene.lacks(vm, object, "animator"))?;
    let name = vm.string_argument(1)?;
    let is_named = |key: &Record| name.as_name() == Some(key.name);
    let keys = component::of(animation.shape_keys, object);
    let Some(&first) = keys.iter().find(|key| is_named(key)) else {
        let message =
            "\"{}\" has no shape key \"{}\", or its animator's \"shape_keys\" must list it";
        return Err(vm.bad_argument(1, message, &[scene.name_of(object), name]));
    };
    let value = match function {
        ShapeKey::Get => {
            let value = animation.shape_value(&animation.animators[animator], &first);
            return vm.give(Value::from_fixed(Fixed::from_bits(value << 4)));
        }
        ShapeKey::Set => Some(vm.fixed_argument(2)?.to_bits().saturating_add(8) >> 4),
        ShapeKey::Release => None,
    };
    for key in keys.iter_mut().filter(|key| is_named(key)) {
        let [least, most] = key.range.map(i32::from);
        key.held = value.map_or(Record::FREE, |value| value.max(least).min(most) as i16);
    }
    Ok(0)
}

impl Animation<'_> {
    #[inline(always)]
    pub(crate) fn write_shape_values(&self, object: ObjectId, values: &mut ShapeValues) {
        let Some(animator) = self.find(object, true) else { return };
        let keys = &self.shape_keys[component::range_of(self.shape_keys, object)];
        for (value, key) in values.iter_mut().zip(keys) {
            *value = self.shape_value(&self.animators[animator], key) as i16;
        }
    }

    #[gate(animation, shape_keys)]
    pub(crate) fn reset_shape_keys(&mut self, object: ObjectId, template: ObjectId) {
        component::reset(self.shape_keys, object, template);
    }

    #[inline(never)]
    fn shape_value(&self, Animator { blend, clips, .. }: &Animator, key: &Record) -> i32 {
        if key.held != Record::FREE {
            return key.held.into();
        }
        let in_clip = |cursor: &Cursor| {
            let track = self.motion[key.tracks as usize + usize::from(cursor.clip - clips.first)];
            match bytemuck::cast(track) {
                Track::NONE => key.stored.into(),
                track => {
                    let time_bits = self.clips[usize::from(cursor.clip)].time_bits;
                    sample(self.motion, track, cursor.time.0 as u32 >> time_bits)[0]
                }
            }
        };
        let now = in_clip(&blend.now);
        match blend.left.to_bits() >> 4 {
            0 => now,
            left => now + (((in_clip(&blend.before) - now) * left) >> 12),
        }
    }
}
