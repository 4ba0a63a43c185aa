//! BMP's alpha, colour profile and palette.

use image::{GrayImage, ImageFormat, Rgba};

use super::color::Space;
use super::{Alpha, Claims, Indexed, field};

const PIXELS_OFFSET_AT: usize = 10;
/// The header starts with its own length, which tells its version.
const HEADER_AT: usize = 14;
const OS2_HEADER_BYTES: usize = 12;
const V5_HEADER_BYTES: usize = 124;

// From the start of the header.
const OS2_BITS_AT: usize = 10;
const BITS_AT: usize = 14;
const COLORS_AT: usize = 32;
const SPACE_AT: usize = 56;
const PROFILE_OFFSET_AT: usize = 112;
const PROFILE_BYTES_AT: usize = 116;

pub(super) fn describe(bytes: &[u8], claims: &mut Claims) {
    // The decoder gives alpha only where a mask names it, and some writers always name it.
    claims.alpha = Alpha::UnlessAllClear;
    if let Some(profile) = bytes.get(HEADER_AT..).and_then(embedded_profile) {
        claims.space = Space::Profile(profile.to_vec());
    }
}

fn embedded_profile(header: &[u8]) -> Option<&[u8]> {
    if field(header, 0, 4)? != V5_HEADER_BYTES || header.get(SPACE_AT..SPACE_AT + 4)? != b"DEBM" {
        return None;
    }
    header.get(field(header, PROFILE_OFFSET_AT, 4)?..)?.get(..field(header, PROFILE_BYTES_AT, 4)?)
}

pub(super) fn indexed(bytes: &[u8]) -> Option<Indexed> {
    let header = bytes.get(HEADER_AT..)?;
    let header_bytes = field(header, 0, 4)?;
    let (bits, stated, entry_bytes) = match header_bytes {
        OS2_HEADER_BYTES => (field(header, OS2_BITS_AT, 2)?, 0, 3),
        _ => (field(header, BITS_AT, 2)?, field(header, COLORS_AT, 4)?, 4),
    };
    if bits > 8 {
        return None;
    }
    let count = if stated == 0 { 1 << bits } else { stated };
    // The decoder gives only colours, so it gets a copy in which each entry's red is its index.
    let (mut copy, mut palette) = (bytes.to_vec(), Vec::new());
    let table = copy.get_mut(HEADER_AT + header_bytes..field(bytes, PIXELS_OFFSET_AT, 4)?)?;
    for (entry, index) in table.chunks_exact_mut(entry_bytes).take(count).zip(0..=u8::MAX) {
        palette.push(Rgba([entry[2], entry[1], entry[0], 255]));
        entry[..3].copy_from_slice(&[u8::MAX, 0, index]);
    }
    let marked = image::load_from_memory_with_format(&copy, ImageFormat::Bmp).ok()?.into_rgb8();
    // A pixel that has no entry comes out black.
    let indices = marked.pixels().map(|it| (it[2] > 0).then_some(it[0])).collect::<Option<_>>()?;
    let indices = GrayImage::from_raw(marked.width(), marked.height(), indices)?;
    Some(Indexed { palette, indices })
}
