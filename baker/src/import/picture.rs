//! PNG, JPEG, BMP and TGA images.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{ImageError, ImageFormat, ImageReader, Limits, Rgba, RgbaImage};

use super::{MAX_FILE_BYTES, Picture, identity};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::load::files;

const MAX_SIDE: u32 = 8192;
const MAX_DECODED_BYTES: u64 = 256 * files::MIB;

#[derive(Default)]
pub struct Pictures {
    by_path: HashMap<PathBuf, Result<Arc<Picture>, Diagnostic>>,
    /// The pieces of a kit each embed the same atlas.
    by_bytes: HashMap<Vec<u8>, Arc<Picture>>,
    checker: Option<Arc<Picture>>,
}

impl Pictures {
    pub fn open(&mut self, path: &Path) -> Result<Arc<Picture>, Diagnostic> {
        let key = identity(path);
        if let Some(known) = self.by_path.get(&key) {
            return known.clone();
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let picture = files::read_bytes(path, MAX_FILE_BYTES)
            .and_then(|bytes| self.decode(&bytes, &name).map_err(|error| error.in_file(path)));
        self.by_path.insert(key, picture.clone());
        picture
    }

    pub fn decode(&mut self, bytes: &[u8], name: &str) -> Result<Arc<Picture>, Diagnostic> {
        if let Some(known) = self.by_bytes.get(bytes) {
            return Ok(known.clone());
        }
        let picture = Arc::new(Picture { name: name.to_owned(), pixels: pixels(bytes, name)? });
        self.by_bytes.insert(bytes.to_vec(), picture.clone());
        Ok(picture)
    }

    /// The hash of each one's file, by the picture's address.
    pub fn digests(&self) -> HashMap<*const Picture, blake3::Hash> {
        self.by_bytes
            .iter()
            .map(|(bytes, picture)| (Arc::as_ptr(picture), blake3::hash(bytes)))
            .collect()
    }

    pub fn checker(&mut self) -> Arc<Picture> {
        let draw = || {
            let pixels = RgbaImage::from_fn(32, 32, |x, y| {
                let grey = if (x / 8 + y / 8) % 2 == 0 { 255 } else { 156 };
                Rgba([grey, grey, grey, 255])
            });
            Arc::new(Picture { name: "builtin:checker".into(), pixels })
        };
        self.checker.get_or_insert_with(draw).clone()
    }

    /// For a texture that only a model names: the model is still of use without it.
    pub fn or_stand_in(
        &mut self,
        picture: Result<Arc<Picture>, Diagnostic>,
        diagnostics: &mut Diagnostics,
    ) -> Arc<Picture> {
        picture.unwrap_or_else(|problem| {
            let message = format!("{}; a checker stands in for the texture", problem.message);
            diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..problem });
            self.checker()
        })
    }
}

fn pixels(bytes: &[u8], name: &str) -> Result<RgbaImage, Diagnostic> {
    const CURE: &str = "save it again as PNG, JPEG, BMP or TGA";
    // The contents count for more than the name, but TGA has no signature.
    let format = match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => format,
        _ if files::extension(Path::new(name)) == "tga" => ImageFormat::Tga,
        _ => {
            let message = format!("\"{name}\" is not in an image format that can be read");
            return Err(Diagnostic::error(message).cure(CURE));
        }
    };
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    match reader.decode() {
        Ok(image) if image.width() > 0 && image.height() > 0 => Ok(image.into_rgba8()),
        Ok(_) => Err(Diagnostic::error(format!("\"{name}\" has no pixels")).cure(CURE)),
        Err(ImageError::Limits(_)) => Err(Diagnostic::error(format!("\"{name}\" is too large"))
            .cure(format!("reduce it to {MAX_SIDE} pixels a side or fewer, at 8 bits a channel"))),
        Err(error) => Err(Diagnostic::error(format!("\"{name}\" is damaged: {error}")).cure(CURE)),
    }
}
