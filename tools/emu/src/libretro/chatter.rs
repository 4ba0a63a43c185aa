//! Keeps what a core prints out of the program's output.
//!
//! Cores print from C, where Rust cannot intercept it, so the descriptors themselves are moved.

#[cfg(not(unix))]
pub use elsewhere::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, BufRead, BufReader, Seek, Write};
    use std::os::fd::{AsFd, AsRawFd, RawFd};
    use std::sync::{Mutex, PoisonError};

    /// The reference emulator says this eight times whenever it starts.
    const NOISE: &[u8] = b"unhandled setting";

    /// Returns the only way to write to standard output for the rest of the process's life.
    pub fn take_stdout() -> io::Result<impl Write> {
        io::stdout().flush()?;
        let original = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        redirect(libc::STDOUT_FILENO, &File::options().write(true).open("/dev/null")?)?;
        Ok(original)
    }

    /// Holds standard error back during `call`, then passes on all but the known noise.
    pub(crate) fn without_noise<T>(call: impl FnOnce() -> T) -> T {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let held = hold_stderr();
        let result = call();
        // The noise is harmless, so failing to filter it is too.
        let _ = held.and_then(release_stderr);
        result
    }

    fn hold_stderr() -> io::Result<(File, File)> {
        let original = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let held = tempfile::tempfile()?;
        redirect(libc::STDERR_FILENO, &held)?;
        Ok((original, held))
    }

    fn release_stderr((mut original, mut held): (File, File)) -> io::Result<()> {
        redirect(libc::STDERR_FILENO, &original)?;
        held.rewind()?;
        for line in BufReader::new(held).split(b'\n') {
            let line = line?;
            if !line.starts_with(NOISE) {
                original.write_all(&[&line[..], b"\n"].concat())?;
            }
        }
        Ok(())
    }

    fn redirect(standard: RawFd, to: &File) -> io::Result<()> {
        // SAFETY: `to` is open, and a standard descriptor stays open for those who borrow it.
        let result = unsafe { libc::dup2(to.as_raw_fd(), standard) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::io::{self, Write};

    /// Returns standard output, which on this system stays shared with the core.
    pub fn take_stdout() -> io::Result<impl Write> {
        Ok(io::stdout())
    }

    pub(crate) fn without_noise<T>(call: impl FnOnce() -> T) -> T {
        call()
    }
}
