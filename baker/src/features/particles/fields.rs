use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{
    Catalog, Choice, Field, Node, Reader, Rules, Slot, choice, record, within,
};
use crate::document::values::{COORDINATE, FRACTION};
use crate::document::{Color, TextureSource};
use crate::features::animation::fields::MOMENT;

record! {
    /// Emits billboards into the scene's pool of particles.
    pub struct ParticleSystem as "particle_system" based on preset checked by check {
        /// Sets the defaults of the other fields.
        preset: Option<Preset>;
        /// A disabled emitter bears nothing.
        enabled: bool = true;
        /// Otherwise a script or a timeline plays it.
        play_on_start: bool = true;
        /// Whether it starts again after `duration`.
        r#loop: bool = true;
        /// The seconds for which it emits.
        duration: f32 = 1.0, within(0.01, 3600.0);
        /// The seconds that it waits before its first `duration`.
        start_delay: f32, MOMENT;
        /// Particles a second.
        rate: f32 = 10.0, within(0.0, 10_000.0);
        /// Particles that are thrown at once, in every `duration`.
        bursts: Vec<Burst>;
        /// The most that it has alive; by default as many as the pool holds.
        max_particles: Option<u32>, within(1.0, 4096.0);
        /// The seconds that a particle lives, or the least and the most.
        lifetime: Interval = Interval([1.0; 2]), within(0.01, 30.0);
        /// Where particles are born, in the object's space.
        local_offset: Vec3, within(-10.0, 10.0);
        /// The size in metres of a box around that point, in which they are born.
        area: Vec3, within(0.0, 32.0);
        /// Metres a second at birth, along the object's axes.
        velocity: Vec3 = Vec3::Y, within(-100.0, 100.0);
        /// The most that is added to the velocity or taken from it, along each axis.
        randomness: Vec3 = Vec3::splat(0.3), within(0.0, 100.0);
        /// Metres a second squared, downwards. A negative one lifts.
        gravity: f32, within(-100.0, 100.0);
        /// How fast the air slows them: 1 leaves 37% of the speed after a second.
        drag: f32, within(0.0, 20.0);
        /// The height in the world at which they bounce; by default they fall through.
        ground_height: Option<f32>, COORDINATE;
        /// The share of the speed towards the ground that a bounce gives back.
        bounce: f32 = 0.4, FRACTION;
        /// The share of the speed along the ground that a bounce takes.
        friction: f32 = 0.3, FRACTION;
        /// Living particles move with the object.
        follow: bool;
        /// A particle's width in metres.
        size: f32 = 0.1, within(0.001, 10.0);
        /// Factors of `size`, evenly spaced from birth to death.
        size_over_life: Vec<f32>, within(0.0, 10.0);
        /// The tint, with its opacity.
        color: Rgba = Rgba(Vec4::ONE);
        /// Factors of `color`, evenly spaced from birth to death.
        color_over_life: Vec<Rgba>;
        /// With `alpha`, the opacity is one of four degrees. The others dim the colour by it.
        blend: ParticleBlend;
        /// What a particle with no texture looks like.
        shape: ParticleShape;
        /// An image for each particle.
        texture: Option<Spanned<TextureSource>>;
        /// Plays the texture as a grid of frames over a particle's life.
        frames: Option<Frames>;
        /// Draws each particle as a tapering ribbon along this many seconds of its path.
        trail: f32, within(0.0, 5.0);
        /// Draws one ribbon through all the particles, from the oldest to the youngest.
        ribbon: bool;
        /// Whether the scene's fog covers them.
        receive_fog: bool = true;
        /// Sorts them as if they were this many metres nearer to the camera.
        depth_bias: f32, within(-4.0, 100.0);
        /// The same seed gives the same particles; by default each object has its own.
        seed: Option<u32>;
    }
}

fn check(system: &ParticleSystem, node: &Node, reader: &mut Reader) {
    let mut report = |key, problem: &str, cure: &str| {
        reader.report_member(node, key, Diagnostic::error(problem).cure(cure));
    };
    if system.bursts.iter().any(|burst| burst.time >= system.duration) {
        let problem = "a burst's \"time\" is out of range";
        report("bursts", problem, "make it less than \"duration\", or that longer");
    }
    if system.frames.is_some() && system.texture.is_none() {
        report("frames", "\"frames\" needs a \"texture\"", "add one, or remove \"frames\"");
    }
    if system.ribbon && system.trail > 0.0 {
        report("ribbon", "it cannot have both a \"ribbon\" and a \"trail\"", "set \"trail\" to 0");
    }
}

record! {
    /// Particles that are thrown at once.
    pub struct Burst as "burst" {
        /// Seconds into the duration.
        time: f32, MOMENT;
        /// How many.
        count: u32 = 16, within(1.0, 100_000.0);
    }
}

record! {
    /// A particle's frames, which lie in a grid, left to right and then downwards.
    pub struct Frames as "frames" checked by check_frames {
        /// Frames across the image.
        columns: u32 = 1, within(1.0, 32.0);
        /// Frames down the image.
        rows: u32 = 1, within(1.0, 32.0);
        /// How many cells are used; all of them by default.
        count: Option<u32>, within(1.0, 64.0);
        /// How often they are played in one life.
        cycles: u32 = 1, within(1.0, 32.0);
    }
}

impl Frames {
    pub(crate) fn used(&self) -> u32 {
        self.count.unwrap_or(self.columns * self.rows)
    }
}

