//! From `Awake` to `OnDestroy`.

use core::ops::Range;

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_script::Vm;

use crate::arguments::ObjectArguments;
use crate::calls::{call_back, run_as};
use crate::fields::own_fields;
use crate::objects::Callback;
use crate::records::{Behaviour, BehaviourFlags as Flags};
use crate::timers::run_timers;
use crate::{ScriptHost, Scripts, sleep};

/// The part of a tick before the updates: the scene's awakening, `Start` and timers.
#[inline]
pub fn begin_tick<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    if !game.scripts().is_empty() {
        wake_and_start(game, vm);
    }
}

#[gate(scripting, behaviours)]
fn wake_and_start<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    follow_switches(game, vm);
    while !game.scripts().unstarted.is_empty() {
        core::mem::take(&mut game.scripts().unstarted).for_each(|index| start(game, vm, index));
    }
    run_timers(game, vm);
}

/// Ends a tick with a step of garbage collection.
#[inline]
pub fn end_tick(scripts: &mut Scripts, vm: &mut Vm) {
    if !scripts.is_empty() {
        collect_garbage(scripts, vm);
    }
}

#[gate(scripting, behaviours)]
fn collect_garbage(scripts: &mut Scripts, vm: &mut Vm) {
    scripts.tidy_subscriptions(vm);
    let started = scripts.console.cycles();
    vm.collect_step(Vm::DEFAULT_COLLECTION_BUDGET);
    scripts.count_time_since(started);
    scripts.counters.garbage_cycles += vm.take_collection_cycles();
    scripts.counters.heap_bytes = vm.heap_used();
}

/// Runs `Awake`, `OnEnable` and `OnDisable` for the objects that the scene's start or another
/// feature has enabled or disabled.
#[inline]
pub fn follow_switches<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm) {
    let (scripts, scene) = game.parts();
    let (switches, all) = (Some(scene.objects.switches()), 0..scripts.behaviours.len());
    if core::mem::replace(&mut scripts.seen_switches, switches) != switches {
        follow(game, vm, all);
    }
}

/// Runs `change`, which may only switch `root` and what is below it, and then their callbacks.
#[inline]
pub(crate) fn switch_family<'a, T>(
    game: &mut impl ScriptHost<'a>,
    vm: &mut Vm,
    root: ObjectId,
    change: impl FnOnce(&mut Scene) -> T,
) -> T {
    let (scripts, scene) = game.parts();
    let before = scene.objects.switches();
    let result = change(scene);
    if scripts.note_switches_since(scene, before) {
        follow_family(game, vm, root);
    }
    result
}

#[inline(never)]
pub(crate) fn follow_family<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, root: ObjectId) {
    // Callbacks may rearrange the family, so it is not walked while they run.
    let Scene { objects, roster, .. } = game.scene();
    let all = objects.family(root).map(|member| roster.behaviours_of(member)).fold(0..0, span);
    follow(game, vm, all);
}

/// Gives these behaviours whichever of `Awake`, `OnEnable`, `OnDisable`, `OnSleep` and `OnWake`
/// they are due.
#[inline]
pub(crate) fn follow<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, behaviours: Range<usize>) {
    if !behaviours.is_empty() {
        follow_each(game, vm, behaviours);
    }
}

#[gate(scripting, behaviours)]
fn follow_each<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, behaviours: Range<usize>) {
    for index in behaviours.clone() {
        let (scripts, scene) = game.parts();
        if scene.objects.is_active(scripts.behaviours[index].object) {
            wake(game, vm, index);
        }
    }
    for index in behaviours {
        let (scripts, scene) = game.parts();
        let Behaviour { flags, object, .. } = &mut scripts.behaviours[index];
        let is_ready = *flags & (Flags::ENABLED | Flags::AWAKE | Flags::STOPPED)
            == Flags::ENABLED | Flags::AWAKE;
        let on = is_ready && scene.objects.is_active(*object);
        if on != flags.contains(Flags::ON) {
            flags.toggle(Flags::ON);
            if !flags.contains(Flags::STARTED) {
                scripts.unstarted = span(scripts.unstarted.clone(), index..index + 1);
            }
            call_back(game, vm, index, if on { Callback::OnEnable } else { Callback::OnDisable });
        }
        if !game.scene().sleep.sleepers.is_empty() {
            sleep::tell(game, vm, index);
        }
    }
}

/// Runs a behaviour's file and its `Awake`, unless that has been done.
#[inline(never)]
pub(crate) fn wake<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, index: usize) {
    let (scripts, scene) = game.parts();
    let behaviour = &mut scripts.behaviours[index];
    let Behaviour { flags, object, script, .. } = *behaviour;
    if flags.intersects(Flags::WAKING | Flags::STOPPED) || !scene.roster.is_alive(object) {
        return;
    }
    behaviour.flags |= Flags::WAKING;
    behaviour.handle = scene.handle(object);
    run_as(game, vm, index, &mut |game, vm| {
        game.scripts().behaviours[index].instance = vm.instantiate(game, script)?;
        Ok(())
    });
    call_back(game, vm, index, Callback::Awake);
    game.scripts().behaviours[index].flags |= Flags::AWAKE;
}

pub(crate) fn start<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, index: usize) {
    let flags = &mut game.scripts().behaviours[index].flags;
    if *flags & (Flags::ON | Flags::STARTED) == Flags::ON {
        *flags |= Flags::STARTED;
        call_back(game, vm, index, Callback::Start);
    }
}

/// Disables an object and its descendants now, and marks them as doomed: they are destroyed when
/// the tick ends.
#[inline(never)]
pub fn destroy<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, object: ObjectId) {
    let (scripts, scene) = game.parts();
    let before = scene.objects.switches();
    let mut next = Some(object).filter(|_| scene.roster.doom(&mut scene.objects, object));
    scripts.note_switches_since(scene, before);
    while let Some(doomed) = next {
        let own = game.scene().roster.behaviours_of(doomed);
        follow(game, vm, own);
        next = game.scene().roster.next_doomed(doomed);
    }
}

/// Runs a doomed object's `OnDestroy`.
pub fn notify_destroyed<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, doomed: ObjectId) {
    for index in game.scene().roster.behaviours_of(doomed) {
        call_back(game, vm, index, Callback::OnDestroy);
    }
}

/// Destroys the doomed objects, and releases all that their scripts held.
pub fn bury_doomed(scripts: &mut Scripts, scene: &mut Scene, vm: &mut Vm) {
    while let Some(dead) = scene.roster.bury_one(&mut scene.objects) {
        vm.release(own_fields(&mut scene.roster.identities[dead.index()]));
        for index in scene.roster.behaviours_of(dead) {
            vm.release(&mut scripts.behaviours[index].properties);
            scripts.end_instance(vm, index);
        }
    }
}

impl Scripts<'_> {
    /// Has [`follow_switches`] skip the changes since `before`, and says if there are any.
    fn note_switches_since(&mut self, scene: &Scene, before: u32) -> bool {
        let count = scene.objects.switches().wrapping_sub(before);
        self.seen_switches = self.seen_switches.map(|seen| seen.wrapping_add(count));
        count != 0
    }

    /// Switches the scripts of an object that is being spawned as its prefab's template has them.
    pub fn reset(&mut self, scene: &Scene, object: ObjectId, template: ObjectId) {
        for (own, fresh) in
            scene.roster.behaviours_of(object).zip(scene.roster.behaviours_of(template))
        {
            self.behaviours[own].flags = self.behaviours[fresh].flags;
        }
    }
}

/// The smallest range that holds both.
fn span(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
