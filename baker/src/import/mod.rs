//! From asset files to plain meshes and images.

mod model;

pub use model::{Alpha, Material, Model, Picture, Surface, Texture, Vertex, Wrap};
