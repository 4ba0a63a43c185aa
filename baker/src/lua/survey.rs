//! What the first pass over a file finds.

use std::collections::{BTreeMap, HashMap, HashSet};

use greybox_bytecode::ScriptId;

use super::lower_require::NameParts;
use super::tree::{Bytes, Global};

#[derive(Default)]
pub(crate) struct Survey {
    pub globals: Vec<Global>,
    /// Indices into `globals`.
    pub global_slots: HashMap<String, usize>,
    /// The globals that are read above any assignment to them.
    pub read: HashSet<String>,
    /// Those of them that the file's own statements read, outside any function.
    pub read_early: HashSet<String>,
    /// Those of these that the file then assigns.
    pub wrapped: HashSet<String>,
    /// For each global, how many of its assignments could give it its first value.
    pub initialisations: HashMap<String, isize>,
    /// The names, and paths such as `math.pow`, whose existence it tests.
    pub probed: HashSet<String>,
    /// How often `_G` is used with no constant key.
    pub open_uses: isize,
    /// Whether it can assign a global without naming it.
    pub is_open: bool,
    pub name_parts: NameParts,
    pub modules: BTreeMap<String, ScriptId>,
    /// Where the locals that are assigned are declared.
    pub assigned: HashSet<Bytes>,
}

impl Survey {
    pub(crate) fn is_initialised(&self, global: &str) -> bool {
        self.initialisations.get(global).is_some_and(|&count| count > 0)
    }
}
