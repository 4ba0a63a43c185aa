//! The `string` table, apart from formats and patterns.

use greybox_bytecode::Value;
use greybox_bytecode::library::Strings;
use greybox_gate::gate;

use super::{format, search};
use crate::error::Result;
use crate::host::Host;
use crate::machine::Machine;

#[inline(never)]
pub(crate) fn call(vm: &mut Machine, host: &mut dyn Host, function: Strings) -> Result<u32> {
    let start = vm.text_length;
    // SAFETY: the text is used only within this native.
    let text = if function == Strings::Char { &[] } else { unsafe { vm.text_argument(0, None) }? };
    match function {
        Strings::Byte => {
            let first = vm.integer_argument_or(1, 1)?;
            let bytes = range(text, first, vm.integer_argument_or(2, first)?);
            bytes.iter().try_for_each(|&byte| vm.push(Value::integer(byte.into())))?;
            vm.burn(bytes.len() as u32 * 64);
            return Ok(bytes.len() as u32);
        }
        Strings::Sub => {
            let part = range(text, vm.integer_argument(1)?, vm.integer_argument_or(2, -1)?);
            return vm.intern(part).and_then(|string| vm.give(string));
        }
        Strings::Len => return vm.give_integer(text.len() as i32),
        Strings::Find | Strings::Match => return search::find(vm, text, function == Strings::Find),
        Strings::Gmatch => return search::gmatch(vm, text),
        Strings::Gsub => return search::gsub(vm, host, text),
        Strings::Format => formatted(vm, host, text)?,
        Strings::Char => {
            for index in 0..vm.argument_count {
                let byte = u8::try_from(vm.integer_argument(index)?);
                let byte = byte.map_err(|_| vm.bad_argument(index, "value out of range", &[]))?;
                vm.append(&[byte])?;
            }
        }
        Strings::Lower | Strings::Upper | Strings::Reverse => {
            vm.append(text)?;
            let to = vm.roots.text.payload() + 4 + start;
            for (index, byte) in (0..).zip(text) {
                match function {
                    Strings::Lower => vm.memory.write(to + index, byte.to_ascii_lowercase()),
                    Strings::Upper => vm.memory.write(to + index, byte.to_ascii_uppercase()),
                    _ => vm.memory.write(to + text.len() as u32 - 1 - index, *byte),
                }
            }
        }
        Strings::Rep => {
            let count = vm.integer_argument(1)?;
            // SAFETY: the text is used only within this native.
            let separator = unsafe { vm.text_argument(2, Some(b"")) }?;
            let each = (text.len() + separator.len()) as i32;
            if count.max(0).checked_mul(each).is_none() {
                return Err(vm.fail("resulting string too large", &[]));
            }
            for index in 0..if each == 0 { 0 } else { count } {
                vm.append(if index == 0 { b"" } else { separator })?;
                vm.append(text)?;
            }
        }
    }
    vm.give_text(start)
}

#[gate(scripting, string_format)]
fn formatted(vm: &mut Machine, host: &mut dyn Host, template: &[u8]) -> Result<()> {
    format::format(vm, host, template)
}

/// The offset of the byte at Lua's `position`, which counts from the end if negative.
pub(crate) fn offset_of(text: &[u8], position: i32) -> usize {
    (if position < 0 { text.len() as i32 + position } else { position - 1 }).max(0) as usize
}

fn range(text: &[u8], first: i32, last: i32) -> &[u8] {
    let end = (if last < 0 { text.len() as i32 + last + 1 } else { last }).max(0) as usize;
    text.get(offset_of(text, first)..end.min(text.len())).unwrap_or_default()
}
