//! The `State` table.

use greybox_pack::api::State;
use greybox_script::{Result, Value, Vm};
use greybox_sim::record::{self, Pairs};
use greybox_sim::state::STATE_BYTES;

use super::record::{new_record, pairs_argument, record_argument};
use crate::game::Game;

/// Of the tables within one value.
const DEEPEST: u32 = 16;
const FULL: &str = "the game state is full: it holds {} bytes";

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: State) -> Result<u32> {
    let state = &mut game.world.state;
    let scratch = &mut game.session.scratch[..STATE_BYTES + record::TABLE_OVERHEAD];
    let stored = match function {
        State::Get | State::GetAll => {
            let record = if function == State::Get {
                let key = vm.string_argument(0)?;
                state.get(vm.bytes(key).unwrap_or_default())
            } else {
                record::Value::Table(state.all())
            };
            let value = new_record(vm, record)?;
            return vm.give(if value.is_nil() { vm.argument(1) } else { value });
        }
        State::Set => {
            let (key, value) =
                (vm.string_argument(0)?, record_argument(vm, 1, scratch, DEEPEST, FULL)?);
            state.set(vm.bytes(key).unwrap_or_default(), value)
        }
        State::SetAll => {
            let pairs = pairs_argument(vm, 0, scratch, DEEPEST + 1, FULL)?;
            if !{ pairs }.all(|(key, _)| matches!(key, record::Value::Text(_))) {
                return Err(vm.bad_argument(0, "every key must be a string", &[]));
            }
            state.replace(pairs)
        }
        State::Clear => state.replace(Pairs(&[])),
    };
    stored.map(|()| 0).map_err(|_| vm.fail(FULL, &[Value::integer(STATE_BYTES as i32)]))
}
