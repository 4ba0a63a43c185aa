//! Learns which files a project reads, by baking it in memory.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::document::{self, Project, Sources};
use greybox_baker::{Cache, Options};
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::bake::BUILD;
use crate::console;

/// Adds all that the project in `folder` and its tests read, and says whether they bake.
pub(crate) fn project(folder: &Path, sources: &Sources) -> Result<bool> {
    bake(folder, folder, sources, &|project| {
        for (_, _, test) in document::tests(project, &mut Diagnostics::default()) {
            test.prepare(project);
        }
    })
}

/// Adds the scenes, prefabs, materials and canvases in a project's `folder` that are not among
/// `sources` yet, and what they read. They may be unfinished, so their errors do not count.
pub(crate) fn drafts(folder: &Path, sources: &Sources) -> Result<()> {
    let files = files_in(folder);
    let unread = |ending: &'static str| {
        let named = files.iter().filter(move |it| it.to_string_lossy().ends_with(ending));
        named.filter(|it| !sources.contains(it))
    };
    for scene in unread(".scene.json") {
        bake(scene, folder, sources, &|_| ())?;
    }
    // The rest can only be baked as parts of a scene.
    let parts = |ending| unread(ending).map(|it| Value::from(it.to_string_lossy()));
    let prefabs = parts(".prefab.json").map(|it| json!({"prefab": it}));
    let materials = parts(".material.json").map(
        |it| json!({"components": {"mesh_renderer": {"mesh": "builtin:cube", "material": it}}}),
    );
    let objects = Vec::from_iter(prefabs.chain(materials));
    let canvases = Vec::from_iter(parts(".canvas.json"));
    if !objects.is_empty() || !canvases.is_empty() {
        let scratch = tempfile::tempdir()?;
        let scene = scratch.path().join("drafts.scene.json");
        fs::write(&scene, json!({"objects": objects, "canvases": canvases}).to_string())?;
        bake(&scene, folder, sources, &|project| project.folder = folder.to_owned())?;
    }
    Ok(())
}

/// Apart from hidden files and the output.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let counts = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && entry.file_name() != BUILD
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(counts);
    entries.flatten().map(DirEntry::into_path).collect()
}

/// Says whether `input`, which belongs to the project in `folder`, bakes.
fn bake(
    input: &Path,
    folder: &Path,
    sources: &Sources,
    change: &(dyn Fn(&mut Project) + Sync),
) -> Result<bool> {
    let runtime_elf = console::runtime_elf()?;
    let options = Options {
        sources: sources.clone(),
        cache: Cache::of_output(&folder.join(BUILD)).into(),
        ..Options::new(&runtime_elf)
    };
    Ok(greybox_baker::bake_changed(input, &options, change).0.is_some())
}
