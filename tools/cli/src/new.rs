//! `greybox new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use greybox_baker::{load, lua};
use greybox_pack::api::API;

use crate::terminal;

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    FirstPerson,
    ThirdPerson,
    Empty,
}

/// Each file's path in a project, and its contents.
macro_rules! files {
    ($folder:literal: $($path:literal),*) => {
        const { &[$(($path, include_bytes!(concat!("../templates/", $folder, "/", $path)).as_slice())),*] }
    };
}

type Files = &'static [(&'static str, &'static [u8])];

const LEVEL: Files = files!("level": "level.glb", "gem.lua", "tests/gem.test.json");
/// Cargo leaves hidden files out of a package.
const HIDDEN: [(&str, &str); 2] = [
    (".gitignore", "/build/\n"),
    (
        ".luarc.json",
        "{\n  \"runtime.version\": \"Lua 5.4\",\n  \"workspace.library\": [\".greybox\"]\n}\n",
    ),
];

impl Template {
    fn files(self) -> [Files; 2] {
        match self {
            Self::FirstPerson => [files!("first-person": "main.scene.json"), LEVEL],
            Self::ThirdPerson => [files!("third-person": "main.scene.json", "hero.glb"), LEVEL],
            Self::Empty => {
                [files!("empty": "main.scene.json", "cube.lua", "tests/turn.test.json"), &[]]
            }
        }
    }
}

pub fn schema() -> String {
    format!("{:#}\n", load::schema())
}

pub fn definitions() -> String {
    lua::definitions(&API)
}

pub fn new(folder: &Path, template: Template) -> Result<()> {
    let generated = [
        ("greybox.json", include_str!("../templates/greybox.json").to_owned()),
        (".greybox/schema.json", schema()),
        (".greybox/api.lua", definitions()),
    ];
    let generated = generated.iter().map(|(path, text)| (*path, text.as_bytes()));
    let mut files: Vec<_> = generated.chain(template.files().concat()).collect();
    let taken =
        files.iter().map(|it| folder.join(it.0)).find(|path| path.symlink_metadata().is_ok());
    ensure!(
        taken.is_none(),
        "{} exists already; choose another folder",
        taken.unwrap_or_default().display()
    );
    // A fresh repository may have its own.
    files.extend(
        HIDDEN.iter().filter(|it| !folder.join(it.0).exists()).map(|it| (it.0, it.1.as_bytes())),
    );
    for (path, contents) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&path)?.write_all(contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let folder = folder.display();
    terminal::print(&format!("wrote {folder}; to play it, run: greybox play --watch {folder}\n"))
}
