//! Fills, gradients and borders as rectangles for the GPU.

use bytemuck::Zeroable;
use glam::IVec2;
use greybox_pack::Run;
use greybox_pack::math::Rgb;
use greybox_ui::records::{Element as Record, ElementId, Piece, PieceFlags};

use super::element::color;
use super::fields::{Border, Element, Gradient, Surface, Translucency};
use super::{Area, Builder};
use crate::document::Color;
use crate::fixed;
use crate::texture::TextureId;

/// In the GPU's texture-page word.
const BLEND_SHIFT: u16 = 5;

/// A piece whose texture has no place yet.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub piece: Piece,
    pub texture: Option<TextureId>,
}

pub(crate) fn plain(area: Area) -> Piece {
    Piece { rect: area.rect(), colors: [Rgb::WHITE; 4], ..Piece::zeroed() }
}

impl Surface {
    pub(super) fn of(element: &Element) -> Self {
        Self {
            color: element.color,
            gradient: element.gradient.clone(),
            image: element.image.clone(),
            border: element.border.clone(),
            blend: element.blend,
            text_color: element.text_color,
        }
    }

    pub(super) fn over(&self, under: &Self) -> Self {
        let (top, under) = (self.clone(), under.clone());
        // A colour that was a plain fill is not meant to multiply a new gradient or image.
        let is_replaced = top.is_patterned() && !under.is_patterned();
        Self {
            color: top.color.or(under.color.filter(|_| !is_replaced)),
            gradient: top.gradient.or(under.gradient),
            image: top.image.or(under.image),
            border: top.border.or(under.border),
            blend: top.blend.or(under.blend),
            text_color: top.text_color.or(under.text_color),
        }
    }

    pub(super) fn is_patterned(&self) -> bool {
        self.gradient.is_some() || self.image.is_some()
    }

    /// With a plain fill of `rgb`, unless it has a fill.
    pub(super) fn or_filled(&self, rgb: u32) -> Self {
        self.over(&Self { color: Some(Color::from_hex(rgb)), ..Self::default() })
    }
}

impl Builder<'_, '_> {
    /// Makes `surface` what the element starts with.
    pub(super) fn paint(&mut self, id: ElementId, surface: &Surface) {
        let pieces = self.add_pieces(id, surface);
        let record = self.record(id);
        (record.pieces, record.color) = (pieces, color(surface.color));
    }

    /// Adds a surface that the element can show, and gives the element room to draw it.
    pub(super) fn add_pieces(&mut self, id: ElementId, surface: &Surface) -> Run {
        let size = self.record(id).rect.size;
        let strokes = self.strokes(surface, IVec2::new(size.x.into(), size.y.into()));
        if !strokes.is_empty() {
            let words: u32 = strokes.iter().map(|stroke| stroke.piece.words()).sum();
            let packets = &mut self.record(id).packets;
            packets.length = packets.length.max(Record::HEAD_WORDS + words);
        }
        let key = strokes.iter().map(|it| (bytemuck::bytes_of(&it.piece).to_vec(), it.texture));
        *self.runs.entry(key.collect()).or_insert_with(|| {
            let (first, pieces) = (self.plan.lists.pieces.len(), &mut self.plan.lists.pieces);
            for Stroke { piece, texture } in strokes {
                self.plan.textured_pieces.extend(texture.map(|texture| (pieces.len(), texture)));
                pieces.push(piece);
            }
            fixed::run_from(first, pieces)
        })
    }

    fn strokes(&mut self, surface: &Surface, size: IVec2) -> Vec<Stroke> {
        let untextured = |piece| Stroke { piece, texture: None };
        let mut strokes = Vec::new();
        if let Some(gradient) = &surface.gradient {
            let dither = if self.context.file.scene.dither { Piece::DITHER } else { 0 };
            strokes
                .extend(bands(gradient, size).map(|it| untextured(Piece { page: dither, ..it })));
        } else if surface.color.is_some() && surface.image.is_none() {
            strokes
                .push(untextured(Piece { flags: PieceFlags::COLORED, ..plain(Area::sized(size)) }));
        }
        if let Some(image) = &surface.image {
            strokes.extend(self.picture_strokes(image, size));
        }
        let (mode, passes) = match surface.blend.unwrap_or_default() {
            Translucency::Opaque => (None, 1),
            Translucency::ThreeQuarters => (Some(0), 2),
            Translucency::Average => (Some(0), 1),
            Translucency::Add => (Some(1), 1),
            Translucency::Subtract => (Some(2), 1),
            Translucency::AddQuarter => (Some(3), 1),
        };
        for (Stroke { piece, .. }, mode) in strokes.iter_mut().zip(mode.into_iter().cycle()) {
            piece.flags.insert(PieceFlags::TRANSLUCENT);
            piece.page |= mode << BLEND_SHIFT;
        }
        strokes = strokes.repeat(passes);
        strokes
            .extend(surface.border.iter().flat_map(|border| sides(border, size)).map(untextured));
        strokes.retain(|stroke| stroke.piece.rect.size.x > 0 && stroke.piece.rect.size.y > 0);
        strokes
    }
}

fn bands(gradient: &Gradient, size: IVec2) -> impl Iterator<Item = Piece> {
    let (axis, count) = (usize::from(!gradient.horizontal), gradient.colors.len() as i32 - 1);
    (0..).zip(gradient.colors.windows(2)).map(move |(index, pair)| {
        let mut area = Area::sized(size);
        area.corner[axis] = size[axis] * index / count;
        area.size[axis] = size[axis] * (index + 1) / count - area.corner[axis];
        let corners = if gradient.horizontal { [0, 1, 0, 1] } else { [0, 0, 1, 1] };
        let colors = corners.map(|end| color(Some(pair[end])));
        Piece { flags: PieceFlags::QUAD | PieceFlags::COLORED, colors, ..plain(area) }
    })
}

fn sides(border: &Border, size: IVec2) -> [Piece; 4] {
    let IVec2 { x: across, y: down } = IVec2::splat(border.width).min((size + 1) / 2);
    let between = size.y - 2 * down;
    [
        [0, 0, size.x, down],
        [0, size.y - down, size.x, down],
        [0, down, across, between],
        [size.x - across, down, across, between],
    ]
    .map(|[x, y, width, height]| Piece {
        colors: [color(Some(border.color)); 4],
        ..plain(Area { corner: IVec2::new(x, y), size: IVec2::new(width, height) })
    })
}
