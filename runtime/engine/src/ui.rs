//! The canvases' part in a tick and in a frame.

use greybox_hal::{log, timer};
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;
use greybox_pack::pad::{PORTS, Pad};
use greybox_pack::timeline::Change;
use greybox_pack::ui::Property;
use greybox_pack::ui::{ElementId, SCRIPT_SLOTS};
use greybox_render::Overlay;
use greybox_script::{Value, Vm};
use greybox_sim::ui::channels;
use greybox_sim::ui::{Event, Reading, Ui};

use crate::game::Game;
use crate::script::Listener;

pub struct Canvases<'a> {
    pub ui: Ui<'a>,
    overlay: Overlay<'a>,
    /// For the tween in each place of the list.
    pub on_done: [Listener; SCRIPT_SLOTS],
}

impl<'a> Canvases<'a> {
    /// `carve` takes words from the arena.
    #[inline(never)]
    pub fn new(section: &'a mut [u32], carve: &mut dyn FnMut(usize) -> &'a mut [u32]) -> Self {
        let ui = Ui::new(section);
        Self {
            overlay: Overlay::new(&ui, carve(Overlay::words(&ui))),
            ui,
            on_done: Default::default(),
        }
    }
}

impl Game<'_> {
    /// Works the canvas that has the pad, and returns what is left for the game.
    #[inline(always)]
    pub fn give_pads_to_ui(&mut self, pads: &[Pad; PORTS]) -> [Pad; PORTS] {
        let mut pads = *pads;
        if !self.canvases.ui.is_empty() {
            let started = timer::cycles();
            self.canvases.ui.take_input(&mut pads, &mut self.world.state);
            self.count_ui_since(started);
        }
        pads
    }

    /// Ends a tick.
    #[inline(always)]
    pub fn tick_ui(&mut self, vm: &mut Vm) {
        if !self.canvases.ui.is_empty() {
            let started = timer::cycles();
            let prompt = self.world.players.prompt(&self.world.objects);
            self.canvases.ui.set_prompt(prompt, |prompt| vm.name_text(prompt.text));
            self.canvases.ui.tick(&self.world.state);
            self.count_ui_since(started);
            self.deliver_ui_events(vm);
        }
    }

    #[inline(always)]
    pub fn deliver_ui_events(&mut self, vm: &mut Vm) {
        while self.canvases.ui.has_events() {
            self.deliver_ui_event(vm);
        }
    }

    #[inline(never)]
    fn deliver_ui_event(&mut self, vm: &mut Vm) {
        match self.canvases.ui.next_event() {
            Some(Event::Call { call, element, value }) => {
                let name = Value::name(self.canvases.ui.element(element).name);
                self.invoke(
                    vm,
                    call.object,
                    call.function,
                    &[name, value.map_or(Value::NIL, reading)],
                );
            }
            Some(Event::TweenEnded(place)) => {
                let mut on_done = core::mem::take(&mut self.canvases.on_done[place]);
                self.call_listener(vm, on_done, &[]);
                on_done.release(vm);
            }
            Some(Event::TextCut(id)) => self.warn(vm, id, "is cut short: raise its \"max_length\""),
            Some(Event::StateFull(id)) => self.warn(vm, id, "is not kept: the game state is full"),
            None => {}
        }
    }

    /// A timeline's. The baker has checked that the element has the property.
    #[inline(never)]
    pub fn change_element(&mut self, vm: &mut Vm, change: Change, at_once: bool) {
        let (Change { element, property, to, .. }, ui) = (change, &mut self.canvases.ui);
        let to = match property {
            Property::POSITION => [to as i16, (to >> 16) as i16, 0].map(Fixed::from),
            Property::COLOR | Property::TINT => channels(Rgb(to)),
            _ => [Fixed::from_bits(to as i32); 3],
        };
        let ticks = if at_once { 0 } else { change.ticks.into() };
        // Even a change at once takes the place of a tween that is under way.
        let place =
            ui.tween(element, property, to, ticks, bytemuck::cast(u32::from(change.easing)));
        if let Ok(Some(place)) = place {
            self.canvases.on_done[place].release(vm);
        }
        if ticks == 0 || !matches!(place, Ok(Some(_))) {
            _ = ui.set(element, property, to);
        }
    }

    #[cold]
    fn warn(&self, vm: &Vm, element: ElementId, problem: &str) {
        let name = vm.name_text(self.canvases.ui.element(element).name);
        for part in [b"warning: the element \"", name, b"\" ", problem.as_bytes(), b"\n"] {
            log::write(part);
        }
    }

    /// Adds the canvases to the frame that has just been built, and returns the cycles taken.
    #[inline(always)]
    pub fn draw_ui(&mut self, buffer_y: u16) -> u32 {
        let (Canvases { ui, overlay, .. }, world) = (&mut self.canvases, &mut self.world);
        if ui.is_empty() {
            return 0;
        }
        let started = timer::cycles();
        ui.refresh(&world.state);
        ui.place_followers(world.cameras, &mut world.objects);
        overlay.draw(ui, &mut self.renderer, buffer_y);
        timer::cycles().wrapping_sub(started)
    }

    #[inline(always)]
    fn count_ui_since(&mut self, started: u32) {
        self.stats.cycles.ui += timer::cycles().wrapping_sub(started);
    }
}

/// A whole number is an integer, so that it prints and indexes as one.
#[inline(never)]
pub fn reading(reading: Reading) -> Value {
    match reading {
        Reading::Switch(on) => Value::boolean(on),
        Reading::Number(whole) if whole.frac() == 0 => Value::integer(whole.to_num()),
        Reading::Number(number) => Value::fraction(number),
    }
}
