//! Lua's arithmetic and numerals, the same for the compiler and the VM.

use super::{Value, tag};

/// Of a Lua number that is not an integer.
pub const FRACTION_BITS: u32 = 14;

/// Any number, exactly, in steps of 1/16,384.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wide(pub i64);

impl Wide {
    /// The steps in 1.
    pub const ONE: i64 = 1 << FRACTION_BITS;
    /// Stands for `math.huge`. It is so far out that no finite sum or difference comes near it.
    pub const INFINITY: i64 = 1 << 46;

    /// `None` unless the value is a number.
    #[inline(never)]
    pub fn of(value: Value) -> Option<Self> {
        let bits = i64::from(value.bits() as i32);
        Some(Self(match value.bits() & 3 {
            1 => bits >> 2,
            3 if value == Value::INFINITY => Self::INFINITY,
            3 if value == Value::MINUS_INFINITY => -Self::INFINITY,
            3 => return None,
            _ => bits << (FRACTION_BITS - 1),
        }))
    }

    /// A fraction if it fits, else the nearest integer if that fits, else an infinity.
    #[inline(never)]
    pub const fn value(self) -> Value {
        if self.0 >= -(1 << 29) && self.0 < 1 << 29 {
            return Value::from_bits((self.0 as u32) << 2 | 1);
        }
        let whole = (self.0 + Self::ONE / 2) >> FRACTION_BITS;
        if whole > Value::MAX_INTEGER as i64 {
            Value::INFINITY
        } else if whole < Value::MIN_INTEGER as i64 {
            Value::MINUS_INFINITY
        } else {
            Value::integer(whole as i32)
        }
    }

    /// Of either sign.
    pub const fn is_infinite(self) -> bool {
        self.0.abs() == Self::INFINITY
    }
}

/// The value as an integer, if it is a number with no fractional part.
pub fn exact_integer(value: Value) -> Option<i32> {
    value.as_integer().or((value.bits() & 0xffff == 1).then_some(value.bits() as i32 >> 16))
}

/// A binary operator on numbers. They are in the order of their instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`, which gives a fraction even of two integers.
    Divide,
    /// `a // b`.
    FloorDivide,
    /// `a % b`, with the sign of `b`.
    Modulo,
    /// `a ^ b`.
    Power,
    /// `a & b`.
    BitAnd,
    /// `a | b`.
    BitOr,
    /// `a ~ b`.
    BitXor,
    /// `a << b`.
    ShiftLeft,
    /// `a >> b`, which shifts zeros in.
    ShiftRight,
}

impl Operator {
    /// Indexed by an instruction's distance from [`Op::Add`](crate::Op::Add).
    pub const ALL: [Self; 12] = {
        use Operator::*;
        [
            Add,
            Subtract,
            Multiply,
            Divide,
            FloorDivide,
            Modulo,
            Power,
            BitAnd,
            BitOr,
            BitXor,
            ShiftLeft,
            ShiftRight,
        ]
    };

    /// `None` if an operand does not suit, for an integer division by zero, and for `Power`, which
    /// is left to the VM's maths library.
    pub fn apply(self, a: Value, b: Value) -> Option<Value> {
        if self >= Self::BitAnd {
            return self.on_integers(exact_integer(a)?, exact_integer(b)?);
        }
        match (a.as_integer(), b.as_integer()) {
            (Some(a), Some(b)) if self != Self::Divide => self.on_integers(a, b),
            _ => self.on_fractions(a, b),
        }
    }

