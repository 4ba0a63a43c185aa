//! Finding the user's Blender, and running it on a file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde::Deserialize;

use crate::diagnostic::Diagnostic;
use crate::document::files;
use crate::import::MAX_FILE_BYTES;

const SCRIPTS: [(&str, &str); 7] = [
    ("export.py", include_str!("scripts/export.py")),
    ("copies.py", include_str!("scripts/copies.py")),
    ("losses.py", include_str!("scripts/losses.py")),
    ("materials.py", include_str!("scripts/materials.py")),
    ("meshes.py", include_str!("scripts/meshes.py")),
    ("motion.py", include_str!("scripts/motion.py")),
    ("outline.py", include_str!("scripts/outline.py")),
];
const USUAL_SECONDS: u64 = 120;
/// How many of Blender's last lines an error quotes.
const QUOTED_LINES: usize = 4;

/// What `export.py` writes beside the model. A problem is a message and its cure.
#[derive(Deserialize)]
pub(super) struct Report {
    pub files: Vec<PathBuf>,
    pub is_from_newer: bool,
    pub warnings: Vec<(String, String)>,
    error: Option<(String, String)>,
}

pub(super) fn find() -> Result<PathBuf, Diagnostic> {
    let cure = "install it from blender.org, set GREYBOX_BLENDER to its program, or export the \
                file as glTF";
    let problem = match greybox_locate::find_blender() {
        Some(program) if program.is_file() => return Ok(program),
        Some(program) => format!("GREYBOX_BLENDER is \"{}\", which is no file", program.display()),
        None => "it is not on PATH or in its usual places".into(),
    };
    Err(Diagnostic::error(format!("Blender is needed to read this file, but {problem}")).cure(cure))
}

/// The GLB file that Blender makes of `blend`, whose path must be absolute.
pub(super) fn run(program: &Path, blend: &Path) -> Result<(Vec<u8>, Report), Diagnostic> {
    let cannot_start = |error: io::Error| {
        Diagnostic::error(format!("cannot run Blender, \"{}\": {error}", program.display()))
            .cure("set GREYBOX_BLENDER to its program")
    };
    // A Flatpak has a /tmp of its own, but sees the user's cache.
    let cache = greybox_locate::cache_folder();
    let work = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache));
    let work = work.or_else(|_| tempfile::tempdir()).map_err(cannot_start)?;
    let (work, seconds) = (work.path(), time_limit()?);
    let mut blender = start(program, blend, work).map_err(cannot_start)?;
    let Some(status) = wait(&mut blender, Duration::from_secs(seconds)).map_err(cannot_start)?
    else {
        return Err(Diagnostic::error(format!("Blender has not exported it after {seconds} s"))
            .cure("set GREYBOX_BLENDER_SECONDS to allow more, or export the file as glTF"));
    };
    let report = fs::read(work.join("report.json")).ok();
    let Some(report): Option<Report> = report.and_then(|it| serde_json::from_slice(&it).ok())
    else {
        return Err(failure(program, status, &fs::read(work.join("log")).unwrap_or_default()));
    };
    // The cure for a refusal may lie in one of them.
    report.files.iter().for_each(|it| files::note(it));
    if let Some((message, cure)) = report.error {
        return Err(Diagnostic::error(message).cure(cure));
    }
    let glb = work.join("scene.glb");
    if fs::metadata(&glb).is_ok_and(|it| it.len() > MAX_FILE_BYTES) {
        let most = MAX_FILE_BYTES / files::MIB;
        return Err(Diagnostic::error(format!("what it shows takes more than {most} MiB"))
            .cure("hide what the game does not need, or use smaller textures"));
    }
    Ok((fs::read(glb).map_err(cannot_start)?, report))
}

fn time_limit() -> Result<u64, Diagnostic> {
    let Some(text) = env::var_os("GREYBOX_BLENDER_SECONDS") else { return Ok(USUAL_SECONDS) };
    text.to_str().and_then(|it| it.parse().ok()).ok_or_else(|| {
        Diagnostic::error(format!("GREYBOX_BLENDER_SECONDS cannot be \"{}\"", text.display()))
            .cure("write a whole number")
    })
}

fn start(program: &Path, blend: &Path, work: &Path) -> io::Result<Child> {
    SCRIPTS.iter().try_for_each(|(name, text)| fs::write(work.join(name), text))?;
    let log = File::create(work.join("log"))?;
    let temporary = work.join("temporary");
    fs::create_dir(&temporary)?;
    // Blender acts on its arguments in order, so scripts are off before the file is opened.
    Command::new(std::path::absolute(program)?)
        .args(["--background", "--factory-startup", "--disable-autoexec", "-noaudio"])
        .arg(blend)
        .args(["--python-exit-code", "1", "--python"])
        .arg(work.join(SCRIPTS[0].0))
        .current_dir(work)
        .envs(greybox_locate::blender_temporary_folder(&temporary))
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log)
        .spawn()
}

/// `None` if it had to be ended.
fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn failure(program: &Path, status: ExitStatus, log: &[u8]) -> Diagnostic {
    let log = String::from_utf8_lossy(log);
    let lines = log.lines().map(str::trim).filter(|it| !it.is_empty() && *it != "Blender quit");
    let lines: Vec<_> = lines.collect();
    let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
    let program = program.display();
    Diagnostic::error(format!("Blender could not export it ({status})\n{last}").trim_end())
        .cure(format!("check that {program} opens it; GREYBOX_BLENDER names another Blender"))
}
