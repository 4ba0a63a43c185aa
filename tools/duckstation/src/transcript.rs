//! What a game has said, picked out of DuckStation's own output.

use greybox_console::host_link::tty;

use crate::logs::Line;

const LAST_LINES: usize = 12;

/// How a run went, as far as the TTY log tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    /// What the game printed, without the runtime's own notices.
    pub log: String,
    /// How many scripts have failed.
    pub script_errors: u32,
    /// What the game quit with, if it has.
    pub exit_status: Option<i32>,
    /// The runtime reported a panic or a CPU exception.
    pub has_crashed: bool,
    /// It quit because its recording said so.
    pub reached_end: bool,
    /// The number of each limit that has overflowed.
    pub limits_met: Vec<usize>,
    /// The emulator's last lines of its own.
    others: Vec<String>,
}

impl Transcript {
    /// Gives the line of the game's log, if it is one.
    pub(crate) fn read(&mut self, line: Line) -> Option<String> {
        let said = match line {
            Line::Game(said) => said,
            Line::Emulator(line) => {
                self.note(line);
                return None;
            }
        };
        match said.strip_prefix(tty::PREFIX).unwrap_or_default() {
            tty::CRASH => self.has_crashed = true,
            tty::RECOVERABLE_ERROR => self.script_errors += 1,
            tty::END_OF_CUES => self.reached_end = true,
            event if let Some(status) = event.strip_prefix(tty::QUIT) => {
                self.exit_status = status.parse().ok()
            }
            event if let Some(limit) = event.strip_prefix(tty::LIMIT) => {
                self.limits_met.extend(limit.parse::<usize>())
            }
            _ => {
                self.log.extend([&said, "\n"]);
                return Some(said);
            }
        }
        None
    }

    fn note(&mut self, line: String) {
        // With pictures, newer versions log at the levels Verbose and Dev, which would bury errors.
        let is_detail = ["V/", "D/"].iter().any(|level| line.starts_with(level));
        if !is_detail && !self.others.contains(&line) {
            self.others.drain(..self.others.len().saturating_sub(LAST_LINES - 1));
            self.others.push(line);
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.has_crashed || self.exit_status.is_some()
    }

    pub(crate) fn last_words(&self) -> String {
        self.others.join("\n")
    }
}
