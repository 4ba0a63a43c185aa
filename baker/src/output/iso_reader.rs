//! Lists the files of a raw Mode 2 disc image, whoever made it.

use std::collections::HashSet;

use greybox_console::disc::SECTOR_BYTES;

use super::iso::{DESCRIPTOR_SECTOR, FOLDER_FLAG, LABEL_AT, ROOT_RECORD_AT, SET_NAME_AT, STANDARD};
use super::sector::{DATA_AT, RAW_BYTES, SYNC};
use super::{License, license};
use crate::diagnostic::Diagnostic;

const NAME_AT: usize = 33;

/// The volume and the files of a raw disc image.
pub struct DiscListing<'a> {
    /// The volume's name.
    pub label: String,
    /// On a Greybox disc, the serial.
    pub set_name: String,
    /// The length of the whole image.
    pub sectors: usize,
    /// Whether its system area holds the licence text.
    pub has_license: bool,
    /// In order of their place on the disc.
    pub files: Vec<DiscFile>,
    image: &'a [u8],
}

/// A file in a [`DiscListing`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiscFile {
    /// With `/` between folders and without the version, as in `SCENES/TITLE.PAK`.
    pub path: String,
    /// The logical sector at which it starts.
    pub sector: usize,
    /// Its length as its directory record gives it.
    pub bytes: usize,
}

impl<'a> DiscListing<'a> {
    /// Whether `bytes` begin like a raw disc image.
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(&SYNC)
    }

    /// Fails unless `image` holds a whole ISO 9660 volume in raw Mode 2 sectors.
    pub fn read(image: &'a [u8]) -> Result<Self, Diagnostic> {
        let descriptor = data(image, DESCRIPTOR_SECTOR).filter(|data| data.starts_with(STANDARD));
        let descriptor = descriptor.ok_or_else(|| {
            Diagnostic::error("this is not a PlayStation disc image")
                .cure("it must hold ISO 9660 in raw Mode 2 sectors of 2,352 bytes")
        })?;
        let text = |at, width| String::from_utf8_lossy(&descriptor[at..][..width]).trim().into();
        let mut listing = Self {
            label: text(LABEL_AT, 32),
            set_name: text(SET_NAME_AT, 128),
            sectors: image.len() / RAW_BYTES,
            has_license: data(image, license::TEXT_SECTOR).is_some_and(License::is_text),
            files: Vec::new(),
            image,
        };
        listing.walk(&descriptor[ROOT_RECORD_AT..]).ok_or_else(|| {
            Diagnostic::error("the disc image is damaged or cut short").cure("bake it again")
        })?;
        listing.files.sort_by_key(|file| file.sector);
        Ok(listing)
    }

    /// Reads one of [`Self::files`], as 2,048 bytes of data from each sector.
    pub fn contents(&self, file: &DiscFile) -> Vec<u8> {
        let sectors = file.sector..file.sector + file.bytes.div_ceil(SECTOR_BYTES);
        let mut bytes = sectors.filter_map(|at| data(self.image, at)).collect::<Vec<_>>().concat();
        bytes.truncate(file.bytes);
        bytes
    }

    /// The executable that `SYSTEM.CNF` names.
    pub fn boot_file(&self) -> Option<&DiscFile> {
        let find = |path: &str| self.files.iter().find(|file| file.path.eq_ignore_ascii_case(path));
        let settings = self.contents(find("SYSTEM.CNF")?);
        let settings = String::from_utf8_lossy(&settings);
        let path = settings.split_once("cdrom:")?.1.split([';', '\r', '\n']).next()?;
        find(path.replace('\\', "/").trim_start_matches('/'))
    }

    fn walk(&mut self, root: &[u8]) -> Option<()> {
        let mut folders = vec![self.extent(String::new(), root)?];
        // A damaged image may have folders that hold each other.
        let mut visited = HashSet::new();
        while let Some(folder) = folders.pop() {
            for sector in folder.sector..folder.sector + folder.bytes.div_ceil(SECTOR_BYTES) {
                visited.insert(sector).then_some(())?;
                let mut rest = data(self.image, sector)?;
                while let Some(&length @ 1..) = rest.first() {
                    let record;
                    (record, rest) = rest.split_at_checked(length.into())?;
                    let name = record.get(NAME_AT..NAME_AT + usize::from(*record.get(32)?))?;
                    if matches!(name, [0 | 1]) {
                        continue;
                    }
                    let name = String::from_utf8_lossy(name);
                    let path = format!("{}{}", folder.path, name.split(';').next()?);
                    if record[25] & FOLDER_FLAG == 0 {
                        self.files.push(self.extent(path, record)?);
                    } else {
                        folders.push(self.extent(path + "/", record)?);
                    }
                }
            }
        }
        Some(())
    }

    fn extent(&self, path: String, record: &[u8]) -> Option<DiscFile> {
        let number = |at: usize| Some(u32::from_le_bytes(*record[at..].first_chunk()?) as usize);
        let (sector, bytes) = (number(2)?, number(10)?);
        let fits = sector.checked_add(bytes.div_ceil(SECTOR_BYTES))? <= self.sectors;
        fits.then_some(DiscFile { path, sector, bytes })
    }
}

fn data(image: &[u8], sector: usize) -> Option<&[u8]> {
    image.as_chunks::<RAW_BYTES>().0.get(sector).map(|raw| &raw[DATA_AT..][..SECTOR_BYTES])
}
