//! From a project's JSON files to typed authoring values.

mod asset;
mod audio;
mod components;
mod easing;
mod file_path;
pub(crate) mod files;
mod input;
mod json;
mod keys;
mod loading;
mod material;
mod physics;
mod prefab;
mod project;
mod properties;
mod reference;
mod save;
mod scene;
mod settings;
pub mod ui;
mod values;

pub use asset::AssetType;
pub use audio::{MusicTrack, NamedSound, PathOr, ReverbPreset, SceneAudio, earshot};
pub use components::*;
pub use easing::Easing;
pub use file_path::FilePath;
pub use input::{Action, Actions, ButtonSet, Stick, named_buttons};
pub use keys::{ClipEvent, TransformKey};
pub use loading::Loading;
pub use material::{Blend, FlipBook, Material, MaterialSource, TextureBits, TextureSource, Wrap};
pub use physics::Physics;
pub use prefab::{Children, Pool, Prefab};
pub(crate) use project::short_name;
pub use project::{Content, Project, SceneFile, project};
pub use properties::{Literal, Properties, Property};
pub use reference::{reference_page, schema};
pub use save::Save;
pub use scene::{FadeIn, Fog, Object, Scene, Sky};
pub use settings::{LuaLimits, Region, ScenePath, Settings, TickRate};
pub use values::{Color, Reference, Scale};

pub use crate::diagnostic::Spanned;
