//! The `Save` table.

use greybox_pack::api::Save;
use greybox_pack::pad::PORTS;
use greybox_script::{Held, Result, Value, Vm};
use greybox_sim::record::{self, Pairs};
use greybox_sim::save::Slot;

use super::record::{DEEPEST, new_record, pairs_argument};
use crate::game::Game;
use crate::saves::{Answer, MOST_WAITING, Order, Request, Task};
use crate::script::Listener;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Save) -> Result<u32> {
    let (task, listener_index) = match function {
        Save::IsBusy => return vm.give(Value::boolean(game.saves.is_busy())),
        Save::TakeFailure => return take_failure(game, vm),
        Save::SetPort => {
            let port = (vm.integer_argument(0)? as usize).wrapping_sub(1);
            if port >= PORTS {
                return Err(vm.bad_argument(0, "the port is 1 or 2", &[]));
            }
            game.session.card_port = port as u8;
            return Ok(0);
        }
        Save::Write => (Task::Write(slot_argument(vm)?), 2),
        Save::Read => (Task::Read(slot_argument(vm)?), 1),
        Save::Exists => (Task::Exists(slot_argument(vm)?), 1),
        Save::Delete => (Task::Delete(slot_argument(vm)?), 1),
        Save::Format => (Task::Format, 0),
    };
    if game.saves.is_full() {
        let problem = "{} requests are waiting for the card: wait for `on_done`";
        return Err(vm.fail(problem, &[Value::integer(MOST_WAITING as i32)]));
    }
    let mut data = if function == Save::Write { data_argument(game, vm)? } else { Held::NONE };
    let listener = if task.changes_card() && vm.argument(listener_index).is_nil() {
        Listener::default()
    } else {
        game.listener_argument(vm, listener_index).inspect_err(|_| vm.release(&mut data))?
    };
    game.saves.push(Request {
        order: Order { task, port: game.session.card_port },
        data,
        listener,
    });
    Ok(0)
}

#[inline(never)]
fn slot_argument(vm: &mut Vm) -> Result<Slot> {
    let name = vm.string_argument(0)?;
    let problem = "a slot's name is 1 to 8 letters, digits, hyphens and underscores";
    vm.bytes(name).and_then(Slot::new).ok_or_else(|| vm.bad_argument(0, problem, &[]))
}

/// The table's bytes wait in the heap, as a string.
fn data_argument(game: &mut Game, vm: &mut Vm) -> Result<Held> {
    let problem = "the table takes over {} bytes: save less, or use several slots";
    let Pairs(bytes) = pairs_argument(vm, 1, game.session.scratch, DEEPEST, problem)?;
    vm.new_string(bytes).and_then(|string| vm.hold(string))
}

fn take_failure(game: &mut Game, vm: &mut Vm) -> Result<u32> {
    let Some((task, refusal)) = game.saves.failures.pop_front() else {
        return vm.give(Value::NIL);
    };
    let reason = vm.new_string(refusal.word().as_bytes())?;
    let mut held = vm.hold(reason)?;
    let slot = task.slot().map_or(Ok(Value::NIL), |slot| vm.new_string(slot.name()));
    vm.release(&mut held);
    vm.give_all(&[reason, slot?])
}

/// Calls a request's `on_done`.
pub fn report(
    game: &mut Game,
    vm: &mut Vm,
    on_done: Value,
    task: Task,
    answer: Answer,
) -> Result<()> {
    let mut arguments = [Value::TRUE; 4];
    let count = match answer {
        Ok(None) => 1,
        Ok(Some(found)) => {
            arguments[0] = game.saves.with_buffer(|buffer| {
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
