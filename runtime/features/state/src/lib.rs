//! Named values that last from scene to scene.

#![no_std]
#![forbid(unsafe_code)]

pub mod lua;
pub mod lua_value;
pub mod record;

use core::ops::Range;

pub use crate::record::Value;
use crate::record::{Full, Pairs, Writer, first_length, read};

/// The room that a game has for them.
pub const STATE_BYTES: usize = 8 * 1024;
/// A text's tag and length.
const KEY_OVERHEAD: usize = 3;

/// The game state: values by name, packed as bytes so that they outlive the Lua heap.
#[derive(Default)]
pub struct State<'a> {
    /// Starts with the pairs of a table whose keys are text.
    memory: &'a mut [u8],
    length: usize,
    revision: u32,
}

impl<'a> State<'a> {
    /// Starts empty. The length of `memory` limits what it can hold.
    pub fn new(memory: &'a mut [u8]) -> Self {
        Self { memory, length: 0, revision: 0 }
    }

    /// Changes whenever a value does.
    #[inline]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Every key with its value, in the order in which the keys were added.
    pub fn all(&self) -> Pairs<'_> {
        Pairs(&self.memory[..self.length])
    }

    /// Nil if the key has no value.
    pub fn get(&self, key: &[u8]) -> Value<'_> {
        self.find(key).and_then(|value| read(&mut &self.memory[value])).unwrap_or(Value::Nil)
    }

    /// Where the key's value is.
    #[inline(never)]
    fn find(&self, key: &[u8]) -> Option<Range<usize>> {
        let mut rest = self.all().0;
        // Every key is a text, so its tag need not be read.
        while let [_tag, low, high, after @ ..] = rest {
            let (name, after) = after.split_at_checked(u16::from_le_bytes([*low, *high]).into())?;
            let value_bytes = first_length(after)?;
            // Keys often differ only at the end, and a full comparison is a call.
            if name.len() == key.len() && name.last() == key.last() && name == key {
                let start = self.length - after.len();
                return Some(start..start + value_bytes);
            }
            rest = after.get(value_bytes..)?;
        }
        None
    }

    /// `value` is what a [`Writer`] made of one value, which for nil is nothing.
    /// If there is no room, the old value stays.
    #[inline(never)]
    pub fn set(&mut self, key: &[u8], value: &[u8]) -> Result<(), Full> {
        let key_bytes = KEY_OVERHEAD + key.len();
        let old = self.find(key);
        if old.clone().map_or(&[][..], |old| &self.memory[old]) == value {
            return Ok(());
        }
        let old = old.map_or(self.length..self.length, |old| old.start - key_bytes..old.end);
        let new = old.start..old.start + if value.is_empty() { 0 } else { key_bytes + value.len() };
        let length = self.length - old.len() + new.len();
        if length > self.memory.len() {
            return Err(Full);
        }
        if new.end != old.end {
            self.memory.copy_within(old.end..self.length, new.end);
        }
        if let Some((name, rest)) = self.memory[new].split_at_mut_checked(key_bytes) {
            Writer::new(name).write(Value::Text(key))?;
            rest.copy_from_slice(value);
        }
        self.length = length;
        self.revision = self.revision.wrapping_add(1);
        Ok(())
    }

    /// Forgets everything, and takes `pairs`, whose keys must be text.
    pub(crate) fn replace(&mut self, Pairs(pairs): Pairs) -> Result<(), Full> {
        self.memory.get_mut(..pairs.len()).ok_or(Full)?.copy_from_slice(pairs);
        self.length = pairs.len();
        self.revision = self.revision.wrapping_add(1);
        Ok(())
    }
}
