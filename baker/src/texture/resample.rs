//! Resizing by area, in linear light.
//!
//! A texel takes colour only from the pixels that it covers, and prefers those that are visible and
//! that a face shows. Wider filters would bleed across an atlas's swatches and a tile's edges.

use glam::{UVec2, Vec3, Vec4};
use image::RgbaImage;
use quantette::deps::palette::{LinSrgb, Srgb};

/// How much a pixel that is not seen counts: only when the texel has no other.
const UNSEEN: f32 = 1e-5;

/// Whether each cell of a grid over the picture is shown.
pub(crate) struct Shown {
    pub grid: UVec2,
    pub cells: Vec<i64>,
}

/// Display (sRGB) values and alpha from 0 to 1, row by row.
pub(crate) fn resample(
    source: &RgbaImage,
    size: UVec2,
    shown: &Shown,
    use_alpha: bool,
) -> Vec<Vec4> {
    let linear: [f32; 256] =
        std::array::from_fn(|byte| Srgb::new(byte as u8, 0, 0).into_linear::<f32>().red);
    let columns = taps(source.width(), size.x, shown.grid.x);
    let rows = taps(source.height(), size.y, shown.grid.y);
    let pixels: &[[u8; 4]] = source.as_chunks().0;
    let texel = |row: &[Tap], column: &[Tap]| {
        let (mut sums, mut color_weight, mut alpha, mut area) = ([0.0; 3], 0.0, 0.0, 0.0);
        for y in row {
            let pixels = &pixels[y.pixel * source.width() as usize..];
            let cells = &shown.cells[y.cell * shown.grid.x as usize..];
            for x in column {
                let [red, green, blue, opacity] = pixels[x.pixel];
                let share = x.share * y.share * if cells[x.cell] > 0 { 1.0 } else { UNSEEN };
                let opacity = if use_alpha { opacity as f32 / 255.0 } else { 1.0 };
                let weight = share * if opacity > UNSEEN { opacity } else { UNSEEN };
                sums[0] += linear[red as usize] * weight;
                sums[1] += linear[green as usize] * weight;
                sums[2] += linear[blue as usize] * weight;
                color_weight += weight;
                alpha += share * opacity;
                area += share;
            }
        }
        let color = Vec3::from(sums) / color_weight;
        let color = Srgb::<f32>::from_linear(LinSrgb::new(color.x, color.y, color.z));
        Vec4::new(color.red, color.green, color.blue, alpha / area)
    };
    rows.iter().flat_map(|row| columns.iter().map(|column| texel(row, column))).collect()
}

/// The whole of `source`, with its alpha.
pub fn resized(source: &RgbaImage, size: UVec2) -> RgbaImage {
    let colors = resample(source, size, &Shown { grid: UVec2::ONE, cells: vec![1] }, true);
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        image::Rgba((colors[(y * size.x + x) as usize] * 255.0).round().as_u8vec4().into())
    })
}

/// A source pixel's part in a texel, along one axis.
struct Tap {
    pixel: usize,
    cell: usize,
    share: f32,
}

fn taps(pixels: u32, texels: u32, cells: u32) -> Vec<Vec<Tap>> {
    // In units of 1 / texels of a pixel, every edge is a whole number.
    let texel = |texel: u32| {
        let (start, end) = (texel * pixels, (texel + 1) * pixels);
        let tap = |pixel: u32| Tap {
            pixel: pixel as usize,
            cell: (pixel * cells / pixels) as usize,
            share: (end.min((pixel + 1) * texels) - start.max(pixel * texels)) as f32,
        };
        (start / texels..end.div_ceil(texels)).map(tap).collect()
    };
    (0..texels).map(texel).collect()
}
