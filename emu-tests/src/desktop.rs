//! A virtual screen for programs that want a window.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use greybox_toolchain::debian::{XDOTOOL, XVFB};
use tempfile::TempDir;

use crate::{Rgb, must};

/// Only bounds a failure: success ends the wait at once, however slow the machine is.
const LOOKS: u32 = 3000;

/// Ended when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An Xvfb server, which ends when this is dropped.
pub struct Desktop {
    display: String,
    _server: Process,
    folder: TempDir,
}

impl Desktop {
    /// `size` is as in `400x300`.
    pub fn new(size: &str) -> Self {
        let (folder, mut xvfb) = (must(TempDir::new()), must(XVFB.command()));
        // The server picks a free display and says which.
        xvfb.args(format!("-displayfd 1 -nolisten tcp -screen 0 {size}x24 -fbdir").split(' '));
        let mut server = Process(must(xvfb.arg(folder.path()).stdout(Stdio::piped()).spawn()));
        let mut number = String::new();
        server.0.stdout.iter_mut().for_each(|it| _ = BufReader::new(it).read_line(&mut number));
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { display: format!(":{}", number.trim()), _server: server, folder }
    }

    /// A temporary one, which the program may use too.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts an SDL program, whose output goes to [`Self::output`].
    pub fn start(&self, command: &mut Command) -> Process {
        let log = must(File::create(self.folder().join("log")));
        command.env("DISPLAY", &self.display).env("SDL_VIDEODRIVER", "x11");
        Process(must(command.stdout(must(log.try_clone())).stderr(log).spawn()))
    }

    /// Standard output and error so far, of the program that was started last.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&must(fs::read(self.folder().join("log")))).into_owned()
    }

    /// Runs xdotool.
    pub fn act(&self, words: &str) {
        let status =
            must(XDOTOOL.command()).args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(must(status).success(), "xdotool {words}");
    }

    /// How many on the screen have exactly this colour.
    pub fn pixels_of(&self, [red, green, blue]: Rgb) -> usize {
        let screen = must(fs::read(self.folder().join("Xvfb_screen0")));
        screen.rchunks_exact(4).filter(|pixel| pixel[..3] == [blue, green, red]).count()
    }

    /// Waits for something that `program` must do before it ends.
    #[track_caller]
    pub fn until(&self, program: &mut Process, done: impl Fn() -> bool) {
        for _ in 0..LOOKS {
            if done() {
                return;
            }
            assert!(must(program.0.try_wait()).is_none(), "it stopped:\n{}", self.output());
            sleep(Duration::from_millis(100));
        }
        panic!("it never happened:\n{}", self.output());
    }
}
