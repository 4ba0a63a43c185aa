//! The machine's state, and how it is set up.

use greybox_bytecode::{Header, MAGIC, Value, tag};

use crate::budget::Budget;
use crate::error::{Result, Trace};
use crate::heap::{Heap, Kind};
use crate::memory::Memory;
use crate::program::Program;
use crate::stack::FIRST_WINDOW;

pub struct Config {
    /// The compiler's output.
    pub program: *const [u32],
    /// From 4 KiB to 8 MiB.
    pub heap: *mut [u32],
    /// At least 32 words of fast memory. Others may overwrite it while no script is running.
    pub fast_stack: *mut [u32],
    /// How long one call may run before it counts as endless.
    pub cycle_budget: u32,
    /// A wrapping cycle counter. A long call reads it several times in every video frame.
    pub clock: fn() -> u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetupError {
    NotAProgram,
    HeapSize,
    FastStackSize,
}

/// The values that keep the rest of the heap alive, apart from those on the fast stack.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Roots {
    /// The main stack, once it has outgrown the fast one.
    pub main_stack: Value,
    pub coroutine: Value,
    pub error: Value,
    pub text: Value,
    pub held: Value,
    pub modules: Value,
    pub string_buckets: Value,
    pub no_nodes: Value,
    /// Keeps the operands of one allocating step.
    pub pinned: [Value; 3],
    /// The last values made for the embedder.
    pub recent: [Value; 8],
}

pub struct Vm {
    pub(crate) memory: Memory,
    pub(crate) pc: u32,
    /// The running function's first register.
    pub(crate) base: u32,
    /// The end of a native's values, or of a list of results of unknown length.
    pub(crate) top: u32,
    pub(crate) stack: u32,
    /// Every word from `stack` up to here holds a valid value.
    pub(crate) stack_limit: u32,
    pub(crate) budget: Budget,
    /// The running native's first argument, or 0 outside natives.
    pub(crate) arguments: u32,
    pub(crate) argument_count: u32,
    /// Calls from Rust in progress.
    pub(crate) depth: u32,
    /// The one depth at which a yield is possible; 0 outside coroutines.
    pub(crate) yield_depth: u32,
    pub(crate) fast_stack: u32,
    pub(crate) fast_stack_end: u32,
    /// How much of the fast stack is in use under a running coroutine.
    pub(crate) fast_stack_limit: u32,
    pub(crate) text_length: u32,
    /// Text under this belongs to natives that are waiting for a call to end.
    pub(crate) text_floor: u32,
    pub(crate) next_recent: usize,
    /// The first free slot of `roots.held`, or 0.
    pub(crate) free_held: u32,
    pub(crate) random_state: [u32; 2],
    pub(crate) roots: Roots,
    pub(crate) program: Program,
    pub(crate) heap: Heap,
    pub(crate) trace: Trace,
}

impl Vm {
    /// # Safety
    /// The three regions must stay valid for as long as the VM is used. Nothing else may touch the
    /// heap or change the program, which must come from the compiler. On the console both must be
    /// in main RAM. The embedder may pass the VM only values that this VM has kept alive.
    pub unsafe fn new(config: Config) -> Result<Self, SetupError> {
        let (memory, map) = Memory::new(config.heap, config.program, config.fast_stack);
        if config.program.len() * 4 < size_of::<Header>() || memory.word(map.program) != MAGIC {
            return Err(SetupError::NotAProgram);
        }
        if !(1 << 10..=1 << 21).contains(&config.heap.len()) {
            return Err(SetupError::HeapSize);
        }
        if config.fast_stack.len() * 4 < FIRST_WINDOW as usize {
            return Err(SetupError::FastStackSize);
        }
        let mut vm = Self {
            memory,
            pc: 0,
            base: map.fast_stack,
            top: map.fast_stack,
            stack: map.fast_stack,
            stack_limit: map.fast_stack + FIRST_WINDOW,
            budget: Budget::new(config.cycle_budget, config.clock),
            arguments: 0,
            argument_count: 0,
            depth: 0,
            yield_depth: 0,
            fast_stack: map.fast_stack,
            fast_stack_end: map.fast_stack + config.fast_stack.len() as u32 * 4,
            fast_stack_limit: map.fast_stack,
            text_length: 0,
            text_floor: 0,
            next_recent: 0,
            free_held: 0,
            random_state: [0; 2],
            roots: bytemuck::cast([Value::NIL; size_of::<Roots>() / 4]),
            program: Program::new(memory, map.program),
            heap: Heap::new(memory, map.heap, config.heap.len() as u32 * 4, config.clock),
            trace: Trace::default(),
        };
        vm.seed_random(0);
        vm.allocate_roots().map_err(|_| SetupError::HeapSize)?;
        Ok(vm)
    }

    fn allocate_roots(&mut self) -> Result<()> {
        let buckets = (self.heap.capacity() / 256).next_power_of_two();
        let block = self.allocate(Kind::Bytes, 4 + buckets * 4)?;
        (0..buckets).for_each(|bucket| self.memory.write(block + 4 + bucket * 4, 0u32));
        self.heap.set_string_buckets(block + 4, buckets);
        self.roots.string_buckets = Value::tagged(tag::BLOCK, block);
        self.roots.no_nodes = self.new_block(2)?;
        self.roots.held = self.new_block(0)?;
        self.roots.modules = self.new_block(self.program.header.scripts.count)?;
        self.reserve_text(0)
    }
}
