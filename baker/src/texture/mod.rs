//! From pictures to texels and palettes in VRAM.

mod convert;
mod coverage;
mod fit;
mod quantize;
mod request;
mod resample;
mod shape;
mod sheet;
mod vram;

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

pub use self::convert::Converted;
pub(crate) use self::convert::cutout_word;
pub use self::request::{Request, Transparency};
pub use self::resample::resized;
use self::shape::Shape;
pub use self::sheet::{Placement, Sheet, Upload, Usage};
pub use self::vram::{Depth, VramRect};
use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::Picture;

/// One picture at `size`, apart from any scene. Pixels that are mostly clear become holes.
/// Without a `depth`, takes the fewest bits that look right.
pub fn whole(pixels: &RgbaImage, size: UVec2, depth: Option<Depth>) -> Converted {
    let picture = Arc::new(Picture::new("", pixels.clone()));
    let request = Request { transparency: Transparency::Cutout(0.5), ..Request::new(picture) };
    convert::convert(&request, pixels, Shape { size, ..Shape::of(&request) }, depth)
}

/// Stands for a texture of a [`TextureSet`], and indexes the [`Sheet`] that is made from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(usize);

/// The textures of one scene.
#[derive(Default)]
pub struct TextureSet {
    /// Reduce the largest textures when VRAM overflows, where otherwise that is an error.
    pub shrink_to_fit: bool,
    entries: Vec<Entry>,
    /// Indices into `entries`, by the address of the picture.
    by_picture: HashMap<usize, Vec<usize>>,
    cache: Arc<Cache>,
}

struct Entry {
    request: Request,
    shape: Shape,
}

impl TextureSet {
    /// An empty set, with a cache of its own.
    pub fn new(shrink_to_fit: bool) -> Self {
        Self { shrink_to_fit, ..Self::default() }
    }

    pub(crate) fn cached_in(self, cache: Arc<Cache>) -> Self {
        Self { cache, ..self }
    }

    /// The source of each placement in the sheet, with its columns and rows of frames.
    pub fn pictures(&self) -> Vec<(Arc<Picture>, UVec2)> {
        self.entries.iter().map(|it| (it.request.picture.clone(), it.shape.cells)).collect()
    }

    /// Requests that can share a texture get the same id, and its palette serves the UVs of all.
    pub fn add(&mut self, request: Request) -> TextureId {
        let shape = Shape::of(&request);
        self.insert(request, shape)
    }

    /// Adds a texture of another set, with all its uses there.
    pub(crate) fn adopt(&mut self, other: &Self, id: TextureId) -> TextureId {
        let Entry { request, shape } = &other.entries[id.0];
        self.insert(request.clone(), *shape)
    }

    pub(crate) fn transparency(&self, id: TextureId) -> Transparency {
        self.entries[id.0].request.transparency
    }

    /// The VRAM that is sure to be left beside the textures of some sets.
    pub(crate) fn spare_bytes(sets: [&Self; 2]) -> u32 {
        let entries = sets.into_iter().flat_map(|set| &set.entries);
        2 * entries.map(fit::most_words).fold(vram::capacity_words(), u32::saturating_sub)
    }

    fn insert(&mut self, request: Request, shape: Shape) -> TextureId {
        let of_picture = self.by_picture.entry(Arc::as_ptr(&request.picture).addr()).or_default();
        let same = of_picture.iter().copied().find(|&index| {
            let entry = &self.entries[index];
            (entry.request.bits, entry.request.transparency) == (request.bits, request.transparency)
                && entry.shape.has_same_texels(&shape)
        });
        match same {
            Some(index) => {
                let entry = &mut self.entries[index];
                entry.request.absorb(request);
                entry.shape.windowed =
                    [0, 1].map(|it| entry.shape.windowed[it] | shape.windowed[it]);
                TextureId(index)
            }
            None => {
                of_picture.push(self.entries.len());
                self.entries.push(Entry { request, shape });
                TextureId(self.entries.len() - 1)
            }
        }
    }

    /// The texels that UVs from 0 to 1 span: one frame of a flip-book, one half of a mirrored pair.
    /// With `shrink_to_fit`, the final [`Placement::size`] may be smaller.
    pub fn size(&self, id: TextureId) -> UVec2 {
        self.entries[id.0].shape.size
    }

    /// Converts and packs everything. `None` means that an overflow has been reported.
    pub fn finish(self, diagnostics: &mut Diagnostics) -> Option<Sheet> {
        let sheet = fit::fit(&self.entries, self.shrink_to_fit, &self.cache, diagnostics)?;
        for (index, Entry { request, shape }) in self.entries.iter().enumerate() {
            let from = request.picture.size;
            let to = sheet[TextureId(index)].size * shape.cells;
            // The size that a material asks for is no news.
            if from != to && !(request.largest_side.is_some() && to == shape.size * shape.cells) {
                let name = &request.picture.name;
                let message = format!(
                    "\"{name}\" is resized from {}x{} to {}x{}",
                    from.x, from.y, to.x, to.y
                );
                diagnostics.push(Diagnostic::note(message));
            }
        }
        Some(sheet)
    }
}
