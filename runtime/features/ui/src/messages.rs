//! What canvases tell scripts, and what timelines tell canvases.

use core::iter::successors;

use greybox_gate::gate;
use greybox_pack::math::Rgb;
use greybox_pack::{Fixed, Name};
use greybox_scene::overflow::Limit;
use greybox_script::{Result, Value, Vm};
use greybox_scripting::{Listener, ScriptHost, call_listener, invoke};

use crate::records::{Amount, Call, Change, ElementId, Property};
use crate::{Event, Reading, Ui, channels};

/// An event of a canvas, with all that delivering it needs.
pub struct Message(Content);

enum Content {
    Call { call: Call, element: Name, value: Option<Reading> },
    TweenEnded(Listener),
    Warning { element: Name, limit: Limit, problem: &'static str },
}

impl Ui<'_> {
    /// The oldest event that is waiting.
    #[inline(always)]
    pub fn next_message(&mut self) -> Option<Message> {
        if self.has_events() { self.take_message() } else { None }
    }

    #[inline(never)]
    fn take_message(&mut self) -> Option<Message> {
        if let Some(on_done) = self.take_arrival() {
            return Some(Message(Content::TweenEnded(on_done)));
        }
        Some(Message(match self.events.pop_front()? {
            Event::Call { call, element, value } => {
                Content::Call { call, element: self.element(element).name, value }
            }
            Event::TextCut(id) => Content::Warning {
                element: self.element(id).name,
                limit: Limit::TextLength,
                problem: "is cut short: raise its \"max_length\"",
            },
            Event::StateFull(id) => Content::Warning {
                element: self.element(id).name,
                limit: Limit::GameState,
                problem: "is not kept: the game state is full",
            },
            Event::RangeCapped(fill) => Content::Warning {
                element: self.named_around(fill),
                limit: Limit::GaugeRange,
                problem: "cannot have a \"max\" of over 1e12",
            },
        }))
    }

    /// The name of the widget that a part belongs to.
    fn named_around(&self, part: ElementId) -> Name {
        let line = successors(Some(part), |&id| self.element(id).parent.some());
        line.map(|id| self.element(id).name).find(|&it| it != Name::EMPTY).unwrap_or(Name::EMPTY)
    }

    /// Carries out a timeline's cue. The baker has checked that the element has the property.
    #[gate(ui, canvases)]
    pub fn apply_cue(&mut self, vm: &mut Vm, change: Change, at_once: bool) {
        let Change { element, property, to, .. } = change;
        let to = match property {
            Property::POSITION => [to as i16, (to >> 16) as i16, 0].map(Fixed::from),
            Property::COLOR | Property::TINT => channels(Rgb(to)),
            Property::VALUE => {
                Amount::from_float(f32::from_bits(to)).unwrap_or(Amount::ZERO).packed()
            }
            _ => [Fixed::from_bits(to as i32); 3],
        };
        let ticks = if at_once { 0 } else { change.ticks.into() };
        // Even a change at once takes the place of a tween that is under way.
        let tween =
            self.tween(element, property, to, ticks, bytemuck::cast(u32::from(change.easing)));
        if let Ok(Some(tween)) = tween {
            tween.on_done.release(vm);
        }
        if ticks == 0 {
            _ = self.set(element, property, to);
        }
    }
}

/// Calls the script that is to hear of it, or logs a warning.
#[inline(never)]
pub fn deliver<'a>(game: &mut impl ScriptHost<'a>, vm: &mut Vm, message: Message) {
    match message.0 {
        Content::Call { call, element, value } => {
            // With a full heap a huge value is nil, and the script's next allocation reports that.
            let value = value.and_then(|it| reading(vm, it).ok()).unwrap_or(Value::NIL);
            let arguments = [Value::name(element), value];
            invoke(game, vm, call.object, call.function, &arguments);
        }
        Content::TweenEnded(mut on_done) => {
            call_listener(game, vm, on_done, &[]);
            on_done.release(vm);
        }
        Content::Warning { element, limit, problem } => {
            game.scene().overflows.count(limit, 1);
            let name = vm.name_text(element);
            for part in [b"warning: the element \"", name, b"\" ", problem.as_bytes(), b"\n"] {
                game.scripts().console.log(part);
            }
        }
    }
}

#[inline(never)]
pub(crate) fn reading(vm: &mut Vm, reading: Reading) -> Result<Value> {
    match reading {
        Reading::Switch(on) => Ok(Value::boolean(on)),
        Reading::Number(amount) => vm.new_number(amount.number()),
    }
}
