//! Images to TIM and to PNG. One that has a palette keeps it, since games change its entries by number.

use std::io::{Cursor, Write};
use std::path::Path;

use image::{ImageFormat, RgbaImage};

use super::Options;
use super::tim::{self, Tim};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::import::{self, Importer, Indexed};
use crate::texture::{self, Depth};

const VRAM_TEXELS: [u32; 2] = [4096, 512];

pub(super) struct Picture {
    pixels: RgbaImage,
    indexed: Option<Indexed>,
    /// If that is what the file is.
    tim: Option<Tim>,
}

impl Picture {
    pub(super) fn open(path: &Path, diagnostics: &mut Diagnostics) -> Option<Self> {
        let file = diagnostics.take(files::read_bytes(path, import::MAX_IMAGE_BYTES))?;
        let is_named_tim = files::extension(path) == "tim" && image::guess_format(&file).is_err();
        if file.starts_with(&tim::MAGIC) || is_named_tim {
            let tim =
                diagnostics.take(Tim::read(&file).map_err(|problem| problem.in_file(path)))?;
            return Some(Self { pixels: tim.pixels(), indexed: tim.indexed(), tim: Some(tim) });
        }
        let pixels = Importer::default().pixels(path, diagnostics)?;
        Some(Self { pixels, indexed: import::indexed(&file, &path.to_string_lossy()), tim: None })
    }

    /// For an output that has one palette at most.
    fn warn_of_palettes(&self, path: &Path, diagnostics: &mut Diagnostics) {
        if let Some(others @ 1..) = self.tim.as_ref().map(Tim::other_palettes) {
            let message = format!("only the first of the TIM's {} palettes is used", others + 1);
            diagnostics.push(Diagnostic::warning(message).in_file(path));
        }
    }

    pub(super) fn to_tim(
        &self,
        options: &Options,
        path: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Diagnostic> {
        let write = |tim: &Tim| tim.write(options.position, options.palette_position);
        let has_depth = |tim: &&Tim| options.depth.is_none_or(|depth| tim.has_depth(depth));
        if let Some(tim) = self.tim.as_ref().filter(has_depth) {
            return write(tim);
        }
        self.warn_of_palettes(path, diagnostics);
        let (width, height) = self.pixels.dimensions();
        if width > VRAM_TEXELS[0] || height > VRAM_TEXELS[1] {
            let problem = Diagnostic::error(format!("{width}x{height} is out of range of VRAM"));
            return Err(problem.cure("a TIM is at most 512 high, and 1024 wide at 16 bits"));
        }
        if let Some(tim) = self.indexed.as_ref().and_then(|it| Tim::of_indexed(it, options.depth)) {
            return write(&tim);
        }
        let at_depth = |depth| texture::whole(&self.pixels, [width, height].into(), depth);
        let mut converted = at_depth(options.depth);
        // A row is whole words. Unless the depth was asked for, more bits are better than padding.
        if options.depth.is_none() && width % converted.depth.texels_in_word() != 0 {
            converted = at_depth(Some(if width % 2 == 0 { Depth::Eight } else { Depth::Fifteen }));
        }
        write(&Tim::of_converted(converted, height))
    }

    pub(super) fn to_png(
        &self,
        path: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Diagnostic> {
        self.warn_of_palettes(path, diagnostics);
        let mut file = Cursor::new(Vec::new());
        let written = match &self.indexed {
            Some(indexed) => write_indexed(indexed, &mut file).map_err(|it| it.to_string()),
            None => self.pixels.write_to(&mut file, ImageFormat::Png).map_err(|it| it.to_string()),
        };
        written
            .map_err(|error| Diagnostic::error(format!("cannot make a PNG of this: {error}")))?;
        Ok(file.into_inner())
    }
}

fn write_indexed(image: &Indexed, file: impl Write) -> Result<(), png::EncodingError> {
    let Indexed { palette, indices } = image;
    let mut encoder = png::Encoder::new(file, indices.width(), indices.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Vec::from_iter(palette.iter().flat_map(|it| [it[0], it[1], it[2]])));
    if palette.iter().any(|entry| entry[3] < u8::MAX) {
        encoder.set_trns(Vec::from_iter(palette.iter().map(|entry| entry[3])));
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(indices)?;
    writer.finish()
}
