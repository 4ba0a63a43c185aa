//! Running a scene's scripts. Nothing here fails: a script that does is logged and stopped.

mod calls;
mod events;
mod lifecycle;
mod properties;
mod timers;
mod update;

use core::ops::Range;

use greybox_hal::{fatal, host, scratchpad, timer};
use greybox_pack::api::Field;
use greybox_pack::input::NamedAction;
use greybox_pack::object::ObjectId;
use greybox_pack::script::{Behaviour, Property, ScriptSettings, Subscriber};
use greybox_script::{Config, Handle, List, Value, Vm};

pub use self::calls::{Listener, MOST_ARGUMENTS};
use crate::game::Game;

/// Stands for the engine in [`Scripts::current`].
const NOBODY: u16 = u16::MAX;

pub struct Scripts<'a> {
    pub behaviours: &'a mut [Behaviour],
    pub actions: &'a [NamedAction],
    /// Whether scripts see the world's steps, rather than ticks, in time and input.
    pub in_fixed_update: bool,
    /// The behaviour whose code is running. It owns the timers that it starts, and takes the blame.
    current: u16,
    settings: ScriptSettings,
    subscribers: &'a [Subscriber],
    properties: &'a [Property],
    /// Holds every behaviour that is waiting for `Start`.
    unstarted: Range<usize>,
    /// The count of the objects' switches that `OnEnable` and `OnDisable` have caught up with.
    seen_switches: Option<u32>,
    timers: List<timers::Timer>,
    subscriptions: List<events::Subscription>,
    has_dropped_subscriptions: bool,
    /// The id of the newest timer or subscription.
    last_id: i32,
    /// The coroutine that called `Wait` last.
    last_waiter: Value,
}

impl<'a> Scripts<'a> {
    pub fn new(
        settings: ScriptSettings,
        behaviours: &'a mut [Behaviour],
        subscribers: &'a [Subscriber],
        properties: &'a [Property],
        actions: &'a [NamedAction],
    ) -> Self {
        Self {
            behaviours,
            actions,
            in_fixed_update: false,
            current: NOBODY,
            settings,
            subscribers,
            properties,
            unstarted: 0..0,
            seen_switches: None,
            timers: List::EMPTY,
            subscriptions: List::EMPTY,
            has_dropped_subscriptions: false,
            last_id: 0,
            last_waiter: Value::NIL,
        }
    }

    pub fn scene_name(&self) -> Value {
        self.settings.scene_name
    }

    fn next_id(&mut self) -> i32 {
        self.last_id = self.last_id % Value::MAX_INTEGER + 1;
        self.last_id
    }
}

/// The VM for a scene's program.
///
/// # Safety
/// It must be dropped with the scene whose memory `program` and `heap` are.
pub unsafe fn new_vm(settings: &ScriptSettings, program: &[u32], heap: &mut [u32]) -> Vm {
    /// A long call is no hang: its budget will end it.
    fn clock() -> u32 {
        host::heartbeat();
        timer::cycles()
    }
    // SAFETY: the renderer uses the scratchpad only while no script is running.
    let fast_stack: &mut [u32; 256] = unsafe { scratchpad::claim() };
    let config = Config {
        program,
        heap,
        fast_stack,
        cycle_budget: settings.cycle_budget,
        clock,
        direct_field: Some(Field::Position.name()),
    };
    // SAFETY: the caller keeps the memory valid, the baker has compiled the program, and no other
    // VM exists.
    unsafe { Vm::new(config) }.unwrap_or_else(|_| fatal("the scene's scripts are unusable"))
}

impl Game<'_> {
    /// An object as scripts see it.
    #[inline]
    pub fn handle(&self, object: ObjectId) -> Value {
        Value::handle(Handle::new(self.roster.handle(object)))
    }

    /// The indices of an object's behaviours.
    #[inline]
    pub fn behaviours_of(&self, object: ObjectId) -> Range<usize> {
        self.roster.identities.get(object.index()).map_or(0..0, |it| it.behaviours.range())
    }

    /// The part of a tick before the updates: the scene's awakening, `Start` and timers.
    pub fn begin_scripts(&mut self, vm: &mut Vm) {
        if !self.scripts.behaviours.is_empty() {
            self.follow_switches(vm);
            self.start_waiting(vm);
            self.run_timers(vm);
        }
    }

    /// The part of a tick after the updates: destruction and garbage collection.
    pub fn end_scripts(&mut self, vm: &mut Vm) {
        if !self.scripts.behaviours.is_empty() {
            self.finish_destruction(vm);
            self.tidy_subscriptions(vm);
            let started = timer::cycles();
            vm.collect_step(Vm::DEFAULT_COLLECTION_BUDGET);
            self.count_time_since(started);
            self.stats.cycles.garbage += vm.take_collection_cycles();
            self.stats.lua_heap_bytes = vm.heap_used();
        }
    }

    fn count_time_since(&mut self, started: u32) {
        let scripts = &mut self.stats.cycles.scripts;
        *scripts = scripts.wrapping_add(timer::cycles().wrapping_sub(started));
    }
}
