//! The machine's state, and how it is set up.

use greybox_bytecode::{Handle, Header, MAGIC, Value, tag};

use crate::budget::Budget;
use crate::error::{Result, TRACED_FRAMES, Trace};
use crate::heap::{BYTES_PER_MAP_BYTE, GRAY_BYTES, Heap, Kind};
use crate::memory::Memory;
use crate::program::Program;
use crate::shortcuts::{FieldLayout, Series};
use crate::stack::FIRST_WINDOW;
use crate::vm::{Config, SetupError, Vm};

/// A [`Machine::method_tag`] that no value's low four bits match.
pub(crate) const NO_METHODS: u32 = 0x10;

/// The values that keep the rest of the heap alive, apart from those on the fast stack.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Roots {
    /// The main stack, once it has outgrown the fast one.
    pub main_stack: Value,
    /// The running coroutine, or nil.
    pub coroutine: Value,
    /// What the last error carried.
    pub error: Value,
    /// The buffer in which strings are put together.
    pub text: Value,
    /// The slots of the values that the embedder holds.
    pub held: Value,
    /// What `require` has returned for each script.
    pub modules: Value,
    /// A table of the real tables that stand in for built-in ones, or nil.
    pub stand_ins: Value,
    /// Nil until a script asks for it.
    pub string_metatable: Value,
    /// The collector's list of what is still to be scanned, and the frames of the last failure.
    pub workspace: Value,
    pub string_buckets: Value,
    pub export_map: Value,
    /// The hash table that all tables without keys share.
    pub no_nodes: Value,
    /// Keeps the operands of one allocating step.
    pub pinned: [Value; 3],
    /// The last values made for the embedder.
    pub recent: [Value; Vm::RECENT_VALUES],
}

/// The VM as its own code sees it. Its methods trust that every value is alive and of the type
/// that its tag says, so the embedder reaches it only through [`Vm`]. Keep it small: on the console
/// it shares the scratchpad with the fast stack.
pub(crate) struct Machine {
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
    /// Up to here the fast stack holds only values that are alive, or 0 if it may hold garbage.
    pub(crate) fast_stack_clean: u32,
    /// How much of the fast stack is in use under a running coroutine.
    pub(crate) fast_stack_limit: u32,
    pub(crate) text_length: u32,
    /// Text under this belongs to natives that are waiting for a call to end.
    pub(crate) text_floor: u32,
    pub(crate) next_recent: usize,
    /// The first free slot of `roots.held`, or 0.
    pub(crate) free_held: u32,
    pub(crate) held_slots: u32,
    pub(crate) fields: FieldLayout,
    pub(crate) series: Series,
    /// The low bits of an object, until a script gives one a field that hides a method.
    pub(crate) method_tag: u32,
    pub(crate) random_state: [u32; 2],
    pub(crate) roots: Roots,
    pub(crate) program: Program,
    pub(crate) heap: Heap,
    pub(crate) trace: Trace,
    /// Where the native stack was when the first nested call began.
    pub(crate) native_stack: usize,
}

impl Machine {
    /// # Safety
    /// As for [`Vm::new`].
    pub(crate) unsafe fn new(config: Config) -> Result<Self, SetupError> {
        // SAFETY: the caller vouches for the regions, and this crate for the addresses.
        let (memory, map) = unsafe { Memory::new(config.heap, config.program, config.fast_stack) };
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
            fast_stack_clean: 0,
            fast_stack_limit: map.fast_stack,
            text_length: 0,
            text_floor: 0,
            next_recent: 0,
            free_held: 0,
            held_slots: 0,
            fields: config.fields,
            series: Series::default(),
            method_tag: Value::handle(Handle::new(0)).bits(),
            random_state: [0; 2],
            roots: bytemuck::cast([Value::NIL; size_of::<Roots>() / 4]),
            program: Program::new(memory, map.program),
            heap: Heap::new(memory, map.heap, config.heap.len() as u32 * 4, config.clock),
            trace: Trace::default(),
            native_stack: 0,
        };
        vm.heap.weak.is_enabled = !vm.program.header.mode_key.is_nil();
        vm.seed_random(0);
        vm.allocate_roots().map_err(|_| SetupError::HeapSize)?;
        Ok(vm)
    }

    fn allocate_roots(&mut self) -> Result<()> {
        self.roots.workspace = self.new_zeroed_block(GRAY_BYTES / 4 + TRACED_FRAMES as u32)?;
        self.heap.set_gray(self.roots.workspace.payload() + 4);
        self.trace.pcs = self.roots.workspace.payload() + 4 + GRAY_BYTES;
        let buckets = (self.heap.capacity() / 256).next_power_of_two();
        self.roots.string_buckets = self.new_zeroed_block(buckets)?;
        self.heap.set_string_buckets(self.roots.string_buckets.payload() + 4, buckets);
        let map_words = self.heap.capacity().div_ceil(4 * BYTES_PER_MAP_BYTE);
        self.roots.export_map = self.new_zeroed_block(map_words)?;
        self.heap.export_map = self.roots.export_map.payload() + 4;
        self.roots.no_nodes = self.new_block(2)?;
        self.roots.held = self.new_block(0)?;
        self.roots.modules = self.new_block(self.program.header.scripts.count)?;
        self.reserve_text(0)
    }

    fn new_zeroed_block(&mut self, words: u32) -> Result<Value> {
        let block = self.allocate(Kind::Bytes, 4 + words * 4)?;
        (0..words).for_each(|word| self.memory.write(block + 4 + word * 4, 0u32));
        Ok(Value::tagged(tag::BLOCK, block))
    }

    /// Keeps a value alive until [`Vm::RECENT_VALUES`] others have been remembered.
    #[inline(always)]
    pub(crate) fn remember(&mut self, value: Value) -> Value {
        self.next_recent = (self.next_recent + 1) % self.roots.recent.len();
        self.roots.recent[self.next_recent] = value;
        value
    }
}
