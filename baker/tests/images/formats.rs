//! Which files are read, and what is said of the rest.

use image::codecs::gif::GifEncoder;
use image::{Frame, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use crate::{assert_near, open, pixels, saved};

#[test]
fn every_format_is_read_under_any_name() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff, WebP};
    let image = RgbImage::from_pixel(3, 2, Rgb([200, 100, 50]));
    for format in [Png, Jpeg, Bmp, Tga, Gif, WebP, Tiff] {
        for name in ["a.png", "a.tga", "a"] {
            assert_near(pixels(name, &saved(image.clone(), format))[5], [200, 100, 50, 255]);
        }
    }
}

#[test]
fn animation_is_left_out_with_one_warning() {
    let frames =
        [[255, 0, 0, 255], [0, 0, 255, 255]].map(|it| RgbaImage::from_pixel(1, 1, Rgba(it)));
    let [mut gif, mut apng] = [Vec::new(), Vec::new()];
    GifEncoder::new(&mut gif).encode_frames(frames.clone().map(Frame::new)).unwrap();
    let mut encoder = png::Encoder::new(&mut apng, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    frames.iter().for_each(|frame| writer.write_image_data(frame).unwrap());
    writer.finish().unwrap();
    for file in [gif, apng] {
        let (image, said) = open("a.png", &file);
        assert_eq!(image.unwrap(), frames[0]);
        assert_eq!(said.matches("is animated").count(), 1, "{said}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 7) as u8; 3]));
    let jpeg = saved(noise, ImageFormat::Jpeg);
    // With no tag for the kind of its samples.
    let mut integers = saved(image::Rgb32FImage::new(1, 1), ImageFormat::Tiff);
    let tag_at = integers.windows(4).position(|it| it == b"\x53\x01\x03\0").unwrap();
    integers[tag_at + 1] = 0xF0;
    for (file, cause) in [
        (&b"8BPS\0\x01"[..], "is a Photoshop document"),
        (&integers, "32-bit integers"),
        (b"DDS |\0\0\0", "is DDS"),
        (b"v/1\x01\x02\0", "is EXR"),
        (b"\xABKTX 20\xBB", "is KTX"),
        (&jpeg[..jpeg.len() - 300], "is cut short"),
    ] {
        let said = open("a.png", file).1;
        assert!(said.contains(cause), "{said}");
    }
}
