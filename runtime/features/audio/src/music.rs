//! What the music should be doing. `greybox-engine` makes the CD drive follow.

use greybox_pack::{Fixed, NameHash};

use crate::records::music::{MusicAction, MusicCue, Track};

/// Scripts see a track last this much longer than it sounds, which covers the drive's seek.
const SEEK_SECONDS: Fixed = Fixed::lit("0.5");

/// One playing of a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    /// Tells it from an earlier playing of the same track.
    pub number: u16,
    /// An index into the game's tracks.
    pub track: u16,
    /// Whether the track starts again at its end.
    pub loops: bool,
    /// Whether a script is holding it where it is.
    pub paused: bool,
}

/// The track that should be playing, and its fade.
#[derive(Clone, Copy, Default)]
pub struct Music {
    tracks: &'static [Track],
    ticks_per_second: u32,
    take: Option<Take>,
    takes: u16,
    ticks_left: u32,
    level: Fixed,
    target: Fixed,
    fade_ticks: u32,
    stops_after_fade: bool,
}

impl Music {
    /// Starts silent. `tracks` are all the game's.
    pub fn new(tracks: &'static [Track], ticks_per_second: u32) -> Self {
        Self { tracks, ticks_per_second, ..Self::default() }
    }

    pub(crate) fn find(&self, name: NameHash) -> Option<u16> {
        self.tracks.iter().position(|track| track.name == name).map(|index| index as u16)
    }

    /// What the drive should be playing. A track that has run out stays here, and the drive lets it
    /// end by itself.
    pub fn take(&self) -> Option<Take> {
        self.take
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.take.is_some_and(|take| !take.paused && self.ticks_left > 0)
    }

    /// From 0 to 1: the fade and the track's own volume.
    pub fn level(&self) -> Fixed {
        self.take
            .map_or(Fixed::ZERO, |take| self.level * self.tracks[usize::from(take.track)].volume)
    }

    /// Starts or stops a track, as a scene, a timeline or a script asks.
    #[inline(never)]
    pub fn obey(&mut self, cue: MusicCue) {
        match cue.action {
            MusicAction::NONE => {}
            MusicAction::STOP => {
                self.fade_to(Fixed::ZERO, cue.fade_seconds);
                self.stops_after_fade = true;
                self.take = self.take.filter(|take| self.fade_ticks > 0 && !take.paused);
            }
            action => self.play(cue.track, action == MusicAction::LOOP, cue.fade_seconds),
        }
    }

    /// Asking again for the loop that is playing lets it go on.
    fn play(&mut self, track: u16, loops: bool, fade_seconds: Fixed) {
        if self.take.is_some_and(|take| take.track == track && take.loops && loops) {
            self.set_paused(false);
        } else {
            self.takes = self.takes.wrapping_add(1);
            self.take = Some(Take { number: self.takes, track, loops, paused: false });
            self.ticks_left = self.ticks(self.tracks[usize::from(track)].seconds + SEEK_SECONDS);
            self.level = Fixed::ZERO;
        }
        self.fade_to(Fixed::ONE, fade_seconds);
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        if let Some(take) = &mut self.take {
            take.paused = paused;
        }
    }

    pub(crate) fn fade_to(&mut self, level: Fixed, seconds: Fixed) {
        (self.target, self.fade_ticks, self.stops_after_fade) = (level, self.ticks(seconds), false);
        if self.fade_ticks == 0 {
            self.level = level;
        }
    }

    fn ticks(&self, seconds: Fixed) -> u32 {
        ((seconds.to_bits().max(0) as u32 >> 8) * self.ticks_per_second + 128) >> 8
    }

    #[inline]
    pub(crate) fn tick(&mut self) {
        let Some(Take { loops, paused: false, .. }) = self.take else { return };
        if !loops {
            self.ticks_left = self.ticks_left.saturating_sub(1);
        }
        if self.fade_ticks > 0 {
            self.level += (self.target - self.level) / self.fade_ticks as i32;
            self.fade_ticks -= 1;
            if self.fade_ticks == 0 && self.stops_after_fade {
                self.take = None;
            }
        }
    }
}
