//! The `math` table.

use core::f32::consts::PI;

use greybox_bytecode::library::Math;
use greybox_bytecode::number::Operator;
use greybox_bytecode::{Name, Number, Value};
use greybox_float::{self as float, Base, Rounding, order};
use greybox_gate::gate;

use crate::error::Result;
use crate::float::Float;
use crate::host::Host;
use crate::machine::Machine;

impl Machine {
    /// Restarts `math.random`.
    pub(crate) fn seed_random(&mut self, seed: u32) {
        self.random_state = [seed, 0x9e37_79b9];
        (0..4).for_each(|_| _ = self.random_bits());
    }

    /// The next 32 bits of the generator behind `math.random`, which is xoroshiro64**.
    pub(crate) fn random_bits(&mut self) -> u32 {
        let [a, b] = self.random_state;
        self.random_state = [a.rotate_left(26) ^ (a ^ b) ^ ((a ^ b) << 9), (a ^ b).rotate_left(13)];
        a.wrapping_mul(0x9e37_79bb).rotate_left(5).wrapping_mul(5)
    }

    /// From `low` to `high`, which must be in order.
    #[inline(never)]
    pub(super) fn random_between(&mut self, low: i32, high: i32) -> Number {
        let bits = u64::from(self.random_bits());
        Number::Integer(
            low.wrapping_add(((bits * u64::from(high.abs_diff(low)) + bits) >> 32) as i32),
        )
    }
}

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Math) -> Result<u32> {
    let first = vm.argument(0);
    vm.burn(400);
    let result = match function {
        Math::Random => random(vm)?,
        Math::RandomSeed => {
            let seed = match vm.optional(0, Machine::number_argument)?.map(Number::simplest) {
                Some(seed) => Value::number(seed).map_or(seed.to_words()[1], Value::bits),
                None => vm.random_bits(),
            };
            vm.seed_random(seed);
            return Ok(0);
        }
        Math::ToInteger => {
            vm.any_argument(0)?;
            match vm.as_number(first).and_then(|it| it.integer(Rounding::Exact)) {
                Some(whole) => Number::Integer(whole),
                None => return vm.give(Value::NIL),
            }
        }
        Math::Type => {
            let name = match vm.any_argument(0).map(|value| vm.number(value))? {
                Some(Number::Integer(_)) => Value::name(Name::INTEGER),
                Some(Number::Float(_)) => Value::name(Name::FLOAT),
                None => Value::NIL,
            };
            return vm.give(name);
        }
        Math::Ult => {
            let (m, n) = (vm.integer_argument(0)? as u32, vm.integer_argument(1)? as u32);
            return vm.give(Value::boolean(m < n));
        }
        Math::Max | Math::Min => return extreme(vm, host, function == Math::Max),
        Math::Modf => return whole_and_fraction(vm),
        Math::Frexp => {
            let (mantissa, exponent) = float::split(vm.float_argument(0)?);
            vm.give_number(Number::Float(mantissa))?;
            return vm.give_integer(exponent).map(|_| 2);
        }
        Math::Ldexp => Number::Float(float::scale(vm.float_argument(0)?, vm.integer_argument(1)?)),
        _ => {
            let first = vm.number_argument(0)?;
            let second = match function {
                Math::Fmod | Math::Pow => Some(vm.number_argument(1)?),
                Math::Atan | Math::Atan2 | Math::Log => vm.optional(1, Machine::number_argument)?,
                _ => None,
            };
            // Only a remainder of integers can fail.
            evaluate(function, first, second).ok_or_else(|| vm.bad_argument(1, "zero", &[]))?
        }
    };
    vm.give_number(result)
}

/// For the functions that make one number of one or two. `None` for a mistake.
#[inline(never)]
fn evaluate(function: Math, a: Number, b: Option<Number>) -> Option<Number> {
    let real: fn(f32) -> f32 = match function {
        Math::Sqrt => float::square_root,
        Math::Sin => float::sine,
        Math::Cos => float::cosine,
        Math::Tan => tangent,
        Math::Asin => float::arc_sine,
        Math::Acos => float::arc_cosine,
        Math::Exp => exponential,
        Math::Deg => degrees,
        Math::Rad => radians,
        Math::Log10 => |x| logarithm(x, Some(Number::Integer(10))),
        Math::Sinh => |x| hyperbolic(x).0.0,
        Math::Cosh => |x| hyperbolic(x).1.0,
        Math::Tanh => hyperbolic_tangent,
        Math::Atan | Math::Atan2 => {
            return Some(Number::Float(float::arc_tangent(
                a.float(),
                b.map_or(1.0, Number::float),
            )));
        }
        Math::Log => return Some(Number::Float(logarithm(a.float(), b))),
        Math::Pow => return Operator::Power.apply(a, b?),
        Math::Floor => return Some(a.integer(Rounding::Down).map_or(a, Number::Integer)),
        Math::Ceil => return Some(a.integer(Rounding::Up).map_or(a, Number::Integer)),
        Math::Abs => return Some(if (a.to_words()[1] as i32) < 0 { a.negated() } else { a }),
        Math::Fmod => return remainder(a, b?),
        _ => return None,
    };
    Some(Number::Float(real(a.float())))
}

