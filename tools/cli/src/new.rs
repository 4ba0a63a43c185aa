//! `greybox new`.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use greybox_baker::diagnostic::Diagnostic;
use greybox_baker::{document, lua};
use greybox_game::api::API;

use crate::terminal;
use crate::write::{Force, Kind, Rule, folder_within};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Template {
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
    (".gitignore", "/build/\n/.greybox/*.mcr\n"),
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

pub(crate) fn schema() -> String {
    format!("{:#}\n", document::schema())
}

pub(crate) fn definitions() -> String {
    lua::definitions(&API)
}

/// The name and the serial are written down, because a game's saves go by them.
fn settings(folder: &Path) -> Result<String> {
    let folder = folder_within(folder, Path::new(""))?;
    let name = document::file_safe(&folder.file_name().unwrap_or_default().to_string_lossy());
    let name = serde_json::Value::from(if name.is_empty() { "game" } else { &name });
    let letters = String::from_iter([(); 2].map(|()| fastrand::uppercase()));
    let serial = format!("GB{letters}-{:05}", fastrand::u32(..100_000));
    Ok(format!(
        r#"{{
  "$schema": ".greybox/schema.json",
  "version": 1,
  "name": {name},
  "serial": "{serial}",
  "scenes": ["main.scene.json"]
}}
"#
    ))
}

pub(crate) fn new(folder: &Path, template: Template, force: Force) -> Result<()> {
    let project = folder.join("greybox.json");
    ensure!(
        !project.exists(),
        "cannot write {}: it exists already, and its project also reads it; choose another folder",
        project.display()
    );
    let generated = [
        ("greybox.json", settings(folder)?),
        (".greybox/schema.json", schema()),
        (".greybox/api.lua", definitions()),
    ];
    let generated = generated.iter().map(|(path, text)| (*path, text.as_bytes()));
    let mut files: Vec<_> = generated.chain(template.files().concat()).collect();
    // A fresh repository may have its own.
    let (kept, hidden): (Vec<_>, Vec<_>) =
        HIDDEN.into_iter().partition(|it| folder.join(it.0).symlink_metadata().is_ok());
    files.extend(hidden.into_iter().map(|it| (it.0, it.1.as_bytes())));
    let mut rule = Rule::new(force);
    let outputs =
        files.iter().map(|(path, bytes)| rule.within(folder, path, Kind::Template(bytes)));
    let outputs: Vec<_> = outputs.collect::<Result<_>>()?;
    for (output, (_, bytes)) in outputs.into_iter().zip(files) {
        output.with_folder()?.write(bytes)?;
    }
    for (name, contents) in kept {
        let note = Diagnostic::note(format!("kept your own {}", folder.join(name).display()));
        terminal::show(&note.cure(format!("add what it lacks of this:\n{}", contents.trim_end())));
    }
    let folder = folder.to_string_lossy();
    let word = shlex::try_quote(&folder)?;
    terminal::print(&format!("wrote {folder}; to play it, run: greybox play --watch {word}\n"))
}
