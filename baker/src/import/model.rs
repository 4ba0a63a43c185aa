//! What every model format is imported as.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Picture, shows_nothing};
use crate::diagnostic::Diagnostics;
pub use crate::document::Wrap;

/// A whole model in its stored pose, with node transforms applied, in glTF's space.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// None is empty.
    pub surfaces: Vec<Surface>,
}

impl Model {
    /// As in the source: once per instance, an n-gon as n - 2, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.triangles.len()).sum()
    }

    /// The least and greatest corners of the box around the faces, if there are any.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let vertices = self.surfaces.iter().flat_map(|surface| &surface.vertices);
        vertices.map(|it| [it.position; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// For the formats in which some exporters write no opacity where they mean all of it.
    pub(super) fn check_opacity(&self, path: &Path, diagnostics: &mut Diagnostics) {
        let mut alphas = self.surfaces.iter().map(|surface| surface.material.alpha);
        if !self.surfaces.is_empty() && alphas.all(Alpha::is_invisible) {
            diagnostics.push(shows_nothing(path, "its materials have no opacity"));
        }
    }
}

/// The triangles that share a material. Their front is counter-clockwise. The two halves of a
/// source's quad are adjacent. Vertices are distinct and all used.
#[derive(Clone, Debug)]
pub struct Surface {
    /// As the file has it, before the scene's overrides.
    pub material: Material,
    /// In the order in which the triangles first use them.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

/// Every component is finite.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vertex {
    /// In metres, with +Y up.
    pub position: Vec3,
    /// Unit length; computed if the file has none.
    pub normal: Vec3,
    /// (0, 0) is the image's top left corner.
    pub uv: Vec2,
    /// Display (sRGB) values from 0 to 1; white if the file has none.
    pub color: Vec3,
    /// What moves it in an animated model; otherwise zero.
    pub bone: u32,
    /// How shape keys move it in an animated model; otherwise the default.
    pub morph: Morph,
}

/// What shape keys do to a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Morph {
    /// Which of the model's lists of offsets it follows, or zero for none. Vertices that differ in
    /// this part from each other, even if they are stored at one point.
    pub row: u32,
    /// How far along each axis all the keys together can move it. Where this varies, the surface
    /// bends, and needs its vertices however flat it is stored.
    pub sway: Vec3,
}

/// The part of a file's material that the console can show.
#[derive(Clone, Debug)]
pub struct Material {
    /// As in the file, or "default" for faces that have none.
    pub name: String,
    /// Display (sRGB) values from 0 to 1. Multiplies the texture.
    pub color: Vec3,
    /// A checker stands in for one that cannot be read.
    pub texture: Option<Texture>,
    /// How much of what lies behind it shows.
    pub alpha: Alpha,
    /// The backs of its faces are drawn too.
    pub double_sided: bool,
    /// Lights do not change its colour.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: "default".into(),
            color: Vec3::ONE,
            texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
        }
    }
}

/// An image, and how a material lays it on faces.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Shared by all that use the same image.
    pub picture: Arc<Picture>,
    /// Along U, then along V.
    pub wrap: [Wrap; 2],
}

/// What a material does with its opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// The texture's alpha is ignored.
    Opaque,
    /// Texels with less alpha than this are holes. Above 1, so is a face with no texture.
    Cutout(f32),
    /// Translucent, with this opacity times the texture's alpha.
    Blend(f32),
}

impl Alpha {
    /// Less opacity than this changes no five-bit colour by more than a step.
    const LEAST_OPACITY: f32 = 1.0 / 32.0;

    /// Whether nothing of the material shows. Its faces can still be solid.
    pub fn is_invisible(self) -> bool {
        match self {
            Self::Opaque => false,
            Self::Cutout(cutoff) => cutoff > 1.0,
            Self::Blend(opacity) => opacity < Self::LEAST_OPACITY,
        }
    }

    /// With the alpha of every texel multiplied by `factor`.
    pub(super) fn times(self, factor: f32) -> Self {
        let factor = if factor.is_nan() { 1.0 } else { factor.clamp(0.0, 1.0) };
        match self {
            Self::Cutout(cutoff) if cutoff > 0.0 => Self::Cutout(cutoff / factor.max(f32::EPSILON)),
            Self::Blend(opacity) => Self::Blend(opacity * factor),
            Self::Opaque | Self::Cutout(_) => self,
        }
    }

    /// One of a few values, so that vertex alpha makes only a few materials.
    pub(super) fn coarsened(self) -> Self {
        const STEPS: f32 = 8.0;
        match self {
            _ if self.is_invisible() => Self::Blend(0.0),
            Self::Cutout(cutoff) => Self::Cutout((cutoff * STEPS).ceil() / STEPS),
            Self::Blend(opacity) => Self::Blend((opacity * STEPS).round().max(1.0) / STEPS),
            Self::Opaque => self,
        }
    }
}
