//! Rays that go straight down onto the face that they met in the last tick, as wheels' and feet's do.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::millimetres;
use greybox_pack::math::{Direction, Vec3};

use super::Colliders;
use super::cast::Cast;
use super::query::Filter;
use crate::records::probe::{CLEARANCE, Probe};

/// Nearer than this to a face's edge, a ray may meet the next face first.
const INSET: Fixed = millimetres(10);

/// Scripts cast their rays in much the same order in each tick, so that order tells them apart.
pub(crate) struct Probes<'a> {
    pub(crate) slots: &'a mut [Probe],
    tick: u32,
    used: usize,
}

impl<'a> Probes<'a> {
    pub(crate) fn new(slots: &'a mut [Probe]) -> Self {
        Self { slots, tick: 0, used: 0 }
    }

    /// The slot for the next ray of this tick. It may be past the last.
    #[inline(always)]
    pub(crate) fn take_turn(&mut self, tick: u32) -> usize {
        let turn = if self.tick == tick { self.used } else { 0 };
        (self.tick, self.used) = (tick, turn + 1);
        turn
    }
}

impl Colliders<'_> {
    /// How far below `origin` the probe's face is, if nothing else can be in the way.
    #[inline(always)]
    pub(crate) fn fall_onto(&self, probe: &Probe, origin: Vec3, filter: &Filter) -> Option<Fixed> {
        if !probe.shape.kind.is_flat() || !filter.admits(self.get(probe.collider)) {
            return None;
        }
        let ray = Cast { origin, direction: -Direction::Y, length: CLEARANCE, radius: Fixed::ZERO };
        let (fall, _) = ray.against_face(&probe.shape, -INSET)?;
        let window = self.settings.grid.column(origin, origin.y - fall)?;
        let mut movers = self.live(filter.triggers).iter();
        self.next_near(&mut movers, &window, filter.ignore).is_none().then_some(fall)
    }
}
