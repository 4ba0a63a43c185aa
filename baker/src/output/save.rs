//! The name, title and icon of the game's files on a memory card.

use crc::{CRC_32_ISO_HDLC, Crc};
use greybox_pack::save::{FRAME_BYTES, ICON_FRAMES, SaveSettings, TITLE, shift_jis};
use image::{Rgba, RgbaImage};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::Importer;
use crate::load::{Region, Settings};
use crate::texture::{self, Depth};

const ICON_SIDE: u32 = 16;
const ICON_KIND_AT: usize = 2;
/// Plus the number of frames.
const ICON_KIND: u8 = 0x10;
const BLOCKS_AT: usize = 3;
const PALETTE_AT: usize = 0x60;

/// ASCII's punctuation, and the second byte of each one's full-width form. The first is 0x81.
const MARKS: (&str, &[u8]) = (
    r##"!"#$%&'()*+,./:;<=>?@[\]^`{|}~"##,
    b"\x49\x68\x94\x90\x93\x95\x66\x69\x6A\x96\x7B\x43\x44\x5E\x46\x47\x83\x81\x84\x48\x97\x6D\x5F\x6E\x4F\x4D\x6F\x62\x70\x60",
);

/// `serial` is the disc's, as in `SLUS-00000`.
pub fn describe(settings: &Settings, serial: &str, diagnostics: &mut Diagnostics) -> SaveSettings {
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
    let title = title(settings, diagnostics);
    let [first, pictures @ ..] = &mut cover;
    first[..2].copy_from_slice(b"SC");
    first[ICON_KIND_AT] = ICON_KIND + frames as u8;
    first[BLOCKS_AT] = settings.save.blocks as u8;
    first[TITLE].iter_mut().zip(title.as_flattened()).for_each(|(to, from)| *to = *from);
    first[PALETTE_AT..].copy_from_slice(bytemuck::cast_slice(&icon.palette));
    let row_bytes = FRAME_BYTES / ICON_SIDE as usize;
    for (index, row) in bytemuck::cast_slice(&icon.words).chunks(row_bytes).enumerate() {
        pictures[index % frames][index / frames * row_bytes..][..row_bytes].copy_from_slice(row);
    }
    let (blocks, version) = (settings.save.blocks as u16, settings.save.version as u16);
    SaveSettings { prefix, blocks, version, cover }
}

/// A title of the save's own must be right. The game's is cut and patched to fit.
fn title(settings: &Settings, diagnostics: &mut Diagnostics) -> Vec<[u8; 2]> {
    let Some(title) = &settings.save.title else {
        let title = settings.title.as_ref().map_or(&settings.name, |title| &title.value);
        return title.chars().filter_map(|it| full_width(it).or(full_width('?'))).collect();
    };
    let mut refuse = |message: String| {
        let cure = format!("use at most {} ASCII characters or kana", TITLE.len() / 2);
        diagnostics.push(Diagnostic::error(message).at(&title.span).cure(cure));
    };
    if let Some(letter) = title.chars().find(|&letter| full_width(letter).is_none()) {
        refuse(format!("a save's title cannot hold {letter:?}"));
    } else if title.chars().count() > TITLE.len() / 2 {
        refuse("the save's title is too long".into());
    }
    title.chars().filter_map(full_width).collect()
}

fn full_width(letter: char) -> Option<[u8; 2]> {
    let after = |first: char| (letter as u32 - first as u32) as u8;
    match letter {
        'ぁ'..='ん' => Some([0x82, 0x9F + after('ぁ')]),
        // No second byte is 0x7F.
        'ァ'..='ミ' => Some([0x83, 0x40 + after('ァ')]),
        'ム'..='ヶ' => Some([0x83, 0x80 + after('ム')]),
        'ー' => Some([0x81, 0x5B]),
        _ => shift_jis(letter.try_into().ok()?)
            .or_else(|| Some([0x81, MARKS.1[MARKS.0.find(letter)?]])),
    }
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
