//! From a project's JSON files to typed authoring values.

mod asset;
mod components;
pub(crate) mod files;
mod json;
mod material;
mod project;
mod reference;
mod scene;
mod settings;
mod values;

pub use asset::AssetType;
pub use components::*;
pub use material::{Blend, FlipBook, Material, MaterialSource, TextureBits, TextureSource, Wrap};
pub use project::{Content, Project, SceneFile, project};
pub use reference::{reference_page, schema};
pub use scene::{FadeIn, Fog, Object, Scene, Sky};
pub use settings::{Region, ScenePath, Settings, TickRate};
pub use values::{Color, Reference, Scale};

pub use crate::diagnostic::Spanned;
