//! Whether a fourth channel is alpha.

use std::io::Cursor;

use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::{bmp, pixels, png, png_info, tga};

fn alphas(name: &str, file: &[u8]) -> Vec<u8> {
    pixels(name, file).iter().map(|pixel| pixel[3]).collect()
}

fn with_attributes_type(file: Vec<u8>, kind: u8) -> Vec<u8> {
    let at = (file.len() as u32).to_le_bytes();
    [&file[..], &[239, 1], &[0; 492], &[kind], &at, &[0; 4], b"TRUEVISION-XFILE.\0"].concat()
}

#[test]
fn a_tga_has_alpha_only_if_it_says_or_shows_so() {
    let (cut_out, zeros) = ([9, 9, 9, 0, 9, 9, 9, 200], [9, 9, 9, 0, 9, 9, 9, 0]);
    for (file, wanted) in [
        (tga(32, 8, &[], &cut_out), [0, 200]),
        (tga(32, 0, &[], &cut_out), [0, 200]),
        (tga(32, 0, &[], &zeros), [255, 255]),
        (tga(32, 8, &[], &zeros), [255, 255]),
        (with_attributes_type(tga(32, 8, &[], &zeros), 3), [0, 0]),
        (with_attributes_type(tga(32, 8, &[], &cut_out), 0), [255, 255]),
        (with_attributes_type(tga(32, 8, &[], &cut_out), 2), [255, 255]),
        (tga(24, 8, &[], &[9; 6]), [255, 255]),
        (tga(16, 1, &[], &[9, 0, 9, 0x80]), [0, 255]),
        (tga(16, 1, &[], &[9, 0, 9, 0]), [255, 255]),
        (tga(16, 0, &[], &[9, 0, 9, 0x80]), [255, 255]),
    ] {
        assert_eq!(alphas("a.tga", &file), wanted, "{:?}", &file[16..22]);
    }
}

#[test]
fn a_bmp_has_alpha_only_if_a_mask_names_it_and_it_is_used() {
    let masks = [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000];
    let (cut_out, zeros) = ([9, 9, 9, 0, 9, 9, 9, 200], [9, 9, 9, 0, 9, 9, 9, 0]);
    assert_eq!(alphas("a.bmp", &bmp(2, 32, 0, &[], &[], &cut_out)), [255, 255]);
    assert_eq!(alphas("a.bmp", &bmp(2, 32, 3, &masks, &[], &cut_out)), [0, 200]);
    assert_eq!(alphas("a.bmp", &bmp(2, 32, 3, &masks, &[], &zeros)), [255, 255]);
}

#[test]
fn a_png_s_colour_key_makes_holes() {
    let file = png(
        png_info(2, 1, png::ColorType::Rgb),
        &[(b"tRNS", &[0, 1, 0, 2, 0, 3])],
        &[1, 2, 3, 1, 2, 4],
    );
    assert_eq!(alphas("a.png", &file), [0, 255]);
}

#[test]
fn premultiplied_colours_are_divided_again() {
    let file = with_attributes_type(tga(32, 8, &[], &[0, 20, 51, 51]), 4);
    assert_eq!(pixels("a.tga", &file), [[255, 100, 0, 51]]);
    for (kind, wanted) in [(1_u16, [255, 100, 0, 51]), (2, [51, 20, 0, 51])] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut image = encoder.new_image::<colortype::RGBA8>(1, 1).unwrap();
        image.encoder().write_tag(Tag::ExtraSamples, kind).unwrap();
        image.write_data(&[51, 20, 0, 51]).unwrap();
        assert_eq!(pixels("a.tif", file.get_ref()), [wanted]);
    }
}
