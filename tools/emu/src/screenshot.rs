//! The picture on the television.

use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use image::{ImageFormat, RgbImage};

use crate::libretro::{Picture, PixelFormat};
use crate::{Error, Result};

/// Red, green and blue. The console's five bits are the high ones, so its white is 248.
pub type Rgb = [u8; 3];

/// Exactly the display area. Coordinates start at the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot(RgbImage);

impl Screenshot {
    pub(crate) fn of(picture: &Picture) -> Self {
        let (columns, rows) = display_area(picture.width, picture.height);
        let size = picture.format.bytes();
        Self(RgbImage::from_fn(columns.len() as u32, rows.len() as u32, |x, y| {
            let index = (rows.start + y as usize) * picture.width + columns.start + x as usize;
            decode(picture.format, &picture.bytes[index * size..][..size]).into()
        }))
    }

    /// Reads an image file, and drops its alpha.
    pub fn load(path: &Path) -> Result<Self> {
        image::open(path).map(|image| Self(image.to_rgb8())).map_err(|e| Error::file(path, e))
    }

    /// Writes a PNG file, whatever the extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.0.save_with_format(path, ImageFormat::Png).map_err(|error| Error::file(path, error))
    }

    /// The contents of a PNG file.
    pub fn png(&self) -> std::io::Result<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        self.0.write_to(&mut file, ImageFormat::Png).map_err(std::io::Error::other)?;
        Ok(file.into_inner())
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// Panics outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Rgb {
        self.0.get_pixel(x, y).0
    }

    /// Every pixel as `(x, y, colour)`, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = (u32, u32, Rgb)> {
        self.0.enumerate_pixels().map(|(x, y, pixel)| (x, y, pixel.0))
    }

    /// How many pixels have a colour that `matches`.
    pub fn count_where(&self, matches: impl Fn(Rgb) -> bool) -> usize {
        self.pixels().filter(|&(_, _, color)| matches(color)).count()
    }

    /// How many pixels are `color`, give or take the console's five-bit rounding and dithering.
    pub fn count(&self, color: Rgb) -> usize {
        self.count_where(|pixel| distance(pixel, color) <= 12)
    }

    /// The smallest rectangle, as columns and rows, around the matching pixels.
    pub fn bounds_where(&self, matches: impl Fn(Rgb) -> bool) -> Option<(Range<u32>, Range<u32>)> {
        let join = |a: Range<u32>, b: Range<u32>| a.start.min(b.start)..a.end.max(b.end);
        self.pixels()
            .filter(|&(_, _, color)| matches(color))
            .map(|(x, y, _)| (x..x + 1, y..y + 1))
            .reduce(|a, b| (join(a.0, b.0), join(a.1, b.1)))
    }

    /// Row by row, three bytes a pixel.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// This picture dimmed, with the pixels that [`Self::differences`] counts in red.
    pub fn difference_image(&self, other: &Self, tolerance: u8) -> Self {
        Self(RgbImage::from_fn(self.0.width(), self.0.height(), |x, y| {
            let (own, others) = (self.pixel(x, y), other.0.get_pixel_checked(x, y));
            let is_same = others.is_some_and(|it| distance(own, it.0) <= tolerance);
            if is_same { own.map(|it| it / 4) } else { [255, 0, 0] }.into()
        }))
    }

    /// Rows of pictures of one size, as one picture.
    pub fn contact_sheet(rows: &[&[Self]]) -> Self {
        let (width, height) = rows[0][0].size();
        Self(RgbImage::from_fn(width * rows[0].len() as u32, height * rows.len() as u32, |x, y| {
            rows[(y / height) as usize][(x / width) as usize].pixel(x % width, y % height).into()
        }))
    }

    /// How many pixels differ from `other`'s by more than `tolerance` in some channel.
    /// If the sizes differ, all do.
    pub fn differences(&self, other: &Self, tolerance: u8) -> usize {
        if self.size() != other.size() {
            return self.0.pixels().len().max(other.0.pixels().len());
        }
        self.pixels()
            .filter(|&(x, y, color)| distance(color, other.pixel(x, y)) > tolerance)
            .count()
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Screenshot{:?}", self.size())
    }
}

fn distance(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// Mednafen's cores show the whole television line, 2,800 video clocks, and all 288 PAL lines.
/// Other cores show the display area alone.
fn display_area(width: usize, height: usize) -> (Range<usize>, Range<usize>) {
    const FIRST_SHOWN_CLOCK: usize = 488;
    const FIRST_DISPLAY_CLOCK: usize = 608;
    const DISPLAY_CLOCKS: usize = 2560;
    const SHOWN_CLOCKS: usize = 2800;
    /// 240 lines centred on line 163 start this far below the first line shown.
    const PAL_TOP_BORDER: usize = 23;

    let columns = match [10, 8, 7, 5, 4].into_iter().find(|dot| SHOWN_CLOCKS / dot == width) {
        Some(dot) => {
            let left = FIRST_DISPLAY_CLOCK / dot - FIRST_SHOWN_CLOCK / dot;
            left..left + DISPLAY_CLOCKS / dot
        }
        None => 0..width,
    };
    let rows = match height {
        288 => PAL_TOP_BORDER..PAL_TOP_BORDER + 240,
        576 => 2 * PAL_TOP_BORDER..2 * PAL_TOP_BORDER + 480,
        _ => 0..height,
    };
    (columns, rows)
}

/// Five-bit channels are shifted, not stretched, so that every core gives the same numbers.
fn decode(format: PixelFormat, bytes: &[u8]) -> Rgb {
    let short = u16::from_ne_bytes([bytes[0], bytes[1]]);
    let field = |shift: u16, bits: u16| ((short >> shift) << (8 - bits)) as u8;
    match format {
        PixelFormat::Xrgb1555 => [field(10, 5), field(5, 5), field(0, 5)],
        PixelFormat::Rgb565 => [field(11, 5), field(5, 6), field(0, 5)],
        PixelFormat::Xrgb8888 => {
            let [_, red, green, blue] = bytemuck::pod_read_unaligned::<u32>(bytes).to_be_bytes();
            [red, green, blue]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_format_gives_the_same_colour() {
        let orange = [248, 128, 8];
        assert_eq!(decode(PixelFormat::Xrgb8888, &0x00F8_8008_u32.to_ne_bytes()), orange);
        assert_eq!(decode(PixelFormat::Xrgb1555, &0xFE01_u16.to_ne_bytes()), orange);
        assert_eq!(decode(PixelFormat::Rgb565, &0xFC01_u16.to_ne_bytes()), orange);
    }

    #[test]
    fn only_padded_pictures_are_cropped() {
        assert_eq!(display_area(350, 240), (15..335, 0..240));
        assert_eq!(display_area(350, 288), (15..335, 23..263));
        assert_eq!(display_area(320, 240), (0..320, 0..240));
    }
}
