//! Results go to standard output; everything else goes to standard error.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use greybox_baker::diagnostic::{Diagnostic, Diagnostics};

pub fn print(text: &str) -> Result<()> {
    write_output(&mut io::stdout(), text.as_bytes())
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn write_output(output: &mut impl Write, bytes: &[u8]) -> Result<()> {
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn show(diagnostic: &Diagnostic) {
    let wants_plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    say(&diagnostic.render(io::stderr().is_terminal() && !wants_plain));
}

pub fn show_all(diagnostics: &Diagnostics) {
    diagnostics.iter().for_each(show);
}

pub fn show_error(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>() {
        Some(diagnostic) => show(diagnostic),
        None => say(&format!("error: {error:#}")),
    }
}

fn say(line: &str) {
    // If standard error is gone, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}
