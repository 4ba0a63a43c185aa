//! The values of bars, sliders and toggles.

use greybox_gate::gate;
use greybox_script::Number;
use greybox_state::{State, Value};

use crate::records::{Amount, ElementId, Extent, Gauge, Point, Rect};
use crate::{Event, Reading, Ui, WrongKind, store};

impl Ui<'_> {
    pub(crate) fn gauge(&self, id: ElementId) -> Result<&Gauge, WrongKind> {
        self.lists.gauges.get(usize::from(self.element(id).gauge)).ok_or(WrongKind)
    }

    pub(crate) fn reading(&self, id: ElementId) -> Result<Reading, WrongKind> {
        let gauge = self.gauge(id)?;
        let is_toggle = gauge.is_toggle.is_on();
        Ok(if is_toggle {
            Reading::Switch(gauge.value > Amount::ZERO)
        } else {
            Reading::Number(gauge.value)
        })
    }

    /// The value is kept within the range, whose top becomes `most` if that is given.
    pub(crate) fn set_value(
        &mut self,
        id: ElementId,
        value: Amount,
        most: Option<Amount>,
    ) -> Result<(), WrongKind> {
        let most = most.unwrap_or(self.gauge(id)?.most);
        self.show_value(self.element(id).gauge.into(), value, most);
        Ok(())
    }

    /// Writes a bound element's value to the game state.
    #[inline(never)]
    pub(crate) fn store_value(&mut self, id: ElementId, state: &mut State) {
        let (Ok(gauge), Ok(reading)) = (self.gauge(id), self.reading(id)) else { return };
        if gauge.value_key.is_empty() {
            return;
        }
        let value = match reading {
            Reading::Switch(on) => Value::Bool(on),
            Reading::Number(amount) => match amount.number() {
                Number::Integer(whole) => Value::Integer(whole),
                Number::Float(x) => Value::Float(x),
            },
        };
        if store(state, &self.lists.bytes[gauge.value_key.range()], value).is_err() {
            self.raise(Event::StateFull(id));
        }
    }

    /// Bound toggles and sliders give the game state their values, where it has none yet.
    #[cold]
    pub(super) fn begin(&mut self, state: &mut State) {
        self.has_begun = true;
        for index in 0..self.lists.controls.len() {
            let id = self.lists.controls[index].element;
            let key = self.gauge(id).map(|gauge| &self.lists.bytes[gauge.value_key.range()]);
            if key.is_ok_and(|key| state.get(key) == Value::Nil) {
                self.store_value(id, state);
            }
        }
    }

    #[gate(ui, ui_gauges)]
    pub(super) fn read_gauges(&mut self, state: &State) {
        for index in 0..self.lists.gauges.len() {
            let gauge = &self.lists.gauges[index];
            if gauge.value_key.is_empty() && gauge.most_key.is_empty() {
                continue;
            }
            let bound = |key: Extent| bound_amount(&self.lists.bytes[key.range()], state);
            let value = bound(gauge.value_key).unwrap_or(gauge.value);
            let most = bound(gauge.most_key).unwrap_or(gauge.most);
            if most == Amount::MOST && gauge.most != most {
                self.raise(Event::RangeCapped(gauge.fill));
            }
            self.show_value(index, value, most);
        }
    }

    #[gate(ui, ui_gauges)]
    fn show_value(&mut self, index: usize, value: Amount, most: Amount) {
        let gauge = &mut self.lists.gauges[index];
        let most = most.max(gauge.least);
        let value = if gauge.is_toggle.is_on() {
            Amount::from_integer((value.0 >= Amount::ONE.0 / 2).into())
        } else {
            value.clamp(gauge.least, most)
        };
        if (value, most) == (gauge.value, gauge.most) {
            return;
        }
        (gauge.value, gauge.most) = (value, most);
        let (gauge, elements) = (&*gauge, &mut *self.lists.elements);
        let fill = &mut elements[gauge.fill.index()];
        fill.window = fill_window(gauge, fill.rect.size);
        let fill = fill.rect;
        if let Some(knob) = elements.get_mut(gauge.knob.index()) {
            knob.rect.corner = knob_corner(gauge, fill, knob.rect.size);
        }
        self.touch();
    }
}

/// The nearest amount to a value of the game state, if that is a number or a boolean.
#[inline(never)]
fn bound_amount(key: &[u8], state: &State) -> Option<Amount> {
    match Some(key).filter(|it| !it.is_empty()).map(|key| state.get(key))? {
        Value::Integer(whole) => Some(Amount::from_integer(whole)),
        Value::Float(x) if !greybox_float::is_nan(x) => {
            let end = if x.is_sign_negative() { Amount(-Amount::MOST.0) } else { Amount::MOST };
            Some(Amount::from_float(x).unwrap_or(end))
        }
        Value::Bool(on) => Some(Amount::from_integer(on.into())),
        _ => None,
    }
}

/// The value's share of `pixels`. Only an empty gauge has none of them, and only a full one all.
fn filled(gauge: &Gauge, pixels: i16) -> i16 {
    let above = |amount: Amount| amount.0.abs_diff(gauge.least.0);
    let (mut part, mut whole) = (above(gauge.value), above(gauge.most));
    if part == 0 || part >= whole || pixels < 2 {
        return if part == 0 { 0 } else { pixels };
    }
    while whole >= 1 << 20 {
        (part, whole) = (part >> 4, whole >> 4);
    }
    let (part, whole) = (part as u32, whole as u32);
    (((part * pixels as u32 + whole / 2) / whole) as i16).clamp(1, pixels - 1)
}

/// Where `length` starts in `room`, going the gauge's way.
fn start(gauge: &Gauge, length: i16, room: i16) -> i16 {
    if gauge.way.is_forward() { 0 } else { room - length }
}

/// The part of a fill of this size that shows.
pub fn fill_window(gauge: &Gauge, size: Point) -> Rect {
    let room = if gauge.way.is_vertical() { size.y } else { size.x };
    let length = filled(gauge, room);
    let start = start(gauge, length, room);
    if gauge.way.is_vertical() {
        Rect { corner: Point::new(0, start), size: Point::new(size.x, length) }
    } else {
        Rect { corner: Point::new(start, 0), size: Point::new(length, size.y) }
    }
}

/// A knob is centred on the end of what shows of its fill.
pub fn knob_corner(gauge: &Gauge, fill: Rect, knob: Point) -> Point {
    let Rect { corner, size } = fill_window(gauge, fill.size);
    let end = if gauge.way.is_forward() { corner + size } else { corner };
    let center = if gauge.way.is_vertical() {
        Point::new(size.x / 2, end.y)
    } else {
        Point::new(end.x, size.y / 2)
    };
    fill.corner + center - Point::new(knob.x / 2, knob.y / 2)
}
