//! The standard library, one file for each table.

mod assemble;
mod base;
mod coroutine;
mod format;
mod math;
pub(crate) mod numerals;
mod pattern;
pub(crate) mod quick;
mod search;
mod string;
mod table;
mod vector;

use greybox_bytecode::library::{self as declared, Hidden, Library};
use greybox_bytecode::{Number, Value, tag};

use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;
use crate::stack::FRAME_HEADER;

impl Machine {
    #[inline(always)]
    pub(crate) fn call_library(
        &mut self,
        host: &mut dyn Host,
        library: Library,
        function: u8,
    ) -> Result<u32> {
        let index = usize::from(function);
        let outcome = match library {
            Library::Base => declared::Base::from_index(index).map(|f| base::call(self, host, f)),
            Library::Math => declared::Math::from_index(index).map(|f| math::call(self, host, f)),
            Library::Strings => {
                declared::Strings::from_index(index).map(|f| string::call(self, host, f))
            }
            Library::Tables => {
                declared::Tables::from_index(index).map(|f| table::call(self, host, f))
            }
            Library::Coroutine => {
                declared::Coroutine::from_index(index).map(|f| coroutine::call(self, host, f))
            }
            Library::Vector => declared::Vector::from_index(index).map(|f| vector::call(self, f)),
            Library::Hidden => Hidden::from_index(index).map(|f| match f {
                Hidden::IpairsStep => base::ipairs_step(self, host),
                Hidden::GmatchStep => search::gmatch_step(self),
                Hidden::Assemble => assemble::assemble(self),
                Hidden::Metamethod => base::metamethod(self),
                Hidden::ResumeWrapped => coroutine::resume_wrapped(self, host),
            }),
        };
        outcome.unwrap_or(Ok(0))
    }

    /// Ends a native by returning a function with `values` of its own, which must be alive.
    fn give_bound(&mut self, function: Hidden, values: &[Value]) -> Result<u32> {
        let block = self.new_block(1 + values.len() as u32)?.payload();
        self.memory.write(block + 4, Library::Hidden.function(function as u8));
        self.memory.write_bytes(block + 8, bytemuck::cast_slice(values));
        self.give(Value::tagged(tag::BOUND, block))
    }

    /// The address of the running bound function's values. An embedder can make up a native that
    /// should be bound and is not.
    fn bound_values(&mut self) -> Result<u32> {
        match self.memory.value(self.arguments - FRAME_HEADER) {
            function if function.tag() == tag::BOUND => Ok(function.payload() + 8),
            _ => Err(self.fail("this function cannot be called directly", &[])),
        }
    }

    fn give_text(&mut self, start: u32) -> Result<u32> {
        let string = self.finish_text(start)?;
        self.give(string)
    }

    fn give_integer(&mut self, integer: i32) -> Result<u32> {
        self.give_number(Number::Integer(integer))
    }
}
