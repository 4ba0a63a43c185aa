//! The vector type, which holds three floats.

use greybox_bytecode::library::{self, Library};
use greybox_bytecode::number::Operator;
use greybox_bytecode::{Value, tag};
use greybox_float::{is_nan, order, to_fixed};

use crate::error::Result;
use crate::float::Float;
use crate::heap::{Kind, OWNER_FLAG};
use crate::machine::Machine;

/// The x, y and z of a Lua `Vector3`.
pub type Vector = [f32; 3];

pub(crate) const VECTOR_BYTES: u32 = 16;
pub(crate) const NEW: Value = Library::Vector.function(library::Vector::New as u8);

/// Parts are equal if the engine cannot tell them apart, so that a vector that comes back from
/// the engine equals the one that went in.
#[inline(never)]
pub(crate) fn are_equal(a: Vector, b: Vector) -> bool {
    a.into_iter().zip(b).all(|(a, b)| {
        (order(a) == order(b) && !is_nan(a))
            || to_fixed(a).is_some_and(|step| to_fixed(b) == Some(step))
    })
}

impl Machine {
    #[inline(always)]
    pub(crate) fn vector(&self, value: Value) -> Option<Vector> {
        (value.tag() == tag::VECTOR).then(|| self.memory.read(value.payload() + 4))
    }

    #[inline(always)]
    pub(crate) fn vector_in_place(&self, value: Value) -> Option<&Vector> {
        // SAFETY: only a `&mut` machine changes or frees a vector.
        (value.tag() == tag::VECTOR)
            .then(|| unsafe { &self.memory.slice(value.payload() + 4, 1)[0] })
    }

    #[inline(always)]
    pub(crate) fn make_vector(&mut self, vector: Vector) -> Result<Value> {
        let block = self.allocate(Kind::Bytes, VECTOR_BYTES)?;
        self.memory.write(block + 4, vector);
        Ok(Value::tagged(tag::VECTOR, block))
    }

    /// The address of the part that `key` names.
    pub(crate) fn axis(vector: Value, key: Value) -> Option<u32> {
        let axis = key.as_name().filter(|name| name.0 < 3)?;
        Some(vector.payload() + 4 + u32::from(axis.0) * 4)
    }

    /// A number as a vector's part.
    #[inline(never)]
    pub(crate) fn as_part(&mut self, value: Value) -> Result<f32> {
        match self.number(value) {
            Some(number) => Ok(number.float()),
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
    ) -> Option<Vector> {
        let spread = |value| Some([self.number(value)?.float(); 3]);
        let (mut left, right) = match (operator, self.vector(a), self.vector(b)) {
            (_, Some(left), Some(right)) => (left, right),
            (Operator::Multiply | Operator::Divide, Some(left), _) => (left, spread(b)?),
            (Operator::Multiply, _, Some(right)) => (right, spread(a)?),
            _ => return None,
        };
        for (part, other) in left.iter_mut().zip(right) {
            let (own, other) = (Float(*part), Float(other));
            Float(*part) = match operator {
                Operator::Add => own + other,
                Operator::Subtract => own - other,
                Operator::Multiply => own * other,
                Operator::Divide => own / other,
                _ => return None,
            };
        }
        Some(left)
    }
}
