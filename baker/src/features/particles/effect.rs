//! One kind of particle: its flight and its looks, as tables.

use std::ops::{Add, Mul};

use glam::{UVec2, Vec3, Vec4};
use greybox_bytecode::Name;
use greybox_particles::records::{
    Burst, Flight, ParticleEffect, ParticleFlags, ParticlesSections, Rebound, STAGES, WAKE,
};
use greybox_render::records::billboard::Appearance;

use super::fields::{ParticleBlend, ParticleSystem};
use crate::diagnostic::Diagnostic;
use crate::fixed;
use crate::storage::Growing;
use crate::texture::Placement;

/// With fewer units to the metre than 2 to the power of this, particles would visibly hop.
const FEWEST_UNIT_BITS: i32 = 5;
const MOST_UNIT_BITS: i32 = 9;
const MOST_WIDTH_BITS: i32 = 9;

/// The GPU's ways of mixing, as a texture page holds them.
const AVERAGE: u16 = 0;
const ADD: u16 = 1 << 5;
const SUBTRACT: u16 = 2 << 5;
const ADD_QUARTER: u16 = 3 << 5;

pub(crate) fn steps(seconds: f32, ticks_per_second: f32) -> i32 {
    (seconds * ticks_per_second).round() as i32
}

/// What drag and gravity do over time.
struct Air {
    drag: f64,
    gravity: f64,
}

impl Air {
    /// The metres covered for each metre a second at the start.
    fn coasted(&self, seconds: f64) -> f64 {
        if self.drag < 1e-4 { seconds } else { -(-self.drag * seconds).exp_m1() / self.drag }
    }

    fn fallen(&self, seconds: f64) -> f64 {
        let pulled = match self.drag < 1e-4 {
            true => seconds * seconds / 2.0,
            false => (seconds - self.coasted(seconds)) / self.drag,
        };
        self.gravity * pulled
    }
}

pub(crate) fn bake(
    system: &ParticleSystem,
    name: Name,
    texture: Option<&Placement>,
    rate: f32,
    sections: &mut ParticlesSections<Growing>,
) -> Result<(), Diagnostic> {
    let life = system.lifetime.0.map(|seconds| steps(seconds, rate).max(1) as u16);
    let air = Air { drag: system.drag.into(), gravity: system.gravity.into() };
    let seconds = |step: u16| f64::from(step) / f64::from(rate);
    let (coasted, fallen) = (air.coasted(seconds(life[1])), air.fallen(seconds(life[1])));
    let thrown = f64::from((system.velocity.abs() + system.randomness).length()) * coasted;
    // Ground is taken to be within the wake, which limits the fall and the speed of a bounce.
    let wake = f64::from(WAKE);
    let pulled = match system.ground_height {
        Some(_) if fallen > 0.0 => (2.0 * fallen).min((2.0 * air.gravity * wake).sqrt() * coasted),
        _ => fallen.abs(),
    };
    let unit_bits =
        ((32_000.0 / (thrown + pulled + wake)).log2().floor() as i32).min(MOST_UNIT_BITS);
    if unit_bits < FEWEST_UNIT_BITS {
        let metres = thrown + pulled;
        let problem = format!("the particles' flight is out of range: it can be {metres:.0} m");
        let cure = "keep it under 960 m: shorten \"lifetime\", slow them down, or add \"drag\"";
        return Err(Diagnostic::error(problem).cure(cure));
    }
    let units = f64::from(1 << unit_bits);
    let in_units =
        |metres: Vec3, factor: f64| (metres.as_dvec3() * factor * units).round().as_ivec3();

    let first_flight = sections.flights.len();
    sections.flights.extend((0..=life[1]).map(|step| Flight {
        share: (4096.0 * air.coasted(seconds(step)) / coasted).round() as u16,
        lift: (-air.fallen(seconds(step)) * units).round() as i16,
    }));
    let largest = system.size_over_life.iter().copied().reduce(f32::max).unwrap_or(1.0);
    let finest = (Appearance::WIDEST as f32 / (system.size * largest)).log2().floor();
    let width_bits = (finest as i32).min(MOST_WIDTH_BITS);
    let first_stage = sections.stages.len() as u32;
    sections
        .stages
        .extend((0..STAGES).rev().map(|index| stage(system, texture, width_bits, index)));
    let first_burst = sections.bursts.len();
    let duration = steps(system.duration, rate).max(1);
    sections.bursts.extend(system.bursts.iter().map(|burst| Burst {
        step: steps(burst.time, rate).min(duration - 1),
        count: burst.count,
    }));

    let around = thrown + f64::from(system.size * largest);
    let fall = fallen.clamp(-1000.0, 1000.0);
    let factor = |share: f64| (4096.0 * share).round() as i32;
    sections.particle_effects.push(ParticleEffect {
        name,
        flags: flags(system, texture.is_some()),
        unit_bits,
        width_bits,
        flights: fixed::run_from(first_flight, &sections.flights),
        first_stage,
        life,
        offset: fixed::vector(system.local_offset),
        area: in_units(system.area, 0.5).into(),
        throw: in_units(system.velocity, coasted).into(),
        scatter: in_units(system.randomness, coasted).into(),
        reach: [0.0, fall, -fall].map(|it| fixed::number((around + it.max(0.0)) as f32)),
        duration,
        delay: steps(system.start_delay, rate),
        bursts: fixed::run_from(first_burst, &sections.bursts),
        most: system.max_particles.map_or(u16::MAX, |most| most as u16),
        trail: if system.trail > 0.0 { steps(system.trail, rate).max(1) as u16 } else { 0 },
        rebound: Rebound {
            drag: factor(air.drag * coasted),
            gravity: (-air.gravity * coasted * coasted * units).round() as i32,
            slide: factor(1.0 - f64::from(system.friction)),
            bounce: factor(system.bounce.into()),
        },
        palette: texture.map_or(0, |it| it.palette),
        frame_span: texture.map_or([0; 2], |it| (it.size - 1).as_u8vec2().into()),
        bias: (-system.depth_bias * 64.0).round() as i32,
    });
    Ok(())
}

