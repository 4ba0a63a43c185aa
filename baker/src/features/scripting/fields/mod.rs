//! What a project's files can say of this feature.

mod lua_behaviour;
mod properties;

pub use self::lua_behaviour::ScriptPath;
pub(crate) use self::lua_behaviour::*;
pub(crate) use self::properties::*;
