//! The engine's kinds of argument and result.

use greybox_pack::Fixed;
use greybox_pack::bytecode::number::Wide;
use greybox_pack::math::{Rgb, Vec3};
use greybox_pack::object::{ObjectFlags, ObjectId};
use greybox_script::{Result, Unwind, Value, Vm};
use greybox_sim::component::{self, Component};

use crate::game::Game;

impl Game<'_> {
    /// An object that has not been destroyed.
    #[inline(never)]
    pub fn object_argument(&self, vm: &mut Vm, index: u32) -> Result<ObjectId> {
        let handle = vm.handle_argument(index, "GameObject")?;
        self.roster.holder(handle.number()).ok_or_else(|| vm.bad_argument(index, DESTROYED, &[]))
    }

    /// Fails, with the cure, if the object is static.
    #[inline]
    pub fn require_dynamic(&self, vm: &mut Vm, object: ObjectId) -> Result<()> {
        match self.world.objects.flags(object).contains(ObjectFlags::STATIC) {
            true => Err(self.refuse_static(vm, object)),
            false => Ok(()),
        }
    }

    #[cold]
    #[inline(never)]
    fn refuse_static(&self, vm: &mut Vm, object: ObjectId) -> Unwind {
        vm.fail(
            "\"{}\" is static: give it \"static\": false in the scene file",
            &[self.name_of(object)],
        )
    }

    pub fn name_of(&self, object: ObjectId) -> Value {
        Value::name(self.roster.identities[object.index()].name)
    }

    /// The error for a first argument that lacks `component`, which is a key of the scene file.
    #[cold]
    #[inline(never)]
    pub fn lacks(&self, vm: &mut Vm, object: ObjectId, component: &str) -> Unwind {
        match vm.new_string(component.as_bytes()) {
            Ok(component) => {
                vm.bad_argument(0, "\"{}\" has no {}", &[self.name_of(object), component])
            }
            Err(unwind) => unwind,
        }
    }

    /// The first argument's first record among `records`, which are those of `component`.
    #[inline]
    pub fn component_argument<T: Component>(
        &mut self,
        vm: &mut Vm,
        component: &str,
        records: fn(&mut Self) -> &mut [T],
    ) -> Result<&mut T> {
        let object = self.object_argument(vm, 0)?;
        let found = component::range_of(records(self), object);
        if found.is_empty() {
            return Err(self.lacks(vm, object, component));
        }
        Ok(&mut records(self)[found.start])
    }

    /// Ends a native with an object, or nil.
    pub fn give_object(&self, vm: &mut Vm, object: Option<ObjectId>) -> Result<u32> {
        vm.give(object.map_or(Value::NIL, |object| self.handle(object)))
    }
}

pub const DESTROYED: &str = "the object has been destroyed: check its `exists` first";

#[inline(never)]
pub fn vec3_argument(vm: &mut Vm, index: u32) -> Result<Vec3> {
    vm.vector_argument(index).map(|[x, y, z]| Vec3::new(x, y, z))
}

#[inline(never)]
pub fn new_vec3(vm: &mut Vm, vector: Vec3) -> Result<Value> {
    vm.new_vector([vector.x, vector.y, vector.z])
}

pub fn give_vec3(vm: &mut Vm, vector: Vec3) -> Result<u32> {
    new_vec3(vm, vector).and_then(|vector| vm.give(vector))
}

/// A number from `least` to `most`.
#[inline(never)]
pub fn ranged_argument(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Fixed> {
    let number = vm.fixed_argument(index)?;
    if (Fixed::from(least)..=Fixed::from(most)).contains(&number) {
        return Ok(number);
    }
    let values = [vm.argument(index), Value::integer(least.into()), Value::integer(most.into())];
    Err(vm.bad_argument(index, "{} is out of range: use {} to {}", &values))
}

/// `"#rrggbb"`, `"#rgb"` or a vector of channels from 0 to 1.
#[inline(never)]
pub fn color_argument(vm: &mut Vm, index: u32) -> Result<Rgb> {
    let value = vm.argument(index);
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let mut channels = [0; 3];
    let read = channels.iter_mut().enumerate().try_for_each(|(axis, channel)| {
        *channel = match vm.bytes(value) {
            Some([b'#', digits @ ..]) if digits.len() == 3 || digits.len() == 6 => {
                let width = digits.len() / 3;
                digit(digits.get(axis * width)?)? << 4
                    | digit(digits.get(axis * width + width - 1)?)?
            }
            _ => ((vm.vector(value)?[axis].to_bits().clamp(0, 1 << 16) * 255 + 0x8000) >> 16) as u8,
        };
        Some(())
    });
    read.map(|()| Rgb::new(channels))
        .ok_or_else(|| vm.wrong_type(index, "\"#rrggbb\" or a Vector3"))
}

/// A clock's counts as a Lua number.
pub fn seconds(counts: u32) -> Value {
    Wide(counts.into()).value()
}
