//! Writes an ISO 9660 volume with CD-ROM XA records, in the shape that a PlayStation BIOS expects.

use greybox_console::disc::{FILE_NUMBER, SECTOR_BYTES};

use super::music::Music;
use super::sector::{Kind, Track};

pub(crate) const DESCRIPTOR_SECTOR: usize = 16;
pub(crate) const STANDARD: &[u8] = b"\x01CD001\x01";
pub(crate) const LABEL_AT: usize = 0x28;
pub(crate) const ROOT_RECORD_AT: usize = 0x9C;
pub(crate) const SET_NAME_AT: usize = 0xBE;
pub(crate) const FOLDER_FLAG: u8 = 2;

/// Two little-endian path tables and two big-endian ones, of a sector each.
const PATH_TABLE_SECTOR: usize = 18;
const ROOT_SECTOR: usize = 22;
/// Drives read ahead, and fail when they run into the lead-out.
const PADDING_SECTORS: usize = 150;
/// A track lasts at least four seconds.
const FEWEST_SECTORS: usize = 300;
/// Every date is the start of 2000, so that the same files give the same image.
const RECORD_DATE: [u8; 7] = [100, 1, 1, 0, 0, 0, 0];
const VOLUME_DATE: &[u8] = b"2000010100000000\0";
const NO_DATE: &[u8] = b"0000000000000000\0";

const MUSIC_FILE: &str = "MUSIC.XA;1";
const THIS_FOLDER: &str = "\0";
const PARENT_FOLDER: &str = "\x01";

pub(crate) struct File<'a> {
    /// Up to eight capitals, digits or underscores, a dot, and up to three more.
    pub name: String,
    pub bytes: &'a [u8],
}

/// A root folder with a few files and at most one folder.
pub(crate) struct Volume<'a> {
    pub label: String,
    pub set_name: String,
    /// The BIOS reads only the root folder's first sector.
    pub root_files: Vec<File<'a>>,
    /// Left out if it has no files.
    pub folder: &'a str,
    pub folder_files: Vec<File<'a>>,
    /// A file in the root folder, unless it is empty. It lies last, to keep the others close.
    pub music: &'a Music,
}

#[derive(Clone, Copy)]
struct Extent {
    sector: usize,
    bytes: usize,
}

pub(crate) struct Layout {
    folder: Extent,
    root_files: Vec<usize>,
    /// The first sector of each file in the folder.
    pub folder_files: Vec<usize>,
    pub music: usize,
    pub sectors: usize,
}

const ROOT: Extent = Extent { sector: ROOT_SECTOR, bytes: SECTOR_BYTES };

impl Volume<'_> {
    /// Where everything goes. It depends on the files' names and lengths alone.
    pub(crate) fn layout(&self) -> Layout {
        let unplaced = file_records(&self.folder_files, &vec![0; self.folder_files.len()]);
        let bytes = if unplaced.is_empty() { 0 } else { directory(ROOT, unplaced).len() };
        let mut next = ROOT_SECTOR + 1;
        let mut place = |bytes: usize| {
            let sector = next;
            next += bytes.div_ceil(SECTOR_BYTES);
            sector
        };
        let folder = Extent { sector: place(bytes), bytes };
        let root_files = self.root_files.iter().map(|file| place(file.bytes.len())).collect();
        let folder_files = self.folder_files.iter().map(|file| place(file.bytes.len())).collect();
        let music = place(self.music.sectors() * SECTOR_BYTES);
        let sectors = (next + PADDING_SECTORS).max(FEWEST_SECTORS);
        Layout { folder, root_files, folder_files, music, sectors }
    }

    /// Appends the volume to `track`, which holds the 16 sectors of the system area.
    pub(crate) fn write(&self, track: &mut Track) {
        let layout = self.layout();
        let has_folder = !self.folder_files.is_empty();
        let mut folders = vec![(THIS_FOLDER, ROOT_SECTOR)];
        folders.extend(has_folder.then_some((self.folder, layout.folder.sector)));
        let little = path_table(&folders, u32::to_le_bytes, u16::to_le_bytes);
        let big = path_table(&folders, u32::to_be_bytes, u16::to_be_bytes);

        track.push(Kind::EndOfRecord, &self.descriptor(layout.sectors, little.len()));
        track.push(Kind::EndOfFile, b"\xFFCD001\x01");
        for table in [&little, &little, &big, &big] {
            track.push_file(table);
        }
        let mut root = file_records(&self.root_files, &layout.root_files);
        root.extend(has_folder.then(|| Record::folder(self.folder, layout.folder)));
        let music = Extent { sector: layout.music, bytes: self.music.sectors() * SECTOR_BYTES };
        if music.bytes > 0 {
            root.push(Record { name: MUSIC_FILE.into(), extent: music, is_folder: false });
        }
        track.push(Kind::EndOfFile, &directory(ROOT, root));
        if has_folder {
            let records = file_records(&self.folder_files, &layout.folder_files);
            track.push_file(&directory(layout.folder, records));
        }
        for file in self.root_files.iter().chain(&self.folder_files) {
            track.push_file(file.bytes);
        }
        self.music.write(track);
        while track.sectors() < layout.sectors {
            track.push(Kind::Data, &[]);
        }
    }

    fn descriptor(&self, sectors: usize, path_table_bytes: usize) -> Vec<u8> {
        let text = |text: &str, width: usize| format!("{text:width$.width$}").into_bytes();
        let table = |index: usize| (PATH_TABLE_SECTOR + index) as u32;
        let mut sector = vec![0; SECTOR_BYTES];
        let mut put = |at: usize, bytes: &[u8]| sector[at..][..bytes.len()].copy_from_slice(bytes);
        put(0, STANDARD);
        put(0x08, &text("PLAYSTATION", 32));
        put(LABEL_AT, &text(&self.label, 32));
        put(0x50, &both_32(sectors));
        // One volume in the set, which is this one; then the block size.
        put(0x78, &[both_16(1), both_16(1), both_16(SECTOR_BYTES as u16)].concat());
        put(0x84, &both_32(path_table_bytes));
        put(0x8C, &[table(0).to_le_bytes(), table(1).to_le_bytes()].concat());
        put(0x94, &[table(2).to_be_bytes(), table(3).to_be_bytes()].concat());
        put(ROOT_RECORD_AT, &Record::folder(THIS_FOLDER, ROOT).encode(&[]));
        // The set, the publisher, the preparer, the application, and three unused file names.
        let names = [&self.set_name, "", "GREYBOX", "PLAYSTATION"].map(|name| text(name, 128));
        put(SET_NAME_AT, &[names.concat(), text("", 3 * 37)].concat());
        // Created, changed, expires, takes effect; then the file structure's version.
        put(0x32D, &[VOLUME_DATE, NO_DATE, NO_DATE, NO_DATE, &[1]].concat());
        put(0x400, b"CD-XA001");
        sector
    }
}

