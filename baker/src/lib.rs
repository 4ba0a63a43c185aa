//! A project in, artefacts and diagnostics out. The baker never prints.

mod cache;
pub mod convert;
pub mod diagnostic;
pub mod document;
pub mod features;
mod fit;
mod fixed;
mod geometry;
pub mod import;
pub mod inspect;
pub mod link;
pub mod lua;
pub mod output;
pub mod pipeline;
mod report;
mod scene;
mod spelling;
mod storage;
pub mod texture;

use std::path::Path;
use std::sync::Arc;

use greybox_game::instruments::{Cue, Instruments};

pub use self::cache::Cache;
use self::diagnostic::{Diagnostic, Diagnostics};
use self::document::Sources;
use self::output::{Game, License};

/// The readers and the Lua compiler recurse, to a depth that they bound.
const STACK_BYTES: usize = 32 << 20;

/// What a bake is given besides the project.
pub struct Options<'a> {
    /// The prebuilt program that plays the packs, as a relocatable object.
    pub runtime_elf: &'a [u8],
    /// Leaves no feature out of the program, so that tests can compare it with a pruned one.
    pub links_whole: bool,
    /// The licence data for the disc, which a real console asks for.
    pub license: Option<&'a License>,
    /// The measuring tools that the game switches on.
    pub instruments: Instruments,
    /// The recording that the game carries.
    pub cues: &'a [Cue],
    /// The results of earlier bakes. It gains those of this one.
    pub cache: Arc<Cache>,
    /// Gains each file that the bake reads, even if it fails.
    pub sources: Sources,
    /// Is told of each long step as it starts, from any thread.
    pub progress: &'a (dyn Fn(String) + Sync),
}

impl<'a> Options<'a> {
    /// With no licence, no instruments and an empty cache.
    pub fn new(runtime_elf: &'a [u8]) -> Self {
        Self {
            runtime_elf,
            links_whole: false,
            license: None,
            instruments: Instruments::empty(),
            cues: &[],
            cache: Arc::default(),
            sources: Sources::default(),
            progress: &|_| (),
        }
    }
}

/// Bakes a project folder, a scene or a model in memory. There is a game unless there is an error.
pub fn bake(input: &Path, options: &Options) -> (Option<Game>, Diagnostics) {
    bake_changed(input, options, &|_| ())
}

/// Like [`bake`], with a change to the project once it is loaded.
pub fn bake_changed(
    input: &Path,
    options: &Options,
    change: &(dyn Fn(&mut document::Project) + Sync),
) -> (Option<Game>, Diagnostics) {
    let mut diagnostics = Diagnostics::default();
    let work = || {
        let mut project = document::project(input, &mut diagnostics)?;
        change(&mut project);
        let runtime = diagnostics.take(link::read_runtime(options.runtime_elf))?;
        let arena = |uses: &_| output::arena_bytes(&runtime, uses, &project.settings, options);
        let mut of_music = Diagnostics::default();
        let (scenes, music) = rayon::join(
            || pipeline::scenes(&project, &arena, options, &mut diagnostics),
            || output::Music::encode(&project.settings, options, &mut of_music),
        );
        diagnostics.append(of_music);
        (options.progress)("laying out the disc".into());
        output::assemble(&runtime, &project.settings, &scenes, music, options, &mut diagnostics)
    };
    let sources = options.sources.clone();
    let threads = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .start_handler(move |_| sources.follow_this_thread());
    let game = match threads.build() {
        Ok(pool) => pool.install(work),
        Err(error) => {
            diagnostics.take(Err(Diagnostic::error(format!("cannot start threads: {error}"))))
        }
    };
    (game, diagnostics)
}
