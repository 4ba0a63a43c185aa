//! Reading the arguments of Lua functions, and making their results.

use greybox_float::{from_fixed_parts, remainder, to_fixed, to_fixed_parts};
use greybox_pack::limits::WORLD_REACH;
use greybox_pack::math::{Rgb, Vec3};
use greybox_pack::{Fixed, NameHash, ObjectId};
use greybox_scene::Scene;
use greybox_scene::component::{self, Component};
use greybox_scene::records::ObjectFlags;
use greybox_script::{Handle, Result, Unwind, Value, Vector, Vm};

/// Objects as arguments and results.
pub trait ObjectArguments {
    /// An object as scripts see it.
    fn handle(&self, object: ObjectId) -> Value;

    /// What the scene or prefab calls it.
    fn name_of(&self, object: ObjectId) -> Value;

    /// An object that has not been destroyed.
    fn object_argument(&self, vm: &mut Vm, index: u32) -> Result<ObjectId>;

    /// The same with no call, for the functions that games call in every tick.
    fn object_argument_in_line(&self, vm: &mut Vm, index: u32) -> Result<ObjectId>;

    /// Fails, with the cure, if the object is static.
    fn require_dynamic(&self, vm: &mut Vm, object: ObjectId) -> Result<()>;

    /// The error for a first argument that lacks `component`, which is a key of the scene file.
    fn lacks(&self, vm: &mut Vm, object: ObjectId, component: &str) -> Unwind;

    /// The first argument's first record among `records`, which are those of `component`.
    #[inline]
    fn component_argument<'r, T: Component>(
        &self,
        vm: &mut Vm,
        component: &str,
        records: &'r mut [T],
    ) -> Result<&'r mut T> {
        let object = self.object_argument(vm, 0)?;
        component::of(records, object).first_mut().ok_or_else(|| self.lacks(vm, object, component))
    }

    /// Ends a native with an object, or nil.
    fn give_object(&self, vm: &mut Vm, object: Option<ObjectId>) -> Result<u32> {
        vm.give(object.map_or(Value::NIL, |object| self.handle(object)))
    }
}

impl ObjectArguments for Scene<'_> {
    #[inline]
    fn handle(&self, object: ObjectId) -> Value {
        Value::handle(Handle::new(self.roster.handle(object)))
    }

    #[inline]
    fn name_of(&self, object: ObjectId) -> Value {
        Value::name(self.roster.identities[object.index()].name)
    }

    #[inline(never)]
    fn object_argument(&self, vm: &mut Vm, index: u32) -> Result<ObjectId> {
        self.object_argument_in_line(vm, index)
    }

    #[inline(always)]
    fn object_argument_in_line(&self, vm: &mut Vm, index: u32) -> Result<ObjectId> {
        let handle = vm.handle_argument(index, "GameObject")?;
        self.roster.holder(handle.number()).ok_or_else(|| vm.bad_argument(index, DESTROYED, &[]))
    }

    #[inline]
    fn require_dynamic(&self, vm: &mut Vm, object: ObjectId) -> Result<()> {
        match self.objects.flags(object).contains(ObjectFlags::STATIC) {
            true => Err(refuse_static(self, vm, object)),
            false => Ok(()),
        }
    }

    #[cold]
    #[inline(never)]
    fn lacks(&self, vm: &mut Vm, object: ObjectId, component: &str) -> Unwind {
        match vm.new_string(component.as_bytes()) {
            Ok(component) => {
                vm.bad_argument(0, "\"{}\" has no {}", &[self.name_of(object), component])
            }
            Err(unwind) => unwind,
        }
    }
}

#[cold]
#[inline(never)]
fn refuse_static(scene: &Scene, vm: &mut Vm, object: ObjectId) -> Unwind {
    let problem = "\"{}\" is static: give it \"static\": false in the scene file";
    vm.fail(problem, &[scene.name_of(object)])
}

pub(crate) const NOT_FINITE: &str = "an angle must be finite, not {}";

pub(crate) const DESTROYED: &str = "the object has been destroyed: check its `exists` first";

