//! `string.format`.

use greybox_bytecode::{Number, Value};
use greybox_float::decimal::{self, Format, Style};
use greybox_float::{is_finite, is_nan, is_zero, scale, split};

use super::numerals::{Numeral, name_of};
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;

#[derive(Default)]
struct Specification {
    left: bool,
    zeros: bool,
    alternate: bool,
    /// What stands before a number that is not negative.
    plus: &'static [u8],
    width: u32,
    precision: Option<u32>,
}

/// Appends the formatted text to the buffer.
#[inline(never)]
pub(crate) fn format(vm: &mut Machine, host: &mut dyn Host, mut template: &[u8]) -> Result<()> {
    let mut argument = 0;
    loop {
        template = match template {
            [] => return Ok(()),
            [b'%', b'%', rest @ ..] => vm.append(b"%").map(|()| rest)?,
            [b'%', rest @ ..] => {
                let (specification, rest) = parse(rest);
                let (&conversion, rest) = rest.split_first().unwrap_or((&0, rest));
                argument += 1;
                if argument >= vm.argument_count {
                    return Err(vm.bad_argument(argument, "no value", &[]));
                }
                convert(vm, host, specification, conversion, argument)?;
                rest
            }
            _ => {
                let plain = template.iter().take_while(|&&byte| byte != b'%').count();
                let (text, rest) = template.split_at_checked(plain).unwrap_or_default();
                vm.append(text).map(|()| rest)?
            }
        };
    }
}

fn parse(mut text: &[u8]) -> (Specification, &[u8]) {
    let mut specification = Specification::default();
    while let [flag, rest @ ..] = text {
        match flag {
            b'-' => specification.left = true,
            b'0' => specification.zeros = true,
            b'#' => specification.alternate = true,
            b'+' => specification.plus = b"+",
            b' ' if specification.plus.is_empty() => specification.plus = b" ",
            _ => break,
        }
        text = rest;
    }
    (specification.width, text) = two_digits(text);
    if let [b'.', rest @ ..] = text {
        let (precision, rest) = two_digits(rest);
        (specification.precision, text) = (Some(precision), rest);
    }
    (specification, text)
}

#[inline(never)]
fn two_digits(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [a @ b'0'..=b'9', b @ b'0'..=b'9', rest @ ..] => {
            (((a - b'0') * 10 + (b - b'0')).into(), rest)
        }
        [a @ b'0'..=b'9', rest @ ..] => ((a - b'0').into(), rest),
        _ => (0, text),
    }
}

#[inline(never)]
fn repeat(vm: &mut Machine, byte: u8, count: u32) -> Result<()> {
    (0..count).try_for_each(|_| vm.append(&[byte]))
}

fn convert(
    vm: &mut Machine,
    host: &mut dyn Host,
    mut specification: Specification,
    conversion: u8,
    argument: u32,
) -> Result<()> {
    let start = vm.text_length;
    // Where padding with zeros goes: after the sign.
    let mut digits_start = None;
    match conversion {
        b'c' => vm.integer_argument(argument).and_then(|code| vm.append(&[code as u8]))?,
        b's' => {
            vm.append_value(host, vm.argument(argument))?;
            vm.text_length = vm.text_length.min(start + specification.precision.unwrap_or(1 << 30));
        }
        b'p' => match vm.argument(argument) {
            Value::NIL | Value::TRUE | Value::FALSE => vm.append(b"(null)")?,
            value if vm.number(value).is_some() => vm.append(b"(null)")?,
            value => vm.append_identity(value)?,
        },
        b'q' => quote(vm, argument)?,
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
            let integer = vm.integer_argument(argument)?;
            let (radix, size, prefix): (_, _, &[u8]) = match conversion {
                b'd' | b'i' if integer < 0 => (10, integer.unsigned_abs(), b"-"),
                b'd' | b'i' => (10, integer as u32, specification.plus),
                b'u' => (10, integer as u32, b""),
                b'o' => (8, integer as u32, b"0"),
                _ => (16, integer as u32, b"0x"),
            };
            if radix == 10 || (specification.alternate && size != 0) {
                vm.append(prefix)?;
            }
            digits_start = Some(vm.text_length).filter(|_| specification.precision.is_none());
            let numeral = Numeral::unsigned(size, radix, 0);
            let digits = specification.precision.unwrap_or(1);
            repeat(vm, b'0', digits.saturating_sub(numeral.bytes().len() as u32))?;
            vm.append(numeral.bytes())?;
        }
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            let (x, letter) = (vm.float_argument(argument)?, conversion.to_ascii_lowercase());
            vm.append(if x.is_sign_negative() { b"-" } else { specification.plus })?;
            if !is_finite(x) {
                vm.append(name_of(x))?;
            } else if letter == b'a' {
                digits_start = Some(vm.text_length + 2);
                hexadecimal(vm, &specification, x)?;
            } else {
                digits_start = Some(vm.text_length);
                decimal(vm, &specification, letter, x)?;
            }
        }
        _ => return Err(vm.fail("invalid conversion in format string", &[])),
    }
    specification.zeros &= !specification.left && digits_start.is_some();
    let (end, padding) =
        (vm.text_length, specification.width.saturating_sub(vm.text_length - start));
    repeat(vm, b' ', padding)?;
    let (gap, filler) = match digits_start {
        _ if specification.left => (end, b' '),
        Some(digits_start) if specification.zeros => (digits_start, b'0'),
        _ => (start, b' '),
    };
    let buffer = vm.roots.text.payload() + 4;
    for offset in (start..end + padding).rev() {
        let byte: u8 = match offset.checked_sub(gap) {
            None => vm.memory.read(buffer + offset),
            Some(into) if into < padding => filler,
            Some(_) => vm.memory.read(buffer + offset - padding),
        };
        let upper = conversion.is_ascii_uppercase();
        vm.memory.write(buffer + offset, if upper { byte.to_ascii_uppercase() } else { byte });
    }
    Ok(())
}

