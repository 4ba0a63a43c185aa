//! The `ParticleSystem` table.

use greybox_gate::gate;
use greybox_pack::math::Axes;
use greybox_scene::moment::Moment;
use greybox_scene::{Scene, angles, component};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, point_argument, ranged_argument, vec3_argument,
};

use crate::records::{Emitter, EmitterFlags as Flags, MOST_PARTICLES};
use crate::{Particles, Template};

lua_table! {
    /// One-shot particles, and objects that have a `particle_system`.
    pub enum ParticleSystem as "ParticleSystem" {
        /// Throws particles from a point, and says how many there was room for. `effect` is `"dust"`,
        /// `"sparks"`, `"steam"` or an object whose particle system to copy, which is neither
        /// started nor stopped. `count` is 16 by default. The effect's +Y is turned to `direction`.
        fn Emit(effect: "string|GameObject", position: "Vector3", count: "integer?", direction: "Vector3?") -> "integer";
        /// Starts the emitter from its delay and its seed.
        fn Play(object: "GameObject");
        /// Ends its births. The living live on.
        fn Stop(object: "GameObject");
        /// Removes its particles at once.
        fn Clear(object: "GameObject");
        /// Throws particles from the emitter, playing or not, and says how many were born.
        fn Burst(object: "GameObject", count: "integer") -> "integer";
        /// False once it is stopped, or a duration that does not loop has passed.
        fn IsPlaying(object: "GameObject") -> "boolean";
        /// A disabled emitter bears nothing, and its time stands still.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets the particles a second, from 0 to 10,000.
        fn SetRate(object: "GameObject", rate: "number");
        /// Sets the height in the world at which its particles bounce; nil for none.
        fn SetGround(object: "GameObject", height: "number?");
        /// The living particles of an emitter, or without one of the whole scene.
        fn GetCount(object: "GameObject?") -> "integer";
    }
}

const COMPONENT: &str = "particle_system";
const USUAL_COUNT: u32 = 16;

/// Serves a function of `ParticleSystem`.
#[gate(particles, ParticleSystem)]
pub fn call(
    particles: &mut Particles,
    scene: &mut Scene,
    vm: &mut Vm,
    function: ParticleSystem,
) -> Result<u32> {
    if function == ParticleSystem::Emit {
        return emit(particles, scene, vm).and_then(|born| give_count(vm, born));
    }
    if function == ParticleSystem::GetCount && vm.argument(0).is_nil() {
        return give_count(vm, particles.pool.live());
    }
    let object = scene.object_argument(vm, 0)?;
    let index =
        particles.wake_emitter_of(object).ok_or_else(|| scene.lacks(vm, object, COMPONENT))?;
    let step = scene.time.step;
    let emitter = &mut particles.emitters[index];
    match function {
        ParticleSystem::Play => particles.play(index),
        ParticleSystem::Stop => particles.stop(index),
        ParticleSystem::Clear => particles.clear(index),
        ParticleSystem::Burst => {
            let count = count_argument(vm, 1)?;
            return give_count(vm, particles.burst(index, count, &mut scene.objects));
        }
        ParticleSystem::SetEnabled => emitter.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        ParticleSystem::SetRate => {
            let (rate, steps) = (ranged_argument(vm, 1, 0, 10_000)?, Moment::SECOND / step.0);
            emitter.rate = (rate + greybox_pack::Fixed::from_bits(steps - 1)) / steps;
        }
        ParticleSystem::SetGround => {
            let height = vm.optional(1, |vm, index| ranged_argument(vm, index, -16_000, 16_000))?;
            let ground = height.unwrap_or(Emitter::NO_GROUND);
            particles.holders(index, |it, _| (it.ground, it.next_change) = (ground, 0));
        }
        ParticleSystem::IsPlaying => {
            return vm.give(Value::boolean(emitter.flags.contains(Flags::PLAYING)));
        }
        ParticleSystem::GetCount | ParticleSystem::Emit => {
            return give_count(vm, particles.count(index));
        }
    }
    Ok(0)
}

#[inline(never)]
fn emit(particles: &mut Particles, scene: &mut Scene, vm: &mut Vm) -> Result<u32> {
    let effect = vm.argument(0);
    let template = if effect.is_string() {
        let preset = effect.as_name().and_then(|name| particles.preset(name));
        let problem = "no preset is named \"{}\": use \"dust\", \"sparks\", \"steam\" or an object";
        preset.ok_or_else(|| vm.bad_argument(0, problem, &[effect]))?
    } else {
        Template::from(&particles.emitters[emitter_argument(particles, scene, vm)?])
    };
    let (source, count) = (point_argument(vm, 1)?, vm.optional(2, count_argument)?);
    let mut axes = Axes::IDENTITY;
    if let Some(direction) = vm.optional(3, vec3_argument)? {
        if direction.split().is_none() {
            return Err(vm.bad_argument(3, "the direction has no length", &[]));
        }
        let Axes([right, up, back]) = angles::facing(direction).axes();
        axes = Axes([right, -back, up]);
    }
    Ok(particles.emit(template, source, &axes, count.unwrap_or(USUAL_COUNT)))
}

#[inline(never)]
fn emitter_argument(particles: &Particles, scene: &Scene, vm: &mut Vm) -> Result<usize> {
    let object = scene.object_argument(vm, 0)?;
    let found = component::range_of(particles.emitters, object).next();
    found.ok_or_else(|| scene.lacks(vm, object, COMPONENT))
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
