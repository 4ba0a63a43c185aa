//! Turns a resolved function into instructions.
//!
//! Registers are handed out like a stack: locals first, then the statement's temporaries.

mod call;
mod condition;
mod expression;
mod jump;
mod statement;

use std::collections::{HashMap, HashSet};

use greybox_bytecode::library::{Library, Vector};
use greybox_bytecode::{Hint, Instruction, Line, Op, Origin, Shape, Value, tag};
use greybox_pack::Name;

use self::jump::{Jumps, Target};
use super::File;
use super::link::{Code, Linker};
use super::parse::span;
use super::tree::{Bytes, Chunk, Expression, Function, Kind, LabelId, VariableId};
use crate::diagnostic::Diagnostic;

pub(crate) const NEW_VECTOR: Value = Library::Vector.function(Vector::New as u8);
const MOST_REGISTERS: usize = 250;
const MOST_CAPTURES: usize = 255;

type Result<T = ()> = std::result::Result<T, Diagnostic>;
type Register = u8;

/// What is the same for all of a file's functions.
#[derive(Clone, Copy)]
struct Unit<'a> {
    chunk: &'a Chunk,
    file: &'a File,
    line_starts: &'a [usize],
}

struct Generator<'a> {
    unit: Unit<'a>,
    linker: &'a mut Linker,
    code: Code,
    /// The source line of the latest code, and the position at which that line's code starts.
    line: usize,
    line_position: usize,
    /// The source that the next instruction stands for.
    place: Bytes,
    registers: HashMap<VariableId, Register>,
    /// Unlike `registers`, it has the constant ones too.
    own_locals: HashSet<VariableId>,
    captures: Vec<VariableId>,
    varargs: Register,
    free: Register,
    frame_size: Register,
    jumps: Jumps,
    labels: HashMap<LabelId, Target>,
    loop_exits: Vec<Target>,
}

/// A function that has been handed to the linker.
struct Generated {
    entry: u32,
    shape: Shape,
    captures: Vec<VariableId>,
}

pub(crate) fn script(chunk: &Chunk, file: &File, linker: &mut Linker) -> Result {
    let newlines = file.source.text.match_indices('\n').map(|(index, _)| index + 1);
    let line_starts: Vec<_> = [0].into_iter().chain(newlines).collect();
    let unit = Unit { chunk, file, line_starts: &line_starts };
    let main = generate(unit, linker, &chunk.main, Value::FALSE)?;
    let names = chunk.globals.iter().map(|global| Value::name(linker.name(global.name.as_bytes())));
    let names: Vec<_> = names.collect();
    linker.add_script(main.entry, main.shape, &names);
    Ok(())
}

fn generate(
    unit: Unit,
    linker: &mut Linker,
    function: &Function,
    name: Value,
) -> Result<Generated> {
    let file = linker.name(unit.file.name.as_bytes());
    let mut generator = Generator {
        unit,
        linker,
        code: Code { file, name, words: Vec::new(), lines: Vec::new(), hints: Vec::new() },
        line: 0,
        line_position: 0,
        place: function.bytes.start..function.bytes.start,
        registers: HashMap::new(),
        own_locals: HashSet::new(),
        captures: Vec::new(),
        varargs: 0,
        free: 0,
        frame_size: 0,
        jumps: Jumps::default(),
        labels: HashMap::new(),
        loop_exits: Vec::new(),
    };
    for &parameter in &function.parameters {
        let register = generator.reserve(1)?;
        generator.bind(parameter, register);
    }
    generator.varargs = generator.reserve(function.is_variadic.into())?;
    generator.block(&function.body)?;
    generator.place = function.bytes.end.saturating_sub(1)..function.bytes.end;
    generator.emit(Op::ReturnNothing, 0, 1, 0);
    generator.resolve_jumps()?;
    if unit.file.is_in_library() {
        // Like a native function, it has no place in a traceback.
        generator.code.lines.clear();
        generator.code.hints.clear();
    }
    let shape =
        Shape::new(function.parameters.len() as u8, function.is_variadic, generator.frame_size);
    let entry = generator.linker.add_function(&generator.code);
    Ok(Generated { entry, shape, captures: generator.captures })
}

