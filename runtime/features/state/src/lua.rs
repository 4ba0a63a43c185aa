//! The `State` table.

use greybox_gate::gate;
use greybox_script::{Result, Value, Vm, lua_table};

use crate::STATE_BYTES;
use crate::lua_value::{new_record, pairs_argument, record_argument};
use crate::record::{self, Pairs};

lua_table! {
    /// Named values that last from scene to scene: booleans, numbers, strings, vectors and tables of
    /// them, 8 KiB in all. Tables are copied on the way in and out.
    pub enum State as "State" {
        /// The value, or `default` if there is none.
        fn Get(key: "string", default: "any") -> "any";
        /// Keeps a value. Nil removes it.
        fn Set(key: "string", value: "any");
        /// A table of all values, as for `Save.Write`.
        fn GetAll() -> "table";
        /// Replaces all values with those of a table, as from `Save.Read`.
        fn SetAll(values: "table");
        /// Removes all values.
        fn Clear();
    }
}

/// Of the tables within one value.
const DEEPEST: u32 = 16;
const FULL: &str = "the game state is full: it holds {} bytes";

/// Serves a function of `State`. `scratch` is where values become bytes.
#[gate(state, State)]
pub fn call(
    state: &mut crate::State,
    scratch: &mut [u8],
    vm: &mut Vm,
    function: State,
) -> Result<u32> {
    let scratch = &mut scratch[..STATE_BYTES + record::TABLE_OVERHEAD];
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
