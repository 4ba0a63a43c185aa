//! A folder that DuckStation takes for its own.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::Console;

const BIOS_FILE: &str = "greybox.bin";
const LOG_FILE: &str = "duckstation.log";
/// Takes standard output and standard error.
const OUTPUT_FILE: &str = "output.log";
/// The folders beside the program that it needs and never writes.
const SUPPORT: [&str; 5] = ["resources", "translations", "QtPlugins", "plugins", "lib"];
/// Newer versions take the rest of a setting for a comment, and older ones know no quotes.
const ENDS_A_SETTING: [char; 3] = ['#', ';', '\n'];

pub(crate) struct Stage {
    folder: TempDir,
    program: PathBuf,
}

impl Stage {
    pub(crate) fn new(original: &Path, console: &Console) -> Result<Self> {
        let folder = TempDir::with_prefix("greybox-")?;
        let stage = Self { program: install(original, folder.path())?, folder };
        fs::create_dir(stage.dump_folder())?;
        let card = match console.card {
            Some(card) => format!("Card1Type = Shared\nCard1Path = {}", stage.card_setting(card)?),
            None => "Card1Type = NonPersistent".into(),
        };
        for data in stage.data_folders() {
            let bios = data.join("bios");
            fs::create_dir_all(&bios)?;
            fs::write(bios.join(BIOS_FILE), console.bios)?;
            fs::write(data.join("settings.ini"), settings(&bios, &card))?;
        }
        Ok(stage)
    }

    pub(crate) fn command(&self) -> io::Result<Command> {
        let root = self.folder.path();
        let output = File::create(root.join(OUTPUT_FILE))?;
        let mut command = Command::new(&self.program);
        command.current_dir(root).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, root.join("config"))));
        if cfg!(target_os = "macos") {
            command.env("HOME", root);
        }
        Ok(command)
    }

    /// Where it may look for settings and a BIOS: beside the program, unless it is an AppImage of
    /// 2024, or `duckstation-regtest` of 2024 on macOS.
    fn data_folders(&self) -> [PathBuf; 2] {
        let in_home = match cfg!(target_os = "macos") {
            true => "Library/Application Support/DuckStation",
            false => "config/duckstation",
        };
        [folder_of(&self.program).to_owned(), self.folder.path().join(in_home)]
    }

    /// For `-dumpdir`. DuckStation makes a folder for the game there, whose name varies by version.
    pub(crate) fn dump_folder(&self) -> PathBuf {
        self.folder.path().join("dump")
    }

    fn dumped_files(&self) -> impl Iterator<Item = PathBuf> {
        entries(&self.dump_folder()).flat_map(|game| entries(&game).chain([game]))
    }

    /// Where a log may be by now.
    pub(crate) fn logs(&self) -> Vec<PathBuf> {
        let folders = self.data_folders().into_iter().chain(entries(&self.dump_folder()));
        let files = folders.map(|folder| folder.join(LOG_FILE));
        [self.folder.path().join(OUTPUT_FILE)].into_iter().chain(files).collect()
    }

    /// Puts this run's pictures in `frames`, in place of an earlier run's.
    pub(crate) fn keep_pictures(&self, frames: &Path) -> io::Result<()> {
        fs::create_dir_all(frames)?;
        entries(frames).filter(|path| is_picture(path)).try_for_each(fs::remove_file)?;
        for picture in self.dumped_files().filter(|path| is_picture(path)) {
            copy(&picture, &frames.join(name_of(&picture)))?;
        }
        Ok(())
    }

    /// A path to the card that every version reads whole.
    fn card_setting(&self, card: &Path) -> Result<String> {
        let card = std::path::absolute(card)?;
        let is_whole = |path: &Path| !path.to_string_lossy().contains(ENDS_A_SETTING);
        // A link to the file itself would be replaced at the first save.
        #[cfg(unix)]
        let card = if is_whole(folder_of(&card)) {
            card
        } else {
            let link = self.folder.path().join("card");
            std::os::unix::fs::symlink(folder_of(&card), &link)?;
            link.join(name_of(&card))
        };
        ensure!(
            is_whole(&card),
            "DuckStation cannot use the card {}: choose a path without # or ;",
            card.display()
        );
        Ok(card.display().to_string())
    }
}

/// Copies the program and what it needs, but nothing of the user's. Gives the copy's path.
fn install(original: &Path, root: &Path) -> io::Result<PathBuf> {
    let beside = folder_of(original);
    let mut target = root.to_owned();
    // A macOS bundle has its resources and libraries in other folders of `Contents`.
    if beside.ends_with("Contents/MacOS") {
        let contents = root.join("DuckStation.app/Contents");
        target = contents.join("MacOS");
        fs::create_dir_all(&target)?;
        for path in entries(folder_of(beside)).filter(|path| path != beside) {
            copy(&path, &contents.join(name_of(&path)))?;
        }
    }
    for path in entries(beside).filter(|path| path != original && is_support(path)) {
        copy(&path, &target.join(name_of(&path)))?;
    }
    // A link that can be followed would lead it back to its own folder.
    let program = target.join(name_of(original));
    copy(original, &program)?;
    Ok(program)
}

fn is_support(path: &Path) -> bool {
    let name = name_of(path).to_string_lossy();
    let is_library = [".dll", ".so"].iter().any(|end| name.ends_with(end)) || name.contains(".so.");
    (is_library && path.is_file()) || SUPPORT.contains(&&*name)
}

fn is_picture(path: &Path) -> bool {
    let name = name_of(path).to_string_lossy();
    let number = name.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".png"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::hard_link(from.canonicalize()?, to).or_else(|_| fs::copy(from, to).map(drop));
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.flatten().try_for_each(|it| copy(&it.path(), &to.join(it.file_name())))
}

/// Nothing, if it is no folder.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn name_of(path: &Path) -> &std::ffi::OsStr {
    path.file_name().unwrap_or_default()
}

fn settings(bios: &Path, card: &str) -> String {
    let (template, bios) = (include_str!("settings.ini"), bios.display());
    format!(
        "{template}\n[BIOS]\nTTYLogging = true\nSearchDirectory = {bios}\n\
         PathNTSCU = {BIOS_FILE}\nPathNTSCJ = {BIOS_FILE}\nPathPAL = {BIOS_FILE}\n\n\
         [MemoryCards]\n{card}\n"
    )
}
