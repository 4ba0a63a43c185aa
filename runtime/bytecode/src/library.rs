//! The tables that the VM itself provides. An embedder's tables are numbered after them.

use crate::lua_enum;

use super::api::Table;
use super::{Native, Value, tag};
use crate::lua_table;

lua_enum! {
    /// The VM's own tables, by the number that a [`Native`] has for each.
    pub Library {
        /// The global functions.
        Base
        /// `math`.
        Math
        /// `string`.
        Strings
        /// `table`.
        Tables
        /// `coroutine`.
        Coroutine
        /// `Vector3`.
        Vector
        /// The functions of [`Hidden`].
        Hidden
    }
}

/// By [`Library`]. [`Hidden`] has a number but no names.
pub const TABLES: [Table; 7] = [
    Base::TABLE,
    Math::TABLE,
    Strings::TABLE,
    Tables::TABLE,
    Coroutine::TABLE,
    Vector::TABLE,
    Table { name: Table::GLOBALS, functions: &[], constants: &[], ..Base::TABLE },
];

impl Library {
    /// The value of this table's function number `function`.
    pub const fn function(self, function: u8) -> Value {
        Value::native(Native { table: self as u8, function })
    }
}

lua_enum! {
    /// Functions that the library returns or uses, and that no script can name.
    pub Hidden {
        /// The iterator that `ipairs` returns.
        IpairsStep
        /// The iterator that `string.gmatch` returns.
        GmatchStep
        /// The function that `coroutine.wrap` returns.
        ResumeWrapped
        /// Makes a function of what the compiler behind `load` gives.
        Assemble
        /// Gives a value's metamethod of a name, even from a protected metatable.
        Metamethod
    }
}

lua_table! {
    /// Lua's basic functions.
    pub enum Base as "_G" {
        /// Raises an error unless `value` is true; returns its arguments.
        fn Assert as "assert"(value: "any", message: "any?", ...: "any") -> "any";
        /// `"collect"` collects all garbage at once; `"count"` gives the KiB in use. `"step"`,
        /// `"stop"`, `"restart"` and `"isrunning"` work too, and the options for tuning do nothing.
        fn CollectGarbage as "collectgarbage"(option: "string?") -> "any";
        /// Raises an error. Level 2 blames the caller, and level 0 nobody.
        fn Error as "error"(message: "any?", level: "integer?");
        /// A table's metatable.
        fn GetMetatable as "getmetatable"(value: "any") -> "table?";
        /// Iterates over items 1, 2, 3… up to the first nil.
        fn Ipairs as "ipairs"(list: "table") -> "function";
        /// The key and value after `key`.
        fn Next as "next"(table: "table", key: "any?") -> "any", "any";
        /// Iterates over every key and value.
        fn Pairs as "pairs"(table: "table") -> "function";
        /// Calls a function; returns true and its results, or false and its error.
        fn Pcall as "pcall"(f: "function", ...: "any") -> "boolean", "any";
        /// Writes one tab-separated line to the log.
        fn Print as "print"(...: "any");
        /// Compares without `__eq`.
        fn RawEqual as "rawequal"(a: "any", b: "any") -> "boolean";
        /// Reads without `__index`.
        fn RawGet as "rawget"(table: "table", key: "any") -> "any";
        /// The length without `__len`.
        fn RawLen as "rawlen"(value: "table|string") -> "integer";
        /// Writes without `__newindex`.
        fn RawSet as "rawset"(table: "table", key: "any", value: "any") -> "table";
        /// The arguments from number `index` on, or for `"#"` their count.
        fn Select as "select"(index: "integer|string", ...: "any") -> "any";
        /// Sets or removes a table's metatable.
        fn SetMetatable as "setmetatable"(table: "table", metatable: "table?") -> "table";
        /// The number that a string spells, or nil.
        fn ToNumber as "tonumber"(value: "any", base: "integer?") -> "number?";
        /// A value as text.
        fn ToString as "tostring"(value: "any") -> "string";
        /// The name of a value's type.
        fn Type as "type"(value: "any") -> "string";
        /// Like `pcall`, but passes an error through `handler`.
        fn Xpcall as "xpcall"(f: "function", handler: "function", ...: "any") -> "boolean", "any";
    }
}

