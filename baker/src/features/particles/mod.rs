//! Emitters, the effects that they share, and the size of the scene's pool.

mod effect;
pub(crate) mod fields;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2};
use greybox_bytecode::Name;
use greybox_pack::ObjectId;
use greybox_pack::math::Vec3;
use greybox_particles::records::{
    Burst, Emitter, EmitterFlags, EmitterSight, Particle, ParticleEffect, ParticleFlags,
    ParticlesSections,
};
use greybox_render::records::billboard::{SEGMENT_BYTES, SQUARE_BYTES};
use greybox_render::records::room::{Residence, Window};
use image::{Rgba, RgbaImage};
use serde::Serialize;

use self::fields::{ParticleBlend, ParticleShape, ParticleSystem, Preset};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::document::SceneFile;
use crate::features::scripting::Survey;
use crate::fit::Ledger;
use crate::fixed;
use crate::import::{Importer, Picture};
use crate::lua::Names;
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};
use crate::storage::{Growing, total_bytes};
use crate::texture::{Request, Sheet, TextureId, TextureSet, Transparency};

/// The pool's size unless the scene gives one.
const USUAL_POOL: std::ops::RangeInclusive<usize> = 32..=1024;
/// The particles that a scene whose scripts use them gets for that.
const SCRIPTS_SHARE: usize = 192;
/// The spare emitters for one-shots: at least so many, and one for every so many particles.
const FEWEST_ONE_SHOTS: usize = 64;
const PARTICLES_PER_ONE_SHOT: usize = 4;
/// For the trail of an emitter that can move. Each holds about 32 m of it.
const SPARES_PER_TRAIL: usize = 4;

/// The scene's effects, with their textures asked for.
pub(crate) struct Plan<'a> {
    effects: Vec<Effect>,
    /// Each with the index of its effect.
    emitters: Vec<(&'a Entry<'a>, &'a ParticleSystem, usize)>,
    is_scripted: bool,
}

struct Effect {
    system: ParticleSystem,
    name: Name,
    texture: Option<TextureId>,
    span: Span,
}

#[derive(Default)]
pub(crate) struct Particles {
    pub sections: ParticlesSections<Growing>,
    pub ram: Ledger,
    /// What a full pool can take to draw.
    pub packet_bytes: usize,
    /// `None` if the scene has no effect.
    pub figures: Option<Figures>,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    emitters: usize,
    estimated_peak: usize,
    pool: usize,
}

