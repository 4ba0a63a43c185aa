//! What a project's files can say of this feature.

mod perceivable;
mod perceiver;

pub use self::perceivable::*;
pub use self::perceiver::*;
