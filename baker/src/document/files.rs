//! Finding and reading files as people really save and name them.

use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::UTF_8;
use unicode_normalization::UnicodeNormalization;

use super::folder::Listing;
pub(crate) use super::sources::note;
use crate::diagnostic::{Diagnostic, Source};

pub(crate) const MIB: u64 = 1 << 20;

/// A file's length, and when it was saved.
pub(crate) type Stamp = (u64, SystemTime);

/// `None` if there is no such file.
pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.len(), file.modified().ok()?))
}

/// Joins a path as written in a file, with either kind of slash, to that file's folder.
pub(crate) fn beside(holder: &Path, written: &str) -> PathBuf {
    let joined = holder.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"));
    joined.components().filter(|part| *part != Component::CurDir).collect()
}

/// The file at `path`, or the only one whose path differs from it in letter case or in how
/// accents are encoded.
pub(crate) fn locate(path: &Path) -> Result<PathBuf, Diagnostic> {
    note(path);
    find(path).inspect(|found| note(found))
}

fn find(path: &Path) -> Result<PathBuf, Diagnostic> {
    if path.is_file() {
        return Ok(path.to_owned());
    }
    let mut found = PathBuf::new();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
            continue;
        }
        let wanted = part.as_os_str().to_string_lossy();
        let listing = Listing::of(&found);
        match listing.alike(&wanted) {
            [name] => found.push(name),
            [] => {
                return Err(Diagnostic::error(format!("cannot find \"{}\"", path.display()))
                    .cure("paths are relative to the file that holds them")
                    .suggest(&wanted, listing.names.near(&wanted)));
            }
            [first, second, ..] => {
                let message = format!("\"{wanted}\" could be \"{first}\" or \"{second}\"");
                return Err(Diagnostic::error(message).cure("match the letter case of one"));
            }
        }
    }
    if found.is_file() {
        Ok(found)
    } else {
        Err(Diagnostic::error(format!("\"{}\" is not a file", path.display())).cure("name a file"))
    }
}

/// The extension in lower case, or "".
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    open(path, limit)?.read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

/// Refuses a file of more than `limit` bytes.
pub(crate) fn open(path: &Path, limit: u64) -> Result<fs::File, Diagnostic> {
    note(path);
    if fs::metadata(path).map_err(|error| unreadable(path, error))?.len() > limit {
        return Err(Diagnostic::error(format!("the file is larger than {} MiB", limit / MIB))
            .in_file(path)
            .cure("split it, or save it with less detail"));
    }
    fs::File::open(path).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read the file: {error}"))
        .in_file(path)
        .cure("check that it exists and that you may read it")
}

/// Reads UTF-8, or UTF-16 that has a byte-order mark.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<Source, Diagnostic> {
    let bytes = read_bytes(path, limit)?;
    let (text, encoding, is_damaged) = UTF_8.decode(&bytes);
    let text = normalized(text.into_owned());
    if is_damaged {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or("").split('\n').count();
        return Err(Diagnostic::error(format!("line {line} is not {} text", encoding.name()))
            .in_file(path)
            .cure("save the file as UTF-8"));
    }
    Ok(Source { path: path.to_owned(), text })
}

/// With accents composed, as macOS does not always have them, and a lone CR made a line feed.
pub(crate) fn normalized(text: String) -> String {
    let text = if text.is_ascii() { text } else { text.nfc().collect() };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
