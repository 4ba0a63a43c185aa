//! What a project's files can say of this feature.

mod blob_shadow;
mod directional_light;
mod mesh_renderer;
mod point_light;
mod portal;
mod room;

pub use self::blob_shadow::*;
pub use self::directional_light::*;
pub use self::mesh_renderer::*;
pub use self::point_light::*;
pub use self::portal::*;
pub use self::room::*;
