//! Checks a game's files before a core sees them: cores abort the process on some bad files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

const EXE_HEADER_BYTES: usize = 2048;
const SECTOR_BYTES: u64 = 2352;
/// The system area and the volume descriptor.
const FEWEST_SECTORS: u64 = 17;

/// The absolute path of `game`, if it is a whole PS-EXE or a cue sheet with its disc image.
pub(crate) fn check(game: &Path) -> Result<PathBuf> {
    let extension = game.extension().unwrap_or_default().to_ascii_lowercase();
    let bytes = fs::read(game).map_err(|error| Error::file(game, error))?;
    match extension.to_str() {
        Some("exe") => check_exe(&bytes).map_err(|problem| Error::file(game, problem))?,
        Some("cue") => check_cue(game, &encoding_rs::UTF_8.decode(&bytes).0)?,
        _ => return Err(Error::file(game, "only a .cue or an .exe file can be booted")),
    }
    std::path::absolute(game).map_err(|error| Error::file(game, error))
}

fn check_exe(bytes: &[u8]) -> std::result::Result<(), &'static str> {
    if bytes.len() < EXE_HEADER_BYTES || !bytes.starts_with(b"PS-X EXE") {
        return Err("this is not a PlayStation executable");
    }
    let word = |offset| bytemuck::pod_read_unaligned::<u32>(&bytes[offset..][..4]) as usize;
    let (start, size) = (word(0x18) % crate::machine::RAM_BYTES, word(0x1C));
    if size != bytes.len() - EXE_HEADER_BYTES || start + size > crate::machine::RAM_BYTES {
        return Err(
            "this executable is damaged: its size disagrees with its header; bake it again",
        );
    }
    Ok(())
}

fn check_cue(cue: &Path, text: &str) -> Result<()> {
    let names: Vec<_> = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("FILE "))
        .filter_map(|rest| Some(rest.rsplit_once(' ')?.0.trim().trim_matches('"')))
        .collect();
    if names.is_empty() || !text.contains("TRACK ") || !text.contains("INDEX 01 ") {
        return Err(Error::file(cue, "this is not a cue sheet: it needs FILE, TRACK and INDEX 01"));
    }
    for name in names {
        let image = cue.with_file_name(name);
        let size = fs::metadata(&image)
            .map_err(|error| Error::file(cue, format!("cannot open {name}: {error}")))?
            .len();
        if size < FEWEST_SECTORS * SECTOR_BYTES || !size.is_multiple_of(SECTOR_BYTES) {
            return Err(Error::file(&image, "this disc image is cut short; bake it again"));
        }
    }
    Ok(())
}
