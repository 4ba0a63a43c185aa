//! JPEG's inks, and its end.

use image::RgbaImage;
use memchr::memmem;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Claims;

const START_OF_SCAN: &[u8] = b"\xFF\xDA";
const END_OF_IMAGE: &[u8] = b"\xFF\xD9";

/// The decoder fills what is missing with grey, and says nothing.
pub(super) fn describe(bytes: &[u8], claims: &mut Claims) {
    // A thumbnail in a segment has markers of its own.
    let mut rest = &bytes[2..];
    while let [0xFF, 0xC0..=0xFE, high, low, ..] = *rest
        && !rest.starts_with(START_OF_SCAN)
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    if memmem::find(rest, END_OF_IMAGE).is_none() {
        claims
            .left_out
            .push(("is cut short, so some of it may be missing".into(), "save it again"));
    }
}

/// Cyan, magenta, yellow and black, if the file has those.
pub(super) fn inks(bytes: &[u8]) -> Option<RgbaImage> {
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let mut samples = decoder.decode().ok()?;
    decoder.input_colorspace().filter(|it| matches!(it, ColorSpace::CMYK | ColorSpace::YCCK))?;
    // Photoshop stores how much of the paper shows, and all other writers follow it.
    samples.iter_mut().for_each(|sample| *sample = u8::MAX - *sample);
    let (width, height) = decoder.dimensions()?;
    RgbaImage::from_raw(width as u32, height as u32, samples)
}
