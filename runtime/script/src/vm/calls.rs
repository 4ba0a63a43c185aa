//! Running scripts, functions and coroutines.

use core::ops::Range;

use greybox_bytecode::{Held, Name, ScriptId, Value};

use super::Vm;
use crate::coroutine::Resumed;
use crate::error::{Report, Result, Unwind};
use crate::host::Host;
use crate::shortcuts::Series;

impl Vm {
    /// Runs a script's main chunk, which makes an instance with globals and file-level locals of
    /// its own. Its functions that are held elsewhere go on working once it is released.
    pub fn instantiate(&mut self, host: &mut dyn Host, script: ScriptId) -> Result<Held> {
        self.0.run_chunk(host, script).map(|(instance, _)| instance)
    }

    /// An instance's global of this name, or nil. It searches the script's globals.
    #[inline(never)]
    pub fn global_named(&self, instance: Held, name: Name) -> Value {
        self.0.export(self.0.global_named(instance, name))
    }

    /// The globals of the Lua function that is running, to compare with a held instance.
    #[inline(always)]
    pub fn running_instance(&self) -> Value {
        self.0.running_instance()
    }

    /// Calls a function and returns its first result, which the caller must keep alive if it
    /// allocates. After a failure, [`Vm::report`] describes it and the VM is ready for more calls.
    ///
    /// From a native or a field accessor, the call shares the running call's budget.
    #[inline(never)]
    pub fn call(
        &mut self,
        host: &mut dyn Host,
        function: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        self.0.import(function)?;
        self.0.import_all(arguments)?;
        self.0.call(host, function, arguments).map(|result| self.0.export(result))
    }

    /// Calls the global that the compiler put in `slot`, unless it is nil, and drops its results.
    ///
    /// It is one of a numbered series, of which `later` are still to come with the same second
    /// argument. The console's loop makes those itself, by way of a [shortcut](crate::shortcuts),
    /// until one fails. `later` is left with the rest.
    #[inline(never)]
    pub fn call_globals(
        &mut self,
        host: &mut dyn Host,
        (instance, slot): (Held, u16),
        [first, argument]: [Value; 2],
        later: &mut Range<u32>,
    ) -> Result<()> {
        let function = self.0.global(instance, slot);
        if function.is_nil() {
            return Ok(());
        }
        self.0.import(first)?;
        self.0.import(argument)?;
        if self.0.depth != 0 || argument.is_in_heap() {
            return self.0.call(host, function, &[first, argument]).map(drop);
        }
        self.0.series = Series { next: later.start, end: later.end.max(later.start), argument };
        let outcome = self.0.call(host, function, &[first, argument]);
        later.start = core::mem::take(&mut self.0.series).next;
        outcome.map(drop)
    }

    /// Gives `body` a whole budget of its own, even from a native. A script that runs another's
    /// code can then go on if that turns out to be endless.
    #[inline(never)]
    pub fn isolate(&mut self, body: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.0.budget.begin_isolation();
        let outcome = body(self);
        self.0.budget.end_isolation(outer, outcome == Err(Unwind::Endless));
        outcome
    }

    /// The message and traceback of the failure that a call has just returned.
    pub fn report(&self, unwind: Unwind) -> Report<'_> {
        Report { vm: &self.0, unwind }
    }

    /// A suspended coroutine that will run `function`.
    pub fn new_coroutine(&mut self, function: Value) -> Result<Value> {
        self.0.import(function)?;
        self.0.make_coroutine(function).map(|coroutine| self.export_new(coroutine))
    }

    /// [`Name::SUSPENDED`], `RUNNING`, `NORMAL` or `DEAD`; `None` for any other value.
    pub fn coroutine_status(&self, coroutine: Value) -> Option<Name> {
        if self.0.is_readable(coroutine) { self.0.coroutine_status(coroutine) } else { None }
    }

    /// Runs a coroutine until it yields or ends. Failures are as for [`Vm::call`].
    pub fn resume(
        &mut self,
        host: &mut dyn Host,
        coroutine: Value,
        arguments: &[Value],
    ) -> Result<Resumed> {
        self.0.import(coroutine)?;
        self.0.import_all(arguments)?;
        let resumed = self.0.resume(host, coroutine, arguments)?;
        let (Resumed::Yielded(first) | Resumed::Returned(first)) = resumed;
        self.0.export(first);
        Ok(resumed)
    }
}
