//! What makes an ISO 9660 volume a PlayStation game.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use greybox_game::catalog::Video;

use super::game::Contents;
use super::iso::{File, Layout, Volume};
use super::license::{License, system_area};
use super::{BakedScene, read_catalog};
use crate::diagnostic::Diagnostic;
use crate::document::{Region, Settings};

/// A 74-minute disc.
pub(crate) const MOST_SECTORS: usize = 333_000;

/// How a disc presents itself.
pub(crate) struct Identity {
    /// As in `SLUS-00000`.
    pub serial: String,
    /// As in `SLUS_000.00`.
    pub boot_file: String,
    label: String,
    system_cnf: String,
}

impl Identity {
    /// Also gives a warning if the serial is another region's.
    pub(crate) fn of(settings: &Settings) -> (Self, Option<Diagnostic>) {
        let usual = match settings.region {
            Region::NtscU => "SLUS",
            Region::NtscJ => "SLPS",
            Region::Pal => "SLES",
        };
        let written = settings.serial.as_ref().map_or(usual, |serial| serial.as_str());
        let mut code = written.to_ascii_uppercase();
        code.retain(|letter| letter.is_ascii_alphanumeric());
        let code = format!("{code:0<9.9}");
        let (letters, digits) = code.split_at(4);

        // Emulators take the region from the boot file's name, and refuse a disc that has none.
        let region = region_of(letters);
        let prefix = if region == Some(settings.region) { letters } else { usual };
        let boot_file = format!("{prefix}_{}.{}", &digits[..3], &digits[3..]);
        let foreign = settings.serial.as_ref().filter(|_| region.is_some() && prefix != letters);
        let warning = foreign.map(|serial| {
            Diagnostic::warning(format!("a {letters} serial belongs to another region"))
                .at(&serial.span)
                .cure(format!(
                    "the boot file is named {boot_file}; did you mean to set \"region\"?"
                ))
        });

        let title = settings.title.as_ref().map_or(&settings.name, |title| &title.value);
        let identity = Self {
            serial: format!("{letters}-{digits}"),
            label: iso_name(title, 32),
            system_cnf: format!(
                "BOOT = cdrom:\\{boot_file};1\r\nTCB = 4\r\nEVENT = 10\r\nSTACK = 801FFFF0\r\n"
            ),
            boot_file,
        };
        (identity, warning)
    }

    pub(crate) fn layout(&self, exe: &[u8], contents: &Contents) -> Layout {
        self.volume(exe, contents).layout()
    }

    /// The raw image of a disc that boots `exe` and holds the scenes and the music.
    pub(crate) fn image(
        &self,
        exe: &[u8],
        contents: &Contents,
        license: Option<&License>,
    ) -> Vec<u8> {
        let mut track = system_area(license);
        self.volume(exe, contents).write(&mut track);
        track.into_bytes()
    }

    fn volume<'a>(&'a self, exe: &'a [u8], contents: &'a Contents) -> Volume<'a> {
        let mut taken = HashSet::new();
        let pack = |(scene, stored): (&BakedScene, &'a Vec<u8>)| {
            let mut name = iso_name(&scene.name, 8);
            let mut number = taken.len();
            while !taken.insert(name.clone()) {
                name = format!("{}{number}", iso_name(&name, 8 - number.to_string().len()));
                number += 1;
            }
            File { name: name + ".PAK", bytes: stored }
        };
        Volume {
            label: self.label.clone(),
            set_name: self.serial.replace('-', "_"),
            root_files: vec![
                File { name: "SYSTEM.CNF".into(), bytes: self.system_cnf.as_bytes() },
                File { name: self.boot_file.clone(), bytes: exe },
            ],
            folder: "SCENES",
            folder_files: contents.scenes.iter().zip(contents.stored).map(pack).collect(),
            music: contents.music,
        }
    }
}

pub(crate) fn cue_sheet(name: &str) -> String {
    format!("FILE \"{name}.bin\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n")
}

/// The file to give an emulator so that `game` runs on a console of its own video standard.
///
/// Libretro cores take the region only from a disc, so a PAL executable is put on one, in `scratch`.
/// Any other file is returned as it is.
pub fn bootable(game: &Path, scratch: &Path) -> Result<PathBuf, Diagnostic> {
    let exe = fs::read(game).unwrap_or_default();
    if read_catalog(&exe).is_none_or(|(catalog, _)| catalog.video != Video::PAL) {
        return Ok(game.to_owned());
    }
    let (identity, _) = Identity::of(&Settings { region: Region::Pal, ..Settings::default() });
    let cue = scratch.join("pal-exe.cue");
    let contents = Contents { scenes: &[], blocks: &[], stored: &[], music: &Default::default() };
    fs::write(cue.with_extension("bin"), identity.image(&exe, &contents, None))
        .and_then(|()| fs::write(&cue, cue_sheet("pal-exe")))
        .map_err(|error| {
            Diagnostic::error(format!("cannot write here: {error}")).in_file(scratch)
        })?;
    Ok(cue)
}

fn region_of(letters: &str) -> Option<Region> {
    match letters.as_bytes() {
        [b'S', b'C' | b'L' | b'I', b'U', _] => Some(Region::NtscU),
        [b'S', b'C' | b'L' | b'I', b'P', _] => Some(Region::NtscJ),
        [b'S', b'C' | b'L' | b'I', b'E', _] => Some(Region::Pal),
        _ => None,
    }
}

/// From 1 to `most` of the characters that ISO 9660 allows.
fn iso_name(text: &str, most: usize) -> String {
    let allowed = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let name: String = text.chars().take(most).map(allowed).collect();
    if name.is_empty() { "_".into() } else { name.to_ascii_uppercase() }
}
