//! Arguments that must lie in a range, or be one of some words.

use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_script::{Result, Unwind, Value, Vm};

use super::{ranged_argument, vec3_argument};

/// A vector whose every part is from `least` to `most`.
#[inline(never)]
pub fn ranged_vector_argument(vm: &mut Vm, index: u32, least: i16, most: i16) -> Result<Vec3> {
    let vector = vec3_argument(vm, index)?;
    let range = Fixed::from(least)..=Fixed::from(most);
    match [vector.x, vector.y, vector.z].into_iter().find(|part| !range.contains(part)) {
        Some(part) => Err(out_of_range(vm, index, part, *range.start(), *range.end())),
        None => Ok(vector),
    }
}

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
        &[number, least, most].map(Value::fraction),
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
