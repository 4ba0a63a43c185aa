//! What all tests share: the console build, the emulator and a few folders.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use greybox_emu::{Options, Screenshot};
use greybox_toolchain::{ConsoleBuild, build_console, debian, workspace_root};

use crate::must;

/// The console programs, built from the sources as they are now.
pub fn console_build() -> &'static ConsoleBuild {
    static BUILD: LazyLock<Result<ConsoleBuild, String>> =
        LazyLock::new(|| build_console().map_err(|error| format!("{error:#}")));
    must(BUILD.as_ref())
}

/// The fresh boot ROM in the reference emulator, which is fetched if it is missing.
pub fn options() -> Options {
    let boot_rom = must(fs::read(console_build().boot_rom()));
    Options { core: Some(must(debian::core())), ..Options::new(boot_rom) }
}

/// `usual`, or `full` under `cargo xtask test --full`.
pub fn scaled<T>(usual: T, full: T) -> T {
    if env::var_os("GREYBOX_FULL").is_some() { full } else { usual }
}

/// Where outside test data is, if this machine has any: beside the checkout.
pub fn shared_folder() -> PathBuf {
    workspace_root().join("../shared")
}

/// Saves `picture` as `target/pictures/NAME.png`, to look at.
pub fn keep_picture(name: &str, picture: &Screenshot) -> PathBuf {
    let folder = workspace_root().join("target/pictures");
    must(fs::create_dir_all(&folder));
    let path = folder.join(format!("{name}.png"));
    must(picture.save(&path));
    path
}

/// Compares `picture` with `emu-tests/golden/NAME.png`. A missing file is written, and fails the
/// test so that somebody looks at it.
#[track_caller]
pub fn assert_golden(name: &str, picture: &Screenshot) {
    let folder = workspace_root().join("emu-tests/golden");
    let path = folder.join(format!("{name}.png"));
    if !path.exists() {
        must(fs::create_dir_all(&folder));
        must(picture.save(&path));
        panic!("wrote {}: look at it, then run the test again", path.display());
    }
    let differences = picture.differences(&must(Screenshot::load(&path)), 0);
    assert!(
        differences == 0,
        "{differences} pixels of {} differ from {}",
        keep_picture(name, picture).display(),
        path.display()
    );
}

/// Names the functions of any program that was linked from `object`.
pub fn find_program(object: Vec<u8>) -> greybox_emu::FindProgram {
    std::sync::Arc::new(move |ram| {
        greybox_baker::link::Runtime::read(&object).ok()?.running_program(ram)
    })
}
