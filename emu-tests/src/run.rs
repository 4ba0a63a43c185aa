//! A running game that fails the test if it crashes or hangs.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use greybox_emu::{InputScript, Session};
use greybox_game::stats::FrameStats;
use tempfile::TempDir;

use crate::must;

/// Video frames that a test waits for something to happen.
const PATIENCE: u32 = 1800;

/// Dereferences to its [`Session`], for the log, statistics, picture and sound.
pub struct Run {
    session: Session,
    allows_script_errors: bool,
    /// The emulator may still be reading the disc in here.
    _folder: Arc<TempDir>,
}

impl Run {
    pub(crate) fn new(session: Session, folder: Arc<TempDir>) -> Self {
        Self { session, allows_script_errors: false, _folder: folder }
    }

    /// Otherwise a script that fails also fails the test.
    pub fn allow_script_errors(&mut self) -> &mut Self {
        self.allows_script_errors = true;
        self
    }

    /// Runs `count` more video frames of the game. Booting does not count.
    #[track_caller]
    pub fn frames(&mut self, count: u32) -> &mut Self {
        let outcome = self.session.run_frames(count);
        self.survive(outcome);
        self
    }

    /// Runs until a frame that was built after this call is on the screen, and gives it.
    #[track_caller]
    pub fn next_picture(&mut self) -> greybox_emu::Screenshot {
        let wanted = self.session.stats().len() + 3;
        self.until(|session| session.stats().len() >= wanted).screenshot()
    }

    /// From the next tick on, holds what an input file's line would, as in `"up 2:cross"`.
    #[track_caller]
    pub fn hold(&mut self, words: &str) -> &mut Self {
        self.session.hold(must(InputScript::parse(&format!("0 {words}"), "hold")).at(0));
        self
    }

    /// Holds `words` for one tick or more, then lets go.
    #[track_caller]
    pub fn press(&mut self, words: &str) -> &mut Self {
        let tick = self.session.tick();
        self.hold(words).until(|session| session.tick() > tick).hold("")
    }

    /// Runs until `done`, which must happen within 1,800 video frames.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&Session) -> bool) -> &mut Self {
        let has_failed =
            |session: &Session| session.script_errors() != 0 && !self.allows_script_errors;
        let outcome =
            self.session.run_until(PATIENCE, |session| has_failed(session) || done(session));
        self.survive(outcome);
        self
    }

    /// Runs until the log holds `text`, which it may already do.
    #[track_caller]
    pub fn until_logged(&mut self, text: &str) -> &mut Self {
        self.until(|session| session.log().contains(text))
    }

    /// Runs until the game quits, and gives its exit status.
    #[track_caller]
    pub fn until_quit(&mut self) -> i32 {
        self.until(|session| session.exit_status().is_some()).exit_status().unwrap_or_default()
    }

    /// Runs until the game crashes or hangs, which it must.
    #[track_caller]
    pub fn until_failure(&mut self) -> greybox_emu::Error {
        match self.session.run_until_quit(PATIENCE) {
            Ok(_) | Err(greybox_emu::Error::Timeout { .. }) => {
                panic!("the game did not fail\nThe log:\n{}", self.session.log())
            }
            Err(error) => error,
        }
    }

    /// The statistics of the frame on the screen.
    #[track_caller]
    pub fn last_stats(&self) -> FrameStats {
        *self.session.stats().last().expect("no frame has been shown")
    }

    #[track_caller]
    fn survive<T>(&self, outcome: greybox_emu::Result<T>) -> T {
        let is_sound = self.allows_script_errors || self.session.script_errors() == 0;
        assert!(is_sound, "a script failed\nThe log:\n{}", self.session.log());
        must(outcome.map_err(|error| format!("{error}\nThe log:\n{}", self.session.log())))
    }
}

impl Deref for Run {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Run {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}
