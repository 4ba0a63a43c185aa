//! GIF's animation and palette.

use gif::DecodeOptions;
use image::{GrayImage, Luma, imageops};

use super::{Claims, Indexed, opaque_palette};

pub(super) fn describe(bytes: &[u8], claims: &mut Claims) {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    let Ok(mut decoder) = options.read_info(bytes) else { return };
    if (0..2).all(|_| matches!(decoder.read_next_frame(), Ok(Some(_)))) {
        claims.leave_out_frames();
    }
}

/// Of the first frame.
pub(super) fn indexed(bytes: &[u8]) -> Option<Indexed> {
    let mut decoder = DecodeOptions::new().read_info(bytes).ok()?;
    let frame = decoder.read_next_frame().ok()??.clone();
    let mut palette = opaque_palette(frame.palette.as_deref().or(decoder.global_palette())?);
    if let Some(entry) = frame.transparent.and_then(|index| palette.get_mut(usize::from(index))) {
        entry[3] = 0;
    }
    // Around a smaller frame the image is clear, for which the palette needs an entry.
    let size = [decoder.width(), decoder.height()];
    let is_whole = [frame.left, frame.top] == [0, 0] && [frame.width, frame.height] == size;
    let around = if is_whole { 0 } else { frame.transparent? };
    let mut indices = GrayImage::from_pixel(size[0].into(), size[1].into(), Luma([around]));
    let part = GrayImage::from_raw(frame.width.into(), frame.height.into(), frame.buffer.into())?;
    imageops::replace(&mut indices, &part, frame.left.into(), frame.top.into());
    Some(Indexed { palette, indices })
}
