//! Gets Debian packages without installing them: apt downloads them, and they are unpacked into
//! the user's cache folder. That needs no root and leaves the system as it was.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use greybox_locate::{BLENDER_PACKAGE, CORE_PACKAGE, find_blender, find_core, package_folder};

/// A program from a Debian package, which the tests or the lints run.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    package: &'static str,
    /// Where the package puts it.
    path: &'static str,
}

/// Reads disc images, as a check on ours.
pub const CD_INFO: Program = Program { package: "libcdio-utils", path: "usr/bin/cd-info" };
/// Decodes the console's sound formats, as a check on our encoders.
pub const FFMPEG: Program = Program { package: "ffmpeg", path: "usr/bin/ffmpeg" };
/// Lints Python.
pub const FLAKE8: Program = Program { package: "flake8", path: "usr/bin/flake8" };
/// Checks Python's types.
pub const MYPY: Program = Program { package: "mypy", path: "usr/bin/mypy" };
/// Lints Lua.
pub const LUACHECK: Program = Program { package: "lua-check", path: "usr/bin/luacheck" };
/// An emulator with a window, for the tests that play as a user does.
pub const MEDNAFEN: Program = Program { package: "mednafen", path: "usr/games/mednafen" };
/// Presses keys in such a window.
pub const XDOTOOL: Program = Program { package: "xdotool", path: "usr/bin/xdotool" };
/// An X server that needs no screen, for such a window.
pub const XVFB: Program = Program { package: "xvfb", path: "usr/bin/Xvfb" };

/// Where Debian's Python packages go, and a sign that Python itself is beside them.
const PYTHON_MODULES: &str = "usr/lib/python3/dist-packages";
const PYTHON: &str = "usr/bin/python3";

/// Fetches whatever the tests need and this machine lacks.
pub fn fetch_all() -> Result<()> {
    core()?;
    blender()?;
    [CD_INFO, FFMPEG, FLAKE8, LUACHECK, MEDNAFEN, MYPY, XDOTOOL, XVFB]
        .iter()
        .try_for_each(|program| program.command().map(drop))
}

/// The emulator core, fetched if there is none.
pub fn core() -> Result<PathBuf> {
    if find_core().is_none() {
        unpack(CORE_PACKAGE)?;
    }
    find_core().with_context(|| format!("{CORE_PACKAGE} holds no core that we know"))
}

/// Blender, fetched if there is none. The baker then finds the same one.
pub fn blender() -> Result<PathBuf> {
    if find_blender().is_none() {
        unpack(BLENDER_PACKAGE)?;
    }
    find_blender().with_context(|| format!("the fetched {BLENDER_PACKAGE} is not in its place"))
}

impl Program {
    /// Runs the system's copy if there is one, else a fetched copy.
    pub fn command(&self) -> Result<Command> {
        let on_path =
            greybox_locate::find_program(&[self.path.rsplit('/').next().unwrap_or_default()]);
        if let Some(path) =
            on_path.or(Some(Path::new("/").join(self.path)).filter(|it| it.is_file()))
        {
            return Ok(Command::new(path));
        }
        let root = unpack(self.package)?;
        let mut command = Command::new(root.join(self.path));
        if [FLAKE8.package, MYPY.package].contains(&self.package) {
            let python = Some(root.join(PYTHON)).filter(|it| it.is_file());
            command = Command::new(python.unwrap_or(Path::new("/").join(PYTHON)));
            command.arg(root.join(self.path)).env("PYTHONPATH", root.join(PYTHON_MODULES));
        }
        command.env("LD_LIBRARY_PATH", env::join_paths(library_folders(&root))?);
        if self.package == LUACHECK.package {
            // It is a script, which its interpreter and its modules may have been fetched with.
            let search = env::var_os("PATH").unwrap_or_default();
            let folders = [root.join("usr/bin")].into_iter().chain(env::split_paths(&search));
            let modules = root.join("usr/share/lua/5.1");
            let native =
                library_folders(&root).into_iter().map(|it| format!("{}/5.1/?.so;", it.display()));
            command.env("PATH", env::join_paths(folders)?);
            command.env("LUA_PATH", format!("{0}/?.lua;{0}/?/init.lua;;", modules.display()));
            command.env("LUA_CPATH", native.collect::<String>() + ";");
        }
        if self.package == XVFB.package {
            command.current_dir(&root);
            let keyboards = root.join("usr/share/X11/xkb");
            if keyboards.is_dir() {
                command.arg("-xkbdir").arg(keyboards);
            }
        }
        Ok(command)
    }
}

