//! What a program's files do with globals and with the library's tables. Every file is surveyed
//! for this before any is compiled.

use std::collections::{HashMap, HashSet};

use greybox_bytecode::library::Library;

#[derive(Default)]
pub(crate) struct Sharing {
    /// The globals that any script assigns.
    pub set_by_scripts: HashSet<String>,
    /// How many modules assign each global.
    pub set_by_modules: HashMap<String, usize>,
    /// Those that a module's own statements read before it assigns them.
    pub inherited_by_modules: HashSet<String>,
    /// Those to which a module can give their first value.
    pub initialised_by_modules: HashSet<String>,
    /// Those that a file assigns only as in `score = score + 1`.
    pub only_updated: HashSet<String>,
    /// Those assigned as `_G.name`, which may replace built-in ones.
    pub set_in_table: HashSet<String>,
    /// Those that a file reads without having a copy of its own.
    pub wanted: HashSet<String>,
    /// Whether `_G` is used in a way that could reach any global.
    pub is_open: bool,
    /// The members of library tables that are assigned. `None` is a key that is not constant.
    pub changed_members: HashSet<(u8, Option<String>)>,
    /// The library tables that are passed to a function, which may add to them.
    pub passed_tables: HashSet<u8>,
    /// The fields that any table is given.
    pub written_fields: HashSet<String>,
    /// Whether any variable is declared `<close>`, or any table is given `__close`.
    pub has_closing: bool,
    /// Whether any table is given `__gc`.
    pub has_finalizers: bool,
}

impl Sharing {
    /// The functions that catch errors must then be those that close variables.
    pub(crate) fn note_closing(&mut self) {
        self.has_closing = true;
        self.set_in_table.extend(["pcall", "xpcall"].map(String::from));
        let members = ["close", "wrap"].map(|name| (Library::Coroutine as u8, Some(name.into())));
        self.changed_members.extend(members);
    }

    /// Two functions must then be those that call finalizers.
    pub(crate) fn note_finalizer(&mut self) {
        self.has_finalizers = true;
        self.set_in_table.extend(["setmetatable", "collectgarbage"].map(String::from));
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.set_by_scripts.contains(name) || self.is_set_outside_scripts(name)
    }

    pub(crate) fn is_set_outside_scripts(&self, name: &str) -> bool {
        self.set_by_modules.contains_key(name) || self.set_in_table.contains(name)
    }

    /// Whether modules hand the global to each other.
    pub(crate) fn is_common_to_modules(&self, name: &str) -> bool {
        self.inherited_by_modules.contains(name)
            && self.set_by_modules.get(name).is_some_and(|&count| count > 1)
    }

    /// Whether a module starts the global, and another file only changes it.
    pub(crate) fn is_updated_elsewhere(&self, name: &str) -> bool {
        self.initialised_by_modules.contains(name) && self.only_updated.contains(name)
    }

    /// Whether anything could see the global in `_G`.
    pub(crate) fn is_seen(&self, name: &str) -> bool {
        self.is_open || self.wanted.contains(name)
    }

    pub(crate) fn is_member_set(&self, table: u8, member: &str) -> bool {
        self.changed_members.contains(&(table, Some(member.into())))
    }

    /// Whether a function may copy the member into the library table from another.
    pub(crate) fn may_be_copied(&self, table: u8, member: &str) -> bool {
        self.passed_tables.contains(&table) && self.written_fields.contains(member)
    }

    pub(crate) fn is_any_member_set(&self, table: u8) -> bool {
        self.changed_members.contains(&(table, None))
    }
}
