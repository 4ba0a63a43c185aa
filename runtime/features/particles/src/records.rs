//! Particles and their emitters.
//!
//! A particle holds only how it was launched. Where it is and how it looks are looked up from its
//! age when it is drawn, so one that is out of sight costs nothing. Lengths are in its effect's
//! units, and times in steps.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, Name, ObjectId, Run, sections};
use greybox_render::records::billboard::Appearance;
use greybox_render::records::room::{Residence, Window};

/// The most particles in a scene's pool.
pub const MOST_PARTICLES: usize = 4096;
/// How many appearances are baked for a particle's life.
pub const STAGES: usize = 64;
/// No particle is born farther than this many metres from its anchor, along any axis.
pub const WAKE: i32 = 32;

/// How one particle was launched, and when it dies.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Particle {
    /// From its emitter's anchor.
    pub(crate) origin: [i16; 3],
    /// How far it would go in the longest life, without gravity.
    pub(crate) throw: [i16; 3],
    /// The step of its birth or its last bounce. Steps wrap.
    pub(crate) launch: u16,
    /// Multiplied by the steps that it has left, this gives its stage with 10 fractional bits.
    pub(crate) pace: u16,
    /// The next younger of its emitter, or the next free one.
    pub(crate) next: u16,
    pub(crate) death: u16,
}

impl Particle {
    /// The index that ends a list of particles.
    pub const NONE: u16 = u16::MAX;

    /// An index into its effect's stages.
    #[cfg(target_os = "psx")]
    #[inline(always)]
    pub(crate) fn stage(&self, now: u16) -> usize {
        ((usize::from(self.death.wrapping_sub(now)) * usize::from(self.pace)) >> 10) % STAGES
    }

    /// From its emitter's anchor, at this point of its path.
    #[inline(always)]
    pub(crate) fn position(&self, flight: Flight) -> [i32; 3] {
        let along = |axis: usize| {
            let flown = i32::from(self.throw[axis]) * i32::from(flight.share);
            i32::from(self.origin[axis]) + (flown >> 12)
        };
        [along(0), along(1) + i32::from(flight.lift), along(2)]
    }
}

/// What some steps of flight do to any particle of an effect.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Flight {
    /// Of its throw; 4,096 is all.
    pub share: u16,
    /// What gravity adds to its height.
    pub lift: i16,
}

/// How the particles of an emitter or a preset are born, fly and look.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleEffect {
    /// A preset's; otherwise empty.
    pub name: Name,
    /// How it plays and is drawn.
    pub flags: ParticleFlags,
    /// It has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// The fractional bits of the widths of its stages, which are in metres.
    pub width_bits: i32,
    /// In `flights`, one for each age.
    pub flights: Run,
    /// An index into `stages`.
    pub first_stage: u32,
    /// The fewest and the most steps that a particle lives.
    pub life: [u16; 2],
    /// From the object to where they are born, in metres of its space.
    pub offset: Vec3,
    /// Half the size of the box in which they are born.
    pub area: [i32; 3],
    /// How far an average particle would go in the longest life, without gravity.
    pub throw: [i32; 3],
    /// The most that is added to the throw, or taken from it.
    pub scatter: [i32; 3],
    /// How far a particle can reach from its origin: sideways, down and up.
    pub reach: [Fixed; 3],
    /// The steps for which it emits, or of one loop.
    pub duration: i32,
    /// The steps from its start to its first births.
    pub delay: i32,
    /// In `bursts`.
    pub bursts: Run,
    /// The most that one emitter has alive.
    pub most: u16,
    /// The steps of flight that a trail shows; zero for none.
    pub trail: u16,
    /// Used where the emitter has a ground.
    pub rebound: Rebound,
    /// The GPU's word for its texture's palette; zero with no texture.
    pub palette: u16,
    /// From a frame's first texel to its last.
    pub frame_span: [u8; 2],
    /// Added to the depth that its particles are sorted by, in 64ths of a metre.
    pub bias: i32,
}

impl ParticleEffect {
    /// The most quads in one particle's trail.
    pub const TRAIL_SEGMENTS: usize = 4;
}

