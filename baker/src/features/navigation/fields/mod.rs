//! What a project's files can say of this feature.

mod chase;
mod flee;
mod nav_mesh_agent;
mod nav_mesh_surface;
mod navigation_modifier;
mod patrol;

pub(crate) use self::chase::*;
pub(crate) use self::flee::*;
pub(crate) use self::nav_mesh_agent::*;
pub(crate) use self::nav_mesh_surface::*;
pub(crate) use self::navigation_modifier::*;
pub(crate) use self::patrol::*;
