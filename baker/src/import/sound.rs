//! Sound files.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greybox_audio::vag::{Clip, Form};
use greybox_audio::{Error, Sound};

use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::files;

const MAX_BYTES: u64 = 1024 * files::MIB;
/// Lossy decoders overshoot a little, which is not worth a word.
const NOTABLE_PEAK: f32 = 1.12;

/// Reads each sound once.
#[derive(Default)]
pub struct Sounds {
    by_path: HashMap<PathBuf, Option<Arc<Sound>>>,
    cache: Arc<Cache>,
}

impl Sounds {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, by_path: HashMap::new() }
    }

    pub fn open(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Sound>> {
        let entry = self.by_path.entry(super::identity(path));
        entry.or_insert_with(|| sound(path, diagnostics).map(Arc::new)).clone()
    }

    pub fn encode(&self, sound: &Sound, rate: u32, form: Form) -> Clip {
        let (rate, bytes) = self.cache.get(("vag", samples(sound), rate, form), || {
            let Clip { rate, bytes } = Clip::encode(sound, rate, form);
            (rate, bytes)
        });
        Clip { rate, bytes }
    }
}

/// All that an encoder reads of a sound.
pub fn samples(sound: &Sound) -> impl Hash {
    let channels: Vec<&[u8]> = sound.channels.iter().map(|it| bytemuck::cast_slice(it)).collect();
    (sound.rate, &sound.looped, channels)
}

pub fn sound(path: &Path, diagnostics: &mut Diagnostics) -> Option<Sound> {
    sound_with(path, greybox_audio::read, diagnostics)
}

pub fn sound_with(
    path: &Path,
    decode: impl FnOnce(&[u8]) -> Result<Sound, Error>,
    diagnostics: &mut Diagnostics,
) -> Option<Sound> {
    let explain = |error: Error| Diagnostic::error(error.message).cure(error.cure).in_file(path);
    let bytes = diagnostics.take(files::read_bytes(path, MAX_BYTES))?;
    let sound = diagnostics.take(decode(&bytes).map_err(explain))?;
    let peak = sound.peak();
    if peak > NOTABLE_PEAK {
        let decibels = 20.0 * peak.log10();
        let message =
            format!("the sound peaks {decibels:.1} dB over full scale, so it is turned down");
        diagnostics.push(Diagnostic::note(message).in_file(path));
    }
    Some(sound)
}
