//! The authored elements, with what they inherit and where layout puts them.

use glam::IVec2;

use super::Area;
use super::fields::{Canvas, Element, FileOr, Font, Insets, Kind};
use crate::diagnostic::Spanned;

pub(crate) struct Tree<'t> {
    /// From the back to the front.
    pub roots: Vec<Root<'t>>,
    /// Each that some text uses, once.
    pub fonts: Vec<Spanned<Font>>,
}

pub(crate) struct Root<'t> {
    pub canvas: &'t Canvas,
    pub children: Vec<Node<'t>>,
}

pub(crate) struct Node<'t> {
    pub element: &'t Spanned<Element>,
    /// An index into the tree's fonts, if it has a text or label.
    pub font: Option<usize>,
    /// As they were written.
    pub children: Vec<Node<'t>>,
    /// From the parent's corner.
    pub area: Area,
    /// The most that its box could have grown to for its contents.
    pub limit: IVec2,
}

type Inherited<'t> = Option<&'t Spanned<FileOr<Font>>>;

impl<'t> Tree<'t> {
    pub(crate) fn new(canvases: &[&'t Canvas]) -> Self {
        let mut tree = Self { roots: Vec::new(), fonts: Vec::new() };
        for &canvas in canvases {
            let children = tree.grow(&canvas.elements, canvas.font.as_ref());
            tree.roots.push(Root { canvas, children });
        }
        tree.roots.sort_by_key(|root| (root.canvas.above_fade, root.canvas.order));
        tree
    }

    fn grow(&mut self, elements: &'t [Spanned<Element>], font: Inherited<'t>) -> Vec<Node<'t>> {
        let node = |element: &'t Spanned<Element>| {
            let font = element.font.as_ref().or(font);
            let has_text = matches!(element.r#type, Kind::Text | Kind::Button)
                || element.text.is_some()
                || element.text_key.is_some();
            Node {
                element,
                font: has_text.then(|| self.font_index(font)),
                children: self.grow(&element.children, font),
                area: Area::default(),
                limit: IVec2::ZERO,
            }
        };
        elements.iter().map(node).collect()
    }

    fn font_index(&mut self, font: Inherited) -> usize {
        let font = font.map(|it| Spanned { value: it.0.clone(), span: it.span.clone() });
        let font = font.unwrap_or_default();
        self.fonts.iter().position(|known| *known == font).unwrap_or_else(|| {
            self.fonts.push(font);
            self.fonts.len() - 1
        })
    }

    pub(crate) fn nodes(&self) -> Vec<&Node<'t>> {
        let mut nodes: Vec<_> = self.roots.iter().flat_map(|root| &root.children).collect();
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(&node.children);
            next += 1;
        }
        nodes
    }
}

impl Node<'_> {
    pub(crate) fn padding(&self) -> Insets {
        let border = self.element.border.as_ref().map_or(0, |border| border.width);
        self.element.padding.unwrap_or(match self.element.r#type {
            Kind::Button => Insets::even(8, 2),
            Kind::Toggle | Kind::Slider => Insets::even(6, 2),
            Kind::ProgressBar => Insets::even(border, border),
            _ => Insets::default(),
        })
    }

    /// The part of its box that is inside the padding.
    pub(crate) fn inside(&self) -> Area {
        Area::sized(self.area.size).inset(self.padding())
    }
}
