//! Ends the program in good order on Ctrl-C, a closed terminal or a request to terminate.

use std::ffi::c_int;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a [`Delay`] can put off the end, in case its owner is stuck. Closing DuckStation takes
/// the longest.
const LONGEST_DELAY: Duration = Duration::from_secs(30);

/// The signal that has arrived, or zero.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static STATE: Mutex<State> = Mutex::new(State { delays: 0, scratch: None });

struct State {
    delays: usize,
    /// Holds every temporary file of the process.
    scratch: Option<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cleans up when it is dropped, or earlier on a signal.
pub(crate) struct Handler;

impl Handler {
    pub(crate) fn install() -> std::io::Result<Self> {
        for signal in signals() {
            signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        }
        thread::spawn(|| {
            while !is_requested() {
                thread::sleep(POLL_INTERVAL);
            }
            let asked = Instant::now();
            loop {
                let mut state = state();
                if state.delays == 0 || asked.elapsed() > LONGEST_DELAY {
                    return state.finish();
                }
                drop(state);
                thread::sleep(POLL_INTERVAL);
            }
        });
        Ok(Self)
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        state().finish();
    }
}

impl State {
    fn finish(&mut self) {
        if let Some(scratch) = self.scratch.take() {
            // Another thread may still be adding files, which it cannot once the folder is gone.
            let _ = (0..10).any(|_| fs::remove_dir_all(&scratch).is_ok());
        }
        if is_requested() {
            // A shell stops a script only if the program dies of the signal.
            let signal = SIGNAL.load(Ordering::SeqCst) as c_int;
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

#[cfg(unix)]
fn signals() -> Vec<c_int> {
    // SAFETY: ignoring a signal runs no code. The old setting shows whether this is under `nohup`.
    let outlives_terminal = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } == libc::SIG_IGN;
    [SIGINT, SIGTERM].into_iter().chain((!outlives_terminal).then_some(libc::SIGHUP)).collect()
}

#[cfg(not(unix))]
fn signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

/// Puts all later temporary files into one folder, which goes however the program ends.
pub(crate) fn gather_temporary_files() -> Result<()> {
    let mut state = state();
    let folder = TempDir::with_prefix("greybox-").context("cannot make a temporary folder")?;
    // It refuses only a second call.
    let _ = tempfile::env::override_temp_dir(state.scratch.insert(folder.keep()));
    Ok(())
}

/// Whether whoever has a [`Delay`] should save and stop.
pub(crate) fn is_requested() -> bool {
    SIGNAL.load(Ordering::SeqCst) != 0
}

/// While one exists, a signal does not end the program.
pub(crate) struct Delay(());

impl Delay {
    pub(crate) fn begin() -> Self {
        state().delays += 1;
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        state().delays -= 1;
    }
}
