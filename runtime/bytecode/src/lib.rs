//! Compiled Lua: the layout of a program and its instructions.
//!
//! A program is an array of words that starts with a [`Header`] and is run in place. Every offset
//! counts bytes from its start.

#![no_std]
#![forbid(unsafe_code)]

pub mod api;
pub mod library;
pub mod number;
mod op;
mod value;

use bytemuck::{Pod, Zeroable};

pub use greybox_names::Name;
pub use number::Number;
pub use op::{Instruction, Op};
pub use value::{Handle, Held, Native, Value, tag};

/// The first word of a program.
pub const MAGIC: u32 = u32::from_le_bytes(*b"LUA1");
/// A call's function and two link words lie under its arguments.
pub const CALL_SLOTS: u8 = 3;

/// Where an array of records starts, and how many it holds.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Section {
    /// In bytes from the start of the program.
    pub offset: u32,
    /// In records.
    pub count: u32,
}

/// The start of a program, which says where its tables are.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// Always [`MAGIC`].
    pub magic: u32,
    /// Always [`STUBS`].
    pub stubs: [Instruction; 3],
    /// For each [`Name`], the offset of a word with its length, which its bytes follow.
    pub names: Section,
    /// A hash table with linear probing. A word is a name's number plus one, or 0 if empty.
    pub name_index: Section,
    /// [`Script`] records, by [`ScriptId`].
    pub scripts: Section,
    /// [`FunctionInfo`] records, by rising entry.
    pub functions: Section,
    /// [`Member`] records, by rising key.
    pub members: Section,
    /// The string `__mode`, or nil if the program lacks it and so has no weak tables.
    pub mode_key: Value,
    /// The numbers that fit no word, each as [`Number::to_words`]. [`FIRST_CONSTANTS`] lead.
    pub constants: Section,
}

/// `math.huge`, `math.maxinteger` and `math.mininteger`.
pub const FIRST_CONSTANTS: [Number; 3] =
    [Number::Float(f32::INFINITY), Number::Integer(i32::MAX), Number::Integer(i32::MIN)];

/// The code of the frames that are not Lua functions: a call from Rust, then `pcall`.
pub const STUBS: [Instruction; 3] = [
    Instruction::abc(Op::Exit, 0, 0, 0),
    Instruction::abc(Op::Call, 2, 0, 0),
    Instruction::abc(Op::Return, 1, 0, 0),
];

/// One source file of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ScriptId(pub u16);

/// What the VM needs to run a source file.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Script {
    /// The offset of its main chunk's code.
    pub entry: u32,
    /// Of its main chunk.
    pub shape: Shape,
    /// The name of each global slot, as a [`Value`].
    pub globals: Section,
}

/// What a call must know of a function. It is even, so the collector takes it for an integer.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Shape(pub u32);

impl Shape {
    /// Above any count of arguments, so that one comparison finds every call that needs adjusting.
    const VARIADIC: u32 = 0x400;

    /// `parameters` counts the named ones, and `registers` all that the function uses.
    pub const fn new(parameters: u8, variadic: bool, registers: u8) -> Self {
        let flag = if variadic { Self::VARIADIC } else { 0 };
        Self((registers as u32) << 18 | flag | (parameters as u32 + 1) << 1)
    }

    /// How many named ones it has.
    pub const fn parameters(self) -> u32 {
        (self.0 >> 1 & 0x1ff) - 1
    }

    /// Whether its parameters end in `...`.
    pub const fn is_variadic(self) -> bool {
        self.0 & Self::VARIADIC != 0
    }

    /// The stack that its registers take.
    pub const fn frame_bytes(self) -> u32 {
        self.0 >> 16
    }
}

/// What error messages need to know of a function.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct FunctionInfo {
    /// The offset of its first instruction.
    pub entry: u32,
    /// The name of its source file, as a string.
    pub file: Value,
    /// Nil for an anonymous function and false for a file's main chunk.
    pub name: Value,
    /// [`Line`] records, in order.
    pub lines: Section,
    /// [`Hint`] records, by which an error names the variable at fault.
    pub hints: Section,
}

/// A step to the code of another source line. A function's steps start from its entry and line 0.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Line {
    /// How many words further on the code is.
    pub words: u16,
    /// How many lines further down its source is.
    pub lines: i16,
}

impl Line {
    /// The line of the code that ends `end` words from the function's entry, if it has lines.
    pub fn before(end: u32, steps: impl Iterator<Item = Self>) -> Option<i32> {
        let (mut position, mut line) = (0, 0);
        for step in steps {
            position += u32::from(step.words);
            if position >= end {
                break;
            }
            line += i32::from(step.lines);
        }
        (line != 0).then_some(line)
    }
}

/// The variable that an instruction's first or second operand came from.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Hint {
    place: u16,
    /// Of the variable, field or method.
    pub name: Name,
}

/// The sort of variable that a [`Hint`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A local variable or a parameter.
    Local,
    /// A variable that was not declared `local`.
    Global,
    /// As in `table.name`.
    Field,
    /// As in `object:name()`.
    Method,
    /// A local of an enclosing function.
    Upvalue,
}

impl Hint {
    /// `end` is the position just after the instruction. Far into a function there are no hints.
    pub fn new(end: usize, second: bool, origin: Origin, name: Name) -> Option<Self> {
        let place = u16::try_from((end * 2 + usize::from(second)) * 5 + origin as usize).ok()?;
        Some(Self { place, name })
    }

    /// Whether it is about that operand of the instruction that ends at `end`.
    pub fn describes(self, end: u32, second: bool) -> bool {
        u32::from(self.place / 5) == end * 2 + u32::from(second)
    }

    /// What sort of variable it names.
    pub fn origin(self) -> Origin {
        use Origin::*;
        [Local, Global, Field, Method, Upvalue][usize::from(self.place % 5)]
    }
}

/// A member of an API table that can be looked up while the game runs.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Member {
    /// From [`Self::key`].
    pub key: u32,
    /// A native function or a constant.
    pub value: Value,
}

impl Member {
    /// Stands for every table whose functions are methods of objects.
    pub const OBJECT_METHODS: u8 = u8::MAX;

    /// The table's number in the top half, and the member's name in the bottom.
    pub const fn key(table: u8, name: Name) -> u32 {
        (table as u32) << 16 | name.0 as u32
    }
}

/// Reads at most 32 bytes, so that a long string takes little longer than a short one.
pub fn hash_text(text: &[u8]) -> u32 {
    let step = text.len() / 32 + 1;
    let mut hash = text.len() as u32;
    let mut rest = text.len();
    while let Some(&byte) = text.get(rest.wrapping_sub(1)) {
        hash ^= (hash << 5).wrapping_add(hash >> 2).wrapping_add(byte.into());
        rest = rest.saturating_sub(step);
    }
    hash
}
