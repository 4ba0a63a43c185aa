//! Links the prebuilt runtime for one game, leaving out what its scenes do not use.
//!
//! The runtime is a relocatable object with a section for each function. A *gate* is a function
//! that is linked only if a scene meets its condition. The *core* is what runs without passing a
//! gate. The core and the code that every scene uses are *resident*, and the rest of a scene's code
//! is its *block*, which is loaded with its pack. `docs/linking.md` has the whole picture.

mod elf;
mod gates;
mod image;
mod layout;
mod object;
mod relocate;

use std::collections::BTreeSet;
use std::fmt;

use rayon::prelude::*;

pub use self::elf::is_linked_program;
pub use self::gates::Gate;
use self::gates::{Gates, Selection};
pub use self::image::{Block, Resident};
use self::layout::GateTable;
use self::object::Object;

/// The conditions of gates that a scene meets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uses(BTreeSet<String>);

impl Uses {
    /// These conditions and those of `other`.
    pub fn and(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    /// Whether this condition is met.
    pub fn has(&self, condition: &str) -> bool {
        self.0.contains(condition)
    }
}

impl<'a> FromIterator<&'a str> for Uses {
    fn from_iter<I: IntoIterator<Item = &'a str>>(conditions: I) -> Self {
        Self(conditions.into_iter().map(String::from).collect())
    }
}

/// Why the runtime cannot be linked. No project can cause this: the fault is in the runtime.
#[derive(Debug)]
pub struct Unusable(pub String);

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the console program is unusable: {}", self.0)
    }
}

/// The runtime, ready to be linked in any number of ways.
pub struct Runtime<'a> {
    object: Object<'a>,
    gates: Gates<'a>,
    table: GateTable,
    /// The sections that every program has.
    core: Selection,
    /// For each section, the room that its detours take.
    detour_bytes: Vec<u32>,
}

/// A program for a disc.
pub struct Linked {
    /// What the boot file holds.
    pub resident: Resident,
    /// One for each scene, or none if all the scenes use the same code.
    pub blocks: Vec<Block>,
}

impl<'a> Runtime<'a> {
    /// Reads a relocatable ELF file.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Unusable> {
        let object = Object::read(bytes).map_err(Unusable)?;
        let gates = Gates::find(&object);
        let (table, core) = (GateTable::new(&object, &gates), gates.reach(&object, |_| false));
        let mut runtime = Self { object, gates, table, core, detour_bytes: Vec::new() };
        runtime.detour_bytes = runtime.measure_detours().map_err(Unusable)?;
        Ok(runtime)
    }

    /// In the object's order.
    pub fn gates(&self) -> &[Gate<'a>] {
        &self.gates.list
    }

    /// The RAM that the program of a scene takes: first the core's, then each feature's.
    pub fn code_bytes(&self, uses: &Uses) -> Vec<(&'a str, usize)> {
        let mut parts = vec![("core", self.overhead_bytes())];
        let linked = self.select(uses);
        for (section, feature) in self.gates.owners(&self.object, &self.core, &linked) {
            let (name, bytes) = (feature.unwrap_or("core"), self.footprint(section));
            match parts.iter_mut().find(|part| part.0 == name) {
                Some(part) => part.1 += bytes,
                None => parts.push((name, bytes)),
            }
        }
        parts[1..].sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        parts
    }

    /// The RAM that is left beside the code of a scene, whichever other scenes the game has.
    pub fn arena_bytes(&self, uses: &Uses) -> usize {
        let sections: usize = self.select(uses).iter().map(|it| self.footprint(it)).sum();
        layout::PROGRAM_RAM.len().saturating_sub(self.overhead_bytes() + sections)
    }

    /// A program in which all that `uses` calls for is resident.
    pub fn link(&self, uses: &Uses) -> Result<Resident, Unusable> {
        self.resident(self.select(uses)).map_err(Unusable)
    }

    /// A program whose scenes each bring a block. They are loaded `offset` bytes into the arena.
    pub fn link_scenes(&self, scenes: &[Uses], offset: usize) -> Result<Linked, Unusable> {
        let scenes: Vec<_> = scenes.iter().map(|uses| self.select(uses)).collect();
        let is_shared = |gate: &Gate| scenes.iter().all(|scene| scene.contains(gate.section));
        let resident =
            self.resident(self.gates.reach(&self.object, is_shared)).map_err(Unusable)?;
        let mut blocks = Vec::new();
        if scenes.iter().any(|scene| *scene != resident.sections) {
            let address = resident.arena().start + offset as u32;
            let link = |scene| self.block(&resident, scene, address).map_err(Unusable);
            blocks = scenes.par_iter().map(link).collect::<Result<_, _>>()?;
        }
        Ok(Linked { resident, blocks })
    }

    /// The program that a console with this `ram` is running, as an ELF file with its symbols. It
    /// is linked again as the gate table there shows, so no file from its bake is needed.
    pub fn running_program(&self, ram: &[u8]) -> Option<Vec<u8>> {
        let (block_code, targets) = self.table.read(ram)?;
        let target = |gate: &Gate| targets[gate.first_entry];
        let is_resident = |gate: &Gate| target(gate).is_some_and(|it| !block_code.contains(&it));
        let resident = self.resident(self.gates.reach(&self.object, is_resident)).ok()?;
        let linked = self.gates.reach(&self.object, |gate| target(gate).is_some());
        let address = block_code.start.checked_sub(self.table.bytes());
        let address = address.filter(|it| resident.arena().contains(it));
        let block = address.and_then(|address| self.block(&resident, &linked, address).ok());
        Some(self.elf(&resident, block.as_ref()))
    }

    fn select(&self, uses: &Uses) -> Selection {
        self.gates.reach(&self.object, |gate| gate.conditions.iter().any(|it| uses.has(it)))
    }
}
