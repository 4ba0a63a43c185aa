//! From asset files to plain meshes and images.

pub(crate) mod blend;
mod builtin;
mod faces;
mod fbx;
mod gltf;
mod layers;
mod left_out;
mod mist;
mod model;
pub(crate) mod naming;
mod obj;
mod picture;
mod pictures;
mod raster;
mod rig;
mod shader;
mod shape_keys;
mod sound;
mod subtree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
pub(crate) use gltf::{BodyPart, LevelNode, level};
use image::RgbaImage;
pub use mist::Mist;
pub use model::{Alpha, Material, Model, Morph, Surface, Texture, Vertex, Wrap};
pub(crate) use picture::MAX_BYTES as MAX_IMAGE_BYTES;
pub use picture::Picture;
pub(crate) use raster::{EXTENSIONS as IMAGE_EXTENSIONS, Indexed, indexed};
pub(crate) use rig::LEAST_SCALE;
pub use rig::{Channel, Clip, Interpolation, Property, Rig, RigNode};
pub use shape_keys::{ShapeKey, ShapeKeys, Target};
pub use sound::measure_sound;
pub(crate) use sound::{Sounds, samples, sound, sound_with};

use self::pictures::Pictures;
use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::document::{Segments, Shape, TextureSource, files};

pub(crate) const GLTF_EXTENSIONS: [&str; 3] = ["gltf", "glb", "blend"];
const MAX_FILE_BYTES: u64 = 128 * files::MIB;
const MAX_TRIANGLES: usize = 1_000_000;
/// Counted once per channel, since channels can share their keys.
const MAX_KEYS: usize = 8_000_000;

/// How a vertex follows its joints.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Skinning {
    /// By all its weights, for a model that stays as it is stored. Clips are not read.
    Smooth,
    /// By its strongest joint alone, as the console animates it.
    Hard,
    /// Not at all: only the nodes and clips are read.
    Bones,
}

/// Imports each asset once. `None` from any method means that an error has been reported.
#[derive(Default)]
pub struct Importer {
    models: HashMap<PathBuf, Option<Arc<Model>>>,
    rigs: HashMap<PathBuf, Option<Arc<Rig>>>,
    /// By the address of the whole rig.
    subtrees: HashMap<(usize, usize), Arc<Rig>>,
    clip_files: HashMap<PathBuf, Option<Arc<Rig>>>,
    parts: HashMap<(usize, Vec<bool>), Arc<Model>>,
    meshes: HashMap<PathBuf, Option<gltf::Meshes>>,
    builtins: HashMap<(Shape, Option<Segments>), Arc<Model>>,
    pictures: Pictures,
    /// Shares the importer's cache.
    pub(crate) sounds: Sounds,
}

impl Importer {
    /// Keeps encoded sound in `cache`. The default keeps it in memory alone.
    pub(crate) fn cached_in(cache: Arc<Cache>) -> Self {
        Self { sounds: Sounds::new(cache), ..Self::default() }
    }

