//! Jumps. One reaches 32 KiB each way, so a long function has relays that pass them on.

use std::collections::BTreeMap;

use greybox_bytecode::Op;

use super::{Generator, Register, Result};
use crate::lua::tree::Bytes;

/// In words. It leaves a quarter of a jump's reach for the relays and the last piece of code.
const RELAY_SPACING: usize = 6 * 1024;

/// A place in the code that jumps can name before it is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target(usize);

struct Jump {
    position: usize,
    place: Bytes,
}

#[derive(Default)]
pub(super) struct Jumps {
    /// For each target that has been passed, its position or that of its latest relay.
    targets: Vec<Option<usize>>,
    /// The jumps to targets that lie ahead.
    waiting: BTreeMap<Target, Vec<Jump>>,
    /// Each jump with the position that it goes to.
    resolved: Vec<(Jump, usize)>,
    /// The targets that a later jump may go back to.
    behind: Vec<Target>,
    last_relays: usize,
}

impl Generator<'_> {
    pub(super) fn new_target(&mut self) -> Target {
        self.jumps.targets.push(None);
        Target(self.jumps.targets.len() - 1)
    }

    pub(super) fn land(&mut self, target: Target) {
        let (jumps, here) = (&mut self.jumps, self.code.words.len());
        jumps.targets[target.0] = Some(here);
        let waiting = jumps.waiting.remove(&target).unwrap_or_default();
        jumps.resolved.extend(waiting.into_iter().map(|jump| (jump, here)));
    }

    /// Lands a target that jumps may go back to, until the scope that it is in ends.
    pub(super) fn land_for_loop(&mut self, target: Target) {
        self.land(target);
        self.jumps.behind.push(target);
    }

    pub(super) fn scoped(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = self.jumps.behind.len();
        body(self)?;
        self.jumps.behind.truncate(outer);
        Ok(())
    }

    pub(super) fn jump(&mut self, op: Op, register: Register, target: Target) {
        let jump = Jump { position: self.code.words.len(), place: self.place.clone() };
        match self.jumps.targets[target.0] {
            Some(position) => self.jumps.resolved.push((jump, position)),
            None => self.jumps.waiting.entry(target).or_default().push(jump),
        }
        self.emit_wide(op, register, 0);
    }

    /// Call it often, between two instructions.
    pub(super) fn relay_if_due(&mut self) {
        if self.code.words.len() - self.jumps.last_relays < RELAY_SPACING {
            return;
        }
        self.jumps.last_relays = self.code.words.len();
        let ahead: Vec<_> = self.jumps.waiting.keys().copied().collect();
        let past = self.new_target();
        self.jump(Op::Jump, 0, past);
        for target in ahead {
            self.land(target);
            self.jumps.targets[target.0] = None;
            self.jump(Op::Jump, 0, target);
        }
        for target in self.jumps.behind.clone() {
            let relay = self.code.words.len();
            self.jump(Op::Jump, 0, target);
            self.jumps.targets[target.0] = Some(relay);
        }
        self.land(past);
    }

    pub(super) fn resolve_jumps(&mut self) -> Result {
        for (Jump { position, place }, to) in std::mem::take(&mut self.jumps.resolved) {
            self.place = place;
            let distance =
                i16::try_from((to as isize - position as isize - 1) * 4).map_err(|_| {
                    self.error("this jump passes too many labels", "move some code into functions")
                })?;
            self.code.words[position] |= u32::from(distance as u16) << 16;
        }
        Ok(())
    }
}
