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
    /// `Return` of no values.
    ReturnNothing,
    /// `Return` of A alone.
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
    /// Stores A in the cell that is capture number B.
    SetCapturedCell,
    /// A = a new cell that holds B.
    NewCell,
    /// A = the contents of cell B.
    GetCell,
    /// Stores A in cell B.
    SetCell,
    /// A = the global whose slot is the wide operand.
    GetGlobal,
    /// Stores A in the global whose slot is the wide operand.
    SetGlobal,
    /// A = B\[K\], for a name K.
    GetField,
    /// B\[K\] = A, for a name K.
    SetField,
    /// A = B\[C\].
    GetIndex,
    /// B\[C\] = A.
    SetIndex,
    /// A = B\[K\], and the first argument of a call of A = B.
    Method,
    /// `Method`, with a second word: what it finds if B is a vector.
    VectorMethod,
    /// `Method`, with a second word: what it finds if B is an object.
    ObjectMethod,
    /// B\[K\] = A, if B is an object and A a vector.
    WriteBack,
    /// A = a table with room for B items and C fields.
    NewTable,
    /// Stores count B of values from A + 1 on in table A, after its first K items.
    SetList,
    /// A = a vector. Three words follow: a float's bits or, if its bit of B is set, a register times 4.
    NewVector,
    /// A = a function. Its entry and shape follow, then as many words as the wide operand says:
    /// twice a register to capture, or twice a capture's number plus one.
    Closure,
    /// Copies count C of the extra arguments, which B holds, to A on.
    Varargs,
    /// A = the module whose script is the wide operand.
    Require,
    /// A = B + C.
    Add,
    /// A = B - C.
    Subtract,
    /// A = B * C.
    Multiply,
    /// A = B / C.
    Divide,
    /// A = B // C.
    FloorDivide,
    /// A = B % C.
    Modulo,
    /// A = B ^ C.
    Power,
    /// A = B & C.
    BitAnd,
    /// A = B | C.
    BitOr,
    /// A = B ~ C.
    BitXor,
    /// A = B << C.
    ShiftLeft,
    /// A = B >> C.
    ShiftRight,
    /// A = B + K.
    AddK,
    /// A = B - K.
    SubtractK,
    /// A = B * K.
    MultiplyK,
    /// A = B / K.
    DivideK,
    /// A = B // K.
    FloorDivideK,
    /// A = B % K.
    ModuloK,
    /// A = B ^ K.
    PowerK,
    /// A = B & K.
    BitAndK,
    /// A = B | K.
    BitOrK,
    /// A = B ~ K.
    BitXorK,
    /// A = B << K.
    ShiftLeftK,
    /// A = B >> K.
    ShiftRightK,
    /// A = B + C, where C is sign-extended to an integer value.
    AddSmall,
    /// A = B - C, with C as in `AddSmall`.
    SubtractSmall,
    /// A = B * C, with C as in `AddSmall`.
    MultiplySmall,
    /// A = -B.
    Negate,
    /// A = ~B.
    BitNot,
    /// A = not B.
    Not,
    /// A = #B.
    Length,
    /// A = the C values from B on, joined.
    Concat,
    /// Jumps by the wide operand, which is signed. So do the other jumps.
    Jump,
    /// Jumps if A is neither nil nor false.
    JumpIf,
    /// Jumps if A is nil or false.
    JumpUnless,
    /// Jumps if A == R, where R is the register K / 4.
    IfEqual,
    /// Jumps unless A == R.
    UnlessEqual,
    /// Jumps if A < R.
    IfLess,
    /// Jumps unless A < R.
    UnlessLess,
    /// Jumps if A <= R.
    IfAtMost,
    /// Jumps unless A <= R.
    UnlessAtMost,
    /// Jumps if A == K.
    IfEqualK,
    /// Jumps unless A == K.
    UnlessEqualK,
    /// Jumps if A < K.
    IfLessK,
    /// Jumps unless A < K.
    UnlessLessK,
    /// Jumps if A <= K.
    IfAtMostK,
    /// Jumps unless A <= K.
    UnlessAtMostK,
    /// Jumps if A > K.
    IfGreaterK,
    /// Jumps unless A > K.
    UnlessGreaterK,
    /// Jumps if A >= K.
    IfAtLeastK,
    /// Jumps unless A >= K.
    UnlessAtLeastK,
    /// With start, limit and step from A on: jumps if the loop is empty. If all its values are
    /// unboxed integers, the limit becomes the last of them. Otherwise the step is left odd.
    ForPrepare,
    /// Unless A is the last value, steps it and jumps.
    ForLoop,
    /// With iterator, state, control and cursor from A on: puts count C of values after them.
    ForCall,
    /// Unless A + 4 is nil, makes it the control value and jumps.
    ForNext,
}

impl Op {
    /// Operations are numbered from 0 up to this, with no gaps.
    pub const COUNT: usize = Self::ForNext as usize + 1;
}

/// From the lowest byte: operation, A, B, C. B and C together are the wide operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Instruction(pub u32);

impl Instruction {
    /// With three operands of a byte each.
    pub const fn abc(op: Op, a: u8, b: u8, c: u8) -> Self {
        Self(u32::from_le_bytes([op as u8, a, b, c]))
    }

    /// With one operand of 16 bits in place of B and C.
    pub const fn with_wide(op: Op, a: u8, wide: u16) -> Self {
        Self(op as u32 | (a as u32) << 8 | (wide as u32) << 16)
    }

    /// The number of its [`Op`].
    pub const fn op(self) -> u8 {
        self.0 as u8
    }

    /// Whether it does `op`, whatever its operands.
    pub const fn is(self, op: Op) -> bool {
        self.op() == op as u8
    }

    /// Operand A, from 0 to 255.
    pub const fn a(self) -> u32 {
        self.0 >> 8 & 0xff
    }

    /// Operand B, from 0 to 255.
    pub const fn b(self) -> u32 {
        self.0 >> 16 & 0xff
    }

    /// Operand C, from 0 to 255.
    pub const fn c(self) -> u32 {
        self.0 >> 24
    }

    /// Operand C, from −128 to 127.
    pub const fn signed_c(self) -> i32 {
        self.0 as i32 >> 24
    }

    /// B and C as one number, of which B is the low byte.
    pub const fn wide(self) -> u32 {
        self.0 >> 16
    }

    /// The wide operand, from −32,768 to 32,767.
    pub const fn signed_wide(self) -> i32 {
        self.0 as i32 >> 16
    }
}