impl Generator<'_> {
    fn error(&self, message: &str, cure: &str) -> Diagnostic {
        Diagnostic::error(message).at(&span(&self.unit.file.source, &self.place)).cure(cure)
    }

    /// Takes `count` registers, and returns the first.
    fn reserve(&mut self, count: usize) -> Result<Register> {
        let (first, end) = (self.free, usize::from(self.free) + count);
        if end > MOST_REGISTERS {
            let message = "the function needs more than 250 locals and temporary values here";
            return Err(self.error(message, "keep some of them in a table"));
        }
        self.free = end as Register;
        self.frame_size = self.frame_size.max(self.free);
        Ok(first)
    }

    /// Makes the value in `register` a new local.
    fn bind(&mut self, variable: VariableId, register: Register) {
        self.registers.insert(variable, register);
        self.own_locals.insert(variable);
        if self.unit.chunk.variables[variable.0].needs_cell() {
            self.emit(Op::NewCell, register, register, 0);
        }
    }

    fn capture(&mut self, variable: VariableId) -> Result<u8> {
        let index =
            self.captures.iter().position(|&known| known == variable).unwrap_or_else(|| {
                self.captures.push(variable);
                self.captures.len() - 1
            });
        if index >= MOST_CAPTURES {
            let message = "the function uses more than 255 locals of the functions around it";
            return Err(self.error(message, "keep some of them in a table"));
        }
        Ok(index as u8)
    }

    fn push(&mut self, instruction: Instruction) {
        let line = self.unit.line_starts.partition_point(|&start| start <= self.place.start);
        if line != self.line {
            self.step_to_line(line);
        }
        self.word(instruction.0);
    }

    /// A step that is too long for one record takes several.
    fn step_to_line(&mut self, line: usize) {
        let here = self.code.words.len();
        while self.line != line {
            let words = u16::try_from(here - self.line_position).unwrap_or(u16::MAX);
            self.line_position += usize::from(words);
            let due =
                if self.line_position == here { line as isize - self.line as isize } else { 0 };
            let lines = due.clamp(i16::MIN.into(), i16::MAX.into());
            self.line = self.line.wrapping_add_signed(lines);
            self.code.lines.push(Line { words, lines: lines as i16 });
        }
    }

    fn emit(&mut self, op: Op, a: Register, b: u8, c: u8) {
        self.push(Instruction::abc(op, a, b, c));
    }

    fn emit_wide(&mut self, op: Op, a: Register, wide: u16) {
        self.push(Instruction::with_wide(op, a, wide));
    }

    fn word(&mut self, word: u32) {
        self.code.words.push(word);
    }

    /// Adds a constant as the instruction's next word.
    fn operand(&mut self, value: Value) {
        if value.tag() == tag::API_TABLE {
            self.linker.expose_table(value.payload() as u8);
        }
        self.word(value.bits());
    }

    fn load(&mut self, register: Register, value: Value) {
        match i16::try_from(value.bits() as i32) {
            Ok(small) if value.tag() != tag::API_TABLE => {
                self.emit_wide(Op::LoadSmall, register, small as u16)
            }
            _ => {
                self.emit(Op::LoadConstant, register, 0, 0);
                self.operand(value);
            }
        }
    }

    fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Op::Move, to, from, 0);
        }
    }

    /// Notes which variable an operand of the last instruction came from.
    fn hint(&mut self, operand: &Expression, second: bool) {
        let Chunk { variables, globals, .. } = self.unit.chunk;
        let (origin, text) = match &operand.kind {
            Kind::Local(id) if !self.own_locals.contains(id) => {
                (Origin::Upvalue, variables[id.0].name.as_str())
            }
            Kind::Local(id) => (Origin::Local, variables[id.0].name.as_str()),
            Kind::Global(slot) => (Origin::Global, globals[usize::from(*slot)].name.as_str()),
            Kind::Api(_, name) => (Origin::Global, *name),
            Kind::Index(table, key) => {
                let is_global = match table.kind {
                    Kind::Local(id) => variables[id.0].name == "_ENV",
                    _ => matches!(table.kind, Kind::Shared),
                };
                if let Some(name) = self.constant(key).and_then(Value::as_name) {
                    let origin = if is_global { Origin::Global } else { Origin::Field };
                    self.hint_name(origin, name, second);
                }
                return;
            }
            _ => return,
        };
        let name = self.linker.name(text.as_bytes());
        self.hint_name(origin, name, second);
    }

    fn hint_name(&mut self, origin: Origin, name: Name, second: bool) {
        self.code.hints.extend(Hint::new(self.code.words.len(), second, origin, name));
    }

    fn closure(&mut self, function: &Function, register: Register) -> Result {
        let name =
            function.name.as_ref().map(|name| Value::name(self.linker.name(name.as_bytes())));
        let inner = generate(self.unit, self.linker, function, name.unwrap_or(Value::NIL))?;
        self.emit_wide(Op::Closure, register, inner.captures.len() as u16);
        self.word(inner.entry);
        self.word(inner.shape.0);
        for variable in inner.captures {
            let source = match self.registers.get(&variable) {
                Some(&register) => u32::from(register) * 2,
                None => u32::from(self.capture(variable)?) * 2 + 1,
            };
            self.word(source);
        }
        Ok(())
    }
}
