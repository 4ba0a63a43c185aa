//! From a project's JSON files to typed authoring values.

mod asset;
mod components;
pub(crate) mod files;
mod input;
mod json;
mod material;
mod prefab;
mod project;
mod properties;
mod reference;
mod scene;
mod settings;
mod values;

pub use asset::AssetType;
pub use components::*;
pub use input::{Action, Actions, ButtonSet, Stick, named_buttons};
pub use material::{Blend, FlipBook, Material, MaterialSource, TextureBits, TextureSource, Wrap};
pub use prefab::{Children, Pool, Prefab};
pub(crate) use project::short_name;
pub use project::{Content, Project, SceneFile, project};
pub use properties::{Properties, Property};
pub use reference::{reference_page, schema};
pub use scene::{FadeIn, Fog, Object, Scene, Sky};
pub use settings::{LuaLimits, Region, ScenePath, Settings, TickRate};
pub use values::{Color, Reference, Scale};

pub use crate::diagnostic::Spanned;
