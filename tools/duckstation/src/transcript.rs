//! What a game has said, picked out of DuckStation's own output.

use greybox_pack::instruments::tty;

/// Comes before each line from the TTY port.
const TAG: &str = "I/TTY: ";
const LAST_LINES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    pub log: String,
    pub script_errors: u32,
    pub exit_status: Option<i32>,
    pub has_crashed: bool,
    /// It quit because its recording said so.
    pub reached_end: bool,
    /// The emulator's last lines of its own.
    others: Vec<String>,
}

impl Transcript {
    /// Gives the line of the game's log, if it is one.
    pub(crate) fn read(&mut self, line: &str) -> Option<String> {
        let line = without_colors(line.trim_end_matches('\r'));
        let Some((_, said)) = line.split_once(TAG) else {
            self.others.drain(..self.others.len().saturating_sub(LAST_LINES - 1));
            self.others.push(line);
            return None;
        };
        match said.strip_prefix(tty::PREFIX).unwrap_or_default() {
            tty::CRASH => self.has_crashed = true,
            tty::SCRIPT_ERROR => self.script_errors += 1,
            tty::END_OF_CUES => self.reached_end = true,
            event if let Some(status) = event.strip_prefix(tty::QUIT) => {
                self.exit_status = status.parse().ok()
            }
            _ => {
                self.log.extend([said, "\n"]);
                return Some(said.to_owned());
            }
        }
        None
    }

    pub fn is_over(&self) -> bool {
        self.has_crashed || self.exit_status.is_some()
    }

    pub(crate) fn last_words(&self) -> String {
        self.others.join("\n")
    }
}

fn without_colors(line: &str) -> String {
    let mut parts = line.split('\u{1b}');
    let first = parts.next();
    first.into_iter().chain(parts.map(|it| it.split_once('m').map_or(it, |it| it.1))).collect()
}
