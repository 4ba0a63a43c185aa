//! Sizes, anchors, rows and columns.

use glam::IVec2;
use greybox_ui::records::{LARGEST, Point};

use super::fields::{Align, Flow, Insets, Justify, Kind, Layout, Length};
use super::tree::{Node, Root};
use super::{Area, Builder, gauge};
use crate::document::Region;

pub(crate) const SCREEN: IVec2 = IVec2::new(Point::SCREEN.x as i32, Point::SCREEN.y as i32);
const MOST: IVec2 = IVec2::new(LARGEST.x as i32, LARGEST.y as i32);
/// An element that starts nearer than this to the far edge is waiting to slide in.
const LEAST_ROOM: i32 = 24;

/// A size for those axes that have one.
type Given = [Option<i32>; 2];

/// The inside of a parent.
#[derive(Clone, Copy)]
struct Room {
    size: IVec2,
    /// If not, `size` is only the most that the parent can grow to, and shares of it mean nothing.
    is_settled: [bool; 2],
}

impl Room {
    fn settled(size: IVec2) -> Self {
        Self { size, is_settled: [true; 2] }
    }
}

/// A child's box, and the most that it could have grown to.
#[derive(Clone, Copy, Default)]
struct Fit {
    area: Area,
    limit: IVec2,
}

impl Builder<'_, '_> {
    pub(super) fn lay_out(&mut self, root: &mut Root) {
        // A PAL picture has 288 lines, so the 240 that are drawn are already clear of its edges.
        let usual =
            if self.context.project.settings.region == Region::Pal { [16, 4] } else { [16, 12] };
        let [across, down] = root.canvas.safe_margin.map_or(usual, |margin| margin.0);
        let screen = Area::sized(SCREEN);
        let safe = screen.inset(Insets::even(across, down));
        for child in &mut root.children {
            let inside = if child.element.safe_area { safe } else { screen };
            let fit = self.anchored(child, inside);
            self.settle(child, fit);
        }
    }

    fn settle(&mut self, node: &mut Node, fit: Fit) {
        (node.area, node.limit) = (fit.area, fit.limit);
        node.area.corner += node.element.position.vector();
        let inside = node.inside();
        let fits = match &node.element.layout {
            Some(layout) => {
                let (mut fits, _) = self.flow(&node.children, layout, Room::settled(inside.size));
                fits.iter_mut().for_each(|fit| fit.area.corner += inside.corner);
                fits
            }
            None => node.children.iter().map(|child| self.anchored(child, inside)).collect(),
        };
        for (child, fit) in node.children.iter_mut().zip(fits) {
            self.settle(child, fit);
        }
    }

    fn anchored(&mut self, node: &Node, inside: Area) -> Fit {
        let fit = self.measure(node, Room::settled(inside.size), [None; 2]);
        Fit { area: inside.place(fit.area.size, node.element.anchor.halves()), ..fit }
    }

    fn measure(&mut self, node: &Node, room: Room, forced: Given) -> Fit {
        let element = node.element;
        let given = [0, 1].map(|axis| {
            forced[axis].or(match [element.width, element.height][axis] {
                Some(Length::Pixels(pixels)) => Some(pixels),
                Some(Length::Share(share)) if room.is_settled[axis] => {
                    Some((room.size[axis] as f32 * share).round() as i32)
                }
                _ => None,
            })
        });
        let inward = (element.position.vector() * (1 - element.anchor.halves())).max(IVec2::ZERO);
        let left = room.size - inward;
        let free = IVec2::select(left.cmplt(IVec2::splat(LEAST_ROOM)), room.size, left);
        let limit = or(given, free).min(MOST);

        let padding = node.padding().total();
        let inner = (limit - padding).max(IVec2::ZERO);
        let inner = Room { size: inner, is_settled: given.map(|it| it.is_some()) };
        let contents = self.own_size(node, inner.size.x).max(self.children_size(node, inner));
        let size = or(given, (contents + padding).max(self.picture_size(element, given)));
        Fit { area: Area::sized(size.min(MOST)), limit }
    }

