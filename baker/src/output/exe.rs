//! The PS-EXE format: a 2 KiB header, then one block that is loaded into RAM as it is.

use std::ops::Range;

use crate::document::Region;
use crate::link::Resident;

const MAGIC: &[u8] = b"PS-X EXE";
/// The header's size, and the unit of the block's.
const BLOCK_BYTES: usize = 2048;
const INITIAL_STACK: u32 = 0x801F_FFF0;

const ENTRY_AT: usize = 0x10;
const ADDRESS_AT: usize = 0x18;
const SIZE_AT: usize = 0x1C;
const STACK_AT: usize = 0x30;
/// No BIOS reads the text here, but DuckStation takes the region from it.
const REGION_AT: usize = 0x4C;
/// Loaders ignore the end of the header. Ours says there where in the file the payload starts.
const PAYLOAD_AT: usize = BLOCK_BYTES - 4;

/// A linked console program, as it lies in RAM.
#[derive(Clone, Debug)]
pub struct Program {
    entry: u32,
    image: Vec<u8>,
    arena: Range<u32>,
    region: Option<Region>,
}

impl Program {
    /// For no region in particular.
    pub fn new(resident: &Resident) -> Self {
        let (entry, image) = (resident.entry, resident.image.clone());
        Self { entry, image, arena: resident.arena(), region: None }
    }

    /// Makes its executables name this region.
    pub fn for_region(self, region: Region) -> Self {
        Self { region: Some(region), ..self }
    }

    /// The RAM that the program leaves for scenes.
    pub fn arena_bytes(&self) -> usize {
        self.arena.len()
    }

    /// A PS-EXE that also loads `payload` at the start of the arena, if it fits there.
    pub fn exe_with(&self, payload: &[u8]) -> Option<Vec<u8>> {
        let arena = Some(&self.arena).filter(|arena| payload.len() <= arena.len())?;
        let mut image = self.image.clone();
        image.resize((arena.start - Resident::ADDRESS) as usize, 0);
        let payload_offset = ExeHeader::BYTES + image.len();
        image.extend(payload);
        Some(self.wrap(image, payload_offset))
    }

    fn wrap(&self, mut image: Vec<u8>, payload_offset: usize) -> Vec<u8> {
        image.resize(image.len().next_multiple_of(BLOCK_BYTES), 0);
        let mut exe = vec![0; BLOCK_BYTES];
        exe[..MAGIC.len()].copy_from_slice(MAGIC);
        for (at, word) in [
            (ENTRY_AT, self.entry),
            (ADDRESS_AT, Resident::ADDRESS),
            (SIZE_AT, image.len() as u32),
            (STACK_AT, INITIAL_STACK),
            (PAYLOAD_AT, payload_offset as u32),
        ] {
            exe[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        if let Some(text) = self.region.map(region_text) {
            exe[REGION_AT..][..text.len()].copy_from_slice(text.as_bytes());
        }
        exe.extend(image);
        exe
    }
}

/// Readers compare the whole text, so it cannot be worded otherwise.
fn region_text(region: Region) -> &'static str {
    match region {
        Region::NtscU => "Sony Computer Entertainment Inc. for North America area",
        Region::NtscJ => "Sony Computer Entertainment Inc. for Japan area",
        Region::Pal => "Sony Computer Entertainment Inc. for Europe area",
    }
}

/// What a PS-EXE says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExeHeader {
    /// The address of the first instruction to run.
    pub entry: u32,
    /// Where in RAM the rest of the file is loaded.
    pub address: u32,
    /// How much is loaded.
    pub bytes: u32,
    /// Where in the file a Greybox game's catalog starts. Other programs have none.
    pub payload_offset: Option<usize>,
}

impl ExeHeader {
    /// The header's size, and so where the loaded block starts in the file.
    pub const BYTES: usize = BLOCK_BYTES;

    /// `None` unless `exe` starts with a whole PS-EXE header.
    pub fn read(exe: &[u8]) -> Option<Self> {
        let header = exe.get(..Self::BYTES).filter(|header| header.starts_with(MAGIC))?;
        let word = |at: usize| u32::from_le(bytemuck::pod_read_unaligned(&header[at..at + 4]));
        Some(Self {
            entry: word(ENTRY_AT),
            address: word(ADDRESS_AT),
            bytes: word(SIZE_AT),
            payload_offset: Some(word(PAYLOAD_AT) as usize).filter(|&offset| offset > 0),
        })
    }
}
