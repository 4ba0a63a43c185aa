//! Strings that are numbered at bake time.

use bytemuck::{Pod, Zeroable};

/// A string in a program: first the VM's own, then the API's fields and callbacks, then the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Name(pub u16);

macro_rules! built_in_names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl Name {
            pub const BUILT_IN: &[&str] = &[$($text),*];
            $(pub const $constant: Self = Self(Position::$constant as u16);)*
        }
    };
}

// The axes come first, and the binary operators follow the order of their instructions.
built_in_names! {
    X "x" Y "y" Z "z"
    ADD "__add" SUB "__sub" MUL "__mul" DIV "__div" IDIV "__idiv" MOD "__mod" POW "__pow"
    BAND "__band" BOR "__bor" BXOR "__bxor" SHL "__shl" SHR "__shr"
    UNM "__unm" BNOT "__bnot" LEN "__len" CONCAT "__concat" EQ "__eq" LT "__lt" LE "__le"
    INDEX "__index" NEWINDEX "__newindex" CALL "__call" TOSTRING "__tostring" PAIRS "__pairs"
    METATABLE "__metatable" TYPE_NAME "__name"
    NIL "nil" BOOLEAN "boolean" NUMBER "number" STRING "string" TABLE "table" FUNCTION "function"
    THREAD "thread" USERDATA "userdata" VECTOR "vector" INTEGER "integer" FLOAT "float"
    SUSPENDED "suspended" RUNNING "running" NORMAL "normal" DEAD "dead"
    EMPTY "" N "n" NO_VALUE "no value" UNKNOWN "?"
}

impl Name {
    /// The name of the API's field number `index`. Its callbacks follow its fields.
    pub const fn of_api(index: usize) -> Self {
        Self((Self::BUILT_IN.len() + index) as u16)
    }

    pub const fn api_index(self) -> usize {
        (self.0 as usize).wrapping_sub(Self::BUILT_IN.len())
    }
}

/// Reads at most 32 bytes, so that a long string is not much dearer than a short one.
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
