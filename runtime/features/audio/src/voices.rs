//! The SPU's 24 voices, and who gets one.

use greybox_console::sound::{LARGEST_STEP, OUTPUT_RATE, UNIT_STEP, VOICES};
use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::camera::Viewpoint;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::{Limit, Overflows};

use crate::records::sound::{Clip, Sound, SoundId};

const ALL_VOICES: u32 = (1 << VOICES) - 1;
/// An id is a serial number above the voice's number.
const VOICE_BITS: u32 = 5;
const LAST_SERIAL: u32 = (1 << (30 - VOICE_BITS)) - 1;
/// Lengths are in samples with this many fractional bits, which the longest clip just allows.
const FRACTION_BITS: u32 = UNIT_STEP.ilog2();
/// The most that direction pans a sound. The far ear still hears some, as in a real room.
const WIDEST_PAN: Fixed = Fixed::lit("0.8");

/// The hardware that [`Voices`] drives.
pub trait Speaker {
    /// `step` is the SPU's pitch, and the levels, left and right, are from 0 to 1.
    fn tune(&mut self, voice: usize, step: u16, levels: [Fixed; 2]);
    /// Chooses what the voice plays when it is next started.
    fn aim(&mut self, voice: usize, address: u16);
    /// Each has a bit for each voice, and they share none.
    fn switch(&mut self, start: u32, stop: u32);
}

/// Where a sound is heard from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Equally loud wherever the camera is.
    #[default]
    Nowhere,
    /// A fixed point of the world.
    At(Vec3),
    /// An object, which the sound follows.
    On(ObjectId),
}

#[derive(Clone, Copy, Default)]
struct Voice {
    id: SoundId,
    sound: Sound,
    place: Place,
    step: u32,
    /// What is yet to be played, unless the clip loops.
    left: u32,
}

/// Allocates the SPU's voices to sounds, and reckons when each ends.
pub struct Voices<'a> {
    voices: [Voice; VOICES],
    busy: u32,
    to_start: u32,
    to_stop: u32,
    to_tune: u32,
    gain: Fixed,
    samples_per_tick: u32,
    serial: u32,
    /// Free voices are taken in turn, which lets the last one's sound die away.
    next: u32,
    pub(crate) overflows: &'a dyn Overflows,
}

impl<'a> Voices<'a> {
    pub(crate) fn new(ticks_per_second: u32, overflows: &'a dyn Overflows) -> Self {
        Self {
            voices: [Voice::default(); VOICES],
            busy: 0,
            to_start: 0,
            to_stop: 0,
            to_tune: 0,
            gain: Fixed::ONE,
            samples_per_tick: OUTPUT_RATE / ticks_per_second,
            serial: 0,
            next: 0,
            overflows,
        }
    }

    /// How many are in use.
    #[inline]
    pub fn playing(&self) -> u32 {
        if self.busy == 0 { 0 } else { self.busy.count_ones() }
    }

    pub(super) fn are_idle(&self) -> bool {
        self.busy | self.to_start | self.to_stop == 0
    }

    /// Takes a free voice, or else that of the oldest sound of the lowest priority, if that is no
    /// higher than the new one's.
    #[inline(never)]
    pub fn play(&mut self, sound: Sound, place: Place) -> Option<SoundId> {
        let index = self.free().or_else(|| {
            self.overflows.count(Limit::Voices, 1);
            self.weakest().filter(|&index| self.voices[index].sound.priority <= sound.priority)
        })?;
        self.serial = if self.serial == LAST_SERIAL { 1 } else { self.serial + 1 };
        self.next = index as u32 + 1;
        let id = SoundId(self.serial << VOICE_BITS | index as u32);
        let left = sound.clip.samples << FRACTION_BITS;
        self.voices[index] = Voice { id, sound, place, step: step(&sound, self.overflows), left };
        self.busy |= 1 << index;
        self.to_start |= 1 << index;
        self.to_tune |= 1 << index;
        self.to_stop &= !(1 << index);
        Some(id)
    }

    /// Whether a sound could start without taking the voice of an equal.
    pub(super) fn would_yield_to(&self, priority: u32) -> bool {
        self.busy != ALL_VOICES || self.voices.iter().any(|it| it.sound.priority < priority)
    }

    fn free(&self) -> Option<usize> {
        let free = !self.busy & ALL_VOICES;
        members(free >> self.next << self.next).next().or(members(free).next())
    }

    fn weakest(&self) -> Option<usize> {
        let age = |voice: &Voice| self.serial.wrapping_sub(voice.id.0 >> VOICE_BITS) & LAST_SERIAL;
        (0..VOICES).min_by_key(|&at| (self.voices[at].sound.priority, !age(&self.voices[at])))
    }

    fn find(&self, id: SoundId) -> Option<usize> {
        let index = id.0 as usize % (1 << VOICE_BITS);
        (self.busy & 1 << index != 0 && self.voices[index].id == id).then_some(index)
    }

    pub(crate) fn is_playing(&self, id: SoundId) -> bool {
        self.find(id).is_some()
    }

    pub(crate) fn stop(&mut self, id: SoundId) {
        if let Some(index) = self.find(id) {
            self.silence(1 << index);
        }
    }

