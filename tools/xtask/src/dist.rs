//! The release archive for this machine's kind of system.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use greybox_toolchain::{build_release, workspace_root};

pub(crate) fn dist() -> Result<()> {
    let (root, program) = (workspace_root(), build_release()?);
    let name = format!("greybox-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let path = root.join(format!("target/dist/{name}.tar.gz"));
    fs::create_dir_all(root.join("target/dist"))?;
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::best()));
    archive.mode(tar::HeaderMode::Deterministic);
    let own_program = format!("{name}/greybox{EXE_SUFFIX}");
    archive.append_path_with_name(program, &own_program)?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        archive.append_path_with_name(root.join(file), format!("{name}/{file}"))?;
    }
    archive.append_dir_all(format!("{name}/docs"), root.join("docs"))?;
    archive.into_inner()?.finish()?;

    // With no PATH, it can reach neither Rust nor anything else.
    let folder = tempfile::tempdir()?;
    tar::Archive::new(GzDecoder::new(File::open(&path)?)).unpack(folder.path())?;
    for step in ["new", "bake"] {
        let mut command = Command::new(folder.path().join(&own_program));
        command.args([step, "game"]).current_dir(folder.path()).env("PATH", "");
        let output = command.output().context("the archive's program does not start")?;
        ensure!(
            output.status.success(),
            "its `{step}` fails:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    println!("wrote {}", path.display());
    Ok(())
}
