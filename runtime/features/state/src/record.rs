//! A script's values as bytes, which outlive its heap: in the game state, and in saves.
//!
//! Cards hold this format, so a tag keeps its meaning for good.

use greybox_float::{divide, from_integer, scale};

/// The bytes before a table's pairs.
pub const TABLE_OVERHEAD: usize = 3;

const FALSE: u8 = 1;
const TRUE: u8 = 2;
const SHORT: u8 = 3;
const LONG: u8 = 4;
/// These two hold 16.16 fixed point. They are in saves of the first format, and are never written.
const FRACTION: u8 = 5;
const FIXED_VECTOR: u8 = 6;
/// These two are followed by their length in bytes, in 16 bits.
const TEXT: u8 = 7;
const TABLE: u8 = 8;
const FLOAT: u8 = 9;
const VECTOR: u8 = 10;
/// Has an integer from 0 to 127 in its other bits.
const TINY: u8 = 0x80;

/// A Lua value that can be stored, borrowing from the bytes that hold it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Takes no bytes: a table leaves it out.
    Nil,
    /// Takes one byte.
    Bool(bool),
    /// Takes one, three or five bytes, by its size.
    Integer(i32),
    /// Takes five bytes.
    Float(f32),
    /// A `Vector3`, which takes 13 bytes.
    Vector([f32; 3]),
    /// A string of any bytes, which takes three more than its length.
    Text(&'a [u8]),
    /// Takes three bytes more than its pairs.
    Table(Pairs<'a>),
}

/// Keys and values, in turn. The iterator ends early at bytes that are not values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairs<'a>(pub &'a [u8]);

impl<'a> Iterator for Pairs<'a> {
    type Item = (Value<'a>, Value<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((read(&mut self.0)?, read(&mut self.0)?))
    }
}

/// Takes a value off the front of `bytes`.
#[inline(never)]
pub fn read<'a>(bytes: &mut &'a [u8]) -> Option<Value<'a>> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    let long = |bytes: &mut &[u8]| take(bytes).map(i32::from_le_bytes);
    Some(match *bytes.split_off_first()? {
        tag @ TINY.. => Value::Integer((tag - TINY).into()),
        tag @ (FALSE | TRUE) => Value::Bool(tag == TRUE),
        SHORT => Value::Integer(i16::from_le_bytes(take(bytes)?).into()),
        LONG => Value::Integer(long(bytes)?),
        tag @ (FLOAT | FRACTION) => Value::Float(read_float(long(bytes)?, tag == FRACTION)),
        tag @ (VECTOR | FIXED_VECTOR) => {
            let parts = [long(bytes)?, long(bytes)?, long(bytes)?];
            Value::Vector(parts.map(|bits| read_float(bits, tag == FIXED_VECTOR)))
        }
        tag @ (TEXT | TABLE) => {
            let length = u16::from_le_bytes(take(bytes)?);
            let body = bytes.split_off(..usize::from(length))?;
            if tag == TEXT { Value::Text(body) } else { Value::Table(Pairs(body)) }
        }
        _ => return None,
    })
}

/// A fixed-point number had 14 bits after the point when a script saw it, and printed as the
/// shortest decimal with those bits. It becomes that decimal, so that a saved 0.1 is still 0.1.
#[inline(never)]
fn read_float(bits: i32, is_fixed_point: bool) -> f32 {
    if !is_fixed_point {
        return f32::from_bits(bits as u32);
    }
    let fraction = (bits.unsigned_abs() & 0xffff) as i32;
    let decimal = [10, 100, 1000, 10_000].into_iter().find_map(|unit| {
        let digits = (fraction * unit + 0x8000) >> 16;
        let error = (digits << 16).abs_diff(fraction * unit);
        let whole = (bits.unsigned_abs() >> 16) as i32 * unit + digits;
        (error <= 2 * unit as u32)
            .then(|| divide(from_integer(whole * bits.signum()), from_integer(unit)))
    });
    // Halves, quarters and the like are exact as they are.
    decimal.filter(|_| bits & 0xff != 0).unwrap_or_else(|| scale(from_integer(bits), -16))
}

/// The bytes that the first value takes. It is much quicker than [`read`].
#[inline(always)]
pub(crate) fn first_length(bytes: &[u8]) -> Option<usize> {
    Some(match *bytes.first()? {
        TEXT | TABLE => {
            let length = u16::from_le_bytes([*bytes.get(1)?, *bytes.get(2)?]);
            TABLE_OVERHEAD + usize::from(length)
        }
        TINY.. | FALSE | TRUE => 1,
        SHORT => 3,
        LONG | FLOAT | FRACTION => 5,
        VECTOR | FIXED_VECTOR => 13,
        _ => return None,
    })
}

/// There is no room for the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full;

/// Encodes values one after another into a buffer.
pub struct Writer<'a> {
    /// Shorter than 64 KiB.
    buffer: &'a mut [u8],
    length: usize,
}

/// Where a table's pairs start.
pub(crate) struct OpenTable(usize);

impl<'a> Writer<'a> {
    /// Writes from the start of `buffer`, which must be shorter than 64 KiB.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    /// The bytes that have been written.
    pub fn finish(self) -> &'a [u8] {
        &self.buffer[..self.length]
    }

    /// If there is no room, a part of the value may have been written.
    #[inline(never)]
    pub fn write(&mut self, value: Value) -> Result<(), Full> {
        match value {
            Value::Nil => Ok(()),
            Value::Bool(on) => self.put(if on { TRUE } else { FALSE }, &[]),
            Value::Integer(tiny @ 0..=127) => self.put(TINY + tiny as u8, &[]),
            Value::Integer(whole) => match i16::try_from(whole) {
                Ok(short) => self.put(SHORT, &short.to_le_bytes()),
                Err(_) => self.put(LONG, &whole.to_le_bytes()),
            },
            Value::Float(x) => self.put(FLOAT, &x.to_le_bytes()),
            Value::Vector(vector) => self.put(VECTOR, vector.map(f32::to_le_bytes).as_flattened()),
            Value::Text(body) | Value::Table(Pairs(body)) => {
                let tag = if matches!(value, Value::Text(_)) { TEXT } else { TABLE };
                self.put(tag, &(body.len() as u16).to_le_bytes())?;
                self.append(body)
            }
        }
    }

    /// What is written until [`Self::close`] is the table's keys and values.
    pub(crate) fn open_table(&mut self) -> Result<OpenTable, Full> {
        self.write(Value::Table(Pairs(&[])))?;
        Ok(OpenTable(self.length))
    }

    pub(crate) fn close(&mut self, OpenTable(start): OpenTable) {
        self.buffer[start - 2..start]
            .copy_from_slice(&((self.length - start) as u16).to_le_bytes());
    }

    fn put(&mut self, tag: u8, bytes: &[u8]) -> Result<(), Full> {
        self.append(&[tag])?;
        self.append(bytes)
    }

    #[inline(never)]
    fn append(&mut self, bytes: &[u8]) -> Result<(), Full> {
        let end = self.length + bytes.len();
        self.buffer.get_mut(self.length..end).ok_or(Full)?.copy_from_slice(bytes);
        self.length = end;
        Ok(())
    }
}
