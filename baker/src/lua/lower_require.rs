//! Finds the modules that a file requires.
//!
//! A name in quotes is resolved here. For a name that is worked out as the game runs, the file gets
//! a `require` function that knows each module which its strings suggest.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::FunctionArgs;
use greybox_bytecode::ScriptId;

use super::environment::absence;
use super::lower::{Context, Lowerer};
use super::nesting::Require;
use super::tree::{Bytes, Expression, Function, Kind, Statement, StatementKind};
use super::{File, library};
use crate::diagnostic::{Diagnostic, Severity};

/// No string longer than this is taken for part of a module's name.
const LONGEST_PART: usize = 128;
/// Of a file's strings that look like folders, this many are tried before each of the others.
const MOST_FOLDERS: usize = 4;
const SEPARATORS: [char; 2] = ['.', '/'];

/// The strings of a file that may be parts of modules' names.
#[derive(Default)]
pub(crate) struct NameParts {
    /// In the order in which they were read.
    all: Vec<String>,
    /// Those in calls that `require` has a part in.
    in_calls: BTreeSet<String>,
    /// How often `require` is used as a value with none of them beside it.
    unexplained_uses: usize,
}

impl NameParts {
    pub(crate) fn note(&mut self, text: &[u8]) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./".contains(byte);
        if text.len() <= LONGEST_PART
            && text.iter().all(is_plain)
            && text.iter().any(u8::is_ascii_alphanumeric)
        {
            self.all.push(String::from_utf8_lossy(text).into());
        }
    }

    pub(crate) fn forget_use(&mut self) {
        self.unexplained_uses = self.unexplained_uses.saturating_sub(1);
    }

    /// Goes before a call's arguments are read.
    pub(crate) fn mark(&self) -> (usize, usize) {
        (self.all.len(), self.unexplained_uses)
    }

    /// Takes the strings among a call's arguments for what any `require` since `mark` is given.
    pub(crate) fn explain(&mut self, (strings, uses): (usize, usize)) {
        if self.unexplained_uses > uses && self.all.len() > strings {
            self.in_calls.extend(self.all[strings..].iter().cloned());
            self.unexplained_uses = uses;
        }
    }

    /// Those such as `".core"` or `"levels/"` that may be joined to a name elsewhere.
    fn folders(&self) -> BTreeSet<&str> {
        let apart = self.all.iter().filter(|part| !self.in_calls.contains(*part));
        let folders = apart.filter(|it| it.starts_with(SEPARATORS) || it.ends_with(SEPARATORS));
        folders.take(MOST_FOLDERS).map(|folder| folder.trim_matches(SEPARATORS)).collect()
    }

    fn candidates(&self) -> BTreeSet<String> {
        if self.unexplained_uses == 0 {
            self.in_calls.clone()
        } else {
            self.all.iter().cloned().collect()
        }
    }
}

impl File {
    /// What `...` gives a module: its path from the project's folder, as `require` takes it.
    pub(crate) fn module_name(&self) -> String {
        let path = self.name.strip_suffix(".lua").unwrap_or(&self.name);
        path.strip_suffix("/init").unwrap_or(path).replace('/', ".")
    }
}

