//! When particles are born, and when they bounce and die.

#![no_std]
#![forbid(unsafe_code)]

mod birth;
#[cfg(target_os = "psx")]
mod draw;
pub mod lua;
mod pool;
pub mod records;
mod sleep;
mod spare;
mod surroundings;

use core::cell::Cell;

use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_pack::sections::InPlace;
use greybox_pack::{Fixed, Name, ObjectId};
use greybox_render::records::billboard::Appearance;
use greybox_scene::component;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::Overflows;

pub use crate::pool::Pool;
use crate::records::{
    Burst, Emitter, EmitterFlags, EmitterSight, Flight, Particle, ParticleEffect, ParticleFlags,
    ParticlesSections, Rebound,
};

greybox_scene::components!(Emitter);

const EMITTING: EmitterFlags = EmitterFlags::ENABLED.union(EmitterFlags::PLAYING);
/// Metres that the source may move from the anchor before the anchor follows it.
const SLACK: i32 = 1;

/// A scene's emitters, and the particles that they have alive.
pub struct Particles<'a> {
    /// Sorted by object, so the spare ones come last.
    pub emitters: &'a mut [Emitter],
    first_spare: usize,
    /// No emitter from this one on has particles.
    in_use: usize,
    pub(crate) effects: &'a [ParticleEffect],
    pub(crate) bursts: &'a [Burst],
    pub(crate) flights: &'a [Flight],
    #[cfg_attr(not(target_os = "psx"), expect(dead_code))]
    pub(crate) stages: &'a [Appearance],
    /// Shared by all the emitters.
    pub pool: Pool<'a>,
    /// For each emitter, what the renderer keeps about it.
    #[cfg_attr(not(target_os = "psx"), expect(dead_code))]
    sights: &'a [Cell<EmitterSight>],
    steps: u32,
    review: sleep::Review,
}

impl<'a> Particles<'a> {
    /// From a loaded pack.
    pub fn new(sections: ParticlesSections<InPlace<'a>>, overflows: &'a dyn Overflows) -> Self {
        let first_spare =
            sections.emitters.iter().take_while(|it| it.object != ObjectId::NONE).count();
        Self {
            first_spare,
            in_use: first_spare,
            emitters: sections.emitters,
            effects: sections.particle_effects,
            bursts: sections.bursts,
            flights: sections.flights,
            stages: sections.stages,
            pool: Pool::new(sections.particles, overflows),
            sights: Cell::from_mut(sections.emitter_sights).as_slice_of_cells(),
            steps: 0,
            review: sleep::Review::default(),
        }
    }

    /// Ages every particle by a step, and then spawns those that are due.
    #[gate(particles, emitters)]
    pub fn step(&mut self, objects: &mut Objects) {
        self.pool.now = self.pool.now.wrapping_add(1);
        self.steps = self.steps.saturating_add(1);
        // All deaths come first, so that no birth is refused for a place that is about to be free.
        let steps = self.steps;
        for emitter in self.emitters[..self.in_use].iter_mut().filter(|it| it.next_change <= steps)
        {
            if emitter.count == 0 {
                emitter.next_change = u32::MAX;
                continue;
            }
            let effect = &self.effects[usize::from(emitter.effect)];
            let follows =
                emitter.object != ObjectId::NONE && effect.flags.contains(ParticleFlags::FOLLOWS);
            if follows {
                emitter.anchor = objects.world_position(emitter.object);
            }
            let quiet_steps = age(emitter, effect, self.flights, &mut self.pool);
            emitter.next_change =
                if follows { 0 } else { steps.saturating_add(quiet_steps.into()) };
        }
        while self.in_use > self.first_spare && self.emitters[self.in_use - 1].count == 0 {
            self.in_use -= 1;
        }
        for index in 0..self.first_spare {
            let emitter = &mut self.emitters[index];
            if emitter.flags == EMITTING && objects.is_awake(emitter.object) {
                let due = due(emitter, &self.effects[usize::from(emitter.effect)], self.bursts);
                if due != 0 {
                    self.burst(index, due, objects);
                }
            }
        }
    }

    /// Starts an emitter from its delay and its seed.
    pub fn play(&mut self, index: usize) {
        let emitter = &mut self.emitters[index];
        emitter.flags.insert(EmitterFlags::PLAYING);
        emitter.step = -self.effects[usize::from(emitter.effect)].delay;
        (emitter.owed, emitter.random) = (Fixed::ZERO, emitter.seed);
    }

    /// Ends an emitter's births. Its particles live on.
    pub fn stop(&mut self, index: usize) {
        self.emitters[index].flags.remove(EmitterFlags::PLAYING);
    }

    /// Passes over some steps of a playing emitter, without their births.
    pub fn fast_forward(&mut self, index: usize, steps: i32) {
        let emitter = &mut self.emitters[index];
        let effect = &self.effects[usize::from(emitter.effect)];
        emitter.step += steps;
        if emitter.step >= effect.duration {
            emitter.step %= effect.duration;
            emitter.flags.set(EmitterFlags::PLAYING, effect.flags.contains(ParticleFlags::LOOPS));
        }
    }

    pub(crate) fn clear(&mut self, index: usize) {
        self.holders(index, |holder, pool| pool.retain(holder, |_| Some(false)));
    }

