//! What the embedder provides, and its view of scripts: instances, globals and held values.

use greybox_bytecode::{Handle, Held, Member, Name, Native, ScriptId, Value, tag};

use crate::call::CLOSURE_GLOBALS;
use crate::error::Result;
use crate::stack::FRAME_HEADER;
use crate::vm::Vm;

/// The embedder. Every method that gets the VM may call back into it.
pub trait Host {
    /// Runs a function of the embedder's API, and returns how many results it has pushed.
    fn call(&mut self, vm: &mut Vm, native: Native) -> Result<u32>;

    /// `object[key]`. If this gives nil, the VM looks among the API's object methods.
    fn get_field(&mut self, vm: &mut Vm, object: Handle, key: Value) -> Result<Value>;

    /// `object[key] = value`.
    fn set_field(&mut self, vm: &mut Vm, object: Handle, key: Value, value: Value) -> Result<()>;

    /// The parts of the API's first field, if that is a vector, for the console's loop to read or
    /// overwrite in place. With `None`, the methods above are asked.
    fn lend_first_field(&mut self, _object: Handle, _to_write: bool) -> Option<&mut [i32; 3]> {
        None
    }

    /// Whether `get_field` makes a new vector for this key, as for a field of the API, rather than
    /// giving back one that a script stored.
    fn is_copied(&self, key: Value) -> bool;

    /// The string that `tostring` gives for an object.
    fn describe(&mut self, vm: &mut Vm, object: Handle) -> Result<Value>;

    /// One line from `print`, without its line end.
    fn print(&mut self, line: &[u8]);
}

/// An instance of a script is a block with the script's number, then its globals.
const SCRIPT: u32 = 4;
pub const FIRST_GLOBAL: u32 = 8;
/// Stands in the list of modules for one whose main chunk is running.
const LOADING: Value = Value::tagged(tag::MOVED, 0);

impl Vm {
    /// Keeps a value alive through the next seven that are made for the embedder.
    #[inline(always)]
    pub fn remember(&mut self, value: Value) -> Value {
        self.next_recent = (self.next_recent + 1) % self.roots.recent.len();
        self.roots.recent[self.next_recent] = value;
        value
    }

    /// Keeps a value alive until it is released.
    #[inline(never)]
    pub fn hold(&mut self, value: Value) -> Result<Held> {
        if self.free_held == 0 {
            self.roots.pinned[0] = value;
            self.grow_held()?;
        }
        let held = Held(self.free_held);
        let slot = self.held_slot(held);
        self.free_held = self.memory.word(slot);
        self.memory.write(slot, value);
        Ok(held)
    }

    /// Like [`Vm::hold`], but in a full heap it settles for keeping the value a little longer.
    pub fn hold_or_remember(&mut self, value: Value) -> Held {
        self.remember(value);
        self.hold(value).unwrap_or(Held::NONE)
    }

    /// Free slots are chained by their offsets, which pass for integers.
    fn grow_held(&mut self) -> Result<()> {
        let old = self.block_length(self.roots.held);
        let new = old + old / 2 + 16;
        let block = self.new_block(new)?;
        self.memory.copy_down(block.payload() + 4, self.roots.held.payload() + 4, old);
        for slot in (old + 1..new + 1).rev() {
            self.memory.write(block.payload() + slot * 4, self.free_held);
            self.free_held = slot * 4;
        }
        self.roots.held = block;
        Ok(())
    }

    #[inline(always)]
    fn held_slot(&self, held: Held) -> u32 {
        self.roots.held.payload() + held.0
    }

    #[inline(always)]
    pub fn held(&self, held: Held) -> Value {
        if held == Held::NONE { Value::NIL } else { self.memory.value(self.held_slot(held)) }
    }

    /// Lets go of a value, and leaves [`Held::NONE`].
    #[inline(never)]
    pub fn release(&mut self, held: &mut Held) {
        let held = core::mem::take(held);
        if held != Held::NONE {
            self.heap.store(self.held_slot(held), Value::from_bits(self.free_held));
            self.free_held = held.0;
        }
    }

    /// Runs a script's main chunk with fresh globals, and returns those and the chunk's result.
    fn run_chunk(&mut self, host: &mut dyn Host, id: ScriptId) -> Result<(Held, Value)> {
        let Some(script) = self.program.script(id) else {
            return Err(self.fail("the program has no script {}", &[Value::integer(id.0.into())]));
        };
        let globals = self.new_block(1 + script.globals.count)?;
        self.memory.write(globals.payload() + SCRIPT, Value::integer(id.0.into()));
        let mut instance = self.hold(globals)?;
        let chunk = self.new_closure(script.entry, script.shape, globals, 0);
        let result = chunk.and_then(|chunk| self.call_handler(host, chunk, &[]));
        if result.is_err() {
            self.release(&mut instance);
        }
        result.map(|result| (instance, result))
    }

    /// Runs a script's main chunk, which makes an instance with globals and file-level locals of
    /// its own. Its functions that are held elsewhere go on working once it is released.
    pub fn instantiate(&mut self, host: &mut dyn Host, script: ScriptId) -> Result<Held> {
        self.run_chunk(host, script).map(|(instance, _)| instance)
    }

    /// The global that the compiler put in `slot`. The instance must not be [`Held::NONE`].
    #[inline(always)]
    pub fn global(&self, instance: Held, slot: u16) -> Value {
        let globals = self.memory.value(self.held_slot(instance)).payload();
        self.memory.value(globals + FIRST_GLOBAL + u32::from(slot) * 4)
    }

    /// The global of this name, or nil. It searches the script's globals.
    #[inline(never)]
    pub fn global_named(&self, instance: Held, name: Name) -> Value {
        let globals = Some(self.held(instance)).filter(|globals| !globals.is_nil());
        let script = globals.and_then(|globals| self.program.script(self.script_of(globals)));
        let names: &[Value] = script.map_or(&[], |script| self.program.section(script.globals));
        let slot = names.iter().position(|&global| global == Value::name(name));
        slot.map_or(Value::NIL, |slot| self.global(instance, slot as u16))
    }

    fn script_of(&self, globals: Value) -> ScriptId {
        ScriptId((self.memory.word(globals.payload() + SCRIPT) / 2) as u16)
    }

    /// Whether `key` names one of the API's object methods.
    pub fn is_object_method(&self, key: Value) -> bool {
        self.program.member(Member::OBJECT_METHODS, key).is_some()
    }

    /// The globals of the Lua function that is running, to compare with a held instance.
    pub fn running_instance(&self) -> Value {
        let function = self.memory.value(self.base - FRAME_HEADER);
        if self.depth == 0 || function.tag() != tag::CLOSURE {
            return Value::NIL;
        }
        self.memory.value(function.payload() + CLOSURE_GLOBALS)
    }

    pub(crate) fn require(&mut self, host: &mut dyn Host, script: ScriptId) -> Result<Value> {
        let slot = self.roots.modules.payload() + 4 + u32::from(script.0) * 4;
        match self.memory.value(slot) {
            Value::NIL => {}
            LOADING => return Err(self.fail("modules require each other in a circle", &[])),
            module => return Ok(module),
        }
        self.memory.write(slot, LOADING);
        let outcome = self.run_chunk(host, script).map(|(mut instance, module)| {
            self.release(&mut instance);
            if module.is_nil() { Value::TRUE } else { module }
        });
        self.memory.write(slot, outcome.unwrap_or(Value::NIL));
        outcome
    }
}
