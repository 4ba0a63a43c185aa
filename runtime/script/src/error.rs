//! Raising errors, and describing them with a traceback.

use core::fmt::{self, Write};

use greybox_bytecode::{Name, Origin, Value};

use crate::library::numerals::Numeral;
use crate::machine::Machine;

/// The outcome of anything that may run Lua code or allocate.
pub type Result<T, E = Unwind> = core::result::Result<T, E>;

/// Why Lua code is being left. A native passes it on with `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As wide as a value, so that a `Result` of one is returned in two registers, not through memory.
#[repr(u32)]
pub enum Unwind {
    /// A Lua error, stack overflow included. The only kind that `pcall` catches.
    Error = 1,
    /// The call has used up its cycle budget.
    Endless,
    /// Even a full collection made no room.
    HeapFull,
    /// For a native to end the call at once, as on quitting. The VM never raises it.
    Stop,
    /// From [`Vm::suspend`](crate::Vm::suspend). It never reaches the caller of a Lua function.
    Yield,
}

impl Unwind {
    /// The reverse of a cast.
    pub(crate) fn numbered(number: u32) -> Option<Self> {
        [Self::Error, Self::Endless, Self::HeapFull, Self::Stop, Self::Yield]
            .get((number as usize).wrapping_sub(1))
            .copied()
    }
}

pub(crate) const TRACED_FRAMES: usize = 12;

/// The innermost frames of the last failure.
#[derive(Default)]
pub(crate) struct Trace {
    /// The address of room for [`TRACED_FRAMES`] program counters.
    pub pcs: u32,
    /// Counts the frames that did not fit too.
    frames: usize,
}

impl Machine {
    #[cold]
    #[inline(never)]
    pub(crate) fn unwind(&mut self, unwind: Unwind) -> Unwind {
        self.trace.frames = 0;
        unwind
    }

    /// Raises any value as an error.
    pub(crate) fn throw(&mut self, value: Value) -> Unwind {
        self.roots.error = value;
        self.unwind(Unwind::Error)
    }

    /// Raises an error at the running line. Each `{}` in `template` stands for a value.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail(&mut self, template: &str, values: &[Value]) -> Unwind {
        values.iter().for_each(|&value| _ = self.remember(value));
        self.raise(1, &mut |vm| vm.append_template(template, values))
    }

    #[cold]
    pub(crate) fn fail_plainly(&mut self, message: &str) -> Unwind {
        self.raise(0, &mut |vm| vm.append(message.as_bytes()))
    }

    /// The error for an operand of the wrong type, with the variable that it came from.
    #[cold]
    #[inline(never)]
    pub(crate) fn fail_on(&mut self, action: &str, operand: Value, second: bool) -> Unwind {
        let hint = self.program.hint(self.pc, second).filter(|_| self.arguments == 0);
        self.raise(1, &mut |vm| {
            vm.append(b"attempt to ")?;
            vm.append(action.as_bytes())?;
            vm.append_template(" a {} value", &[Self::type_name(operand)])?;
            let Some(hint) = hint else { return Ok(()) };
            let template = match hint.origin() {
                Origin::Local => " (local '{}')",
                Origin::Upvalue => " (upvalue '{}')",
                Origin::Global => " (global '{}')",
                Origin::Field => " (field '{}')",
                Origin::Method => " (method '{}')",
            };
            vm.append_template(template, &[Value::name(hint.name)])
        })
    }

    /// Raises the text that `write` appends, after the position of the function `level` up.
    #[cold]
    #[inline(never)]
    pub(crate) fn raise(
        &mut self,
        level: i32,
        write: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Unwind {
        let start = self.text_length;
        let written = self.append_position(level).and_then(|()| write(self));
        match written.and_then(|()| self.finish_text(start)) {
            Ok(message) => self.throw(message),
            Err(unwind) => {
                self.text_length = start;
                unwind
            }
        }
    }

    /// Puts the running line before the last error's message, and keeps its traceback.
    #[cold]
    pub(crate) fn raise_again(&mut self) -> Unwind {
        let (message, frames) = (self.roots.error, self.trace.frames);
        let unwind = self.raise(1, &mut |vm| vm.append_plainly(message));
        self.trace.frames = frames;
        unwind
    }

    fn append_position(&mut self, level: i32) -> Result<()> {
        let mut frame = Some(self.frame()).filter(|_| level > 0 && self.depth != 0);
        for _ in 1..level {
            let Some(inner) = frame else { break };
            frame = self.caller(inner);
        }
        let Some(place) = frame.and_then(|frame| self.program.locate(frame.pc)) else {
            return Ok(());
        };
        self.append_template("{}:{}: ", &[place.function.file, Value::integer(place.line)])
    }

    #[inline(never)]
    pub(crate) fn append_template(&mut self, template: &str, values: &[Value]) -> Result<()> {
        let mut values = values.iter();
        template.bytes().try_for_each(|byte| match byte {
            b'{' => values.next().map_or(Ok(()), |&value| self.append_plainly(value)),
            b'}' => Ok(()),
            _ => self.append(&[byte]),
        })
    }

    /// Notes the frames, unless a deeper call has done so for this failure.
    pub(crate) fn record_trace(&mut self) {
        let mut frame = Some(self.frame()).filter(|_| self.trace.frames == 0);
        while let Some(current) = frame {
            if current.pc > self.program.protected_stub() + 8 {
                if self.trace.frames < TRACED_FRAMES {
                    self.memory.write(self.trace.pcs + self.trace.frames as u32 * 4, current.pc);
                }
                self.trace.frames += 1;
            }
            frame = self.caller(current);
            self.burn(40);
        }
    }
}

