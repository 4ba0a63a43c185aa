//! `string.find`, `match`, `gmatch` and `gsub`.

use greybox_bytecode::library::Hidden;
use greybox_bytecode::{Value, tag};
use greybox_gate::gate;

use super::pattern::{Capture, Fault, MOST_CAPTURES, Matcher};
use super::string::offset_of;
use crate::error::{Result, Unwind};
use crate::host::Host;
use crate::machine::Machine;

/// The start and end of a match.
type Span = (usize, usize);

impl Machine {
    fn fail_to_match(&mut self, fault: Fault) -> Unwind {
        match fault {
            Fault::Malformed(message) => self.fail(message, &[]),
            Fault::NoSuchCapture(number) => {
                self.fail("invalid capture index %{}", &[Value::integer(number.into())])
            }
            Fault::OutOfSteps => self.unwind(Unwind::Endless),
        }
    }

    /// The first match that starts from `first` to `last` and does not end at `previous_end`.
    #[inline(never)]
    fn search(
        &mut self,
        matcher: &mut Matcher,
        (first, last): Span,
        previous_end: Option<usize>,
    ) -> Result<Option<Span>> {
        for start in first..last.min(matcher.text.len()) + 1 {
            let end = matcher
                .try_at(start, &mut self.budget)
                .map_err(|fault| self.fail_to_match(fault))?;
            if end != previous_end
                && let Some(end) = end
            {
                return Ok(Some((start, end)));
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn capture(&mut self, matcher: &Matcher, index: usize, (start, end): Span) -> Result<Value> {
        match matcher.capture(index, start, end) {
            Ok(Capture::Text(text)) => self.intern(text),
            Ok(Capture::Position(position)) => Ok(Value::integer(position as i32)),
            Err(fault) => Err(self.fail_to_match(fault)),
        }
    }

    #[inline(never)]
    fn push_captures(&mut self, matcher: &Matcher, span: Span, at_least: usize) -> Result<u32> {
        let count = matcher.capture_count.max(at_least);
        for index in 0..count {
            let capture = self.capture(matcher, index, span)?;
            self.push(capture)?;
        }
        Ok(count as u32)
    }
}

/// The pattern without a leading `^`, and whether it had one.
fn split_anchor(pattern: &[u8]) -> (&[u8], bool) {
    pattern.strip_prefix(b"^").map_or((pattern, false), |rest| (rest, true))
}

fn give_span(vm: &mut Machine, (start, end): Span) -> Result<u32> {
    vm.give_all(&[Value::integer(start as i32 + 1), Value::integer(end as i32)])
}

#[gate(scripting, string_find, string_match)]
pub(crate) fn find(vm: &mut Machine, text: &[u8], wants_span: bool) -> Result<u32> {
    // SAFETY: the text is used only within this native.
    let pattern = unsafe { vm.text_argument(1, None) }?;
    let first = offset_of(text, vm.integer_argument_or(2, 1)?);
    if wants_span
        && (vm.argument(3).is_truthy() || !pattern.iter().any(|b| b"^$*+?.([%-".contains(b)))
    {
        for start in first..text.len() + 1 {
            let rest = text.get(start..).unwrap_or_default();
            let same = rest.iter().zip(pattern).take_while(|(a, b)| a == b).count();
            vm.charge(32 + same as u32 * 16)?;
            if same == pattern.len() {
                return give_span(vm, (start, start + same));
            }
        }
        return vm.give(Value::NIL);
    }
    let (pattern, anchored) = split_anchor(pattern);
    let mut matcher = Matcher::new(text, pattern, vm.budget);
    match vm.search(&mut matcher, (first, if anchored { first } else { text.len() }), None)? {
        Some(span) if wants_span => Ok(give_span(vm, span)? + vm.push_captures(&matcher, span, 0)?),
        Some(span) => vm.push_captures(&matcher, span, 1),
        None => vm.give(Value::NIL),
    }
}

pub(crate) fn gmatch(vm: &mut Machine, text: &[u8]) -> Result<u32> {
    let pattern = vm.string_argument(1)?;
    let first = offset_of(text, vm.integer_argument_or(2, 1)?).min(text.len() + 1);
    let state = [vm.argument(0), pattern, Value::integer(first as i32), Value::NIL];
    vm.give_bound(Hidden::GmatchStep, &state)
}

#[gate(scripting, string_gmatch)]
pub(crate) fn gmatch_step(vm: &mut Machine) -> Result<u32> {
    let state = vm.bound_values()?;
    let [text, pattern, first, previous_end]: [Value; 4] = vm.memory.read(state);
    // SAFETY: the running function keeps both alive, and they are used only within it.
    let (text, pattern) = unsafe { (vm.lasting_text_of(text), vm.lasting_text_of(pattern)) };
    let mut matcher = Matcher::new(text, pattern, vm.budget);
    let starts = (first.bits() as usize / 2, matcher.text.len());
    match vm.search(&mut matcher, starts, previous_end.as_integer().map(|end| end as usize))? {
        Some(span) => {
            vm.memory.write(state + 8, [Value::integer(span.1 as i32); 2]);
            vm.push_captures(&matcher, span, 1)
        }
        None => vm.give(Value::NIL),
    }
}

#[gate(scripting, string_gsub)]
pub(crate) fn gsub(vm: &mut Machine, host: &mut dyn Host, text: &[u8]) -> Result<u32> {
    // SAFETY: the text is used only within this native.
    let (pattern, anchored) = split_anchor(unsafe { vm.text_argument(1, None) }?);
    let with = match vm.argument(2) {
        with if with.is_string() || with.is_number() => vm.string_argument(2)?,
        with if with.is_function() || matches!(with.tag(), tag::TABLE | tag::API_TABLE) => with,
        _ => return Err(vm.wrong_type(2, "string/function/table")),
    };
    let most = vm.integer_argument_or(3, i32::MAX)?.min(if anchored { 1 } else { i32::MAX });
    let mut matcher = Matcher::new(text, pattern, vm.budget);
    let (start, mut count, mut previous_end) = (vm.text_length, 0, None);
    while count < most {
        let first = previous_end.unwrap_or(0);
        let starts = (first, if anchored { first } else { text.len() });
        let Some(span) = vm.search(&mut matcher, starts, previous_end)? else { break };
        vm.append(text.get(first..span.0).unwrap_or_default())?;
        replace(vm, host, &matcher, span, with)?;
        (count, previous_end) = (count + 1, Some(span.1));
    }
    vm.append(text.get(previous_end.unwrap_or(0)..).unwrap_or_default())?;
    vm.give_text(start)?;
    vm.give_integer(count).map(|_| 2)
}

fn replace(
    vm: &mut Machine,
    host: &mut dyn Host,
    matcher: &Matcher,
    span: Span,
    with: Value,
) -> Result<()> {
    let whole = matcher.text.get(span.0..span.1).unwrap_or_default();
    if with.is_string() {
        // SAFETY: the string is an argument of the running native.
        return expand(vm, matcher, span, whole, unsafe { vm.lasting_text_of(with) });
    }
    let count = vm.push_captures(matcher, span, 1)?;
    let value = if with.is_function() {
        call_with_captures(vm, host, with, count)
    } else {
        vm.index(host, with, vm.memory.value(vm.top - count * 4))
    }?;
    vm.top -= count * 4;
    match value {
        _ if !value.is_truthy() => vm.append(whole),
        _ if value.is_string() || value.is_number() => vm.append_plainly(value),
        _ => Err(vm.fail("invalid replacement value (a {})", &[Machine::type_name(value)])),
    }
}

/// The captures stay on the stack, which keeps them alive. They are copied because it may move.
#[inline(never)]
fn call_with_captures(
    vm: &mut Machine,
    host: &mut dyn Host,
    function: Value,
    count: u32,
) -> Result<Value> {
    let mut captures = [Value::NIL; MOST_CAPTURES];
    let captures = &mut captures[..count as usize];
    for (index, capture) in (0..).zip(&mut *captures) {
        *capture = vm.memory.value(vm.top - (count - index) * 4);
    }
    vm.call_handler(host, function, captures)
}

fn expand(
    vm: &mut Machine,
    matcher: &Matcher,
    span: Span,
    whole: &[u8],
    mut template: &[u8],
) -> Result<()> {
    loop {
        template = match template {
            [] => return Ok(()),
            [b'%', b'0', rest @ ..] => vm.append(whole).map(|()| rest)?,
            [b'%', digit @ b'1'..=b'9', rest @ ..] => {
                let capture = vm.capture(matcher, usize::from(digit - b'1'), span)?;
                vm.append_plainly(capture).map(|()| rest)?
            }
            [b'%', b'%', rest @ ..] => vm.append(b"%").map(|()| rest)?,
            [b'%', ..] => return Err(vm.fail("invalid use of '%' in replacement string", &[])),
            [byte, rest @ ..] => vm.append(&[*byte]).map(|()| rest)?,
        };
    }
}
