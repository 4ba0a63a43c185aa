//! The conditions under which the optional parts of the VM are linked.

use greybox_bytecode::Value;
use greybox_bytecode::library::{Hidden, Library, TABLES};

/// The program has the string `__mode`.
const WEAK_TABLES: &str = "weak_tables";
/// The program has the compiler.
const LOAD: &str = "load";

/// Those that a program meets. A function of the library is one, as in `string_format`.
pub(super) fn met(is_reachable: impl Fn(Value) -> bool, mode_key: Value) -> Vec<String> {
    let functions = Library::ALL.iter().zip(TABLES).flat_map(|(library, table)| {
        (0..).zip(table.functions).map(move |(index, function)| {
            (library.function(index), format!("{}_{}", table.name, function.name))
        })
    });
    let compiler = (Library::Hidden.function(Hidden::Assemble as u8), LOAD.into());
    let reached = functions.chain([compiler]).filter(|it| is_reachable(it.0)).map(|it| it.1);
    reached.chain((!mode_key.is_nil()).then(|| WEAK_TABLES.into())).collect()
}

/// Every condition that a program can meet.
pub fn all_conditions() -> Vec<String> {
    met(|_| true, Value::TRUE)
}
