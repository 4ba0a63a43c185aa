//! The Lua virtual machine and its standard library. `docs/lua-internals.md` explains them.

#![no_std]
#![cfg_attr(target_arch = "mips", feature(asm_experimental_arch))]

mod arguments;
mod budget;
mod call;
mod coroutine;
mod embedding;
mod error;
mod heap;
mod interpreter;
mod library;
mod list;
mod memory;
mod operators;
mod program;
mod sampling;
mod stack;
mod table;
mod text;
mod vector;
mod vm;

pub use coroutine::Resumed;
pub use embedding::Host;
pub use error::{Report, Result, Unwind};
pub use greybox_bytecode::{Handle, Held, Name, Native, ScriptId, Value};
pub use greybox_bytecode::{lua_enum, lua_objects, lua_table};
pub use list::List;
pub use table::{Cursor, Table};
pub use vector::Vector;
pub use vm::{Config, SetupError, Vm};
