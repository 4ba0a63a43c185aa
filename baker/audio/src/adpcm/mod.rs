//! The ADPCM that the SPU and the CD drive share: blocks of 28 four-bit samples, each block with
//! its own scale and prediction filter.

mod encode;

pub(crate) use encode::{Effort, Encoder};

pub(crate) const BLOCK_SAMPLES: usize = 28;
/// The weights of the last sample and the one before, in 64ths. XA has only the first four.
const FILTERS: [[i32; 2]; 5] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]];
const LARGEST_SCALE: u8 = 12;

#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    filter: u8,
    /// Each code counts in steps of two to this power.
    scale: u8,
    /// From −8 to 7, or from −128 to 127 in 8-bit XA.
    pub codes: [i8; BLOCK_SAMPLES],
}

impl Block {
    /// `bits` is the width of a code.
    pub(crate) fn new(header: u8, bits: u8, codes: [i8; BLOCK_SAMPLES]) -> Self {
        // The hardware takes the reserved shifts for 9.
        let shift = if header & 15 > LARGEST_SCALE { 9 } else { header & 15 };
        let filter = if usize::from(header >> 4) < FILTERS.len() { header >> 4 } else { 0 };
        Self { filter, scale: (16 - bits).saturating_sub(shift), codes }
    }

    pub(crate) fn header(&self) -> u8 {
        self.filter << 4 | (LARGEST_SCALE - self.scale)
    }
}

/// The last two samples that were decoded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct History {
    last: i32,
    before: i32,
}

impl History {
    /// Each term is rounded down on its own, as in Mednafen and DuckStation.
    fn predict(self, filter: u8) -> i32 {
        let [first, second] = FILTERS[usize::from(filter)];
        ((self.last * first) >> 6) + ((self.before * second) >> 6)
    }

    fn then(self, sample: i32) -> Self {
        Self { last: sample.clamp(i16::MIN.into(), i16::MAX.into()), before: self.last }
    }

    pub(crate) fn decode(&mut self, block: &Block) -> [i16; BLOCK_SAMPLES] {
        block.codes.map(|code| {
            *self = self.then(self.predict(block.filter) + (i32::from(code) << block.scale));
            self.last as i16
        })
    }
}

/// The signed value of the low or the high half of a byte.
pub(crate) fn nibble(byte: u8, high: bool) -> i8 {
    (if high { byte } else { byte << 4 }) as i8 >> 4
}

pub(crate) fn pair(low: i8, high: i8) -> u8 {
    low as u8 & 15 | (high as u8) << 4
}