fn check_frames(frames: &Frames, node: &Node, reader: &mut Reader) {
    let stages = greybox_particles::records::STAGES as u32;
    let most = (frames.columns * frames.rows).min(stages / frames.cycles);
    if frames.used() > most {
        let problem = Diagnostic::error("the frames' \"count\" is out of range").cure(format!(
            "use at most {most}: they must be in the grid, and a life has {stages} looks"
        ));
        reader.report(node, problem);
    }
}

choice! {
    pub enum ParticleBlend {
        Alpha = "alpha",
        Add = "add",
        Subtract = "subtract",
    }
}

choice! {
    pub enum ParticleShape {
        Square = "square",
        Round = "round",
    }
}

choice! {
    pub enum Preset {
        Dust = "dust",
        Sparks = "sparks",
        Steam = "steam",
    }
}

impl Preset {
    /// Each with its name.
    pub(crate) fn all() -> impl Iterator<Item = (&'static str, ParticleSystem)> {
        Self::WORDS.iter().map(|&(name, preset)| (name, preset.system()))
    }

    fn system(self) -> ParticleSystem {
        let rgba = |rgb, alpha| Rgba(Color::from_hex(rgb).0.extend(alpha));
        let plain = ParticleSystem { preset: Some(self), ..ParticleSystem::default() };
        match self {
            Self::Dust => ParticleSystem {
                rate: 12.0,
                lifetime: Interval([0.6, 1.1]),
                area: Vec3::new(0.3, 0.0, 0.3),
                velocity: Vec3::Y * 0.7,
                randomness: Vec3::new(1.0, 0.3, 1.0),
                drag: 2.0,
                size: 0.22,
                size_over_life: vec![0.5, 1.2, 1.5],
                color: rgba(0xc8b090, 0.6),
                color_over_life: [1.0, 0.9, 0.0].map(|alpha| rgba(0xffffff, alpha)).into(),
                shape: ParticleShape::Round,
                ..plain
            },
            Self::Sparks => ParticleSystem {
                rate: 40.0,
                lifetime: Interval([0.4, 0.8]),
                velocity: Vec3::Y * 3.0,
                randomness: Vec3::new(1.8, 1.2, 1.8),
                gravity: 9.8,
                size: 0.06,
                size_over_life: vec![1.0, 0.5],
                color_over_life: vec![
                    rgba(0xfff8d0, 1.0),
                    rgba(0xffb030, 1.0),
                    rgba(0xe04010, 0.6),
                ],
                blend: ParticleBlend::Add,
                ..plain
            },
            Self::Steam => ParticleSystem {
                rate: 12.0,
                lifetime: Interval([1.4, 2.0]),
                velocity: Vec3::Y * 1.2,
                randomness: Vec3::new(0.25, 0.2, 0.25),
                gravity: -0.3,
                drag: 0.6,
                size: 0.4,
                size_over_life: vec![0.3, 1.2, 1.8],
                color: rgba(0xe0e8f0, 0.3),
                color_over_life: [1.0, 0.7, 0.0].map(|alpha| rgba(0xffffff, alpha)).into(),
                blend: ParticleBlend::Add,
                shape: ParticleShape::Round,
                ..plain
            },
        }
    }
}

/// A word that is not a preset's is reported when the field itself is read.
fn preset(node: &Node, _: &mut Reader) -> Option<ParticleSystem> {
    Preset::from_word(&node.as_object()?.get_string("preset")?.value).map(Preset::system)
}

/// The least and the most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval(pub [f32; 2]);

impl Field for Interval {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let ends = match node {
            Node::NumberLit(_) => Vec2::splat(f32::read(node, slot, reader)?),
            Node::Array(_) => Vec2::read(node, slot, reader)?,
            _ => return reader.wrong_type::<Self, _>(node, slot),
        };
        if ends.y < ends.x {
            let problem = Diagnostic::error(format!("{} is out of range", slot.key));
            return reader.fail(node, problem.cure("write the least first"));
        }
        Some(Self(ends.into()))
    }

    fn label() -> String {
        "a number or a list of 2".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [f32::schema(rules, catalog), Vec2::schema(rules, catalog)]})
    }

    fn written(&self) -> Value {
        Vec2::from(self.0).written()
    }
}

/// A display colour and its opacity, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub Vec4);

impl Field for Rgba {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) if text.value.len() == 9 => {
                let digits = text.value.strip_prefix('#').filter(|it| !it.starts_with('+'));
                let bits = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
                let channels = bits.map(|bits| bits.to_be_bytes().map(f32::from));
                channels.map(|it| Self(Vec4::from(it) / 255.0)).or_else(|| {
                    let problem = Diagnostic::error(format!("\"{}\" is not a colour", text.value));
                    reader.fail(node, problem.cure("write \"#rrggbbaa\" or [r, g, b, a]"))
                })
            }
            Node::Array(array) if array.elements.len() == 4 => {
                let channels = Vec::read(node, Slot { rules: FRACTION, ..slot }, reader)?;
                channels.try_into().ok().map(Vec4::from_array).map(Self)
            }
            _ => Color::read(node, slot, reader).map(|color| Self(color.0.extend(1.0))),
        }
    }

    fn label() -> String {
        "a colour, \"#rrggbbaa\" or [r, g, b, a]".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        let hex = json!({"type": "string", "pattern": "^#[0-9a-fA-F]{8}$"});
        let channel = f32::schema(FRACTION, catalog);
        let list = json!({"type": "array", "items": channel, "minItems": 4, "maxItems": 4});
        json!({"anyOf": [Color::schema(rules, catalog), hex, list]})
    }

    fn written(&self) -> Value {
        let bytes = self.0.to_array().map(|channel| (channel * 255.0).round() as u8);
        json!(format!("#{:08x}", u32::from_be_bytes(bytes)))
    }
}