/// How a [`ParticleEffect`] plays and is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ParticleFlags(u16);

bitflags! {
    impl ParticleFlags: u16 {
        /// It starts again after its duration.
        const LOOPS = 1;
        /// The particles move with their emitter.
        const FOLLOWS = 1 << 1;
        /// Each particle shows a frame of a texture, rather than a plain colour.
        const TEXTURED = 1 << 2;
        /// One strip joins the particles, from the oldest to the youngest.
        const RIBBON = 1 << 3;
        /// The scene's fog applies to it.
        const FOG = 1 << 4;
    }
}

/// How a throw changes on the ground. Factors have 12 fractional bits.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rebound {
    /// The share of its throw that drag takes in a whole flight.
    pub drag: i32,
    /// What gravity adds to the throw's Y in a whole flight, in the effect's units.
    pub gravity: i32,
    /// The share of its speed along the ground that is kept.
    pub slide: i32,
    /// The share of its speed into the ground that it leaves with.
    pub bounce: i32,
}

/// Particles that are born together at one moment of an effect.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Burst {
    /// Counted from the start of the effect's duration.
    pub step: i32,
    /// How many are born, if the pool has room.
    pub count: u32,
}

/// The state of one particle system. They are sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Emitter {
    /// None for the spare emitters, which hold one-shots and what moving emitters leave behind.
    pub object: ObjectId,
    /// It emits only while it is enabled, playing and awake.
    pub flags: EmitterFlags,
    /// An index into `particle_effects`.
    pub effect: u16,
    /// For a spare one: the index of the emitter that left its particles, or [`Self::NO_SOURCE`].
    pub source: u16,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// How many particles are in its list.
    pub count: u16,
    /// The head of its list in the pool, or [`Particle::NONE`].
    pub oldest: u16,
    /// The tail of that list.
    pub youngest: u16,
    /// Until this step none of its particles dies or bounces, and its anchor stays.
    pub next_change: u32,
    /// The last step in which something started or changed it.
    pub last_change: u32,
    /// While it sleeps, its `count` is zero and is kept here.
    pub sleepers: u16,
    /// The step in which it fell asleep.
    pub asleep_since: u16,
    /// Particles a step.
    pub rate: Fixed,
    /// The fraction of a particle that is carried over to the next step.
    pub owed: Fixed,
    /// Steps into its duration; negative during the delay.
    pub step: i32,
    /// What `random` starts from each time that it is played. Never zero.
    pub seed: u32,
    /// The state of its random number generator.
    pub random: u32,
    /// The height in the world at which particles bounce, or [`Self::NO_GROUND`].
    pub ground: Fixed,
    /// The point of the world from which its particles count.
    pub anchor: Vec3,
    /// No particle was born farther from the anchor along any axis.
    pub spread: i32,
}

/// What the renderer keeps about the emitter of the same index.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct EmitterSight {
    /// The rooms that it was last found in.
    pub residence: Residence,
    /// Where it shows in this frame; empty if nowhere.
    pub window: Window,
}

impl Emitter {
    /// The `source` of one-shots.
    pub const NO_SOURCE: u16 = u16::MAX;
    /// The `ground` of an emitter whose particles never bounce.
    pub const NO_GROUND: Fixed = Fixed::MIN;
}

/// The state of an [`Emitter`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct EmitterFlags(u16);

bitflags! {
    impl EmitterFlags: u16 {
        /// The component's own switch.
        const ENABLED = 1;
        /// Cleared by `Stop`, and after a duration that does not loop.
        const PLAYING = 1 << 1;
        /// It stands still, with its particles, in a room that is out of sight.
        const ASLEEP = 1 << 2;
    }
}

sections! {
    /// Emitters, their effects and the pool.
    pub struct ParticlesSections {
        emitters: Emitter,
        emitter_sights: EmitterSight,
        particle_effects: ParticleEffect,
        bursts: Burst,
        flights: Flight,
        /// For each effect, how a particle looks from its death back to its birth.
        stages: Appearance,
        /// The pool.
        particles: Particle,
    }
}
