//! What outlasts a scene, and the change from one scene to the next.

use greybox_pack::Fixed;
use greybox_pack::catalog::Medium;
use greybox_pack::music::MusicCue;
use greybox_pack::save;
use greybox_pack::scene::Fade;
use greybox_sim::audio::Volumes;
use greybox_sim::input::Input;
use greybox_sim::music::Music;
use greybox_sim::record::TABLE_OVERHEAD;
use greybox_sim::state::{STATE_BYTES, State};
use greybox_sim::world::World;

use crate::sound::Sound;
use crate::storage::Storage;

pub struct Session {
    pub storage: Storage,
    pub sound: Sound,
    /// The scene that is playing or being loaded.
    pub scene: usize,
    /// Where the player enters it.
    pub spawn: Spawn,
    pub ticks_per_second: u32,
    /// Whether any scene has been played.
    pub has_begun: bool,
    /// The memory card that saves go to.
    pub card_port: u8,
    /// Where scripts' values become bytes.
    pub scratch: &'static mut [u8],
    departure: Option<(usize, Spawn)>,
    /// From 0 to 1: sound fades with the picture when the scene changes.
    presence: Fixed,
    presence_step: Fixed,
    /// The world has these while a scene plays.
    state: State<'static>,
    music: Music,
    volumes: Volumes,
    /// So that a button held through a load is no new press.
    input: Input,
}

/// The name of a spawn point, or none.
#[derive(Clone, Copy)]
pub struct Spawn {
    bytes: [u8; Self::MOST_BYTES],
    length: u8,
}

impl Spawn {
    pub const MOST_BYTES: usize = 63;
    pub const NONE: Self = Self { bytes: [0; _], length: 0 };

    /// `None` if the name is too long.
    pub fn named(name: &[u8]) -> Option<Self> {
        let mut spawn = Self { length: name.len() as u8, ..Self::NONE };
        spawn.bytes.get_mut(..name.len())?.copy_from_slice(name);
        Some(spawn)
    }

    pub fn name(&self) -> Option<&[u8]> {
        self.bytes.get(..self.length.into()).filter(|name| !name.is_empty())
    }
}

impl Session {
    /// It keeps the game state in `memory`, and takes what it needs off that.
    pub fn new(storage: Storage, ticks_per_second: u32, memory: &mut &'static mut [u8]) -> Self {
        let catalog = storage.catalog();
        let fade_ticks = (catalog.loading.fade_seconds * ticks_per_second as i32).round().to_num();
        let mut carve = |bytes| memory.split_off_mut(..bytes).expect("low RAM has room");
        Self {
            sound: Sound::new(if catalog.medium == Medium::DISC { storage.tracks() } else { &[] }),
            scene: 0,
            spawn: Spawn::NONE,
            ticks_per_second,
            has_begun: false,
            card_port: 0,
            scratch: carve(save::MOST_BYTES + TABLE_OVERHEAD),
            departure: None,
            presence: Fixed::ONE,
            presence_step: Fixed::ONE / i32::max(fade_ticks, 1) + Fixed::DELTA,
            state: State::new(carve(STATE_BYTES)),
            music: Music::new(storage.tracks(), ticks_per_second),
            volumes: Volumes::FULL,
            input: Input::default(),
            storage,
        }
    }

    /// Hands a new scene's world what it inherits.
    pub fn enter(&mut self, world: &mut World, music: Option<MusicCue>) {
        world.state = core::mem::take(&mut self.state);
        (world.audio.music, world.audio.volumes) = (self.music, self.volumes);
        world.input = self.input;
        world.input.forget_step_edges();
        music.into_iter().for_each(|cue| world.audio.music.obey(cue));
        // A scene's own fade goes before the project's.
        if self.has_begun && world.settings.fade.amount == Fixed::ZERO {
            let color = self.storage.catalog().loading.background;
            world.settings.fade = Fade { color, amount: Fixed::ONE, step: -self.presence_step };
        }
        self.has_begun = true;
    }

    /// Starts to fade out. Only a scene's first such call counts.
    #[inline(never)]
    pub fn depart(&mut self, scene: usize, spawn: Spawn) {
        self.departure.get_or_insert((scene, spawn));
    }

    pub fn is_leaving(&self) -> bool {
        self.departure.is_some()
    }

    /// Ends a tick, and says whether it was the scene's last.
    #[inline]
    pub fn tick(&mut self, world: &mut World) -> bool {
        if self.departure.is_none() {
            self.presence = (self.presence + self.presence_step).min(Fixed::ONE);
            return false;
        }
        self.presence = (self.presence - self.presence_step).max(Fixed::ZERO);
        let (fade, amount) = (&mut world.settings.fade, Fixed::ONE - self.presence);
        if fade.amount <= amount {
            let color = self.storage.catalog().loading.background;
            *fade = Fade { color, amount, step: Fixed::ZERO };
        }
        self.presence == Fixed::ZERO
    }

    /// After a frame's ticks.
    #[inline]
    pub fn play_sound(&mut self, world: &mut World) {
        self.sound.follow(world, self.presence);
    }

    /// Takes back what the next scene inherits.
    pub fn leave(&mut self, world: &mut World) {
        self.state = core::mem::take(&mut world.state);
        (self.music, self.volumes) = (world.audio.music, world.audio.volumes);
        self.input = world.input;
        self.sound.hush();
        if let Some(departure) = self.departure.take() {
            (self.scene, self.spawn) = departure;
        }
    }
}
