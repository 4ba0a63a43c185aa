//! Projects for tests to bake.

use std::fs;
use std::path::{Path, PathBuf};

use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::output::Game;
use greybox_game::instruments::{Cue, Instruments};
use greybox_toolchain::workspace_root;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Baked, console_build, must};

/// What a test gives to the baker.
pub struct Project {
    input: PathBuf,
    /// `None` if the project was there before the test, which then cannot change it.
    written: Option<(TempDir, Value)>,
    instruments: Instruments,
    cues: Vec<Cue>,
}

impl Project {
    /// A project in a temporary folder, whose first scene is named `main`.
    pub fn with_scene(scene: Value) -> Self {
        let folder = must(TempDir::new());
        let settings = json!({"version": 1, "name": "test", "scenes": []});
        let project = Self::at(folder.path());
        Self { written: Some((folder, settings)), ..project }.scene("main", scene)
    }

    /// A project folder, scene or model. A relative path starts at the top of the checkout.
    pub fn at(path: impl AsRef<Path>) -> Self {
        Self {
            input: workspace_root().join(path),
            written: None,
            instruments: Instruments::empty(),
            cues: Vec::new(),
        }
    }

    /// Has the bake add a profiler, an overlay or a recording.
    pub fn fitted(self, instruments: Instruments, cues: Vec<Cue>) -> Self {
        Self { instruments, cues, ..self }
    }

    /// Adds a scene. Its `version` may be left out.
    pub fn scene(mut self, name: &str, mut scene: Value) -> Self {
        let file = format!("{name}.scene.json");
        if scene.get("version").is_none() {
            scene["version"] = 1.into();
        }
        let mut scenes = self.settings()["scenes"].as_array().cloned().unwrap_or_default();
        scenes.push(file.as_str().into());
        self.file(&file, format!("{scene:#}")).setting("scenes", scenes)
    }

    /// Sets a member of `greybox.json`.
    pub fn setting(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings()[key] = value.into();
        let text = format!("{:#}", self.settings());
        self.file("greybox.json", text)
    }

    /// Adds a file, such as a model, an image or a script.
    pub fn file(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.settings();
        let path = self.input.join(name);
        must(fs::create_dir_all(path.parent().unwrap_or(&self.input)));
        must(fs::write(path, contents));
        self
    }

    /// The project's folder, or the one file that is baked.
    pub fn path(&self) -> &Path {
        &self.input
    }

    /// Bakes with the fresh console build.
    #[track_caller]
    pub fn bake(&self) -> Baked {
        let (game, diagnostics) = self.try_bake();
        Baked::new(must(game.ok_or(&diagnostics)), runtime_elf(), diagnostics)
    }

    /// What the baker says about a project that must not bake.
    #[track_caller]
    pub fn errors(&self) -> String {
        let (game, diagnostics) = self.try_bake();
        assert!(game.is_none(), "the project baked\n{diagnostics}");
        diagnostics.to_string()
    }

    fn try_bake(&self) -> (Option<Game>, Diagnostics) {
        let (elf, (instruments, cues)) = (runtime_elf(), (self.instruments, &self.cues));
        let options =
            greybox_baker::Options { instruments, cues, ..greybox_baker::Options::new(&elf) };
        greybox_baker::bake(&self.input, &options)
    }

    fn settings(&mut self) -> &mut Value {
        &mut self.written.as_mut().expect("only a temporary project can be changed").1
    }
}

fn runtime_elf() -> Vec<u8> {
    must(fs::read(console_build().runtime_elf()))
}
