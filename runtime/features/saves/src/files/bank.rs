//! The two halves of a file, each of which can hold a save.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use greybox_console::card::{FRAME_BYTES, Frame};

use super::card::{Bus, Card};
use super::directory::File;
use super::{Refusal, Result};
use crate::records::{ICON_FRAMES, bank_frames, capacity};

const MAGIC: [u8; 4] = *b"GBXS";
/// Of the bank and of the values in it.
const FORMAT: u16 = 1;
/// The length in the header of a bank that has not yet held a save.
const UNUSED: u32 = u32::MAX;
/// The unused bank has the number before, which is not 0, so that a wiped header is told from it.
const FIRST_SEQUENCE: u32 = 2;

/// The start of a bank's first frame. Every format will have it, so that older games can tell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    format: u16,
    version: u16,
    /// One more than that of the save before.
    sequence: u32,
    bytes: u32,
    data_checksum: u32,
    /// Of the fields above.
    checksum: u32,
}

impl Header {
    fn own_checksum(&self) -> u32 {
        crc(0, &bytes_of(self)[..core::mem::offset_of!(Self, checksum)])
    }

    fn of(frame: &Frame) -> Self {
        pod_read_unaligned(&frame[..size_of::<Self>()])
    }

    #[inline(never)]
    fn is_sound(&self) -> bool {
        self.magic == MAGIC && self.checksum == self.own_checksum()
    }

    #[inline(never)]
    fn frame(version: u16, sequence: u32, bytes: u32, data_checksum: u32) -> Frame {
        let header = Self {
            magic: MAGIC,
            format: FORMAT,
            version,
            sequence,
            bytes,
            data_checksum,
            checksum: 0,
        };
        padded(bytes_of(&Self { checksum: header.own_checksum(), ..header }))
    }

    /// Whether this header, which may be damaged, is that of the save after number `sequence`.
    /// One that is too damaged to tell counts as such.
    #[inline(never)]
    fn follows(self, sequence: u32) -> bool {
        // A file that starts at 0 has zeros in the place of its second header.
        let (before, after) = (sequence.saturating_sub(1), sequence.wrapping_add(1));
        let is_sound_as = |sequence| Self { sequence, ..self }.is_sound();
        is_sound_as(after) || self.sequence != before && !is_sound_as(before)
    }
}

/// A whole save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// The length of its data.
    pub bytes: usize,
    /// The game's version when it was written.
    pub(crate) version: u16,
    /// A later save is damaged.
    pub is_older: bool,
    bank: usize,
    sequence: u32,
}

/// Where on the card a bank's frame is. The header is its frame 0.
fn place(file: &File, bank: usize, index: usize) -> u16 {
    file.frame(1 + ICON_FRAMES + bank * bank_frames(file.blocks().len()) + index)
}

/// Copies the newest whole save into `buffer`, if that has room.
pub(crate) async fn newest(
    card: &mut Card<impl Bus>,
    file: &File,
    buffer: &mut [u8],
) -> Result<Found> {
    let mut headers = [Header::zeroed(); 2];
    for (bank, header) in headers.iter_mut().enumerate() {
        *header = Header::of(card.read(place(file, bank, 0)).await?);
    }
    for bank in if headers[1].sequence > headers[0].sequence { [1, 0] } else { [0, 1] } {
        let header = headers[bank];
        if !header.is_sound() {
            continue;
        }
        let bytes = header.bytes as usize;
        if header.format > FORMAT {
            return Err(Refusal::Newer);
        }
        if bytes > capacity(file.blocks().len()) {
            continue;
        }
        let mut checksum = 0;
        for index in 0..bytes.div_ceil(FRAME_BYTES) {
            let start = index * FRAME_BYTES;
            let frame = card.read(place(file, bank, 1 + index)).await?;
            let part = &frame[..FRAME_BYTES.min(bytes - start)];
            checksum = crc(checksum, part);
            if let Some(room) = buffer.get_mut(start..start + part.len()) {
                room.copy_from_slice(part);
            }
        }
        if checksum == header.data_checksum {
            let Header { version, sequence, .. } = header;
            let is_older = headers[1 - bank].follows(sequence);
            return Ok(Found { bytes, version, is_older, bank, sequence });
        }
    }
    Err(Refusal::Damaged)
}

/// Writes a save that follows `newest`, and spares that one's bank.
pub(crate) async fn write(
    card: &mut Card<impl Bus>,
    file: &File,
    newest: Option<Found>,
    version: u16,
    data: &[u8],
) -> Result<()> {
    let (bank, sequence) =
        newest.map_or((0, FIRST_SEQUENCE), |it| (1 - it.bank, it.sequence.wrapping_add(1)));
    if newest.is_none() {
        // A deleted save may still lie there, and would pass for the newer one.
        card.write(place(file, 1, 0), &Header::frame(version, sequence - 1, UNUSED, 0)).await?;
    }
    let mut data_checksum = 0;
    for (index, part) in data.chunks(FRAME_BYTES).enumerate() {
        data_checksum = crc(data_checksum, part);
        card.write(place(file, bank, 1 + index), &padded(part)).await?;
    }
    let header = Header::frame(version, sequence, data.len() as u32, data_checksum);
    card.write(place(file, bank, 0), &header).await
}

#[inline(never)]
fn padded(bytes: &[u8]) -> Frame {
    let mut frame = [0; FRAME_BYTES];
    frame[..bytes.len()].copy_from_slice(bytes);
    frame
}

/// Continues the CRC-32 of zlib. A table would cost every scene a kibibyte.
#[inline(never)]
fn crc(so_far: u32, bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ (crc & 1).wrapping_neg() & 0xEDB8_8320;
    !bytes.iter().fold(!so_far, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
