//! From image files to pixels. `image` decodes them, and each format's module here reads what
//! else the file says of itself.

mod bmp;
mod color;
mod gif;
mod jpeg;
mod png;
mod tga;
mod tiff;

use std::io::Cursor;
use std::path::Path;

use image::codecs::webp::WebPDecoder;
use image::error::{ImageFormatHint, UnsupportedErrorKind};
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    ImageResult, Limits, Rgba, RgbaImage,
};

use self::color::Space;
use crate::diagnostic::Diagnostic;
use crate::document::files;

/// Those of the formats that are read.
pub(crate) const EXTENSIONS: [&str; 10] =
    ["png", "jpg", "jpeg", "bmp", "tga", "gif", "webp", "tif", "tiff", "hdr"];

const MAX_SIDE: u32 = 8192;
/// The largest image at 16 bits a channel, and the decoder's own needs.
const MAX_DECODED_BYTES: u64 = 640 * files::MIB;
const CURE: &str = "save it again as PNG";

/// Formats that `image` does not know either, by what they have at an offset.
const FOREIGN: [(usize, &[u8], &str); 9] = [
    (0, b"8BPS", "a Photoshop document"),
    (0, b"gimp xcf", "a GIMP document"),
    (0, b"\xABKTX", "KTX"),
    (4, b"jP  ", "JPEG 2000"),
    (4, b"JXL ", "JPEG XL"),
    (0, b"\xFF\x0A", "JPEG XL"),
    (4, b"ftyp", "HEIF, AVIF or a video"),
    (0, b"<svg", "SVG"),
    (0, b"<?xml", "SVG or other XML"),
];

/// Whose way of showing an image is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    /// Blender's and glTF's. A model's UVs and colours were chosen on the pixels as they are stored.
    Stored,
    /// An image viewer's, which turns the image upright and converts its colours to sRGB.
    Viewed,
}

pub(super) struct Decoded {
    pub pixels: RgbaImage,
    /// The other reading may differ.
    pub depends_on_reading: bool,
    /// Warnings.
    pub left_out: Vec<Diagnostic>,
}

/// An image whose pixels are places in a palette.
pub(crate) struct Indexed {
    /// In the file's order, with the entries that no pixel uses.
    pub palette: Vec<Rgba<u8>>,
    /// Each is within the palette.
    pub indices: GrayImage,
}

/// What a file's fourth channel means.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Alpha {
    #[default]
    Straight,
    Premultiplied,
    Unused,
    /// The file does not say clearly. A writer with no alpha leaves zeros there.
    UnlessAllClear,
}