lua_table! {
    /// Lua's mathematical functions. Angles are in radians.
    pub enum Math as "math" {
        /// The absolute value.
        fn Abs as "abs"(x: "number") -> "number";
        /// The arc cosine.
        fn Acos as "acos"(x: "number") -> "number";
        /// The arc sine.
        fn Asin as "asin"(x: "number") -> "number";
        /// The angle of the point (`x`, `y`).
        fn Atan as "atan"(y: "number", x: "number?") -> "number";
        /// The same as `atan`, under its name in Lua 5.1.
        fn Atan2 as "atan2"(y: "number", x: "number?") -> "number";
        /// Rounds up.
        fn Ceil as "ceil"(x: "number") -> "integer";
        /// The cosine.
        fn Cos as "cos"(x: "number") -> "number";
        /// The hyperbolic cosine.
        fn Cosh as "cosh"(x: "number") -> "number";
        /// Radians to degrees.
        fn Deg as "deg"(x: "number") -> "number";
        /// e to the power of `x`.
        fn Exp as "exp"(x: "number") -> "number";
        /// Rounds down.
        fn Floor as "floor"(x: "number") -> "integer";
        /// The remainder, with the sign of `x`.
        fn Fmod as "fmod"(x: "number", y: "number") -> "number";
        /// A number from 0.5 up to 1, and the power of 2 that it must be multiplied by to give `x`.
        fn Frexp as "frexp"(x: "number") -> "number", "integer";
        /// `x` times 2 to the power of `exponent`.
        fn Ldexp as "ldexp"(x: "number", exponent: "integer") -> "number";
        /// The logarithm, by default the natural one.
        fn Log as "log"(x: "number", base: "number?") -> "number";
        /// The logarithm to base 10.
        fn Log10 as "log10"(x: "number") -> "number";
        /// The largest argument.
        fn Max as "max"(x: "number", ...: "number") -> "number";
        /// The smallest argument.
        fn Min as "min"(x: "number", ...: "number") -> "number";
        /// The whole and the fractional part.
        fn Modf as "modf"(x: "number") -> "number", "number";
        /// `x ^ y`.
        fn Pow as "pow"(x: "number", y: "number") -> "number";
        /// Degrees to radians.
        fn Rad as "rad"(x: "number") -> "number";
        /// A float from 0 up to 1, or an integer from 1 to `m`, or from `m` to `n`.
        fn Random as "random"(m: "integer?", n: "integer?") -> "number";
        /// Restarts the random numbers.
        fn RandomSeed as "randomseed"(seed: "number?");
        /// The sine.
        fn Sin as "sin"(x: "number") -> "number";
        /// The hyperbolic sine.
        fn Sinh as "sinh"(x: "number") -> "number";
        /// The square root.
        fn Sqrt as "sqrt"(x: "number") -> "number";
        /// The tangent.
        fn Tan as "tan"(x: "number") -> "number";
        /// The hyperbolic tangent.
        fn Tanh as "tanh"(x: "number") -> "number";
        /// The equal integer, or nil.
        fn ToInteger as "tointeger"(x: "any") -> "integer?";
        /// `"integer"`, `"float"` or nil.
        fn Type as "type"(x: "any") -> "string?";
        /// Whether `m` is under `n` when both are unsigned.
        fn Ult as "ult"(m: "integer", n: "integer") -> "boolean";
    }
    /// Greater than every other number.
    const huge: "number" = Value::tagged(tag::CONSTANT, 0);
    /// 2,147,483,647.
    const maxinteger: "integer" = Value::tagged(tag::CONSTANT, 1);
    /// −2,147,483,648.
    const mininteger: "integer" = Value::tagged(tag::CONSTANT, 2);
    /// Half a turn.
    const pi: "number" = Value::float(core::f32::consts::PI).unwrap();
}

