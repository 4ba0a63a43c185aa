//! Resolves the members of built-in tables, and those that the console lacks.

use greybox_bytecode::tag;

use super::environment::{Environment, absence};
use super::lower::Lowerer;
use super::tree::{Bytes, Expression, Kind};
use super::{library, lint};
use crate::diagnostic::Diagnostic;
use crate::spelling;

impl Lowerer<'_> {
    /// A member of a built-in table. `None` if it must be looked up as the game runs.
    pub(crate) fn member(&mut self, table: u8, name: &str, bytes: &Bytes) -> Option<Kind> {
        let (environment, sharing) = (self.context.environment, &self.context.sharing);
        let path = format!("{}.{name}", environment.table_name(table));
        let is_library = self.context.file.is_in_library();
        let may_be_set = !is_library && sharing.is_any_member_set(table);
        if !is_library && sharing.is_member_set(table, name) {
            return None;
        }
        if let Some((name, value)) = environment.members(table).find(|(known, _)| *known == name) {
            return (!may_be_set).then(|| self.built_in(value, name));
        }
        if absence(&path).is_some() || library::module_with(&path).is_some() {
            return Some(self.absent(path, bytes));
        }
        if sharing.may_be_copied(table, name) {
            return None;
        }
        let known = || environment.members(table).map(|(known, _)| known);
        let message = format!("`{}` has no member \"{name}\"", environment.table_name(table));
        let problem = Diagnostic::error(message)
            .cure(format!("it has {}", known().collect::<Vec<_>>().join(", ")))
            .suggest(name, known());
        if !Environment::can_change(table) {
            self.report(bytes, problem);
            return None;
        }
        let is_probed = self.survey.probed.contains(&path);
        let is_slip = !is_probed && lint::is_slip(name, spelling::nearest(name, known()));
        let doubt =
            lint::Doubt { is_slip, is_needed: self.needed == *bytes, is_probed, may_be_set };
        self.report_doubt(bytes, problem, doubt);
        None
    }

    pub(crate) fn note_changed_member(&mut self, table: u8, name: Option<String>, bytes: &Bytes) {
        if Environment::can_change(table) {
            if !self.context.file.is_in_library() {
                self.context.sharing.changed_members.insert((table, name));
            }
        } else {
            let name = self.context.environment.table_name(table);
            let error = Diagnostic::error(format!("the built-in table `{name}` cannot be changed"));
            self.report(bytes, error.cure("keep your own functions and values in a module"));
        }
    }

    /// What a path such as `os.time` gives, which the VM lacks.
    pub(crate) fn absent(&mut self, path: String, bytes: &Bytes) -> Kind {
        match library::module_with(&path).zip(path.split_once('.')) {
            Some((module, (_, name))) => {
                let module = Expression { kind: self.library_module(module), bytes: bytes.clone() };
                self.field_of(module, name, bytes)
            }
            None => Kind::Absent(path),
        }
    }

    /// Turns something absent that is about to be called or indexed into an error that says so.
    pub(crate) fn used(&mut self, value: Expression) -> Expression {
        let Expression { kind: Kind::Absent(path), bytes } = &value else { return value };
        let root = path.split('.').next().unwrap_or_default();
        let cure = absence(path).or(absence(root)).unwrap_or_default();
        let probed = &self.survey.probed;
        if self.context.is_script && !probed.contains(path) && !probed.contains(root) {
            let message = format!("`{path}` is not available, so this fails if it is reached");
            self.report(bytes, Diagnostic::warning(message).cure(cure));
        }
        let kind = self.failure(&format!("'{path}' is not available: {cure}"), bytes);
        Expression { kind, bytes: bytes.clone() }
    }
}

impl Expression {
    pub(crate) fn api_table(&self) -> Option<u8> {
        let table = self.constant().filter(|value| value.tag() == tag::API_TABLE);
        table.map(|value| value.payload() as u8)
    }
}
