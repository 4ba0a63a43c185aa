//! Makes the SPU and the drive do what the game's `Audio` says.

use greybox_audio::Audio;
use greybox_audio::music::Take;
use greybox_audio::records::music::Track;
use greybox_audio::{Speaker, Volumes};
use greybox_console::sound::{FIRST_CLIP_BYTE, Reverb};
use greybox_game::Game;
use greybox_gate::gate;
use greybox_hal::cd::music;
use greybox_hal::spu;
use greybox_pack::Fixed;

pub(crate) struct Sound {
    /// Empty in a stand-alone executable, whose music is silent.
    tracks: &'static [Track],
    /// What the drive was last told.
    take: Option<Take>,
    master: Fixed,
    reverb: Reverb,
    depth: Fixed,
}

impl Sound {
    pub(crate) fn new(tracks: &'static [Track]) -> Self {
        spu::init();
        spu::set_main_volume(Volumes::FULL.master);
        let master = Volumes::FULL.master;
        Self { tracks, take: None, master, reverb: Reverb::OFF, depth: Fixed::ZERO }
    }

    /// Silences everything for a load. The music keeps its place.
    pub(crate) fn hush(&mut self) {
        spu::set_disc_volume(Fixed::ZERO);
        spu::silence_voices();
        self.set_reverb(Reverb::OFF, self.depth);
        if let Some(take) = &mut self.take {
            take.paused = true;
        }
    }

    /// `pack_end` ends with the scene's clips.
    pub(crate) fn begin_scene(&mut self, audio: &Audio, pack_end: &[u32]) {
        spu::upload(FIRST_CLIP_BYTE, &pack_end[pack_end.len() - audio.clip_words..]);
        self.set_reverb(audio.reverb, audio.reverb_depth);
    }

    #[inline(never)]
    fn set_reverb(&mut self, reverb: Reverb, depth: Fixed) {
        if core::mem::replace(&mut self.reverb, reverb) != reverb {
            spu::set_reverb(reverb);
        }
        self.depth = depth;
        spu::set_reverb_depth(if reverb == Reverb::OFF { Fixed::ZERO } else { depth });
    }

    /// Once a frame.
    #[inline]
    pub(crate) fn follow(&mut self, Game { scene, audio, session, .. }: &mut Game) {
        let fade = session.presence();
        if self.reverb != audio.reverb || self.depth != audio.reverb_depth {
            self.set_reverb(audio.reverb, audio.reverb_depth);
        }
        if core::mem::replace(&mut self.master, audio.volumes.master) != self.master {
            spu::set_main_volume(self.master);
        }
        audio.mix(&mut scene.objects, scene.cameras, fade, &mut Spu);
        let take = audio.music.take();
        if (take.is_some() || self.take.is_some()) && !self.tracks.is_empty() {
            self.follow_music(take, audio.music.level() * audio.volumes.music * fade);
        }
    }

    #[gate(audio, music)]
    fn follow_music(&mut self, take: Option<Take>, level: Fixed) {
        let before = core::mem::replace(&mut self.take, take);
        let audible = take.filter(|take| !take.paused);
        spu::set_disc_volume(audible.map_or(Fixed::ZERO, |_| level));
        if take == before {
            return music::watch();
        }
        if let Some(take) = take.filter(|take| before.is_none_or(|it| it.number != take.number)) {
            let track = &self.tracks[usize::from(take.track)];
            music::cue(if take.loops { track.looping } else { track.once }, take.loops);
        }
        if audible.is_some() { music::play() } else { music::pause() }
    }
}

struct Spu;

impl Speaker for Spu {
    #[inline]
    fn tune(&mut self, voice: usize, step: u16, levels: [Fixed; 2]) {
        spu::tune(voice, step, levels);
    }

    #[inline]
    fn aim(&mut self, voice: usize, address: u16) {
        spu::aim(voice, address);
    }

    #[inline]
    fn switch(&mut self, start: u32, stop: u32) {
        spu::switch(start, stop);
    }
}
