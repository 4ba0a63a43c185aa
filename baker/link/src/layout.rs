//! Gives each section its address.
//!
//! The resident program is the start-up code, the gate table, the other code in the order of
//! [`Place`], the detours, constants, variables and zeroed statics. The arena follows it. A block is
//! a gate table, code, detours and constants.

use std::ops::Range;

use greybox_console::host_link::STACK_BYTES;

use crate::Runtime;
use crate::gates::{Gates, Selection};
use crate::object::Object;

const RAM_END: u32 = 0x8020_0000;
/// The 64 KiB below it hold the exception vector and the host link, and the stack is above it.
pub(crate) const PROGRAM_RAM: Range<u32> = 0x8001_0000..RAM_END - STACK_BYTES as u32;
/// A called function may store its four argument registers above the stack pointer.
const STACK_TOP: u32 = RAM_END - 16;
/// The instruction cache maps addresses modulo this.
const CACHE_BYTES: u32 = 4096;
const ARENA_ALIGN: u32 = 16;
/// For detours beyond those that were measured: one detour can spare its neighbour another.
const SPARE_DETOUR_BYTES: u32 = 128;
/// For the gaps between a program's parts, and the chunk headers of a block that is being loaded.
const PADDING_BYTES: u32 = 192;

/// The groups of sections, in their order in RAM.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Start,
    /// It ends at a multiple of the cache's size and the hot code starts there, so they share no
    /// line until together they exceed the cache.
    Interrupt,
    /// The renderer's three phases are each kept together, so that none evicts itself.
    Hot,
    Gather,
    Setup,
    /// Functions that only pass a failure on, which backtraces leave out.
    Crash,
    /// Lua's loop, with what calls it and what it calls most. `docs/lua-internals.md` has the order.
    Lua,
    Code,
    Constants,
    Variables,
    Zeroed,
}

impl Place {
    pub(crate) fn of_code(section: &str) -> Self {
        let name = section.strip_prefix(".text.").unwrap_or_default();
        let of_core =
            name.split_once("4core").map(|(_, rest)| rest).filter(|_| name.starts_with(['_', 'u']));
        let passes_failure_on = of_core.is_some_and(|rest| {
            rest.starts_with("9panicking") || rest.contains("_fail") || rest.contains("panic_")
        });
        match name.split('.').next().unwrap_or_default() {
            "start" => Self::Start,
            "interrupt" => Self::Interrupt,
            "hot" => Self::Hot,
            "gather" => Self::Gather,
            "setup" => Self::Setup,
            "crash" => Self::Crash,
            "lua" => Self::Lua,
            _ if passes_failure_on => Self::Crash,
            _ => Self::Code,
        }
    }

    /// These are in the core whatever reaches them. A static then keeps its value between scenes.
    pub(crate) fn is_always_linked(self) -> bool {
        matches!(self, Self::Start | Self::Interrupt | Self::Crash | Self::Variables | Self::Zeroed)
    }

    pub(crate) fn is_code(self) -> bool {
        self <= Self::Code
    }
}

/// An address that the linker defines for the program.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

type MarkAddress = fn(&Layout) -> u32;

pub(crate) const MARKS: [(&str, MarkAddress); 12] = [
    ("__text_start", |it| it.code.start),
    ("__text_end", |it| it.code.end),
    ("__gate_table_start", |it| it.table.start),
    ("__gate_table_end", |it| it.table.end),
    ("__crash_start", |it| it.span(Place::Crash).start),
    ("__crash_end", |it| it.span(Place::Crash).end),
    ("__bss_start", |it| it.zeroed.start),
    ("__bss_end", |it| it.zeroed.end),
    ("__arena_start", |it| it.zeroed.end),
    ("__arena_end", |_| PROGRAM_RAM.end),
    ("__stack_bottom", |_| PROGRAM_RAM.end),
    ("__stack_top", |_| STACK_TOP),
];

