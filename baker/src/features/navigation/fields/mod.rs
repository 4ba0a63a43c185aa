//! What a project's files can say of this feature.

mod chase;
mod flee;
mod nav_mesh_agent;
mod nav_mesh_surface;
mod navigation_modifier;
mod patrol;

pub use self::chase::*;
pub use self::flee::*;
pub use self::nav_mesh_agent::*;
pub use self::nav_mesh_surface::*;
pub use self::navigation_modifier::*;
pub use self::patrol::*;
