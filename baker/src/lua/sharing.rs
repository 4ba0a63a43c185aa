//! What a program's files do with globals and with the library's tables. Every file is surveyed
//! for this before any is compiled.

use std::collections::HashSet;

use greybox_bytecode::library::Library;

#[derive(Default)]
pub(crate) struct Sharing {
    /// The globals that any script assigns.
    pub set_by_scripts: HashSet<String>,
    pub set_by_modules: HashSet<String>,
    /// Those assigned as `_G.name`, which may replace built-in ones.
    pub set_in_table: HashSet<String>,
    /// Those that a file reads without having a copy of its own.
    pub wanted: HashSet<String>,
    /// Whether `_G` is used in a way that could reach any global.
    pub is_open: bool,
    /// The members of library tables that are assigned. `None` is a key that is not constant.
    pub changed_members: HashSet<(u8, Option<String>)>,
    /// Whether any variable is declared `<close>`, or any table is given `__close`.
    pub has_closing: bool,
}

impl Sharing {
    /// The functions that catch errors must then be those that close variables.
    pub(crate) fn note_closing(&mut self) {
        self.has_closing = true;
        self.set_in_table.extend(["pcall", "xpcall"].map(String::from));
        let members = ["close", "wrap"].map(|name| (Library::Coroutine as u8, Some(name.into())));
        self.changed_members.extend(members);
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.set_by_scripts.contains(name) || self.is_set_outside_scripts(name)
    }

    pub(crate) fn is_set_outside_scripts(&self, name: &str) -> bool {
        self.set_by_modules.contains(name) || self.set_in_table.contains(name)
    }

    /// Whether anything could see the global in `_G`.
    pub(crate) fn is_seen(&self, name: &str) -> bool {
        self.is_open || self.wanted.contains(name)
    }

    pub(crate) fn is_member_set(&self, table: u8, member: &str) -> bool {
        self.changed_members.contains(&(table, Some(member.into())))
    }

    pub(crate) fn is_any_member_set(&self, table: u8) -> bool {
        self.changed_members.contains(&(table, None))
    }
}
