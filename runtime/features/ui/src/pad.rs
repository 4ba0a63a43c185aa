//! What the pads do to the canvas that has them, and what is left for the game.

use greybox_console::pad::{Buttons, PORTS, Pad};
use greybox_gate::gate;
use greybox_state::State;

use crate::records::{Amount, Canvas, Control, Gauge, Way};
use crate::{Event, Ui};

/// How far the left stick must lean to count as a direction, and to go on counting.
const LEAN: i32 = 72;
const STILL_LEANING: i32 = 48;
/// A tap shows the pressed look for this long.
const PRESS_TICKS: u8 = 5;

const WAYS: [(Buttons, Way); 4] = [
    (Buttons::UP, Way::UP),
    (Buttons::DOWN, Way::DOWN),
    (Buttons::LEFT, Way::LEFT),
    (Buttons::RIGHT, Way::RIGHT),
];

pub(super) struct Pads {
    /// At the last tick, with the left stick as a D-pad.
    held: [Buttons; PORTS],
    /// Held since a modal canvas had them. The game does not see them until they are let go.
    swallowed: [Buttons; PORTS],
    /// The direction that is held, and the ticks until it repeats.
    repeat: Option<(Buttons, Way, u16)>,
    press_ticks: u8,
}

impl Default for Pads {
    /// A button that is down as a scene begins belongs to the scene before.
    fn default() -> Self {
        let (held, swallowed) = ([Buttons::all(); PORTS], [Buttons::empty(); PORTS]);
        Self { held, swallowed, repeat: None, press_ticks: 0 }
    }
}

impl Pads {
    pub(crate) fn is_pressing(&self) -> bool {
        self.press_ticks > 0
    }

    pub(crate) fn end_press(&mut self) {
        self.press_ticks = 0;
    }

    /// What is held means nothing to a canvas that has just got the pad.
    pub(crate) fn let_go(&mut self) {
        (self.repeat, self.press_ticks) = (None, 0);
    }
}