/// Whether fog hides every emitter's particles as it does all else.
pub(crate) fn all_receive_fog(hierarchy: &Hierarchy) -> bool {
    hierarchy.with(|it| &it.particle_system).all(|(_, it)| it.receive_fog)
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        hierarchy: &'a Hierarchy<'a>,
        survey: &Survey,
        importer: &mut Importer,
        textures: &mut TextureSet,
        names: &mut Names,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let is_scripted = survey.may_use("ParticleSystem");
        let mut plan = Self { effects: Vec::new(), emitters: Vec::new(), is_scripted };
        for (name, system) in Preset::all().filter(|_| is_scripted) {
            let effect = plan.effect(&system, &Span::default(), importer, textures, diagnostics);
            plan.effects[effect].name = names.intern(name);
        }
        for (entry, system) in hierarchy.with(|it| &it.particle_system) {
            let effect = plan.effect(system, &system.span, importer, textures, diagnostics);
            plan.emitters.push((entry, system, effect));
        }
        plan
    }

    fn effect(
        &mut self,
        system: &ParticleSystem,
        span: &Span,
        importer: &mut Importer,
        textures: &mut TextureSet,
        diagnostics: &mut Diagnostics,
    ) -> usize {
        // Without what each emitter keeps for itself.
        let system = ParticleSystem {
            enabled: true,
            play_on_start: true,
            rate: 0.0,
            seed: None,
            ground_height: system.ground_height.and(Some(0.0)),
            ..system.clone()
        };
        self.effects.iter().position(|known| known.system == system).unwrap_or_else(|| {
            let texture =
                request(&system, span, importer, diagnostics).map(|request| textures.add(request));
            self.effects.push(Effect { system, name: Name::EMPTY, texture, span: span.clone() });
            self.effects.len() - 1
        })
    }

    /// `cued` has, by emitter, how many particles cues throw from it in all.
    pub(crate) fn bake(
        self,
        context: Context,
        sheet: &Sheet,
        cued: &HashMap<ObjectId, usize>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Particles> {
        if self.effects.is_empty() {
            return Some(Particles::default());
        }
        let mut sections = ParticlesSections::<Growing>::default();
        for Effect { system, name, texture, span } in &self.effects {
            let (texture, rate) = (texture.map(|id| &sheet[id]), context.ticks_per_second);
            let outcome = effect::bake(system, *name, texture, rate, &mut sections);
            diagnostics.take(outcome.map_err(|error| error.at(span)))?;
        }
        let (mut peak, mut packet_bytes, mut trails) = (0, 0, 0);
        for &(entry, system, effect) in &self.emitters {
            let record = &sections.particle_effects[effect];
            if !context.hierarchy.is_in_template(entry) {
                let bursts = &sections.bursts[record.bursts.range()];
                let cued = cued.get(&entry.id).copied().unwrap_or(0);
                let most = most_alive(system, record, bursts, cued, context.ticks_per_second);
                (peak, packet_bytes) = (peak + most, packet_bytes + most * bytes_each(record));
                trails += usize::from(!entry.is_static && !system.follow);
            }
            let mut flags = EmitterFlags::empty();
            flags.set(EmitterFlags::ENABLED, system.enabled);
            flags.set(EmitterFlags::PLAYING, system.play_on_start);
            // Rounded up, so that a whole number of births is due after a second.
            let rate =
                (f64::from(system.rate) / f64::from(context.ticks_per_second) * 65_536.0).ceil();
            let emitter = Emitter {
                object: entry.id,
                flags,
                effect: effect as u16,
                rate: greybox_pack::Fixed::from_bits(rate as i32),
                step: -record.delay,
                ground: system.ground_height.map_or(Emitter::NO_GROUND, fixed::number),
                ..idle(system.seed.unwrap_or(entry.id.0.into()))
            };
            sections.emitters.push(emitter);
        }
        let spare = if self.is_scripted { SCRIPTS_SHARE } else { 0 };
        let pool = pool_size(context.file, peak, spare, diagnostics);
        let spares = spare_emitters(pool, self.is_scripted, trails) as u32;
        sections.emitters.extend((0..spares).map(|seed| idle(!seed)));
        let unseen = EmitterSight { residence: Residence::UNKNOWN, window: Window::EMPTY };
        sections.emitter_sights = vec![unseen; sections.emitters.len()];
        sections.particles = vec![<Particle as bytemuck::Zeroable>::zeroed(); pool];
        let dearest = sections.particle_effects.iter().map(bytes_each).max().unwrap_or(0);
        Some(Particles {
            ram: Ledger::of("particles (\"particle_pool\")", total_bytes(sections.bytes())),
            sections,
            packet_bytes: (packet_bytes + spare * dearest).min(pool * dearest),
            figures: Some(Figures { emitters: self.emitters.len(), estimated_peak: peak, pool }),
        })
    }
}

fn pool_size(file: &SceneFile, peak: usize, spare: usize, diagnostics: &mut Diagnostics) -> usize {
    let setting = file.scene.particle_pool.as_ref();
    let usual = (peak + spare).clamp(*USUAL_POOL.start(), *USUAL_POOL.end());
    let pool = setting.map_or(usual, |size| size.value as usize);
    if peak > pool {
        let problem = Diagnostic::warning(format!(
            "the emitters can have {peak} particles alive, and the pool holds {pool}"
        ));
        let problem = match setting {
            Some(size) => problem.at(&size.span),
            None => problem.in_file(&file.path),
        };
        let cure =
            "lower a \"rate\" or \"lifetime\", set \"max_particles\", or raise \"particle_pool\"";
        diagnostics.push(problem.cure(cure));
    }
    pool
}

