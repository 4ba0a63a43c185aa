//! The instruction set.

use bytemuck::{Pod, Zeroable};

/// `A`, `B` and `C` are registers unless described otherwise. `K` is the word that follows.
/// A count is stored plus one; 0 means all values up to the top of the stack.
/// A jump counts bytes from the end of the instruction's first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Op {
    /// Calls A with count B of arguments, and leaves count C of results from A on.
    Call,
    /// `Call` of the native K.
    CallNative,
    /// `Call` in place of the running function. A `Return` follows, for natives.
    TailCall,
    /// Returns count B of values from A on.
    Return,
    ReturnNothing,
    ReturnOne,
    /// Ends a call from Rust.
    Exit,
    /// A = B.
    Move,
    /// A = the wide operand, sign-extended to a value.
    LoadSmall,
    /// A = K.
    LoadConstant,
    /// A = capture number B.
    GetCapture,
    /// A = the contents of the cell that is capture number B.
    GetCapturedCell,
    SetCapturedCell,
    /// A = a new cell that holds B.
    NewCell,
    /// A = the contents of cell B.
    GetCell,
    SetCell,
    /// A = the global whose slot is the wide operand.
    GetGlobal,
    SetGlobal,
    /// A = B\[K\], for a name K.
    GetField,
    SetField,
    /// A = B\[C\].
    GetIndex,
    SetIndex,
    /// A = B\[K\], and the first argument of a call of A = B.
    Method,
    /// B\[K\] = A, if B is an object and A a vector.
    WriteBack,
    /// A = a table with room for B items and C fields.
    NewTable,
    /// Stores count B of values from A + 1 on in table A, after its first K items.
    SetList,
    /// A = a vector. Three words follow: an even fixed-point number, or a register times 4 plus 1.
    NewVector,
    /// A = a function. Its entry and shape follow, then as many words as the wide operand says:
    /// twice a register to capture, or twice a capture's number plus one.
    Closure,
    /// Copies count C of the extra arguments, which B holds, to A on.
    Varargs,
    /// A = the module whose script is the wide operand.
    Require,
    /// A = B + C, and so on.
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// A = B + K, and so on.
    AddK,
    SubtractK,
    MultiplyK,
    DivideK,
    FloorDivideK,
    ModuloK,
    PowerK,
    BitAndK,
    BitOrK,
    BitXorK,
    ShiftLeftK,
    ShiftRightK,
    /// A = B + C, where C is sign-extended to an integer value.
    AddSmall,
    SubtractSmall,
    MultiplySmall,
    /// A = -B, and so on.
    Negate,
    BitNot,
    Not,
    Length,
    /// A = the C values from B on, joined.
    Concat,
    Jump,
    JumpIf,
    JumpUnless,
    /// Jumps on comparing A with the register K / 4.
    IfEqual,
    UnlessEqual,
    IfLess,
    UnlessLess,
    IfAtMost,
    UnlessAtMost,
    /// Jumps on comparing A with K.
    IfEqualK,
    UnlessEqualK,
    IfLessK,
    UnlessLessK,
    IfAtMostK,
    UnlessAtMostK,
    IfGreaterK,
    UnlessGreaterK,
    IfAtLeastK,
    UnlessAtLeastK,
    /// With start, limit and step from A on: jumps if the loop is empty, else makes the limit the
    /// exact last value and the step the difference between two values' bits.
    ForPrepare,
    /// Unless A is the last value, steps it and jumps.
    ForLoop,
    /// With iterator, state, control and cursor from A on: puts count C of values after them.
    ForCall,
    /// Unless A + 4 is nil, makes it the control value and jumps.
    ForNext,
}

impl Op {
    pub const COUNT: usize = Self::ForNext as usize + 1;
}

/// From the lowest byte: operation, A, B, C. B and C together are the wide operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Instruction(pub u32);

impl Instruction {
    pub const fn abc(op: Op, a: u8, b: u8, c: u8) -> Self {
        Self(u32::from_le_bytes([op as u8, a, b, c]))
    }

    pub const fn with_wide(op: Op, a: u8, wide: u16) -> Self {
        Self(op as u32 | (a as u32) << 8 | (wide as u32) << 16)
    }

    pub const fn op(self) -> u8 {
        self.0 as u8
    }

    pub const fn is(self, op: Op) -> bool {
        self.op() == op as u8
    }

    pub const fn a(self) -> u32 {
        self.0 >> 8 & 0xff
    }

    pub const fn b(self) -> u32 {
        self.0 >> 16 & 0xff
    }

    pub const fn c(self) -> u32 {
        self.0 >> 24
    }

    pub const fn signed_c(self) -> i32 {
        self.0 as i32 >> 24
    }

    pub const fn wide(self) -> u32 {
        self.0 >> 16
    }

    pub const fn signed_wide(self) -> i32 {
        self.0 as i32 >> 16
    }
}
