//! Finds callbacks, fields and methods whose names are nearly those of the API.

use std::collections::HashSet;

use greybox_bytecode::api::Api;
use greybox_bytecode::library;

use super::parse::span;
use super::tree::Chunk;
use super::{File, Mention};
use crate::diagnostic::{Diagnostic, Severity, Span};

pub(crate) struct Suspect {
    pub name: String,
    /// Whether it is a mistake even if a string somewhere names the function.
    pub is_certain: bool,
    pub diagnostic: Diagnostic,
}

pub(crate) fn misspelt_callbacks(chunk: &Chunk, file: &File, api: &Api) -> Vec<Suspect> {
    let callbacks = || api.callbacks.iter().map(|callback| callback.name);
    let is_callback = |name: &str| callbacks().any(|callback| callback == name);
    let unused = chunk.globals.iter().filter(|global| global.is_function && !global.is_read);
    let misspelt = unused.filter(|global| !is_callback(&global.name)).filter_map(|global| {
        nearest(&global.name, callbacks()).map(|callback| Suspect {
            name: global.name.clone(),
            is_certain: false,
            diagnostic: Diagnostic::error(format!("no callback is named \"{}\"", global.name))
                .at(&span(&file.source, &global.bytes))
                .cure(format!("did you mean \"{callback}\"?")),
        })
    });
    let hidden = chunk.variables.iter().filter(|variable| {
        variable.is_file_level_function && !variable.is_read && is_callback(&variable.name)
    });
    let hidden = hidden.map(|variable| Suspect {
        name: variable.name.clone(),
        is_certain: true,
        diagnostic: Diagnostic::error(format!("the callback \"{}\" is local", variable.name))
            .at(&span(&file.source, &variable.bytes))
            .cure("remove `local`, or the engine cannot call it"),
    });
    misspelt.chain(hidden).collect()
}

/// The known name that differs from `typed` by little more than letter case and underscores.
fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let typed = plain(typed);
    let known = known.map(|name| (plain(name), name));
    // No name of the API is long enough to be allowed more edits than this.
    let known = known.filter(|(plain, _)| plain.len().abs_diff(typed.len()) <= 4);
    let distances = known.map(|(plain, name)| (strsim::damerau_levenshtein(&plain, &typed), name));
    let (distance, name) = distances.min()?;
    (distance <= usize::from(name.len() > 4) + name.len() / 10).then_some(name)
}

/// Whether `typed` is so near to a known name that it can hardly have been meant.
pub(crate) fn is_slip(typed: &str, meant: Option<&str>) -> bool {
    meant.is_some_and(|meant| {
        let distance = strsim::osa_distance(&typed.to_lowercase(), &meant.to_lowercase());
        typed.len().max(meant.len()) > 2 && distance <= 1 + typed.len() / 8
    })
}

/// What is known of a name that nothing defines.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    pub is_slip: bool,
    /// It is called, indexed or calculated with, which nil cannot be.
    pub is_needed: bool,
    /// The file tests whether it exists.
    pub is_probed: bool,
    /// Something assigns names that the bake cannot see.
    pub may_be_set: bool,
}

impl Doubt {
    /// A module gets more leeway than a script, since it may be written for other engines too.
    pub(crate) fn severity(self, is_script: bool) -> Option<Severity> {
        match (is_script, self.is_probed) {
            _ if self.is_slip && (is_script || self.is_needed) => Some(Severity::Error),
            (true, false) if !self.may_be_set => Some(Severity::Error),
            (false, true) if !self.is_slip => None,
            _ => Some(Severity::Warning),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    Method,
}

/// How all of a program's files use names, which is known only when the last has been read.
#[derive(Default)]
pub(crate) struct Usage {
    pub mentions: Vec<Mention>,
    pub api_globals: HashSet<&'static str>,
    read: HashSet<String>,
    written: HashSet<String>,
    pub on_objects: Vec<ObjectAccess>,
}

/// A method call, or a field of `self` or `other`.
pub(crate) struct ObjectAccess {
    pub access: Access,
    pub name: String,
    pub span: Span,
    /// In a module, `self` is more often a table than an object.
    pub is_in_script: bool,
}

impl Usage {
    pub(crate) fn note(&mut self, access: Access, name: String) {
        if access == Access::Write { &mut self.written } else { &mut self.read }.insert(name);
    }

    /// A name is suspect if it is only ever read, or only ever written.
    pub(crate) fn misspelt_members(&self, api: &Api) -> Vec<Suspect> {
        let fields = || api.fields.iter().map(|field| field.name);
        let methods = || {
            let tables = api.tables.iter().filter(|table| table.object_methods);
            let built_in = [library::Vector::TABLE.functions, library::Strings::TABLE.functions];
            tables
                .map(|table| table.functions)
                .chain(built_in)
                .flatten()
                .map(|function| function.name)
        };
        let suspect = |ObjectAccess { access, name, span, is_in_script }: &ObjectAccess| {
            let opposite = if *access == Access::Write { &self.read } else { &self.written };
            let (kind, meant) = match access {
                _ if opposite.contains(name) => return None,
                Access::Method => (
                    "method",
                    nearest(name, methods()).filter(|_| !methods().any(|it| it == name))?,
                ),
                _ => ("field", nearest(name, fields()).filter(|meant| meant != name)?),
            };
            let message = format!("no {kind} is named \"{name}\"");
            // Storing a value that nothing reads yet does no harm if it was meant.
            let problem = if *access == Access::Write || !is_in_script {
                Diagnostic::warning(message)
            } else {
                Diagnostic::error(message)
            };
            let diagnostic = problem.at(span).cure(format!("did you mean \"{meant}\"?"));
            Some(Suspect { name: name.clone(), is_certain: false, diagnostic })
        };
        self.on_objects.iter().filter_map(suspect).collect()
    }
}
