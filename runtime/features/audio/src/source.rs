//! Sounds that belong to objects.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_scene::camera::Viewpoint;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::Limit;
use greybox_scene::records::Camera;

use crate::records::sound::{AudioSource, Sound, SoundId, SourceFlags};
use crate::{Audio, Place, Voices};

impl Audio<'_> {
    /// The index of the object's source.
    pub fn source_of(&self, object: ObjectId) -> Option<usize> {
        self.sources.binary_search_by_key(&object, |source| source.object).ok()
    }

    /// Starts it from the beginning. A loop gets its voice at the end of the tick.
    pub fn play_source(&mut self, index: usize) {
        self.stop_source(index);
        start(&mut self.sources[index], &mut self.voices);
    }

    /// `index` is from [`Self::source_of`].
    pub fn stop_source(&mut self, index: usize) {
        let source = &mut self.sources[index];
        source.flags.remove(SourceFlags::LOOPING);
        // An order from a script's `Start` overrules `play_on_start`.
        source.flags.insert(SourceFlags::AWAKE);
        self.voices.stop(source.playing);
    }

    pub(crate) fn source_is_playing(&self, index: usize) -> bool {
        let source = &self.sources[index];
        source.flags.contains(SourceFlags::LOOPING) || self.voices.is_playing(source.playing)
    }

    /// Changes the source, and the sound that it is playing.
    pub(crate) fn adjust_source(&mut self, index: usize, change: impl Fn(&mut Sound)) {
        let source = &mut self.sources[index];
        change(&mut source.sound);
        self.voices.adjust(source.playing, change);
    }

    pub(crate) fn stop_all(&mut self) {
        self.sources.iter_mut().for_each(|source| source.flags.remove(SourceFlags::LOOPING));
        self.voices.stop_all();
    }

    /// Makes a newly spawned object's source as its prefab has it.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        if let Some((index, template)) = self.source_of(object).zip(self.source_of(template)) {
            self.stop_source(index);
            self.sources[index] = AudioSource { object, ..self.sources[template] };
        }
    }

    #[gate(audio, audio_sources)]
    pub(super) fn tick_sources(&mut self, objects: &mut Objects, cameras: &[Camera]) {
        let mut listener = None;
        for source in self.sources.iter_mut() {
            let active = objects.is_active(source.object);
            if active != source.flags.contains(SourceFlags::AWAKE) {
                wake_or_sleep(source, &mut self.voices);
            }
            if !source.flags.contains(SourceFlags::LOOPING) {
                continue;
            }
            let heard = !source.flags.contains(SourceFlags::SPATIAL) || {
                let find = || Viewpoint::find(cameras, objects).map(|view| view.position);
                listener.get_or_insert_with(find).is_none_or(|ear| {
                    (objects.world_position(source.object) - ear).abs().largest() < source.sound.far
                })
            };
            if !heard {
                self.voices.stop(source.playing);
            } else if !self.voices.is_playing(source.playing) {
                seek_voice(source, &mut self.voices);
            }
        }
    }
}

#[cold]
fn wake_or_sleep(source: &mut AudioSource, voices: &mut Voices) {
    source.flags.toggle(SourceFlags::AWAKE);
    if source.flags.contains(SourceFlags::AWAKE) {
        if source.flags.contains(SourceFlags::PLAY_ON_START) {
            start(source, voices);
        }
    } else if source.sound.clip.loops() {
        source.flags.remove(SourceFlags::LOOPING);
        voices.stop(source.playing);
    } else {
        // The sound plays out, and whatever is spawned in the object's place cannot stop it.
        source.playing = SoundId::NONE;
    }
}

fn start(source: &mut AudioSource, voices: &mut Voices) {
    if source.sound.clip.loops() {
        source.flags.insert(SourceFlags::LOOPING);
    } else {
        take_voice(source, voices);
    }
}

/// For a loop that should be heard. One that must wait for a voice is counted once.
#[inline(never)]
fn seek_voice(source: &mut AudioSource, voices: &mut Voices) {
    let must_wait = !voices.would_yield_to(source.sound.priority);
    if !must_wait {
        take_voice(source, voices);
    } else if !source.flags.contains(SourceFlags::WAITING) {
        voices.overflows.count(Limit::Voices, 1);
    }
    source.flags.set(SourceFlags::WAITING, must_wait);
}

fn take_voice(source: &mut AudioSource, voices: &mut Voices) {
    let spatial = source.flags.contains(SourceFlags::SPATIAL);
    let place = if spatial { Place::On(source.object) } else { Place::Nowhere };
    source.playing = voices.play(source.sound, place).unwrap_or(SoundId::NONE);
}
