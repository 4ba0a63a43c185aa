//! Raw Mode 2 sectors, as ECMA-130 and CD-ROM XA lay them out.

use std::collections::HashMap;
use std::ops::Range;

use crc::{CRC_32_CD_ROM_EDC, Crc};
use greybox_console::disc::SECTOR_BYTES;

pub(crate) const RAW_BYTES: usize = 2352;
pub(crate) const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
pub(crate) const DATA_AT: usize = 24;

const HEADER: Range<usize> = 12..16;
const SUBHEADER: Range<usize> = 16..DATA_AT;
const FORM_2_BYTES: usize = 2324;
const SECTORS_A_SECOND: usize = 75;
/// Logical sector 0 comes after the track's two-second pregap.
const PREGAP_SECTORS: usize = 2 * SECTORS_A_SECOND;

static EDC: Crc<u32, crc::Table<16>> = Crc::<u32, crc::Table<16>>::new(&CRC_32_CD_ROM_EDC);

/// The subheader's submode byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Data = 0x08,
    EndOfRecord = 0x09,
    EndOfFile = 0x89,
    /// More data, and no error correction.
    Form2 = 0x20,
    /// In Form 2, and in real time.
    Audio = 0x64,
    LastAudio = 0xE4,
}

#[derive(Clone, Copy)]
pub(crate) struct Subheader {
    pub file: u8,
    pub channel: u8,
    pub kind: Kind,
    pub coding: u8,
}

/// A data track being written, sector after sector.
#[derive(Default)]
pub(crate) struct Track {
    bytes: Vec<u8>,
    empties: HashMap<[u8; 4], [u8; RAW_BYTES]>,
}

impl Track {
    pub(crate) fn sectors(&self) -> usize {
        self.bytes.len() / RAW_BYTES
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Appends one sector, filled up with zeros.
    pub(crate) fn push(&mut self, kind: Kind, data: &[u8]) {
        self.push_with(Subheader { file: 0, channel: 0, kind, coding: 0 }, data);
    }

    pub(crate) fn push_with(
        &mut self,
        Subheader { file, channel, kind, coding }: Subheader,
        data: &[u8],
    ) {
        let form_2 = kind as u8 & Kind::Form2 as u8 != 0;
        let mut sector = [0; RAW_BYTES];
        sector[..SYNC.len()].copy_from_slice(&SYNC);
        sector[SUBHEADER].copy_from_slice([[file, channel, kind as u8, coding]; 2].as_flattened());
        let end = DATA_AT + if form_2 { FORM_2_BYTES } else { SECTOR_BYTES };
        sector[DATA_AT..end][..data.len()].copy_from_slice(data);
        // Most of a music file is padding, whose sectors differ only in their addresses.
        let empty = data.is_empty().then_some([file, channel, kind as u8, coding]);
        match empty.and_then(|subheader| self.empties.get(&subheader)) {
            Some(known) => sector = *known,
            None => seal(&mut sector, end, form_2),
        }
        if let Some(subheader) = empty {
            self.empties.entry(subheader).or_insert(sector);
        }
        let time = self.sectors() + PREGAP_SECTORS;
        let seconds = time / SECTORS_A_SECOND;
        let header = [bcd(seconds / 60), bcd(seconds % 60), bcd(time % SECTORS_A_SECOND), 2];
        sector[HEADER].copy_from_slice(&header);
        self.bytes.extend_from_slice(&sector);
    }

    /// Appends as many sectors as `file` needs.
    pub(crate) fn push_file(&mut self, file: &[u8]) {
        let mut chunks = file.chunks(SECTOR_BYTES).peekable();
        while let Some(chunk) = chunks.next() {
            self.push(if chunks.peek().is_some() { Kind::Data } else { Kind::EndOfFile }, chunk);
        }
    }
}

/// Adds the checksum of the data up to `end`, and Form 1's parity. In Mode 2 the parity treats the
/// header as zeros, so the header goes in afterwards.
fn seal(sector: &mut [u8], end: usize, form_2: bool) {
    let edc = EDC.checksum(&sector[SUBHEADER.start..end]);
    sector[end..end + 4].copy_from_slice(&edc.to_le_bytes());
    if !form_2 {
        add_parity(&mut sector[HEADER.start..]);
    }
}

fn bcd(number: usize) -> u8 {
    (number / 10 * 16 + number % 10) as u8
}

/// The bytes form a table of 43 columns of 16-bit words, whose two halves are coded apart.
/// P parity covers the columns and adds two rows; Q parity covers the diagonals, P included.
fn add_parity(table: &mut [u8]) {
    const ROW: usize = 2 * 43;
    const DATA_ROWS: usize = 24;
    const ROWS: usize = DATA_ROWS + 2;
    for column in 0..ROW {
        let [first, second] = parity((0..DATA_ROWS).map(|row| table[row * ROW + column]));
        table[DATA_ROWS * ROW + column] = first;
        table[(DATA_ROWS + 1) * ROW + column] = second;
    }
    for diagonal in 0..2 * ROWS {
        let start = diagonal / 2 * ROW + diagonal % 2;
        let bytes = (0..ROW / 2).map(|step| table[(start + step * (ROW + 2)) % (ROWS * ROW)]);
        let [first, second] = parity(bytes);
        table[ROWS * ROW + diagonal] = first;
        table[ROWS * ROW + 2 * ROWS + diagonal] = second;
    }
}

/// The two Reed-Solomon bytes that make the vector, as a polynomial, vanish at 1 and at 2.
fn parity(vector: impl Iterator<Item = u8>) -> [u8; 2] {
    static THIRDS: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < 256 {
            table[(double(byte as u8) ^ byte as u8) as usize] = byte as u8;
            byte += 1;
        }
        table
    };
    let (sum, weighted) =
        vector.fold((0, 0), |(sum, weighted), byte| (sum ^ byte, double(weighted ^ byte)));
    let first = THIRDS[usize::from(double(weighted) ^ sum)];
    [first, first ^ sum]
}

/// In the field whose polynomial is x⁸ + x⁴ + x³ + x² + 1.
const fn double(byte: u8) -> u8 {
    (byte << 1) ^ if byte & 0x80 == 0 { 0 } else { 0x1D }
}
