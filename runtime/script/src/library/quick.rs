//! The usual cases of the functions that games call most. They need no frame, and cannot fail.
//!
//! Each gets the address and the bytes of its arguments. It gives nil for any other case, and the
//! call is then made as any other is.

use greybox_bytecode::library::{Library, Math, Vector};
use greybox_bytecode::{Number, Value, tag};
use greybox_float::{self as float, Rounding, is_nan, order};

use super::{math, vector};
use crate::float::Float;
use crate::heap::Kind;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;
use crate::vector::VECTOR_BYTES;

type Quick = extern "C-unwind" fn(&mut Machine, u32, u32) -> Value;

macro_rules! quick {
    ($section:literal, |$vm:ident, $arguments:ident| $body:expr) => {{
        #[cfg_attr(target_arch = "mips", unsafe(link_section = $section))]
        extern "C-unwind" fn quick($vm: &mut Machine, start: u32, bytes: u32) -> Value {
            let $arguments = Arguments { memory: $vm.memory, start, bytes };
            #[allow(clippy::redundant_closure_call, reason = "it lets the body use `?`")]
            (|| $body)().unwrap_or(Value::NIL)
        }
        quick
    }};
    ($section:literal, real $function:path) => {
        quick!($section, |vm, given| Value::float($function(given.float(0)?)))
    };
}

/// Those of `math` by their numbers, and then those of `Vector3`.
pub(crate) static FUNCTIONS: [Quick; Math::ALL.len() + Vector::ALL.len()] = {
    extern "C-unwind" fn refuse(_: &mut Machine, _: u32, _: u32) -> Value {
        Value::NIL
    }
    let mut all: [Quick; _] = [refuse; _];
    all[Math::Abs as usize] = quick!(".text.lua.7a", |vm, given| magnitude(given.value(0)?));
    all[Math::Floor as usize] =
        quick!(".text.lua.7a", |vm, given| rounded(given.value(0)?, Rounding::Down));
    all[Math::Ceil as usize] =
        quick!(".text.lua.7a", |vm, given| rounded(given.value(0)?, Rounding::Up));
    all[Math::Min as usize] = quick!(".text.lua.7a", |vm, given| extreme(given, false));
    all[Math::Max as usize] = quick!(".text.lua.7a", |vm, given| extreme(given, true));
    all[Math::Random as usize] = quick!(".text.lua.7d", |vm, given| random(vm, given));
    all[Math::Sqrt as usize] = quick!(".text.lua.7f", real float::square_root);
    all[Math::Sin as usize] = quick!(".text.lua.7j", real float::sine);
    all[Math::Cos as usize] = quick!(".text.lua.7b", real float::cosine);
    all[Math::Asin as usize] = quick!(".text.lua.7g", real float::arc_sine);
    all[Math::Acos as usize] = quick!(".text.lua.7g", real float::arc_cosine);
    all[Math::Deg as usize] = quick!(".text.lua.7a", real math::degrees);
    all[Math::Rad as usize] = quick!(".text.lua.7a", real math::radians);
    all[Math::Atan as usize] = quick!(".text.lua.7f", |vm, given| {
        let x = if given.bytes > 4 { given.float(1)? } else { 1.0 };
        Value::float(float::arc_tangent(given.float(0)?, x))
    });
    all[Math::Atan2 as usize] = all[Math::Atan as usize];

    let (_, vectors) = all.split_at_mut(Math::ALL.len());
    vectors[Vector::Dot as usize] = quick!(".text.lua.7d", |vm, given| {
        Value::float(vector::dot(given.parts(0)?, given.parts(1)?).0)
    });
    vectors[Vector::Length as usize] =
        quick!(".text.lua.7d", |vm, given| Value::float(vector::length(given.parts(0)?).0));
    vectors[Vector::Distance as usize] = quick!(".text.lua.7d", |vm, given| {
        Value::float(vector::distance(given.parts(0)?, given.parts(1)?).0)
    });
    vectors[Vector::Normalized as usize] =
        quick!(".text.lua.7d", |vm, given| new_vector(vm, &vector::normalized(given.parts(0)?)));
    vectors[Vector::Lerp as usize] = quick!(".text.lua.7d", |vm, given| {
        new_vector(vm, &vector::lerp(given.parts(0)?, given.parts(1)?, Float(given.float(2)?)))
    });
    vectors[Vector::MoveTowards as usize] = quick!(".text.lua.7d", |vm, given| {
        let (from, to, step) = (given.parts(0)?, given.parts(1)?, Float(given.float(2)?));
        new_vector(vm, &vector::move_towards(from, to, step))
    });
    all
};

