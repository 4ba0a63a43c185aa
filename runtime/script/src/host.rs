//! What the embedder provides, and the checks on what it answers.

use greybox_bytecode::library::Library;
use greybox_bytecode::{Handle, Member, Native, Value};

use crate::error::{Result, Unwind};
use crate::machine::{Machine, NO_METHODS};
use crate::vm::Vm;

/// The embedder. Every method that gets the VM may call back into it.
///
/// Scripts see the embedder's own data as objects: each is a [`Handle`], with fields.
pub trait Host {
    /// Runs a function of the embedder's API, and returns how many results it has pushed.
    fn call(&mut self, vm: &mut Vm, native: Native) -> Result<u32>;

    /// `object[key]`. If this gives nil, the VM looks among the API's object methods.
    fn get_field(&mut self, vm: &mut Vm, object: Handle, key: Value) -> Result<Value>;

    /// `object[key] = value`.
    fn set_field(&mut self, vm: &mut Vm, object: Handle, key: Value, value: Value) -> Result<()>;

    /// Whether `get_field` makes a new vector for this key, as for a field of the API, rather than
    /// giving back one that a script stored.
    fn is_copied(&self, key: Value) -> bool;

    /// The string that `tostring` gives for an object.
    fn describe(&mut self, vm: &mut Vm, object: Handle) -> Result<Value>;

    /// One line from `print`, without its line end.
    fn print(&mut self, line: &[u8]);
}

impl Machine {
    #[inline(always)]
    pub(crate) fn call_host(&mut self, host: &mut dyn Host, mut native: Native) -> Result<u32> {
        native.table -= Library::ALL.len() as u8;
        self.burn(1000);
        match host.call(Vm::around(self), native) {
            Ok(results) if results <= self.native_values() => Ok(results),
            Ok(_) => Err(self.fail("a native function returned more results than it pushed", &[])),
            Err(Unwind::Yield) if self.yieldable_coroutine().is_some() => Err(Unwind::Yield),
            Err(unwind) => Err(self.refuse_yield(unwind)),
        }
    }

    #[inline(always)]
    pub(crate) fn get_host_field(
        &mut self,
        host: &mut dyn Host,
        object: Handle,
        key: Value,
    ) -> Result<Value> {
        self.export(key);
        let answer = host.get_field(Vm::around(self), object, key);
        self.import_answer(answer)
    }

    #[inline(always)]
    pub(crate) fn set_host_field(
        &mut self,
        host: &mut dyn Host,
        object: Handle,
        key: Value,
        value: Value,
    ) -> Result<()> {
        self.export(key);
        self.export(value);
        if key.as_name().is_some_and(|name| name.api_index() >= self.fields.all as usize)
            && self.program.member(Member::OBJECT_METHODS, key).is_some()
        {
            self.method_tag = NO_METHODS;
        }
        match host.set_field(Vm::around(self), object, key, value) {
            Ok(()) => Ok(()),
            Err(unwind) => Err(self.refuse_yield(unwind)),
        }
    }

    pub(crate) fn describe_object(&mut self, host: &mut dyn Host, object: Handle) -> Result<Value> {
        let answer = host.describe(Vm::around(self), object);
        self.import_answer(answer)
    }

    #[inline(always)]
    fn import_answer(&mut self, answer: Result<Value>) -> Result<Value> {
        match answer {
            Ok(value) => self.import(value).and(Ok(value)),
            Err(unwind) => Err(self.refuse_yield(unwind)),
        }
    }

    /// A yield from any other place would leave a coroutine with no frame to resume.
    #[cold]
    #[inline(never)]
    fn refuse_yield(&mut self, unwind: Unwind) -> Unwind {
        match unwind {
            Unwind::Yield => self.fail("only a coroutine's native function can yield", &[]),
            other => other,
        }
    }
}
