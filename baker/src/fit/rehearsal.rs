//! Playing a scene's first ticks on the host, with the console's own tick, to see whether its
//! scripts run out of heap. Nothing is pressed, and the game state and the card slot are empty.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::ptr;

use bytemuck::Zeroable;
use greybox_audio::records::music::Track;

use greybox_console::pad::{Motors, PORTS, Pad};
use greybox_game::api::FAST_STACK_WORDS;
use greybox_game::catalog::{Catalog, Video};
use greybox_game::pack::Pack;
use greybox_game::{Game, Platform, Session};
use greybox_pack::NameHash;
use greybox_pack::stored::Entry;
use greybox_saves::records::MOST_BYTES;
use greybox_saves::{CardPort, Mailbox, Saves, poll_driver};
use greybox_scene::overflow::{Limit, Overflows};
use greybox_script::Vm;
use greybox_scripting::Console;

use crate::document::{Content, Project, Region, TickRate};

/// Enough for `Awake`, `Start`, an `Update` and a coroutine that has waited once.
const TICKS: usize = 3;
/// The VM reads its clock after a set amount of work, which takes a console longer than this.
const CYCLES_PER_READING: u32 = 25_000;
/// A rehearsal ends after about ten seconds of a console's work.
const MOST_READINGS: u32 = 4096;

thread_local! {
    static CLOCK_READINGS: Cell<u32> = const { Cell::new(0) };
}

/// A scene, and what its scripts can ask about the rest of the game.
pub(crate) struct Rehearsal {
    pack: Vec<u32>,
    pool_count: usize,
    catalog: Catalog,
    scenes: Vec<Entry>,
    tracks: Vec<Track>,
}

/// Which of the pools' instances take part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instances {
    /// Those that scripts spawn.
    Spawned,
    All,
}

impl Rehearsal {
    /// `pack` must have been baked without errors.
    pub(crate) fn new(project: &Project, pack: &[u8], pool_count: usize) -> Self {
        let settings = &project.settings;
        let scenes = match &project.content {
            Content::Scenes(scenes) => &scenes[..],
            Content::Model(_) => &[],
        };
        let hash = |name: &str| NameHash::of(name.as_bytes());
        let tracks = settings.music.iter().map(|it| hash(&it.0.name()));
        Self {
            pack: bytemuck::pod_collect_to_vec(pack),
            pool_count,
            catalog: Catalog {
                video: if settings.region == Region::Pal { Video::PAL } else { Video::NTSC },
                tick_divider: if settings.tick_rate == TickRate::Half { 2 } else { 1 },
                ..Catalog::zeroed()
            },
            scenes: scenes
                .iter()
                .map(|it| Entry { name: hash(&it.name), ..Entry::zeroed() })
                .collect(),
            tracks: tracks.map(|name| Track { name, ..Track::zeroed() }).collect(),
        }
    }

    /// How many scripts a heap of this size stops. It counts no further than two.
    pub(crate) fn scripts_stopped(&self, heap_bytes: usize, instances: Instances) -> u32 {
        let machine = Machine::default();
        CLOCK_READINGS.set(0);
        // However it ends, what has been counted until then is the answer.
        let _ =
            panic::catch_unwind(AssertUnwindSafe(|| self.play(&machine, heap_bytes, instances)));
        machine.scripts_stopped.get()
    }

    fn play(&self, machine: &Machine, heap_bytes: usize, instances: Instances) -> Option<()> {
        let (mut pack, mut heap) = (self.pack.clone(), vec![0; heap_bytes / 4]);
        let (mut state, mut save, mut fast_stack) =
            ([0; _], [0; MOST_BYTES], [0; FAST_STACK_WORDS]);
        let (this, state, save) = (ptr::from_ref(self), &raw mut state, &raw mut save);
        // SAFETY: these outlive the session and the mailbox, which stay in this function.
        let (this, state, save) = unsafe { (&*this, &mut *state, &mut *save) };
        let mut session = Session::new(&this.catalog, &this.scenes, &this.tracks, state);
        let mailbox = Mailbox::new(save);
        let mut driver = pin!(mailbox.card_driver(machine, &this.catalog.save, 1));
        let mut poll = || poll_driver(driver.as_mut());
        let saves = Saves::new(&mailbox, machine, &mut poll);
        let mut game = Game::new(Pack::open(&mut pack)?, &mut session, saves, machine)?;
        let config = game.vm_config(&mut heap, &mut fast_stack, clock);
        // SAFETY: the regions are apart and outlive the VM, and the compiler made the program.
        let mut vm = unsafe { Vm::new(config) }.ok()?;
        for tick in 0..TICKS {
            game.tick(&mut vm, &[Pad::DISCONNECTED; PORTS]);
            for pool in (0..self.pool_count).filter(|_| tick == 0 && instances == Instances::All) {
                while let Some(root) = game.spawn(pool) {
                    game.scene.objects.set_enabled(root, true);
                }
            }
        }
        Some(())
    }
}

/// Leaves the game, wherever it is. No panic is reported.
fn end() -> ! {
    panic::resume_unwind(Box::new(()))
}

/// It counts work and not time, so that every bake gives the same answer.
fn clock() -> u32 {
    let readings = CLOCK_READINGS.replace(CLOCK_READINGS.get() + 1);
    if readings >= MOST_READINGS { end() } else { readings * CYCLES_PER_READING }
}

/// Has no log, motors or memory card.
#[derive(Default)]
struct Machine {
    scripts_stopped: Cell<u32>,
}

impl Overflows for Machine {
    fn count(&self, limit: Limit, _: u32) {
        // Each has cost a whole collection, so thousands would take long.
        if limit == Limit::LuaHeap
            && self.scripts_stopped.replace(self.scripts_stopped.get() + 1) > 0
        {
            end()
        }
    }
}

impl Console for Machine {
    fn cycles(&self) -> u32 {
        0
    }

    fn log(&self, _: &[u8]) {}

    fn count_script_error(&self) {}
}

impl CardPort for Machine {}

impl Platform for Machine {
    fn vibrate(&self, _: [Motors; PORTS]) {}

    fn quit(&self, _: i32) -> ! {
        end()
    }
}
