//! What a project's files can say of this feature.

mod audio_source;
mod settings;

pub use self::audio_source::*;
pub use self::settings::*;