/// The folders under `root` that the loader would search if the packages were installed.
fn library_folders(root: &Path) -> Vec<PathBuf> {
    let subfolders = |folder: &PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect::<Vec<_>>()
    };
    let top = vec![root.join("lib"), root.join("usr/lib")];
    let multiarch: Vec<_> = top.iter().flat_map(subfolders).collect();
    let private = multiarch.iter().flat_map(subfolders).collect();
    [top, multiarch, private].concat()
}

/// Unpacks `package` and what it needs, once, and returns the folder that stands in for `/`.
fn unpack(package: &str) -> Result<PathBuf> {
    let root = package_folder(package);
    if root.is_dir() {
        return Ok(root);
    }
    if Command::new("apt-get").arg("--version").output().is_err() {
        bail!(
            "the tests need what Debian packages as {package}, and this system has no apt to \
             fetch it with. Install it with the system's own package manager: programs are \
             found on PATH, and GREYBOX_CORE names the emulator core."
        );
    }
    let cache = root.parent().context("the cache folder has no parent")?;
    fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
    // Tests ask from several threads and processes at once.
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    if root.is_dir() {
        return Ok(root);
    }

    eprintln!("Fetching Debian's {package} into {}", root.display());
    let work = tempfile::tempdir_in(cache)?;
    let archives = download(package, cache, work.path())
        .with_context(|| format!("cannot fetch the Debian package {package}"))?;
    let unpacked = work.path().join("root");
    for archive in archives {
        eprintln!("  unpacking {}", archive.file_name().unwrap_or_default().display());
        output(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(&unpacked))?;
    }
    if package == XVFB.package {
        relocate_xvfb(&unpacked)?;
    }
    if package == BLENDER_PACKAGE {
        write_blender_launcher(&unpacked)?;
    }
    fs::rename(unpacked, &root)?;
    Ok(root)
}

/// Tries the system's package lists, then lists of our own, since those may be empty or stale.
fn download(package: &str, cache: &Path, into: &Path) -> Result<Vec<PathBuf>> {
    if Apt::default().download(package, into).is_err() {
        eprintln!("  the system's package lists do not lead to it; fetching fresh ones");
        let apt = Apt::with_own_lists(&cache.join("apt"))?;
        // One unreachable source fails the update, though the others may be enough.
        let update = output(apt.command("apt-get").arg("update"));
        apt.download(package, into).map_err(|error| match update {
            Ok(_) => error,
            Err(cause) => cause.context(error),
        })?;
    }
    let mut archives: Vec<_> = fs::read_dir(into)?.flatten().map(|entry| entry.path()).collect();
    archives.retain(|path| path.extension().is_some_and(|extension| extension == "deb"));
    archives.sort();
    Ok(archives)
}

#[derive(Default)]
struct Apt {
    configuration: Option<PathBuf>,
}

