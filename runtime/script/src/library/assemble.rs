//! Makes functions of the code that the library's compiler gives. That is the only caller, and is
//! trusted like the baker.

use greybox_bytecode::{Shape, Value, tag};
use greybox_gate::gate;

use crate::call::{CLOSURE_ENTRY, CLOSURE_SHAPE};
use crate::error::Result;
use crate::heap::Kind;
use crate::machine::Machine;

// Two items of the list make a word: its halves, or a value and one of these.
const CONSTANT: i32 = -1;
const ENTRY_OF: i32 = -2;
const SHAPE_OF: i32 = -3;
const NIL: i32 = -4;

/// Takes the code, a list that has its constants, and the function's parameters, registers and
/// whether it is variadic. The list stands in the place of globals, which every function that the
/// code makes inherits. So it keeps the constants alive, and the code too.
#[gate(scripting, load)]
pub(crate) fn assemble(vm: &mut Machine) -> Result<u32> {
    let (code, kept) = (vm.table_argument(0)?, vm.table_argument(1)?);
    let (parameters, registers) = (vm.integer_argument(2)?, vm.integer_argument(3)?);
    let shape = Shape::new(parameters as u8, vm.argument(4).is_truthy(), registers as u8);
    let words = vm.length(code) / 2;
    // The interpreter reads a word ahead.
    let block = vm.allocate(Kind::Bytes, 4 + words * 4 + 4)?;
    for index in 0..words {
        let [first, second]: [Value; 2] = vm.memory.read(vm.item(code, index * 2 + 1));
        let word = match second.as_integer().unwrap_or(NIL) {
            CONSTANT => first.bits(),
            ENTRY_OF => {
                vm.memory.word(first.payload() + CLOSURE_ENTRY).wrapping_sub(vm.program.start)
            }
            SHAPE_OF => vm.memory.word(first.payload() + CLOSURE_SHAPE),
            NIL => Value::NIL.bits(),
            high => (high << 16 | first.as_integer().unwrap_or(0)) as u32,
        };
        vm.memory.write(block + 4 + index * 4, word);
    }
    vm.burn(words * 60);
    vm.append_item(kept, Value::tagged(tag::BLOCK, block))?;
    let entry = (block + 4).wrapping_sub(vm.program.start);
    let function = vm.new_closure(entry, shape, kept.value(), 0)?;
    vm.give(function)
}
