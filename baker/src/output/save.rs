//! The name, title and icon of the game's files on a memory card.

use crc::{CRC_32_ISO_HDLC, Crc};
use greybox_console::card::FRAME_BYTES;
use greybox_saves::records::{ICON_FRAMES, SaveSettings, TITLE};
use image::{Rgba, RgbaImage};

use super::SaveTitle;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::{Region, Settings};
use crate::import::Importer;
use crate::texture::{self, Depth};

const ICON_SIDE: u32 = 16;
const ICON_KIND_AT: usize = 2;
/// Plus the number of frames.
const ICON_KIND: u8 = 0x10;
const PALETTE_AT: usize = 0x60;

/// `serial` is the disc's, as in `SLUS-00000`.
pub(crate) fn describe(
    settings: &Settings,
    serial: &str,
    diagnostics: &mut Diagnostics,
) -> SaveSettings {
    let region = match settings.region {
        Region::NtscU => "BA",
        Region::NtscJ => "BI",
        Region::Pal => "BE",
    };
    // Games without a serial of their own must not take each other's saves for theirs.
    let own = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(settings.name.as_bytes()) % 100_000;
    let code = if settings.serial.is_some() { serial.into() } else { format!("GBOX-{own:05}") };
    let mut prefix = [0; 12];
    prefix.iter_mut().zip(region.bytes().chain(code.bytes())).for_each(|(to, from)| *to = from);

    let (icon, frames) = icon(settings, diagnostics).unwrap_or_else(|| (grey_box(), 1));
    let size = [ICON_SIDE * frames as u32, ICON_SIDE].into();
    let icon = texture::whole(&icon, size, Some(Depth::Four));
    let mut cover = [[0; FRAME_BYTES]; 1 + ICON_FRAMES];
    let title = diagnostics.take(SaveTitle::of(settings).encoded()).unwrap_or_default();
    let [first, pictures @ ..] = &mut cover;
    first[..2].copy_from_slice(b"SC");
    first[ICON_KIND_AT] = ICON_KIND + frames as u8;
    first[TITLE].iter_mut().zip(title.as_flattened()).for_each(|(to, from)| *to = *from);
    first[PALETTE_AT..].copy_from_slice(bytemuck::cast_slice(&icon.palette));
    let row_bytes = FRAME_BYTES / ICON_SIDE as usize;
    for (index, row) in bytemuck::cast_slice(&icon.words).chunks(row_bytes).enumerate() {
        pictures[index % frames][index / frames * row_bytes..][..row_bytes].copy_from_slice(row);
    }
    let (blocks, version) = (settings.save.blocks as u16, settings.save.version as u16);
    SaveSettings { prefix, blocks, version, cover }
}

/// The project's icon, and how many frames it has.
fn icon(settings: &Settings, diagnostics: &mut Diagnostics) -> Option<(RgbaImage, usize)> {
    let path = settings.save.icon.as_ref()?;
    let picture = Importer::default().pixels(&path.0, diagnostics)?;
    let (width, height) = picture.dimensions();
    let frames = (1..=ICON_FRAMES).find(|&frames| width == frames as u32 * height);
    let problem = Diagnostic::error(format!("an icon cannot be {width}x{height}"))
        .at(&path.span)
        .cure("use a square, or two or three squares in a row");
    diagnostics.take(frames.ok_or(problem)).map(|frames| (picture, frames))
}

/// A cube seen from a corner.
fn grey_box() -> RgbaImage {
    RgbaImage::from_fn(ICON_SIDE, ICON_SIDE, |x, y| {
        let (across, down) = (x as f32 - 7.5, y as f32 - 7.5);
        let slope = across.abs() / 2.0;
        let grey = match () {
            () if across.abs() > 7.0 || down.abs() + slope > 8.0 => return Rgba([0; 4]),
            () if down + slope < 0.0 => 216,
            () if across < 0.0 => 152,
            () => 96,
        };
        Rgba([grey, grey, grey, 255])
    })
}
