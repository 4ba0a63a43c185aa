//! A folder to run the program in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use emu_tests::{Screenshot, console_build, json, options};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BLUE: [u8; 3] = [0, 64, 248];

/// A working folder that holds a project in `game/`.
pub(crate) struct WorkFolder {
    pub folder: TempDir,
    pub prebuilt: bool,
    pub duckstation: &'static str,
}

pub(crate) struct Outcome {
    pub stdout: String,
    pub stderr: String,
}

impl WorkFolder {
    pub(crate) fn new() -> Self {
        let work = Self { folder: TempDir::new().unwrap(), prebuilt: false, duckstation: "absent" };
        let settings = json!({"version": 1, "name": "my game", "scenes": ["main.scene.json"]});
        let cube = json!({"mesh": "builtin:cube", "vertex_color_mode": "flat_color", "flat_color": "#f80000"});
        let scene = json!({"version": 1, "background": "#0040f8", "objects": [
            {"name": "Camera", "position": [0, 0, 4], "components": {"camera": {}}},
            {"name": "Cube", "components": {"mesh_renderer": cube}},
        ]});
        fs::create_dir(work.path("game")).unwrap();
        work.write("game/greybox.json", settings.to_string());
        work.write("game/main.scene.json", format!("{scene:#}"));
        work
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap().flatten();
        let mut names: Vec<_> = entries.map(|it| it.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split at spaces, and then `~` stands for a space.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greybox"));
        command.args(line.split_whitespace().map(|word| word.replace('~', " ")));
        command.current_dir(self.folder.path()).env("GREYBOX_CORE", options().core.unwrap());
        match self.prebuilt {
            true => command.env_remove("GREYBOX_CONSOLE_BUILD"),
            false => command.env("GREYBOX_CONSOLE_BUILD", &console_build().folder),
        };
        command.env("GREYBOX_DUCKSTATION", self.path(self.duckstation));
        command
    }

    #[track_caller]
    pub(crate) fn greybox(&self, line: &str, status: i32) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "greybox {line}\n{stdout}{stderr}");
        Outcome { stdout, stderr }
    }

    pub(crate) fn inspect(&self, file: &str) -> Value {
        serde_json::from_str(&self.greybox(&format!("inspect --json {file}"), 0).stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_shows_the_scene(&self, png: &str) {
        let picture = Screenshot::load(&self.path(png)).unwrap();
        assert_eq!((picture.size(), picture.pixel(1, 1)), ((320, 240), BLUE));
        assert!(picture.count([248, 0, 0]) > 1000 && picture.count(BLUE) > 60_000);
    }
}

/// A sample's folder, as a word for [`WorkFolder::greybox`].
pub(crate) fn sample(name: &str) -> String {
    greybox_toolchain::workspace_root()
        .join("scenes")
        .join(name)
        .to_string_lossy()
        .replace(' ', "~")
}
