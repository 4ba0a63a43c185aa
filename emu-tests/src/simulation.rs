//! A baked scene's collision, players and paths, run on the host with no scripts.

use glam::Vec3;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::{document, pipeline};
use greybox_pack::collider::Character;
use greybox_pack::math;
use greybox_pack::object::{Camera, ObjectId, Spin};
use greybox_pack::pad::{Buttons, Pad, PadKind};
use greybox_pack::scene::{Header, Pack};
use greybox_sim::input::Input;
use greybox_sim::navigation::Navigation;
use greybox_sim::objects::Objects;
use greybox_sim::physics::Physics;
use greybox_sim::player::Players;
use greybox_sim::spin;

use crate::{Project, must};

const ARENA_BYTES: usize = 1 << 21;

/// Objects are numbered in the order in which the scene has them.
pub struct Simulation {
    pub objects: Objects<'static>,
    pub physics: Physics<'static>,
    pub players: Players<'static>,
    pub navigation: Navigation<'static>,
    pub cameras: &'static mut [Camera],
    pub pad: Pad,
    spins: &'static [Spin],
    input: Input,
}

impl Simulation {
    #[track_caller]
    pub fn new(project: &Project) -> Self {
        let mut diagnostics = Diagnostics::default();
        let loaded = document::project(project.path(), &mut diagnostics);
        let scenes = loaded.map(|it| {
            pipeline::scenes(&it, ARENA_BYTES, &greybox_baker::Options::new(&[]), &mut diagnostics)
        });
        let scene = scenes.into_iter().flatten().next().filter(|_| !diagnostics.has_errors());
        let pack = must(scene.ok_or(&diagnostics)).pack;
        let resident = must(Header::read(&pack).ok_or("no pack")).resident_words();
        let words = pack.as_chunks().0[..resident].iter().map(|&word| u32::from_le_bytes(word));
        let mut sections = must(Pack::open(Vec::from_iter(words).leak()).ok_or("no pack")).sections;
        let (mut physics, mut players) =
            (Physics::new(&mut sections, 60), Players::new(&mut sections));
        let navigation = Navigation::new(&mut sections);
        let mut objects = Objects::new(sections.scene.objects);
        players.start(None, &mut physics, &mut objects);
        let pad = Pad { kind: PadKind::Analog, ..Pad::DISCONNECTED };
        let (cameras, spins, input) =
            (sections.scene.cameras, sections.motion.spins, Input::default());
        Self { objects, physics, players, navigation, cameras, pad, spins, input }
    }

    pub fn hold(&mut self, buttons: Buttons) -> &mut Self {
        self.pad.buttons = buttons;
        self
    }

    pub fn ticks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.input.sample(&[self.pad, Pad::DISCONNECTED]);
            spin::tick(self.spins, &mut self.objects);
            self.players.step(&self.input.step, &mut self.physics, &mut self.objects, self.cameras);
            self.input.forget_step_edges();
        }
        self
    }

    pub fn position(&mut self, object: u16) -> Vec3 {
        metres(self.objects.world_position(ObjectId(object)))
    }

    pub fn place(&mut self, object: u16, position: Vec3) {
        self.objects.set_world_position(ObjectId(object), fixed(position));
    }

    /// Where the object's −Z points.
    pub fn forward(&mut self, object: u16) -> Vec3 {
        -Vec3::from(self.objects.world(ObjectId(object)).axes.0[2].0.map(|it| it.to_num()))
    }

    /// The scene's first.
    pub fn character(&self) -> &Character {
        &self.physics.characters[0]
    }

    pub fn feet(&self) -> Vec3 {
        metres(self.character().feet)
    }
}

pub fn metres(vector: math::Vec3) -> Vec3 {
    Vec3::from(vector.to_bits().map(|bits| bits as f32)) / 65_536.0
}

pub fn fixed(vector: Vec3) -> math::Vec3 {
    math::Vec3::from_bits((vector * 65_536.0).round().as_ivec3().to_array())
}