    /// Ends every sound that is playing these samples.
    pub fn stop_clip(&mut self, clip: Clip) {
        let playing = (0..).zip(&self.voices).filter(|(_, voice)| voice.sound.clip == clip);
        self.silence(self.busy & playing.fold(0, |voices, (index, _)| voices | 1 << index));
    }

    pub(crate) fn stop_all(&mut self) {
        self.silence(self.busy);
    }

    fn silence(&mut self, voices: u32) {
        self.busy &= !voices;
        self.to_start &= !voices;
        self.to_stop |= voices;
    }

    /// Changes the volume, pitch or pan of a sound that is playing.
    pub(crate) fn adjust(&mut self, id: SoundId, change: impl FnOnce(&mut Sound)) {
        if let Some(index) = self.find(id) {
            let voice = &mut self.voices[index];
            change(&mut voice.sound);
            voice.step = step(&voice.sound, self.overflows);
            self.to_tune |= 1 << index;
        }
    }

    /// A loop ends with its object. Any other sound plays out where the object was, so that a coin
    /// that vanishes is still heard.
    #[cold]
    fn leave_behind(&mut self, index: usize, object: ObjectId, objects: &mut Objects) {
        self.voices[index].place = Place::At(objects.world_position(object));
        if self.voices[index].sound.clip.loops() {
            self.silence(1 << index);
        }
    }

    #[inline]
    pub(super) fn tick(&mut self, objects: &mut Objects) {
        for index in members(self.busy) {
            if let Place::On(object) = self.voices[index].place
                && !objects.is_active(object)
            {
                self.leave_behind(index, object, objects);
            }
            let voice = &mut self.voices[index];
            if voice.left == 0 && !voice.sound.clip.loops() {
                self.busy &= !(1 << index);
            }
            voice.left = voice.left.saturating_sub(voice.step * self.samples_per_tick);
        }
    }

    #[gate(audio, sounds, audio_sources)]
    pub(super) fn mix(
        &mut self,
        objects: &mut Objects,
        listener: Option<&Viewpoint>,
        gain: Fixed,
        speaker: &mut impl Speaker,
    ) {
        let stale =
            if core::mem::replace(&mut self.gain, gain) == gain { self.to_tune } else { !0 };
        // A very short sound may have ended, by the ticks, before any frame has started it.
        for index in members(self.busy | self.to_start) {
            let Voice { sound, place, step, .. } = &self.voices[index];
            let position = match *place {
                Place::Nowhere if stale & 1 << index == 0 => continue,
                Place::Nowhere => None,
                Place::At(position) => Some(position),
                Place::On(object) => Some(objects.world_position(object)),
            };
            let (nearness, bearing) = match position.zip(listener) {
                Some((position, listener)) => locate(sound, position, listener),
                None => (Fixed::ONE, Fixed::ZERO),
            };
            let pan = (sound.pan + bearing).clamp(Fixed::NEG_ONE, Fixed::ONE);
            let level = sound.volume * gain * nearness;
            let side = |away: Fixed| if away > 0 { level - level * away } else { level };
            speaker.tune(index, *step as u16, [side(pan), side(-pan)]);
            if self.to_start & 1 << index != 0 {
                speaker.aim(index, sound.clip.address);
            }
        }
        if self.to_start | self.to_stop != 0 {
            speaker.switch(self.to_start, self.to_stop);
        }
        (self.to_start, self.to_stop, self.to_tune) = (0, 0, 0);
    }
}

/// How much of the volume reaches the listener, and the pan that its direction adds.
fn locate(sound: &Sound, position: Vec3, listener: &Viewpoint) -> (Fixed, Fixed) {
    let offset = position - listener.position;
    if offset.abs().largest() >= sound.far {
        return (Fixed::ZERO, Fixed::ZERO);
    }
    let distance = offset.length();
    let closeness = ratio(sound.far - distance, sound.far - sound.near).max(Fixed::ZERO);
    // Inside `near` the sound moves to the middle, so that it does not jump as the camera passes.
    let bearing = ratio(offset.along(listener.axes.0[0]), distance.max(sound.near));
    (closeness * closeness, bearing * WIDEST_PAN)
}

/// `part ÷ whole`, kept within ±1, by one 32-bit division. `whole` is positive.
fn ratio(part: Fixed, whole: Fixed) -> Fixed {
    let (mut part, mut whole) = (part.clamp(-whole, whole).to_bits(), whole.to_bits());
    while whole >= 1 << 19 {
        (part, whole) = (part >> 4, whole >> 4);
    }
    Fixed::from_bits(((part << 12) / whole).max(-1 << 12) << 4)
}

fn step(sound: &Sound, overflows: &dyn Overflows) -> u32 {
    let step = sound.pitch.saturating_mul_int(sound.clip.step.into()).saturating_round();
    let step = step.to_num::<i32>().max(1) as u32;
    if step > 4 * UNIT_STEP {
        overflows.count(Limit::Pitch, 1);
    }
    step.min(LARGEST_STEP)
}

/// The numbers of the bits that are set. The CPU has no instruction to count zeros, so it loops.
fn members(mut set: u32) -> impl Iterator<Item = usize> {
    let mut next = 0;
    core::iter::from_fn(move || {
        while set != 0 {
            let found = set & 1 != 0;
            (set, next) = (set >> 1, next + 1);
            if found {
                return Some(next - 1);
            }
        }
        None
    })
}
