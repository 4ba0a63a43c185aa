//! Keeps what a core prints out of the program's output.

use std::io::{self, Write};

/// Returns the only remaining way to write to standard output.
///
/// Cores print from C, where Rust cannot intercept it, so descriptor 1 is pointed at nothing for
/// the rest of the process's life.
#[cfg(unix)]
pub fn take_stdout() -> io::Result<impl Write> {
    use std::fs::File;
    use std::os::fd::{AsFd, AsRawFd};

    io::stdout().flush()?;
    let original = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let nothing = File::options().write(true).open("/dev/null")?;
    // SAFETY: both descriptors are open, and descriptor 1 stays open for those who borrow it.
    if unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original)
}

/// Returns standard output, which on this system stays shared with the core.
#[cfg(not(unix))]
pub fn take_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}
