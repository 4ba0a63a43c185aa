//! The Lua virtual machine and its standard library. `docs/lua-internals.md` explains them.
//!
//! An embedder makes a [`Vm`] and implements [`Host`]. Those two are the boundary of the crate's
//! safety: they check every value that comes in, so that the `Machine` behind them can trust all
//! that it holds.

#![no_std]
#![cfg_attr(target_arch = "mips", feature(asm_experimental_arch))]

mod arguments;
mod budget;
mod built_in;
mod call;
mod coroutine;
mod error;
mod float;
mod heap;
mod host;
mod instance;
mod interpreter;
mod library;
mod machine;
mod memory;
mod number;
mod operators;
mod program;
pub mod shortcuts;
mod stack;
mod table;
mod text;
mod vector;
mod vm;

pub use coroutine::Resumed;
pub use error::{Report, Result, Unwind};
pub use float::Float;
pub use greybox_bytecode::{Handle, Held, Name, Native, Number, ScriptId, Value};
pub use greybox_bytecode::{lua_enum, lua_objects, lua_table};
pub use host::Host;
pub use table::{Cursor, Table};
pub use vector::Vector;
#[cfg(target_arch = "mips")]
pub use vm::WatchPoints;
pub use vm::{Config, List, SetupError, Vm};
