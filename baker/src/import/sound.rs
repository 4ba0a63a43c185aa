//! Sound files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greybox_audio::vag::{Clip, Form};
use greybox_audio::{Error, Sound};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::files;

const MAX_BYTES: u64 = 1024 * files::MIB;
/// Lossy decoders overshoot a little, which is not worth a word.
const NOTABLE_PEAK: f32 = 1.12;

/// Reads and encodes each sound once, however many scenes use it.
#[derive(Default)]
pub struct Sounds {
    by_path: HashMap<PathBuf, Option<Arc<Sound>>>,
    /// By the address of a sound in `by_path`.
    clips: HashMap<(usize, u32, Form), Clip>,
}

impl Sounds {
    pub fn open(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Option<Arc<Sound>> {
        let entry = self.by_path.entry(super::identity(path));
        entry.or_insert_with(|| sound(path, diagnostics).map(Arc::new)).clone()
    }

    /// `sound` is from [`Self::open`].
    pub fn encode(&mut self, sound: &Arc<Sound>, rate: u32, form: Form) -> &Clip {
        let entry = self.clips.entry((Arc::as_ptr(sound).addr(), rate, form));
        entry.or_insert_with(|| Clip::encode(sound, rate, form))
    }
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
