//! Where a path really leads. A cloned repository or an archive can hold links to anywhere.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use greybox_baker::document::enclosing_project;

/// The user has chosen its folders, so only a link out of a project is refused among them.
pub(super) fn named_file(path: &Path) -> Result<PathBuf> {
    let name = path.file_name().context("it is a folder")?;
    let folder = std::path::absolute(Path::new(".").join(path).with_file_name(""))?;
    Ok(follow(PathBuf::new(), &folder, &enclosing_project)?.join(name))
}

pub(super) fn file_within(root: &Path, place: &Path) -> Result<PathBuf> {
    let name = place.file_name().context("it is a folder")?;
    Ok(folder_within(root, place.parent().unwrap_or(place))?.join(name))
}

/// The real path of the folder at `place` under `root`, which no link may lead out of.
pub(crate) fn folder_within(root: &Path, place: &Path) -> Result<PathBuf> {
    let root = follow(PathBuf::new(), &std::path::absolute(Path::new(".").join(root))?, &|_| None)?;
    follow(root.clone(), place, &|_| Some(root.clone()))
}

/// Walks from the real folder `here` along `path`, whose folders need not exist yet. `fence` gives,
/// for a folder, the one that its links must not leave.
fn follow(
    mut here: PathBuf,
    path: &Path,
    fence: &dyn Fn(&Path) -> Option<PathBuf>,
) -> Result<PathBuf> {
    for part in path.components() {
        if part == Component::ParentDir {
            here.pop();
            continue;
        }
        let next = here.join(part);
        let real = next.canonicalize();
        if next.is_symlink() {
            let Ok(target) = &real else { bail!("{} is a link to nothing", next.display()) };
            if let Some(fence) = fence(&here).filter(|fence| !target.starts_with(fence)) {
                bail!(
                    "{} is a link that leads out of {}; remove it, or name {} itself",
                    next.display(),
                    fence.display(),
                    target.display()
                );
            }
        }
        here = real.unwrap_or(next);
    }
    Ok(here)
}

/// What `link` leads to, if that exists in or under the link's own folder.
pub(super) fn target_in_folder(link: &Path) -> Option<PathBuf> {
    let folder = link.parent()?;
    link.canonicalize().ok().filter(|target| target.starts_with(folder))
}

/// A pipe, a device such as `/dev/null`, or a file that the shell has opened: nothing to replace.
#[cfg(unix)]
pub(super) fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let file_type = fs::metadata(path).map(|it| it.file_type());
    file_type.is_ok_and(|it| it.is_fifo() || it.is_char_device())
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it))
}

#[cfg(not(unix))]
pub(super) fn is_stream(path: &Path) -> bool {
    path.as_os_str().eq_ignore_ascii_case("nul")
}