/// Shows `file:line: message`, then a line for each frame. It needs no room in the heap.
pub struct Report<'a> {
    pub(crate) vm: &'a Machine,
    pub(crate) unwind: Unwind,
}

impl Report<'_> {
    #[inline(never)]
    fn write(&self, f: &mut fmt::Formatter, template: &str, values: &[Value]) -> fmt::Result {
        let mut values = values.iter();
        template.bytes().try_for_each(|byte| {
            let value = match byte {
                b'{' => *values.next().ok_or(fmt::Error)?,
                b'}' => return Ok(()),
                _ => return f.write_char(byte.into()),
            };
            let numeral = self.vm.number(value).map(Numeral::of).unwrap_or_default();
            self.vm.bytes(value).unwrap_or(numeral.bytes()).utf8_chunks().try_for_each(|chunk| {
                f.write_str(chunk.valid())?;
                f.write_str(if chunk.invalid().is_empty() { "" } else { "\u{fffd}" })
            })
        })
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Machine { trace, program, roots, heap, .. } = self.vm;
        let traced: [u32; TRACED_FRAMES] = self.vm.memory.read(trace.pcs);
        let pcs = || traced.iter().take(trace.frames);
        let is_message = self.unwind == Unwind::Error && roots.error.is_string();
        if let Some(place) = pcs().next().and_then(|&pc| program.locate(pc)).filter(|_| !is_message)
        {
            self.write(f, "{}:{}: ", &[place.function.file, Value::integer(place.line)])?;
        }
        let (template, value) = match self.unwind {
            Unwind::Error if is_message || roots.error.is_number() => ("{}", roots.error),
            Unwind::Error => ("the error is a {} value", Machine::type_name(roots.error)),
            Unwind::Endless => ("endless loop: the call used up its cycle budget", Value::NIL),
            Unwind::HeapFull => (
                "the Lua heap of {} KiB is full: keep less data, or give the project a larger heap",
                Value::integer((heap.capacity() / 1024) as i32),
            ),
            Unwind::Stop | Unwind::Yield => ("stopped", Value::NIL),
        };
        self.write(f, template, &[value])?;
        self.write(f, if trace.frames == 0 { "" } else { "\nstack traceback:" }, &[])?;
        for place in pcs().filter_map(|&pc| program.locate(pc)) {
            let template = match place.function.name {
                Value::NIL => "\n\t{}:{}: in an anonymous function",
                Value::FALSE => "\n\t{}:{}: in the main chunk",
                _ => "\n\t{}:{}: in function '{}'",
            };
            self.write(
                f,
                template,
                &[place.function.file, Value::integer(place.line), place.function.name],
            )?;
        }
        match trace.frames.saturating_sub(TRACED_FRAMES) {
            0 => Ok(()),
            more => self.write(f, "\n\t... and {} more", &[Value::integer(more as i32)]),
        }
    }
}

impl Machine {
    /// What `type` returns for the value.
    #[inline(never)]
    pub(crate) fn type_name(value: Value) -> Value {
        use greybox_bytecode::tag;
        Value::name(match value.tag() {
            _ if value.is_number() => Name::NUMBER,
            _ if value.is_nil() => Name::NIL,
            _ if value == Value::TRUE || value == Value::FALSE => Name::BOOLEAN,
            tag::NAME | tag::STRING => Name::STRING,
            tag::TABLE | tag::API_TABLE => Name::TABLE,
            tag::CLOSURE | tag::NATIVE | tag::BOUND => Name::FUNCTION,
            tag::COROUTINE => Name::THREAD,
            tag::VECTOR => Name::VECTOR,
            _ => Name::USERDATA,
        })
    }
}
