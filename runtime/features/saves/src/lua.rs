//! The `Save` table.

use greybox_console::pad::PORTS;
use greybox_gate::gate;
use greybox_script::{Held, Result, Value, Vm, lua_table};
use greybox_scripting::{Listener, ScriptHost, Scripts, run_listener};
use greybox_state::lua_value::{DEEPEST, new_record, pairs_argument};
use greybox_state::record::{self, Pairs};

use crate::driver::{Order, Task};
use crate::files::Slot;
use crate::{MOST_WAITING, Mailbox, Reply, Request, Saves};

lua_table! {
    /// Saves on the memory card. A slot is a name of up to 8 letters, digits, `-` and `_`, or a
    /// number. Requests are served in order while the game goes on. A `reason` is `"missing"`,
    /// `"no_card"`, `"full"`, `"unformatted"`, `"swapped"`, `"damaged"`, `"newer"` or `"failed"`.
    pub enum Save as "Save" {
        /// Saves a table of up to 9 KiB, as it is at the call.
        fn Write(slot: "string|integer", data: "table", on_done: "fun(ok: boolean, reason: string?)?");
        /// Reads a table. `version` is the project's `save.version` when it was written.
        /// `is_older` is true if the last save is damaged, and this is the one before.
        fn Read(slot: "string|integer", on_done: "fun(data: table?, reason: string?, version: integer?, is_older: boolean?)");
        /// Finds out whether the card has a file for the slot.
        fn Exists(slot: "string|integer", on_done: "fun(exists: boolean, reason: string?)");
        /// Deletes the slot's file.
        fn Delete(slot: "string|integer", on_done: "fun(ok: boolean, reason: string?)?");
        /// Formats a card that is unformatted, and leaves any other as it is. Ask the player first.
        fn Format(on_done: "fun(ok: boolean, reason: string?)?");
        /// Whether any request is unfinished.
        fn IsBusy() -> "boolean";
        /// Gives the reason and the slot of a write, deletion or format that failed with no
        /// `on_done` left to call, as after a scene change. Each is given once, the oldest first.
        fn TakeFailure() -> "string?", "string?";
        /// Chooses the card, 1 or 2, for later requests in all scenes.
        fn SetPort(port: "integer");
    }
}

/// Serves a function of `Save`. `scratch` is where values become bytes.
#[gate(saves, Save)]
pub fn call(
    saves: &mut Saves,
    scripts: &Scripts,
    scratch: &mut [u8],
    vm: &mut Vm,
    function: Save,
) -> Result<u32> {
    let (task, listener_index) = match function {
        Save::IsBusy => return vm.give(Value::boolean(saves.is_busy())),
        Save::TakeFailure => return take_failure(saves.mailbox, vm),
        Save::SetPort => {
            let port = (vm.integer_argument(0)? as usize).wrapping_sub(1);
            if port >= PORTS {
                return Err(vm.bad_argument(0, "the port is 1 or 2", &[]));
            }
            saves.mailbox.port.set(port as u8);
            return Ok(0);
        }
        Save::Write => (Task::Write(slot_argument(vm)?), 2),
        Save::Read => (Task::Read(slot_argument(vm)?), 1),
        Save::Exists => (Task::Exists(slot_argument(vm)?), 1),
        Save::Delete => (Task::Delete(slot_argument(vm)?), 1),
        Save::Format => (Task::Format, 0),
    };
    if saves.waiting.is_full() {
        let problem = "{} requests are waiting for the card: wait for `on_done`";
        return Err(vm.fail(problem, &[Value::integer(MOST_WAITING as i32)]));
    }
    let mut data = if function == Save::Write { data_argument(scratch, vm)? } else { Held::NONE };
    let listener = if task.changes_card() && vm.argument(listener_index).is_nil() {
        Listener::default()
    } else {
        scripts.listener_argument(vm, listener_index).inspect_err(|_| vm.release(&mut data))?
    };
    saves.push(Request { order: Order { task, port: saves.mailbox.port.get() }, data, listener });
    Ok(0)
}

#[inline(never)]
fn slot_argument(vm: &mut Vm) -> Result<Slot> {
    let name = vm.string_argument(0)?;
    let problem = "a slot's name is 1 to 8 letters, digits, hyphens and underscores";
    vm.bytes(name).and_then(Slot::new).ok_or_else(|| vm.bad_argument(0, problem, &[]))
}

/// The table's bytes wait in the heap, as a string.
fn data_argument(scratch: &mut [u8], vm: &mut Vm) -> Result<Held> {
    let problem = "the table takes over {} bytes: save less, or use several slots";
    let Pairs(bytes) = pairs_argument(vm, 1, scratch, DEEPEST, problem)?;
    vm.new_string(bytes).and_then(|string| vm.hold(string))
}

fn take_failure(mailbox: &Mailbox, vm: &mut Vm) -> Result<u32> {
    let Some((task, refusal)) = mailbox.failures.borrow_mut().pop_front() else {
        return vm.give(Value::NIL);
    };
    let reason = vm.new_string(refusal.word().as_bytes())?;
    let mut held = vm.hold(reason)?;
    let slot = task.slot().map_or(Ok(Value::NIL), |slot| vm.new_string(slot.name()));
    vm.release(&mut held);
    vm.give_all(&[reason, slot?])
}

/// Calls a request's `on_done`.
#[inline]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, reply: &Reply) {
    let mut listener = reply.listener;
    run_listener(game, vm, listener, &|game, vm, on_done| call_back(game, vm, on_done, reply));
    listener.release(vm);
}

fn call_back<'a>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    on_done: Value,
    reply: &Reply,
) -> Result<()> {
    let &Reply { task, answer, mailbox, .. } = reply;
    let mut arguments = [Value::TRUE; 4];
    let count = match answer {
        Ok(None) => 1,
        Ok(Some(found)) => {
            arguments[0] = mailbox.with_buffer(|buffer| {
                new_record(vm, record::Value::Table(Pairs(&buffer[..found.bytes])))
            })?;
            arguments[1] = Value::NIL;
            arguments[2] = Value::integer(found.version.into());
            if found.is_older { 4 } else { 3 }
        }
        Err(refusal) => {
            arguments[0] = if matches!(task, Task::Read(_)) { Value::NIL } else { Value::FALSE };
            arguments[1] = vm.new_string(refusal.word().as_bytes())?;
            2
        }
    };
    vm.call(game, on_done, &arguments[..count]).map(drop)
}
