//! Writing a float as C's `printf` does, with exact digits.

use crate::is_zero;
use crate::precise::Precise;

/// How a number is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `%f`: the precision counts the digits after the point.
    Plain,
    /// `%e`: one digit, as many more as the precision, and an exponent.
    Scientific,
    /// `%g`: whichever suits the number, without zeros at the end. The precision counts all digits.
    General,
}

/// A conversion of `printf`, less its sign and width.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The conversion's letter.
    pub style: Style,
    /// See [`Style`].
    pub precision: u8,
    /// The `#` flag, which keeps the point, and the zeros at the end.
    pub keeps_point: bool,
}

const GROUP: u32 = 10_000;
/// The places before the point. Floats need 39 of them, and 149 after it.
const POINT: i32 = 44;

/// A number's digits, in groups of four. Only those from `first` up to `end` can be other than 0.
struct Digits {
    groups: [u16; 49],
    first: usize,
    end: usize,
}

impl Digits {
    fn of(x: f32) -> Self {
        let units = POINT as usize / 4;
        let mut digits = Self { groups: [0; _], first: units - 1, end: units };
        if is_zero(x) {
            return digits;
        }
        let Precise { mut mantissa, exponent } = Precise::of(x);
        let mut bits = exponent - 31;
        while mantissa % 2 == 0 {
            (mantissa, bits) = (mantissa / 2, bits + 1);
        }
        digits.carry(units, 1, mantissa);
        while bits > 0 {
            digits.carry(units, 1 << bits.min(16), 0);
            bits -= bits.min(16);
        }
        while bits < 0 {
            digits.halve((-bits).min(16) as u32);
            bits += (-bits).min(16);
        }
        digits
    }

    /// Multiplies the groups before `end` by `factor`, and adds `carry` to them.
    #[inline(never)]
    fn carry(&mut self, end: usize, factor: u32, mut carry: u32) {
        for (index, group) in self.groups.iter_mut().enumerate().take(end).rev() {
            if index < self.first && carry == 0 {
                break;
            }
            let sum = u32::from(*group) * factor + carry;
            (*group, carry) = ((sum % GROUP) as u16, sum / GROUP);
            self.first = self.first.min(index);
        }
    }

    fn halve(&mut self, times: u32) {
        let mut rest = 0;
        for (index, group) in self.groups.iter_mut().enumerate().skip(self.first) {
            if index >= self.end && rest == 0 {
                break;
            }
            let sum = rest * GROUP + u32::from(*group);
            (*group, rest) = ((sum >> times) as u16, sum & ((1 << times) - 1));
            self.end = self.end.max(index + 1);
        }
    }

    /// The group that holds a place, and what that place counts for in it.
    fn locate(&self, place: i32) -> (u16, u16) {
        let group = self.groups.get(place as usize / 4).copied().unwrap_or(0);
        (group, [1000, 100, 10, 1][place as usize % 4])
    }

    #[inline(never)]
    fn at(&self, place: i32) -> u8 {
        let (group, unit) = self.locate(place);
        (group.checked_div(unit).unwrap_or(0) % 10) as u8
    }

    /// The place of the first digit that is not 0. For zero it is that of the units.
    #[inline(never)]
    fn leading(&self) -> i32 {
        let mut groups = self.groups.iter().zip(0..).take(self.end).skip(self.first);
        groups.find(|(group, _)| **group != 0).map_or(POINT - 1, |(&group, index)| {
            index * 4 + i32::from(group < 1000) + i32::from(group < 100) + i32::from(group < 10)
        })
    }

    /// Rounds to the places before `end`, with ties to even. The later places mean nothing then.
    fn round(&mut self, end: i32) {
        let (group, unit) = self.locate(end);
        let mut later = self.groups.iter().take(self.end).skip(end as usize / 4 + 1);
        let breaks_tie = group.checked_rem(unit) != Some(0)
            || later.any(|&group| group != 0)
            || self.at(end - 1) % 2 == 1;
        if self.at(end) + u8::from(breaks_tie) > 5 {
            self.carry((end as usize).div_ceil(4), 1, self.locate(end - 1).1.into());
        }
    }
}

/// Gives `put` the text of the magnitude of `x`, which must be finite.
#[inline(never)]
pub fn write(x: f32, format: Format, put: &mut dyn FnMut(u8)) {
    let (mut digits, precision) = (Digits::of(x), i32::from(format.precision));
    let is_plain = format.style == Style::Plain;
    let is_general = format.style == Style::General;
    let significant = if is_general { precision.max(1) } else { precision + 1 };
    digits.round(if is_plain { POINT + precision } else { digits.leading() + significant });
    let first = digits.leading();
    let exponent = POINT - 1 - first;
    let is_scientific = !(is_plain || is_general && (-4..significant).contains(&exponent));
    let point = if is_scientific { first + 1 } else { POINT };
    let mut end = if is_plain { point + precision } else { first + significant };
    while is_general && !format.keeps_point && end > point && digits.at(end - 1) == 0 {
        end -= 1;
    }
    for place in first.min(point - 1)..end {
        put(b'0' + digits.at(place));
        if place + 1 == point && (end > point || format.keeps_point) {
            put(b'.');
        }
    }
    if is_scientific {
        let (sign, size) = (if exponent < 0 { b'-' } else { b'+' }, exponent.unsigned_abs() as u8);
        [b'e', sign, b'0' + size / 10, b'0' + size % 10].into_iter().for_each(put);
    }
}
