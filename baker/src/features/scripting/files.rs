//! Reading scripts, and finding the modules that they require.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use greybox_game::api::API;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::lua::{self, Compiled, File, Names};

const MOST_BYTES: u64 = 4 * files::MIB;

/// The file is named by its path from the project's `folder`.
pub(crate) fn read(folder: &Path, path: &Path) -> Result<File, Diagnostic> {
    let source = Arc::new(files::read_text(path, MOST_BYTES)?);
    let [folder, path] =
        [folder, path].map(|it| it.canonicalize().unwrap_or_else(|_| it.to_owned()));
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> = up
        .chain(path.components().skip(shared))
        .map(|it| it.as_os_str().to_string_lossy())
        .collect();
    Ok(File { name: parts.join("/"), source })
}

/// Reads each module once, however many files require it.
pub(crate) struct Modules<'a> {
    folder: &'a Path,
    read: Mutex<HashMap<PathBuf, Result<File, Diagnostic>>>,
}

impl<'a> Modules<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, read: Mutex::default() }
    }

    fn find(&self, module: &str, from: &File) -> Result<File, Diagnostic> {
        let path = locate_module(self.folder, module, from)?;
        let mut known = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path).or_insert_with_key(|path| read(self.folder, path)).clone()
    }

    /// The modules in a folder that is beside `from` or in the project's, in order of name.
    fn list(&self, folder: &str, from: &File) -> Vec<String> {
        let path = folder.replace('.', "/");
        let places = [files::beside(&from.source.path, &path), self.folder.join(&path)];
        let entries = places.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let stems = entries
            .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".lua")?.to_owned()));
        BTreeSet::from_iter(stems).iter().map(|stem| format!("{folder}.{stem}")).collect()
    }

    /// Compiles the scripts with the modules that they require.
    pub(crate) fn compile(
        &self,
        scripts: &[File],
        names: Names,
        diagnostics: &mut Diagnostics,
    ) -> Option<Compiled> {
        let project = lua::Project {
            api: &API,
            scripts,
            find_module: &|module, from| self.find(module, from),
            list_modules: &|folder, from| self.list(folder, from),
        };
        lua::compile(&project, names, diagnostics)
    }
}

/// Looks beside the file that requires it, then in the project's folder.
fn locate_module(folder: &Path, module: &str, from: &File) -> Result<PathBuf, Diagnostic> {
    let stem = if module.contains('/') { module.to_owned() } else { module.replace('.', "/") };
    let names = [format!("{stem}.lua"), format!("{stem}/init.lua")];
    let beside = names.iter().map(|name| files::beside(&from.source.path, name));
    let mut cures = Vec::new();
    for candidate in beside.chain(names.iter().map(|name| folder.join(name))) {
        match files::locate(&candidate) {
            Ok(path) => return Ok(path),
            Err(missing) => cures.extend(missing.cure),
        }
    }
    let cure = match module.strip_suffix(".lua") {
        Some(bare) => format!("leave out the extension: require(\"{bare}\")"),
        None => cures.into_iter().find(|cure| cure.starts_with("did you mean")).map_or_else(
            || format!("add {} beside this file or in the project's folder", names[0]),
            |cure| cure.replace(".lua\"", "\""),
        ),
    };
    Err(Diagnostic::error(format!("no module is named \"{module}\"")).cure(cure))
}