/// The engine's nearest vector, or `None` if a part is out of its range.
#[inline(never)]
pub fn to_vec3(&[x, y, z]: &Vector) -> Option<Vec3> {
    Some(Vec3::new(to_fixed(x)?, to_fixed(y)?, to_fixed(z)?))
}

/// Takes off whole turns, so that a script can add to an angle for ever. `None` unless it is finite.
#[inline(never)]
fn to_degrees(degrees: f32) -> Option<Fixed> {
    let is_within_a_turn = degrees.abs().to_bits() < 360f32.to_bits();
    to_fixed(if is_within_a_turn { degrees } else { remainder(degrees, 360.0) })
}

/// Converts three angles in degrees, which wrap. False unless they are finite.
#[inline(always)]
pub(crate) fn to_angles(parts: &Vector, degrees: &mut Vec3) -> bool {
    const UNDER_A_TURN: Fixed = Fixed::from_bits((360 << 16) - 1);
    to_fixed_parts(parts, UNDER_A_TURN, bytemuck::cast_mut(degrees))
        || wrapped(parts).map(|it| *degrees = it).is_some()
}

#[inline(never)]
fn wrapped(&[x, y, z]: &Vector) -> Option<Vec3> {
    Some(Vec3::new(to_degrees(x)?, to_degrees(y)?, to_degrees(z)?))
}

/// Fails unless the argument is a `Vector3` that the engine can hold. `index` counts from 0.
#[inline(never)]
pub fn vec3_argument(vm: &mut Vm, index: u32) -> Result<Vec3> {
    let mut vector = Vec3::ZERO;
    if vm.read_fixed_vector(index, Fixed::MAX, bytemuck::cast_mut(&mut vector)) {
        return Ok(vector);
    }
    to_vec3(&vm.vector_argument(index)?).ok_or_else(|| vm.out_of_range(index))
}

/// Any number of degrees, less whole turns.
#[inline(never)]
pub fn degrees_argument(vm: &mut Vm, index: u32) -> Result<Fixed> {
    to_degrees(vm.float_argument(index)?).ok_or_else(|| not_finite(vm, index))
}

/// A `Vector3` of any numbers of degrees, less whole turns.
#[inline(never)]
pub fn angles_argument(vm: &mut Vm, index: u32) -> Result<Vec3> {
    let mut degrees = Vec3::ZERO;
    if to_angles(&vm.vector_argument(index)?, &mut degrees) {
        Ok(degrees)
    } else {
        Err(not_finite(vm, index))
    }
}

/// The error for an angle that is infinite or NaN.
#[cold]
#[inline(never)]
pub(crate) fn not_finite(vm: &mut Vm, index: u32) -> Unwind {
    vm.bad_argument(index, NOT_FINITE, &[vm.argument(index)])
}

/// Allocates a `Vector3` in the Lua heap.
#[inline(never)]
pub fn new_vec3(vm: &mut Vm, vector: Vec3) -> Result<Value> {
    let mut parts = [0.0; 3];
    from_fixed_parts(bytemuck::cast_ref(&vector), &mut parts);
    vm.new_vector(parts)
}

/// Ends a Lua function with a `Vector3` as its result.
#[inline(never)]
pub fn give_vec3(vm: &mut Vm, vector: Vec3) -> Result<u32> {
    vm.give_fixed_vector(bytemuck::cast_ref(&vector))
}

