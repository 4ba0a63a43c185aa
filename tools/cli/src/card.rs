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

pub(crate) struct CardFile {
    file: Output,
    /// What the file held when it was last read or written.
    stored: Vec<u8>,
    /// Set if another program has changed the file, and the saves have gone to a new one.
    conflict: Option<String>,
    _lock: Lock,
}

impl CardFile {
    pub(crate) fn open(file: Output) -> Result<Self> {
        let _lock = file.lock()?;
        let stored = read(file.path())?.unwrap_or_default();
        Ok(Self { file, stored, conflict: None, _lock })
    }

    /// The card that `play` uses by default. A project and its disc share one.
    pub(crate) fn of_project(source: &Source, rule: &mut Rule) -> Result<Self> {
        let folder = source.folder().canonicalize()?;
        let outside_build = folder.parent().filter(|_| folder.ends_with(BUILD)).unwrap_or(&folder);
        let home = enclosing_project(&folder).unwrap_or_else(|| outside_build.to_owned());
        let card = Self::open(rule.within(&home, PLAY_CARD, Kind::Card)?.with_folder()?)?;
        // Version 0.1 had a card for each folder that an input was in.
        card.take_over(&home, rule)?;
        if folder != home {
            card.take_over(&folder, rule)?;
        }
        Ok(card)
    }

    fn take_over(&self, old_home: &Path, rule: &mut Rule) -> Result<()> {
        let old = old_home.join(OLD_PLAY_CARD);
        let Some(image) = read(&old)?.filter(|it| it.len() == CARD_BYTES) else { return Ok(()) };
        if self.path().exists() {
            let note = format!(
                "the memory card is {}, so the older {} is not used",
                self.file.name(),
                old.display()
            );
            let cure = "name that with --card to play from its saves, or delete it";
            terminal::show(&Diagnostic::note(note).cure(cure));
            return Ok(());
        }
        self.file.write(&image)?;
        // One that lies beyond a link is only copied.
        if let Ok(old) = rule.within(old_home, OLD_PLAY_CARD, Kind::Card) {
            old.remove()?;
        }
        let note = format!("the memory card {} is now {}", old.display(), self.file.name());
        terminal::show(&Diagnostic::note(note));
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    /// Puts the card into a console that has just been switched on. A new file starts blank.
    pub(crate) fn insert(&mut self, machine: &mut Machine) -> Result<()> {
        let card = machine.card()?;
        match read(self.path())? {
            Some(image) if image.len() == CARD_BYTES => card.copy_from_slice(&image),
            Some(other) if other != self.stored => {
                if self.stored.len() == CARD_BYTES {
                    card.copy_from_slice(&self.stored);
                }
                self.step_aside();
                self.file.write(card)?;
            }
            // There is no file, or only one that the rule has allowed to be replaced.
            _ => self.file.write(card)?,
        }
        self.stored = card.to_vec();
        Ok(())
    }

    /// Writes the file if the game has changed the card. Call it after each video frame.
    pub(crate) fn save_changes(&mut self, machine: &mut Machine) -> Result<()> {
        let card = &*machine.card()?;
        if card == self.stored {
            return Ok(());
        }
        // Emulators and card managers know nothing of the lock.
        if fs::read(self.path()).is_ok_and(|now| now != self.stored) {
            self.step_aside();
        }
        self.file.write(card)?;
        self.stored.copy_from_slice(card);
        Ok(())
    }

    /// Leaves the file to another program that has changed it, and goes on in a new one.
    fn step_aside(&mut self) {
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

    /// Lets the game end the writes that it has begun, before it is switched off.
    pub(crate) fn finish(&mut self, session: &mut Session) -> Result<()> {
        session.finish_saves(|machine| self.save_changes(machine))
    }

    /// Fails if the saves are not in the file that was asked for.
    pub(crate) fn verdict(&self) -> Result<()> {
        match &self.conflict {
            Some(conflict) => bail!("{conflict}"),
            None => Ok(()),
        }
    }
}

/// `None` if there is no file.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(contents) => Ok(Some(contents)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}
