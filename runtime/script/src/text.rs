//! Strings, and the buffer in which they are put together.
//!
//! Equal strings are one value: a name if the program holds the text, else one heap block.

use greybox_bytecode::{Name, Value, hash_text, tag};

use crate::error::{Result, Unwind};
use crate::heap::Kind;
use crate::host::Host;
use crate::library::numerals::Numeral;
use crate::machine::Machine;

pub(crate) const STRING_NEXT: u32 = 4;
pub(crate) const STRING_HASH: u32 = 8;
const STRING_LENGTH: u32 = 12;
const STRING_BYTES: u32 = 16;
const SMALL_BUFFER: u32 = 256;

impl Machine {
    /// A string's bytes.
    pub(crate) fn bytes(&self, value: Value) -> Option<&[u8]> {
        value.is_string().then(|| self.text_of(value))
    }

    /// The bytes of a value that is a string.
    #[inline(never)]
    pub(crate) fn text_of(&self, string: Value) -> &[u8] {
        if let Some(name) = string.as_name() {
            return self.program.text(name);
        }
        let block = string.payload();
        // SAFETY: a string's bytes never change, and nothing is freed while `self` is borrowed.
        unsafe { self.memory.slice(block + STRING_BYTES, self.memory.word(block + STRING_LENGTH)) }
    }

    /// As [`Self::text_of`], for use while the machine runs on.
    ///
    /// # Safety
    /// The string must stay alive for all of `'a`.
    #[inline(always)]
    pub(crate) unsafe fn lasting_text_of<'a>(&self, string: Value) -> &'a [u8] {
        // SAFETY: a string neither changes nor moves, and the caller keeps it alive.
        unsafe { &*core::ptr::from_ref(self.text_of(string)) }
    }

    /// The one string that has this text.
    #[inline(never)]
    pub(crate) fn intern(&mut self, text: &[u8]) -> Result<Value> {
        let (hash, length) = (hash_text(text), text.len() as u32);
        self.burn(400 + length * 8);
        if let Some(name) = self.program.find_name(text, hash) {
            return Ok(Value::name(name));
        }
        let bucket = self.heap.string_bucket(hash);
        let mut block = self.memory.word(bucket);
        while block != 0 {
            let string = Value::tagged(tag::STRING, block);
            if self.memory.word(block + STRING_HASH) == hash {
                if self.text_of(string) == text {
                    self.heap.revive(block);
                    return Ok(string);
                }
                self.burn(length * 8);
            }
            block = self.memory.word(block + STRING_NEXT);
        }
        let block = self.allocate(Kind::String, STRING_BYTES + length.next_multiple_of(4))?;
        self.memory.write(block + STRING_NEXT, [self.memory.word(bucket), hash, length]);
        self.memory.write(bucket, block);
        self.memory.write_bytes(block + STRING_BYTES, text);
        Ok(Value::tagged(tag::STRING, block))
    }

    /// Replaces the buffer with one that has room for `extra` more bytes.
    #[cold]
    #[inline(never)]
    pub(crate) fn reserve_text(&mut self, extra: u32) -> Result<()> {
        let needed = self.text_length.saturating_add(extra);
        if needed > self.heap.capacity() {
            return Err(self.unwind(Unwind::HeapFull));
        }
        let size = (needed + self.text_length / 2).max(SMALL_BUFFER).next_multiple_of(4);
        let block = self.allocate(Kind::Bytes, 4 + size)?;
        self.memory.copy_down(
            block + 4,
            self.roots.text.payload() + 4,
            self.text_length.div_ceil(4),
        );
        self.roots.text = Value::tagged(tag::BLOCK, block);
        Ok(())
    }

    fn text_capacity(&self) -> u32 {
        self.heap.size_of(self.roots.text.payload()) - 4
    }