    /// Of its text and its gauge.
    fn own_size(&mut self, node: &Node, width: i32) -> IVec2 {
        let (track, reserved) = (gauge::natural_size(node.element), gauge::beside_label(node));
        let text = self.text_size(node, width - reserved);
        match node.element.r#type {
            Kind::Toggle | Kind::Slider => track.max(text + IVec2::new(reserved, 0)),
            _ => track.max(text),
        }
    }

    fn children_size(&mut self, node: &Node, room: Room) -> IVec2 {
        if let Some(layout) = &node.element.layout {
            return self.flow(&node.children, layout, room).1;
        }
        let staying = node.children.iter().filter(|child| child.element.follow.is_none());
        staying.fold(IVec2::ZERO, |size, child| {
            let inward = child.element.position.vector() * (1 - child.element.anchor.halves());
            size.max(self.measure(child, room, [None; 2]).area.size + inward.max(IVec2::ZERO))
        })
    }

    /// Each child's place, and the size that they need together.
    fn flow(&mut self, children: &[Node], layout: &Layout, room: Room) -> (Vec<Fit>, IVec2) {
        let along = usize::from(matches!(layout.direction, Flow::Column | Flow::ColumnReverse));
        let across = 1 - along;
        let mut fits: Vec<_> =
            children.iter().map(|it| self.measure(it, room, [None; 2])).collect();
        let length = |fits: &[Fit]| {
            fits.iter().map(|fit| fit.area.size[along] + layout.gap).sum::<i32>() - layout.gap
        };
        let (mut first, mut needed) = (0, IVec2::ZERO);
        while first < fits.len() {
            let is_full =
                |&end: &usize| layout.wrap && length(&fits[first..=end]) > room.size[along];
            let end = (first + 1..fits.len()).find(is_full).unwrap_or(fits.len());
            let (nodes, line) = (&children[first..end], &mut fits[first..end]);
            needed[along] = needed[along].max(length(line));
            let mut forced = vec![[None; 2]; line.len()];
            if room.is_settled[along] {
                let mut spare = room.size[along] - length(line);
                let mut shares: f32 = nodes.iter().map(|node| node.element.grow).sum();
                for (index, node) in nodes.iter().enumerate().filter(|it| it.1.element.grow > 0.0) {
                    let grow = node.element.grow;
                    let gain = (spare as f32 * grow / shares.max(grow)).round() as i32;
                    (spare, shares) = (spare - gain, shares - grow);
                    forced[index][along] = Some((line[index].area.size[along] + gain).max(0));
                    line[index] = self.resized(node, line[index], room, forced[index]);
                }
            }
            let thickest = line.iter().map(|fit| fit.area.size[across]).max().unwrap_or(0);
            let fills = room.is_settled[across] && !layout.wrap;
            let thickness = if fills { room.size[across] } else { thickest };
            let start = if first == 0 { 0 } else { needed[across] + layout.gap };
            for (index, node) in nodes.iter().enumerate() {
                let is_sized = [node.element.width, node.element.height][across].is_some();
                if layout.align == Align::Stretch && !is_sized {
                    forced[index][across] = Some(thickness);
                    line[index] = self.resized(node, line[index], room, forced[index]);
                }
                let halves = [0, 1, 2, 0][layout.align as usize];
                let area = &mut line[index].area;
                area.corner[across] = start + (thickness - area.size[across]) * halves / 2;
            }
            justify(line, layout, along, room.size[along], room.size[along] - length(line));
            (first, needed[across]) = (end, start + thickest);
        }
        (fits, needed)
    }

    /// Only a text is measured again, for its lines: doing so for containers would take time
    /// exponential in their depth.
    fn resized(&mut self, node: &Node, fit: Fit, room: Room, forced: Given) -> Fit {
        if node.children.is_empty() {
            return self.measure(node, room, forced);
        }
        Fit { area: Area::sized(or(forced, fit.area.size).min(MOST)), limit: or(forced, fit.limit) }
    }
}

fn justify(line: &mut [Fit], layout: &Layout, along: usize, room: i32, spare: i32) {
    let (count, mut pen) = (line.len() as i32, 0);
    for (index, Fit { area, .. }) in (0..).zip(line) {
        let start = pen
            + match layout.justify {
                Justify::Start => 0,
                Justify::Center => spare / 2,
                Justify::End => spare,
                Justify::SpaceBetween => spare.max(0) * index / (count - 1).max(1),
                Justify::SpaceAround => spare.max(0) * (2 * index + 1) / (2 * count),
                Justify::SpaceEvenly => spare.max(0) * (index + 1) / (count + 1),
            };
        let is_reversed = matches!(layout.direction, Flow::RowReverse | Flow::ColumnReverse);
        area.corner[along] = if is_reversed { room - start - area.size[along] } else { start };
        pen += area.size[along] + layout.gap;
    }
}

fn or([width, height]: Given, otherwise: IVec2) -> IVec2 {
    IVec2::new(width.unwrap_or(otherwise.x), height.unwrap_or(otherwise.y))
}
