//! The sound processor: 24 voices that play ADPCM from its own RAM, reverb, and the drive's input.

mod reverb;

use greybox_console::Fixed;
use greybox_console::sound::{ADDRESS_BYTES, FIRST_CLIP_BYTE, Reverb, UPLOAD_BYTES, VOICES};
pub use reverb::{set_reverb, set_reverb_depth};

use crate::dma;
use crate::register::Register;
use crate::timer::{self, Deadline};

const BUS_TIMING: Register<u32> = Register::at(0x1014);
const MAIN_VOLUME: Pair = Pair(0x1D80);
const KEY_ON: Pair = Pair(0x1D88);
const KEY_OFF: Pair = Pair(0x1D8C);
const PITCH_MODULATION: Pair = Pair(0x1D90);
const NOISE: Pair = Pair(0x1D94);
const TRANSFER_ADDRESS: Register<u16> = Register::at(0x1DA6);
const CONTROL: Register<u16> = Register::at(0x1DAA);
const TRANSFER_CONTROL: Register<u16> = Register::at(0x1DAC);
const STATUS: Register<u16> = Register::at(0x1DAE);
const DISC_VOLUME: Pair = Pair(0x1DB0);
const EXTERNAL_VOLUME: Pair = Pair(0x1DB4);

// Offsets into a voice's registers.
const VOLUME: u16 = 0;
const STEP: u16 = 4;
const START: u16 = 6;
const ENVELOPE: u16 = 8;
const REPEAT: u16 = 14;

const CONTROL_DISC_INPUT: u16 = 1;
const CONTROL_TRANSFER: u16 = 3 << 4;
const TRANSFER_BY_DMA: u16 = 2 << 4;
const CONTROL_ON: u16 = 3 << 14;
const STATUS_TRANSFERRING: u16 = 1 << 10;
const ORDINARY_TRANSFERS: u16 = 4;
/// Full level at once, held; on key-off, down to nothing in 6 ms, which does not click.
const PLAIN_ENVELOPE: [u16; 2] = [0x00FF, 0x0007];
const ALL_VOICES: u32 = (1 << VOICES) - 1;

const DMA_WORDS: usize = UPLOAD_BYTES / 4;
const SILENCE_BYTE: usize = FIRST_CLIP_BYTE - UPLOAD_BYTES;
const SILENCE: u16 = (SILENCE_BYTE / ADDRESS_BYTES) as u16;
/// The flags of a block that repeats itself.
const SELF_LOOP: u32 = 7 << 8;

/// Two neighbouring registers. The SPU sometimes misses a 32-bit write.
#[derive(Clone, Copy)]
struct Pair(u16);

impl Pair {
    #[inline(always)]
    fn write(self, [low, high]: [u16; 2]) {
        Register::at(self.0).write(low);
        Register::at(self.0 + 2).write(high);
    }

    #[inline(always)]
    fn write_voices(self, voices: u32) {
        self.write([voices as u16, (voices >> 16) as u16]);
    }
}

const fn register_of(voice: usize, offset: u16) -> u16 {
    0x1C00 + 16 * (voice % 32) as u16 + offset
}

/// From a level of 0 to 1, for a register whose full scale has `bits` bits.
#[inline(always)]
fn volume(level: Fixed, bits: u32) -> u16 {
    (level.to_bits() >> (16 - bits)).clamp(0, (1 << bits) - 1) as u16
}

/// Turns the SPU on, with every voice silent and every volume at 0.
pub fn init() {
    BUS_TIMING.write(0x2009_31E1);
    CONTROL.write(CONTROL_ON | CONTROL_DISC_INPUT);
    TRANSFER_CONTROL.write(ORDINARY_TRANSFERS);
    for pair in [MAIN_VOLUME, DISC_VOLUME, EXTERNAL_VOLUME, PITCH_MODULATION, NOISE] {
        pair.write([0; 2]);
    }
    set_reverb(Reverb::OFF);
    let mut silence = [0; DMA_WORDS];
    silence[0] = SELF_LOOP;
    upload(SILENCE_BYTE, &silence);
    silence_voices();
}

/// Points every voice at silence, so that sound RAM can change under none of them.
pub fn silence_voices() {
    for voice in 0..VOICES {
        tune(voice, 0x1000, [Fixed::ZERO; 2]);
        aim(voice, SILENCE);
        Pair(register_of(voice, ENVELOPE)).write(PLAIN_ENVELOPE);
    }
    switch(ALL_VOICES, 0);
    // The SPU looks at its keys once a sample, which is under half a line.
    timer::spin_lines(3);
    switch(0, ALL_VOICES);
}

/// A `step` of 0x1000 plays 44,100 samples a second. The levels are left and right.
#[inline]
pub fn tune(voice: usize, step: u16, levels: [Fixed; 2]) {
    Pair(register_of(voice, VOLUME)).write(levels.map(|level| volume(level, 14)));
    Register::at(register_of(voice, STEP)).write(step);
}

/// Chooses what the voice plays when it is next started. `address` counts eights of bytes.
#[inline]
pub fn aim(voice: usize, address: u16) {
    Register::at(register_of(voice, START)).write(address);
    // A voice that has ended fades out while it plays on from here. A clip that loops replaces it.
    Register::at(register_of(voice, REPEAT)).write(SILENCE);
}

/// Starts and stops voices, a bit for each.
#[inline]
pub fn switch(start: u32, stop: u32) {
    KEY_OFF.write_voices(stop);
    KEY_ON.write_voices(start);
    reverb::renew_voices();
}

/// The level of all that the SPU puts out, from 0 to 1.
pub fn set_main_volume(level: Fixed) {
    MAIN_VOLUME.write([volume(level, 14); 2]);
}

/// The level of the drive's XA music, from 0 to 1.
pub fn set_disc_volume(level: Fixed) {
    DISC_VOLUME.write([volume(level, 15); 2]);
}

/// Copies `words` to sound RAM at `byte`, and waits for the copy.
///
/// # Panics
/// Unless `words` is in main RAM and a whole number of 64-byte pieces.
pub fn upload(byte: usize, words: &[u32]) {
    assert!(words.len().is_multiple_of(DMA_WORDS), "sound RAM is written 64 bytes at a time");
    if words.is_empty() {
        return;
    }
    set_transfer(0);
    TRANSFER_ADDRESS.write((byte / ADDRESS_BYTES) as u16);
    set_transfer(TRANSFER_BY_DMA);
    let size = ((words.len() / DMA_WORDS) << 16 | DMA_WORDS) as u32;
    // SAFETY: the transfer only reads memory.
    unsafe { dma::SPU.start(dma::address_of(words), size, dma::FROM_RAM | dma::IN_BLOCKS) };
    if !dma::SPU.finish(Deadline::in_milliseconds(2000)) {
        crate::fatal("the SPU did not accept an upload");
    }
    // The last words are still in the SPU's queue.
    timer::spin_lines(2);
    let _ = Deadline::in_milliseconds(2).wait_for(|| STATUS.read() & STATUS_TRANSFERRING == 0);
    set_transfer(0);
}

fn set_transfer(mode: u16) {
    CONTROL.write(CONTROL.read() & !CONTROL_TRANSFER | mode);
    // The mode takes effect within a sample. Not every emulator shows that in the status.
    let _ = Deadline::in_milliseconds(1).wait_for(|| STATUS.read() & CONTROL_TRANSFER == mode);
}
