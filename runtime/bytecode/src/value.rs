//! A Lua value in one word.

use super::Name;
use super::number::Number;
use bytemuck::{Pod, Zeroable};
use greybox_console::Fixed;

/// The low byte of values that are neither numbers nor handles. The rest is their payload.
pub mod tag {
    /// A string that the program holds. The payload is its [`Name`](crate::Name).
    pub const NAME: u8 = 0x33;
    /// A function written in Rust. The payload is its [`Native`](crate::Native).
    pub const NATIVE: u8 = 0x43;
    /// A table of the library or the API, such as `math`. The payload is its number.
    pub const API_TABLE: u8 = 0x53;
    /// A number that fits no word, which the program holds. The payload is its index there.
    pub const CONSTANT: u8 = 0x63;
    /// Marks a hash table's node whose key has moved to the array.
    pub const MOVED: u8 = 0x73;
    // The payload of the rest is an address in the heap.
    /// A table that a script has made.
    pub const TABLE: u8 = 0x07;
    /// A Lua function, with what it has captured.
    pub const CLOSURE: u8 = 0x0f;
    /// A string that was made as the game ran.
    pub const STRING: u8 = 0x17;
    /// A `Vector3`.
    pub const VECTOR: u8 = 0x1f;
    /// What Lua calls a thread.
    pub const COROUTINE: u8 = 0x27;
    /// A native function with values of its own.
    pub const BOUND: u8 = 0x2f;
    /// A number that fits no word, which was worked out as the game ran.
    pub const NUMBER: u8 = 0x37;
    /// Storage that scripts never see.
    pub const BLOCK: u8 = 0x3f;
    /// The records of one of the embedder's lists. It is [`BLOCK`] with one more bit set.
    pub const LIST: u8 = 0x7f;
}

/// The low bits give the type: `0` integer, `01` float, `1011` handle, else a [`tag`].
///
/// A word holds an integer of 31 bits, or a float that is 0 or between 2⁻³⁴ and 2³⁰: its sign, six
/// bits of exponent and all of its mantissa. Other numbers are boxed, and only the VM can read them.
///
/// `==` compares the bits, so 1 and 1.0 differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Value(u32);

impl Value {
    /// It is not all zero bits: those are the integer 0.
    pub const NIL: Self = Self(0x03);
    /// One bit away from nil, so that one comparison finds both.
    pub const FALSE: Self = Self(0x13);
    /// Lua's `true`.
    pub const TRUE: Self = Self(0x23);
    /// The greatest integer that a word holds.
    pub const MAX_SMALL_INTEGER: i32 = (1 << 30) - 1;
    /// What is taken off a float's exponent field to fit it in six bits.
    pub const EXPONENT_OFFSET: u32 = 93;

    /// Any bits are safe: the VM refuses a reference to the heap that it did not give out.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The word as registers and programs hold it.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// From one of [`tag`] and a payload of 24 bits.
    pub const fn tagged(tag: u8, payload: u32) -> Self {
        Self(payload << 8 | tag as u32)
    }

    /// The low byte. That of an unboxed number or a handle equals no [`tag`].
    pub const fn tag(self) -> u8 {
        self.0 as u8
    }

    /// The 24 bits above the tag.
    pub const fn payload(self) -> u32 {
        self.0 >> 8
    }

