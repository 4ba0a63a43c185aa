//! Makes the samples' art, and the models of tests and benchmarks, as ordinary files.

mod demo;
pub mod figure;
pub mod glb;
pub mod kit;
mod menus;
pub mod mesh;
pub mod paint;
pub mod shapes;
pub mod sound;
mod starter;
mod tunes;

/// A path from `scenes`, and the file's contents.
pub type File = (&'static str, Vec<u8>);

/// Everything in the samples and the templates that is generated.
pub fn files() -> Vec<File> {
    [
        demo::files(),
        menus::files(),
        tunes::files(),
        vec![
            ("stage/hero.glb", figure::model(&figure::HERO)),
            ("../tools/cli/templates/third-person/hero.glb", figure::model(&figure::HERO)),
            ("../tools/cli/templates/level/level.glb", starter::level()),
        ],
    ]
    .concat()
}
