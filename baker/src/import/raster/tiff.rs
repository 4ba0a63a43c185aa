//! TIFF's alpha, pages and inks.

use std::io::Cursor;

use image::error::{UnsupportedError, UnsupportedErrorKind};
use image::{ImageError, ImageFormat, ImageResult, RgbaImage};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::color::Space;
use super::{Alpha, Claims};

const ASSOCIATED_ALPHA: u16 = 1;
/// In a page's kind: a thumbnail, or a smaller level of a texture.
const REDUCED: u32 = 1;

pub(super) fn describe(bytes: &[u8], claims: &mut Claims) -> ImageResult<()> {
    let Ok(mut decoder) = Decoder::new(Cursor::new(bytes)) else { return Ok(()) };
    // They are whole numbers unless the tag says otherwise, and `image` takes them for floats.
    if matches!(decoder.colortype(), Ok(ColorType::RGB(32) | ColorType::RGBA(32)))
        && matches!(decoder.find_tag(Tag::SampleFormat), Ok(None))
    {
        let kind = UnsupportedErrorKind::GenericFeature("its samples are 32-bit integers".into());
        let error = UnsupportedError::from_format_and_kind(ImageFormat::Tiff.into(), kind);
        return Err(ImageError::Unsupported(error));
    }
    if let Ok(profile) = decoder.get_tag_u8_vec(Tag::IccProfile) {
        claims.space = Space::Profile(profile);
    }
    let extra_samples = decoder.find_tag_unsigned_vec(Tag::ExtraSamples).ok().flatten();
    if extra_samples.is_some_and(|kinds| kinds.first() == Some(&ASSOCIATED_ALPHA)) {
        claims.alpha = Alpha::Premultiplied;
    }
    if decoder.more_images() && decoder.next_image().is_ok() {
        let kind: u32 = decoder.find_tag_unsigned(Tag::NewSubfileType).ok().flatten().unwrap_or(0);
        if kind & REDUCED == 0 {
            let problem = "has several pages or layers, and only the first is used";
            claims.left_out.push((problem.into(), "flatten it, or save each as a file of its own"));
        }
    }
    Ok(())
}

/// Cyan, magenta, yellow and black, if the file has those.
pub(super) fn inks(bytes: &[u8]) -> Option<RgbaImage> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?;
    let samples = match (decoder.colortype().ok()?, decoder.read_image().ok()?) {
        (ColorType::CMYK(8), DecodingResult::U8(samples)) => samples,
        (ColorType::CMYK(16), DecodingResult::U16(samples)) => {
            samples.into_iter().map(|sample| (sample >> 8) as u8).collect()
        }
        _ => return None,
    };
    let (width, height) = decoder.dimensions().ok()?;
    RgbaImage::from_raw(width, height, samples)
}
