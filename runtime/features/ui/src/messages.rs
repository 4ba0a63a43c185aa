//! What canvases tell scripts, and what timelines tell canvases.

use greybox_gate::gate;
use greybox_pack::math::Rgb;
use greybox_pack::{Fixed, Name};
use greybox_scene::overflow::Limit;
use greybox_script::{Value, Vm};
use greybox_scripting::{Listener, ScriptHost, call_listener, invoke};

use crate::records::{Call, Change, Property};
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
        }))
    }

    /// Carries out a timeline's cue. The baker has checked that the element has the property.
    #[gate(ui, canvases)]
    pub fn apply_cue(&mut self, vm: &mut Vm, change: Change, at_once: bool) {
        let Change { element, property, to, .. } = change;
        let to = match property {
            Property::POSITION => [to as i16, (to >> 16) as i16, 0].map(Fixed::from),
            Property::COLOR | Property::TINT => channels(Rgb(to)),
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
            let arguments = [Value::name(element), value.map_or(Value::NIL, reading)];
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

/// A whole number is an integer, so that it prints and indexes as one.
#[inline(never)]
pub(crate) fn reading(reading: Reading) -> Value {
    match reading {
        Reading::Switch(on) => Value::boolean(on),
        Reading::Number(whole) if whole.frac() == 0 => Value::integer(whole.to_num()),
        Reading::Number(number) => Value::fraction(number),
    }
}
