//! A baked scene, played on the host by the console's own tick. Nothing is drawn or heard.

use std::cell::RefCell;

use bytemuck::Zeroable;
use glam::Vec3;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::{document, pipeline};

use greybox_console::pad::{Buttons, Motors, PORTS, Pad, PadKind};
use greybox_game::api::FAST_STACK_WORDS;
use greybox_game::catalog::Catalog;
use greybox_game::pack::{Header, Pack};
use greybox_game::{Game, Platform, Session};
use greybox_pack::{ObjectId, math};
use greybox_physics::records::collider::Character;
use greybox_saves::records::MOST_BYTES;
use greybox_saves::{CardPort, Mailbox, Saves, poll_driver};
use greybox_scene::overflow::{Limit, Overflows};
use greybox_script::Vm;
use greybox_scripting::Console;

use crate::{Project, must};

const ARENA_BYTES: usize = 1 << 21;

/// Objects are numbered in the order in which the scene has them.
pub struct Simulation {
    /// The project's first scene.
    pub game: Game<'static>,
    /// What the first player holds.
    pub pad: Pad,
    vm: Vm,
    machine: &'static Machine,
}

/// Has a log, but no clock, motors or memory card.
#[derive(Default)]
struct Machine {
    log: RefCell<Vec<u8>>,
    overflows: RefCell<[u32; Limit::ALL.len()]>,
}

impl Simulation {
    /// Bakes the project, and begins its first scene at 60 ticks a second.
    #[track_caller]
    pub fn new(project: &Project) -> Self {
        let mut diagnostics = Diagnostics::default();
        let loaded = document::project(project.path(), &mut diagnostics);
        let scenes = loaded.map(|it| {
            pipeline::scenes(
                &it,
                &|_| ARENA_BYTES,
                &greybox_baker::Options::new(&[]),
                &mut diagnostics,
            )
        });
        let scene = scenes.into_iter().flatten().next().filter(|_| !diagnostics.has_errors());
        let pack = must(scene.ok_or(&diagnostics)).pack;
        let resident = must(Header::read(&pack).ok_or("no pack")).resident_words();
        let words = pack.as_chunks().0[..resident].iter().map(|&word| u32::from_le_bytes(word));
        let pack = must(Pack::open(Vec::from_iter(words).leak()).ok_or("no pack"));

        let machine: &Machine = leak(Machine::default());
        let catalog: &Catalog = leak(Catalog { tick_divider: 1, ..Catalog::zeroed() });
        let session = leak(Session::new(catalog, &[], &[], leak([0; _])));
        let mailbox: &Mailbox = leak(Mailbox::new(leak([0; MOST_BYTES])));
        let mut driver = Box::pin(mailbox.card_driver(machine, &catalog.save, 1));
        let saves = Saves::new(mailbox, machine, leak(move || poll_driver(driver.as_mut())));
        let game = must(Game::new(pack, session, saves, machine).ok_or("no pack"));
        let heap = vec![0; game.scripts.settings.heap_words as usize].leak();
        let config = game.vm_config(heap, leak([0; FAST_STACK_WORDS]), || 0);
        // SAFETY: all of the memory is leaked, and the baker has compiled the program.
        let vm = must(unsafe { Vm::new(config) }.map_err(|error| format!("{error:?}")));
        Self { game, pad: Pad { kind: PadKind::Analog, ..Pad::DISCONNECTED }, vm, machine }
    }

    /// From the next tick on.
    pub fn hold(&mut self, buttons: Buttons) -> &mut Self {
        self.pad.buttons = buttons;
        self
    }

    /// Plays on.
    pub fn ticks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.game.tick(&mut self.vm, &[self.pad, Pad::DISCONNECTED]);
        }
        self
    }

    /// All that scripts have printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&self.machine.log.borrow()).into()
    }

    /// What a limit has turned away so far.
    pub fn overflows(&self, limit: Limit) -> u32 {
        self.machine.overflows.borrow()[limit as usize]
    }

    /// In the world, of the object with this index.
    pub fn position(&mut self, object: u16) -> Vec3 {
        metres(self.game.scene.objects.world_position(ObjectId(object)))
    }

    /// Moves the object with this index to a point of the world.
    pub fn place(&mut self, object: u16, position: Vec3) {
        self.game.scene.objects.set_world_position(ObjectId(object), fixed(position));
    }

    /// Where the object's −Z points.
    pub fn forward(&mut self, object: u16) -> Vec3 {
        -Vec3::from(
            self.game.scene.objects.world(ObjectId(object)).axes.0[2].0.map(|it| it.to_num()),
        )
    }

    /// The scene's first.
    pub fn character(&self) -> &Character {
        &self.game.physics.characters[0]
    }

    /// Where [`Self::character`] stands.
    pub fn feet(&self) -> Vec3 {
        metres(self.character().feet)
    }
}

impl Console for Machine {
    fn cycles(&self) -> u32 {
        0
    }

    fn log(&self, bytes: &[u8]) {
        self.log.borrow_mut().extend(bytes);
    }

    fn count_script_error(&self) {}
}

impl CardPort for Machine {}

impl Overflows for Machine {
    fn count(&self, limit: Limit, count: u32) {
        self.overflows.borrow_mut()[limit as usize] += count;
    }
}

impl Platform for Machine {
    fn vibrate(&self, _: [Motors; PORTS]) {}

    fn quit(&self, status: i32) -> ! {
        panic!("the game has quit with status {status}")
    }
}

fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

/// From the console's fixed point to floats.
pub fn metres(vector: math::Vec3) -> Vec3 {
    Vec3::from(vector.to_bits().map(|bits| bits as f32)) / 65_536.0
}

/// From floats to the console's fixed point, rounded to nearest.
pub fn fixed(vector: Vec3) -> math::Vec3 {
    math::Vec3::from_bits((vector * 65_536.0).round().as_ivec3().to_array())
}
