//! Reads the compiled program in place.

use core::mem::offset_of;

use bytemuck::Pod;
use greybox_bytecode::{
    FunctionInfo, Header, Hint, Line, Member, Name, Script, ScriptId, Section, Value,
};

use crate::memory::Memory;

pub struct Program {
    memory: Memory,
    pub start: u32,
    pub header: Header,
}

/// A place in the source.
pub struct Location {
    pub function: &'static FunctionInfo,
    pub line: u16,
}

impl Program {
    pub fn new(memory: Memory, start: u32) -> Self {
        Self { memory, start, header: memory.read(start) }
    }

    /// The `pc` of a frame that stands for a call from Rust.
    pub fn exit_stub(&self) -> u32 {
        self.start + offset_of!(Header, stubs) as u32
    }

    /// The `pc` at which a `pcall` frame starts.
    pub fn protected_stub(&self) -> u32 {
        self.exit_stub() + 4
    }

    pub fn section<T: Pod>(&self, section: Section) -> &'static [T] {
        self.memory.slice(self.start + section.offset, section.count)
    }

    pub fn script(&self, id: ScriptId) -> Option<&'static Script> {
        self.section(self.header.scripts).get(usize::from(id.0))
    }

    pub fn text(&self, name: Name) -> &'static [u8] {
        let offset =
            self.memory.word(self.start + self.header.names.offset + u32::from(name.0) * 4);
        self.memory.slice(self.start + offset + 4, self.memory.word(self.start + offset))
    }

    pub fn find_name(&self, text: &[u8], mut hash: u32) -> Option<Name> {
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
    pub fn member(&self, table: u8, key: Value) -> Option<Value> {
        let key = Member::key(table, key.as_name()?);
        let members: &[Member] = self.section(self.header.members);
        let index = members.binary_search_by_key(&key, |member| member.key).ok()?;
        Some(members.get(index)?.value)
    }

    /// The function whose code `pc` has just read, and how many words into it `pc` is.
    fn function(&self, pc: u32) -> Option<(&'static FunctionInfo, u32)> {
        let offset = pc.checked_sub(self.start)?;
        let functions: &[FunctionInfo] = self.section(self.header.functions);
        let after = functions.partition_point(|function| function.entry < offset);
        let function = functions.get(after.checked_sub(1)?)?;
        Some((function, (offset - function.entry) / 4))
    }

    pub fn locate(&self, pc: u32) -> Option<Location> {
        let (function, end) = self.function(pc)?;
        let lines: &[Line] = self.section(function.lines);
        let line = lines.iter().rfind(|line| u32::from(line.position) < end)?.line;
        Some(Location { function, line })
    }

    pub fn hint(&self, pc: u32, second: bool) -> Option<Hint> {
        let (function, end) = self.function(pc)?;
        self.section::<Hint>(function.hints)
            .iter()
            .copied()
            .find(|hint| hint.describes(end, second))
    }
}