struct Record {
    name: String,
    extent: Extent,
    is_folder: bool,
}

impl Record {
    fn folder(name: &str, extent: Extent) -> Self {
        Self { name: name.into(), extent, is_folder: true }
    }

    /// Readable by all, and in Mode 2.
    fn xa_attributes(&self) -> [u8; 14] {
        let (high, file) = match self.name.as_str() {
            _ if self.is_folder => (0x8D, 0),
            // Interleaved, and in both forms.
            MUSIC_FILE => (0x3D, FILE_NUMBER),
            _ => (0x0D, 0),
        };
        [0, 0, 0, 0, high, 0x55, b'X', b'A', file, 0, 0, 0, 0, 0]
    }

    fn encode(&self, system_use: &[u8]) -> Vec<u8> {
        let mut record = vec![0, 0];
        record.extend(both_32(self.extent.sector));
        record.extend(both_32(self.extent.bytes));
        record.extend(RECORD_DATE);
        record.extend([if self.is_folder { FOLDER_FLAG } else { 0 }, 0, 0]);
        record.extend(both_16(1));
        record.push(self.name.len() as u8);
        record.extend(self.name.bytes());
        record.resize(record.len().next_multiple_of(2), 0);
        record.extend(system_use);
        record[0] = record.len() as u8;
        record
    }
}

fn file_records(files: &[File], sectors: &[usize]) -> Vec<Record> {
    let record = |(file, &sector): (&File, &usize)| Record {
        name: format!("{};1", file.name),
        extent: Extent { sector, bytes: file.bytes.len() },
        is_folder: false,
    };
    files.iter().zip(sectors).map(record).collect()
}

/// The whole sectors of the root folder, or of a folder in it.
fn directory(own: Extent, mut records: Vec<Record>) -> Vec<u8> {
    records.extend([Record::folder(THIS_FOLDER, own), Record::folder(PARENT_FOLDER, ROOT)]);
    records.sort_by(|a, b| a.name.cmp(&b.name));
    let mut bytes = Vec::new();
    for record in records.iter().map(|record| record.encode(&record.xa_attributes())) {
        // A record never straddles two sectors.
        if bytes.len() % SECTOR_BYTES + record.len() > SECTOR_BYTES {
            bytes.resize(bytes.len().next_multiple_of(SECTOR_BYTES), 0);
        }
        bytes.extend(record);
    }
    bytes.resize(bytes.len().next_multiple_of(SECTOR_BYTES), 0);
    bytes
}

fn path_table(
    folders: &[(&str, usize)],
    long: fn(u32) -> [u8; 4],
    short: fn(u16) -> [u8; 2],
) -> Vec<u8> {
    const ROOT_NUMBER: u16 = 1;
    let mut table = Vec::new();
    for &(name, sector) in folders {
        table.extend([name.len() as u8, 0]);
        table.extend(long(sector as u32));
        table.extend(short(ROOT_NUMBER));
        table.extend(name.bytes());
        table.resize(table.len().next_multiple_of(2), 0);
    }
    table
}

fn both_16(number: u16) -> Vec<u8> {
    [number.to_le_bytes(), number.to_be_bytes()].concat()
}

fn both_32(number: usize) -> Vec<u8> {
    [(number as u32).to_le_bytes(), (number as u32).to_be_bytes()].concat()
}
