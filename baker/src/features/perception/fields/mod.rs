//! What a project's files can say of this feature.

mod perceivable;
mod perceiver;

pub(crate) use self::perceivable::*;
pub(crate) use self::perceiver::*;