#[inline(always)]
pub(super) fn degrees(x: f32) -> f32 {
    (Float(x) * Float(180.0 / PI)).0
}

#[inline(always)]
pub(super) fn radians(x: f32) -> f32 {
    (Float(x) * Float(PI / 180.0)).0
}

fn extreme(vm: &mut Machine, host: &mut dyn Host, is_max: bool) -> Result<u32> {
    let mut best = vm.any_argument(0)?;
    for index in 1..vm.argument_count {
        let other = vm.argument(index);
        let (low, high) = if is_max { (best, other) } else { (other, best) };
        if vm.less(host, low, high, false)? {
            best = other;
        }
    }
    vm.give(best)
}

fn whole_and_fraction(vm: &mut Machine) -> Result<u32> {
    let (whole, fraction) = match vm.number_argument(0)? {
        Number::Float(x) => {
            let whole = float::floor(x.abs()).copysign(x);
            let is_whole = whole.to_bits() == x.to_bits() && !float::is_nan(x);
            (Number::Float(whole), if is_whole { 0.0 } else { (Float(x) - Float(whole)).0 })
        }
        whole => (whole, 0.0),
    };
    vm.give_number(whole.simplest())?;
    vm.give_number(Number::Float(fraction)).map(|_| 2)
}

#[inline(never)]
fn remainder(a: Number, b: Number) -> Option<Number> {
    Some(match (a, b) {
        (Number::Integer(_), Number::Integer(0)) => return None,
        (Number::Integer(a), Number::Integer(b)) => Number::Integer(a.wrapping_rem(b)),
        _ => Number::Float(float::remainder(a.float(), b.float())),
    })
}

#[gate(scripting, math_tan)]
fn tangent(x: f32) -> f32 {
    float::tangent(x)
}

#[gate(scripting, math_exp)]
fn exponential(x: f32) -> f32 {
    float::exponential(x)
}

#[gate(scripting, math_log, math_log10)]
fn logarithm(x: f32, base: Option<Number>) -> f32 {
    match base.map(Number::simplest) {
        None => float::logarithm(x, Base::E),
        Some(Number::Integer(2)) => float::logarithm(x, Base::Two),
        Some(Number::Integer(10)) => float::logarithm(x, Base::Ten),
        Some(base) => (Float(logarithm(x, None)) / Float(logarithm(base.float(), None))).0,
    }
}

/// The hyperbolic sine and cosine.
#[gate(scripting, math_sinh, math_cosh, math_tanh)]
fn hyperbolic(x: f32) -> (Float, Float) {
    // Here the power itself may overflow before its half does.
    if order(x.abs()) > order(88.0) {
        let root = Float(float::exponential((Float(x.abs()) * Float(0.5)).0));
        let half = root * Float(0.5) * root;
        return (Float(half.0.copysign(x)), half);
    }
    let (x, power) = (Float(x), Float(float::exponential(x.abs())));
    let (rising, falling) = (power * Float(0.5), Float(0.5) / power);
    // Near 0 the difference would lose its digits.
    let sine = if order(x.0.abs()) < order(1.0) {
        let terms = [1.0 / 362_880.0, 1.0 / 5040.0, 1.0 / 120.0, 1.0 / 6.0];
        x + x * terms.into_iter().fold(Float(0.0), |sum, term| (sum + Float(term)) * (x * x))
    } else {
        Float((rising - falling).0.copysign(x.0))
    };
    (sine, rising + falling)
}

#[gate(scripting, math_tanh)]
fn hyperbolic_tangent(x: f32) -> f32 {
    // Beyond this it rounds to 1.
    if order(x.abs()) > order(10.0) && !float::is_nan(x) {
        return 1f32.copysign(x);
    }
    let (sine, cosine) = hyperbolic(x);
    (sine / cosine).0
}

#[inline(always)]
pub(super) fn random_float(vm: &mut Machine) -> Number {
    let whole = float::from_integer((vm.random_bits() >> 8) as i32);
    // Over 2²⁴, by way of its exponent.
    Number::Float(f32::from_bits(whole.to_bits().saturating_sub(24 << 23)))
}

fn random(vm: &mut Machine) -> Result<Number> {
    let (low, high) = match vm.argument_count {
        0 => return Ok(random_float(vm)),
        1 => match vm.integer_argument(0)? {
            0 => (i32::MIN, i32::MAX),
            high => (1, high),
        },
        2 => (vm.integer_argument(0)?, vm.integer_argument(1)?),
        _ => return Err(vm.fail("wrong number of arguments", &[])),
    };
    if low > high {
        return Err(vm.bad_argument(vm.argument_count - 1, "interval is empty", &[]));
    }
    Ok(vm.random_between(low, high))
}
