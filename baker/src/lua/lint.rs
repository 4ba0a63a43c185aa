//! Finds functions that were meant as callbacks but that the engine would never call.

use greybox_pack::bytecode::api::Api;

use super::File;
use super::parse::span;
use super::tree::Chunk;
use crate::diagnostic::Diagnostic;

pub struct Suspect {
    pub name: String,
    /// Whether it is a mistake even if a string somewhere names the function.
    pub is_certain: bool,
    pub diagnostic: Diagnostic,
}

pub fn misspelt_callbacks(chunk: &Chunk, file: &File, api: &Api) -> Vec<Suspect> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let callbacks = || api.callbacks.iter().map(|callback| callback.name);
    let is_callback = |name: &str| callbacks().any(|callback| callback == name);
    let unused = chunk.globals.iter().filter(|global| global.is_function && !global.is_read);
    let misspelt = unused.filter(|global| !is_callback(&global.name)).filter_map(|global| {
        let distances = callbacks()
            .map(|name| (strsim::damerau_levenshtein(&plain(name), &plain(&global.name)), name));
        let (distance, callback) = distances.min()?;
        (distance <= 1 + callback.len() / 10).then(|| Suspect {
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
