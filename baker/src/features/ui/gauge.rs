//! Bars, sliders and toggles: a value, and the parts that show it.

use glam::IVec2;
use greybox_ui::records::{Amount, ElementFlags, ElementId, Gauge, Way};
use greybox_ui::{fill_window, knob_corner};

use super::fields::{Border, Element, FillDirection, Insets, Kind, Surface};
use super::tree::Node;
use super::{Area, Builder};

/// Between a label and its track.
const GAP: i32 = 8;

fn is_vertical(element: &Element) -> bool {
    matches!(element.direction, FillDirection::Up | FillDirection::Down)
}

fn turned(element: &Element, along: i32, across: i32) -> IVec2 {
    if is_vertical(element) { IVec2::new(across, along) } else { IVec2::new(along, across) }
}

fn track_size(element: &Element) -> IVec2 {
    element.track_size.map(|size| size.vector()).unwrap_or(match element.r#type {
        Kind::ProgressBar => turned(element, 80, 8),
        Kind::Slider => turned(element, 80, 4),
        Kind::Toggle => IVec2::splat(10),
        _ => IVec2::ZERO,
    })
}

fn knob_size(element: &Element) -> IVec2 {
    let usual = if element.r#type == Kind::Slider { turned(element, 4, 10) } else { IVec2::ZERO };
    element.knob_size.map_or(usual, |size| size.vector())
}

/// Zero for an element without a gauge.
pub(crate) fn natural_size(element: &Element) -> IVec2 {
    track_size(element).max(knob_size(element))
}

/// The width that a toggle's or slider's track takes from its label.
pub(crate) fn beside_label(node: &Node) -> i32 {
    let is_beside =
        matches!(node.element.r#type, Kind::Toggle | Kind::Slider) && node.font.is_some();
    if is_beside { natural_size(node.element).x + GAP } else { 0 }
}

/// Through text, because 1000.1 is 1000.099976 as a float.
fn amount(number: f32) -> Amount {
    let written = number.to_string().parse().unwrap_or(f64::from(number));
    Amount((written * Amount::ONE.0 as f64).round() as i64)
}

impl Builder<'_, '_> {
    pub(super) fn add_gauge(&mut self, id: ElementId, node: &Node) {
        let element: &Element = node.element;
        let fill_area = match element.r#type {
            Kind::ProgressBar => node.inside(),
            Kind::Toggle | Kind::Slider => self.add_track(id, node),
            _ => return,
        };
        let fill = self.add_part(id, fill_area);
        self.paint(fill, &element.fill.or_filled(0x60c060));
        let (is_slider, is_toggle) =
            (element.r#type == Kind::Slider, element.r#type == Kind::Toggle);
        let knob = is_slider.then(|| self.add_part(id, Area::sized(knob_size(element))));
        knob.into_iter().for_each(|knob| self.paint(knob, &element.knob.or_filled(0xffffff)));

        let value =
            element.value.unwrap_or(if is_toggle { element.on.into() } else { element.max });
        let (least, most) = (amount(element.min), amount(element.max));
        let step = element.step.map_or(Amount((most.0 - least.0) / 10), amount);
        let gauge = Gauge {
            fill,
            knob: knob.unwrap_or(ElementId::NONE),
            way: [Way::RIGHT, Way::LEFT, Way::UP, Way::DOWN][element.direction as usize],
            is_toggle: is_toggle.into(),
            value: amount(value).min(most).max(least),
            least,
            most,
            step: if is_slider { step } else { Amount::ZERO },
            value_key: self.state_key(element.bind.as_ref()),
            most_key: self.state_key(element.bind_max.as_ref()),
        };
        let record = self.record(fill);
        record.window = fill_window(&gauge, record.rect.size);
        record.flags.insert(ElementFlags::CLIPS);
        if let Some(knob) = knob {
            let knob = &mut self.record(knob).rect;
            knob.corner = knob_corner(&gauge, fill_area.rect(), knob.size);
        }
        self.record(id).gauge = self.plan.lists.gauges.len() as u16;
        self.plan.lists.gauges.push(gauge);
    }

    /// Returns the part of it that the fill covers.
    fn add_track(&mut self, id: ElementId, node: &Node) -> Area {
        let (element, inside) = (node.element, node.inside());
        let (is_toggle, mut size) = (element.r#type == Kind::Toggle, track_size(element));
        if !is_toggle && node.font.is_none() && element.track_size.is_none() {
            let along = usize::from(is_vertical(element));
            size[along] = inside.size[along];
        }
        let with_knob = size.max(knob_size(element));
        let halves = IVec2::new(if node.font.is_some() { 2 } else { 1 }, 1);
        let area = inside.place(with_knob, halves).place(size, IVec2::ONE);

        let is_plain_box = is_toggle && element.track.image.is_none();
        let usual = Surface { border: is_plain_box.then(Border::default), ..Surface::default() };
        let surface = element.track.over(&usual).or_filled(0x101018);
        let track = self.add_part(id, area);
        self.paint(track, &surface);
        let margin = surface.border.map_or(0, |border| border.width + i32::from(is_toggle));
        area.inset(Insets::even(margin, margin))
    }
}