lua_table! {
    /// Lua's string functions, which are also methods of strings.
    pub enum Strings as "string" {
        /// The codes of bytes `i` to `j`.
        fn Byte as "byte"(s: "string", i: "integer?", j: "integer?") -> "integer";
        /// The string with these byte codes.
        fn Char as "char"(...: "integer") -> "string";
        /// Where a pattern first matches, and its captures.
        fn Find as "find"(s: "string", pattern: "string", init: "integer?", plain: "boolean?")
            -> "integer?", "integer?";
        /// Formats values as C's `printf` does.
        fn Format as "format"(format: "string", ...: "any") -> "string";
        /// Iterates over a pattern's matches.
        fn Gmatch as "gmatch"(s: "string", pattern: "string", init: "integer?") -> "function";
        /// Replaces a pattern's matches, and counts them.
        fn Gsub as "gsub"(s: "string", pattern: "string", with: "string|table|function", n: "integer?")
            -> "string", "integer";
        /// The length in bytes.
        fn Len as "len"(s: "string") -> "integer";
        /// With ASCII letters in lower case.
        fn Lower as "lower"(s: "string") -> "string";
        /// The captures of a pattern's first match.
        fn Match as "match"(s: "string", pattern: "string", init: "integer?") -> "string?";
        /// `n` copies.
        fn Rep as "rep"(s: "string", n: "integer", separator: "string?") -> "string";
        /// The bytes in reverse.
        fn Reverse as "reverse"(s: "string") -> "string";
        /// Bytes `i` to `j`.
        fn Sub as "sub"(s: "string", i: "integer", j: "integer?") -> "string";
        /// With ASCII letters in upper case.
        fn Upper as "upper"(s: "string") -> "string";
    }
}

lua_table! {
    /// Lua's list functions.
    pub enum Tables as "table" {
        /// Joins items `i` to `j`.
        fn Concat as "concat"(list: "table", separator: "string?", i: "integer?", j: "integer?")
            -> "string";
        /// Appends a value, or with three arguments inserts it at a position.
        fn Insert as "insert"(list: "table", position: "any", value: "any?");
        /// Copies items `first` to `last` to `to` on.
        fn Move as "move"(from: "table", first: "integer", last: "integer", to: "integer", into: "table?")
            -> "table";
        /// The arguments as a list, with their count as `n`.
        fn Pack as "pack"(...: "any") -> "table";
        /// Takes out an item, by default the last.
        fn Remove as "remove"(list: "table", position: "integer?") -> "any";
        /// Sorts in place.
        fn Sort as "sort"(list: "table", before: "function?");
        /// Items `i` to `j` as separate values.
        fn Unpack as "unpack"(list: "table", i: "integer?", j: "integer?") -> "any";
    }
}

lua_table! {
    /// Lua's coroutines.
    pub enum Coroutine as "coroutine" {
        /// Ends a suspended coroutine.
        fn Close as "close"(co: "thread") -> "boolean", "any";
        /// A coroutine that will run `f`.
        fn Create as "create"(f: "function") -> "thread";
        /// Whether a coroutine can yield, by default the running one.
        fn IsYieldable as "isyieldable"(co: "thread?") -> "boolean";
        /// Runs a coroutine until it yields or ends.
        fn Resume as "resume"(co: "thread", ...: "any") -> "boolean", "any";
        /// The running coroutine, and whether there is none.
        fn Running as "running"() -> "thread?", "boolean";
        /// `"suspended"`, `"running"`, `"normal"` or `"dead"`.
        fn Status as "status"(co: "thread") -> "string";
        /// A function that resumes a new coroutine.
        fn Wrap as "wrap"(f: "function") -> "function";
        /// Suspends the running coroutine.
        fn Yield as "yield"(...: "any") -> "any";
    }
}

lua_table! {
    /// Vectors with `x`, `y` and `z`. These functions are also their methods.
    pub enum Vector as "Vector3" {
        /// A vector; the same as `Vector3(x, y, z)`. What is left out is 0.
        fn New(x: "number?", y: "number?", z: "number?") -> "Vector3";
        /// A vector that can be changed without changing `v`.
        fn Copy(v: "Vector3") -> "Vector3";
        /// The cross product.
        fn Cross(a: "Vector3", b: "Vector3") -> "Vector3";
        /// The distance between two points.
        fn Distance(a: "Vector3", b: "Vector3") -> "number";
        /// The dot product.
        fn Dot(a: "Vector3", b: "Vector3") -> "number";
        /// The length.
        fn Length(v: "Vector3") -> "number";
        /// The point a share `t` of the way from `a` to `b`, with `t` held between 0 and 1.
        fn Lerp(a: "Vector3", b: "Vector3", t: "number") -> "Vector3";
        /// The point `distance` from `from` towards `to`, and never past it.
        fn MoveTowards(from: "Vector3", to: "Vector3", distance: "number") -> "Vector3";
        /// The same direction with length 1. Zero stays zero.
        fn Normalized(v: "Vector3") -> "Vector3";
    }
}
