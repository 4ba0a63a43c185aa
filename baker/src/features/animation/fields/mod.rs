//! What a project's files can say of this feature.

mod animator;
mod bone_attachment;
mod easing;
mod keys;
mod player_animator;
mod transform_animator;

pub use self::animator::*;
pub use self::bone_attachment::*;
pub use self::easing::*;
pub use self::keys::*;
pub use self::player_animator::*;
pub use self::transform_animator::*;
