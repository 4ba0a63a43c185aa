//! A palette keeps its order, its twins and its unused entries on the way to and from TIM.

use std::fs;

use greybox_baker::convert::{Options, convert};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::texture::Depth;
use png::{BitDepth, ColorType};
use tempfile::TempDir;

use crate::{bmp, png, png_info, tga};

/// White, red, black, red again, and a blue that no pixel has.
const PALETTE: [[u8; 3]; 5] = [[255; 3], [255, 0, 0], [0; 3], [255, 0, 0], [0, 0, 255]];
const WORDS: [u16; 5] = [0x7FFF, 0x1F, 0x8000, 0x1F, 0x7C00];
const INDICES: [u8; 4] = [3, 1, 2, 0];

fn converted(file: &[u8], output: &str, depth: Option<Depth>) -> (Vec<u8>, String) {
    let (folder, mut said) = (TempDir::new().unwrap(), Diagnostics::default());
    let [input, output] = ["in", output].map(|name| folder.path().join(name));
    fs::write(&input, file).unwrap();
    let bytes = convert(&input, &output, &Options { depth, ..Options::default() }, &mut said);
    (bytes.unwrap_or_else(|| panic!("{said}")), said.to_string())
}

/// The palette and the picture of the TIM that it makes.
fn tim(file: &[u8], depth: Option<Depth>) -> (Vec<u16>, Vec<u16>) {
    let words: Vec<u16> = bytemuck::pod_collect_to_vec(&converted(file, "out.tim", depth).0);
    let end = 10 + usize::from(words[8]);
    (words[10..end].to_vec(), words[end + 6..].to_vec())
}

fn indexed_png(
    palette: &[u8],
    bits: BitDepth,
    chunks: &[(&[u8; 4], &[u8])],
    row: &[u8],
) -> Vec<u8> {
    let mut info = png_info(4, 1, ColorType::Indexed);
    (info.bit_depth, info.palette) = (bits, Some(palette.into()));
    png(info, chunks, row)
}

#[test]
fn every_indexed_format_keeps_its_palette_and_its_indices() {
    let plain = PALETTE.as_flattened();
    let table = PALETTE.map(|[red, green, blue]| u32::from_le_bytes([blue, green, red, 0]));
    let map = PALETTE.map(|[red, green, blue]| [blue, green, red]);
    let mut gif = Vec::new();
    let frame = gif::Frame::from_indexed_pixels(4, 1, INDICES, None);
    gif::Encoder::new(&mut gif, 4, 1, plain).unwrap().write_frame(&frame).unwrap();
    let files = [
        indexed_png(plain, BitDepth::Eight, &[], &INDICES),
        indexed_png(plain, BitDepth::Four, &[], &[0x31, 0x20]),
        indexed_png(&[plain, &[0; 753]].concat(), BitDepth::Eight, &[], &INDICES),
        bmp(4, 8, 0, &[], &table, &INDICES),
        bmp(4, 4, 0, &[], &table, &[0x31, 0x20, 0, 0]),
        bmp(4, 8, 1, &[], &table, &[1, 3, 1, 1, 1, 2, 1, 0, 0, 1]),
        tga(8, 0, map.as_flattened(), &INDICES),
        gif,
    ];
    for (index, file) in files.iter().enumerate() {
        let (palette, picture) = tim(file, None);
        assert_eq!(
            (palette.len(), &palette[..5], picture),
            (16, &WORDS[..], vec![0x0213]),
            "{index}"
        );
        let (palette, picture) = tim(file, Some(Depth::Eight));
        assert_eq!((palette.len(), &palette[..5], picture), (256, &WORDS[..], vec![0x0103, 2]));
    }
}

#[test]
fn a_clear_entry_is_a_hole_in_its_own_place() {
    let file =
        indexed_png(PALETTE.as_flattened(), BitDepth::Eight, &[(b"tRNS", &[255, 0])], &INDICES);
    assert_eq!(tim(&file, None).0[..4], [0x7FFF, 0, 0x8000, 0x1F]);
}

#[test]
fn a_long_palette_takes_eight_bits_unless_four_are_asked_for() {
    let ramp = Vec::from_iter((0..32).flat_map(|level| [level * 8 + level / 4, 0, 255]));
    let file = indexed_png(&ramp, BitDepth::Eight, &[], &[31, 0, 20, 1]);
    let (palette, picture) = tim(&file, None);
    assert_eq!((&palette[..32], picture), (&Vec::from_iter(0x7C00..0x7C20)[..], vec![31, 0x0114]));
    let (palette, picture) = tim(&file, Some(Depth::Four));
    let colors = [0, 4, 8, 12].map(|shift| palette[usize::from(picture[0] >> shift & 15)]);
    assert_eq!(colors, [31, 0, 20, 1].map(|red| 0x7C00 | red));
}

#[test]
fn a_tim_comes_back_the_same_from_png_and_keeps_all_its_palettes_as_a_tim() {
    let source = indexed_png(PALETTE.as_flattened(), BitDepth::Eight, &[], &INDICES);
    let first = converted(&source, "out.tim", None).0;
    assert_eq!(converted(&converted(&first, "out.png", None).0, "out.tim", None).0, first);

    let header = [0x10, 0, 8, 0, 76, 0, 32, 500, 16, 2];
    let words = [&header[..], &[0x8123; 32], &[14, 0, 640, 256, 1, 1, 0x0213]].concat();
    let file: &[u8] = bytemuck::cast_slice::<u16, _>(&words);
    assert_eq!(converted(file, "out.tim", None), (file.to_vec(), String::new()));
    assert!(converted(file, "out.png", None).1.contains("first of the TIM's 2 palettes"));
}
