//! The one warning for what a file has and the console cannot show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fit::short_list;

/// The names of what has each kind of thing.
#[derive(Default)]
pub(crate) struct LeftOut(BTreeMap<&'static str, BTreeSet<String>>);

impl LeftOut {
    /// `kind` is such as "the normal map", and `owner` the material or the node that has it.
    pub(crate) fn add(&mut self, kind: &'static str, owner: &str) {
        self.0.entry(kind).or_default().insert(format!("\"{owner}\""));
    }

    pub(crate) fn report(&self, path: &Path, diagnostics: &mut Diagnostics) {
        let each = self.0.iter().map(|(kind, owners)| {
            format!("{kind} of {}", short_list(&Vec::from_iter(owners.iter().cloned())))
        });
        if !self.0.is_empty() {
            let problem = format!("left out of the model: {}", Vec::from_iter(each).join("; "));
            let cure = "bake what matters into the mesh or its base colour, and remove the rest";
            diagnostics.push(Diagnostic::warning(problem).in_file(path).cure(cure));
        }
    }
}
