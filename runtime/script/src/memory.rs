//! The heap, the program and the fast stack, behind 32-bit addresses.
//!
//! On the console an address is the real one. Elsewhere the three are mapped into a made-up
//! address space and every access is checked, so the host's tests catch any stray access.

use bytemuck::Pod;
use greybox_bytecode::Value;

/// Where each region starts.
pub struct Map {
    pub heap: u32,
    pub program: u32,
    pub fast_stack: u32,
}

#[cfg(target_arch = "mips")]
#[derive(Clone, Copy)]
pub struct Memory;

#[cfg(target_arch = "mips")]
impl Memory {
    pub fn new(heap: *mut [u32], program: *const [u32], fast_stack: *mut [u32]) -> (Self, Map) {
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
pub struct Memory([*mut [u32]; 3]);

#[cfg(not(target_arch = "mips"))]
impl Memory {
    /// Keeps 0 from being a valid address.
    const GAP: u32 = 16;

    pub fn new(heap: *mut [u32], program: *const [u32], fast_stack: *mut [u32]) -> (Self, Map) {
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

/// The VM passes only addresses within blocks that it keeps alive, the program or the stack,
/// which `Vm::new` was promised stay valid. Addresses of words are aligned.
impl Memory {
    #[inline(always)]
    pub fn read<T: Pod>(&self, address: u32) -> T {
        // SAFETY: see above; any bits are a valid `T`.
        unsafe { self.pointer(address, size_of::<T>() as u32).cast::<T>().read() }
    }

    #[inline(always)]
    pub fn write<T: Pod>(&self, address: u32, value: T) {
        // SAFETY: see above; the program is never written.
        unsafe { self.pointer(address, size_of::<T>() as u32).cast::<T>().write(value) }
    }

    #[inline(always)]
    pub fn word(&self, address: u32) -> u32 {
        self.read(address)
    }

    #[inline(always)]
    pub fn value(&self, address: u32) -> Value {
        self.read(address)
    }

    /// Blocks never move, so the slice is good for as long as its block is reachable.
    #[inline(always)]
    pub fn slice<'a, T: Pod>(&self, address: u32, count: u32) -> &'a [T] {
        let start = self.pointer(address, count * size_of::<T>() as u32);
        // SAFETY: see above; callers do not write to the range while they hold the slice.
        unsafe { core::slice::from_raw_parts(start.cast(), count as usize) }
    }

    pub fn write_bytes(&self, address: u32, bytes: &[u8]) {
        let to = self.pointer(address, bytes.len() as u32);
        // SAFETY: see above; the destination is fresh space, apart from the source.
        unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// Sets the words from `start` up to `end` to nil.
    #[inline(always)]
    pub fn clear(&self, mut start: u32, end: u32) {
        while start < end {
            self.write(start, Value::NIL);
            start += 4;
        }
    }

    /// Copies words in rising order, so `to` may overlap `from` from below.
    #[inline(always)]
    pub fn copy_down(&self, mut to: u32, mut from: u32, count: u32) {
        let end = from + count * 4;
        while from != end {
            // SAFETY: see above. Volatile keeps this short loop from becoming a `memmove` call.
            unsafe { self.pointer(to, 4).cast::<u32>().write_volatile(self.word(from)) };
            (to, from) = (to + 4, from + 4);
        }
    }

    /// Moves `count` words from `start` on up by `distance` bytes.
    pub fn shift_up(&self, start: u32, count: u32, distance: u32) {
        for index in (0..count).rev() {
            self.copy_down(start + index * 4 + distance, start + index * 4, 1);
        }
    }
}
