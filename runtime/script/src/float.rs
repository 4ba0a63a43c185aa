//! Float arithmetic for the library, which on the console shares the assembly loop's routines.

use core::ops::{Add, Div, Mul, Neg, Sub};

/// An `f32` with operators. The compiler's own are too slow for the console, and are never linked.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Float(pub f32);

macro_rules! operator {
    ($name:ident, $method:ident, $routine:ident, $twin:ident) => {
        impl $name for Float {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                #[cfg(target_arch = "mips")]
                {
                    unsafe extern "C" {
                        safe fn $routine(a: f32, b: f32) -> f32;
                    }
                    Self($routine(self.0, other.0))
                }
                #[cfg(not(target_arch = "mips"))]
                Self(greybox_float::$twin(self.0, other.0))
            }
        }
    };
}

operator!(Add, add, lua_float_add, add);
operator!(Mul, mul, lua_float_multiply, multiply);
operator!(Div, div, lua_float_divide, divide);

impl Neg for Float {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Float {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}