impl Lowerer<'_> {
    /// Whether the name `require` means the built-in function here, as after
    /// `local require = require`.
    pub(crate) fn is_standard_require(&mut self) -> bool {
        match self.find_local("require").map(|id| &self.variables[id.0]) {
            Some(local) => local.is_require && !local.is_assigned,
            None => !self.survey.global_slots.contains_key("require"),
        }
    }

    /// A call of `require`.
    pub(crate) fn require(&mut self, arguments: &FunctionArgs, bytes: &Bytes) -> Kind {
        let mark = self.survey.name_parts.mark();
        let arguments = self.arguments(arguments);
        if let [argument] = arguments.as_slice()
            && let Some(module) = self.constant_text(argument)
        {
            return self.require_named(&module, &argument.bytes, bytes);
        }
        let callee = Expression { kind: self.require_function(), bytes: bytes.clone() };
        self.survey.name_parts.explain(mark);
        Kind::Call(Box::new(callee), arguments)
    }

    fn require_named(&mut self, name: &str, place: &Bytes, bytes: &Bytes) -> Kind {
        if self.context.file.is_in_library() {
            return self.library_module(name);
        }
        let problem = match (self.context.find_module)(name, self.context.file) {
            Ok(file) => {
                let Context { files, file: own, .. } = &mut self.context;
                let (file, module) = (files.id(own), files.id(&file));
                if !self.is_surveying {
                    let (bytes, is_in_function) = (bytes.clone(), self.function.is_inner);
                    files.requires.push(Require { file, bytes, module, is_in_function });
                }
                return Kind::Require(module);
            }
            Err(problem) => problem,
        };
        if matches!(
            name,
            "coroutine" | "debug" | "io" | "math" | "os" | "string" | "table" | "utf8"
        ) {
            return self.standard_module(name, bytes);
        }
        if absence(name).is_none() {
            // A library may have a function that needs another library.
            let is_optional = !self.context.is_script
                && self.block_depth > 1
                && problem.cure.as_ref().is_some_and(|cure| cure.starts_with("add "));
            let severity = if is_optional { Severity::Warning } else { Severity::Error };
            self.report(place, Diagnostic { severity, ..problem });
        }
        self.failure(&format!("module '{name}' not found"), bytes)
    }

    fn standard_module(&mut self, name: &str, bytes: &Bytes) -> Kind {
        self.shared_table();
        self.shared_member(name, bytes)
    }

    pub(crate) fn library_module(&mut self, name: &str) -> Kind {
        match library::module(name).filter(|_| !self.is_surveying) {
            Some(file) => Kind::Require(self.context.files.id(&file)),
            None => Kind::Varargs,
        }
    }

    /// `require` as a value.
    pub(crate) fn require_function(&mut self) -> Kind {
        self.survey.name_parts.unexplained_uses += 1;
        if self.is_surveying {
            return Kind::Varargs;
        }
        let slot = self.require_slot.unwrap_or_else(|| self.add_slot("require", &(0..0)));
        Kind::Global(*self.require_slot.insert(slot))
    }

    /// The modules that the file's strings suggest, under each name that they may be asked for by.
    pub(crate) fn suggested_modules(&mut self) -> BTreeMap<String, ScriptId> {
        let Context { file, find_module, list_modules, files, .. } = &mut self.context;
        let own = file.module_name();
        // A library works its folder out from its own name.
        let mut folders: Vec<_> = own.match_indices('.').map(|(end, _)| &own[..=end]).collect();
        let inside = format!("{own}.");
        folders.extend(["", &inside]);
        let subfolders = self.survey.name_parts.folders();
        let mut modules = BTreeMap::new();
        for part in self.survey.name_parts.candidates() {
            let name = part.trim_matches(SEPARATORS);
            let inner = subfolders.iter().map(|folder| format!("{folder}.{name}"));
            let ends: Vec<_> = inner.chain([name.to_owned()]).collect();
            let in_folder = |folder| ends.iter().map(move |end| format!("{folder}{end}"));
            let mut names: Vec<_> = folders.iter().flat_map(in_folder).collect();
            // With a folder in it, it may be the start of a name, as in `"levels." .. number`.
            let start = part.trim_start_matches(SEPARATORS).replace('/', ".");
            if let Some((folder, _)) = start.rsplit_once('.') {
                let listed = list_modules(folder, file).into_iter();
                names.extend(listed.filter(|name| name.starts_with(&start)));
            }
            for name in names {
                let Ok(module) = find_module(&name, file) else { continue };
                let id = files.id(&module);
                modules.insert(name.replace('/', "."), id);
                modules.insert(module.module_name(), id);
            }
        }
        modules
    }

    /// Makes the file's `require` function.
    pub(crate) fn new_require_function(&mut self) -> Kind {
        let at = |kind| Expression { kind, bytes: 0..0 };
        let mut loaders = Vec::new();
        for (name, module) in std::mem::take(&mut self.survey.modules) {
            let kind = StatementKind::Return(vec![at(Kind::Require(module))]);
            let body = vec![Statement { kind, bytes: 0..0 }];
            let parameters = Vec::new();
            let loader = Function { name: None, parameters, is_variadic: false, body, bytes: 0..0 };
            loaders.push((Some(at(self.text(&name))), at(Kind::Function(loader))));
        }
        Kind::Call(Box::new(at(self.library_module("require"))), vec![at(Kind::Table(loaders))])
    }
}
