//! The `math` table.

use greybox_bytecode::library::Math;
use greybox_bytecode::number::{FRACTION_BITS, Operator, Wide, exact_integer, negate};
use greybox_bytecode::{Name, Value, tag};

use super::transcendental::{
    LN_2, arc_tangent, divide, exponential, log2, round, scale, sine, square_root,
};
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;

// With 30 fractional bits.
const DEGREES_PER_RADIAN: i64 = 61_520_874_802;
const RADIANS_PER_DEGREE: i64 = 18_740_330;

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

    #[inline(never)]
    fn wide_argument(&mut self, index: u32) -> Result<Wide> {
        self.number_argument(index).map(|number| Wide::of(number).unwrap_or(Wide(0)))
    }
}

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Math) -> Result<u32> {
    let first = vm.argument(0);
    let result = match function {
        Math::Random => random(vm)?,
        Math::RandomSeed => {
            let seed =
                if first.is_nil() { vm.random_bits() } else { vm.number_argument(0)?.bits() };
            vm.seed_random(seed);
            return Ok(0);
        }
        Math::ToInteger => {
            vm.as_number(first).and_then(exact_integer).map_or(Value::NIL, Value::integer)
        }
        Math::Type if first.as_integer().is_some() => Value::name(Name::INTEGER),
        Math::Type if first.is_number() => Value::name(Name::FLOAT),
        Math::Type => vm.any_argument(0).map(|_| Value::NIL)?,
        Math::Ult => {
            Value::boolean((vm.integer_argument(0)? as u32) < vm.integer_argument(1)? as u32)
        }
        Math::Max | Math::Min => {
            let mut best = vm.number_argument(0)?;
            for index in 1..vm.argument_count {
                let other = vm.number_argument(index)?;
                let (low, high) = if function == Math::Max { (best, other) } else { (other, best) };
                if vm.less(host, low, high, false)? {
                    best = other;
                }
            }
            best
        }
        Math::Floor | Math::Ceil => {
            let x = vm.number_argument(0)?;
            let (bits, up) =
                (x.bits() as i32 >> 2, if function == Math::Ceil { 0x3fff } else { 0 });
            if x.is_fraction() { Value::integer((bits + up) >> FRACTION_BITS) } else { x }
        }
        Math::Abs => absolute(vm.number_argument(0)?),
        Math::Fmod => remainder(vm)?,
        Math::Modf => {
            let Wide(x) = vm.wide_argument(0)?;
            let whole =
                if first.is_fraction() { Value::integer((x / Wide::ONE) as i32) } else { first };
            return vm.give_all(&[whole, Wide(x % Wide::ONE).value()]);
        }
        _ => real(vm, function)?,
    };
    vm.give(result)
}

fn is_negative(x: Value) -> bool {
    (x.bits() as i32) < 0 || x == Value::MINUS_INFINITY
}

fn absolute(x: Value) -> Value {
    if is_negative(x) { negate(x).unwrap_or(x) } else { x }
}

fn remainder(vm: &mut Machine) -> Result<Value> {
    let (a, b) = (vm.number_argument(0)?, vm.number_argument(1)?);
    let rest = Operator::Modulo.apply(absolute(a), absolute(b));
    rest.and_then(|rest| if is_negative(a) { negate(rest) } else { Some(rest) })
        .ok_or_else(|| vm.bad_argument(1, "zero", &[]))
}

fn random(vm: &mut Machine) -> Result<Value> {
    let bits = vm.random_bits();
    let (low, high) = match vm.argument_count {
        0 => return Ok(Wide((bits >> (32 - FRACTION_BITS)).into()).value()),
        1 => (1, vm.integer_argument(0)?),
        _ => (vm.integer_argument(0)?, vm.integer_argument(1)?),
    };
    if low > high {
        return Err(vm.bad_argument(vm.argument_count.min(2) - 1, "interval is empty", &[]));
    }
    let offset = (u64::from(bits) * u64::from(high.abs_diff(low) + 1)) >> 32;
    Ok(Value::integer(low + offset as i32))
}

/// The functions whose result is never an integer by type.
#[inline(never)]
fn real(vm: &mut Machine, function: Math) -> Result<Value> {
    let x = vm.wide_argument(0)?;
    vm.burn(400);
    Ok(match function {
        Math::Sqrt if vm.argument(0).tag() == tag::INFINITY && x.0 > 0 => Value::INFINITY,
        Math::Sqrt => Wide(square_root((x.0.max(0) as u64) << FRACTION_BITS).into()).value(),
        Math::Sin => round(sine(x, 0)),
        Math::Cos => round(sine(x, 1)),
        Math::Tan => round(divide(sine(x, 0) << 30, sine(x, 1) | 1)),
        Math::Asin | Math::Acos => {
            let along = x.0.clamp(-Wide::ONE, Wide::ONE) << 16;
            let across = square_root(((1 << 60) - along * along) as u64).into();
            let (y, x) = if function == Math::Asin { (along, across) } else { (across, along) };
            round(arc_tangent(y, x))
        }
        Math::Atan => round(arc_tangent(
            x.0,
            vm.optional(1, Machine::wide_argument)?.map_or(Wide::ONE, |x| x.0),
        )),
        Math::Deg => Wide(scale(x.0, DEGREES_PER_RADIAN)).value(),
        Math::Rad => Wide(scale(x.0, RADIANS_PER_DEGREE)).value(),
        Math::Exp => exponential(x),
        _ if x.0 <= 0 => Value::MINUS_INFINITY,
        _ if x.is_infinite() => Value::INFINITY,
        _ => match vm.optional(1, Machine::wide_argument)? {
            None => round(scale(log2(x), LN_2)),
            Some(base) => round(
                divide(log2(x) << 24, log2(Wide(base.0.max(1)))).clamp(-1 << 54, 1 << 54) << 6,
            ),
        },
    })
}