fn flags(system: &ParticleSystem, is_textured: bool) -> ParticleFlags {
    let mut flags = ParticleFlags::empty();
    flags.set(ParticleFlags::LOOPS, system.r#loop);
    flags.set(ParticleFlags::FOLLOWS, system.follow);
    flags.set(ParticleFlags::TEXTURED, is_textured);
    flags.set(ParticleFlags::RIBBON, system.ribbon);
    flags.set(ParticleFlags::FOG, system.receive_fog);
    flags
}

/// `index` counts from birth.
fn stage(
    system: &ParticleSystem,
    texture: Option<&Placement>,
    width_bits: i32,
    index: usize,
) -> Appearance {
    let age = index as f32 / (STAGES - 1) as f32;
    let tints: Vec<_> = system.color_over_life.iter().map(|it| it.0).collect();
    let tint = system.color.0 * along(&tints, age).unwrap_or(Vec4::ONE);
    let (mode, strength) = match (system.blend, tint.w) {
        (ParticleBlend::Add, alpha) => (Some(ADD), alpha),
        (ParticleBlend::Subtract, alpha) => (Some(SUBTRACT), alpha),
        (ParticleBlend::Alpha, 0.75..) => (None, 1.0),
        (ParticleBlend::Alpha, 0.375..) => (Some(AVERAGE), 1.0),
        (ParticleBlend::Alpha, alpha) => (Some(ADD_QUARTER), (4.0 * alpha).min(1.0)),
    };
    // The GPU draws a texel as it is when the colour is half.
    let neutral = if texture.is_some() { 128.0 / 255.0 } else { 1.0 };
    let color = fixed::color(tint.truncate() * strength * neutral).0;
    let metres = system.size * along(&system.size_over_life, age).unwrap_or(1.0);
    let is_seen = strength > 0.0 && metres > 0.0;
    let cell = system.frames.as_ref().map_or(UVec2::ZERO, |frames| {
        let frame = index as u32 * frames.used() * frames.cycles / STAGES as u32 % frames.used();
        UVec2::new(frame % frames.columns, frame / frames.columns)
    });
    Appearance {
        color: color | if mode.is_some() { Appearance::TRANSLUCENT } else { 0 },
        uv: texture.map_or([0; 2], |it| (it.origin + cell * it.period).as_u8vec2().into()),
        page: texture.map_or(0, |it| it.page) | mode.unwrap_or(0),
        width: ((metres * 2_f32.powi(width_bits)).round() as u32).max(1) * u32::from(is_seen),
    }
}

/// Among values that are evenly spaced from 0 to 1.
fn along<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(values: &[T], share: f32) -> Option<T> {
    let place = share * values.len().checked_sub(1)? as f32;
    let (from, to) = (values[place.floor() as usize], values[place.ceil() as usize]);
    Some(from * (1.0 - place.fract()) + to * place.fract())
}
