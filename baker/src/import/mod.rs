//! From asset files to plain meshes and images.

mod builtin;
mod faces;
mod gltf;
mod model;
mod obj;
mod picture;
mod sound;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use model::{Alpha, Material, Model, Picture, Surface, Texture, Vertex, Wrap};
pub use sound::{Sounds, sound, sound_with};

use self::picture::Pictures;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::{Segments, Shape, TextureSource, files};

const MAX_FILE_BYTES: u64 = 128 * files::MIB;
const MAX_TRIANGLES: usize = 1_000_000;

/// Imports each asset once. `None` from any method means that an error has been reported.
#[derive(Default)]
pub struct Importer {
    models: HashMap<PathBuf, Option<Arc<Model>>>,
    builtins: HashMap<(Shape, Option<Segments>), Arc<Model>>,
    pictures: Pictures,
    pub sounds: Sounds,
}

impl Importer {
    /// A file with no faces gives a model with no surfaces.
    pub fn model(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Model>> {
        let entry = self.models.entry(identity(path)).or_insert_with(|| {
            let model = match files::extension(path).as_str() {
                "gltf" | "glb" => gltf::import(path, &mut self.pictures, diagnostics),
                "obj" => obj::import(path, &mut self.pictures, diagnostics),
                _ => Err(Diagnostic::error("this kind of file is not a model that can be read")
                    .in_file(path)
                    .cure("export it as glTF, GLB or OBJ")),
            };
            diagnostics.take(model).map(Arc::new)
        });
        entry.clone()
    }

    /// Makes `model` what the file imports as from now on.
    pub fn substitute(&mut self, path: &Path, model: Model) {
        self.models.insert(identity(path), Some(Arc::new(model)));
    }

    pub fn builtin(&mut self, shape: Shape, segments: Option<Segments>) -> Arc<Model> {
        let entry = self.builtins.entry((shape, segments));
        entry.or_insert_with(|| Arc::new(builtin::model(shape, segments))).clone()
    }

    pub fn picture(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Picture>> {
        diagnostics.take(self.pictures.open(path))
    }

    /// The picture that a material names.
    pub fn texture(
        &mut self,
        source: &TextureSource,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Picture>> {
        match source {
            TextureSource::Checker => Some(self.pictures.checker()),
            TextureSource::File(path) => self.picture(path, diagnostics),
        }
    }
}

/// The same for every path that leads to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Finds a file that a model names. Exporters often write a path on the artist's machine, so a
/// file of that name beside the model will do.
fn companion(model: &Path, written: &str) -> Result<PathBuf, Diagnostic> {
    files::locate(&files::beside(model, written)).or_else(|missing| {
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        [name.to_owned(), format!("textures/{name}")]
            .iter()
            .find_map(|guess| files::locate(&files::beside(model, guess)).ok())
            .ok_or_else(|| missing.in_file(model))
    })
}

fn too_many_triangles() -> Diagnostic {
    Diagnostic::error(format!("the model has more than {MAX_TRIANGLES} triangles"))
        .cure("decimate it in your modelling tool; the console draws a few thousand a frame")
}
