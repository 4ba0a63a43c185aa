//! Finds files in an ISO 9660 file system.

use crate::Error;
use greybox_hal::cd::{self, SECTOR_BYTES, SECTOR_WORDS};

const VOLUME_DESCRIPTOR_SECTOR: u32 = 16;
const PRIMARY_VOLUME: &[u8] = b"\x01CD001";
const ROOT_RECORD_OFFSET: usize = 156;
const NAME_LENGTH_OFFSET: usize = 32;

pub(crate) struct Sector([u32; SECTOR_WORDS]);

impl Sector {
    pub(crate) fn new() -> Self {
        Self([0; SECTOR_WORDS])
    }

    fn read(&mut self, sector: u32) -> Result<&[u8], Error> {
        cd::read(sector, &mut self.0)?;
        Ok(bytemuck::cast_slice(&self.0))
    }
}

/// A file or a directory.
#[derive(Clone, Copy)]
pub(crate) struct File {
    pub sector: u32,
    pub bytes: u32,
}

pub(crate) fn root() -> Result<File, Error> {
    let mut sector = Sector::new();
    let volume = sector.read(VOLUME_DESCRIPTOR_SECTOR)?;
    let record = parse_record(&volume[ROOT_RECORD_OFFSET..]);
    record.filter(|_| volume.starts_with(PRIMARY_VOLUME)).map(|it| it.0).ok_or(Error::NotIso9660)
}

/// The little-endian word at `offset`.
pub(crate) fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
}

/// A directory record's file, its name without the version, and the records after it.
fn parse_record(records: &[u8]) -> Option<(File, &[u8], &[u8])> {
    let (record, rest) = records.split_at_checked(usize::from(*records.first()?))?;
    let (&length, name) = record.get(NAME_LENGTH_OFFSET..)?.split_first()?;
    let name = name.get(..usize::from(length))?.split(|&byte| byte == b';').next()?;
    Some((File { sector: word(record, 2)?, bytes: word(record, 10)? }, name, rest))
}

impl File {
    /// The file's bytes, as far as they lie in its first sector.
    pub(crate) fn read_start(self, sector: &mut Sector) -> Result<&[u8], Error> {
        Ok(&sector.read(self.sector)?[..SECTOR_BYTES.min(self.bytes as usize)])
    }

    /// Follows a path, with backslashes, from this directory.
    pub(crate) fn find(self, path: &[u8]) -> Result<Option<Self>, Error> {
        let mut file = self;
        for name in path.split(|&byte| byte == b'\\') {
            let Some(child) = file.child(name)? else { return Ok(None) };
            file = child;
        }
        Ok(Some(file))
    }

    fn child(self, wanted: &[u8]) -> Result<Option<Self>, Error> {
        let mut sector = Sector::new();
        for index in 0..self.bytes.div_ceil(SECTOR_BYTES as u32) {
            let mut records = sector.read(self.sector.saturating_add(index))?;
            while let Some((file, name, rest)) = parse_record(records) {
                if name.eq_ignore_ascii_case(wanted) {
                    return Ok(Some(file));
                }
                records = rest;
            }
        }
        Ok(None)
    }
}
