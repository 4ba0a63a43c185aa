//! Results go to standard output; everything else goes to standard error.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};

use std::time::Duration;

use anyhow::{Context, Result};
use greybox_baker::diagnostic::{Diagnostic, Diagnostics};
use indicatif::{ProgressBar, ProgressFinish};

pub(crate) fn print(text: &str) -> Result<()> {
    write_output(&mut io::stdout(), text.as_bytes())
}

/// A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn write_output(output: &mut impl Write, bytes: &[u8]) -> Result<()> {
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub(crate) fn show(diagnostic: &Diagnostic) {
    let wants_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    say(&diagnostic.render(io::stderr().is_terminal() && !wants_plain));
}

pub(crate) fn show_all(diagnostics: &Diagnostics) {
    diagnostics.iter().for_each(show);
}

pub(crate) fn show_error(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>() {
        Some(diagnostic) => show(diagnostic),
        None => say(&format!("error: {error:#}")),
    }
}

pub(crate) fn say(line: &str) {
    // If standard error is gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Says on a terminal what long work is under way, and leaves nothing behind.
pub(crate) struct Spinner(ProgressBar);

impl Spinner {
    pub(crate) fn start() -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub(crate) fn say(&self, step: String) {
        self.0.set_message(step);
    }
}
