//! A folder that DuckStation takes for its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use crate::Console;

const BIOS_FILE: &str = "greybox.bin";
/// The folders beside the program that it needs and never writes.
const SUPPORT: [&str; 5] = ["resources", "translations", "QtPlugins", "plugins", "lib"];

pub struct Stage {
    folder: TempDir,
    program: PathBuf,
}

impl Stage {
    pub fn new(original: &Path, console: &Console) -> io::Result<Self> {
        let folder = TempDir::with_prefix("greybox-")?;
        let program = folder.path().join(original.file_name().unwrap_or_default());
        // A link that can be followed would lead it back to its own folder.
        copy(original, &program)?;
        for entry in fs::read_dir(original.parent().unwrap_or(original))?.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let is_library = path.extension().is_some_and(|it| it == "dll");
            if is_library || SUPPORT.iter().any(|it| name == *it) {
                copy(&path, &folder.path().join(name))?;
            }
        }
        let bios = folder.path().join("bios");
        fs::create_dir(&bios)?;
        fs::write(bios.join(BIOS_FILE), console.bios)?;
        let settings = settings(&bios, console.card.map(std::path::absolute).transpose()?);
        for place in [folder.path(), &folder.path().join("config/duckstation")] {
            fs::create_dir_all(place)?;
            fs::write(place.join("settings.ini"), &settings)?;
        }
        Ok(Self { folder, program })
    }

    pub fn command(&self) -> Command {
        let (mut command, config) =
            (Command::new(&self.program), self.folder.path().join("config"));
        command.current_dir(self.folder.path());
        command.env("XDG_CONFIG_HOME", &config).env("XDG_DATA_HOME", &config);
        command
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::hard_link(from.canonicalize()?, to).or_else(|_| fs::copy(from, to).map(drop));
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.flatten().try_for_each(|it| copy(&it.path(), &to.join(it.file_name())))
}

fn settings(bios: &Path, card: Option<PathBuf>) -> String {
    let card = card.map_or("Card1Type = NonPersistent".into(), |path| {
        format!("Card1Type = Shared\nCard1Path = {}", path.display())
    });
    let (template, bios) = (include_str!("settings.ini"), bios.display());
    format!(
        "{template}\n[BIOS]\nTTYLogging = true\nSearchDirectory = {bios}\n\
         PathNTSCU = {BIOS_FILE}\nPathNTSCJ = {BIOS_FILE}\nPathPAL = {BIOS_FILE}\n\n\
         [MemoryCards]\n{card}\n"
    )
}
