//! The system area: the 16 sectors before the volume, where a BIOS looks for Sony's licence.

use std::path::{Path, PathBuf};

use greybox_console::disc::SECTOR_BYTES;

use super::sector::{DATA_AT, Kind, RAW_BYTES, Track};
use crate::diagnostic::Diagnostic;
use crate::document::{Region, files};

pub(crate) const TEXT_SECTOR: usize = 4;
/// The sectors that hold the text and the logo. The rest of the area is empty, in Form 2.
const LICENSE_SECTORS: usize = 12;
const AREA_SECTORS: usize = 16;
/// The size of a sector and the place of its data: bare, with a subheader, and raw.
const SECTOR_FORMS: [(usize, usize); 3] = [(SECTOR_BYTES, 0), (2336, 8), (RAW_BYTES, DATA_AT)];

/// Licence sectors that the user supplied.
#[derive(Clone, Debug)]
pub struct License {
    path: PathBuf,
    sectors: Vec<Vec<u8>>,
}

impl License {
    /// Reads a disc's first 12 or 16 sectors, in any of the three usual sizes.
    pub fn load(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = files::read_bytes(path, files::MIB)?;
        let fits = |size: usize| [LICENSE_SECTORS, AREA_SECTORS].map(|count| count * size);
        let form = SECTOR_FORMS.into_iter().find(|&(size, _)| fits(size).contains(&bytes.len()));
        let (size, data_at) = form.ok_or_else(|| {
            Diagnostic::error(format!("a licence file cannot have {} bytes", bytes.len()))
                .in_file(path)
                .cure("it holds a disc's first 12 or 16 sectors, of 2,048, 2,336 or 2,352 bytes")
        })?;
        let sectors = bytes.chunks(size).map(|sector| sector[data_at..][..SECTOR_BYTES].to_vec());
        Ok(Self { path: path.to_owned(), sectors: sectors.collect() })
    }

    pub(super) fn is_text(sector: &[u8]) -> bool {
        sector.trim_ascii_start().starts_with(b"Licensed")
    }

    /// A warning, if a console of `region` would not accept these sectors.
    pub(super) fn doubt(&self, region: Region) -> Option<Diagnostic> {
        let sector = &self.sectors[TEXT_SECTOR];
        let company = match region {
            Region::NtscU => "Amer",
            Region::NtscJ => "Inc.",
            Region::Pal => "Euro",
        };
        let warning = if !Self::is_text(sector) {
            Diagnostic::warning("the licence file has no licence text in its fifth sector")
                .cure("it is used as it is, but a console may refuse the disc")
        } else if !String::from_utf8_lossy(sector).contains(company) {
            Diagnostic::warning("the licence file is for another region than the project")
                .cure("use a matching file, or change \"region\" in greybox.json")
        } else {
            return None;
        };
        Some(warning.in_file(&self.path))
    }
}

/// A note, if consoles of `region` look for the licence sectors that a disc lacks.
pub(super) fn absence(region: Region) -> Option<Diagnostic> {
    let consoles = match region {
        Region::NtscU => return None,
        Region::NtscJ => "Japanese consoles",
        Region::Pal => "European consoles with BIOS 4.0 or later",
    };
    let message = format!("the disc has no licence sectors, so {consoles} will refuse it");
    Some(
        Diagnostic::note(message).cure(
            "for those, bake with --license FILE; emulators need none with Greybox's boot ROM",
        ),
    )
}

/// The start of a track. Checksums and addresses are made anew, since dumps often lack them.
pub(crate) fn system_area(license: Option<&License>) -> Track {
    let mut track = Track::default();
    for index in 0..AREA_SECTORS {
        let data = license.and_then(|license| license.sectors.get(index));
        let kind = if index < LICENSE_SECTORS { Kind::Data } else { Kind::Form2 };
        track.push(kind, data.map_or(&[], Vec::as_slice));
    }
    track
}