/// Each that is in use holds a particle, so there is never a need for more than `pool`.
fn spare_emitters(pool: usize, is_scripted: bool, trails: usize) -> usize {
    if !is_scripted && trails == 0 {
        return 0;
    }
    let least = if is_scripted { FEWEST_ONE_SHOTS } else { 4 * SPARES_PER_TRAIL };
    (least.max(pool / PARTICLES_PER_ONE_SHOT) + SPARES_PER_TRAIL * trails).min(pool)
}

/// If every particle had the longest life, with its own `bursts` and the `cued` ones.
fn most_alive(
    system: &ParticleSystem,
    effect: &ParticleEffect,
    bursts: &[Burst],
    cued: usize,
    ticks_per_second: f32,
) -> usize {
    let (life, duration) = (i32::from(effect.life[1]), effect.duration);
    let emitting = if system.r#loop { life } else { life.min(duration) };
    let steady = (system.rate * emitting as f32 / ticks_per_second).ceil() as usize;
    let alive_at = |now: i32| -> usize {
        let volleys = |step: i32| match system.r#loop {
            true => (life - (now - step).rem_euclid(duration) + duration - 1).max(0) / duration,
            false => (0..life).contains(&(now - step)).into(),
        };
        bursts.iter().map(|burst| burst.count as usize * volleys(burst.step) as usize).sum()
    };
    let thrown = bursts.iter().map(|burst| alive_at(burst.step)).max().unwrap_or(0);
    (steady + thrown + cued).min(system.max_particles.map_or(usize::MAX, |most| most as usize))
}

fn bytes_each(effect: &ParticleEffect) -> usize {
    match effect.flags.contains(ParticleFlags::RIBBON) {
        true => SEGMENT_BYTES,
        false if effect.trail > 0 => ParticleEffect::TRAIL_SEGMENTS * SEGMENT_BYTES,
        false => SQUARE_BYTES,
    }
}

fn idle(seed: u32) -> Emitter {
    // Seeds that are close together must not give sequences that are.
    let mixed = [0x7FEB_352D_u32, 0x846C_A68B]
        .iter()
        .fold(seed.wrapping_add(0x9E37_79B9), |bits, factor| {
            (bits ^ bits >> 15).wrapping_mul(*factor)
        });
    Emitter {
        object: ObjectId::NONE,
        flags: EmitterFlags::empty(),
        effect: 0,
        source: Emitter::NO_SOURCE,
        padding: 0,
        count: 0,
        oldest: Particle::NONE,
        youngest: Particle::NONE,
        next_change: 0,
        last_change: 0,
        sleepers: 0,
        asleep_since: 0,
        rate: fixed::number(0.0),
        owed: fixed::number(0.0),
        step: 0,
        seed: mixed.max(1),
        random: mixed.max(1),
        ground: Emitter::NO_GROUND,
        anchor: Vec3::ZERO,
        spread: 0,
    }
}

fn request(
    system: &ParticleSystem,
    span: &Span,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Request> {
    let picture = match (&system.texture, system.shape) {
        (Some(source), _) => importer.texture(source, diagnostics)?,
        (None, ParticleShape::Round) => ROUND.clone(),
        (None, ParticleShape::Square) => return None,
    };
    Some(Request {
        transparency: match system.blend {
            ParticleBlend::Alpha => Transparency::Translucent(0.25),
            _ => Transparency::Additive,
        },
        flip_book: system.frames.as_ref().map(|frames| UVec2::new(frames.columns, frames.rows)),
        span: span.clone(),
        ..Request::new(picture)
    })
}

/// White, and fading to its rim in few enough steps for a 4-bit palette.
static ROUND: LazyLock<Arc<Picture>> = LazyLock::new(|| {
    const SIDE: u32 = 32;
    let pixels = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let from_center = (UVec2::new(x, y).as_vec2() + 0.5) * 2.0 / SIDE as f32 - Vec2::ONE;
        let opacity = (1.0 - from_center.length_squared()).max(0.0).powf(1.5);
        Rgba([255, 255, 255, (opacity * 15.0).round() as u8 * 17])
    });
    Arc::new(Picture::new("round particle", pixels))
});
