//! From an authored element to the records that draw it.

use bytemuck::Zeroable;
use greybox_bytecode::Name;
use greybox_pack::math::Rgb;
use greybox_ui::records::{
    Condition, Element, ElementFlags, ElementId, Follower, NONE, NamedImage,
};

use super::fields::{Canvas, Follow, Kind, Surface};
use super::tree::Node;
use super::{Area, Builder, point};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Color;
use crate::fixed;

/// White if there is none.
pub(crate) fn color(color: Option<Color>) -> Rgb {
    color.map_or(Rgb::WHITE, |color| fixed::color(color.0))
}

impl Builder<'_, '_> {
    pub(super) fn record(&mut self, id: ElementId) -> &mut Element {
        &mut self.plan.lists.elements[id.index()]
    }

    /// An element that draws nothing yet. It must come straight after what else `parent` holds.
    pub(super) fn add_record(&mut self, parent: ElementId, area: Area, visible: bool) -> ElementId {
        let elements = &mut self.plan.lists.elements;
        let id = ElementId(elements.len() as u16);
        let in_shown =
            elements.get(parent.index()).is_none_or(|it| it.flags.contains(ElementFlags::SHOWN));
        let mut flags = ElementFlags::empty();
        flags.set(ElementFlags::VISIBLE, visible);
        flags.set(ElementFlags::SHOWN, visible && in_shown);
        elements.push(Element {
            flags,
            parent,
            end: ElementId(id.0 + 1),
            name: Name::EMPTY,
            text: NONE,
            gauge: NONE,
            control: NONE,
            opacity: Element::OPAQUE,
            rect: area.rect(),
            window: Area::sized(area.size).rect(),
            color: Rgb::WHITE,
            tint: Rgb::WHITE,
            version: 1,
            ..Element::zeroed()
        });
        id
    }

    /// A part of a widget.
    pub(super) fn add_part(&mut self, widget: ElementId, area: Area) -> ElementId {
        self.add_record(widget, area, true)
    }

    /// Adds what is inside `parent`, in drawing order.
    pub(super) fn add_children(&mut self, canvas: &Canvas, parent: ElementId, children: &[Node]) {
        let mut children: Vec<_> = children.iter().collect();
        children.sort_by_key(|child| child.element.order);
        children.into_iter().for_each(|child| self.add_element(canvas, parent, child));
        self.record(parent).end = ElementId(self.plan.lists.elements.len() as u16);
    }

    fn add_element(&mut self, canvas: &Canvas, parent: ElementId, node: &Node) {
        let element = node.element;
        let id = self.add_record(parent, node.area, element.visible);
        let record = self.record(id);
        record.position = point(element.position.vector());
        record.pivot = point(node.area.size * element.anchor.halves() / 2);
        record.tint = color(Some(element.tint));
        record.opacity = (element.opacity * f32::from(Element::OPAQUE)).round() as u16;
        record.flags.set(ElementFlags::CLIPS, element.clip);
        self.name_element(canvas, id, element);
        self.add_condition(id, element.visible_if.as_ref());
        element.follow.iter().for_each(|follow| self.add_follower(id, follow));

        match element.r#type {
            Kind::Panel | Kind::Image => self.add_images(id, node),
            Kind::ProgressBar => self.paint(id, &Surface::of(element).or_filled(0x202028)),
            Kind::Button | Kind::Toggle | Kind::Slider => self.add_control(canvas, id, element),
            Kind::Text => {}
        }
        self.add_gauge(id, node);
        self.add_text(canvas, node, id);
        self.add_children(canvas, id, &node.children);
    }

    fn add_images(&mut self, id: ElementId, node: &Node) {
        let (element, first) = (node.element, self.plan.lists.images.len());
        let named = element.images.0.iter().map(|(name, image)| (name.as_str(), image));
        let images: Vec<_> = element.image.iter().map(|it| ("default", it)).chain(named).collect();
        let surface = |image| Surface { image, ..Surface::of(element) };
        self.paint(id, &surface(images.first().map(|it| it.1.clone())));
        for (name, image) in images {
            let pieces = self.add_pieces(id, &surface(Some(image.clone())));
            let name = self.names.intern(name);
            self.plan.lists.images.push(NamedImage { name, padding: 0, pieces });
        }
        self.record(id).images = fixed::run_from(first, &self.plan.lists.images);
    }

    pub(super) fn add_condition(
        &mut self,
        element: ElementId,
        condition: Option<&Spanned<String>>,
    ) {
        let Some(condition) = condition else { return };
        let negated = condition.strip_prefix('!');
        let key = Spanned {
            value: negated.unwrap_or(condition).to_owned(),
            span: condition.span.clone(),
        };
        let key = self.state_key(Some(&key));
        self.plan.lists.conditions.push(Condition {
            element,
            negated: negated.is_some().into(),
            key,
        });
    }

    pub(super) fn state_key(
        &mut self,
        key: Option<&Spanned<String>>,
    ) -> greybox_ui::records::Extent {
        if let Some(key) = key.filter(|key| key.is_empty() || key.len() > 255) {
            let problem = Diagnostic::error("the length of the key is out of range");
            self.report(
                problem.at(&key.span).cure("name a key of the game state, of 1 to 255 bytes"),
            );
        }
        self.add_bytes(key.map_or("", |key| key.as_str()))
    }

    fn add_follower(&mut self, id: ElementId, follow: &Follow) {
        let found = self.context.hierarchy.find(&follow.object, "object", |_| true);
        let Some(target) = self.diagnostics.take(found) else { return };
        let home = self.record(id).rect.corner - self.record(id).position;
        self.plan.lists.followers.push(Follower {
            element: id,
            object: target.id,
            offset: fixed::vector(follow.offset),
            range: fixed::number(follow.range),
            home,
        });
    }
}
