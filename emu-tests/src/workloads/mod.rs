//! Scenes that stand for real games, for the benchmark and for tests. Each plays itself.

mod coins;
mod crowd;
mod interior;
mod layout;
mod outdoors;
mod terraces;

use std::path::Path;

use greybox_art::kit;
use serde_json::{Value, json};

pub use self::coins::coins;
pub use self::crowd::crowd;
pub use self::interior::interior;
pub use self::outdoors::outdoors;
pub use self::terraces::terraces;
use crate::{Baked, InputScript, Project, must};

/// How long those that are built from the kit last.
const SECONDS: u32 = 10;

/// A project, and how to play it for a measurement.
pub struct Workload {
    /// It is not baked yet.
    pub project: Project,
    /// Empty if the scene moves by itself.
    pub input: InputScript,
    /// How long it is played for.
    pub video_frames: u32,
}

impl Workload {
    /// Bakes it, ready to boot with its input.
    #[track_caller]
    pub fn bake(&self) -> Baked {
        let mut game = self.project.bake();
        game.options.input = self.input.clone();
        game
    }

    /// `scene`, with the kit in `art` and a script that quits in the end.
    fn from_kit(mut scene: Value, mut objects: Vec<Value>) -> Self {
        objects.push(json!({"components": {"lua_behaviour": {"script": "quit.lua"}}}));
        scene["objects"] = objects.into();
        let quit = format!("Time.After({SECONDS}, function() Application.Quit() end)\n");
        let project = kit::files()
            .into_iter()
            .fold(Project::with_scene(scene).file("quit.lua", quit), |project, (name, bytes)| {
                project.file(&format!("art/{name}"), bytes)
            });
        Self { project, input: InputScript::default(), video_frames: 60 * SECONDS }
    }
}

/// Eight bodies that Lua steers round a track, from the `shared` folder of outside test data.
pub fn karts(shared: &Path) -> Workload {
    let project = Project::at(shared.join("bench/karts/karts.scene.json"));
    Workload { project, input: InputScript::default(), video_frames: 400 }
}

/// A Blender export of a public kit, from the `shared` folder of outside test data.
pub fn ruins(shared: &Path) -> Workload {
    let folder = shared.join("bench/ruins");
    Workload {
        project: Project::at(folder.join("ruins.scene.json")),
        input: must(InputScript::load(&folder.join("walk.txt"))),
        video_frames: 800,
    }
}
