//! TGA's alpha and palette.
//!
//! The decoder refuses a count of attribute bits that does not suit the depth, which many writers
//! leave. It gives neither indices nor the top bit of a 16-bit pixel, unless it takes them for greys.

use std::io::Read;

use image::codecs::tga::TgaDecoder;
use image::{DynamicImage, ImageResult, Rgba};

use super::{Alpha, Claims, Indexed, field, within_limits};

const HEADER_BYTES: usize = 18;
const HAS_MAP_AT: usize = 1;
const KIND_AT: usize = 2;
const FIRST_ENTRY_AT: usize = 3;
const ENTRIES_AT: usize = 5;
const ENTRY_BITS_AT: usize = 7;
const PIXEL_BITS_AT: usize = 16;
const DESCRIPTOR_AT: usize = 17;
const ATTRIBUTE_BITS: u8 = 0xF;

const MAPPED: u8 = 1;
const TRUE_COLOR: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;

const SIGNATURE: &[u8] = b"TRUEVISION-XFILE.\0";
const FOOTER_BYTES: usize = 26;
/// In the extension area.
const ATTRIBUTES_TYPE_AT: usize = 494;

#[derive(Clone, Copy)]
struct File<'f> {
    header: [u8; HEADER_BYTES],
    body: &'f [u8],
}

impl<'f> File<'f> {
    fn new(bytes: &'f [u8]) -> Option<Self> {
        bytes.split_first_chunk().map(|(&header, body)| Self { header, body })
    }

    fn kind(self) -> u8 {
        self.header[KIND_AT] & !RUN_LENGTH
    }

    fn color_bits(self) -> u8 {
        self.header[if self.kind() == MAPPED { ENTRY_BITS_AT } else { PIXEL_BITS_AT }]
    }

    fn decode_as(mut self, kind: u8) -> ImageResult<DynamicImage> {
        self.header[KIND_AT] = self.header[KIND_AT] & RUN_LENGTH | kind;
        let has_alpha_byte = self.color_bits() == if kind == GREY { 16 } else { 32 };
        self.header[DESCRIPTOR_AT] &= !ATTRIBUTE_BITS;
        self.header[DESCRIPTOR_AT] |= if has_alpha_byte { 8 } else { 0 };
        within_limits(TgaDecoder::new(self.header.chain(self.body))?)
    }

    /// What the extension area says of the attribute bits, if the file has one.
    fn attributes_type(self) -> Option<u8> {
        let footer = self.body.last_chunk::<FOOTER_BYTES>().filter(|it| it.ends_with(SIGNATURE))?;
        let area = self.body.get(field(footer, 0, 4)?.checked_sub(HEADER_BYTES)?..)?;
        area.get(ATTRIBUTES_TYPE_AT).copied()
    }

    fn alpha(self) -> Alpha {
        let bits = self.header[DESCRIPTOR_AT] & ATTRIBUTE_BITS;
        match self.attributes_type() {
            Some(0..=2) => Alpha::Unused,
            Some(3) => Alpha::Straight,
            Some(4) => Alpha::Premultiplied,
            _ if bits == 0 && self.kind() != GREY && self.color_bits() < 32 => Alpha::Unused,
            // Writers with alpha may state no bits, and writers without it may state 1 or 8.
            _ => Alpha::UnlessAllClear,
        }
    }
}

/// The header is plausible.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    File::new(bytes).is_some_and(|file| {
        matches!((file.kind(), file.header[HAS_MAP_AT]), (MAPPED, 1) | (TRUE_COLOR | GREY, 0 | 1))
            && matches!(file.header[PIXEL_BITS_AT], 8 | 15 | 16 | 24 | 32)
    })
}

pub(super) fn open(bytes: &[u8]) -> ImageResult<(DynamicImage, Claims)> {
    let file = File::new(bytes).ok_or(std::io::Error::from(std::io::ErrorKind::UnexpectedEof))?;
    let (mut image, alpha) = (file.decode_as(file.kind())?, file.alpha());
    if file.kind() == TRUE_COLOR && file.color_bits() == 16 && alpha != Alpha::Unused {
        let (mut pixels, halves) = (image.into_rgba8(), file.decode_as(GREY)?.into_luma_alpha8());
        for (pixel, halves) in pixels.pixels_mut().zip(halves.pixels()) {
            pixel[3] = (halves[1] >> 7) * u8::MAX;
        }
        image = pixels.into();
    }
    Ok((image, Claims { alpha, ..Claims::default() }))
}

pub(super) fn indexed(bytes: &[u8]) -> Option<Indexed> {
    let file =
        File::new(bytes).filter(|it| it.kind() == MAPPED && it.header[PIXEL_BITS_AT] == 8)?;
    let color = |entry: &[u8]| match *entry {
        [blue, green, red, alpha] => Some(Rgba([red, green, blue, alpha])),
        [blue, green, red] => Some(Rgba([red, green, blue, 255])),
        _ => {
            let word = field(entry, 0, 2)?;
            let [red, green, blue] = [10, 5, 0].map(|shift| ((word >> shift & 31) * 255 + 15) / 31);
            Some(Rgba([red as u8, green as u8, blue as u8, 255]))
        }
    };
    // The image's own name comes first.
    let entries = file.body.get(usize::from(file.header[0])..)?;
    let entries = entries.chunks_exact(usize::from(file.color_bits()).div_ceil(8));
    let unstated = std::iter::repeat_n(Some(Rgba([0; 4])), field(bytes, FIRST_ENTRY_AT, 2)?);
    let palette = unstated.chain(entries.take(field(bytes, ENTRIES_AT, 2)?).map(color)).take(256);
    let indices = file.decode_as(GREY).ok()?.into_luma8();
    Some(Indexed { palette: palette.collect::<Option<_>>()?, indices })
}
