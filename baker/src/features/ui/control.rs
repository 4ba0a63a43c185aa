//! What takes the focus, and how it looks in each state.

use glam::Vec3;
use greybox_ui::records::{Control, ControlLook, ElementId, NONE};

use super::Builder;
use super::element::color;
use super::fields::{Border, Canvas, Element, Kind, Surface};
use crate::document::Color;

const FILL: u32 = 0x303850;

impl Builder<'_, '_> {
    /// Its neighbours are found once the canvas is complete.
    pub(super) fn add_control(&mut self, canvas: &Canvas, id: ElementId, element: &Element) {
        let looks = looks(element).map(|surface| ControlLook {
            pieces: self.add_pieces(id, &surface),
            color: color(surface.color),
            text_color: color(surface.text_color),
        });
        let control = Control {
            element: id,
            enabled: element.enabled.into(),
            neighbours: [NONE; 4],
            looks,
            on_use: self.call(canvas, element.on_press.as_ref().or(element.on_change.as_ref())),
            on_focus: self.call(canvas, element.on_focus.as_ref()),
        };
        self.record(id).control = self.plan.lists.controls.len() as u16;
        self.plan.lists.controls.push(control);
        self.neighbours.push(element.neighbours.clone());
    }
}

/// Normal, focused, pressed and disabled.
fn looks(element: &Element) -> [Surface; 4] {
    let mut normal = Surface::of(element);
    if element.r#type == Kind::Button {
        normal = normal.or_filled(FILL);
    }
    let fill = normal.color.unwrap_or(Color::from_hex(FILL));
    let usual_focused = Surface {
        color: (!normal.is_patterned()).then_some(Color(fill.0.lerp(Vec3::ONE, 0.15))),
        border: Some(Border::default()),
        text_color: Some(Color::from_hex(0xffe070)),
        ..Surface::default()
    };
    let dimmed = |surface: &Surface| {
        let color = surface.color.or(surface.is_patterned().then_some(Color::WHITE));
        Surface { color: color.map(|color| Color(color.0 * 0.6)), ..Surface::default() }
    };
    let focused = element.focused.as_ref().unwrap_or(&usual_focused).over(&normal);
    let pressed = element.pressed.as_ref().unwrap_or(&dimmed(&focused)).over(&focused);
    let usual_disabled = Surface { text_color: Some(Color::from_hex(0x808080)), ..dimmed(&normal) };
    let disabled = element.disabled.as_ref().unwrap_or(&usual_disabled).over(&normal);
    [normal, focused, pressed, disabled]
}
