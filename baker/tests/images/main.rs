//! What image files say of themselves.

mod alpha;
mod color;
mod formats;
mod palettes;

use std::fs;
use std::io::Cursor;

use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;
use image::{DynamicImage, ImageFormat, RgbaImage};
use tempfile::TempDir;

/// The image as a scene gets it, and what is said about it.
fn open(name: &str, file: &[u8]) -> (Option<RgbaImage>, String) {
    let (folder, mut diagnostics) = (TempDir::new().unwrap(), Diagnostics::default());
    fs::write(folder.path().join(name), file).unwrap();
    let pixels = Importer::default().pixels(&folder.path().join(name), &mut diagnostics);
    (pixels, diagnostics.to_string())
}

/// Of an image about which nothing is said.
#[track_caller]
fn pixels(name: &str, file: &[u8]) -> Vec<[u8; 4]> {
    let (pixels, said) = open(name, file);
    assert_eq!(said, "");
    pixels.unwrap().pixels().map(|pixel| pixel.0).collect()
}

#[track_caller]
fn assert_near(seen: [u8; 4], wanted: [u8; 4]) {
    assert!(seen.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2), "{seen:?} is not {wanted:?}");
}

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// `chunks` come before the pixels.
fn png(info: png::Info, chunks: &[(&[u8; 4], &[u8])], rows: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    for &(&name, body) in chunks {
        writer.write_chunk(png::chunk::ChunkType(name), body).unwrap();
    }
    writer.write_image_data(rows).unwrap();
    writer.finish().unwrap();
    file
}

fn png_info(width: u32, height: u32, color: png::ColorType) -> png::Info<'static> {
    let mut info = png::Info::with_size(width, height);
    info.color_type = color;
    info
}

/// One row. `map` has entries of three bytes.
fn tga(bits: u8, descriptor: u8, map: &[u8], row: &[u8]) -> Vec<u8> {
    let (has_map, entries) = (u8::from(!map.is_empty()), map.len() as u8 / 3);
    let width = row.len() as u8 / (bits / 8);
    let header =
        [0, has_map, 2 - has_map, 0, 0, entries, 0, 24 * has_map, 0, 0, 0, 0, width, 0, 1, 0];
    [&header[..], &[bits, descriptor], map, row].concat()
}

/// One row. `more_header` follows the usual 40 bytes, and `table` has the palette.
fn bmp(
    width: u32,
    bits: u32,
    compression: u32,
    more_header: &[u32],
    table: &[u32],
    row: &[u8],
) -> Vec<u8> {
    let header_bytes = 40 + 4 * more_header.len() as u32;
    let start = [0, 0, 14 + header_bytes + 4 * table.len() as u32];
    let header =
        [header_bytes, width, 1, bits << 16 | 1, compression, 0, 0, 0, table.len() as u32, 0];
    let words = [&start[..], &header, more_header, table].concat();
    [b"BM", bytemuck::cast_slice(&words), row].concat()
}
