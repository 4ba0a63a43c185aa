//! Follows DuckStation's logs as they grow.
//!
//! Which one has the game's lines depends on the version and the platform:
//!
//! | Program | Standard output | `duckstation.log` |
//! |---|---|---|
//! | `duckstation-regtest`, February 2024 | Yes | None |
//! | `duckstation-regtest`, August 2024 | No | Beside the pictures, in blocks of about 4 KiB |
//! | `duckstation-regtest`, August 2026 | No | Beside the pictures, line by line |
//! | The desktop program | Except on Windows | Beside its settings |
//!
//! No option serves them all, since February 2024 rejects `-console`. So every log is read.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

/// What comes before a line from the TTY port. August 2024 leaves out the channel's name.
const TTY_TAGS: [&str; 2] = ["I/TTY: ", "I(): "];

pub(crate) enum Line {
    Game(String),
    Emulator(String),
}

#[derive(Default)]
pub(crate) struct Logs {
    open: BTreeMap<PathBuf, Log>,
    /// The most that any log has given. Two logs hold the same lines, each at its own pace.
    game_lines: usize,
}

struct Log {
    reader: BufReader<File>,
    unfinished_line: Vec<u8>,
    game_lines: usize,
}

impl Logs {
    /// The lines added to `paths` since the last call, with each of the game's given once.
    pub(crate) fn read(&mut self, paths: Vec<PathBuf>, has_exited: bool) -> io::Result<Vec<Line>> {
        let mut lines = Vec::new();
        for path in paths {
            // It may not exist yet, and on Windows older versions lock it until they exit.
            if !self.open.contains_key(&path)
                && let Ok(file) = File::open(&path)
            {
                let reader = BufReader::new(file);
                let log = Log { reader, unfinished_line: Vec::new(), game_lines: 0 };
                self.open.insert(path.clone(), log);
            }
            let Some(log) = self.open.get_mut(&path) else { continue };
            while let Some(line) = log.next_line(has_exited)? {
                if let Line::Game(_) = line {
                    log.game_lines += 1;
                    if log.game_lines <= self.game_lines {
                        continue;
                    }
                    self.game_lines = log.game_lines;
                }
                lines.push(line);
            }
        }
        Ok(lines)
    }
}

impl Log {
    fn next_line(&mut self, has_exited: bool) -> io::Result<Option<Line>> {
        self.reader.read_until(b'\n', &mut self.unfinished_line)?;
        let is_whole = self.unfinished_line.last().is_some_and(|&last| last == b'\n' || has_exited);
        if !is_whole {
            return Ok(None);
        }
        let bytes = std::mem::take(&mut self.unfinished_line);
        Ok(Some(Line::parse(&String::from_utf8_lossy(&bytes))))
    }
}

impl Line {
    fn parse(line: &str) -> Self {
        let line = without_colors(line.trim_end_matches(['\r', '\n']));
        let timestamped = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        let message = timestamped.map_or(line.as_str(), |(_, message)| message);
        match TTY_TAGS.iter().find_map(|tag| message.strip_prefix(tag)) {
            Some(text) => Self::Game(text.to_owned()),
            None => Self::Emulator(message.to_owned()),
        }
    }
}

fn without_colors(line: &str) -> String {
    let mut parts = line.split('\u{1b}');
    let first = parts.next();
    first.into_iter().chain(parts.map(|it| it.split_once('m').map_or(it, |it| it.1))).collect()
}
