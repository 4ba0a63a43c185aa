//! The spare emitters, which hold one-shots and the particles that moving emitters leave behind.
//!
//! A particle's place counts from its emitter's anchor in 16 bits, so one list reaches only so far.

use greybox_pack::ObjectId;
use greybox_pack::math::{Axes, Vec3};
use greybox_scene::overflow::Limit;

use crate::birth::{self, farthest};
use crate::records::{Emitter, EmitterFlags, Particle, ParticleFlags, WAKE};
use crate::{Particles, Pool, Template};

impl Particles<'_> {
    /// Spawns particles that belong to no object, and returns how many there was room for.
    #[inline(never)]
    pub(crate) fn emit(
        &mut self,
        template: Template,
        source: Vec3,
        axes: &Axes,
        count: u32,
    ) -> u32 {
        let index = match self.free_spare() {
            Some(free) => {
                let emitter = &mut self.emitters[free];
                (emitter.effect, emitter.ground) = (template.effect, template.ground);
                (emitter.anchor, emitter.source) = (source, Emitter::NO_SOURCE);
                Some(free)
            }
            None => self.alike_spare(template, source),
        };
        let Some(index) = index else {
            if count != 0 {
                self.pool.overflows.count(Limit::ParticleGroups, count);
            }
            return 0;
        };
        let effect = &self.effects[usize::from(template.effect)];
        let count = count.min(effect.most.into());
        birth::spawn(&mut self.emitters[index], effect, source, axes, count, &mut self.pool)
    }

    fn free_spare(&mut self) -> Option<usize> {
        let free =
            (self.first_spare..self.emitters.len()).find(|&it| self.emitters[it].count == 0)?;
        self.in_use = self.in_use.max(free + 1);
        Some(free)
    }

    /// A one-shot nearby that more particles can join, since they fly and look the same.
    #[cold]
    fn alike_spare(&self, template: Template, source: Vec3) -> Option<usize> {
        let effect = &self.effects[usize::from(template.effect)];
        let is_ribbon = effect.flags.contains(ParticleFlags::RIBBON);
        let [x, y, z] = effect.area;
        let reach = WAKE - ((x + y + z) >> effect.unit_bits);
        (self.first_spare..self.emitters.len()).filter(|_| !is_ribbon).find(|&index| {
            let other = &self.emitters[index];
            Template::from(other) == template
                && other.source == Emitter::NO_SOURCE
                && (source - other.anchor).abs().largest() < reach
        })
    }

    /// Moves an emitter's anchor by `way`, in its effect's units. Its particles stay where they are.
    #[inline(never)]
    pub(crate) fn move_anchor(&mut self, index: usize, way: [i32; 3]) {
        let effect = &self.effects[usize::from(self.emitters[index].effect)];
        let wake = WAKE << effect.unit_bits;
        if self.emitters[index].spread + farthest(way) > wake {
            let last = self.pool.particles.get(usize::from(self.emitters[index].youngest)).copied();
            if self.leave_behind(index)
                && let Some(last) = last.filter(|_| effect.flags.contains(ParticleFlags::RIBBON))
            {
                // The next list starts with a copy of this point, so that the two strips meet.
                let origin = [0, 1, 2].map(|axis| i32::from(last.origin[axis]) - way[axis]);
                if farthest(origin) <= wake / 2 && self.pool.room() > 1 {
                    self.pool.add(&mut self.emitters[index], last);
                }
            }
        }
        let emitter = &mut self.emitters[index];
        let (mut spread, before) = (0, emitter.count);
        self.pool.retain(emitter, |particle| {
            let origin = [0, 1, 2].map(|axis| i32::from(particle.origin[axis]) - way[axis]);
            let is_in_reach = farthest(origin) <= wake;
            spread = spread.max(if is_in_reach { farthest(origin) } else { 0 });
            particle.origin = origin.map(|units| units as i16);
            Some(is_in_reach)
        });
        emitter.spread = spread;
        emitter.anchor += Vec3::from_bits(way.map(|units| units << (16 - effect.unit_bits)));
        if emitter.count != before {
            self.pool.overflows.count(Limit::ParticleGroups, (before - emitter.count).into());
        }
    }

    /// Hands an emitter's particles to a spare one. False if none is free.
    #[cold]
    fn leave_behind(&mut self, index: usize) -> bool {
        let Some(free) = self.free_spare() else { return false };
        let own = self.emitters[index];
        let Emitter { seed, random, .. } = self.emitters[free];
        let (object, flags) = (ObjectId::NONE, EmitterFlags::empty());
        self.emitters[free] = Emitter { object, flags, source: index as u16, seed, random, ..own };
        let emitter = &mut self.emitters[index];
        (emitter.count, emitter.oldest, emitter.youngest) = (0, Particle::NONE, Particle::NONE);
        true
    }

    /// The emitter, and the spare ones that hold what it has left behind.
    pub(crate) fn holders(&mut self, index: usize, mut visit: impl FnMut(&mut Emitter, &mut Pool)) {
        visit(&mut self.emitters[index], &mut self.pool);
        for spare in &mut self.emitters[self.first_spare..self.in_use] {
            if usize::from(spare.source) == index {
                visit(spare, &mut self.pool);
            }
        }
    }

    /// How many of an emitter's particles are alive, however far it has left them behind.
    #[inline(never)]
    pub(crate) fn count(&mut self, index: usize) -> u32 {
        let mut count = 0;
        self.holders(index, |holder, _| count += u32::from(holder.count));
        count
    }
}