/// A number from `least` to `most`.
#[inline(never)]
pub fn ranged_argument(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Fixed> {
    if let Some(number) = to_fixed(vm.float_argument(index)?)
        && (Fixed::from(least)..=Fixed::from(most)).contains(&number)
    {
        return Ok(number);
    }
    let values = [vm.argument(index), Value::integer(least.into()), Value::integer(most.into())];
    Err(vm.bad_argument(index, "{} is out of range: use {} to {}", &values))
}

/// `"#rrggbb"`, `"#rgb"` or a vector of channels from 0 to 1.
#[inline(never)]
#[cfg_attr(target_os = "psx", optimize(size))]
pub fn color_argument(vm: &mut Vm, index: u32) -> Result<Rgb> {
    let value = vm.argument(index);
    if vm.vector(value).is_some() {
        let channels = ranged_vector_argument(vm, index, 0, 1)?.to_bits();
        return Ok(Rgb::new(channels.map(|bits| ((bits * 255 + 0x8000) >> 16) as u8)));
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let mut channels = [0; 3];
    let read = channels.iter_mut().enumerate().try_for_each(|(axis, channel)| {
        *channel = match vm.bytes(value) {
            Some([b'#', digits @ ..]) if digits.len() == 3 || digits.len() == 6 => {
                let width = digits.len() / 3;
                digit(digits.get(axis * width)?)? << 4
                    | digit(digits.get(axis * width + width - 1)?)?
            }
            _ => return None,
        };
        Some(())
    });
    read.map(|()| Rgb::new(channels))
        .ok_or_else(|| vm.wrong_type(index, "\"#rrggbb\" or a Vector3"))
}

/// A position within the world's reach.
#[inline(never)]
pub fn point_argument(vm: &mut Vm, index: u32) -> Result<Vec3> {
    bounded_vector_argument(vm, index, WORLD_REACH as i16)
}

/// A vector whose every part is from `least` to `most`.
#[inline(never)]
pub fn ranged_vector_argument(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Vec3> {
    match least == -most {
        true => bounded_vector_argument(vm, index, most),
        false => any_ranged_vector(vm, index, least, most),
    }
}

/// One from `-most` to `most`, read in line for the functions that games call in every tick.
#[inline(always)]
pub fn bounded_vector_argument(vm: &mut Vm, index: u32, most: i16) -> Result<Vec3> {
    let mut vector = Vec3::ZERO;
    if !vm.read_fixed_vector(index, most.into(), bytemuck::cast_mut(&mut vector)) {
        vector = any_ranged_vector(vm, index, -most, most)?;
    }
    Ok(vector)
}

#[inline(never)]
fn any_ranged_vector(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Vec3> {
    let vector = vec3_argument(vm, index)?;
    let range = Fixed::from(least)..=Fixed::from(most);
    match [vector.x, vector.y, vector.z].into_iter().find(|part| !range.contains(part)) {
        Some(part) => Err(out_of_range(vm, index, part, *range.start(), *range.end())),
        None => Ok(vector),
    }
}

/// As [`ranged_argument`], but nil gives `None`.
#[inline(never)]
pub fn optional_ranged(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Option<Fixed>> {
    vm.optional(index, |vm, index| ranged_argument(vm, index, least, most))
}

/// A number from `least` to `most`, give or take the rounding of a decimal.
#[inline(never)]
pub fn number_between(vm: &mut Vm, index: u32, least: Fixed, most: Fixed) -> Result<Fixed> {
    let number = vm.fixed_argument(index)?;
    let nearest = number.max(least).min(most);
    match number.abs_diff(nearest).to_bits() <= 8 {
        true => Ok(nearest),
        false => Err(out_of_range(vm, index, number, least, most)),
    }
}

#[cold]
#[inline(never)]
fn out_of_range(vm: &mut Vm, index: u32, number: Fixed, least: Fixed, most: Fixed) -> Unwind {
    vm.bad_argument(
        index,
        "{} is out of range: use {} to {}",
        &[number, least, most].map(Value::from_fixed),
    )
}

/// The place of a string among `words`.
#[inline(never)]
pub fn word_argument(vm: &mut Vm, index: u32, words: &[&str]) -> Result<usize> {
    let text = vm.string_argument(index)?;
    let place = words.iter().position(|word| vm.bytes(text) == Some(word.as_bytes()));
    place.ok_or_else(|| match vm.new_string(words[0].as_bytes()) {
        Ok(first) => vm.bad_argument(
            index,
            "\"{}\" is not one of its choices, such as \"{}\"",
            &[text, first],
        ),
        Err(unwind) => unwind,
    })
}

/// The name of a sound, a track or a scene.
#[inline(never)]
pub fn hash_argument(vm: &mut Vm, index: u32) -> Result<NameHash> {
    vm.string_argument(index).map(|name| NameHash::of(vm.bytes(name).unwrap_or_default()))
}