impl Apt {
    fn with_own_lists(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder.join("lists/partial"))?;
        let configuration = folder.join("apt.conf");
        let folder = folder.display();
        // The system's hooks would refresh the system's own caches.
        let text = format!(
            "Dir::State::Lists \"{folder}/lists\";\n\
             Dir::Cache \"{folder}\";\n\
             Acquire::Languages \"none\";\n\
             #clear APT::Update::Pre-Invoke;\n\
             #clear APT::Update::Post-Invoke;\n\
             #clear APT::Update::Post-Invoke-Success;\n"
        );
        fs::write(&configuration, text)?;
        Ok(Self { configuration: Some(configuration) })
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("LC_ALL", "C").args(["-q", "-o", "Acquire::Retries=3"]);
        if let Some(configuration) = &self.configuration {
            command.arg("-c").arg(configuration);
        }
        command
    }

    fn download(&self, package: &str, into: &Path) -> Result<()> {
        // The core asks for a front end such as RetroArch, but the harness is its front end.
        let relations;
        let wanted = if package == CORE_PACKAGE {
            relations = output(self.command("apt-cache").args(["depends", package]))?;
            let needed = relations.lines().filter_map(|line| line.strip_prefix("  Depends: "));
            needed.filter(|name| name.starts_with("lib")).collect()
        } else if package == BLENDER_PACKAGE {
            // Its glTF exporter needs numpy, which the package does not ask for.
            vec![package, "python3-numpy"]
        } else {
            vec![package]
        };
        let simulate = ["install", "--simulate", "--no-install-recommends", "--no-upgrade"];
        let plan = output(self.command("apt-get").args(simulate).args(wanted))?;
        // "Inst NAME (VERSION …)" is new; "Inst NAME [OLD] (VERSION …)" is an upgrade.
        let missing = plan.lines().filter_map(|line| {
            let (name, rest) = line.strip_prefix("Inst ")?.split_once(' ')?;
            (rest.starts_with('(') && name != package).then_some(name)
        });
        let mut download = self.command("apt-get");
        output(download.current_dir(into).args(["download", package]).args(missing)).map(drop)
    }
}

/// Xvfb runs its keyboard compiler from a built-in `/usr/bin`. If the compiler was fetched too,
/// our copy of Xvfb is made to look under its working folder instead.
fn relocate_xvfb(root: &Path) -> Result<()> {
    const BUILT_IN: &[u8] = b"\0/usr/bin\0";
    const RELATIVE: &[u8] = b"\0usr/bin/\0";
    if !root.join("usr/bin/xkbcomp").is_file() {
        return Ok(());
    }
    let path = root.join(XVFB.path);
    let mut program = fs::read(&path)?;
    let at = program.windows(BUILT_IN.len()).position(|bytes| bytes == BUILT_IN);
    let at = at.context("this Xvfb cannot run from the cache; install the package xvfb")?;
    program[at..at + RELATIVE.len()].copy_from_slice(RELATIVE);
    Ok(fs::write(path, program)?)
}

/// The baker starts Blender with no settings, so a script tells it where its parts are.
fn write_blender_launcher(root: &Path) -> Result<()> {
    let libraries = library_folders(root);
    let libraries = libraries.iter().filter_map(|it| it.strip_prefix(root).ok());
    let libraries: Vec<_> = libraries.map(|it| format!("$root/{}", it.display())).collect();
    let python = if root.join(PYTHON).is_file() { "$root/usr" } else { "/usr" };
    let script = format!(
        r#"#!/bin/sh
root=${{0%/*}}
export LD_LIBRARY_PATH="{}"
export BLENDER_SYSTEM_SCRIPTS="$root/usr/share/blender/scripts"
export BLENDER_SYSTEM_DATAFILES="$root/usr/share/blender/datafiles"
export PYTHONHOME="{python}" PYTHONPATH="$root/{PYTHON_MODULES}"
exec "$root/usr/bin/blender" --python-use-system-env "$@"
"#,
        libraries.join(":")
    );
    let launcher = root.join(BLENDER_PACKAGE);
    fs::write(&launcher, script)?;
    Ok(fs::set_permissions(launcher, fs::metadata(root.join("usr/bin/blender"))?.permissions())?)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{}", complaint.trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
