//! Lua behaviours on objects, and what every feature's Lua tables are built from.
//!
//! Nothing here fails: a script that does is logged and stopped. A function that runs a script
//! takes the whole game, as a [`ScriptHost`], since the script may call into any feature.

#![no_std]
#![cfg_attr(target_os = "psx", feature(optimize_attribute))]
#![deny(unsafe_code)]

pub mod arguments;
mod calls;
mod events;
pub mod fields;
mod lifecycle;
pub mod lua;
pub mod objects;
mod properties;
pub mod records;
pub mod sleep;
mod timers;
mod update;
pub mod vectors;

use core::ops::Range;

use greybox_pack::sections::InPlace;
use greybox_scene::Scene;
use greybox_script::{Host, List, Value};

pub(crate) use crate::calls::MOST_ARGUMENTS;
pub use crate::calls::{Listener, call_listener, invoke, notify, notify_leaving, run_listener};
pub(crate) use crate::lifecycle::switch_family;
pub use crate::lifecycle::{
    begin_tick, bury_doomed, destroy, end_tick, follow_switches, notify_destroyed,
};
use crate::records::{
    Behaviour, NamedAction, Property, ScriptSettings, ScriptingSections, Subscriber,
};
pub use crate::update::{fixed_update, late_update, update};

/// The value of [`Scripts::current`] while no script is running.
const NOBODY: u16 = u16::MAX;

/// What scripts need of the machine.
pub trait Console {
    /// A cycle counter that wraps.
    fn cycles(&self) -> u32;

    /// Adds to the log, with no line end of its own.
    fn log(&self, bytes: &[u8]);

    /// Tells the harness that a script has been stopped.
    fn count_script_error(&self);
}

/// The game, as the code that runs scripts sees it.
pub trait ScriptHost<'a>: Host + Sized {
    /// Its scripts and its scene.
    fn parts(&mut self) -> (&mut Scripts<'a>, &mut Scene<'a>);

    /// The first of [`Self::parts`].
    #[inline(always)]
    fn scripts(&mut self) -> &mut Scripts<'a> {
        self.parts().0
    }

    /// The second of [`Self::parts`].
    #[inline(always)]
    fn scene(&mut self) -> &mut Scene<'a> {
        self.parts().1
    }
}

/// What scripts have cost since the counters were last taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// In scripts, with all that they call.
    pub cycles: u32,
    /// The part of `cycles` that went on collecting garbage.
    pub garbage_cycles: u32,
    /// At the end of the latest tick, garbage included.
    pub heap_bytes: u32,
}

/// A scene's scripts, apart from the VM.
pub struct Scripts<'a> {
    /// The sizes that the VM is made with, and the scene's name.
    pub settings: ScriptSettings,
    /// What the VM runs.
    /// The compiled scripts.
    pub program: &'a [u32],
    /// Whoever reports them sets them to zero.
    pub counters: Counters,
    /// For the log and the clock.
    pub console: &'a dyn Console,
    behaviours: &'a mut [Behaviour],
    actions: &'a [NamedAction],
    /// Whether scripts see the world's steps, rather than ticks, in time and input.
    in_fixed_update: bool,
    /// The behaviour whose code is running. It owns the timers that it starts, and takes the blame.
    current: u16,
    subscribers: &'a [Subscriber],
    properties: &'a [Property],
    /// Holds every behaviour that is waiting for `Start`.
    unstarted: Range<usize>,
    /// The count of the objects' switches that `OnEnable` and `OnDisable` have caught up with.
    seen_switches: Option<u32>,
    timers: List<timers::Timer>,
    /// Whether an object has fallen asleep or woken since the timers were last held.
    has_sleep_changed: bool,
    subscriptions: List<events::Subscription>,
    has_dropped_subscriptions: bool,
    /// The id of the newest timer or subscription.
    last_id: i32,
    /// The coroutine that called `Wait` last.
    last_waiter: Value,
}

impl<'a> Scripts<'a> {
    /// `None` if the sections lack their settings.
    pub fn new(sections: ScriptingSections<InPlace<'a>>, console: &'a dyn Console) -> Option<Self> {
        Some(Self {
            settings: *sections.script_settings.first()?,
            program: sections.program,
            counters: Counters::default(),
            console,
            behaviours: sections.behaviours,
            actions: sections.actions,
            in_fixed_update: false,
            current: NOBODY,
            subscribers: sections.subscribers,
            properties: sections.properties,
            unstarted: 0..0,
            seen_switches: None,
            timers: List::EMPTY,
            has_sleep_changed: false,
            subscriptions: List::EMPTY,
            has_dropped_subscriptions: false,
            last_id: 0,
            last_waiter: Value::NIL,
        })
    }

    /// Whether no object has a script.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.behaviours.is_empty()
    }

    /// For the console's shortcuts: the behaviours, those that update, and the one that is running.
    pub fn directory(&mut self) -> (&[Behaviour], &[Subscriber], &mut u16) {
        (self.behaviours, self.subscribers, &mut self.current)
    }

    /// Whether any script runs in every tick.
    pub fn has_updates(&self) -> bool {
        !self.subscribers.is_empty()
    }

    fn next_id(&mut self) -> i32 {
        self.last_id = self.last_id % Value::MAX_SMALL_INTEGER + 1;
        self.last_id
    }

    fn count_time_since(&mut self, started: u32) {
        let spent = self.console.cycles().wrapping_sub(started);
        self.counters.cycles = self.counters.cycles.wrapping_add(spent);
    }
}