/// What a file says of its pixels.
#[derive(Default)]
struct Claims {
    alpha: Alpha,
    space: Space,
    orientation: Option<Orientation>,
    /// Each goes after the image's name, and has a cure.
    left_out: Vec<(String, &'static str)>,
}

impl Claims {
    fn leave_out_frames(&mut self) {
        let cure = "save one frame, or lay the frames out side by side as a flip-book";
        self.left_out.push(("is animated, and only one frame of it is used".into(), cure));
    }
}

pub(super) fn decode(bytes: &[u8], name: &str, reading: Reading) -> Result<Decoded, Diagnostic> {
    let format = format(bytes, name)?;
    let (image, claims) = open(bytes, format).map_err(|error| explain(error, name))?;
    if image.width() == 0 || image.height() == 0 {
        return Err(Diagnostic::error(format!("\"{name}\" has no pixels")).cure(CURE));
    }
    let Claims { alpha, space, orientation, mut left_out } = claims;
    let inks = || match format {
        _ if reading == Reading::Stored => None,
        ImageFormat::Jpeg => jpeg::inks(bytes),
        ImageFormat::Tiff => tiff::inks(bytes),
        _ => None,
    };
    let conversion = space.conversion(inks);
    let depends_on_reading = orientation.is_some() || !matches!(conversion, Ok(None));
    let (conversion, orientation) = match (reading, conversion) {
        (Reading::Stored, _) => (None, None),
        (Reading::Viewed, Ok(conversion)) => (conversion, orientation),
        (Reading::Viewed, Err(problem)) => {
            left_out.push((problem, "if it looks wrong, convert it to sRGB in an image editor"));
            (None, orientation)
        }
    };
    let pixels = upright(color::finish(image, alpha, conversion).into(), orientation).into_rgba8();
    let warning = |(problem, cure)| Diagnostic::warning(format!("\"{name}\" {problem}")).cure(cure);
    Ok(Decoded {
        pixels,
        depends_on_reading,
        left_out: left_out.into_iter().map(warning).collect(),
    })
}

/// As a viewer shows it. `None` unless the file has a palette of up to 256 colours, and decodes.
pub(crate) fn indexed(bytes: &[u8], name: &str) -> Option<Indexed> {
    let format = format(bytes, name).ok()?;
    let (_, claims) = open(bytes, format).ok()?;
    let Indexed { mut palette, indices } = match format {
        ImageFormat::Png => png::indexed(bytes),
        ImageFormat::Gif => gif::indexed(bytes),
        ImageFormat::Bmp => bmp::indexed(bytes),
        ImageFormat::Tga => tga::indexed(bytes),
        _ => None,
    }?;
    // Viewers show an index beyond the palette as black.
    let needed = usize::from(*indices.iter().max()?) + 1;
    palette.resize(palette.len().max(needed), Rgba([0, 0, 0, 255]));
    let row = RgbaImage::from_fn(palette.len() as u32, 1, |x, _| palette[x as usize]);
    let conversion = claims.space.conversion(|| None).ok().flatten();
    let palette = color::finish(row.into(), claims.alpha, conversion).pixels().copied().collect();
    Some(Indexed { palette, indices: upright(indices.into(), claims.orientation).into_luma8() })
}

fn upright(mut image: DynamicImage, orientation: Option<Orientation>) -> DynamicImage {
    if let Some(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    image
}

/// The contents count for more than the name, but TGA has no signature.
fn format(bytes: &[u8], name: &str) -> Result<ImageFormat, Diagnostic> {
    let has = |at: usize, start: &[u8]| bytes.get(at..).is_some_and(|it| it.starts_with(start));
    let foreign = match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => return Ok(format),
        _ if has(0, b"II+\0") || has(0, b"MM\0+") => return Ok(ImageFormat::Tiff),
        _ if tga::recognises(bytes) => return Ok(ImageFormat::Tga),
        Ok(format) => format.extensions_str().first().map(|it| it.to_uppercase()),
        Err(_) => FOREIGN.iter().find(|it| has(it.0, it.1)).map(|it| it.2.to_owned()),
    };
    let message = match foreign {
        Some(format) => format!("\"{name}\" is {format}, not an image format that can be read"),
        None if files::extension(Path::new(name)) == "tga" => return Ok(ImageFormat::Tga),
        None => format!("\"{name}\" is not in an image format that can be read"),
    };
    Err(Diagnostic::error(message).cure(CURE))
}

fn open(bytes: &[u8], format: ImageFormat) -> ImageResult<(DynamicImage, Claims)> {
    if format == ImageFormat::Tga {
        return tga::open(bytes);
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits());
    let mut decoder = reader.into_decoder()?;
    let mut claims = Claims {
        space: decoder.icc_profile().ok().flatten().map_or(Space::Srgb, Space::Profile),
        orientation: decoder.orientation().ok().filter(|&it| it != Orientation::NoTransforms),
        ..Claims::default()
    };
    let image = within_limits(decoder)?;
    match format {
        ImageFormat::Png => png::describe(bytes, &mut claims),
        ImageFormat::Gif => gif::describe(bytes, &mut claims),
        ImageFormat::Bmp => bmp::describe(bytes, &mut claims),
        ImageFormat::Jpeg => jpeg::describe(bytes, &mut claims),
        ImageFormat::Tiff => tiff::describe(bytes, &mut claims)?,
        ImageFormat::WebP if WebPDecoder::new(Cursor::new(bytes))?.has_animation() => {
            claims.leave_out_frames();
        }
        _ => {}
    }
    Ok((image, claims))
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits
}

fn within_limits(mut decoder: impl ImageDecoder) -> ImageResult<DynamicImage> {
    let mut limits = limits();
    limits.reserve(decoder.total_bytes())?;
    decoder.set_limits(limits)?;
    DynamicImage::from_decoder(decoder)
}

fn explain(error: ImageError, name: &str) -> Diagnostic {
    let problem = match error {
        ImageError::Limits(_) => {
            return Diagnostic::error(format!("\"{name}\" is too large"))
                .cure(format!("reduce it to {MAX_SIDE} pixels a side or fewer"));
        }
        ImageError::Unsupported(error) => {
            let feature = match error.kind() {
                UnsupportedErrorKind::GenericFeature(feature) => feature,
                UnsupportedErrorKind::Color(ExtendedColorType::Unknown(bits)) => {
                    format!("its pixels of {bits} bits are not plain grey, RGB or CMYK")
                }
                UnsupportedErrorKind::Color(color) => format!("pixels of the type {color:?}"),
                _ => error.to_string(),
            };
            match error.format_hint() {
                ImageFormatHint::Exact(format) => {
                    let format = format!("{format:?}").to_uppercase();
                    format!("is a kind of {format} that cannot be read: {feature}")
                }
                _ => format!("cannot be read: {feature}"),
            }
        }
        error => format!("is damaged: {error}"),
    };
    Diagnostic::error(format!("\"{name}\" {problem}")).cure(CURE)
}

/// A little-endian field of a header, of up to four bytes.
fn field(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    let bytes = bytes.get(at..)?.get(..length)?;
    Some(bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

/// A palette of red, green and blue bytes.
fn opaque_palette(bytes: &[u8]) -> Vec<Rgba<u8>> {
    bytes.as_chunks().0.iter().map(|&[red, green, blue]| Rgba([red, green, blue, 255])).collect()
}
