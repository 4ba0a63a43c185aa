//! Matching Lua's patterns, within the call's budget and a bounded native stack.

use crate::budget::Budget;

pub(super) const MOST_CAPTURES: usize = 16;
const DEEPEST: u32 = 48;
const OPEN: i32 = -1;
const POSITION: i32 = -2;
const CYCLES_PER_STEP: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Malformed(&'static str),
    /// With its number, from 1.
    NoSuchCapture(u8),
    OutOfSteps,
}

pub(crate) enum Capture<'a> {
    Text(&'a [u8]),
    Position(usize),
}

pub(crate) struct Matcher<'a> {
    pub text: &'a [u8],
    pattern: &'a [u8],
    budget: Budget,
    depth: u32,
    pub capture_count: usize,
    /// Each capture's start, and its length, [`OPEN`] or [`POSITION`].
    captures: [(usize, i32); MOST_CAPTURES],
    fault: Option<Fault>,
}

fn in_class(byte: u8, class: u8) -> bool {
    let found = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_graphic() && !byte.is_ascii_alphanumeric(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    found == class.is_ascii_lowercase()
}

/// Whether `byte` suits one item: a character, `.`, a class or a set.
#[inline(never)]
fn suits(byte: u8, item: &[u8]) -> bool {
    let (wanted, mut set) = match item {
        [b'.'] => return true,
        [b'%', class] => return in_class(byte, *class),
        [b'[', b'^', set @ .., _] => (false, set),
        [b'[', set @ .., _] => (true, set),
        _ => return item.first() == Some(&byte),
    };
    loop {
        let (found, rest) = match set {
            [b'%', class, rest @ ..] => (in_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [single, rest @ ..] => (byte == *single, rest),
            [] => return !wanted,
        };
        if found {
            return wanted;
        }
        set = rest;
    }
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(text: &'a [u8], pattern: &'a [u8], budget: Budget) -> Self {
        let captures = [(0, 0); _];
        Self { text, pattern, budget, depth: 0, capture_count: 0, captures, fault: None }
    }

    /// Where a match from `start` ends.
    pub(crate) fn try_at(
        &mut self,
        start: usize,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Fault> {
        (self.budget, self.capture_count) = (*budget, 0);
        let end = self.nested(start, self.pattern);
        *budget = self.budget;
        self.fault.map_or(Ok(end), Err)
    }

    /// Capture `index` of the last match, which stands for the whole match if there are none.
    pub(crate) fn capture(
        &self,
        index: usize,
        start: usize,
        end: usize,
    ) -> Result<Capture<'a>, Fault> {
        let (start, length) = match self.captures.get(index) {
            Some(&capture) if index < self.capture_count => capture,
            _ if index == 0 => (start, (end - start) as i32),
            _ => return Err(Fault::NoSuchCapture(index as u8 + 1)),
        };
        match length {
            OPEN => Err(Fault::Malformed("unfinished capture")),
            POSITION => Ok(Capture::Position(start + 1)),
            _ => {
                Ok(Capture::Text(self.text.get(start..start + length as usize).unwrap_or_default()))
            }
        }
    }

    fn malformed<T>(&mut self, message: &'static str) -> Option<T> {
        self.fault.get_or_insert(Fault::Malformed(message));
        None
    }

    /// `None` once anything has gone wrong, so that every loop ends.
    fn step(&mut self, steps: usize) -> Option<()> {
        if !self.budget.spend(steps as u32 * CYCLES_PER_STEP) {
            self.fault.get_or_insert(Fault::OutOfSteps);
        }
        self.fault.is_none().then_some(())
    }

    /// Splits off the pattern's first item.
    #[inline(never)]
    fn item(&mut self, pattern: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let mut length = 1;
        match pattern {
            [b'%'] => return self.malformed("malformed pattern (ends with '%')"),
            [b'%', ..] => length = 2,
            [b'[', rest @ ..] => {
                length += usize::from(rest.first() == Some(&b'^'));
                loop {
                    let Some(&byte) = pattern.get(length) else {
                        return self.malformed("malformed pattern (missing ']')");
                    };
                    length += 1 + usize::from(byte == b'%');
                    if pattern.get(length) == Some(&b']') {
                        length += 1;
                        break;
                    }
                }
            }
            _ => {}
        }
        pattern.split_at_checked(length)
    }

    #[inline(never)]
    fn accepts(&mut self, at: usize, item: &[u8]) -> bool {
        self.step(1 + item.len() / 4).is_some()
            && self.text.get(at).is_some_and(|&byte| suits(byte, item))
    }

    fn nested(&mut self, at: usize, pattern: &'a [u8]) -> Option<usize> {
        if self.depth == DEEPEST {
            return self.malformed("pattern too complex");
        }
        self.depth += 1;
        let end = self.sequence(at, pattern);
        self.depth -= 1;
        end
    }

    fn sequence(&mut self, mut at: usize, mut pattern: &'a [u8]) -> Option<usize> {
        loop {
            self.step(1)?;
            (at, pattern) = match pattern {
                [] => return Some(at),
                [b'$'] => return (at == self.text.len()).then_some(at),
                [b'(', b')', rest @ ..] => return self.open(at, POSITION, rest),
                [b'(', rest @ ..] => return self.open(at, OPEN, rest),
                [b')', rest @ ..] => return self.close(at, rest),
                [b'%', b'b', open, close, rest @ ..] => (self.balanced(at, *open, *close)?, rest),
                [b'%', b'b', ..] => {
                    return self.malformed("malformed pattern (missing arguments to '%b')");
                }
                [b'%', b'f', rest @ ..] => (at, self.frontier(at, rest)?),
                [b'%', digit @ b'0'..=b'9', rest @ ..] => (self.repeated(at, *digit)?, rest),
                _ => match self.item(pattern)? {
                    (item, [b'?', rest @ ..]) => {
                        let taken =
                            if self.accepts(at, item) { self.nested(at + 1, rest) } else { None };
                        if taken.is_some() {
                            return taken;
                        }
                        (at, rest)
                    }
                    (item, [count @ (b'*' | b'+'), rest @ ..]) => {
                        return self.longest(at, usize::from(*count == b'+'), item, rest);
                    }
                    (item, [b'-', rest @ ..]) => return self.shortest(at, item, rest),
                    (item, rest) => self.accepts(at, item).then_some((at + 1, rest))?,
                },
            };
        }
    }

    fn longest(&mut self, at: usize, fewest: usize, item: &[u8], rest: &'a [u8]) -> Option<usize> {
        let mut end = at;
        while self.accepts(end, item) {
            end += 1;
        }
        (at + fewest..end + 1).rev().find_map(|end| self.nested(end, rest))
    }

    fn shortest(&mut self, mut at: usize, item: &[u8], rest: &'a [u8]) -> Option<usize> {
        loop {
            let end = self.nested(at, rest);
            if end.is_some() || !self.accepts(at, item) {
                return end;
            }
            at += 1;
        }
    }

    fn open(&mut self, at: usize, kind: i32, rest: &'a [u8]) -> Option<usize> {
        let Some(capture) = self.captures.get_mut(self.capture_count) else {
            return self.malformed("too many captures");
        };
        *capture = (at, kind);
        self.capture_count += 1;
        let end = self.nested(at, rest);
        self.capture_count -= usize::from(end.is_none());
        end
    }

    fn close(&mut self, at: usize, rest: &'a [u8]) -> Option<usize> {
        let started = self.captures.get(..self.capture_count)?;
        let Some(index) = started.iter().rposition(|&(_, length)| length == OPEN) else {
            return self.malformed("invalid pattern capture");
        };
        let capture = self.captures.get_mut(index)?;
        capture.1 = (at - capture.0) as i32;
        let end = self.nested(at, rest);
        if end.is_none() {
            self.captures.get_mut(index)?.1 = OPEN;
        }
        end
    }

    fn balanced(&mut self, mut at: usize, open: u8, close: u8) -> Option<usize> {
        self.text.get(at).filter(|&&byte| byte == open)?;
        let mut level = 1;
        while level != 0 {
            self.step(1)?;
            at += 1;
            let byte = *self.text.get(at)?;
            level += if byte == close { -1 } else { i32::from(byte == open) };
        }
        Some(at + 1)
    }

    fn frontier(&mut self, at: usize, pattern: &'a [u8]) -> Option<&'a [u8]> {
        if pattern.first() != Some(&b'[') {
            return self.malformed("missing '[' after '%f' in pattern");
        }
        let (set, rest) = self.item(pattern)?;
        self.step(set.len() / 2)?;
        let byte = |at: usize| self.text.get(at).copied().unwrap_or(0);
        (!suits(byte(at.wrapping_sub(1)), set) && suits(byte(at), set)).then_some(rest)
    }

    fn repeated(&mut self, at: usize, digit: u8) -> Option<usize> {
        let index = usize::from(digit.wrapping_sub(b'1'));
        let (start, length) = match self.captures.get(index) {
            Some(&(start, length)) if index < self.capture_count && length != OPEN => {
                (start, length)
            }
            _ => {
                self.fault.get_or_insert(Fault::NoSuchCapture(digit - b'0'));
                return None;
            }
        };
        let earlier = self.text.get(start..start + usize::try_from(length).ok()?)?;
        self.step(earlier.len() / 4)?;
        self.text.get(at..)?.starts_with(earlier).then_some(at + earlier.len())
    }
}
