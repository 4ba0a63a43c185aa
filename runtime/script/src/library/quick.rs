//! The usual cases of the functions that games call most. They need no frame, and cannot fail.
//!
//! Where one refuses, the call is made as any other is.

use greybox_bytecode::library::{Library, Math, Vector};
use greybox_bytecode::{Number, Value, tag};
use greybox_float::{self as float, Rounding, order};

use super::{math, vector};
use crate::float::Float;
use crate::heap::Kind;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;
use crate::vector::VECTOR_BYTES;

/// Gets the address and the bytes of its arguments, and refuses with nil.
type Quick = extern "C-unwind" fn(&mut Machine, u32, u32) -> Value;
/// Gets the first argument, and the second or else 1.
type Real = extern "C" fn(f32, f32) -> f32;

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
}

macro_rules! real {
    ($section:literal, $function:expr) => {{
        #[cfg_attr(target_arch = "mips", unsafe(link_section = $section))]
        extern "C" fn real(first: f32, second: f32) -> f32 {
            let function: fn(f32, f32) -> f32 = $function;
            function(first, second)
        }
        Some(real)
    }};
}

/// The functions of `math` that make a float of floats, by their numbers.
pub(crate) static REALS: [Option<Real>; Math::ALL.len()] = {
    let mut all: [Option<Real>; _] = [None; _];
    all[Math::Sin as usize] = real!(".text.lua.7a", |x, _| float::sine(x));
    all[Math::Cos as usize] = real!(".text.lua.7a", |x, _| float::cosine(x));
    all[Math::Deg as usize] = real!(".text.lua.7d", |x, _| math::degrees(x));
    all[Math::Rad as usize] = real!(".text.lua.7d", |x, _| math::radians(x));
    all[Math::Sqrt as usize] = real!(".text.lua.7d", |x, _| float::square_root(x));
    all[Math::Atan as usize] = real!(".text.lua.7d", float::arc_tangent);
    all[Math::Atan2 as usize] = all[Math::Atan as usize];
    all[Math::Asin as usize] = real!(".text.lua.7g", |x, _| float::arc_sine(x));
    all[Math::Acos as usize] = real!(".text.lua.7g", |x, _| float::arc_cosine(x));
    all
};

/// The others of `math` by their numbers, and then those of `Vector3`.
pub(crate) static FUNCTIONS: [Quick; Math::ALL.len() + Vector::ALL.len()] = {
    extern "C-unwind" fn refuse(_: &mut Machine, _: u32, _: u32) -> Value {
        Value::NIL
    }
    let mut all: [Quick; _] = [refuse; _];
    all[Math::Abs as usize] = quick!(".text.lua.7k", |vm, given| magnitude(given.value(0)?));
    all[Math::Floor as usize] =
        quick!(".text.lua.7k", |vm, given| rounded(given.value(0)?, Rounding::Down));
    all[Math::Ceil as usize] =
        quick!(".text.lua.7k", |vm, given| rounded(given.value(0)?, Rounding::Up));
    all[Math::Min as usize] = quick!(".text.lua.7k", |vm, given| extreme(given, false));
    all[Math::Max as usize] = quick!(".text.lua.7k", |vm, given| extreme(given, true));
    all[Math::Random as usize] = quick!(".text.lua.7b", |vm, given| random(vm, given));

    let (_, vectors) = all.split_at_mut(Math::ALL.len());
    vectors[Vector::Dot as usize] = quick!(".text.lua.7b", |vm, given| {
        Value::float(vector::dot(given.parts(0)?, given.parts(1)?).0)
    });
    vectors[Vector::Length as usize] =
        quick!(".text.lua.7b", |vm, given| Value::float(vector::length(given.parts(0)?).0));
    vectors[Vector::Distance as usize] = quick!(".text.lua.7b", |vm, given| {
        Value::float(vector::distance(given.parts(0)?, given.parts(1)?).0)
    });
    vectors[Vector::Normalized as usize] =
        quick!(".text.lua.7b", |vm, given| new_vector(vm, &vector::normalized(given.parts(0)?)));
    vectors[Vector::Lerp as usize] = quick!(".text.lua.7b", |vm, given| {
        new_vector(vm, &vector::lerp(given.parts(0)?, given.parts(1)?, Float(given.float(2)?)))
    });
    vectors[Vector::MoveTowards as usize] = quick!(".text.lua.7i", |vm, given| {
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
        let given = Arguments { memory: self.memory, start: slot + FRAME_HEADER, bytes: count * 4 };
        let result = match REALS.get(index).copied().flatten() {
            Some(real) => given.apply(real).unwrap_or(Value::NIL),
            None => FUNCTIONS[index](self, given.start, given.bytes),
        };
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
    fn apply(&self, real: Real) -> Option<Value> {
        Value::float(real(self.float(0)?, if self.bytes > 4 { self.float(1)? } else { 1.0 }))
    }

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

#[inline(never)]
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7k"))]
fn extreme(given: Arguments, is_max: bool) -> Option<Value> {
    let (a, b) = (given.value(0)?, given.value(1).filter(|_| given.bytes == 8)?);
    let (left, right) = match (a.as_integer(), b.as_integer()) {
        (Some(left), Some(right)) => (left, right),
        (Some(whole), None) => (rank_of_integer(whole)?, rank(b)?),
        (None, Some(whole)) => (rank(a)?, rank_of_integer(whole)?),
        (None, None) => (rank(a)?, rank(b)?),
    };
    Some(if if is_max { left < right } else { right < left } { b } else { a })
}

/// An integer that is ordered as the unboxed float is.
#[inline(always)]
fn rank(value: Value) -> Option<i32> {
    value.as_float().map(order)
}

/// `None` if a float may not hold it exactly.
#[inline(always)]
fn rank_of_integer(whole: i32) -> Option<i32> {
    (whole.unsigned_abs() <= 1 << 24).then(|| order(float::from_integer(whole)))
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
#[cfg_attr(target_arch = "mips", unsafe(link_section = ".text.lua.7i"))]
fn new_vector(vm: &mut Machine, parts: &vector::Parts) -> Option<Value> {
    let block = vm.allocate_at_once(Kind::Bytes, VECTOR_BYTES)?;
    vm.memory.write(block + 4, *parts);
    Some(Value::tagged(tag::VECTOR, block))
}