impl Ui<'_> {
    /// Begins a tick: operates the canvas that has the pad, and removes from `pads` what the game
    /// must not see. It comes before scripts, so the press that opens a menu does not also act in
    /// it.
    #[inline(never)]
    pub fn take_input(&mut self, pads: &mut [Pad; PORTS], state: &mut State) {
        if !self.has_begun {
            self.begin(state);
        }
        if self.focus_is_stale {
            self.refresh_now(state);
        }
        let (ports, is_modal) = (self.active_canvas().map_or(0, |it| it.ports), self.is_modal());
        let (mut held, mut pressed) = (Buttons::empty(), Buttons::empty());
        for (port, pad) in pads.iter_mut().enumerate() {
            let before = self.pads.held[port];
            let now = pad.buttons | leaning(pad, before);
            self.pads.held[port] = now;
            if ports & 1 << port != 0 {
                (held, pressed) = (held | now, pressed | (now - before));
            }
            let swallowed = &mut self.pads.swallowed[port];
            if is_modal {
                (*swallowed, *pad) = (pad.buttons, Pad { kind: pad.kind, ..Pad::DISCONNECTED });
            } else {
                *swallowed &= pad.buttons;
                pad.buttons -= *swallowed;
            }
        }
        if !held.is_empty() || self.pads.is_pressing() || self.pads.repeat.is_some() {
            self.work_canvas(held, pressed, state);
        }
    }

    #[inline(never)]
    fn work_canvas(&mut self, held: Buttons, mut pressed: Buttons, state: &mut State) {
        let Some(&canvas) = self.active_canvas() else { return };
        if self.pads.press_ticks > u8::from(held.intersects(canvas.confirm)) {
            self.pads.press_ticks -= 1;
            self.focus_is_stale |= !self.pads.is_pressing();
        }
        if let Some(way) = self.direction(&canvas, held, pressed) {
            self.push(way, state);
        }
        if pressed.intersects(canvas.confirm)
            && (self.finish_typing(canvas.root) || self.press(state))
        {
            pressed -= canvas.confirm;
        }
        let shortcuts = &self.lists.shortcuts[canvas.shortcuts.range()];
        if let Some(shortcut) = shortcuts.iter().find(|it| it.buttons.intersects(pressed)) {
            let element = self.focus().unwrap_or(canvas.root);
            self.raise(Event::Call { call: shortcut.call, element, value: None });
        }
    }

    /// The direction that was pressed in this tick, or is due to repeat.
    fn direction(&mut self, canvas: &Canvas, held: Buttons, pressed: Buttons) -> Option<Way> {
        let fresh = WAYS.into_iter().find(|it| pressed.contains(it.0));
        let (repeat, fires) = match (fresh, self.pads.repeat.filter(|it| held.contains(it.0))) {
            (Some((button, way)), _) => (Some((button, way, canvas.repeat_delay)), true),
            (None, Some((button, way, ..=1))) => {
                (Some((button, way, canvas.repeat_interval)), true)
            }
            (None, old) => (old.map(|(button, way, ticks)| (button, way, ticks - 1)), false),
        };
        self.pads.repeat = repeat;
        repeat.filter(|_| fires).map(|it| it.1)
    }

    fn focused_gauge(&self) -> Option<&Gauge> {
        self.gauge(self.focus()?).ok()
    }

    /// A slider keeps the directions along it.
    fn push(&mut self, way: Way, state: &mut State) {
        match self.focused_gauge() {
            Some(slider)
                if slider.step > Amount::ZERO && slider.way.is_vertical() == way.is_vertical() =>
            {
                self.change(stepped(slider, slider.way == way), state);
            }
            _ if self.lists.controls.is_empty() => {}
            _ => self.move_focus(way),
        }
    }

    /// False if the focused control has no use for a press.
    fn press(&mut self, state: &mut State) -> bool {
        let Some(&Control { on_use: call, element, .. }) = self.focused_control() else {
            return false;
        };
        match self.focused_gauge() {
            Some(toggle) if toggle.is_toggle.is_on() => {
                self.change(Amount(Amount::ONE.0 - toggle.value.0), state)
            }
            Some(_) => return false,
            None => _ = self.raise(Event::Call { call, element, value: None }),
        }
        (self.pads.press_ticks, self.focus_is_stale) = (PRESS_TICKS, true);
        true
    }

    #[gate(ui, ui_gauges)]
    fn change(&mut self, value: Amount, state: &mut State) {
        let Some(&Control { on_use: call, element, .. }) = self.focused_control() else { return };
        let before = self.reading(element);
        if self.set_value(element, value, None).is_ok() && self.reading(element) != before {
            self.store_value(element, state);
            self.raise(Event::Call { call, element, value: self.reading(element).ok() });
        }
    }
}

/// Three steps of 0.333 must come to the end, so less than half a step from an end is the end.
fn stepped(slider: &Gauge, is_rising: bool) -> Amount {
    let Gauge { value: Amount(value), least, most, step: Amount(step), .. } = *slider;
    let (value, end) = if is_rising { (value + step, most) } else { (value - step, least) };
    if (value - end.0).abs() < step / 2 { end } else { Amount(value) }
}

/// The direction in which the left stick leans most, as a button.
fn leaning(pad: &Pad, before: Buttons) -> Buttons {
    let (x, y) = (i32::from(pad.left_stick.x), i32::from(pad.left_stick.y));
    if x.abs().max(y.abs()) < STILL_LEANING {
        return Buttons::empty();
    }
    let across = if x < 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let down = if y < 0 { Buttons::UP } else { Buttons::DOWN };
    let mut leans = [(down, y.abs()), (across, x.abs())];
    if x.abs() > y.abs() {
        leans.swap(0, 1);
    }
    let kept =
        leans.into_iter().find(|&(button, lean)| before.contains(button) && lean >= STILL_LEANING);
    kept.or(Some(leans[0]).filter(|it| it.1 >= LEAN)).map_or(Buttons::empty(), |it| it.0)
}
