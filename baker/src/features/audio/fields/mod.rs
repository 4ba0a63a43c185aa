//! What a project's files can say of this feature.

mod audio_source;
mod settings;

pub(crate) use self::audio_source::*;
pub(crate) use self::settings::*;