    /// Adds to the buffer. `bytes` must not be in it, and must stay alive through an allocation.
    #[inline(never)]
    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let length = bytes.len() as u32;
        if self.text_length + length > self.text_capacity() {
            self.reserve_text(length)?;
        }
        self.memory.write_bytes(self.roots.text.payload() + 4 + self.text_length, bytes);
        self.text_length += length;
        self.burn(80 + length * 4);
        Ok(())
    }

    /// Removes the text from `start` on, and returns it.
    ///
    /// # Safety
    /// Nothing may be appended, and the buffer must not shrink, for all of `'a`.
    pub(crate) unsafe fn take_text<'a>(&mut self, start: u32) -> &'a [u8] {
        let length = core::mem::replace(&mut self.text_length, start) - start;
        // SAFETY: the buffer is a root, and the caller leaves it as it is.
        unsafe { self.memory.slice(self.roots.text.payload() + 4 + start, length) }
    }

    /// Makes a string of the text from `start` on.
    #[inline(never)]
    pub(crate) fn finish_text(&mut self, start: u32) -> Result<Value> {
        // SAFETY: `intern` does not touch the buffer.
        let text = unsafe { self.take_text(start) };
        let string = self.intern(text)?;
        self.roots.pinned[2] = string;
        self.shrink_text();
        Ok(string)
    }

    /// Lets go of an empty buffer that has grown large.
    pub(crate) fn shrink_text(&mut self) {
        if self.text_length == 0 && self.text_capacity() > 4 * SMALL_BUFFER {
            self.heap.truncate(self.roots.text.payload(), 4 + SMALL_BUFFER);
        }
    }

    /// Appends a value without asking its metatable or the embedder.
    #[inline(never)]
    pub(crate) fn append_plainly(&mut self, value: Value) -> Result<()> {
        if value.is_string() {
            self.roots.pinned[1] = value;
            // SAFETY: it has just been pinned.
            return self.append(unsafe { self.lasting_text_of(value) });
        }
        if let Some(vector) = self.vector(value) {
            for (before, part) in [b"(".as_slice(), b", ", b", "].into_iter().zip(vector) {
                self.append(before)?;
                self.append(Numeral::of_part(part).bytes())?;
            }
            return self.append(b")");
        }
        if let Some(number) = self.number(value) {
            return self.append(Numeral::of(number).bytes());
        }
        match value {
            Value::NIL => self.append(b"nil"),
            Value::TRUE => self.append(b"true"),
            Value::FALSE => self.append(b"false"),
            _ => {
                let name = self.metamethod(value, Name::TYPE_NAME).filter(|name| name.is_string());
                self.append_template("{}: ", &[name.unwrap_or(Self::type_name(value))])?;
                self.append_identity(value)
            }
        }
    }

    pub(crate) fn append_identity(&mut self, value: Value) -> Result<()> {
        self.append(b"0x")?;
        self.append(Numeral::unsigned(self.identity(value), 16, 8).bytes())
    }

    /// Bits that tell a value from all others, wherever the heap happens to be.
    #[inline(always)]
    pub(crate) fn identity(&self, value: Value) -> u32 {
        if value.is_in_heap() {
            value.payload().wrapping_sub(self.heap.start)
        } else {
            value.bits()
        }
    }

    /// Appends what `tostring` gives.
    #[inline(never)]
    pub(crate) fn append_value(&mut self, host: &mut dyn Host, mut value: Value) -> Result<()> {
        if let Some(handler) = self.metamethod(value, Name::TOSTRING) {
            value = self.call(host, handler, &[value])?;
            if !value.is_string() && !value.is_number() {
                return Err(self.fail("'__tostring' must return a string", &[]));
            }
        } else if let Some(handle) = value.as_handle() {
            value = self.describe_object(host, handle)?;
        }
        self.append_plainly(value)
    }

    /// What `tostring` gives.
    pub(crate) fn stringify(&mut self, host: &mut dyn Host, value: Value) -> Result<Value> {
        let start = self.text_length;
        self.append_value(host, value)?;
        self.finish_text(start)
    }
}
