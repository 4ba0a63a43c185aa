//! Numbers as values. The few that fit no word are boxed, in the program or in the heap.

use greybox_bytecode::{Number, Value, number, tag};

use crate::error::Result;
use crate::heap::Kind;
use crate::machine::Machine;

const BOX_BYTES: u32 = 12;

impl Machine {
    /// `None` for a value of any other type.
    #[inline(never)]
    pub(crate) fn number(&self, value: Value) -> Option<Number> {
        let words = match value.tag() {
            _ if value.bits() & 3 != 3 => return value.as_number(),
            tag::NUMBER => self.memory.read(value.payload() + 4),
            tag::CONSTANT => {
                *self.program.section(self.program.header.constants).get(value.payload() as usize)?
            }
            _ => return None,
        };
        Some(Number::from_words(words))
    }

    /// The number that a value is or spells.
    #[inline(never)]
    pub(crate) fn as_number(&mut self, value: Value) -> Option<Number> {
        if !value.is_string() {
            return self.number(value);
        }
        let text = self.text_of(value);
        let (number, length) = (number::parse(text), text.len() as u32);
        self.burn(1000 + length * 40);
        number
    }

    #[inline(always)]
    pub(crate) fn make_number(&mut self, number: Number) -> Result<Value> {
        Value::number(number).map_or_else(|| self.make_box(number), Ok)
    }

    #[inline(never)]
    pub(crate) fn make_integer(&mut self, whole: i32) -> Result<Value> {
        self.make_number(Number::Integer(whole))
    }

    #[inline(never)]
    pub(crate) fn make_float(&mut self, x: f32) -> Result<Value> {
        self.make_number(Number::Float(x))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn make_box(&mut self, number: Number) -> Result<Value> {
        let block = self.allocate(Kind::Bytes, BOX_BYTES)?;
        self.memory.write(block + 4, number.to_words());
        Ok(Value::tagged(tag::NUMBER, block))
    }

    /// Ends a native with a number.
    #[inline(never)]
    pub(crate) fn give_number(&mut self, number: Number) -> Result<u32> {
        let value = self.make_number(number)?;
        self.give(value)
    }
}
