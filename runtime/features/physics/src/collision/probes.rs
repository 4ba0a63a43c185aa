//! Rays that go straight down onto the face that they met in the last tick, as wheels' and feet's do.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{divide, millimetres, mul, product};
use greybox_pack::math::{Direction, Unit, Vec3};

use super::Colliders;
use super::query::Filter;
use crate::convex::Convex;
use crate::records::probe::Probe;

/// Nearer than this to a face's edge, a ray may meet the next face first.
const INSET: Fixed = millimetres(4);
/// Nearer than this to its plane, a ray may start behind it.
const TOUCHING: Fixed = millimetres(2);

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

impl Probe {
    /// Takes up a flat face whose normal has a Y of more than a half.
    #[inline(always)]
    pub(crate) fn set_face(&mut self, face: Convex) {
        let normal = face.axis(2);
        let Direction([x, y, z]) = if normal.0[1].is_negative() { -normal } else { normal };
        let slope = |tilt: Unit| {
            Unit::from_bits(divide(Fixed::from_bits(-tilt.to_bits() >> 14), y).to_bits() << 14)
        };
        let slopes = [slope(x), slope(z)];
        let rates = |Direction([x, y, z])| [x + product(y, slopes[0]), z + product(y, slopes[1])];
        self.rates = [rates(face.axis(0)), rates(face.axis(1)), slopes];
        self.shape = face;
    }

    /// How far below a point its face is, if the point is squarely over that and within reach.
    #[inline(always)]
    pub(crate) fn fall_from(&self, point: Vec3) -> Option<Fixed> {
        let from = point - self.shape.origin;
        // Products hold only within 8,192 m, and no face reaches 2,048.
        let is_far = |part: Fixed| part.to_bits().wrapping_add(1 << 27) as u32 >> 28;
        if !self.shape.kind.is_flat() || is_far(from.x) | is_far(from.z) != 0 {
            return None;
        }
        let part = |[x, z]: [Unit; 2]| mul(from.x, x) + mul(from.z, z);
        let is_over = self.shape.outside(part(self.rates[0]), part(self.rates[1])) <= -INSET;
        let fall = from.y - part(self.rates[2]);
        (is_over && fall > TOUCHING && fall <= self.clearance).then_some(fall)
    }
}

impl Colliders<'_> {
    /// How far below `origin` the probe's face is, if nothing else can be in the way of a ray of
    /// this `length`.
    #[inline(always)]
    pub(crate) fn fall_onto(
        &self,
        probe: &Probe,
        origin: Vec3,
        length: Fixed,
        filter: &Filter,
    ) -> Option<Fixed> {
        let fall = probe.fall_from(origin).filter(|_| filter.admits(self.get(probe.collider)))?;
        let movers = self.live(filter.triggers);
        // A lone character or vehicle has nothing that moves to look for.
        if let &[only] = movers
            && self.records[only as usize].object == filter.ignore
        {
            return Some(fall);
        }
        let window = self.settings.grid.column(origin, origin.y - fall.min(length))?;
        self.next_near(&mut movers.iter(), &window, filter.ignore).is_none().then_some(fall)
    }
}
