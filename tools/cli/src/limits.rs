//! Warnings about the limits that a running game has met.

use greybox_baker::diagnostic::Diagnostic;
use greybox_duckstation::Transcript;
use greybox_emu::Session;
use greybox_game::stats::Limit;

use crate::terminal;

/// Warns once about each limit that one run of a game meets.
#[derive(Default)]
pub(crate) struct LimitWarnings {
    given: usize,
}

impl LimitWarnings {
    /// Warns about those that are new since the last call.
    pub(crate) fn follow(&mut self, session: &Session) {
        for &limit in &session.limits_met()[self.given..] {
            warn(limit, &format!("at about tick {}, ", session.tick().saturating_sub(1)));
        }
        self.given = session.limits_met().len();
    }
}

/// Warns about all that a game has met in DuckStation.
pub(crate) fn warn_after(transcript: &Transcript) {
    for &limit in transcript.limits_met.iter().filter_map(|&number| Limit::ALL.get(number)) {
        warn(limit, "");
    }
}

fn warn(limit: Limit, when: &str) {
    let message = format!("{when}{} ({} in --stats)", limit.problem(), limit.stat());
    terminal::show(&Diagnostic::warning(message).cure(limit.cure()));
}
