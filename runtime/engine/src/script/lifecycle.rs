//! From `Awake` to `OnDestroy`.

use core::ops::Range;

use greybox_pack::api::Callback;
use greybox_pack::object::ObjectId;
use greybox_pack::script::{Behaviour, BehaviourFlags as Flags};
use greybox_script::Vm;

use crate::game::Game;

impl Game<'_> {
    /// Catches up with the objects that the scene's start or another system has switched.
    #[inline]
    pub fn follow_switches(&mut self, vm: &mut Vm) {
        let switches = Some(self.world.objects.switches());
        if core::mem::replace(&mut self.scripts.seen_switches, switches) != switches {
            self.follow(vm, 0..self.scripts.behaviours.len());
        }
    }

    /// Runs `change`, which may only switch `root` and what is below it, and then their callbacks.
    #[inline]
    pub fn switch_family<T>(
        &mut self,
        vm: &mut Vm,
        root: ObjectId,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.world.objects.switches();
        let result = change(self);
        if self.note_switches_since(before) {
            self.follow_family(vm, root);
        }
        result
    }

    /// Spares [`Game::follow_switches`] the changes since `before`, and says if there are any.
    fn note_switches_since(&mut self, before: u32) -> bool {
        let count = self.world.objects.switches().wrapping_sub(before);
        self.scripts.seen_switches =
            self.scripts.seen_switches.map(|seen| seen.wrapping_add(count));
        count != 0
    }

    #[inline(never)]
    fn follow_family(&mut self, vm: &mut Vm, root: ObjectId) {
        // Callbacks may rearrange the family, so it is not walked while they run.
        let ranges = self.world.objects.family(root).map(|member| self.behaviours_of(member));
        self.follow(vm, ranges.fold(0..0, span));
    }

    /// Gives these behaviours whichever of `Awake`, `OnEnable` and `OnDisable` they are due.
    #[inline(never)]
    pub fn follow(&mut self, vm: &mut Vm, behaviours: Range<usize>) {
        for index in behaviours.clone() {
            if self.world.objects.is_active(self.scripts.behaviours[index].object) {
                self.wake(vm, index);
            }
        }
        for index in behaviours {
            let Behaviour { flags, object, .. } = &mut self.scripts.behaviours[index];
            let is_ready = *flags & (Flags::ENABLED | Flags::AWAKE | Flags::STOPPED)
                == Flags::ENABLED | Flags::AWAKE;
            let on = is_ready && self.world.objects.is_active(*object);
            if on != flags.contains(Flags::ON) {
                flags.toggle(Flags::ON);
                if !flags.contains(Flags::STARTED) {
                    self.scripts.unstarted = span(self.scripts.unstarted.clone(), index..index + 1);
                }
                self.call_back(
                    vm,
                    index,
                    if on { Callback::OnEnable } else { Callback::OnDisable },
                );
            }
        }
    }

    /// Runs a behaviour's file and its `Awake`, unless that has been done.
    #[inline(never)]
    pub(super) fn wake(&mut self, vm: &mut Vm, index: usize) {
        let Behaviour { flags, object, script, .. } = self.scripts.behaviours[index];
        if flags.intersects(Flags::WAKING | Flags::STOPPED) || !self.roster.is_alive(object) {
            return;
        }
        self.scripts.behaviours[index].flags |= Flags::WAKING;
        self.scripts.behaviours[index].handle = self.handle(object);
        self.run_as(vm, index, &mut |game, vm| {
            game.scripts.behaviours[index].instance = vm.instantiate(game, script)?;
            Ok(())
        });
        self.call_back(vm, index, Callback::Awake);
        self.scripts.behaviours[index].flags |= Flags::AWAKE;
    }

    pub(super) fn start_waiting(&mut self, vm: &mut Vm) {
        while !self.scripts.unstarted.is_empty() {
            core::mem::take(&mut self.scripts.unstarted).for_each(|index| self.start(vm, index));
        }
    }

    pub(super) fn start(&mut self, vm: &mut Vm, index: usize) {
        let flags = &mut self.scripts.behaviours[index].flags;
        if *flags & (Flags::ON | Flags::STARTED) == Flags::ON {
            *flags |= Flags::STARTED;
            self.call_back(vm, index, Callback::Start);
        }
    }

    pub fn reset_scripts(&mut self, object: ObjectId, template: ObjectId) {
        for (index, model) in self.behaviours_of(object).zip(self.behaviours_of(template)) {
            self.scripts.behaviours[index].flags = self.scripts.behaviours[model].flags;
        }
    }

    /// Disables an object and all that goes with it now, and destroys them when the tick ends.
    pub fn destroy(&mut self, vm: &mut Vm, object: ObjectId) {
        let before = self.world.objects.switches();
        let mut next = Some(object).filter(|_| self.roster.doom(&mut self.world.objects, object));
        self.note_switches_since(before);
        while let Some(doomed) = next {
            self.follow(vm, self.behaviours_of(doomed));
            next = self.roster.next_doomed(doomed);
        }
    }

    /// Every `OnDestroy` comes first, so that each can still read the other doomed objects.
    pub(super) fn finish_destruction(&mut self, vm: &mut Vm) {
        let mut next = self.roster.first_doomed();
        while let Some(doomed) = next {
            self.end_contacts(vm, doomed);
            self.behaviours_of(doomed)
                .for_each(|index| self.call_back(vm, index, Callback::OnDestroy));
            next = self.roster.next_doomed(doomed);
        }
        while let Some(dead) = self.roster.bury_one(&mut self.world.objects) {
            vm.release(&mut self.roster.identities[dead.index()].fields);
            for index in self.behaviours_of(dead) {
                vm.release(&mut self.scripts.behaviours[index].properties);
                self.end_instance(vm, index);
            }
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
