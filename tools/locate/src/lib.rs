//! Where the cache, the emulator core and Blender are. Their users and the fetcher must agree.

mod blender;

use std::env;
use std::fs;
use std::path::PathBuf;

pub use self::blender::{BLENDER_PACKAGE, blender_temporary_folder, find_blender};

/// The Debian package that holds the reference emulator.
pub const CORE_PACKAGE: &str = "libretro-beetle-psx";

/// Known PlayStation cores, the reference emulator first.
const CORE_NAMES: [&str; 4] = ["mednafen_psx", "mednafen_psx_hw", "swanstation", "pcsx_rearmed"];

/// Greybox's folder in the user's cache. It may not exist yet.
pub fn cache_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| env::home_dir().map(|home| home.join(".cache")))
        .unwrap_or_else(env::temp_dir)
        .join("greybox")
}

/// Where a Debian package is unpacked, together with the libraries that the system lacks.
pub fn package_folder(package: &str) -> PathBuf {
    cache_folder().join("debian").join(package)
}

/// `GREYBOX_CORE`, else a core in the cache, else one of the system's.
pub fn find_core() -> Option<PathBuf> {
    if let Some(path) = env::var_os("GREYBOX_CORE").filter(|path| !path.is_empty()) {
        return Some(path.into());
    }
    core_folders()
        .into_iter()
        .flat_map(|folder| {
            CORE_NAMES
                .map(|name| folder.join(format!("{name}_libretro{}", env::consts::DLL_SUFFIX)))
        })
        .find(|path| path.is_file())
}

/// Where cores are looked for, in order. Most do not exist.
pub fn core_folders() -> Vec<PathBuf> {
    let cached = package_folder(CORE_PACKAGE).join("usr/lib");
    let mut folders = Vec::new();
    for libraries in [cached, "/usr/local/lib".into(), "/usr/lib".into(), "/usr/lib64".into()] {
        folders.push(libraries.join("libretro"));
        let multiarch = fs::read_dir(&libraries).into_iter().flatten().flatten();
        let mut multiarch: Vec<_> = multiarch
            .filter(|entry| entry.file_name().to_string_lossy().contains("-linux-"))
            .map(|entry| entry.path().join("libretro"))
            .collect();
        multiarch.sort_by_key(|folder| !folder.to_string_lossy().contains(env::consts::ARCH));
        folders.extend(multiarch);
    }
    let within = |base: Option<PathBuf>, paths: &[&str]| -> Vec<_> {
        base.iter().flat_map(|base| paths.iter().map(|path| base.join(path))).collect()
    };
    let variable = |name| env::var_os(name).map(PathBuf::from);
    if cfg!(windows) {
        folders.extend(within(variable("APPDATA"), &["RetroArch/cores"]));
        folders.extend(["C:/RetroArch-Win64/cores", "C:/RetroArch/cores"].map(PathBuf::from));
        folders.extend(within(
            variable("ProgramFiles(x86)"),
            &["Steam/steamapps/common/RetroArch/cores"],
        ));
    } else if cfg!(target_os = "macos") {
        folders.extend(within(env::home_dir(), &["Library/Application Support/RetroArch/cores"]));
        folders.push("/Applications/RetroArch.app/Contents/Resources/cores".into());
    } else {
        folders.extend(within(variable("XDG_CONFIG_HOME"), &["retroarch/cores"]));
        folders.extend(within(
            env::home_dir(),
            &[
                ".config/retroarch/cores",
                ".var/app/org.libretro.RetroArch/config/retroarch/cores",
                "snap/retroarch/current/.config/retroarch/cores",
                ".local/share/Steam/steamapps/common/RetroArch/cores",
            ],
        ));
    }
    // A release archive may be given a core of its own.
    folders.extend(env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())));
    folders
}

/// The first file on `PATH` that has one of these names.
pub fn find_program(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    let files = names.iter().map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    files.flat_map(|file| folders.iter().map(move |it| it.join(&file))).find(|it| it.is_file())
}
