//! The parts of the standard library that are written in Lua. A program gets only those that it
//! can reach.

use std::sync::Arc;

use greybox_bytecode::library::{Hidden, Library};
use greybox_bytecode::{Op, Value};

use super::environment::Environment;
use super::sharing::Sharing;
use super::{File, Names};
use crate::diagnostic::Source;

pub(crate) const VERSION: &str = "Lua 5.4";
/// The module that gives `_G`.
const GLOBALS: &str = "globals";
/// No path starts like this, so no file of a project is taken for one of the library.
const PREFIX: &str = "/library/";

const MODULES: [(&str, &str); 9] = [
    ("close", include_str!("library/close.lua")),
    ("finalize", include_str!("library/finalize.lua")),
    ("lexer", include_str!("library/lexer.lua")),
    ("load", include_str!("library/load.lua")),
    ("compiler", include_str!("library/compiler.lua")),
    ("pack", include_str!("library/pack.lua")),
    ("require", include_str!("library/require.lua")),
    ("traceback", include_str!("library/traceback.lua")),
    ("utf8", include_str!("library/utf8.lua")),
];

/// The globals that only `_G` holds, with their values in terms of `G`, which is that table.
const DEFINITIONS: [(&str, &str); 4] = [
    ("load", "function(...) return require('load')(G, ...) end"),
    ("loadstring", "function(...) return require('load')(G, ...) end"),
    ("utf8", "require('utf8')"),
    ("warn", "function() end"),
];

/// The instructions that `compiler.lua` emits, each of which it knows as `OP_` and its name.
#[rustfmt::skip]
const OPERATIONS: &[Op] = {
    use Op::*;
    &[
        Call, TailCall, Return, ReturnNothing, ReturnOne, Move, LoadConstant, GetCapture,
        GetCapturedCell, SetCapturedCell, NewCell, GetCell, SetCell, GetIndex, SetIndex, NewTable,
        SetList, Closure, Varargs, Add, Subtract, Multiply, Divide, FloorDivide, Modulo, Power,
        BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, Negate, BitNot, Not, Length, Concat, Jump,
        JumpIf, JumpUnless, IfEqual, UnlessEqual, IfLess, IfAtMost, ForPrepare, ForLoop, ForCall,
        ForNext,
    ]
};

impl File {
    pub(crate) fn is_in_library(&self) -> bool {
        self.name.starts_with(PREFIX)
    }
}

fn file(module: &str, text: String) -> File {
    let name = format!("{PREFIX}{module}.lua");
    File { source: Arc::new(Source { path: (&name).into(), text }), name }
}

pub(crate) fn module(name: &str) -> Option<File> {
    let (_, text) = MODULES.iter().find(|module| module.0 == name)?;
    Some(file(name, (*text).into()))
}

pub(crate) fn defines(global: &str) -> bool {
    DEFINITIONS.iter().any(|it| it.0 == global)
}

/// Whether the global can run code that the bake has not seen.
pub(crate) fn compiles(global: &str) -> bool {
    matches!(global, "load" | "loadstring")
}

/// The module that has a member of a built-in table, under the member's name.
pub(crate) fn module_with(path: &str) -> Option<&'static str> {
    match path {
        "string.pack" | "string.packsize" | "string.unpack" => Some("pack"),
        "debug.traceback" => Some("traceback"),
        _ => None,
    }
}

/// The names that only the library's own files see.
pub(crate) fn private(name: &str) -> Option<Value> {
    match name {
        "ASSEMBLE" => return Some(Library::Hidden.function(Hidden::Assemble as u8)),
        "METAMETHOD" => return Some(Library::Hidden.function(Hidden::Metamethod as u8)),
        _ => {}
    }
    let name = name.strip_prefix("OP_")?;
    let op = OPERATIONS.iter().find(|op| format!("{op:?}") == name)?;
    Some(Value::integer(*op as i32))
}

/// The module that gives `_G`. It lacks what nothing can reach, and the engine's tables that no
/// file names, since each would be linked.
pub(crate) fn globals(environment: &Environment, sharing: &Sharing, names: &Names) -> File {
    let is_named =
        |name: &str| sharing.wanted.contains(name) || sharing.is_open && names.is_quoted(name);
    let mut text = "local G = {}\nG._G, G._VERSION = G, _VERSION\n".to_owned();
    for (name, value) in environment.globals() {
        let is_held = if sharing.is_open {
            Environment::is_standard(value) || is_named(name)
        } else {
            sharing.set_in_table.contains(name)
        };
        if is_held {
            text += &format!("G.{name} = {name}\n");
        }
    }
    let is_compiling = sharing.wanted.iter().any(|name| compiles(name));
    for (name, value) in DEFINITIONS {
        if is_named(name) || is_compiling && compiles(name) {
            text += &format!("G.{name} = {value}\n");
        }
    }
    if sharing.has_closing {
        text += "local closing = require('close') G.pcall, G.xpcall = closing.pcall, closing.xpcall
            coroutine.close, coroutine.wrap = closing.close, closing.wrap\n";
    }
    if sharing.has_finalizers {
        text += "local finalizing = require('finalize')
            G.setmetatable, G.collectgarbage = finalizing.setmetatable, finalizing.collectgarbage\n";
    }
    file(GLOBALS, text + "return G\n")
}
