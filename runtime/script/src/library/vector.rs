//! The `Vector3` table.

use greybox_bytecode::Number;
use greybox_bytecode::library::Vector;
use greybox_float::{is_nan, is_zero, order};

use crate::error::Result;
use crate::float::Float;
use crate::machine::Machine;

pub(super) type Parts = [Float; 3];

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, function: Vector) -> Result<u32> {
    vm.burn(400);
    if function == Vector::New {
        let mut parts = [Float(0.0); 3];
        for (index, part) in (0..vm.argument_count).zip(&mut parts) {
            *part = Float(vm.float_argument(index)?);
        }
        return give_vector(vm, &parts);
    }
    let a = argument(vm, 0)?;
    let parts = match function {
        Vector::Copy => a,
        Vector::Length => return give_float(vm, length(&a)),
        Vector::Normalized => normalized(&a),
        _ => {
            let b = argument(vm, 1)?;
            match function {
                Vector::Dot => return give_float(vm, dot(&a, &b)),
                Vector::Distance => return give_float(vm, distance(&a, &b)),
                Vector::Cross => cross(a, b),
                Vector::Lerp => lerp(&a, &b, Float(vm.float_argument(2)?)),
                _ => move_towards(&a, &b, Float(vm.float_argument(2)?)),
            }
        }
    };
    give_vector(vm, &parts)
}

#[inline(always)]
fn argument(vm: &mut Machine, index: u32) -> Result<Parts> {
    vm.vector_argument(index).map(bytemuck::cast)
}

#[inline(never)]
fn give_vector(vm: &mut Machine, parts: &Parts) -> Result<u32> {
    let vector = vm.make_vector(bytemuck::cast(*parts))?;
    vm.give(vector)
}

fn give_float(vm: &mut Machine, Float(x): Float) -> Result<u32> {
    vm.give_number(Number::Float(x))
}

#[inline(never)]
pub(super) fn dot(a: &Parts, b: &Parts) -> Float {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn difference(a: &Parts, b: &Parts) -> Parts {
    let mut difference = *a;
    difference.iter_mut().zip(b).for_each(|(part, &other)| *part = *part - other);
    difference
}

#[inline(always)]
fn along(start: &Parts, way: &Parts, share: Float) -> Parts {
    let mut end = *start;
    // Most things move on level ground.
    for (part, &step) in end.iter_mut().zip(way).filter(|(_, step)| !is_zero(step.0)) {
        *part = *part + step * share;
    }
    end
}

fn cross([x, y, z]: Parts, [u, v, w]: Parts) -> Parts {
    [y * w - z * v, z * u - x * w, x * v - y * u]
}

#[inline(always)]
pub(super) fn length(parts: &Parts) -> Float {
    Float(greybox_float::length(bytemuck::cast_ref(parts)))
}

#[inline(always)]
pub(super) fn distance(a: &Parts, b: &Parts) -> Float {
    length(&difference(b, a))
}

#[inline(never)]
pub(super) fn normalized(parts: &Parts) -> Parts {
    match length(parts) {
        length if is_zero(length.0) => [Float(0.0); 3],
        length => [parts[0] / length, parts[1] / length, parts[2] / length],
    }
}

#[inline(never)]
pub(super) fn lerp(a: &Parts, b: &Parts, share: Float) -> Parts {
    match order(share.0) {
        _ if is_nan(share.0) => [share; 3],
        rank if rank >= order(1.0) => *b,
        ..=0 => *a,
        _ => along(a, &difference(b, a), share),
    }
}

#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7i"))]
pub(super) fn move_towards(from: &Parts, to: &Parts, distance: Float) -> Parts {
    let way = difference(to, from);
    match length(&way) {
        length if order(length.0) <= order(distance.0).max(0) => *to,
        length => along(from, &way, distance / length),
    }
}
