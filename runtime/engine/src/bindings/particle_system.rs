//! The `ParticleSystem` table.

use greybox_pack::api::ParticleSystem;
use greybox_pack::curve::Moment;
use greybox_pack::math::Axes;
use greybox_pack::particle::{Emitter, EmitterFlags as Flags, MOST_PARTICLES};
use greybox_script::{Result, Value, Vm};
use greybox_sim::particle::Template;
use greybox_sim::{angles, component};

use super::{ranged_argument, vec3_argument};
use crate::game::Game;

const USUAL_COUNT: u32 = 16;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: ParticleSystem) -> Result<u32> {
    if function == ParticleSystem::Emit {
        return emit(game, vm).and_then(|born| give_count(vm, born));
    }
    if function == ParticleSystem::GetCount && vm.argument(0).is_nil() {
        return give_count(vm, game.world.particles.pool.live());
    }
    let index = emitter_argument(game, vm)?;
    let (particles, step) = (&mut game.world.particles, game.world.animation.step);
    particles.rouse(index);
    let emitter = &mut particles.emitters[index];
    match function {
        ParticleSystem::Play => particles.play(index),
        ParticleSystem::Stop => particles.stop(index),
        ParticleSystem::Clear => particles.clear(index),
        ParticleSystem::Burst => {
            let count = count_argument(vm, 1)?;
            return give_count(vm, particles.burst(index, count, &mut game.world.objects));
        }
        ParticleSystem::SetEnabled => emitter.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        ParticleSystem::SetRate => {
            let (rate, steps) = (ranged_argument(vm, 1, 0, 10_000)?, Moment::SECOND / step.0);
            emitter.rate = (rate + greybox_pack::Fixed::from_bits(steps - 1)) / steps;
        }
        ParticleSystem::SetGround => {
            let height = vm.optional(1, |vm, index| ranged_argument(vm, index, -16_000, 16_000))?;
            emitter.ground = height.unwrap_or(Emitter::NO_GROUND);
            emitter.next_change = 0;
        }
        ParticleSystem::IsPlaying => {
            return vm.give(Value::boolean(emitter.flags.contains(Flags::PLAYING)));
        }
        ParticleSystem::GetCount | ParticleSystem::Emit => {
            return give_count(vm, emitter.count.into());
        }
    }
    Ok(0)
}

#[inline(never)]
fn emit(game: &mut Game, vm: &mut Vm) -> Result<u32> {
    let effect = vm.argument(0);
    let template = if effect.is_string() {
        let preset = effect.as_name().and_then(|name| game.world.particles.preset(name));
        let problem = "no preset is named \"{}\": use \"dust\", \"sparks\", \"steam\" or an object";
        preset.ok_or_else(|| vm.bad_argument(0, problem, &[effect]))?
    } else {
        Template::from(&game.world.particles.emitters[emitter_argument(game, vm)?])
    };
    let (source, count) = (vec3_argument(vm, 1)?, vm.optional(2, count_argument)?);
    let mut axes = Axes::IDENTITY;
    if let Some(direction) = vm.optional(3, vec3_argument)? {
        if direction.split().is_none() {
            return Err(vm.bad_argument(3, "the direction has no length", &[]));
        }
        let Axes([right, up, back]) = angles::facing(direction).axes();
        axes = Axes([right, -back, up]);
    }
    Ok(game.world.particles.emit(template, source, &axes, count.unwrap_or(USUAL_COUNT)))
}

#[inline(never)]
fn emitter_argument(game: &Game, vm: &mut Vm) -> Result<usize> {
    let object = game.object_argument(vm, 0)?;
    let found = component::range_of(game.world.particles.emitters, object).next();
    found.ok_or_else(|| game.lacks(vm, object, "particle_system"))
}

/// Births take the script's time, so an endless loop of them is noticed.
fn count_argument(vm: &mut Vm, index: u32) -> Result<u32> {
    ranged_argument(vm, index, 0, MOST_PARTICLES as i16)?;
    let count = vm.integer_argument(index)? as u32;
    vm.charge(256 * count).map(|()| count)
}

fn give_count(vm: &mut Vm, count: u32) -> Result<u32> {
    vm.give(Value::integer(count as i32))
}
