//! What a project's files can say of this feature.

mod lua_behaviour;
mod properties;

pub use self::lua_behaviour::*;
pub use self::properties::*;
