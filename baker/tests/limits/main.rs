//! Projects at each limit and past it. Cost is judged by what a bake allocates, which unlike its
//! time is the same on every machine.

mod counts;
mod media;
mod memory;
mod names;
mod navigation;

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::output::{BakedScene, Music};
use greybox_baker::{Options, document, pipeline};
use serde_json::{Value, json};
use tempfile::TempDir;

const MIB: usize = 1 << 20;
const ARENA_BYTES: usize = 1200 << 10;

/// The allocator counts for the whole program, so tests take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Project {
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

struct Outcome {
    /// `None` after an error.
    scene: Option<BakedScene>,
    said: String,
    cost: memory::Cost,
}

impl Project {
    fn new() -> Self {
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let project = Self { folder: TempDir::new().unwrap(), _turn };
        project.write("greybox.json", r#"{"scenes": ["main.scene.json"]}"#);
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    /// A file of `length` bytes that has zeros after `start`, and so takes no room on most disks.
    fn write_sparse(&self, name: &str, start: &[u8], length: usize) {
        let file = fs::File::options().write(true).open(self.write(name, start));
        file.unwrap().set_len(length as u64).unwrap();
    }

    fn bake(&self, objects: impl IntoIterator<Item = Value>) -> Outcome {
        self.bake_scene(json!({"objects": Vec::from_iter(objects)}))
    }

    fn bake_scene(&self, scene: Value) -> Outcome {
        self.write("main.scene.json", scene.to_string());
        let ((scene, said), cost) = memory::measure(|| {
            let (mut diagnostics, options) = (Diagnostics::default(), Options::new(&[]));
            let scene =
                document::project(self.folder.path(), &mut diagnostics).and_then(|project| {
                    Music::encode(&project.settings, &options, &mut diagnostics);
                    pipeline::scenes(&project, &|_| ARENA_BYTES, &options, &mut diagnostics).pop()
                });
            (scene.filter(|_| !diagnostics.has_errors()), diagnostics.to_string())
        });
        Outcome { scene, said, cost }
    }
}

impl Outcome {
    #[track_caller]
    fn baked(&self) -> &BakedScene {
        self.scene.as_ref().unwrap_or_else(|| panic!("{}", self.said))
    }

    #[track_caller]
    fn assert_refused(&self, words: &str, most_mib: usize) {
        assert!(self.scene.is_none() && self.said.contains(words), "{}", self.said);
        assert!(self.cost.peak < most_mib * MIB, "{:?}", self.cost);
    }
}

/// Four times the job may allocate about four times as much. A step that is quadratic makes it 16.
#[track_caller]
fn assert_linear(size: usize, bake: impl Fn(usize) -> Outcome) {
    let [small, large] = [size, 4 * size].map(|size| bake(size).cost);
    assert!(large.total < 6 * small.total, "{small:?} grows to {large:?}");
}

fn object(components: Value) -> Value {
    json!({"components": components})
}
