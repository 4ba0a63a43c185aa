//! PNG, JPEG, BMP and TGA images. A scene may have gigabytes of them, so a large one is decoded
//! again for each use of its pixels, and only a few at once.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use glam::UVec2;
use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::Mist;
use super::layers::Layers;
use crate::diagnostic::Diagnostic;
use crate::document::files;

const MAX_SIDE: u32 = 8192;
/// The largest image takes 256 MiB in a format without compression.
pub(crate) const MAX_BYTES: u64 = 320 * files::MIB;
/// The largest image at 16 bits a channel, and the decoder's own needs.
const MAX_DECODED_BYTES: u64 = 640 * files::MIB;
/// No texture has more texels a side.
const PREVIEW_SIDE: u32 = 256;

/// Importing the same bytes twice gives the same `Arc`.
#[derive(Debug)]
pub struct Picture {
    /// What to call it in messages.
    pub name: String,
    /// In pixels, as the file has it.
    pub size: UVec2,
    /// Stands for its pixels.
    pub digest: blake3::Hash,
    /// It has no more detail than a texture can have.
    pub preview: RgbaImage,
    /// Some pixel is less than opaque.
    pub has_alpha: bool,
    /// Its see-through areas, if it has more of those than the soft edges of holes.
    pub mist: Option<Mist>,
    source: Source,
}

/// Where its pixels come from.
#[derive(Debug)]
enum Source {
    Preview,
    Pixels(RgbaImage),
    File(PathBuf),
    Encoded(Vec<u8>),
    Layered(Layers),
}

impl Picture {
    /// From pixels that no file holds.
    pub fn new(name: &str, pixels: RgbaImage) -> Self {
        let mut hasher = blake3::Hasher::new();
        let digest = hasher.update(&pixels.width().to_le_bytes()).update(&pixels).finalize();
        Self::of(name, digest, pixels, Source::Pixels)
    }

    /// `digest` is the hash of `bytes`, and `path` the file that has them, if one does.
    pub(super) fn decoded(
        name: &str,
        bytes: &[u8],
        digest: blake3::Hash,
        path: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let _turn = Turn::take();
        let source = |_| match path {
            Some(path) => Source::File(path.to_owned()),
            None => Source::Encoded(bytes.to_vec()),
        };
        Ok(Self::of(name, digest, decode(bytes, name)?, source))
    }

    pub(super) fn layered(layers: &Layers) -> Result<Self, Diagnostic> {
        let _turn = Turn::take();
        let mut names: Vec<_> = layers.pictures().map(|it| it.name.as_str()).collect();
        names.dedup();
        let (name, pixels) = (names.join(" with "), layers.flatten(Self::load)?);
        Ok(Self::of(&name, layers.digest(), pixels, |_| Source::Layered(layers.clone())))
    }

    /// `source` is needed only if the picture is larger than a preview.
    fn of(
        name: &str,
        digest: blake3::Hash,
        pixels: RgbaImage,
        source: impl FnOnce(RgbaImage) -> Source,
    ) -> Self {
        let has_alpha = pixels.as_chunks::<4>().0.iter().any(|&[.., alpha]| alpha < u8::MAX);
        let size = UVec2::from(pixels.dimensions());
        let (preview, source) = match size.max_element() <= PREVIEW_SIDE {
            true => (pixels, Source::Preview),
            false => {
                let (whole, reduced) =
                    (DynamicImage::from(pixels), size.min(UVec2::splat(PREVIEW_SIDE)));
                let preview = whole.thumbnail_exact(reduced.x, reduced.y).into_rgba8();
                (preview, source(whole.into_rgba8()))
            }
        };
        Self {
            name: name.to_owned(),
            size,
            digest,
            has_alpha,
            mist: has_alpha.then(|| Mist::of(&preview)).flatten(),
            preview,
            source,
        }
    }

    /// All of them, decoded again if it is large. It fails only if its file has changed.
    pub fn pixels(&self) -> Result<RgbaImage, Diagnostic> {
        self.with_pixels(|pixels| pixels)
    }

    /// Other threads may wait for `work`, which must therefore start no parallel work and open no
    /// other picture. It fails only if the picture's file has changed.
    pub fn with_pixels<T>(&self, work: impl FnOnce(RgbaImage) -> T) -> Result<T, Diagnostic> {
        let _turn = (!matches!(self.source, Source::Preview)).then(Turn::take);
        self.load().map(work)
    }

    fn load(&self) -> Result<RgbaImage, Diagnostic> {
        match &self.source {
            Source::Preview => Ok(self.preview.clone()),
            Source::Pixels(pixels) => Ok(pixels.clone()),
            Source::Encoded(bytes) => decode(bytes, &self.name),
            Source::Layered(layers) => layers.flatten(Self::load),
            Source::File(path) => {
                let bytes = files::read_bytes(path, MAX_BYTES)?;
                if blake3::hash(&bytes) != self.digest {
                    let problem = Diagnostic::error("the image was changed during the bake");
                    return Err(problem.in_file(path).cure("bake again"));
                }
                decode(&bytes, &self.name)
            }
        }
    }
}

/// The right to hold a decoded image, which only a few threads have at once.
struct Turn;

static FREE_TURNS: Mutex<usize> = Mutex::new(3);
static TURN_ENDED: Condvar = Condvar::new();

impl Turn {
    fn take() -> Self {
        let free = FREE_TURNS.lock().unwrap_or_else(PoisonError::into_inner);
        let free = TURN_ENDED.wait_while(free, |free| *free == 0);
        *free.unwrap_or_else(PoisonError::into_inner) -= 1;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *FREE_TURNS.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        TURN_ENDED.notify_one();
    }
}

fn decode(bytes: &[u8], name: &str) -> Result<RgbaImage, Diagnostic> {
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
            .cure(format!("reduce it to {MAX_SIDE} pixels a side or fewer"))),
        Err(error) => Err(Diagnostic::error(format!("\"{name}\" is damaged: {error}")).cure(CURE)),
    }
}
