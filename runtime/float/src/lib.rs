//! Single-precision maths for a CPU that has no floating point.
//!
//! All of it is integer arithmetic, so the baker, the host's tests and the console get the same
//! bits. Only Lua uses floats: the engine converts them with [`to_fixed`] and [`from_fixed`].

#![no_std]
#![cfg_attr(target_arch = "mips", feature(asm_experimental_arch))]

mod arithmetic;
mod convert;
pub mod decimal;
mod exact;
mod parse;
mod powers;
mod precise;
mod trigonometry;
mod vector;

pub use arithmetic::{add, divide, first_nan, multiply, multiply_fixed};
pub use convert::{Rounding, from_fixed, from_integer, to_fixed, to_integer, to_wide_fixed};
pub use exact::{floor, order, remainder, scale, split, square_root};
pub use parse::parse;
pub use powers::{Base, exponential, logarithm, power};
pub use trigonometry::{arc_cosine, arc_sine, arc_tangent, cosine, sine, tangent};
pub use vector::{from_fixed_parts, length, refresh_parts, to_fixed_parts};

/// What an invalid operation gives. Its sign is set, as on the PCs where Lua prints it as `-nan`.
pub const NAN: f32 = f32::from_bits(0xffc0_0000);

const SIGN: u32 = 1 << 31;
const ONE: u32 = 1f32.to_bits();
const INFINITY: u32 = f32::INFINITY.to_bits();

/// The bits without the sign. They are in the order of the magnitudes, with NaN above infinity.
#[inline(always)]
fn magnitude(x: f32) -> u32 {
    opaque(x.to_bits()) & !SIGN
}

/// Keeps the compiler from turning a test of a float's bits into a call of its own slow routines.
#[inline(always)]
fn opaque(bits: u32) -> u32 {
    #[cfg(target_arch = "mips")]
    let bits = {
        let mut bits = bits;
        // SAFETY: it does nothing.
        unsafe { core::arch::asm!("# {}", inout(reg) bits, options(pure, nomem, nostack)) };
        bits
    };
    bits
}

#[inline(always)]
const fn sign(x: f32) -> u32 {
    x.to_bits() & SIGN
}

/// Whether it is 0.0 or −0.0. Unlike `==`, it calls no comparison routine.
#[inline(always)]
pub fn is_zero(x: f32) -> bool {
    magnitude(x) == 0
}

/// Unlike [`f32::is_nan`], it calls no comparison routine.
#[inline(always)]
pub fn is_nan(x: f32) -> bool {
    magnitude(x) > INFINITY
}

/// Unlike [`f32::is_finite`], it calls no comparison routine.
#[inline(always)]
pub fn is_finite(x: f32) -> bool {
    magnitude(x) < INFINITY
}

/// The result for an argument that is outside a function's domain. A NaN is passed on.
#[cold]
fn invalid(x: f32) -> f32 {
    if is_nan(x) { x } else { NAN }
}