    fn on_integers(self, a: i32, b: i32) -> Option<Value> {
        Some(Value::integer(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a.wrapping_mul(b),
            Self::FloorDivide | Self::Modulo => {
                let (quotient, rest) = (a.checked_div(b)?, a.checked_rem(b)?);
                let floored = if rest != 0 && rest ^ b < 0 {
                    (quotient - 1, rest + b)
                } else {
                    (quotient, rest)
                };
                if self == Self::Modulo { floored.1 } else { floored.0 }
            }
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::ShiftLeft => shift_left(a, b),
            Self::ShiftRight => shift_left(a, -b),
            Self::Divide | Self::Power => return None,
        }))
    }

    #[inline(never)]
    fn on_fractions(self, left: Value, right: Value) -> Option<Value> {
        let (Wide(a), Wide(b)) = (Wide::of(left)?, Wide::of(right)?);
        let (a_infinite, b_infinite) = (left.tag() == tag::INFINITY, right.tag() == tag::INFINITY);
        let infinity = if a == 0 {
            0
        } else if (a < 0) == (b < 0) {
            Wide::INFINITY
        } else {
            -Wide::INFINITY
        };
        let result = match self {
            // An infinity is so far out that no finite number brings it back in range.
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply if b == 0 => 0,
            Self::Multiply if a_infinite || b_infinite => infinity,
            Self::Multiply => match (left.as_integer(), right.as_integer()) {
                (Some(whole), _) => i64::from(whole) * i64::from(b as i32),
                (_, Some(whole)) => i64::from(whole) * i64::from(a as i32),
                _ => (i64::from(a as i32) * i64::from(b as i32) + Wide::ONE / 2) >> FRACTION_BITS,
            },
            Self::Divide | Self::FloorDivide if b == 0 || a_infinite => infinity,
            Self::Divide if b_infinite => 0,
            Self::Divide => {
                let size = divide(a.unsigned_abs(), b.unsigned_abs()) as i64;
                if (a < 0) == (b < 0) { size } else { -size }
            }
            Self::Modulo if b == 0 || a_infinite => 0,
            Self::FloorDivide | Self::Modulo => {
                let size = quotient(a.unsigned_abs(), b.unsigned_abs()) as i64;
                let floor =
                    if (a < 0) == (b < 0) { size } else { -size - i64::from(-size * b != a) };
                if self == Self::Modulo { a - floor * b } else { floor << FRACTION_BITS }
            }
            _ => return None,
        };
        Some(Wide(result).value())
    }
}

fn shift_left(value: i32, count: i32) -> i32 {
    match count {
        0..31 => value << count,
        -30..0 => (value & i32::MAX) >> -count,
        _ => 0,
    }
}

/// `a / b`, or 0 if `b` is. The CPU divides 32 bits eight times faster than software does 64.
#[inline(never)]
pub fn quotient(a: u64, b: u64) -> u64 {
    match (u32::try_from(a), u32::try_from(b)) {
        (Ok(a), Ok(b)) => a.checked_div(b).unwrap_or(0).into(),
        _ => a.checked_div(b).unwrap_or(0),
    }
}

/// `a / b` with 14 fractional bits, rounded.
fn divide(a: u64, b: u64) -> u64 {
    if b.is_multiple_of(Wide::ONE as u64) {
        let whole = b >> FRACTION_BITS;
        return quotient(a + whole / 2, whole);
    }
    let whole = quotient(a, b);
    (whole << FRACTION_BITS) + quotient(((a - whole * b) << FRACTION_BITS) + b / 2, b)
}

/// `-value`, or `None` unless it is a number.
pub fn negate(value: Value) -> Option<Value> {
    Operator::Subtract.apply(Value::integer(0), value)
}

/// Reads a numeral, with an optional sign and surrounding space. One too large is infinite.
pub fn parse(text: &[u8]) -> Option<Value> {
    let (negative, text) = split_sign(text.trim_ascii());
    let (radix, marker, text) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, b'p', rest),
        _ => (10, b'e', text),
    };
    // A hexadecimal exponent counts bits.
    let (base, places) = if radix == 16 { (2, 4) } else { (10, 1) };
    let (mut mantissa, mut exponent) = (0u64, 0i32);
    let (mut any_digit, mut is_fraction) = (false, false);
    for (index, &byte) in text.iter().enumerate() {
        if let Some(digit) = char::from(byte).to_digit(radix) {
            any_digit = true;
            if mantissa < 1 << 44 {
                mantissa = mantissa * u64::from(radix) + u64::from(digit);
            } else {
                exponent += places;
            }
            exponent -= if is_fraction { places } else { 0 };
        } else if byte == b'.' && !is_fraction {
            is_fraction = true;
        } else if byte.to_ascii_lowercase() == marker {
            exponent += parse_exponent(text.get(index + 1..)?)?;
            is_fraction = true;
            break;
        } else {
            return None;
        }
    }
    let mut size = mantissa << FRACTION_BITS;
    let mut divisor = 1u64;
    for _ in 0..exponent.unsigned_abs().min(99) {
        if exponent > 0 {
            size = size.min(Wide::INFINITY as u64) * base;
        } else if divisor < 1 << 59 {
            divisor *= base;
        } else {
            size = quotient(size, base);
        }
    }
    let size = quotient(size + divisor / 2, divisor).min(Wide::INFINITY as u64) as i64;
    let value = Wide(if negative { -size } else { size }).value();
    let whole = exact_integer(value).filter(|_| !is_fraction);
    any_digit.then_some(whole.map_or(value, Value::integer))
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn parse_exponent(text: &[u8]) -> Option<i32> {
    let (negative, digits) = split_sign(text);
    digits.first()?;
    let size = digits.iter().try_fold(0, |size, &byte| {
        Some((size * 10 + char::from(byte).to_digit(10)? as i32).min(999))
    })?;
    Some(if negative { -size } else { size })
}
