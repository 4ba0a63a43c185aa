//! The conditions that gates can have, and which of them a scene meets. `greybox_link` then links
//! the code that they call for.

use greybox_bytecode::api::Table;
use greybox_game::api::API;
use greybox_game::instruments::Instruments;
use greybox_game::pack::Sections;
pub use greybox_link::{Block, Linked, Resident, Runtime, Unusable, Uses, is_linked_program};
use greybox_pack::sections::{InPlace, Storage};
use greybox_saves::lua::Save;
use greybox_ui::records::{LIST_CONDITIONS, Lists};

use crate::Options;
use crate::diagnostic::Diagnostic;
use crate::document::Settings;
use crate::lua::{self, Compiled};

/// The project has music.
const MUSIC: &str = "music";
/// A script of some scene names `Save`.
const SAVES: &str = "saves";
/// The bake has added a profiler, an overlay or a recording.
const INSTRUMENTS: &str = "instruments";
/// The bake has added an overlay.
const OVERLAY: &str = "overlay";

/// Every scene of a game meets these or none does, so their gates are resident. Code that runs
/// in an interrupt, or goes on from one scene into the next, may have no other condition.
const OF_THE_WHOLE_GAME: [&str; 4] = [MUSIC, SAVES, INSTRUMENTS, OVERLAY];

/// Reads the runtime's object, and refuses it if a gate has a condition that no scene could meet.
pub fn read_runtime(object: &[u8]) -> Result<Runtime<'_>, Diagnostic> {
    let (runtime, known) = (Runtime::read(object)?, everything());
    for gate in runtime.gates() {
        if let Some(unknown) = gate.conditions.iter().find(|it| !known.has(it)) {
            let why = format!("a gate of {} has the condition \"{unknown}\"", gate.feature);
            let cure = "name a section, a Lua table, or a word of baker/src/link.rs";
            return Err(Diagnostic::from(Unusable(why)).cure(cure));
        }
    }
    Ok(runtime)
}

impl From<Unusable> for Diagnostic {
    fn from(problem: Unusable) -> Self {
        Self::error(problem.to_string())
    }
}

/// Every condition, which opens every gate.
pub fn everything() -> Uses {
    let sections = Sections::<InPlace>::layouts().map(|layout| layout.name);
    let tables = API.tables.iter().map(|table| table.name);
    let words =
        sections.chain(LIST_CONDITIONS.iter().copied()).chain(tables).chain(OF_THE_WHOLE_GAME);
    Uses::from_iter(words).and(&lua::all_conditions().iter().map(String::as_str).collect())
}

/// The sections that have records, and the like for the lists within the canvases' section.
pub(crate) fn uses_of_sections<S: Storage>(sections: &Sections<S>) -> Uses {
    let mut canvases = sections.ui.canvases.as_ref().to_vec();
    let lists = Lists::open(&mut canvases);
    let names = Sections::<S>::layouts().map(|layout| layout.name);
    let all = names.zip(sections.bytes()).chain(LIST_CONDITIONS.iter().copied().zip(lists.bytes()));
    all.filter(|(_, bytes)| !bytes.is_empty()).map(|(name, _)| name).collect()
}

/// The tables whose functions the scripts can get hold of, and the parts of the VM that they need.
pub(crate) fn uses_of_scripts(compiled: &Compiled) -> Uses {
    let is_named = |name: &str| compiled.names.iter().any(|it| it == name);
    let is_reachable = |table: &&Table| {
        compiled.api_globals.contains(table.name)
            || table.object_methods && table.functions.iter().any(|it| is_named(it.name))
    };
    let tables = API.tables.iter().filter(is_reachable).map(|table| -> &str { table.name });
    tables.chain(compiled.conditions.iter().map(String::as_str)).collect()
}

/// What every scene of a game meets, given what its `scenes` meet of themselves.
pub(crate) fn uses_of_game<'a>(
    settings: &Settings,
    options: &Options,
    scenes: impl IntoIterator<Item = &'a Uses>,
) -> Uses {
    if options.links_whole {
        return everything();
    }
    let facts = [
        (MUSIC, !settings.music.is_empty()),
        (SAVES, scenes.into_iter().any(|scene| scene.has(Save::TABLE.name))),
        (INSTRUMENTS, !options.instruments.is_empty() || !options.cues.is_empty()),
        (OVERLAY, options.instruments.intersects(Instruments::OVERLAY)),
    ];
    facts.into_iter().filter(|fact| fact.1).map(|fact| fact.0).collect()
}
