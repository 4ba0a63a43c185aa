//! An embedder that breaks the rules is refused, and harms nothing.

use emu_tests::host_vm::with_vm;
use greybox_bytecode::library::{Hidden, Library};
use greybox_bytecode::tag;
use greybox_script::{
    Cursor, Handle, Held, Host, List, Name, Native, Result, ScriptId, Table, Unwind, Value, Vm,
};

use crate::{Program, host};

const NOT_ALIVE: &str = "native code used a value that it had not kept alive";
const SCRIPT: &str = "function Native() return Time.Tick() end
function Field(object) return object.anything end
function Wrap(f) return coroutine.wrap(f) end
function Second(a, b) return b end
function Litter() for i = 1, 4000 do local _ = {i} end end
function Collect() collectgarbage() end";

/// Answers every native and every field with what its function gives.
struct Embedder<F>(F);

impl<F: FnMut(&mut Vm) -> Result<u32>> Host for Embedder<F> {
    fn call(&mut self, vm: &mut Vm, _: Native) -> Result<u32> {
        self.0(vm)
    }

    fn get_field(&mut self, vm: &mut Vm, _: Handle, _: Value) -> Result<Value> {
        self.0(vm).map(Value::from_bits)
    }

    fn set_field(&mut self, _: &mut Vm, _: Handle, _: Value, _: Value) -> Result<()> {
        unreachable!()
    }

    fn is_copied(&self, _: Value) -> bool {
        false
    }

    fn describe(&mut self, _: &mut Vm, _: Handle) -> Result<Value> {
        unreachable!()
    }

    fn print(&mut self, _: &[u8]) {}
}

fn idle() -> impl Host {
    Embedder(|_: &mut Vm| Ok(0))
}

/// Runs `body` with an instance of [`SCRIPT`].
fn with_script(body: impl FnOnce(&mut Vm, Held)) {
    let (compiled, diagnostics) = host::compile(&Program::new("main", SCRIPT));
    let compiled = compiled.unwrap_or_else(|| panic!("{diagnostics}"));
    with_vm(&compiled, u32::MAX, |vm| {
        let instance = vm.instantiate(&mut idle(), compiled.scripts[0].id).unwrap();
        body(vm, instance);
    });
}

fn global(vm: &Vm, instance: Held, name: &str) -> Value {
    vm.global_named(instance, vm.find_name(name.as_bytes()).unwrap())
}

fn run(vm: &mut Vm, instance: Held, name: &str, arguments: &[Value]) -> Result<Value> {
    vm.call(&mut idle(), global(vm, instance, name), arguments)
}

