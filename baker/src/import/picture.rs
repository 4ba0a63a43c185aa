//! Images. A scene may have gigabytes of them, so a large one is decoded again for each use of its
//! pixels, and only a few at once.

use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};

use glam::UVec2;
use image::{DynamicImage, RgbaImage};

use super::Mist;
use super::layers::Layers;
use super::raster::{Decoded, Reading, decode};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;

/// The largest image takes 256 MiB in a format without compression.
pub(crate) const MAX_BYTES: u64 = 320 * files::MIB;
/// No texture has more texels a side.
const PREVIEW_SIDE: u32 = 256;

/// Importing the same bytes twice gives the same `Arc`.
#[derive(Debug)]
pub struct Picture {
    /// What to call it in messages.
    pub name: String,
    /// In pixels.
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
    /// How it was decoded, if another way would give another picture.
    reading: Option<Reading>,
    /// Warnings.
    left_out: Vec<Diagnostic>,
}

/// Where its pixels come from.
#[derive(Debug)]
enum Source {
    Preview,
    Pixels(RgbaImage),
    /// With the hash of its bytes.
    File(PathBuf, blake3::Hash),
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
        reading: Reading,
    ) -> Result<Self, Diagnostic> {
        let _turn = Turn::take();
        let source = |_| match path {
            Some(path) => Source::File(path.to_owned(), digest),
            None => Source::Encoded(bytes.to_vec()),
        };
        let Decoded { pixels, depends_on_reading, mut left_out } = decode(bytes, name, reading)?;
        if let Some(path) = path {
            left_out = left_out.into_iter().map(|warning| warning.in_file(path)).collect();
        }
        let reading = depends_on_reading.then_some(reading);
        let of_pixels = match reading {
            Some(Reading::Viewed) => blake3::keyed_hash(digest.as_bytes(), b"viewed"),
            _ => digest,
        };
        Ok(Self { reading, left_out, ..Self::of(name, of_pixels, pixels, source) })
    }

    /// Its file would give the same picture by that reading.
    pub(super) fn serves(&self, reading: Reading) -> bool {
        self.reading.is_none_or(|own| own == reading)
    }

    pub(super) fn report_left_out(&self, diagnostics: &mut Diagnostics) {
        self.left_out.iter().for_each(|warning| diagnostics.push(warning.clone()));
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
            reading: None,
            left_out: Vec::new(),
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
        let reading = self.reading.unwrap_or(Reading::Stored);
        let decode = |bytes: &[u8]| decode(bytes, &self.name, reading).map(|it| it.pixels);
        match &self.source {
            Source::Preview => Ok(self.preview.clone()),
            Source::Pixels(pixels) => Ok(pixels.clone()),
            Source::Encoded(bytes) => decode(bytes),
            Source::Layered(layers) => layers.flatten(Self::load),
            Source::File(path, hash) => {
                let bytes = files::read_bytes(path, MAX_BYTES)?;
                if blake3::hash(&bytes) != *hash {
                    let problem = Diagnostic::error("the image was changed during the bake");
                    return Err(problem.in_file(path).cure("bake again"));
                }
                decode(&bytes)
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
