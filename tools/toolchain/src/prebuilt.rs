//! Keeps `targets/prebuilt` in step with its sources.

use crate::console::{CODE_FLAGS, SHIPPED_PACKAGES, TARGET};
use crate::{build_console, cargo, output_of, workspace_root, write_if_changed};
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const HASH_FILE: &str = "sources.sha256";
const SHARED_SOURCES: [&str; 3] =
    ["targets/link.rs", "targets/object.ld", "baker/hazard/src/detour.rs"];

fn folder() -> PathBuf {
    workspace_root().join("targets/prebuilt")
}

/// Rebuilds the runtime and boot ROM that users get, and records the hash of their sources.
pub fn refresh_prebuilt() -> Result<()> {
    let build = build_console()?;
    let rom = fs::read(build.boot_rom())?;
    let used = rom.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    write_if_changed(&folder().join("runtime.elf"), &fs::read(build.runtime_elf())?)?;
    write_if_changed(&folder().join("bootrom.bin"), &rom[..used])?;
    write_if_changed(&folder().join(HASH_FILE), source_hash()?.as_bytes())
}

/// Whether the sources have changed since [`refresh_prebuilt`].
pub fn prebuilt_is_stale() -> Result<bool> {
    Ok(fs::read_to_string(folder().join(HASH_FILE)).ok() != Some(source_hash()?))
}

/// Covers the linked packages' sources, their dependencies' versions, the profile and the flags.
fn source_hash() -> Result<String> {
    let root = workspace_root();
    let tree = output_of(
        cargo("tree")
            .args(["--edges=normal", "--prefix=none", "--no-dedupe", "--target", TARGET])
            .args(SHIPPED_PACKAGES.map(|package| format!("--package={package}"))),
    )?;
    let mut hash = Sha256::new();
    let mut add = |text: &str| hash.update(format!("{}:{text}", text.len()));
    let mut files = BTreeSet::from(SHARED_SOURCES.map(|file| root.join(file)));
    for package in tree.lines().collect::<BTreeSet<_>>() {
        let (name, place) = package.split_once(" (").unwrap_or((package, ""));
        add(name);
        let place = Path::new(place.trim_end_matches(')'));
        if place.is_absolute() {
            files.insert(place.join("Cargo.toml"));
            files.extend(Some(place.join("link.ld")).filter(|script| script.exists()));
            list_files(&place.join("src"), &mut files)?;
        }
    }
    for file in files {
        add(&file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/"));
        let text = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        add(&String::from_utf8_lossy(&text).replace("\r\n", "\n"));
    }
    let manifest = fs::read_to_string(root.join("Cargo.toml"))?;
    let profile = manifest.lines().skip_while(|line| !line.starts_with("[profile.console"));
    profile.chain(CODE_FLAGS).for_each(add);
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).chain(["\n".into()]).collect())
}

/// Leaves out hidden files, which editors scatter.
fn list_files(folder: &Path, files: &mut BTreeSet<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), files)?;
        } else if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.insert(entry.path());
        }
    }
    Ok(())
}
