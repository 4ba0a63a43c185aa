//! Properties that move to a value over time.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_scene::moment::Easing;
use greybox_scripting::Listener;

use crate::records::{ElementId, Property, Tween};
use crate::{Event, Ui, WrongKind};

impl Ui<'_> {
    /// Starts a tween, in place of any of the same property, and gives its place in the list.
    /// There is none if the list is full.
    #[inline(never)]
    pub(crate) fn tween(
        &mut self,
        element: ElementId,
        property: Property,
        to: [Fixed; 3],
        ticks: u32,
        easing: Easing,
    ) -> Result<Option<usize>, WrongKind> {
        let from = self.get(element, property)?;
        let tweens = &mut *self.lists.tweens;
        let same = tweens.iter().position(|it| is_running(it, element) && it.property == property);
        let place = same.or_else(|| tweens.iter().position(|it| it.element == ElementId::NONE));
        if let Some(place) = place {
            let ticks = ticks.max(1);
            tweens[place] = Tween { element, property, easing, ticks_done: 0, ticks, from, to };
            self.may_tween = true;
        }
        Ok(place)
    }

    /// Leaves the element's properties where they are, and gives `stopped` each tween's `on_done`.
    pub(crate) fn stop_tweens(
        &mut self,
        element: ElementId,
        mut stopped: impl FnMut(&mut Listener),
    ) {
        for (place, tween) in self.lists.tweens.iter_mut().enumerate() {
            if is_running(tween, element) {
                tween.element = ElementId::NONE;
                stopped(&mut self.on_done[place]);
            }
        }
    }

    #[gate(ui, ui_tweens)]
    pub(super) fn advance_tweens(&mut self) {
        self.may_tween = false;
        for place in 0..self.lists.tweens.len() {
            let tween = &mut self.lists.tweens[place];
            if tween.element == ElementId::NONE {
                continue;
            }
            self.may_tween = true;
            // One that arrives keeps its place until that has been told.
            if tween.ticks_done == tween.ticks || self.events.is_full() {
                continue;
            }
            tween.ticks_done += 1;
            let Tween { element, property, easing, ticks_done, ticks, from, mut to, .. } = *tween;
            if ticks_done < ticks {
                let share = easing.apply(Fixed::from_bits(((ticks_done << 16) / ticks) as i32));
                for (to, from) in to.iter_mut().zip(from) {
                    *to = from.saturating_add(to.saturating_sub(from).saturating_mul(share));
                }
            } else {
                self.raise(Event::TweenEnded(place));
            }
            // Starting it proved that the element has the property.
            _ = self.set(element, property, to);
        }
    }
}

fn is_running(tween: &Tween, element: ElementId) -> bool {
    tween.element == element && tween.ticks_done < tween.ticks
}
