//! The `Save` table.

use greybox_pack::api::Save;
use greybox_pack::pad::PORTS;
use greybox_pack::save::capacity;
use greybox_script::{Held, Result, Value, Vm};
use greybox_sim::record::{self, Pairs};
use greybox_sim::save::Slot;

use super::record::{new_record, pairs_argument};
use crate::game::Game;
use crate::saves::{MOST_WAITING, Order, Outcome, Request, Task};
use crate::script::Listener;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Save) -> Result<u32> {
    let (task, listener_index) = match function {
        Save::IsBusy => return vm.give(Value::boolean(game.saves.is_busy())),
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
    let room = capacity(game.session.storage.catalog().save.blocks.into());
    let scratch = &mut game.session.scratch[..room + record::TABLE_OVERHEAD];
    let problem = "the table takes over {} bytes: save less, or raise \"blocks\" under \"save\"";
    let Pairs(bytes) = pairs_argument(vm, 1, scratch, problem)?;
    vm.new_string(bytes).and_then(|string| vm.hold(string))
}

/// Calls a request's `on_done`.
pub fn report(game: &mut Game, vm: &mut Vm, on_done: Value, outcome: Outcome) -> Result<()> {
    let refused = if outcome.is_read { Value::NIL } else { Value::FALSE };
    let (arguments, count) = match outcome.result {
        Ok(None) => ([Value::TRUE; 3], 1),
        Ok(Some((bytes, version))) => {
            let table = new_record(vm, record::Value::Table(Pairs(bytes)))?;
            ([table, Value::NIL, Value::integer(version.into())], 3)
        }
        Err(refusal) => ([refused, vm.new_string(refusal.word().as_bytes())?, Value::NIL], 2),
    };
    vm.call(game, on_done, &arguments[..count]).map(drop)
}
