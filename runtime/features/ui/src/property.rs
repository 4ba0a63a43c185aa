//! What scripts, tweens and timelines read and change of an element.

use greybox_pack::math::Rgb;
use greybox_pack::{Fixed, Name};

use crate::records::{Amount, Element, ElementFlags, ElementId, FARTHEST, Point, Property};
use crate::{Ui, WrongKind};

impl Ui<'_> {
    #[inline(never)]
    pub(crate) fn get(&self, id: ElementId, property: Property) -> Result<[Fixed; 3], WrongKind> {
        let element = self.element(id);
        let first = match property {
            Property::POSITION => {
                return Ok([element.position.x, element.position.y, 0].map(Fixed::from_num));
            }
            Property::COLOR => {
                let control = self.lists.controls.get(usize::from(element.control));
                let color =
                    control.map_or(self.element(self.painted(id)).color, |it| it.looks[0].color);
                return Ok(channels(color));
            }
            Property::TINT => return Ok(channels(element.tint)),
            Property::OPACITY => Fixed::from_bits(i32::from(element.opacity) << 8),
            Property::VALUE => return Ok(self.gauge(id)?.value.packed()),
            Property::REVEAL => self.text(id)?.revealed,
            Property::VISIBLE => u8::from(element.flags.contains(ElementFlags::VISIBLE)).into(),
            _ => {
                let images = &self.lists.images[element.images.range()];
                let shown = images.iter().position(|it| it.pieces == element.pieces);
                Fixed::from_num(shown.ok_or(WrongKind)? as i16)
            }
        };
        Ok([first, Fixed::ZERO, Fixed::ZERO])
    }

    /// A value out of range counts as the nearest that is in it.
    #[inline(never)]
    pub(crate) fn set(
        &mut self,
        id: ElementId,
        property: Property,
        value: [Fixed; 3],
    ) -> Result<(), WrongKind> {
        let element = &mut self.lists.elements[id.index()];
        match property {
            Property::POSITION => {
                let position = Point::new(pixels(value[0]), pixels(value[1]));
                let old = core::mem::replace(&mut element.position, position);
                element.rect.corner = element.rect.corner - old + position;
                if old != position {
                    self.touch();
                }
            }
            Property::COLOR => match self.lists.controls.get_mut(usize::from(element.control)) {
                Some(control) => (control.looks[0].color, self.focus_is_stale) = (rgb(value), true),
                None => self.paint(self.painted(id), rgb(value)),
            },
            Property::TINT | Property::OPACITY => {
                let before = (element.tint, element.opacity);
                if property == Property::TINT {
                    element.tint = rgb(value);
                } else {
                    element.opacity =
                        (value[0].to_bits() >> 8).clamp(0, Element::OPAQUE.into()) as u16;
                }
                if before != (element.tint, element.opacity) {
                    self.touch();
                }
            }
            Property::VALUE => self.set_value(id, Amount::unpacked(value), None)?,
            Property::REVEAL => self.set_reveal(id, value[0])?,
            Property::VISIBLE => self.set_visible(id, value[0] >= Fixed::ONE / 2),
            _ => {
                let images = &self.lists.images[element.images.range()];
                let image = images.get(value[0].max(Fixed::ZERO).to_num::<usize>());
                let pieces = image.or(images.last()).ok_or(WrongKind)?.pieces;
                if core::mem::replace(&mut element.pieces, pieces) != pieces {
                    self.redraw(id);
                }
            }
        }
        Ok(())
    }

    /// The number of one of the element's images.
    pub(crate) fn find_image(&self, id: ElementId, name: Name) -> Option<usize> {
        self.lists.images[self.element(id).images.range()].iter().position(|it| it.name == name)
    }

    /// A bar's colour is that of its fill.
    fn painted(&self, id: ElementId) -> ElementId {
        self.gauge(id).map_or(id, |gauge| gauge.fill)
    }

    pub(super) fn paint(&mut self, id: ElementId, color: Rgb) {
        if core::mem::replace(&mut self.lists.elements[id.index()].color, color) != color {
            self.redraw(id);
        }
    }
}

fn pixels(number: Fixed) -> i16 {
    (((number.to_bits() >> 15) + 1) >> 1).clamp(-i32::from(FARTHEST), FARTHEST.into()) as i16
}

/// A colour as a property's value.
pub(crate) fn channels(color: Rgb) -> [Fixed; 3] {
    color.channels().map(|byte| Fixed::from_bits(i32::from(byte) * 257 + i32::from(byte >> 7)))
}

#[inline(never)]
fn rgb(channels: [Fixed; 3]) -> Rgb {
    Rgb::new(channels.map(|it| ((it.to_bits().clamp(0, 1 << 16) * 255 + 0x8000) >> 16) as u8))
}
