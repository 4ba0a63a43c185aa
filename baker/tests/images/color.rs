//! Colour spaces and orientation, which a viewer follows and Blender does not.

use std::fs;

use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, Rgb32FImage, RgbImage};
use moxcms::ColorProfile;
use png::ColorType;
use tempfile::TempDir;

use crate::{assert_near, bmp, open, pixels, png, png_info, saved, tga};

const STORED: [u8; 3] = [100, 150, 50];
/// What those numbers are in sRGB if they stand for Adobe RGB.
const FROM_ADOBE: [u8; 4] = [66, 151, 34, 255];

/// An EXIF block that has only an orientation.
fn exif(orientation: u8) -> Vec<u8> {
    [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]].concat()
}

/// As JPEG, PNG and WebP.
fn tagged(image: &RgbImage, profile: Option<ColorProfile>, orientation: u8) -> [Vec<u8>; 3] {
    fn write(mut encoder: impl ImageEncoder, image: &RgbImage, profile: &[u8], orientation: u8) {
        if !profile.is_empty() {
            encoder.set_icc_profile(profile.to_vec()).unwrap();
        }
        encoder.set_exif_metadata(exif(orientation)).unwrap();
        image.write_with_encoder(encoder).unwrap();
    }
    let profile = profile.map(|it| it.encode().unwrap()).unwrap_or_default();
    let [mut jpeg, mut png, mut webp] = Default::default();
    write(JpegEncoder::new_with_quality(&mut jpeg, 100), image, &profile, orientation);
    write(image::codecs::png::PngEncoder::new(&mut png), image, &profile, orientation);
    write(WebPEncoder::new_lossless(&mut webp), image, &profile, orientation);
    [jpeg, png, webp]
}

#[test]
fn a_colour_profile_is_followed_in_every_format() {
    let image = RgbImage::from_pixel(1, 1, Rgb(STORED));
    for file in tagged(&image, Some(ColorProfile::new_adobe_rgb()), 1) {
        assert_near(pixels("a.png", &file)[0], FROM_ADOBE);
    }
    let [_, exact, _] = tagged(&image, Some(ColorProfile::new_srgb()), 1);
    assert_eq!(pixels("a.png", &exact), [[100, 150, 50, 255]]);

    let profile = ColorProfile::new_adobe_rgb().encode().unwrap();
    let mut header = [0; 21];
    header[4] = u32::from_be_bytes(*b"MBED");
    header[18..20].copy_from_slice(&[128, profile.len() as u32]);
    let file = [bmp(1, 24, 0, &header, &[], &[50, 150, 100, 0]), profile].concat();
    assert_near(pixels("a.bmp", &file)[0], FROM_ADOBE);

    let mut grey = png_info(1, 1, ColorType::GrayscaleAlpha);
    grey.icc_profile = Some(ColorProfile::new_gray_with_gamma(1.0).encode().unwrap().into());
    assert_near(pixels("a.png", &png(grey.clone(), &[], &[128, 70]))[0], [188, 188, 188, 70]);
    grey.icc_profile = Some(vec![7; 200].into());
    let (image, said) = open("a.png", &png(grey, &[], &[128, 70]));
    assert_eq!(image.unwrap()[(0, 0)].0, [128, 128, 128, 70]);
    assert!(said.contains("colour profile that is left out"), "{said}");
}

#[test]
fn png_s_colour_chunks_are_followed_in_their_order() {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_be_bytes()));
    let points = |green: [u32; 2]| {
        words(&[31_270, 32_900, 64_000, 33_000, green[0], green[1], 15_000, 6000])
    };
    let (usual, adobe) = (points([30_000, 60_000]), points([21_000, 71_000]));
    let [linear, display, bright] = [100_000, 45_455, 55_556].map(|gamma| words(&[gamma]));
    let file = |chunks: &[(&[u8; 4], &[u8])]| png(png_info(1, 1, ColorType::Rgb), chunks, &STORED);
    let (same, from_linear) = ([100, 150, 50, 255], [168, 202, 122, 255]);
    for (file, wanted) in [
        (file(&[(b"gAMA", &display), (b"cHRM", &usual)]), same),
        (file(&[(b"gAMA", &linear), (b"cHRM", &usual)]), from_linear),
        (file(&[(b"gAMA", &bright)]), [119, 166, 65, 255]),
        (file(&[(b"gAMA", &display), (b"cHRM", &adobe)]), [68, 150, 39, 255]),
        (file(&[(b"sRGB", &[0]), (b"gAMA", &bright)]), same),
        (file(&[(b"cICP", &[1, 8, 0, 1]), (b"sRGB", &[0])]), from_linear),
    ] {
        assert_near(pixels("a.png", &file)[0], wanted);
    }
    let (image, said) = open("a.png", &file(&[(b"gAMA", &linear)]));
    assert_eq!(image.unwrap()[(0, 0)].0, same);
    assert!(said.contains("only a gamma of 1"), "{said}");
}

#[test]
fn floating_point_samples_are_linear_light() {
    let image = Rgb32FImage::from_pixel(1, 1, Rgb([0.5, 2.0, 0.0]));
    for format in [ImageFormat::Hdr, ImageFormat::Tiff] {
        assert_near(pixels("a.hdr", &saved(image.clone(), format))[0], [188, 255, 0, 255]);
    }
}

#[test]
fn an_image_is_turned_upright() {
    let image = RgbImage::from_fn(16, 8, |x, y| Rgb([255 * u8::from(x < 8 && y < 4); 3]));
    // Where the stored top left corner shows.
    let corners = [(0, 0), (15, 0), (15, 7), (0, 7), (0, 0), (7, 0), (7, 15), (0, 15)];
    for (orientation, corner) in (1..).zip(corners) {
        for file in tagged(&image, None, orientation) {
            let seen = open("a.jpg", &file).0.unwrap();
            assert_eq!(seen.dimensions(), if orientation < 5 { (16, 8) } else { (8, 16) });
            assert_near(seen[corner].0, [255; 4]);
        }
    }
    let right_to_left = tga(24, 0x10, &[], &[0, 0, 0, 9, 9, 9]);
    assert_eq!(pixels("a.tga", &right_to_left)[0], [9, 9, 9, 255]);
}

#[test]
fn a_model_s_texture_stays_as_stored_while_the_scene_s_is_viewed() {
    let folder = TempDir::new().unwrap();
    // It is larger than a preview, so it is decoded again for each use.
    let image = RgbImage::from_pixel(300, 2, Rgb(STORED));
    let [_, file, _] = tagged(&image, Some(ColorProfile::new_adobe_rgb()), 6);
    let obj = b"mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1";
    for (name, bytes) in
        [("a.png", &file[..]), ("a.mtl", b"newmtl a\nmap_Kd a.png"), ("a.obj", obj)]
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let (mut importer, mut said) = (Importer::default(), Diagnostics::default());
    let model = importer.model(&folder.path().join("a.obj"), &mut said).unwrap();
    let stored = &model.surfaces[0].material.texture.as_ref().unwrap().picture;
    let viewed = importer.picture(&folder.path().join("a.png"), &mut said).unwrap();
    assert_ne!(stored.digest, viewed.digest);
    assert_eq!(stored.pixels().unwrap()[(299, 0)].0, [100, 150, 50, 255]);
    assert_near(viewed.pixels().unwrap()[(0, 299)].0, FROM_ADOBE);
}