    /// One mesh of a glTF file, by its name, its index or its node's name. `span` is where it is named.
    pub(crate) fn mesh(
        &mut self,
        path: &Path,
        name: &str,
        span: &Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Model>> {
        let meshes = self.meshes.entry(identity(path)).or_insert_with(|| {
            let meshes = blend::report_losses(path, diagnostics)
                .and_then(|()| gltf::meshes(path, &mut self.pictures, diagnostics));
            diagnostics.take(meshes)
        });
        let meshes = meshes.as_ref()?;
        let index = meshes.indices.get(name).copied().or_else(|| name.parse().ok());
        let index = index.or_else(|| meshes.of_nodes.get(name).copied());
        let found = index.and_then(|index| meshes.models.get(index)).ok_or_else(|| {
            let problem = Diagnostic::error(format!("the model has no mesh named \"{name}\""));
            problem.at(span).among_many(name, &meshes.names)
        });
        diagnostics.take(found).cloned()
    }

    /// A file with no faces gives a model with no surfaces.
    pub fn model(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Model>> {
        let entry = self.models.entry(identity(path)).or_insert_with(|| {
            let rig = read(path, Skinning::Smooth, &mut self.pictures, diagnostics);
            diagnostics.take(rig).map(|rig| Arc::new(rig.model))
        });
        entry.clone()
    }

    /// The model with its nodes and clips, of which an OBJ file has none.
    pub fn rig(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Rig>> {
        let entry = self.rigs.entry(identity(path)).or_insert_with(|| {
            let rig = read(path, Skinning::Hard, &mut self.pictures, diagnostics);
            diagnostics.take(rig).map(Arc::new)
        });
        entry.clone()
    }

    /// The rig, or with a `node` only [what is below that](Rig::below). The node is given by its
    /// name, or else by its index.
    pub(crate) fn rig_below(
        &mut self,
        path: &Path,
        node: Option<&Spanned<String>>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Rig>> {
        let rig = self.rig(path, diagnostics)?;
        let Some(name) = node else { return Some(rig) };
        let node = diagnostics.take(rig.find_node(name))?;
        Some(self.subtree(&rig, node))
    }

    /// [`Rig::below`], once for each node of one of this importer's rigs.
    pub(crate) fn subtree(&mut self, rig: &Arc<Rig>, node: usize) -> Arc<Rig> {
        let entry = self.subtrees.entry((Arc::as_ptr(rig).addr(), node));
        entry.or_insert_with(|| Arc::new(rig.below(node))).clone()
    }

    /// A file that only its clips are wanted of. It may come without its model.
    pub fn clips(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Rig>> {
        if let Some(rig) = self.rigs.get(&identity(path)) {
            return rig.clone();
        }
        let entry = self.clip_files.entry(identity(path)).or_insert_with(|| {
            let rig = read(path, Skinning::Bones, &mut self.pictures, diagnostics);
            diagnostics.take(rig).map(Arc::new)
        });
        entry.clone()
    }

    /// The sub-meshes of a model that have these `names`, or all that the file shows, as they are
    /// stored. `node` is as for [`Self::rig_below`].
    pub(crate) fn parts(
        &mut self,
        path: &Path,
        node: Option<&Spanned<String>>,
        names: Option<&[Spanned<String>]>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Model>> {
        let rig = self.rig_below(path, node, diagnostics)?;
        let chosen = diagnostics.take(rig.chosen(names))?;
        let model = self.parts.entry((Arc::as_ptr(&rig).addr(), chosen)).or_insert_with_key(
            |(_, chosen)| {
                let mut model = rig.model_of(chosen);
                for vertex in model.surfaces.iter_mut().flat_map(|surface| &mut surface.vertices) {
                    (vertex.bone, vertex.morph) = Default::default();
                }
                Arc::new(model)
            },
        );
        Some(model.clone())
    }

    /// Makes `rig` what [`Self::rig`] gives for the file from now on.
    pub(crate) fn substitute_rig(&mut self, path: &Path, rig: Rig) {
        self.rigs.insert(identity(path), Some(Arc::new(rig)));
    }

    /// Makes `model` what the file imports as from now on.
    pub(crate) fn substitute(&mut self, path: &Path, model: Model) {
        self.models.insert(identity(path), Some(Arc::new(model)));
    }

    /// A shape one unit across. `None` gives its default segments.
    pub fn builtin(&mut self, shape: Shape, segments: Option<Segments>) -> Arc<Model> {
        let entry = self.builtins.entry((shape, segments));
        entry.or_insert_with(|| Arc::new(builtin::model(shape, segments))).clone()
    }

    /// An image file as a viewer shows it, whatever its extension says.
    pub fn picture(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Picture>> {
        let picture = diagnostics.take(self.pictures.view(path))?;
        picture.report_left_out(diagnostics);
        Some(picture)
    }

    /// All of an image, for a use that soon lets go of it.
    pub fn pixels(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<RgbaImage> {
        let picture = self.picture(path, diagnostics)?;
        diagnostics.take(picture.pixels())
    }

    /// The picture that a material names.
    pub(crate) fn texture(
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

fn read(
    path: &Path,
    skinning: Skinning,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Rig, Diagnostic> {
    blend::report_losses(path, diagnostics)?;
    match files::extension(path).as_str() {
        _ if is_gltf(path) => gltf::import(path, skinning, pictures, diagnostics),
        "fbx" => fbx::import(path, skinning, pictures, diagnostics),
        "obj" => {
            obj::import(path, pictures, diagnostics).map(|model| Rig { model, ..Rig::default() })
        }
        _ => Err(Diagnostic::error("this kind of file is not a model that can be read")
            .in_file(path)
            .cure("export it as glTF, GLB, FBX or OBJ")),
    }
}

/// Whether the file is glTF, or is read as that.
pub(crate) fn is_gltf(path: &Path) -> bool {
    GLTF_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// The same for every path that leads to one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Finds a file that a model names. Exporters often write a path on the artist's machine, so a
/// file of that name beside the model will do.
pub(crate) fn companion(model: &Path, written: &str) -> Result<PathBuf, Diagnostic> {
    files::locate(&files::beside(model, written)).or_else(|missing| {
        let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let unpacked = format!("{}.fbm", model.file_stem().unwrap_or_default().display());
        [".", "textures", &unpacked, "../textures"]
            .iter()
            .find_map(|folder| {
                files::locate(&files::beside(model, &format!("{folder}/{name}"))).ok()
            })
            .ok_or_else(|| missing.in_file(model))
    })
}

fn too_many_triangles() -> Diagnostic {
    Diagnostic::error(format!("the model has more than {MAX_TRIANGLES} triangles"))
        .cure("decimate it in your modelling tool; the console draws a few thousand a frame")
}

/// For a file whose every mesh is hidden or has no opacity, which is more often an exporter's doing
/// than the artist's.
fn shows_nothing(path: &Path, cause: &str) -> Diagnostic {
    Diagnostic::warning(format!("nothing of the model is drawn, since {cause}"))
        .in_file(path)
        .cure("make it visible in your modelling tool, and export it again")
}

fn too_many_keys() -> Diagnostic {
    Diagnostic::error(format!("the clips have more than {MAX_KEYS} keys"))
        .cure("export fewer clips, or fewer keys a second")
}

/// A model's colours are linear; the console works in display values.
pub(crate) fn to_srgb(linear: Vec3) -> Vec3 {
    linear.clamp(Vec3::ZERO, Vec3::ONE).map(|value| match value {
        ..=0.003_130_8 => value * 12.92,
        1.0 => 1.0,
        _ => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    })
}

fn to_linear(display: Vec3) -> Vec3 {
    display.map(|value| match value {
        ..=0.040_45 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    })
}