    /// Spawns particles at an emitter's object, and returns how many there was room for.
    #[gate(particles, emitters)]
    pub fn burst(&mut self, index: usize, mut count: u32, objects: &mut Objects) -> u32 {
        let effect = &self.effects[usize::from(self.emitters[index].effect)];
        if effect.most != u16::MAX {
            count = count.min(u32::from(effect.most).saturating_sub(self.count(index)));
        }
        let emitter = &mut self.emitters[index];
        let pose = objects.world(emitter.object);
        let source =
            if effect.offset == Vec3::ZERO { pose.position } else { pose.place(effect.offset) };
        if effect.flags.contains(ParticleFlags::FOLLOWS) {
            emitter.anchor = pose.position;
        } else if emitter.count == 0 {
            emitter.anchor = source;
        } else if source != emitter.anchor {
            let way = (source - emitter.anchor).to_bits().map(|it| it >> (16 - effect.unit_bits));
            if birth::farthest(way) > SLACK << effect.unit_bits {
                self.move_anchor(index, way);
            }
        }
        birth::spawn(&mut self.emitters[index], effect, source, &pose.axes, count, &mut self.pool)
    }

    /// `None` unless the scene has a preset of this name.
    pub(crate) fn preset(&self, name: Name) -> Option<Template> {
        let effect = self.effects.iter().position(|it| it.name == name && name != Name::EMPTY)?;
        Some(Template { effect: effect as u16, ground: Emitter::NO_GROUND })
    }

    /// Gives an object that is being spawned the state of its template. Its old particles live on.
    #[inline(never)]
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        let (own, fresh) =
            [object, template].map(|it| component::range_of(self.emitters, it)).into();
        for (own, fresh) in own.zip(fresh) {
            let Emitter { flags, rate, ground, .. } = self.emitters[fresh];
            self.play(own);
            let own = &mut self.emitters[own];
            (own.flags, own.rate, own.ground) = (flags, rate, ground);
            own.next_change = 0;
        }
    }
}

/// What a one-shot copies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Template {
    effect: u16,
    ground: Fixed,
}

impl From<&Emitter> for Template {
    fn from(emitter: &Emitter) -> Self {
        Self { effect: emitter.effect, ground: emitter.ground }
    }
}

/// Advances a playing emitter, and says how many births are due.
fn due(emitter: &mut Emitter, effect: &ParticleEffect, bursts: &[Burst]) -> u32 {
    let step = emitter.step;
    emitter.step += 1;
    if step < 0 {
        return 0;
    }
    if emitter.step == effect.duration {
        emitter.step = 0;
        emitter.flags.set(EmitterFlags::PLAYING, effect.flags.contains(ParticleFlags::LOOPS));
    }
    let owed = emitter.owed + emitter.rate;
    emitter.owed = owed.frac();
    if effect.bursts.count == 0 {
        return owed.to_num();
    }
    let bursts = bursts[effect.bursts.range()].iter().filter(|burst| burst.step == step);
    bursts.fold(owed.to_num(), |due: u32, burst| due.saturating_add(burst.count))
}

/// Gives the steps that must pass before another of the particles can die or bounce.
#[inline(never)]
fn age(emitter: &mut Emitter, effect: &ParticleEffect, flights: &[Flight], pool: &mut Pool) -> u16 {
    let now = pool.now;
    if emitter.ground == Emitter::NO_GROUND {
        // They are in order of birth, so the first that is too young to die ends the search.
        // Its launch does not tell its age, if it has bounced on a ground that is gone now.
        let (variation, mut soonest) = (effect.life[1] - effect.life[0], u16::MAX);
        pool.retain(emitter, |it| {
            let left = it.death.wrapping_sub(now);
            if left > variation {
                soonest = soonest.min(left - variation);
                return None;
            }
            soonest = if left == 0 { soonest } else { soonest.min(left) };
            Some(left != 0)
        });
        return soonest;
    }
    let flights = &flights[effect.flights.range()];
    let ground =
        emitter.ground.saturating_sub(emitter.anchor.y).to_bits() >> (16 - effect.unit_bits);
    let mut spread = emitter.spread;
    pool.retain(emitter, |particle| {
        let flight = flights[usize::from(now.wrapping_sub(particle.launch))];
        // One that was born below the ground falls on.
        if particle.position(flight)[1] < ground && i32::from(particle.origin[1]) >= ground {
            rebound(particle, flight, &effect.rebound, ground);
            particle.launch = now;
            spread = particle.origin.iter().fold(spread, |most, &it| most.max(i32::from(it).abs()));
        }
        Some(particle.death != now)
    });
    emitter.spread = spread;
    1
}

/// Launches a particle afresh from the ground.
#[inline(never)]
fn rebound(particle: &mut Particle, flight: Flight, rebound: &Rebound, ground: i32) {
    let ([x, _, z], share) = (particle.position(flight), i32::from(flight.share));
    let left = (4096 - ((rebound.drag * share) >> 12)).max(0);
    let [along, up, across] = particle.throw.map(|part| (i32::from(part) * left) >> 12);
    let up = (up + ((rebound.gravity * share) >> 12)).abs();
    particle.origin = [x, ground, z].map(narrow);
    let kept = [along * rebound.slide, up * rebound.bounce, across * rebound.slide];
    particle.throw = kept.map(|part| narrow(part / 4096));
}

fn narrow(units: i32) -> i16 {
    units.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
