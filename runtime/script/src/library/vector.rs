//! The `Vector3` table.

use core::array::from_fn;

use greybox_bytecode::library::Vector;
use greybox_bytecode::number::Wide;

use super::transcendental::square_root;
use crate::error::Result;
use crate::machine::Machine;
use crate::vector::{Parts, divide, multiply};

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, function: Vector) -> Result<u32> {
    vm.burn(400);
    let parts = match function {
        Vector::New => {
            let mut parts = [0; 3];
            for (index, part) in (0..vm.argument_count).zip(&mut parts) {
                *part = vm.fixed_argument(index)?.to_bits();
            }
            parts
        }
        Vector::Copy => argument(vm, 0)?,
        Vector::Length => return argument(vm, 0).and_then(|parts| give_number(vm, length(parts))),
        Vector::Normalized => with_length(argument(vm, 0)?, 1 << 16),
        _ => {
            let (a, b) = (argument(vm, 0)?, argument(vm, 1)?);
            let step = from_fn(|axis| b[axis].saturating_sub(a[axis]));
            let step = match function {
                Vector::Dot => return give_number(vm, dot(a, b)),
                Vector::Distance => return give_number(vm, length(step)),
                Vector::Cross => return give_vector(vm, cross(a, b)),
                Vector::Lerp => {
                    let share = vm.fixed_argument(2)?.to_bits().clamp(0, 1 << 16);
                    step.map(|part| multiply(part, share))
                }
                _ => match vm.fixed_argument(2)?.to_bits() {
                    distance if length(step) <= i64::from(distance) => step,
                    distance => with_length(step, distance),
                },
            };
            from_fn(|axis| a[axis].saturating_add(step[axis]))
        }
    };
    give_vector(vm, parts)
}

fn argument(vm: &mut Machine, index: u32) -> Result<Parts> {
    Ok(vm.vector_argument(index)?.map(|part| part.to_bits()))
}

#[inline(never)]
fn give_vector(vm: &mut Machine, parts: Parts) -> Result<u32> {
    let vector = vm.make_vector(parts)?;
    vm.give(vector)
}

/// `number` has 16 fractional bits.
fn give_number(vm: &mut Machine, number: i64) -> Result<u32> {
    vm.give(Wide((number + 2) >> 2).value())
}

fn dot(a: Parts, b: Parts) -> i64 {
    (0..3).map(|axis| (i64::from(a[axis]) * i64::from(b[axis])) >> 16).sum()
}

fn cross([x, y, z]: Parts, [u, v, w]: Parts) -> Parts {
    let minor = |a, b, c, d| multiply(a, b).saturating_sub(multiply(c, d));
    [minor(y, w, z, v), minor(z, u, x, w), minor(x, v, y, u)]
}

#[inline(never)]
fn length(parts: Parts) -> i64 {
    square_root(parts.iter().map(|&part| u64::from(part.unsigned_abs()).pow(2)).sum()).into()
}

#[inline(never)]
fn with_length(parts: Parts, wanted: i32) -> Parts {
    let length = length(parts);
    parts.map(|part| multiply(divide(part.into(), length), wanted))
}
