//! The conditions that gates can have, and which of them a scene meets.

use std::collections::BTreeSet;

use greybox_pack::api::{API, Save};
use greybox_pack::bytecode::api::Table;
use greybox_pack::bytecode::library::{self, Strings, Vector};
use greybox_pack::instruments::Instruments;
use greybox_pack::scene::{Header, SECTION_NAMES};

use crate::Options;
use crate::load::Settings;
use crate::lua::Compiled;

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

/// The conditions that a scene meets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uses(BTreeSet<&'static str>);

impl Uses {
    /// Opens every gate.
    pub fn everything() -> Self {
        Self(conditions().collect())
    }

    /// Those of `words` that are conditions.
    pub fn of_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words: BTreeSet<_> = words.into_iter().collect();
        Self(conditions().filter(|it| words.contains(it)).collect())
    }

    /// The sections of a pack that have records.
    pub fn of_pack(header: &Header) -> Self {
        let sections = SECTION_NAMES.into_iter().zip(header.section_words);
        Self(sections.filter(|&(_, words)| words > 0).map(|(name, _)| name).collect())
    }

    /// The tables whose functions the scripts can get hold of.
    pub(crate) fn of_scripts(compiled: &Compiled) -> Self {
        let is_named = |name: &str| compiled.names.iter().any(|it| it == name);
        let is_reachable = |table: &&Table| {
            compiled.api_globals.contains(table.name)
                || table.object_methods && table.functions.iter().any(|it| is_named(it.name))
                // Every string and vector has these as its methods, under any key that is computed.
                || [Strings::TABLE.name, Vector::TABLE.name].contains(&table.name)
        };
        let tables = tables().filter(is_reachable).filter(|_| !compiled.scripts.is_empty());
        Self(tables.map(|table| table.name).collect())
    }

    /// What every scene of a game meets, given what its `scenes` meet of themselves.
    pub(crate) fn of_game<'a>(
        settings: &Settings,
        options: &Options,
        scenes: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        if options.links_whole {
            return Self::everything();
        }
        let facts = [
            (MUSIC, !settings.music.is_empty()),
            (SAVES, scenes.into_iter().any(|scene| scene.has(Save::TABLE.name))),
            (INSTRUMENTS, !options.instruments.is_empty() || !options.cues.is_empty()),
            (OVERLAY, options.instruments.intersects(Instruments::OVERLAY)),
        ];
        Self(facts.into_iter().filter(|fact| fact.1).map(|fact| fact.0).collect())
    }

    /// These conditions and those of `other`.
    pub fn and(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    /// Whether this condition is met.
    pub fn has(&self, condition: &str) -> bool {
        self.0.contains(condition)
    }

    pub(super) fn is_condition(word: &str) -> bool {
        conditions().any(|condition| condition == word)
    }
}

fn tables() -> impl Iterator<Item = &'static Table> {
    const LIBRARY: &[Table] = &library::TABLES;
    LIBRARY.iter().chain(API.tables)
}

fn conditions() -> impl Iterator<Item = &'static str> {
    SECTION_NAMES.into_iter().chain(tables().map(|table| table.name)).chain(OF_THE_WHOLE_GAME)
}
