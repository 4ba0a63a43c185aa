//! `string.format`.

use greybox_bytecode::Value;
use greybox_bytecode::number::{FRACTION_BITS, Wide};

use super::numerals::{Numeral, shortest_fraction};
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
        b'q' => quote(vm, argument)?,
        b'd' | b'i' | b'o' | b'x' | b'X' => {
            let integer = vm.integer_argument(argument)?;
            let (radix, size, prefix): (_, _, &[u8]) = match conversion {
                b'd' | b'i' if integer < 0 => (10, integer.unsigned_abs(), b"-"),
                b'd' | b'i' => (10, integer as u32, specification.plus),
                b'o' => (8, (integer & i32::MAX) as u32, b"0"),
                _ => (16, (integer & i32::MAX) as u32, b"0x"),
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
        b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            let number = Wide::of(vm.number_argument(argument)?).unwrap_or(Wide(0));
            vm.append(if number.0 < 0 { b"-" } else { specification.plus })?;
            if number.is_infinite() {
                vm.append(b"inf")?;
            } else {
                digits_start = Some(vm.text_length);
                real(vm, &specification, conversion.to_ascii_lowercase(), number.0.unsigned_abs())?;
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

/// A number's decimal digits: 11 before the point and 14 after it hold any number exactly.
struct Decimal([u8; 25]);

impl Decimal {
    const POINT: i32 = 11;

    fn new(size: u64, shortest: bool) -> Self {
        let mut decimal = Self([0; _]);
        let mut fraction = size as u32 % (1 << FRACTION_BITS);
        decimal.put((size >> FRACTION_BITS) as u32, Self::POINT);
        if shortest {
            let (digits, places) = shortest_fraction(fraction);
            decimal.put(digits, Self::POINT + places);
        } else {
            for digit in &mut decimal.0[Self::POINT as usize..] {
                *digit = ((fraction * 10) >> FRACTION_BITS) as u8;
                fraction = fraction * 10 % (1 << FRACTION_BITS);
            }
        }
        decimal
    }

    /// Adds `number`, with its last digit just before place `end`.
    #[inline(never)]
    fn put(&mut self, mut number: u32, end: i32) {
        for digit in self.0.iter_mut().take(end as usize).rev() {
            number += u32::from(*digit);
            (*digit, number) = ((number % 10) as u8, number / 10);
        }
    }

    fn digit(&self, place: i32) -> u8 {
        self.0.get(place as usize).copied().unwrap_or(0)
    }

    /// The place of the first digit that is not 0; for zero, that of the units.
    #[inline(never)]
    fn first(&self) -> i32 {
        self.0.iter().position(|&digit| digit != 0).map_or(Self::POINT - 1, |place| place as i32)
    }

    /// Rounds to the places before `end`, with ties to even.
    fn round(&mut self, end: i32) {
        let beyond_half = self.0.iter().skip(end as usize + 1).any(|&digit| digit != 0);
        let breaks_tie = beyond_half || self.digit(end - 1) % 2 == 1;
        if self.digit(end) + u8::from(breaks_tie) > 5 {
            self.put(1, end);
        }
    }
}

#[inline(never)]
fn real(vm: &mut Machine, specification: &Specification, style: u8, size: u64) -> Result<()> {
    let precision = specification.precision.unwrap_or(6) as i32;
    let mut decimal = Decimal::new(size, style == b'g');
    let significant = if style == b'e' { precision + 1 } else { precision.max(1) };
    decimal.round(if style == b'f' {
        Decimal::POINT + precision
    } else {
        decimal.first() + significant
    });
    let first = decimal.first();
    let exponent = Decimal::POINT - 1 - first;
    let scientific = style == b'e' || (style == b'g' && !(-4..significant).contains(&exponent));
    let point = if scientific { first + 1 } else { Decimal::POINT };
    let mut end = if style == b'f' { point + precision } else { first + significant };
    while style == b'g' && !specification.alternate && end > point && decimal.digit(end - 1) == 0 {
        end -= 1;
    }
    for place in first.min(point - 1)..end {
        vm.append(&[b'0' + decimal.digit(place)])?;
        if place + 1 == point && (end > point || specification.alternate) {
            vm.append(b".")?;
        }
    }
    if scientific {
        vm.append(if exponent < 0 { b"e-" } else { b"e+" })?;
        vm.append(Numeral::unsigned(exponent.unsigned_abs(), 10, 2).bytes())?;
    }
    Ok(())
}

fn quote(vm: &mut Machine, argument: u32) -> Result<()> {
    let value = vm.argument(argument);
    if !value.is_string() {
        return match value {
            Value::NIL | Value::TRUE | Value::FALSE => vm.append_plainly(value),
            _ if value.is_number() => vm.append_plainly(value),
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
