//! The map of VRAM, and each texture before and after. All is read back from what is uploaded.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage, imageops};
use maud::html;

use crate::import::Picture;
use crate::texture::{Depth, Placement, Sheet};

const VRAM: UVec2 = UVec2::new(1024, 512);
const THUMBNAIL: u32 = 256;

struct Vram(Vec<u16>);

impl Vram {
    fn word(&self, x: u32, y: u32) -> u16 {
        self.0[(y % VRAM.y * VRAM.x + x % VRAM.x) as usize]
    }

    /// As the GPU fetches it.
    fn texel(&self, placement: &Placement, at: UVec2) -> Rgba<u8> {
        let (page, palette) = (page_corner(placement), u32::from(placement.palette));
        let (at, per_word) = (placement.origin + at, texels_in_word(placement));
        let word = self.word(page.x + at.x / per_word, page.y + at.y);
        if placement.depth == Depth::Fifteen {
            return color(word);
        }
        let bits = placement.depth.bits();
        let index = u32::from(word) >> (at.x % per_word * bits) & ((1 << bits) - 1);
        color(self.word(palette % 64 * 16 + index, palette / 64))
    }
}

fn page_corner(placement: &Placement) -> UVec2 {
    let page = u32::from(placement.page);
    UVec2::new(page % 16 * 64, page / 16 % 2 * 256)
}

fn texels_in_word(placement: &Placement) -> u32 {
    16 / placement.depth.bits()
}

fn color(word: u16) -> Rgba<u8> {
    let [red, green, blue] = [0, 5, 10].map(|shift| ((word >> shift & 31) * 255 / 31) as u8);
    Rgba([red, green, blue, if word == 0 { 0 } else { 255 }])
}

/// `pictures` has the source of each placement, with its columns and rows of frames.
pub(crate) fn textures(sheet: &Sheet, pictures: &[(Arc<Picture>, UVec2)]) -> String {
    if pictures.is_empty() {
        return String::new();
    }
    let mut vram = Vram(vec![0; VRAM.element_product() as usize]);
    let mut map = RgbaImage::new(VRAM.x, VRAM.y);
    for upload in &sheet.uploads {
        let rect = upload.rect;
        for (index, &word) in (0..rect.width * rect.height).zip(&upload.words) {
            let (x, y) = (rect.x + index % rect.width, rect.y + index / rect.width);
            vram.0[(y * VRAM.x + x) as usize] = word;
            map.put_pixel(x, y, color(word));
        }
    }
    let (mut frames, mut figures) = (Vec::new(), Vec::new());
    for (placement, (picture, cells)) in sheet.placements.iter().zip(pictures) {
        let (size, per_word) = (placement.period * cells, texels_in_word(placement));
        let after =
            RgbaImage::from_fn(size.x, size.y, |x, y| vram.texel(placement, UVec2::new(x, y)));
        let corner = page_corner(placement) + placement.origin / UVec2::new(per_word, 1);
        for (x, y, &texel) in after.enumerate_pixels() {
            map.put_pixel((corner.x + x / per_word) % VRAM.x, (corner.y + y) % VRAM.y, texel);
        }
        let (name, (width, height)) = (&placement.name, <(u32, u32)>::from(picture.size));
        frames.push(html! {
            rect x=(corner.x) y=(corner.y) width=(size.x.div_ceil(per_word)) height=(size.y) {
                title { (name) }
            }
        });
        let before = match width.max(height).div_ceil(THUMBNAIL) {
            1 => uri(&picture.preview),
            step => uri(&imageops::thumbnail(
                &picture.preview,
                width.div_ceil(step),
                height.div_ceil(step),
            )),
        };
        figures.push(html! {
            figure {
                img alt="before" src=(before); " " img alt="after" src=(uri(&after));
                figcaption {
                    (name) br;
                    (width) "×" (height) " to " (size.x) "×" (size.y) ", "
                    (placement.depth.bits()) " bits, " (placement.bytes) " bytes"
                }
            }
        });
    }
    let exhibit = html! {
        h3 { "VRAM" }
        svg.vram viewBox="0 0 1024 512" {
            image width="1024" height="512" href=(uri(&map)) {}
            @for y in [0, 256] {
                rect.screen y=(y) width="320" height="240" {}
                text x="160" y=(y + 125) { "frame buffer" }
            }
            @for frame in frames { (frame) }
        }
        h3 { "Textures, before and after" }
        div.textures { @for figure in figures { (figure) } }
    };
    exhibit.into_string()
}

fn uri(image: &RgbaImage) -> String {
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Sub);
    // Memory takes any image that has pixels, and one without shows as missing.
    let _ = image.write_with_encoder(encoder);
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}
