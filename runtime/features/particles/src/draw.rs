//! Drawing particles: find the emitters in sight, then project each particle from its age.

use core::cell::Cell;

use bytemuck::{cast, cast_ref};
use greybox_gate::gate;
use greybox_render::billboard::{
    Batch, Billboards, Effects, Knot, Projector, Squares, Strip, Visibility, Writer,
};
use greybox_render::records::billboard::Appearance;
use greybox_render::records::room::Window;

use crate::Particles;
use crate::records::{
    Emitter, EmitterSight, Flight, Particle, ParticleEffect, ParticleFlags as Flags, STAGES,
};
use crate::sleep::extent;

impl Particles<'_> {
    /// What the renderer is to draw, if any particle is alive.
    #[inline]
    pub fn effects(&self) -> Option<&dyn Effects> {
        (self.pool.live() != 0).then_some(self)
    }

    #[inline(always)]
    fn with_particles(&self) -> impl Iterator<Item = (&Emitter, &Cell<EmitterSight>)> {
        self.emitters.iter().zip(self.sights).take(self.in_use).filter(|it| it.0.count != 0)
    }
}

impl Effects for Particles<'_> {
    #[gate(particles, emitters)]
    fn gather(&self, visibility: &Visibility) -> i32 {
        let mut farthest = 0;
        for (emitter, sight) in self.with_particles() {
            let extent = extent(emitter, &self.effects[usize::from(emitter.effect)]);
            let mut residence = sight.get().residence;
            let found = visibility.find(emitter.anchor, &extent, &mut residence);
            let (window, depth) = found.unwrap_or((Window::EMPTY, 0));
            sight.set(EmitterSight { residence, window });
            farthest = farthest.max(depth);
        }
        farthest
    }

    #[gate(particles, emitters)]
    fn draw(&self, mut billboards: Billboards) {
        for (emitter, sight) in self.with_particles() {
            let (effect, window) = (&self.effects[usize::from(emitter.effect)], sight.get().window);
            let stages = self.stages[effect.first_stage as usize..].first_chunk();
            let Some(stages) = stages.filter(|_| !window.is_empty()) else { continue };
            let cloud = Cloud {
                particles: self.pool.particles,
                next: emitter.oldest.into(),
                now: self.pool.now.into(),
                flights: &self.flights[effect.flights.range()],
                stages,
            };
            let mut writer = billboards.begin(&batch(emitter, effect, window));
            if effect.flags.contains(Flags::RIBBON) {
                cloud.draw_ribbon(&mut writer);
            } else if effect.trail != 0 {
                cloud.draw_trails(effect.trail, &mut writer);
            } else {
                writer.squares(emitter.count.into(), cloud);
            }
        }
    }
}

fn batch(emitter: &Emitter, effect: &ParticleEffect, window: Window) -> Batch {
    let [_, down, up] = effect.reach;
    Batch {
        anchor: emitter.anchor,
        unit_bits: effect.unit_bits,
        width_bits: effect.width_bits,
        // Twice the largest offset along one axis.
        reach: (down.max(up).to_bits() >> 15) + (emitter.spread >> (effect.unit_bits - 1)),
        window,
        bias: effect.bias,
        is_fogged: effect.flags.contains(Flags::FOG),
        is_textured: effect.flags.contains(Flags::TEXTURED),
        palette: effect.palette,
        frame_span: effect.frame_span,
    }
}

/// One emitter's particles.
struct Cloud<'a> {
    particles: &'a [Particle],
    /// The oldest that has not been drawn.
    next: usize,
    now: u32,
    flights: &'a [Flight],
    stages: &'a [Appearance; STAGES],
}

impl Squares for Cloud<'_> {
    #[inline(always)]
    fn project_next(&mut self, projector: Projector) -> &Appearance {
        // Whole words, because every load from RAM costs seven cycles.
        let [path @ .., launch_pace, next_death]: [u32; 5] = *cast_ref(&self.particles[self.next]);
        let age = self.now.wrapping_sub(launch_pace) as u16;
        self.next = usize::from(next_death as u16);
        let flight = self.flights[usize::from(age)];
        let left = (next_death >> 16).wrapping_sub(self.now) & 0xFFFF;
        let appearance = &self.stages[((left * (launch_pace >> 16)) >> 10) as usize % STAGES];
        projector.on_path(path, cast(flight), appearance);
        appearance
    }
}

impl Cloud<'_> {
    /// From the oldest, each with its steps since its launch.
    fn particles(&self) -> impl Iterator<Item = (&Particle, usize)> {
        let all = core::iter::successors(self.particles.get(self.next), |it| {
            self.particles.get(usize::from(it.next))
        });
        all.map(|it| (it, (self.now as u16).wrapping_sub(it.launch).into()))
    }

    /// Where a particle was `age` steps after its launch, with `share` 256ths of its width.
    #[inline(never)]
    fn knot(&self, particle: &Particle, age: usize, share: u32, writer: &Writer) -> Option<Knot> {
        let appearance = self.stages[particle.stage(self.now as u16)];
        writer.knot(particle.position(self.flights[age]), appearance, share)
    }

    /// One strip through them all.
    #[inline(never)]
    fn draw_ribbon(&self, writer: &mut Writer) {
        let mut strip = Strip::default();
        for (particle, age) in self.particles() {
            strip.extend(self.knot(particle, age, 256, writer), writer);
        }
    }

    /// Each tapers to a point `steps` back along its particle's path, or where that was launched.
    #[inline(never)]
    fn draw_trails(&self, steps: u16, writer: &mut Writer) {
        for (particle, age) in self.particles() {
            let length = age.min(steps.into());
            // A short stretch of a path is as good as straight.
            let segments = length.div_ceil(4).min(ParticleEffect::TRAIL_SEGMENTS);
            let mut strip = Strip::default();
            for knot in (0..=segments).filter(|_| segments > 0) {
                let share = 256 - 256 * knot / segments;
                let age = age - length + ((length * share) >> 8);
                strip.extend(self.knot(particle, age, share as u32, writer), writer);
            }
        }
    }
}
