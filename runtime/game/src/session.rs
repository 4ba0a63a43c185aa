//! What outlasts a scene, and the change from one scene to the next.

use greybox_audio::music::Music;
use greybox_audio::records::music::Track;
use greybox_audio::{Audio, Volumes};
use greybox_pack::math::Unit;
use greybox_pack::stored::Entry;
use greybox_pack::{Fixed, NameHash};
use greybox_render::records::settings::Fade;
use greybox_saves::records::MOST_BYTES;
use greybox_scene::Scene;
use greybox_scene::input::Input;
use greybox_state::record::TABLE_OVERHEAD;
use greybox_state::{STATE_BYTES, State};

use crate::catalog::{Catalog, LoadingScreen};

/// A game, from its start to its end.
pub struct Session {
    scenes: &'static [Entry],
    loading: &'static LoadingScreen,
    /// The scene that is playing or being loaded.
    scene: usize,
    /// Where the player enters it.
    pub(crate) spawn: Spawn,
    pub(crate) ticks_per_second: u32,
    has_begun: bool,
    /// A buffer in which Lua values are encoded, for the game state and for saves.
    pub(crate) scratch: &'static mut [u8],
    /// The scene that this one is fading out for, and where the player will enter it.
    departure: Option<(usize, Spawn)>,
    /// 1 while a scene plays. It falls to 0 as the scene fades out, and rises again in the next.
    presence: Fixed,
    /// What `presence` changes by in a tick.
    presence_step: Fixed,
    pub(crate) state: State<'static>,
    /// The music, the volumes and the input, as the last scene left them.
    pub(crate) music: Music,
    pub(crate) volumes: Volumes,
    pub(crate) input: Input,
}

/// The name of a spawn point, or none.
#[derive(Clone, Copy)]
pub(crate) struct Spawn {
    bytes: [u8; Self::MOST_BYTES],
    length: u8,
}

impl Spawn {
    pub(crate) const MOST_BYTES: usize = 63;
    pub(crate) const NONE: Self = Self { bytes: [0; _], length: 0 };

    /// `None` if the name is too long.
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        let mut spawn = Self { length: name.len() as u8, ..Self::NONE };
        spawn.bytes.get_mut(..name.len())?.copy_from_slice(name);
        Some(spawn)
    }

    pub(crate) fn name(&self) -> Option<&[u8]> {
        self.bytes.get(..self.length.into()).filter(|name| !name.is_empty())
    }
}

impl Session {
    /// What it takes of `memory` in [`Self::new`].
    pub(crate) const MEMORY_BYTES: usize = STATE_BYTES + MOST_BYTES + TABLE_OVERHEAD;

    /// Before the first scene. It keeps the game state in `memory`.
    pub fn new(
        catalog: &'static Catalog,
        scenes: &'static [Entry],
        tracks: &'static [Track],
        memory: &'static mut [u8; Self::MEMORY_BYTES],
    ) -> Self {
        let ticks_per_second = catalog.ticks_per_second();
        let fade_ticks = (catalog.loading.fade_seconds * ticks_per_second as i32).round().to_num();
        let (state, scratch) = memory.split_at_mut(STATE_BYTES);
        Self {
            scenes,
            loading: &catalog.loading,
            scene: 0,
            spawn: Spawn::NONE,
            ticks_per_second,
            has_begun: false,
            scratch,
            departure: None,
            presence: Fixed::ONE,
            presence_step: Fixed::ONE / i32::max(fade_ticks, 1) + Fixed::DELTA,
            state: State::new(state),
            music: Music::new(tracks, ticks_per_second),
            volumes: Volumes::FULL,
            input: Input::default(),
        }
    }

    /// The number of the scene that is playing or is to be loaded.
    pub fn scene(&self) -> usize {
        self.scene
    }

    /// Whether any scene has been played.
    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// From 0 to 1: sound fades with the picture when the scene changes.
    pub fn presence(&self) -> Fixed {
        self.presence
    }

    pub(crate) fn find_scene(&self, name: NameHash) -> Option<usize> {
        self.scenes.iter().position(|entry| entry.name == name)
    }

    /// Fades a new scene in, unless it is the first or starts with a fade of its own.
    pub(crate) fn fade_in(&mut self, fade: &mut Fade) {
        if self.has_begun && fade.amount == Unit::ZERO {
            *fade = Fade {
                color: self.loading.background,
                amount: Unit::ONE,
                step: -Unit::saturating_from_num(self.presence_step),
            };
        }
        self.has_begun = true;
    }

    /// Starts to fade out. Only a scene's first such call counts.
    #[inline(never)]
    pub(crate) fn depart(&mut self, scene: usize, spawn: Spawn) {
        self.departure.get_or_insert((scene, spawn));
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.departure.is_some()
    }

    /// Says whether the tick was the scene's last.
    #[inline]
    pub(crate) fn end_tick(&mut self, fade: &mut Fade) -> bool {
        if self.departure.is_none() {
            self.presence = (self.presence + self.presence_step).min(Fixed::ONE);
            return false;
        }
        self.presence = (self.presence - self.presence_step).max(Fixed::ZERO);
        let amount = Unit::ONE - Unit::saturating_from_num(self.presence);
        if fade.amount <= amount {
            *fade = Fade { color: self.loading.background, amount, step: Unit::ZERO };
        }
        self.presence == Fixed::ZERO
    }

    /// Keeps what the next scene inherits.
    pub(crate) fn leave(&mut self, scene: &Scene, audio: &Audio) {
        self.music = audio.music;
        self.volumes = audio.volumes;
        self.input = scene.input;
        if let Some(departure) = self.departure.take() {
            (self.scene, self.spawn) = departure;
        }
    }
}