impl Mark {
    pub(crate) fn named(name: &str) -> Option<Self> {
        MARKS.iter().position(|mark| mark.0 == name).map(Self)
    }

    pub(crate) fn address(self, resident: &Layout) -> u32 {
        MARKS[self.0].1(resident)
    }
}

/// The way from resident code into a block: two words with the bounds of the block's code, then a
/// slot of two instructions for each gate. Loading a block copies its table over the resident one.
pub(crate) struct GateTable {
    address: u32,
    slots: u32,
}

impl GateTable {
    pub(crate) const SLOT_BYTES: u32 = 8;
    const BREAK: u32 = 0x0000_000D;
    const JUMP: u32 = 0x0800_0000;
    const JUMP_TARGET: u32 = 0x03FF_FFFF;

    /// It has the same address in every program of one runtime.
    pub(crate) fn new(object: &Object, gates: &Gates) -> Self {
        let address = PROGRAM_RAM.start + bytes_of(object, Place::Start);
        Self { address, slots: gates.entries.len() as u32 }
    }

    pub(crate) fn bytes(&self) -> u32 {
        (1 + self.slots) * Self::SLOT_BYTES
    }

    pub(crate) fn slot_address(&self, slot: usize) -> u32 {
        self.address + (1 + slot as u32) * Self::SLOT_BYTES
    }

    /// The first instruction of a slot. The second is a `nop`.
    pub(crate) fn instruction(target: Option<u32>) -> u32 {
        target.map_or(Self::BREAK, |to| Self::JUMP | to >> 2 & Self::JUMP_TARGET)
    }

    /// The bounds of the block's code, and where each slot leads.
    pub(crate) fn read(&self, ram: &[u8]) -> Option<(Range<u32>, Vec<Option<u32>>)> {
        let word = |address: u32| {
            let bytes = ram.get((address & 0x1F_FFFF) as usize..)?.first_chunk()?;
            Some(u32::from_le_bytes(*bytes))
        };
        let target = |slot| match word(self.slot_address(slot))? {
            Self::BREAK => Some(None),
            jump => (jump & !Self::JUMP_TARGET == Self::JUMP)
                .then_some(Some(0x8000_0000 | (jump & Self::JUMP_TARGET) << 2)),
        };
        let targets = (0..self.slots as usize).map(target).collect::<Option<_>>()?;
        Some((word(self.address)?..word(self.address + 4)?, targets))
    }
}

/// Where the parts of a resident program or of a block are.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// For each section of the object, if it is here.
    pub(crate) addresses: Vec<Option<u32>>,
    pub(crate) table: Range<u32>,
    /// The detours are its end.
    pub(crate) code: Range<u32>,
    pub(crate) detours: Range<u32>,
    /// Constants and variables.
    pub(crate) data: Range<u32>,
    pub(crate) zeroed: Range<u32>,
    spans: Vec<(Place, Range<u32>)>,
    /// The first address that is still free.
    end: u32,
}

impl Layout {
    fn span(&self, place: Place) -> Range<u32> {
        self.spans.iter().find(|span| span.0 == place).map_or(0..0, |span| span.1.clone())
    }

    fn reserve(&mut self, bytes: u32, align: u32) -> Range<u32> {
        let start = self.end.next_multiple_of(align);
        self.end = start + bytes;
        start..self.end
    }

    /// Adds those of `sections` that belong in one of the `places`.
    fn add(&mut self, object: &Object, sections: &[usize], places: impl Fn(Place) -> bool) {
        for &index in sections.iter().filter(|&&it| places(object.sections[it].place)) {
            let section = &object.sections[index];
            let range = self.reserve(section.size, section.align);
            self.addresses[index] = Some(range.start);
            match self.spans.last_mut().filter(|span| span.0 == section.place) {
                Some(span) => span.1.end = range.end,
                None => self.spans.push((section.place, range)),
            }
        }
    }

