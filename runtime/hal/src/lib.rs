//! PlayStation hardware drivers that call no BIOS function. Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]
#![feature(asm_experimental_arch, optimize_attribute)]

pub mod block;
pub mod cd;
mod cop0;
mod crash;
pub mod dma;
pub mod gpu;
pub mod gte;
pub mod host;
mod interrupt;
pub mod log;
pub mod memory;
pub mod pad;
pub mod profiler;
mod register;
pub mod scratchpad;
pub mod spu;
pub mod start;
pub mod timer;
pub mod video;

pub use crash::{fatal, font};
pub use host::quit;
