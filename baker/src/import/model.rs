//! What every model format is imported as.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::RgbaImage;

pub use crate::load::Wrap;

/// A whole model in its stored pose, with node transforms applied, in glTF's space.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub surfaces: Vec<Surface>,
}

/// The triangles that share a material. Their front is counter-clockwise.
#[derive(Clone, Debug)]
pub struct Surface {
    pub material: Material,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// Every component is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// Unit length; computed if the file has none.
    pub normal: Vec3,
    /// (0, 0) is the image's top left corner.
    pub uv: Vec2,
    /// Display (sRGB) values from 0 to 1; white if the file has none.
    pub color: Vec3,
}

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    /// Display (sRGB) values from 0 to 1. Multiplies the texture.
    pub color: Vec3,
    pub texture: Option<Texture>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub picture: Arc<Picture>,
    pub wrap: [Wrap; 2],
}

/// A decoded image. Importing the same bytes twice gives the same `Arc`.
#[derive(Debug)]
pub struct Picture {
    /// What to call it in messages.
    pub name: String,
    pub pixels: RgbaImage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Texels with less alpha than this are holes.
    Cutout(f32),
    /// Translucent, with this opacity times the texture's alpha.
    Blend(f32),
}
