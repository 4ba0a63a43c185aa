//! The two halves of a file, each of which can hold a save.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use greybox_pack::save::{FRAME_BYTES, Frame, ICON_FRAMES, bank_frames, capacity};

use super::card::{Bus, Card};
use super::directory::File;
use super::{Refusal, Result};

const MAGIC: [u8; 4] = *b"GBXS";
/// Of the bank and of the values in it.
const FORMAT: u16 = 1;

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

    fn read(frame: &Frame) -> Option<Self> {
        let header: Self = pod_read_unaligned(&frame[..size_of::<Self>()]);
        (header.magic == MAGIC && header.checksum == header.own_checksum()).then_some(header)
    }
}

/// A whole save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub bytes: usize,
    /// The game's version when it was written.
    pub version: u16,
    bank: usize,
    sequence: u32,
}

/// Where on the card a bank's frame is. The header is its frame 0.
fn place(file: &File, bank: usize, index: usize) -> u16 {
    file.frame(1 + ICON_FRAMES + bank * bank_frames(file.blocks().len()) + index)
}

/// Copies the newest whole save into `buffer`, if that has room.
pub async fn newest(card: &mut Card<impl Bus>, file: &File, buffer: &mut [u8]) -> Result<Found> {
    let mut headers = [None; 2];
    for (bank, header) in headers.iter_mut().enumerate() {
        *header = Header::read(card.read(place(file, bank, 0)).await?);
    }
    let [first, second] = headers.map(|header| header.map(|it| it.sequence));
    for bank in if second > first { [1, 0] } else { [0, 1] } {
        let Some(header) = headers[bank] else { continue };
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
            return Ok(Found { bytes, version: header.version, bank, sequence: header.sequence });
        }
    }
    Err(Refusal::Damaged)
}

/// Writes a save that follows `newest`, and spares that one's bank.
pub async fn write(
    card: &mut Card<impl Bus>,
    file: &File,
    newest: Option<Found>,
    version: u16,
    data: &[u8],
) -> Result<()> {
    let (bank, sequence) = newest.map_or((0, 0), |it| (1 - it.bank, it.sequence.wrapping_add(1)));
    if newest.is_none() {
        // A deleted save may still lie there, and would pass for the newer one.
        card.write(place(file, 1, 0), &padded(&[])).await?;
    }
    let mut data_checksum = 0;
    for (index, part) in data.chunks(FRAME_BYTES).enumerate() {
        data_checksum = crc(data_checksum, part);
        card.write(place(file, bank, 1 + index), &padded(part)).await?;
    }
    let bytes = data.len() as u32;
    let header = Header {
        magic: MAGIC,
        format: FORMAT,
        version,
        sequence,
        bytes,
        data_checksum,
        checksum: 0,
    };
    let header = Header { checksum: header.own_checksum(), ..header };
    card.write(place(file, bank, 0), &padded(bytes_of(&header))).await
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
