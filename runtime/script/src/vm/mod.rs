//! The embedder's side of the VM. Every value that comes in is imported, and every value that goes
//! out is exported: see `heap/exports.rs`.

mod calls;
mod held;
mod list;
mod natives;
mod records;
mod values;

use greybox_bytecode::Name;

pub use self::list::List;
use crate::error::Result;
use crate::machine::Machine;
use crate::shortcuts::FieldLayout;

/// The memory and the limits of a [`Vm`].
pub struct Config {
    /// The compiler's output.
    pub program: *const [u32],
    /// From 4 KiB to 8 MiB.
    pub heap: *mut [u32],
    /// At least 32 words of fast memory. Others may overwrite it after [`Vm::collect_step`], until
    /// the next call.
    pub fast_stack: *mut [u32],
    /// How long one call may run before it counts as endless.
    pub cycle_budget: u32,
    /// A wrapping cycle counter. A long call reads it several times in every video frame.
    pub clock: fn() -> u32,
    /// For the [shortcuts](crate::shortcuts).
    pub fields: FieldLayout,
}

/// Why a [`Config`] was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetupError {
    /// The program does not start with the compiler's header.
    NotAProgram,
    /// The heap is outside its range, or too small for the program's tables.
    HeapSize,
    /// The fast stack cannot hold a first frame.
    FastStackSize,
}

/// A Lua virtual machine, with one program and one heap.
///
/// # How long a value lasts
/// Strings, tables, functions, vectors, coroutines and boxed numbers are in the heap, and any method that takes
/// `&mut self` may collect those that nothing keeps alive. A value is kept while a script can reach
/// it, while it is an argument or a result of the running native, and while it is
/// [held](Vm::hold). The last [`Vm::RECENT_VALUES`] that were made or
/// [remembered](Vm::remember) are kept too, until Lua code runs or the next
/// [`Vm::collect_step`].
///
/// Using a value for longer, or one made up from bits, is a mistake but is safe. A method that
/// returns a `Result` raises a Lua error, and any other takes the value for nil. If its address has
/// since gone to another value of its type that the embedder has seen, it stands for that one.
#[repr(transparent)]
pub struct Vm(Machine);

impl Vm {
    /// A step of this size stays under 40,000 cycles.
    pub const DEFAULT_COLLECTION_BUDGET: u32 = 28_000;
    /// How many new values are kept alive without being held. It is also the most that one call of
    /// a method takes in a slice.
    pub const RECENT_VALUES: usize = 8;

    /// Makes a VM in which no script has run yet.
    ///
    /// # Safety
    /// - The three regions must be apart, and stay valid for as long as the VM is used. On the
    ///   console, the heap and the program must be in main RAM.
    /// - The program must come from the compiler, and not change.
    /// - Nothing else may touch the heap, nor the fast stack but as [`Config`] allows.
    /// - A [`Host`](crate::Host) must not be able to reach a second VM, which it could swap with
    ///   the one that is calling it. On the console, the [shortcuts](crate::shortcuts) must be safe to
    ///   call with it.
    pub unsafe fn new(config: Config) -> Result<Self, SetupError> {
        // SAFETY: the contract is the same.
        unsafe { Machine::new(config) }.map(Self)
    }

    /// The embedder's view of a machine that is calling it.
    #[inline(always)]
    pub(crate) fn around(machine: &mut Machine) -> &mut Self {
        // SAFETY: `Vm` is a transparent wrapper.
        unsafe { &mut *core::ptr::from_mut(machine).cast() }
    }

    /// Collects garbage for as long as recent allocation calls for, and at most about `budget`
    /// cycles. Call it once a frame, while no script is running.
    #[inline(always)]
    pub fn collect_step(&mut self, budget: u32) {
        self.0.collect_step(budget);
    }

    /// Bytes in use, garbage included.
    #[inline(always)]
    pub fn heap_used(&self) -> u32 {
        self.0.heap_used()
    }

    /// The time spent collecting since the last call, by [`Config::clock`].
    #[inline(always)]
    pub fn take_collection_cycles(&mut self) -> u32 {
        self.0.take_collection_cycles()
    }

    /// Makes every allocation free all garbage and leave a new cycle half done, which exposes a
    /// value that is not kept alive or a store that the collector misses.
    #[cfg(not(target_arch = "mips"))]
    pub fn stress_collector(&mut self) {
        self.0.stress_collector();
    }

    /// The name of the function that a sampled program counter is in, or of its file if it has none.
    pub fn function_at(&self, pc: u32) -> Option<Name> {
        let function = self.0.program.locate(pc)?.function;
        function.name.as_name().or(function.file.as_name())
    }

    /// Where a profiler can find the program counter, for as long as the VM does not move.
    #[cfg(target_arch = "mips")]
    pub fn watch_points(&self) -> WatchPoints {
        WatchPoints {
            program: self.0.program.start,
            pc: (&raw const self.0.pc).expose_provenance() as u32,
            depth: (&raw const self.0.depth).expose_provenance() as u32,
            assembly_loop: crate::interpreter::assembly_loop(),
        }
    }
}

/// The addresses that a sampling profiler needs.
#[cfg(target_arch = "mips")]
pub struct WatchPoints {
    /// The program's first word.
    pub program: u32,
    /// The word that holds the program counter while Rust code runs.
    pub pc: u32,
    /// A word that is 0 while no script is running.
    pub depth: u32,
    /// The code that keeps the program counter in register `$a1` instead.
    pub assembly_loop: core::ops::Range<u32>,
}
