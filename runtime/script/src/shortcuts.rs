//! What the console's assembly loop asks of the embedder directly, which spares it the VM's checks.
//!
//! A console program defines the functions that are declared here. Each does just what the
//! [`Host`](crate::Host) would, or else gives 0 and changes nothing. The host is then asked in the
//! usual way. `object` is a handle's number, and `field` counts among the API's names.

/// What the loop must know of the embedder's API to take the shortcuts.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct FieldLayout {
    /// How many of the API's first fields are vectors.
    pub vectors: u32,
    /// How many fields the API has.
    pub all: u32,
    /// The table whose functions are offered to `lua_apply_vector`.
    pub applied_table: u32,
}

/// The calls of `lua_next_call` that the loop may make once the running call has ended.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(target_arch = "mips"), expect(dead_code, reason = "only assembly makes them"))]
pub(crate) struct Series {
    pub next: u32,
    pub end: u32,
    /// The second argument of each.
    pub argument: greybox_bytecode::Value,
}

#[cfg(target_arch = "mips")]
pub use self::declared::*;

#[cfg(target_arch = "mips")]
mod declared {
    use core::ffi::c_void;

    use crate::{Held, Value, Vector};

    unsafe extern "C" {
        /// Begins one of the calls of [`Vm::call_globals`](crate::Vm::call_globals), and stores its
        /// first argument, which must not be in the heap. The low word is a held instance, or 0 to
        /// pass over the call. The high word is a slot that the instance has.
        pub fn lua_next_call(host: *mut c_void, number: u32, argument: *mut Value) -> u64;
        /// Reads a field that is a vector.
        pub fn lua_read_vector(
            host: *mut c_void,
            object: u32,
            field: usize,
            parts: *mut Vector,
        ) -> u32;
        /// Writes one.
        pub fn lua_write_vector(
            host: *mut c_void,
            object: u32,
            field: usize,
            parts: &Vector,
        ) -> u32;
        /// Runs a function that takes an object and a vector, and gives nothing.
        pub fn lua_apply_vector(
            host: *mut c_void,
            object: u32,
            function: usize,
            parts: &Vector,
        ) -> u32;
        /// The table that one of the API's other fields is. For a name that is none of them, the
        /// table of the fields that scripts have given the object. Either must be held.
        pub fn lua_find_table(host: *mut c_void, object: u32, field: usize) -> Held;
    }
}
