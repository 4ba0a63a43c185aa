//! Properties that move to a value over time.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_scene::moment::Easing;
use greybox_scripting::Listener;

use crate::records::{Amount, ElementId, Property, Tween};
use crate::{Ui, WrongKind};

impl Ui<'_> {
    /// Starts a tween, in place of any of the same property, whose `on_done` it keeps for the
    /// caller to replace. There is none if the list is full.
    #[inline(never)]
    pub(crate) fn tween(
        &mut self,
        element: ElementId,
        property: Property,
        to: [Fixed; 3],
        ticks: u32,
        easing: Easing,
    ) -> Result<Option<&mut Tween>, WrongKind> {
        let from = self.get(element, property)?;
        let tweens = &mut *self.lists.tweens;
        let is_same = |it: &Tween| is_running(it, element) && it.property == property;
        let same = tweens[..self.tweens_in_use].iter().position(is_same);
        let free = || tweens.iter().position(|it| it.element == ElementId::NONE);
        let Some(place) = same.or_else(free) else { return Ok(None) };
        self.tweens_in_use = self.tweens_in_use.max(place + 1);
        let (tween, ticks) = (&mut tweens[place], ticks.max(1));
        *tween = Tween { element, property, easing, ticks_done: 0, ticks, from, to, ..*tween };
        Ok(Some(tween))
    }

    /// Leaves the element's properties where they are, and gives `stopped` each tween's `on_done`.
    pub(crate) fn stop_tweens(
        &mut self,
        element: ElementId,
        mut stopped: impl FnMut(&mut Listener),
    ) {
        for tween in &mut self.lists.tweens[..self.tweens_in_use] {
            if is_running(tween, element) {
                tween.element = ElementId::NONE;
                stopped(&mut tween.on_done);
            }
        }
    }

    #[gate(ui, ui_tweens)]
    pub(super) fn advance_tweens(&mut self) {
        for place in 0..core::mem::take(&mut self.tweens_in_use) {
            let tween = &mut self.lists.tweens[place];
            if tween.element == ElementId::NONE {
                continue;
            }
            self.tweens_in_use = place + 1;
            tween.ticks_done += 1;
            let Tween { element, property, easing, ticks_done, ticks, from, mut to, .. } = *tween;
            if ticks_done < ticks {
                let share = easing.apply(Fixed::from_bits(((ticks_done << 16) / ticks) as i32));
                to = between(property, from, to, share);
            } else {
                self.first_arrived.get_or_insert(place);
            }
            // Starting it proved that the element has the property.
            _ = self.set(element, property, to);
        }
    }

    /// Frees the place of the next tween that has arrived, and gives its `on_done`.
    pub(crate) fn take_arrival(&mut self) -> Option<Listener> {
        let has_arrived = |it: &Tween| it.element != ElementId::NONE && it.ticks_done == it.ticks;
        let mut places = self.first_arrived?..self.tweens_in_use;
        self.first_arrived = places.find(|&place| has_arrived(&self.lists.tweens[place]));
        let tween = &mut self.lists.tweens[self.first_arrived?];
        tween.element = ElementId::NONE;
        Some(core::mem::take(&mut tween.on_done))
    }
}

fn between(property: Property, from: [Fixed; 3], mut to: [Fixed; 3], share: Fixed) -> [Fixed; 3] {
    if property == Property::VALUE {
        return Amount::unpacked(from).towards(Amount::unpacked(to), share).packed();
    }
    for (to, from) in to.iter_mut().zip(from) {
        *to = from + (*to - from) * share;
    }
    to
}

fn is_running(tween: &Tween, element: ElementId) -> bool {
    tween.element == element && tween.ticks_done < tween.ticks
}
