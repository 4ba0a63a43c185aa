//! Saves what is pressed as an input file. Each restart begins a new take.

use anyhow::Result;
use greybox_emu::{InputScript, Session};

use crate::terminal;
use crate::write::{Lock, Output};

/// Video frames between writes, so that even a program that is killed loses little.
const INTERVAL: u32 = 30;

pub(crate) struct Recorder {
    file: Output,
    /// The input of this take that the file holds.
    saved: InputScript,
    /// The text of an earlier take, while the file still holds it.
    earlier: Option<String>,
    _lock: Lock,
}

impl Recorder {
    pub(crate) fn open(file: Output) -> Result<Self> {
        Ok(Self { _lock: file.lock()?, file, saved: InputScript::default(), earlier: None })
    }

    pub(crate) fn path(&self) -> &std::path::Path {
        self.file.path()
    }

    /// Call it after each video frame.
    pub(crate) fn follow(&mut self, session: &Session) -> Result<()> {
        if session.frames().is_multiple_of(INTERVAL) && *session.input() != self.saved {
            self.save(session)?;
        }
        Ok(())
    }

    /// A take in which nothing was pressed displaces no other.
    pub(crate) fn end_take(&mut self, session: &Session) -> Result<()> {
        if *session.input() != InputScript::default() {
            self.earlier = Some(self.save(session)?);
        } else if self.earlier.is_none() {
            self.save(session)?;
        }
        self.saved = InputScript::default();
        Ok(())
    }

    /// Gives the text that it wrote.
    fn save(&mut self, session: &Session) -> Result<String> {
        if let Some(earlier) = &self.earlier {
            let kept = self.file.free_version();
            kept.write(earlier.as_bytes())?;
            terminal::say(&format!("the recording from before the restart is {}", kept.name()));
            self.earlier = None;
        }
        let (ticks, frames) = (session.tick(), session.frames());
        let text = format!("# {ticks} ticks, {frames} video frames\n{}", session.input());
        self.file.write(text.as_bytes())?;
        self.saved = session.input().clone();
        Ok(text)
    }
}