/// Frees all that is not held.
fn collect(vm: &mut Vm, instance: Held) {
    vm.collect_step(0);
    run(vm, instance, "Collect", &[]).unwrap();
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(vm: &Vm, outcome: Result<T>, message: &str) {
    let report = vm.report(outcome.unwrap_err()).to_string();
    assert!(report.contains(message), "{report}");
}

#[test]
fn collected_value_is_refused_and_a_held_one_is_not() {
    with_script(|vm, instance| {
        let table = vm.new_table(0, 0).unwrap();
        let string = vm.new_string(b"made at run time").unwrap();
        let vector = vm.new_vector([1.0; 3]).unwrap();
        let coroutine = vm.new_coroutine(global(vm, instance, "Second")).unwrap();
        vm.set(table, Value::TRUE, Value::TRUE).unwrap();
        let kept = vm.new_string(b"held all along").unwrap();
        vm.hold(kept).unwrap();
        collect(vm, instance);

        assert_eq!(vm.bytes(kept), Some(&b"held all along"[..]));
        assert_eq!(vm.bytes(string), None);
        assert_eq!(vm.vector(vector), None);
        assert_eq!(vm.coroutine_status(coroutine), None);
        assert_eq!(vm.get(table, Value::TRUE), Value::NIL);
        assert_eq!(vm.next(table, &mut Cursor::default()), None);
        let outcomes = [
            vm.set(table, Value::TRUE, Value::TRUE),
            vm.hold(string).map(drop),
            vm.format("{}", &[string]).map(drop),
            vm.resume(&mut idle(), coroutine, &[]).map(drop),
            run(vm, instance, "Second", &[vector]).map(drop),
        ];
        assert_eq!(outcomes, [Err(Unwind::Error); 5]);
        assert_fails(vm, outcomes[4], NOT_ALIVE);
    });
}

#[test]
fn garbage_that_comes_back_during_a_collection_is_either_whole_or_refused() {
    let (mut whole, mut refused) = (0, 0);
    for steps in (0..40).chain((40..2000).step_by(100)) {
        with_script(|vm, instance| {
            // The sweep frees the string long before it reaches the table.
            let string = vm.new_string(b"inside the table").unwrap();
            let mut held = vm.hold(string).unwrap();
            run(vm, instance, "Litter", &[]).unwrap();
            let table = vm.new_table(0, 0).unwrap();
            vm.set(table, Value::TRUE, string).unwrap();
            vm.release(&mut held);
            (0..=steps).for_each(|_| vm.collect_step(200));
            if vm.hold(table.value()).is_ok() {
                (0..2000).for_each(|_| vm.collect_step(200));
                run(vm, instance, "Litter", &[]).unwrap();
                assert_eq!(vm.bytes(vm.get(table, Value::TRUE)), Some(&b"inside the table"[..]));
                whole += 1;
            } else {
                refused += 1;
            }
        });
    }
    assert!(whole > 0 && refused > 0, "{whole} whole and {refused} refused");
}

#[test]
fn no_made_up_reference_passes_for_a_value() {
    with_script(|vm, _| {
        let table = vm.new_table(0, 0).unwrap().value();
        // Its bytes look like the header of an exported table, in both colours.
        let string = vm.new_string(&[0x28, 28, 0, 0, 0x29, 28, 0, 0].repeat(4)).unwrap();
        let near = table.payload() - 64..string.payload() + 64;
        let addresses = near.chain([0, 4, 0xFF_FFFC]);
        let made_up =
            addresses.flat_map(|at| (7..=255).step_by(8).map(move |tag| Value::tagged(tag, at)));
        let _held = [table, string].map(|value| vm.hold(value).unwrap());
        let accepted: Vec<_> = made_up.filter(|&value| vm.hold(value).is_ok()).collect();
        assert_eq!(accepted, [table, string]);
        assert_eq!(vm.get(Table::of(Value::tagged(tag::TABLE, 0)).unwrap(), table), Value::NIL);
    });
}

#[test]
fn made_up_names_natives_and_scripts_are_harmless() {
    with_script(|vm, _| {
        assert_eq!(vm.name_text(Name(u16::MAX)), b"");
        assert_eq!(vm.bytes(Value::name(Name(u16::MAX))), Some(&b""[..]));
        for hidden in [Hidden::GmatchStep, Hidden::ResumeWrapped] {
            let outcome = vm.call(&mut idle(), Library::Hidden.function(hidden as u8), &[]);
            assert_fails(vm, outcome, "cannot be called directly");
        }
        let outcome = vm.instantiate(&mut idle(), ScriptId(900));
        assert_fails(vm, outcome, "the program has no script 900");
    });
}

#[test]
fn slot_that_is_released_twice_is_given_out_once() {
    with_script(|vm, _| {
        let held = vm.hold(Value::TRUE).unwrap();
        for mut copy in [held, held, Held(900), Held(u32::MAX)] {
            vm.release(&mut copy);
            assert_eq!(vm.held(held), Value::NIL);
        }
        let slots = [1, 2, 3].map(|number| vm.hold(Value::integer(number << 20)).unwrap());
        assert_eq!(slots.map(|it| vm.held(it)), [1, 2, 3].map(|it| Value::integer(it << 20)));
        assert_eq!(vm.held(Held(u32::MAX)), Value::NIL);
    });
}

#[test]
fn only_an_instance_has_globals() {
    with_script(|vm, instance| {
        let table = vm.new_table(0, 0).unwrap();
        let other = vm.hold(table.value()).unwrap();
        let mut host = Embedder(|_: &mut Vm| panic!("nothing should run"));
        for (held, slot) in [(other, 0), (Held::NONE, 0), (Held(900), 0), (instance, 900)] {
            assert_eq!(
                vm.call_globals(&mut host, (held, slot), [Value::NIL; 2], &mut (0..0)),
                Ok(())
            );
        }
        assert_eq!(global(vm, other, "Second"), Value::NIL);
        let outcome = vm.hold(vm.held(instance));
        assert_fails(vm, outcome, NOT_ALIVE);
    });
}

#[test]
fn list_whose_block_was_released_touches_nothing() {
    with_script(|vm, instance| {
        let mut list = List::<u32>::EMPTY;
        list.push(vm, 7).unwrap();
        assert_eq!(list.get(vm, 0), Some(7));
        vm.release(&mut Held(instance.0 + 1));
        let string = vm.new_string(b"in the list's slot").unwrap();
        assert_eq!(vm.hold(string), Ok(Held(instance.0 + 1)));
        list.set(vm, 0, u32::MAX);
        assert_eq!(list.get(vm, 0), None);
        assert_eq!(vm.bytes(string), Some(&b"in the list's slot"[..]));
    });
}

#[test]
fn host_cannot_return_what_it_does_not_have() {
    with_script(|vm, instance| {
        let [native, field] = ["Native", "Field"].map(|name| global(vm, instance, name));
        let outcome = vm.call(&mut Embedder(|_: &mut Vm| Ok(1)), native, &[]);
        assert_fails(vm, outcome, "more results than it pushed");
        let mut host = Embedder(|_: &mut Vm| Ok(Value::tagged(tag::TABLE, 64).bits()));
        let outcome = vm.call(&mut host, field, &[Value::handle(Handle::new(1))]);
        assert_fails(vm, outcome, NOT_ALIVE);
        let outcome = run(vm, instance, "Second", &[Value::NIL; Vm::RECENT_VALUES + 1]);
        assert_fails(vm, outcome, "too many values");
    });
}

#[test]
fn host_can_yield_only_from_a_native_in_a_coroutine() {
    with_script(|vm, instance| {
        let [native, field] = ["Native", "Field"].map(|name| global(vm, instance, name));
        let mut host = Embedder(|_: &mut Vm| Err(Unwind::Yield));
        let outcome = vm.call(&mut host, native, &[]);
        assert_fails(vm, outcome, "only a coroutine's native function can yield");
        let wrapped = run(vm, instance, "Wrap", &[field]).unwrap();
        let outcome = vm.call(&mut host, wrapped, &[Value::handle(Handle::new(1))]);
        assert_fails(vm, outcome, "only a coroutine's native function can yield");

        let wrapped = run(vm, instance, "Wrap", &[native]).unwrap();
        let mut host = Embedder(|vm: &mut Vm| vm.push(Value::TRUE).and_then(|()| vm.suspend(900)));
        assert_eq!(vm.call(&mut host, wrapped, &[]), Ok(Value::TRUE));
    });
}
