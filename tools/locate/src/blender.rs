//! Where Blender is, and where it may keep its temporary files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{find_program, package_folder};

/// The Debian package that the tests fetch if the system has no Blender. A script of this name at
/// the top of its folder starts it.
pub const BLENDER_PACKAGE: &str = "blender";

/// The environment that gives Blender `folder` for its temporary files. The folder must exist and
/// hold nothing else: a Blender that cannot make a folder of its own there, as on a full disk, takes
/// the whole for its own, and empties it when it quits.
pub fn blender_temporary_folder(folder: &Path) -> [(&'static str, &Path); 3] {
    ["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, folder))
}

/// `GREYBOX_BLENDER`, whether or not it exists, else the one on `PATH`, else one in a usual place.
pub fn find_blender() -> Option<PathBuf> {
    if let Some(named) = env::var_os("GREYBOX_BLENDER").filter(|it| !it.is_empty()) {
        let named = PathBuf::from(named);
        let on_path = || find_program(&[named.to_str()?]);
        return Some(if named.is_dir() { program_in(&named) } else { on_path().unwrap_or(named) });
    }
    find_program(&["blender"]).or_else(|| usual_places().into_iter().find(|it| it.is_file()))
}

fn program_in(folder: &Path) -> PathBuf {
    match folder.extension().is_some_and(|it| it == "app") {
        true => folder.join("Contents/MacOS/Blender"),
        false => folder.join(format!("blender{}", env::consts::EXE_SUFFIX)),
    }
}

fn usual_places() -> Vec<PathBuf> {
    let under = |variable, path| env::var_os(variable).map(|it| Path::new(&it).join(path));
    let home = |path| env::home_dir().map(|it| it.join(path));
    let whole = |path: &str| Some(PathBuf::from(path));
    let (programs, installed) = if cfg!(windows) {
        let folders = vec![
            under("ProgramFiles", "Blender Foundation"),
            under("ProgramFiles(x86)", "Steam/steamapps/common"),
        ];
        (vec![under("LOCALAPPDATA", "Microsoft/WindowsApps/blender-launcher.exe")], folders)
    } else if cfg!(target_os = "macos") {
        let steam = home("Library/Application Support/Steam/steamapps/common/Blender");
        (Vec::new(), vec![whole("/Applications"), home("Applications"), steam])
    } else {
        let programs = vec![
            whole("/usr/local/bin/blender"),
            whole("/usr/bin/blender"),
            whole("/snap/bin/blender"),
            whole("/var/lib/flatpak/exports/bin/org.blender.Blender"),
            home(".local/share/flatpak/exports/bin/org.blender.Blender"),
            Some(package_folder(BLENDER_PACKAGE).join(BLENDER_PACKAGE)),
        ];
        (programs, vec![whole("/opt"), home(""), home(".local/share/Steam/steamapps/common")])
    };
    let installed = installed.iter().flatten().flat_map(|folder| versions_in(folder));
    installed.chain(programs.into_iter().flatten()).collect()
}

/// The program of each "Blender 4.2" or "blender-4.2.1-linux-x64" in a folder, the newest first.
fn versions_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<(Vec<u32>, _)> = Vec::new();
    for entry in entries {
        if let Some(rest) =
            entry.file_name().to_string_lossy().to_lowercase().strip_prefix("blender")
        {
            let numbers = rest.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse);
            found.push((numbers.collect(), program_in(&entry.path())));
        }
    }
    found.sort();
    found.into_iter().rev().map(|it| it.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_several_versions_the_newest_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["Blender 4.9", "Blender 4.10", "Blender 3.6.app", "Krita 5"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        let programs =
            ["Blender 4.10", "Blender 4.9"].map(|it| program_in(&folder.path().join(it)));
        let bundled = folder.path().join("Blender 3.6.app/Contents/MacOS/Blender");
        assert_eq!(versions_in(folder.path()), [&programs[..], &[bundled]].concat());
    }
}
