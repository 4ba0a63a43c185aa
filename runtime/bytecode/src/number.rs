//! Lua's arithmetic and numerals, the same for the compiler and the VM.

use core::cmp::Ordering;

use greybox_float::{self as float, Rounding};

/// A Lua number, as in a Lua that is built for 32 bits. `==` tells 1 from 1.0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// It wraps.
    Integer(i32),
    /// In IEEE single precision.
    Float(f32),
}

impl Number {
    /// The nearest float.
    #[inline]
    pub fn float(self) -> f32 {
        match self {
            Self::Integer(whole) => float::from_integer(whole),
            Self::Float(x) => x,
        }
    }

    /// `None` if it does not fit an integer.
    #[inline]
    pub fn integer(self, rounding: Rounding) -> Option<i32> {
        match self {
            Self::Integer(whole) => Some(whole),
            Self::Float(x) => float::to_integer(x, rounding),
        }
    }

    /// An integer if it has an integer's value, since 2.0 and 2 are the same key of a table.
    #[inline]
    pub fn simplest(self) -> Self {
        self.integer(Rounding::Exact).map_or(self, Self::Integer)
    }

    /// `-self`.
    pub fn negated(self) -> Self {
        match self {
            Self::Integer(whole) => Self::Integer(whole.wrapping_neg()),
            Self::Float(x) => Self::Float(-x),
        }
    }

    /// By their exact values. A NaN has no order.
    #[inline(never)]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            (Self::Float(x), _) | (_, Self::Float(x)) if float::is_nan(x) => None,
            (Self::Float(a), Self::Float(b)) => Some(float::order(a).cmp(&float::order(b))),
            (Self::Float(_), _) => other.compare(self).map(Ordering::reverse),
            // Rounding keeps the order, so only a tie needs a closer look.
            (Self::Integer(a), Self::Float(b)) => {
                Some(float::order(float::from_integer(a)).cmp(&float::order(b)).then_with(|| {
                    float::to_integer(b, Rounding::Exact).map_or(Ordering::Less, |b| a.cmp(&b))
                }))
            }
        }
    }

    /// As programs and the heap hold it: 1 for a float or 0 for an integer, and then its bits.
    pub const fn to_words(self) -> [u32; 2] {
        match self {
            Self::Integer(whole) => [0, whole as u32],
            Self::Float(x) => [1, x.to_bits()],
        }
    }

    /// The reverse of [`Self::to_words`].
    pub const fn from_words([kind, bits]: [u32; 2]) -> Self {
        if kind == 0 { Self::Integer(bits as i32) } else { Self::Float(f32::from_bits(bits)) }
    }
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
    /// `a / b`, which gives a float even of two integers.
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

    /// `None` for an integer division by zero, and for a bitwise operand that is not whole.
    #[inline(never)]
    pub fn apply(self, a: Number, b: Number) -> Option<Number> {
        let (a, b) = match (a, b) {
            _ if self >= Self::BitAnd => (a.integer(Rounding::Exact)?, b.integer(Rounding::Exact)?),
            (Number::Integer(a), Number::Integer(b))
                if !matches!(self, Self::Divide | Self::Power) =>
            {
                (a, b)
            }
            _ => return Some(Number::Float(self.on_floats(a.float(), b.float()))),
        };
        Some(Number::Integer(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::FloorDivide | Self::Modulo if b == 0 => return None,
            Self::FloorDivide | Self::Modulo => {
                let (quotient, rest) = (a.wrapping_div(b), a.wrapping_rem(b));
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
            _ => shift_left(a, b.saturating_neg()),
        }))
    }

    /// For the operators that are not bitwise.
    #[inline(never)]
    pub fn on_floats(self, a: f32, b: f32) -> f32 {
        let result = match self {
            Self::Add => float::add(a, b),
            Self::Subtract => float::add(a, -b),
            Self::Multiply => float::multiply(a, b),
            Self::Divide => float::divide(a, b),
            Self::FloorDivide => float::floor(float::divide(a, b)),
            Self::Modulo => match float::remainder(a, b) {
                rest if float::is_zero(rest) || rest.is_sign_negative() == b.is_sign_negative() => {
                    rest
                }
                rest => float::add(rest, b),
            },
            _ if b.to_bits() == 2f32.to_bits() => float::multiply(a, a),
            _ => float::power(a, b),
        };
        if float::is_nan(result) { float::first_nan(a, b) } else { result }
    }
}

fn shift_left(value: i32, count: i32) -> i32 {
    match count {
        0..32 => value << count,
        -31..0 => (value as u32 >> -count) as i32,
        _ => 0,
    }
}

/// Reads a numeral, with an optional sign and surrounding space. As in Lua, a decimal integer that
/// is too large becomes a float, and a hexadecimal one wraps.
#[inline(never)]
pub fn parse(mut text: &[u8]) -> Option<Number> {
    while let [b' ' | b'\t'..=b'\r', rest @ ..] | [rest @ .., b' ' | b'\t'..=b'\r'] = text {
        text = rest;
    }
    let (is_negative, text) = match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    };
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        _ => (10, text),
    };
    let most = i32::MAX as u64 + u64::from(is_negative);
    let whole = digits.iter().try_fold(0u32, |size, &byte| {
        let size =
            u64::from(size) * u64::from(radix) + u64::from(char::from(byte).to_digit(radix)?);
        (radix == 16 || size <= most).then_some(size as u32)
    });
    let size = match whole.filter(|_| !digits.is_empty()) {
        Some(whole) => Number::Integer(whole as i32),
        None => Number::Float(float::parse(digits, radix)?),
    };
    Some(if is_negative { size.negated() } else { size })
}
