//! The file that holds the emulated memory card.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use greybox_baker::diagnostic::Diagnostic;
use greybox_baker::document::enclosing_project;
use greybox_emu::{CARD_BYTES, Machine, Session};

use crate::bake::{BUILD, Source};
use crate::terminal;
use crate::write::{Kind, Lock, Output, Rule};

/// Where in a project `play` keeps its card.
const PLAY_CARD: &str = ".greybox/card.mcr";
/// Where version 0.1 kept it.
const OLD_PLAY_CARD: &str = "build/card.mcr";

pub struct CardFile {
    file: Output,
    /// What the file held when it was last read or written.
    stored: Vec<u8>,
    /// Set if another program has changed the file, and the saves have gone to a new one.
    conflict: Option<String>,
    _lock: Lock,
}

impl CardFile {
    pub fn open(file: Output) -> Result<Self> {
        Ok(Self { _lock: file.lock()?, file, stored: Vec::new(), conflict: None })
    }

    /// The card that `play` uses by default. A project and its disc share one.
    pub fn of_project(source: &Source, rule: &mut Rule) -> Result<Self> {
        let folder = source.folder().canonicalize()?;
        let outside_build = folder.parent().filter(|_| folder.ends_with(BUILD)).unwrap_or(&folder);
        let home = enclosing_project(&folder).unwrap_or_else(|| outside_build.to_owned());
        let card = Self::open(rule.within(&home, PLAY_CARD, Kind::Card)?.with_folder()?)?;
        for old_home in [&home, &folder] {
            if !card.path().exists() {
                card.take_over(old_home, rule)?;
            }
        }
        Ok(card)
    }

    fn take_over(&self, old_home: &Path, rule: &mut Rule) -> Result<()> {
        let old = old_home.join(OLD_PLAY_CARD);
        let Some(image) = read_card(&old)? else { return Ok(()) };
        self.file.write(&image)?;
        // One that lies beyond a link is only copied.
        if let Ok(old) = rule.within(old_home, OLD_PLAY_CARD, Kind::Card) {
            old.remove()?;
        }
        let note = format!("the memory card {} is now {}", old.display(), self.file.name());
        terminal::show(&Diagnostic::note(note));
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Puts the card into a console that has just been switched on. A new file starts blank.
    pub fn insert(&mut self, machine: &mut Machine) -> Result<()> {
        let card = machine.card()?;
        match read_card(self.path())? {
            Some(image) => card.copy_from_slice(&image),
            None => self.file.write(card)?,
        }
        self.stored = card.to_vec();
        Ok(())
    }

    /// Writes the file if the game has changed the card. Call it after each video frame.
    pub fn save_changes(&mut self, machine: &mut Machine) -> Result<()> {
        let card = &*machine.card()?;
        if card == self.stored {
            return Ok(());
        }
        // Emulators and card managers know nothing of the lock.
        if fs::read(self.path()).is_ok_and(|now| now != self.stored) {
            let other = self.file.free_version();
            let conflict = format!(
                "another program has changed {}, so this game's saves are in {}",
                self.file.name(),
                other.name()
            );
            terminal::show(&Diagnostic::warning(&conflict));
            self.conflict = Some(conflict);
            self.file = other;
        }
        self.file.write(card)?;
        self.stored.copy_from_slice(card);
        Ok(())
    }

    /// Lets the game end the writes that it has begun, before it is switched off.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        let finished = session.finish_saves();
        self.save_changes(session.machine())?;
        Ok(finished?)
    }

    /// Fails if the saves are not in the file that was asked for.
    pub fn verdict(&self) -> Result<()> {
        match &self.conflict {
            Some(conflict) => bail!("{conflict}"),
            None => Ok(()),
        }
    }
}

/// `None` if there is no file, or it is no card.
fn read_card(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(image) => Ok((image.len() == CARD_BYTES).then_some(image)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}
