//! Scenes that Blender builds for tests.

use std::path::Path;
use std::process::Command;

use greybox_toolchain::{debian, workspace_root};

use crate::must;

/// Has Blender run the function `scene` of `emu-tests/blender/scenes.py`, which saves its files in
/// `folder`. Blender is fetched if it is missing.
#[track_caller]
pub fn build(scene: &str, folder: &Path) {
    let mut blender = Command::new(must(debian::blender()));
    let temporary = must(tempfile::tempdir());
    blender.envs(greybox_locate::blender_temporary_folder(temporary.path()));
    blender.args(["--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]);
    blender.arg("--python").arg(workspace_root().join("emu-tests/blender/scenes.py"));
    let output = must(blender.args(["--", scene]).arg(folder).output());
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}