#[inline(never)]
fn decimal(vm: &mut Machine, specification: &Specification, letter: u8, x: f32) -> Result<()> {
    let style = match letter {
        b'e' => Style::Scientific,
        b'f' => Style::Plain,
        _ => Style::General,
    };
    let precision = specification.precision.unwrap_or(6) as u8;
    // Room for 39 digits, the point and 99 more.
    let (mut text, mut length) = ([0; 140], 0);
    decimal::write(
        x,
        Format { style, precision, keeps_point: specification.alternate },
        &mut |it| {
            text[length % 140] = it;
            length += 1;
        },
    );
    vm.burn(1000);
    vm.append(text.get(..length).unwrap_or_default())
}

/// The magnitude of a finite float, as `%a` writes it.
#[inline(never)]
fn hexadecimal(vm: &mut Machine, specification: &Specification, x: f32) -> Result<()> {
    let (half, exponent) = split(x);
    let (mut bits, exponent) = match is_zero(x) {
        true => (0, 0),
        false => (scale(half, 1).to_bits() << 9 >> 8 | 1 << 24, exponent - 1),
    };
    let needed = (0..6).find(|places| bits << (8 + places * 4) == 0).unwrap_or(6);
    let places = specification.precision.unwrap_or(needed);
    if places < 6 {
        let dropped = 24 - places * 4;
        bits += (1 << (dropped - 1)) - 1 + (bits >> dropped & 1);
    }
    vm.append(&[b'0', b'x', b'0' + (bits >> 24) as u8])?;
    vm.append(if places > 0 || specification.alternate { b"." } else { b"" })?;
    let digits = Numeral::unsigned(bits & 0x00ff_ffff, 16, 6);
    vm.append(digits.bytes().get(..places as usize).unwrap_or(digits.bytes()))?;
    repeat(vm, b'0', places.saturating_sub(6))?;
    vm.append(if exponent < 0 { b"p-" } else { b"p+" })?;
    vm.append(Numeral::unsigned(exponent.unsigned_abs(), 10, 1).bytes())
}

/// A numeral that reads back as exactly this number.
fn quote_number(vm: &mut Machine, number: Number) -> Result<()> {
    match number {
        Number::Integer(i32::MIN) => vm.append(b"0x80000000"),
        Number::Integer(_) => vm.append(Numeral::of(number).bytes()),
        Number::Float(x) if is_nan(x) => vm.append(b"(0/0)"),
        Number::Float(x) => {
            vm.append(if x.is_sign_negative() { b"-" } else { b"" })?;
            if is_finite(x) {
                hexadecimal(vm, &Specification::default(), x)
            } else {
                vm.append(b"1e9999")
            }
        }
    }
}

fn quote(vm: &mut Machine, argument: u32) -> Result<()> {
    let value = vm.argument(argument);
    if let Some(number) = vm.number(value) {
        return quote_number(vm, number);
    }
    if !value.is_string() {
        return match value {
            Value::NIL | Value::TRUE | Value::FALSE => vm.append_plainly(value),
            _ => Err(vm.bad_argument(argument, "value has no literal form", &[])),
        };
    }
    // SAFETY: the string is an argument of the running native.
    let text = unsafe { vm.lasting_text_of(value) };
    vm.append(b"\"")?;
    for (index, &byte) in text.iter().enumerate() {
        match byte {
            b'"' | b'\\' | b'\n' => vm.append(&[b'\\', byte])?,
            _ if byte.is_ascii_control() => {
                let digits =
                    if text.get(index + 1).is_some_and(u8::is_ascii_digit) { 3 } else { 1 };
                vm.append(b"\\")?;
                vm.append(Numeral::unsigned(byte.into(), 10, digits).bytes())?;
            }
            _ => vm.append(&[byte])?,
        }
    }
    vm.append(b"\"")
}