    /// Adds the code from the hot loops on, the detours and the data.
    fn add_rest(&mut self, object: &Object, sections: &[usize], detour_bytes: u32) {
        self.add(object, sections, |place| place >= Place::Hot && place.is_code());
        self.detours = self.reserve(detour_bytes, 4);
        self.code.end = self.end;
        self.add(object, sections, |place| matches!(place, Place::Constants | Place::Variables));
        self.data = self.code.end..self.reserve(0, 4).end;
    }
}

impl Runtime<'_> {
    /// `sections` in their order in RAM. The core's code comes first, so that its place in the
    /// instruction cache, and with that its speed, is the same in every game.
    fn sorted(&self, sections: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut sorted: Vec<_> = sections.collect();
        sorted.sort_by_key(|&index| {
            let section = &self.object.sections[index];
            let is_ordered_by_name =
                matches!(section.place, Place::Hot | Place::Gather | Place::Setup | Place::Lua);
            (!self.core.contains(index), section.place, is_ordered_by_name.then_some(section.name))
        });
        sorted
    }

    pub(crate) fn detour_room(&self, sections: impl Iterator<Item = usize>) -> u32 {
        sections.map(|section| self.detour_bytes[section]).sum::<u32>() + SPARE_DETOUR_BYTES
    }

    pub(crate) fn lay_out_resident(&self, sections: &Selection, detour_bytes: u32) -> Layout {
        let (object, sections) = (&self.object, self.sorted(sections.iter()));
        let mut layout = self.empty_layout(PROGRAM_RAM.start);
        layout.add(object, &sections, |place| place == Place::Start);
        layout.end = self.table.address;
        layout.table = layout.reserve(self.table.bytes(), 4);
        layout.end = self.hot_start() - bytes_of(object, Place::Interrupt);
        layout.add(object, &sections, |place| place == Place::Interrupt);
        layout.end = self.hot_start();
        layout.add_rest(object, &sections, detour_bytes);
        let zeroed = layout.reserve(0, 8).start;
        layout.add(object, &sections, |place| place == Place::Zeroed);
        // Start-up clears at least one word.
        layout.zeroed = zeroed..layout.reserve(ARENA_ALIGN, ARENA_ALIGN).end;
        layout
    }

    pub(crate) fn lay_out_block(&self, sections: &[usize], address: u32) -> Layout {
        let mut layout = self.empty_layout(address);
        layout.table = layout.reserve(self.table.bytes(), 4);
        layout.code.start = layout.end;
        let detour_bytes = self.detour_room(sections.iter().copied());
        layout.add_rest(&self.object, &self.sorted(sections.iter().copied()), detour_bytes);
        layout
    }

    fn empty_layout(&self, start: u32) -> Layout {
        let addresses = vec![None; self.object.sections.len()];
        Layout { addresses, code: start..start, end: start, ..Layout::default() }
    }

    fn hot_start(&self) -> u32 {
        let table_end = self.table.address + self.table.bytes();
        (table_end + bytes_of(&self.object, Place::Interrupt)).next_multiple_of(CACHE_BYTES)
    }

    /// The most RAM that a section adds to a program, wherever it is put.
    pub(crate) fn footprint(&self, index: usize) -> usize {
        let section = &self.object.sections[index];
        let own = if section.place < Place::Hot { 0 } else { padded(section.size, section.align) };
        (own + self.detour_bytes[index]) as usize
    }

    /// What a resident program and a block take together, besides the sections' footprints.
    pub(crate) fn overhead_bytes(&self) -> usize {
        let before_hot_code = self.hot_start() - PROGRAM_RAM.start;
        (before_hot_code + self.table.bytes() + 2 * SPARE_DETOUR_BYTES + PADDING_BYTES) as usize
    }
}

/// With the most padding that a section can need, before it and up to the next word.
fn padded(size: u32, align: u32) -> u32 {
    size.next_multiple_of(4) + align.saturating_sub(4)
}

fn bytes_of(object: &Object, place: Place) -> u32 {
    let sections = object.sections.iter().filter(|section| section.place == place);
    sections.map(|section| padded(section.size, section.align)).sum()
}
