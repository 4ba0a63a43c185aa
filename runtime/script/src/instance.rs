//! Instances of scripts, their globals, and modules.

use greybox_bytecode::{Held, Name, ScriptId, Value, tag};

use crate::call::CLOSURE_GLOBALS;
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;

/// An instance of a script is a block with the script's number, then its globals.
const SCRIPT: u32 = 4;
pub(crate) const FIRST_GLOBAL: u32 = 8;
/// Stands in the list of modules for one whose main chunk is running.
const LOADING: Value = Value::tagged(tag::MOVED, 0);

impl Machine {
    /// Runs a script's main chunk with fresh globals, and returns those and the chunk's result.
    pub(crate) fn run_chunk(&mut self, host: &mut dyn Host, id: ScriptId) -> Result<(Held, Value)> {
        let Some(&script) = self.program.script(id) else {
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

    /// The global that the compiler put in `slot`. It is nil unless an instance is held there,
    /// and has such a slot.
    #[inline(always)]
    pub(crate) fn global(&self, instance: Held, slot: u16) -> Value {
        let (globals, offset) = (self.held(instance), FIRST_GLOBAL + u32::from(slot) * 4);
        // Instances are the only plain blocks that are ever held.
        if globals.tag() == tag::BLOCK && offset < self.heap.size_of(globals.payload()) {
            self.memory.value(globals.payload() + offset)
        } else {
            Value::NIL
        }
    }

    pub(crate) fn global_named(&self, instance: Held, name: Name) -> Value {
        let globals = Some(self.held(instance)).filter(|globals| globals.tag() == tag::BLOCK);
        let script = globals.and_then(|globals| self.program.script(self.script_of(globals)));
        let names: &[Value] = script.map_or(&[], |script| self.program.section(script.globals));
        let slot = names.iter().position(|&global| global == Value::name(name));
        slot.map_or(Value::NIL, |slot| self.global(instance, slot as u16))
    }

    fn script_of(&self, globals: Value) -> ScriptId {
        ScriptId((self.memory.word(globals.payload() + SCRIPT) / 2) as u16)
    }

    /// The globals of the Lua function that is running, or nil.
    pub(crate) fn running_instance(&self) -> Value {
        if self.depth == 0 {
            return Value::NIL;
        }
        let function = self.memory.value(self.base - FRAME_HEADER);
        if function.tag() != tag::CLOSURE {
            return Value::NIL;
        }
        self.memory.value(function.payload() + CLOSURE_GLOBALS)
    }

    /// A module's value. Its main chunk runs the first time only.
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
