//! The heap, the program and the fast stack, behind 32-bit addresses.
//!
//! On the console an address is the real one. Elsewhere the three are mapped into a made-up
//! address space and every access is checked, so the host's tests catch any stray access.
//!
//! # The rules for addresses
//! Reads and writes are unchecked on the console, and the promise that makes them sound is given
//! once, to the unsafe [`Memory::new`]. Each address must be aligned for its type, and lie in the
//! program (which is only read), the stack or a block that is alive. The crate keeps that promise
//! by taking addresses only from the compiler's output, the allocator and imported values. No
//! `Memory` leaves the crate.

use bytemuck::Pod;
use greybox_bytecode::Value;

/// Where each region starts.
pub(crate) struct Map {
    pub heap: u32,
    pub program: u32,
    pub fast_stack: u32,
}

#[cfg(target_arch = "mips")]
#[derive(Clone, Copy)]
pub(crate) struct Memory;

#[cfg(target_arch = "mips")]
impl Memory {
    /// # Safety
    /// The regions must stay valid while any copy of the result is used, and every use must keep
    /// the rules for addresses that this module states.
    pub(crate) unsafe fn new(
        heap: *mut [u32],
        program: *const [u32],
        fast_stack: *mut [u32],
    ) -> (Self, Map) {
        // A value has 24 bits for an address. RAM is also mapped, and cached alike, from 0 on.
        let map = Map {
            heap: heap.expose_provenance() as u32 & 0x00ff_ffff,
            program: program.expose_provenance() as u32 & 0x00ff_ffff,
            fast_stack: fast_stack.expose_provenance() as u32,
        };
        (Self, map)
    }

    #[inline(always)]
    fn pointer(self, address: u32, _bytes: u32) -> *mut u8 {
        core::ptr::with_exposed_provenance_mut(address as usize)
    }
}

#[cfg(not(target_arch = "mips"))]
#[derive(Clone, Copy)]
pub(crate) struct Memory([*mut [u32]; 3]);

#[cfg(not(target_arch = "mips"))]
impl Memory {
    /// Keeps 0 from being a valid address.
    const GAP: u32 = 16;

    /// # Safety
    /// The regions must stay valid while any copy of the result is used, and every use must keep
    /// the rules for addresses that this module states.
    pub(crate) unsafe fn new(
        heap: *mut [u32],
        program: *const [u32],
        fast_stack: *mut [u32],
    ) -> (Self, Map) {
        let start = |region: u32| (region << 24) + Self::GAP;
        let map = Map { heap: start(0), program: start(1), fast_stack: start(2) };
        (Self([heap, program.cast_mut(), fast_stack]), map)
    }

    #[inline(always)]
    fn pointer(&self, address: u32, bytes: u32) -> *mut u8 {
        let region = self.0[(address >> 24) as usize];
        let offset = (address & 0x00ff_ffff).wrapping_sub(Self::GAP) as usize;
        assert!(offset + bytes as usize <= region.len() * 4, "stray access at {address:#x}");
        region.cast::<u8>().wrapping_add(offset)
    }
}

impl Memory {
    #[inline(always)]
    pub(crate) fn read<T: Pod>(&self, address: u32) -> T {
        // SAFETY: `new` was promised a valid address; any bits are a valid `T`.
        unsafe { self.pointer(address, size_of::<T>() as u32).cast::<T>().read() }
    }

    #[inline(always)]
    pub(crate) fn write<T: Pod>(&self, address: u32, value: T) {
        // SAFETY: `new` was promised a valid address; the program is never written.
        unsafe { self.pointer(address, size_of::<T>() as u32).cast::<T>().write(value) }
    }

    #[inline(always)]
    pub(crate) fn word(&self, address: u32) -> u32 {
        self.read(address)
    }

    #[inline(always)]
    pub(crate) fn value(&self, address: u32) -> Value {
        self.read(address)
    }

    /// # Safety
    /// For all of `'a`, the range must not be written, and its block must stay alive. Blocks never
    /// move.
    #[inline(always)]
    pub(crate) unsafe fn slice<'a, T: Pod>(&self, address: u32, count: u32) -> &'a [T] {
        let start = self.pointer(address, count * size_of::<T>() as u32);
        // SAFETY: `new` was promised a valid address; the caller promises the rest.
        unsafe { core::slice::from_raw_parts(start.cast(), count as usize) }
    }

    /// # Safety
    /// For all of `'a`, nothing else may use the place, and its block must stay alive.
    #[inline(always)]
    pub(crate) unsafe fn place<'a, T: Pod>(&self, address: u32) -> &'a mut T {
        // SAFETY: `new` was promised a valid address; the caller promises the rest.
        unsafe { &mut *self.pointer(address, size_of::<T>() as u32).cast() }
    }

    pub(crate) fn write_bytes(&self, address: u32, bytes: &[u8]) {
        let to = self.pointer(address, bytes.len() as u32);
        // SAFETY: `new` was promised a valid address; `bytes` is borrowed, so it is elsewhere.
        unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// Sets the words from `start` up to `end` to nil.
    #[inline(always)]
    pub(crate) fn clear(&self, mut start: u32, end: u32) {
        while start < end {
            self.write(start, Value::NIL);
            start += 4;
        }
    }

    /// Copies words in rising order, so `to` may overlap `from` from below.
    #[inline(always)]
    pub(crate) fn copy_down(&self, mut to: u32, mut from: u32, count: u32) {
        let end = from + count * 4;
        while from != end {
            // SAFETY: as in `write`. Volatile keeps this short loop from becoming a `memmove` call.
            unsafe { self.pointer(to, 4).cast::<u32>().write_volatile(self.word(from)) };
            (to, from) = (to + 4, from + 4);
        }
    }

    /// Moves `count` words from `start` on up by `distance` bytes.
    pub(crate) fn shift_up(&self, start: u32, count: u32, distance: u32) {
        for index in (0..count).rev() {
            self.copy_down(start + index * 4 + distance, start + index * 4, 1);
        }
    }
}
