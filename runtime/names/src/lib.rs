//! Strings that are numbered at bake time, so that records and scripts can share them.

#![no_std]
#![forbid(unsafe_code)]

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
            /// The text of each of the VM's own names, by its number.
            pub const BUILT_IN: &[&str] = &[$($text),*];
            $(
                #[doc = concat!("The string `\"", $text, "\"`.")]
                pub const $constant: Self = Self(Position::$constant as u16);
            )*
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
    /// Whether it is one of the keys that the VM reads from a metatable.
    pub const fn is_metamethod(self) -> bool {
        Self::ADD.0 <= self.0 && self.0 <= Self::TYPE_NAME.0
    }

    /// The name of the API's field number `index`. Its callbacks follow its fields.
    pub const fn of_api(index: usize) -> Self {
        Self((Self::BUILT_IN.len() + index) as u16)
    }

    /// The reverse of [`Self::of_api`]. For any other name it is past the API's last callback.
    pub const fn api_index(self) -> usize {
        (self.0 as usize).wrapping_sub(Self::BUILT_IN.len())
    }
}
