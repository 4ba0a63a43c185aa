//! Reads the compiled program in place.

use core::mem::offset_of;

use bytemuck::Pod;
use greybox_bytecode::{
    FunctionInfo, Header, Hint, Line, Member, Name, Script, ScriptId, Section, Value,
};

use crate::memory::Memory;

pub(crate) struct Program {
    memory: Memory,
    pub start: u32,
    pub header: &'static Header,
}

/// A place in the source.
pub(crate) struct Location<'a> {
    pub function: &'a FunctionInfo,
    pub line: i32,
}

impl Program {
    pub(crate) fn new(memory: Memory, start: u32) -> Self {
        // SAFETY: the program never changes, and outlives the VM that this becomes part of.
        Self { memory, start, header: unsafe { &memory.slice(start, 1)[0] } }
    }

    /// The `pc` of a frame that stands for a call from Rust.
    pub(crate) fn exit_stub(&self) -> u32 {
        self.start + offset_of!(Header, stubs) as u32
    }

    /// The `pc` at which a `pcall` frame starts.
    pub(crate) fn protected_stub(&self) -> u32 {
        self.exit_stub() + 4
    }

    #[inline(always)]
    pub(crate) fn section<T: Pod>(&self, section: Section) -> &[T] {
        // SAFETY: the program never changes, and outlives the VM that `self` is part of.
        unsafe { self.memory.slice(self.start + section.offset, section.count) }
    }

    pub(crate) fn script(&self, id: ScriptId) -> Option<&Script> {
        self.section(self.header.scripts).get(usize::from(id.0))
    }

    /// Empty for a name that the program lacks, which only an embedder can make up.
    pub(crate) fn text(&self, name: Name) -> &[u8] {
        let offsets: &[u32] = self.section(self.header.names);
        let Some(&offset) = offsets.get(usize::from(name.0)) else { return &[] };
        self.section(Section { offset: offset + 4, count: self.memory.word(self.start + offset) })
    }

    pub(crate) fn find_name(&self, text: &[u8], mut hash: u32) -> Option<Name> {
        let Section { offset, count } = self.header.name_index;
        loop {
            let entry = self.memory.word(self.start + offset + (hash & (count - 1)) * 4);
            let name = Name(entry.checked_sub(1)? as u16);
            if self.text(name) == text {
                return Some(name);
            }
            hash = hash.wrapping_add(1);
        }
    }

    #[inline(never)]
    pub(crate) fn member(&self, table: u8, key: Value) -> Option<Value> {
        let key = Member::key(table, key.as_name()?);
        let members: &[Member] = self.section(self.header.members);
        let index = members.binary_search_by_key(&key, |member| member.key).ok()?;
        Some(members.get(index)?.value)
    }

    /// The function whose code `pc` has just read, and how many words into it `pc` is.
    fn function(&self, pc: u32) -> Option<(&FunctionInfo, u32)> {
        let offset = pc.wrapping_sub(self.start);
        // What `load` has compiled lies in the heap.
        if offset > self.header.names.offset {
            return None;
        }
        let functions: &[FunctionInfo] = self.section(self.header.functions);
        let after = functions.partition_point(|function| function.entry < offset);
        let function = functions.get(after.checked_sub(1)?)?;
        Some((function, (offset - function.entry) / 4))
    }

    pub(crate) fn locate(&self, pc: u32) -> Option<Location<'_>> {
        let (function, end) = self.function(pc)?;
        let line = Line::before(end, self.section(function.lines).iter().copied())?;
        Some(Location { function, line })
    }

    pub(crate) fn hint(&self, pc: u32, second: bool) -> Option<Hint> {
        let (function, end) = self.function(pc)?;
        self.section::<Hint>(function.hints)
            .iter()
            .copied()
            .find(|hint| hint.describes(end, second))
    }
}
