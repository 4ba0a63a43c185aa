//! What a project's files can say of this feature.

mod blob_shadow;
mod directional_light;
mod mesh_renderer;
mod point_light;
mod portal;
mod room;
mod view;

pub(crate) use self::blob_shadow::*;
pub(crate) use self::directional_light::*;
pub(crate) use self::mesh_renderer::*;
pub(crate) use self::point_light::*;
pub(crate) use self::portal::*;
pub(crate) use self::room::*;
pub(crate) use self::view::*;
