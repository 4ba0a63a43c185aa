//! Sound files.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use greybox_adpcm::vag::{Clip, Form};
use greybox_adpcm::{Error, Extent, Sound};

use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;

const MAX_BYTES: u64 = 1024 * files::MIB;
/// Lossy decoders overshoot a little, which is not worth a word.
const NOTABLE_PEAK: f32 = 1.12;

/// Encodes sounds, unless the cache has them.
#[derive(Default)]
pub(crate) struct Sounds {
    cache: Arc<Cache>,
}

impl Sounds {
    pub(crate) fn new(cache: Arc<Cache>) -> Self {
        Self { cache }
    }

    pub(crate) fn encode(&self, sound: &Sound, rate: u32, form: Form) -> Clip {
        let (rate, bytes) = self.cache.get("sound", (samples(sound), rate, form), || {
            let Clip { rate, bytes } = Clip::encode(sound, rate, form);
            (rate, bytes)
        });
        Clip { rate, bytes }
    }
}

/// All that an encoder reads of a sound.
pub(crate) fn samples(sound: &Sound) -> impl Hash {
    let channels: Vec<&[u8]> = sound.channels.iter().map(|it| bytemuck::cast_slice(it)).collect();
    (sound.rate, &sound.looped, sound.speakers, channels)
}

/// From the file's headers, so that what is too long is refused before it is decoded.
pub fn measure_sound(path: &Path) -> Result<Extent, Diagnostic> {
    greybox_adpcm::measure(files::open(path, MAX_BYTES)?).map_err(|error| explain(error, path))
}

fn explain(error: Error, path: &Path) -> Diagnostic {
    Diagnostic::error(error.message).cure(error.cure).in_file(path)
}

pub(crate) fn sound(path: &Path, diagnostics: &mut Diagnostics) -> Option<Sound> {
    diagnostics.take(measure_sound(path))?;
    sound_with(path, greybox_adpcm::read, diagnostics)
}

pub(crate) fn sound_with(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<Sound, Error>,
    diagnostics: &mut Diagnostics,
) -> Option<Sound> {
    let bytes = diagnostics.take(files::read_bytes(path, MAX_BYTES))?;
    let sound = diagnostics.take(decode(&bytes).map_err(|error| explain(error, path)))?;
    for Error { message, cure } in &sound.left_out {
        diagnostics.push(Diagnostic::warning(message).cure(cure).in_file(path));
    }
    let peak = sound.peak();
    if peak > NOTABLE_PEAK {
        let decibels = 20.0 * peak.log10();
        let message =
            format!("the sound peaks {decibels:.1} dB over full scale, so it is turned down");
        diagnostics.push(Diagnostic::note(message).in_file(path));
    }
    Some(sound)
}
