//! The images that a scene and its models name, each opened once.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{Rgba, RgbaImage};

use super::identity;
use super::layers::Layers;
use super::picture::{MAX_BYTES, Picture};
use super::raster::Reading;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::document::files;

#[derive(Default)]
pub(crate) struct Pictures {
    by_path: HashMap<(PathBuf, Reading), Result<Arc<Picture>, Diagnostic>>,
    /// The pieces of a kit each embed the same atlas.
    by_digest: HashMap<(blake3::Hash, Reading), Arc<Picture>>,
    checker: Option<Arc<Picture>>,
}

impl Pictures {
    /// An image that a model names.
    pub(crate) fn open(&mut self, path: &Path) -> Result<Arc<Picture>, Diagnostic> {
        self.read(path, Reading::Stored)
    }

    /// An image that the project names.
    pub(crate) fn view(&mut self, path: &Path) -> Result<Arc<Picture>, Diagnostic> {
        self.read(path, Reading::Viewed)
    }

    fn read(&mut self, path: &Path, reading: Reading) -> Result<Arc<Picture>, Diagnostic> {
        let key = (identity(path), reading);
        if let Some(known) = self.by_path.get(&key) {
            return known.clone();
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let picture = files::read_bytes(path, MAX_BYTES).and_then(|bytes| {
            self.add(&bytes, &name, Some(path), reading).map_err(|it| it.in_file(path))
        });
        self.by_path.insert(key, picture.clone());
        picture
    }

    /// An image that a model holds.
    pub(crate) fn decode(&mut self, bytes: &[u8], name: &str) -> Result<Arc<Picture>, Diagnostic> {
        self.add(bytes, name, None, Reading::Stored)
    }

    fn add(
        &mut self,
        bytes: &[u8],
        name: &str,
        path: Option<&Path>,
        reading: Reading,
    ) -> Result<Arc<Picture>, Diagnostic> {
        let digest = blake3::hash(bytes);
        if let Some(known) = self.by_digest.get(&(digest, reading)) {
            return Ok(known.clone());
        }
        let picture = Arc::new(Picture::decoded(name, bytes, digest, path, reading)?);
        for served in
            [Reading::Stored, Reading::Viewed].into_iter().filter(|&it| picture.serves(it))
        {
            self.by_digest.insert((digest, served), picture.clone());
        }
        Ok(picture)
    }

    pub(crate) fn layered(&mut self, layers: &Layers) -> Result<Arc<Picture>, Diagnostic> {
        Ok(match self.by_digest.entry((layers.digest(), Reading::Stored)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Arc::new(Picture::layered(layers)?)).clone(),
        })
    }

    pub(crate) fn checker(&mut self) -> Arc<Picture> {
        let draw = || {
            let pixels = RgbaImage::from_fn(32, 32, |x, y| {
                let grey = if (x / 8 + y / 8) % 2 == 0 { 255 } else { 156 };
                Rgba([grey, grey, grey, 255])
            });
            Arc::new(Picture::new("builtin:checker", pixels))
        };
        self.checker.get_or_insert_with(draw).clone()
    }

    /// For a texture that only a model names: the model is still of use without it.
    pub(crate) fn or_stand_in(
        &mut self,
        picture: Result<Arc<Picture>, Diagnostic>,
        diagnostics: &mut Diagnostics,
    ) -> Arc<Picture> {
        usable(picture, "a checker stands in for the texture", diagnostics)
            .unwrap_or_else(|| self.checker())
    }
}

/// A picture that a model names, or else a warning that ends with the `outcome`.
pub(crate) fn usable(
    picture: Result<Arc<Picture>, Diagnostic>,
    outcome: &str,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Picture>> {
    match picture {
        Ok(picture) => {
            picture.report_left_out(diagnostics);
            Some(picture)
        }
        Err(problem) => {
            let message = format!("{}; {outcome}", problem.message);
            diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..problem });
            None
        }
    }
}
