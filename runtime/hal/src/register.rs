//! Memory-mapped registers.

use core::marker::PhantomData;

#[derive(Clone, Copy)]
pub(crate) struct Register<T> {
    address: usize,
    width: PhantomData<T>,
}

impl<T: Copy> Register<T> {
    /// The register at `offset` from the start of the I/O page.
    pub(crate) const fn at(offset: u16) -> Self {
        assert!((offset as usize).is_multiple_of(size_of::<T>()));
        Self { address: 0xBF80_0000 + offset as usize, width: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn read(self) -> T {
        // SAFETY: the address is aligned and in the I/O page, where no Rust object lives.
        unsafe { (self.address as *const T).read_volatile() }
    }

    #[inline(always)]
    pub(crate) fn write(self, value: T) {
        // SAFETY: as in `read`.
        unsafe { (self.address as *mut T).write_volatile(value) }
    }
}

/// Keeps the compiler from moving memory accesses across this point.
/// `compiler_fence` would emit an instruction that this CPU lacks.
#[inline(always)]
pub(crate) fn barrier() {
    // SAFETY: there is no instruction.
    unsafe { core::arch::asm!("", options(nostack, preserves_flags)) }
}
