//! What a project's files can say of this feature.

mod animator;
mod bone_attachment;
mod easing;
mod keys;
mod player_animator;
mod transform_animator;

pub(crate) use self::animator::*;
pub(crate) use self::bone_attachment::*;
pub(crate) use self::easing::*;
pub(crate) use self::keys::*;
pub(crate) use self::player_animator::*;
pub(crate) use self::transform_animator::*;
