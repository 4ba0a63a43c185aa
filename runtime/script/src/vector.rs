//! The vector type. Its parts keep all 16 of the engine's fractional bits, and saturate.

use greybox_bytecode::library::{self, Library};
use greybox_bytecode::number::{Operator, Wide, quotient};
use greybox_bytecode::{Value, tag};
use greybox_console::Fixed;

use crate::error::Result;
use crate::heap::{Kind, OWNER_FLAG};
use crate::machine::Machine;

/// The x, y and z of a Lua `Vector3`.
pub type Vector = [Fixed; 3];
/// A vector's bits.
pub(crate) type Parts = [i32; 3];

pub(crate) const VECTOR_BYTES: u32 = 16;
pub(crate) const NEW: Value = Library::Vector.function(library::Vector::New as u8);

#[inline(never)]
pub(crate) fn saturate(wide: i64) -> i32 {
    wide.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

#[inline(never)]
pub(crate) fn multiply(a: i32, b: i32) -> i32 {
    saturate((i64::from(a) * i64::from(b) + 0x8000) >> 16)
}

/// `a / b`, where both have 16 fractional bits.
#[inline(never)]
pub(crate) fn divide(a: i64, b: i64) -> i32 {
    let (above, below) = (a.unsigned_abs() << 16, b.unsigned_abs());
    let size = if b == 0 { above << 15 } else { quotient(above + below / 2, below) } as i64;
    saturate(if (a < 0) == (b < 0) { size } else { -size })
}

impl Machine {
    #[inline(always)]
    pub(crate) fn vector(&self, value: Value) -> Option<Vector> {
        self.parts(value).map(|parts| parts.map(Fixed::from_bits))
    }

    #[inline(always)]
    pub(crate) fn parts(&self, value: Value) -> Option<Parts> {
        (value.tag() == tag::VECTOR).then(|| self.memory.read(value.payload() + 4))
    }

    #[inline(always)]
    pub(crate) fn make_vector(&mut self, parts: Parts) -> Result<Value> {
        let block = self.allocate(Kind::Bytes, VECTOR_BYTES)?;
        self.memory.write(block + 4, parts);
        Ok(Value::tagged(tag::VECTOR, block))
    }

    /// The address of the part that `key` names.
    pub(crate) fn axis(vector: Value, key: Value) -> Option<u32> {
        let axis = key.as_name().filter(|name| name.0 < 3)?;
        Some(vector.payload() + 4 + u32::from(axis.0) * 4)
    }

    /// A number as a vector's part.
    #[inline(never)]
    pub(crate) fn as_part(&mut self, value: Value) -> Result<i32> {
        match value.as_fixed() {
            Some(part) => Ok(part.to_bits()),
            None if value.is_number() => {
                Err(self.fail("{} is out of range for a vector, which holds up to 32767", &[value]))
            }
            None => Err(self.fail("a vector holds numbers, got {}", &[Self::type_name(value)])),
        }
    }

    /// Makes changing this copy of an object's field an error, since no write-back will follow.
    pub(crate) fn freeze(&mut self, vector: Value) {
        self.memory.write(vector.payload(), self.memory.word(vector.payload()) | OWNER_FLAG);
    }

    pub(crate) fn set_axis(&mut self, vector: Value, key: Value, value: Value) -> Result<()> {
        let Some(address) = Self::axis(vector, key) else {
            return Err(self.fail("a vector has no field '{}', only x, y and z", &[key]));
        };
        if self.memory.word(vector.payload()) & OWNER_FLAG != 0 {
            let message =
                "this vector is a copy of an object's field: change its :Copy() and assign that";
            return Err(self.fail(message, &[]));
        }
        self.as_part(value).map(|part| self.memory.write(address, part))
    }

    /// `None` if the operator is not defined for these operands.
    #[inline(never)]
    pub(crate) fn vector_arithmetic(
        &self,
        operator: Operator,
        a: Value,
        b: Value,
    ) -> Option<Parts> {
        let (left, right) = (self.parts(a), self.parts(b));
        let mut parts = left.or(right)?;
        let scalar = if left.is_some() { b } else { a };
        let whole = scalar.as_integer();
        let scalar = if left.is_some() && right.is_some() { 0 } else { Wide::of(scalar)?.0 << 2 };
        for (axis, part) in parts.iter_mut().enumerate() {
            let other = left.and(right).map(|right| right[axis]);
            *part = match (operator, other, whole) {
                (Operator::Add, Some(other), _) => part.saturating_add(other),
                (Operator::Subtract, Some(other), _) => part.saturating_sub(other),
                (Operator::Multiply, _, Some(whole)) => {
                    saturate(i64::from(*part) * i64::from(whole))
                }
                (Operator::Multiply, ..) => {
                    multiply(*part, other.unwrap_or_else(|| saturate(scalar)))
                }
                (Operator::Divide, ..) if left.is_some() => {
                    divide((*part).into(), other.map_or(scalar, i64::from))
                }
                _ => return None,
            };
        }
        Some(parts)
    }
}