    /// [`Self::TRUE`] or [`Self::FALSE`].
    pub const fn boolean(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// For a count or an index. It must fit in 31 bits.
    pub const fn integer(value: i32) -> Self {
        Self((value as u32) << 1)
    }

    /// `None` if it needs a box.
    #[inline(always)]
    pub const fn float(value: f32) -> Option<Self> {
        let (sign, size) = (value.to_bits() & 1 << 31, value.to_bits() << 1);
        let offset = size.wrapping_sub(Self::EXPONENT_OFFSET << 24);
        if offset.wrapping_sub(1) < (1 << 30) - 1 {
            Some(Self(sign | offset << 1 | 1))
        } else if size == 0 {
            Some(Self(sign | 1))
        } else {
            None
        }
    }

    /// `None` if it needs a box.
    #[inline(always)]
    pub const fn number(value: Number) -> Option<Self> {
        match value {
            Number::Integer(whole) if (whole << 1) ^ whole >= 0 => Some(Self::integer(whole)),
            Number::Integer(_) => None,
            Number::Float(x) => Self::float(x),
        }
    }

    /// One of the engine's numbers as a float. None of them needs a box.
    #[inline(never)]
    pub fn from_fixed(value: Fixed) -> Self {
        Self::float(greybox_float::from_fixed(value)).unwrap_or(Self::NIL)
    }

    /// The string that the program holds under this number.
    pub const fn name(name: Name) -> Self {
        Self::tagged(tag::NAME, name.0 as u32)
    }

    /// A function that scripts can call like any other.
    pub const fn native(native: Native) -> Self {
        Self::tagged(tag::NATIVE, (native.table as u32) << 8 | native.function as u32)
    }

    /// What scripts see of one of the embedder's objects.
    pub const fn handle(handle: Handle) -> Self {
        Self(handle.0)
    }

    /// False is not nil.
    pub const fn is_nil(self) -> bool {
        self.0 == Self::NIL.0
    }

    /// Whether a condition takes it for true: anything but nil and false.
    pub const fn is_truthy(self) -> bool {
        self.0 | 0x10 != Self::FALSE.0
    }

    /// An integer or a float, boxed or not.
    pub const fn is_number(self) -> bool {
        self.0 & 3 != 3 || self.is_boxed_number()
    }

    /// Whether it is a number that fits no word. Equal ones may be different values.
    pub const fn is_boxed_number(self) -> bool {
        matches!(self.tag(), tag::CONSTANT | tag::NUMBER)
    }

    /// Whether the program holds it or the heap does.
    pub const fn is_string(self) -> bool {
        matches!(self.tag(), tag::NAME | tag::STRING)
    }

    /// Written in Lua or in Rust. A table with `__call` does not count.
    pub const fn is_function(self) -> bool {
        matches!(self.tag(), tag::CLOSURE | tag::NATIVE | tag::BOUND)
    }

    /// Whether its payload is an address that the collector must follow.
    pub const fn is_in_heap(self) -> bool {
        self.0 & 7 == 7
    }

    /// The value if it is an unboxed integer; 2.0 gives `None`.
    pub const fn as_integer(self) -> Option<i32> {
        if self.0 & 1 == 0 { Some(self.0 as i32 >> 1) } else { None }
    }

    /// The value if it is an unboxed float.
    #[inline(always)]
    pub const fn as_float(self) -> Option<f32> {
        if self.0 & 3 != 1 {
            return None;
        }
        let offset = self.0 << 1 >> 3;
        let size = if offset == 0 { 0 } else { offset + (Self::EXPONENT_OFFSET << 23) };
        Some(f32::from_bits(self.0 & 1 << 31 | size))
    }

    /// The value if it is an unboxed number.
    #[inline(always)]
    pub const fn as_number(self) -> Option<Number> {
        match (self.as_integer(), self.as_float()) {
            (Some(whole), _) => Some(Number::Integer(whole)),
            (_, Some(x)) => Some(Number::Float(x)),
            _ => None,
        }
    }

    /// The value if it is a string that the program holds. Equal strings are one value.
    pub const fn as_name(self) -> Option<Name> {
        if self.tag() == tag::NAME { Some(Name(self.payload() as u16)) } else { None }
    }

    /// The reverse of [`Self::native`].
    pub const fn as_native(self) -> Option<Native> {
        let native = Native { table: (self.0 >> 16) as u8, function: (self.0 >> 8) as u8 };
        if self.tag() == tag::NATIVE { Some(native) } else { None }
    }

    /// The reverse of [`Self::handle`].
    pub const fn as_handle(self) -> Option<Handle> {
        if self.0 & 0xf == Handle::TAG { Some(Handle(self.0)) } else { None }
    }
}

/// A function written in Rust, by its place in the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Native {
    /// The number of its table. An embedder's host gets it counted from its own first table.
    pub table: u8,
    /// Its index in that table's functions.
    pub function: u8,
}

/// Something that the embedder owns, by a number of 28 bits to which the VM gives no meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(u32);

impl Handle {
    const TAG: u32 = 0xb;

    /// The top four bits of `number` are lost.
    pub const fn new(number: u32) -> Self {
        Self(number << 4 | Self::TAG)
    }

    /// What [`Self::new`] was given.
    pub const fn number(self) -> u32 {
        self.0 >> 4
    }
}

/// Where the VM keeps a value alive for the embedder. Release only one copy of it, since its
/// slot is then used again. Any number is safe: the VM checks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Held(pub u32);

impl Held {
    /// Reads as nil, and needs no releasing.
    pub const NONE: Self = Self(0);
}