impl Machine {
    /// Whether the call of the function at `slot` has been made, with one result.
    pub(crate) fn call_quickly(&mut self, slot: u32, count: u32) -> bool {
        let Some(native) = self.memory.value(slot).as_native() else { return false };
        let function = usize::from(native.function);
        let index = match Library::from_index(native.table.into()) {
            Some(Library::Math) if function < Math::ALL.len() => function,
            Some(Library::Vector) if function < Vector::ALL.len() => Math::ALL.len() + function,
            _ => return false,
        };
        let result = FUNCTIONS[index](self, slot + FRAME_HEADER, count * 4);
        if !result.is_nil() {
            self.memory.write(slot, result);
            self.top = slot + 4;
        }
        !result.is_nil()
    }
}

#[derive(Clone, Copy)]
struct Arguments {
    memory: crate::memory::Memory,
    start: u32,
    bytes: u32,
}

impl Arguments {
    #[inline(always)]
    fn value(&self, index: u32) -> Option<Value> {
        (index * 4 < self.bytes).then(|| self.memory.value(self.start + index * 4))
    }

    #[inline(always)]
    fn float(&self, index: u32) -> Option<f32> {
        let value = self.value(index)?;
        value.as_float().or_else(|| value.as_integer().map(float::from_integer))
    }

    #[inline(always)]
    fn parts(&self, index: u32) -> Option<&vector::Parts> {
        let value = self.value(index).filter(|it| it.tag() == tag::VECTOR)?;
        // SAFETY: the stack keeps the vector alive, and no quick function changes one.
        unsafe { self.memory.slice(value.payload() + 4, 1) }.first()
    }
}

#[inline(always)]
fn magnitude(value: Value) -> Option<Value> {
    match value.as_integer() {
        Some(whole) => Value::number(Number::Integer(whole.abs())),
        None => value.as_float().map(|_| Value::from_bits(value.bits() << 1 >> 1)),
    }
}

#[inline(always)]
fn rounded(value: Value, rounding: Rounding) -> Option<Value> {
    match value.as_integer() {
        Some(_) => Some(value),
        None => float::to_integer(value.as_float()?, rounding).map(Value::integer),
    }
}

#[inline(always)]
fn extreme(given: Arguments, is_max: bool) -> Option<Value> {
    let (a, b) = (given.value(0)?, given.value(1).filter(|_| given.bytes == 8)?);
    let (left, right) = match (a.as_integer(), b.as_integer()) {
        (Some(left), Some(right)) => (left, right),
        _ => {
            let (left, right) = (exact_float(a), exact_float(b));
            if is_nan(left) || is_nan(right) {
                return None;
            }
            (order(left), order(right))
        }
    };
    Some(if if is_max { left < right } else { right < left } { b } else { a })
}

/// NaN unless it is an unboxed number that a float holds exactly.
#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7a"))]
fn exact_float(value: Value) -> f32 {
    match value.as_integer() {
        Some(whole) if whole.unsigned_abs() <= 1 << 24 => float::from_integer(whole),
        _ => value.as_float().unwrap_or(float::NAN),
    }
}

#[inline(always)]
fn random(vm: &mut Machine, given: Arguments) -> Option<Value> {
    let (low, high) = match given.bytes {
        0 => return Value::number(math::random_float(vm)),
        4 => (1, given.value(0)?.as_integer()?),
        8 => (given.value(0)?.as_integer()?, given.value(1)?.as_integer()?),
        _ => return None,
    };
    (low <= high).then(|| vm.random_between(low, high)).and_then(Value::number)
}

#[inline(never)]
fn new_vector(vm: &mut Machine, parts: &vector::Parts) -> Option<Value> {
    let block = vm.allocate_at_once(Kind::Bytes, VECTOR_BYTES)?;
    vm.memory.write(block + 4, *parts);
    Some(Value::tagged(tag::VECTOR, block))
}
