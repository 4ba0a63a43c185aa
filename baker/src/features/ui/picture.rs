//! Images as textured rectangles: resized to their box, or sliced and repeated.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;
use greybox_ui::records::{Piece, PieceFlags};
use image::{Rgba, RgbaImage, imageops};

use super::fields::{Element, FileOr, Picture};
use super::layout::SCREEN;
use super::surface::{Stroke, plain};
use super::{Area, Builder, sprite_size};
use crate::diagnostic::{Diagnostic, Span, Spanned};
use crate::document::TextureBits;
use crate::import;
use crate::texture::{Request, TextureId, Transparency, resized};

const PAGE: i32 = 256;
const MOST_REPEATS: usize = 1200;
const MOST_DECODED_BYTES: usize = 64 << 20;

pub(crate) type Source = Spanned<FileOr<Picture>>;

#[derive(Default)]
pub(crate) struct Pictures {
    /// What each picture has become at each size.
    strokes: HashMap<IVec2, Vec<(Picture, Vec<Stroke>)>>,
    /// The latest images, since many elements may show regions of one.
    decoded: HashMap<blake3::Hash, RgbaImage>,
}

impl Pictures {
    fn region(&mut self, file: &import::Picture, region: Area) -> Result<RgbaImage, Diagnostic> {
        if !self.decoded.contains_key(&file.digest) {
            if self.decoded.values().map(|it| it.len()).sum::<usize>() > MOST_DECODED_BYTES {
                self.decoded.clear();
            }
            self.decoded.insert(file.digest, file.pixels()?);
        }
        Ok(crop(&self.decoded[&file.digest], region))
    }
}

/// A stretch of the box along one axis, and the texels that fill it.
#[derive(Clone, Copy)]
struct Band {
    start: i32,
    length: i32,
    first_texel: i32,
    texels: i32,
}

impl Band {
    /// Whether it is unfit for the width of a sprite. See [`sprite_size`].
    fn is_odd(self) -> bool {
        (self.first_texel | self.texels) & 1 != 0
    }
}

impl Builder<'_, '_> {
    /// The size that an element's picture asks for. It keeps its shape, and fits the screen.
    pub(super) fn picture_size(&mut self, element: &Element, given: [Option<i32>; 2]) -> IVec2 {
        let source = element.image.as_ref().or(element.images.0.first().map(|it| &it.1));
        let Some((source, (_, region))) = source.and_then(|it| Some((it, self.open(it)?))) else {
            return IVec2::ZERO;
        };
        if let Some(slice) = source.slice {
            return slice.total();
        }
        let size = region.size.as_vec2();
        let factor = match given {
            _ if source.repeat => 1.0,
            [Some(width), _] => width as f32 / size.x,
            [_, Some(height)] => height as f32 / size.y,
            _ => (SCREEN.as_vec2() / size).min_element().min(1.0),
        };
        (size * factor).round().as_ivec2().max(IVec2::ONE)
    }

    fn open(&mut self, source: &Source) -> Option<(Arc<import::Picture>, Area)> {
        let file = self.importer.picture(&source.file.0, self.diagnostics)?;
        let whole = file.size.as_ivec2();
        let [x, y, width, height] = source.region.map_or([0, 0, whole.x, whole.y], |it| it.0);
        if width == 0 || height == 0 || x + width > whole.x || y + height > whole.y {
            let cure = format!("give left, top, width and height within {}x{}", whole.x, whole.y);
            let problem =
                Diagnostic::error(format!("the \"region\" of \"{}\" is out of range", file.name));
            self.report(problem.at(&source.span).cure(cure));
            return None;
        }
        Some((file, Area { corner: IVec2::new(x, y), size: IVec2::new(width, height) }))
    }

    pub(super) fn picture_strokes(&mut self, source: &Source, size: IVec2) -> Vec<Stroke> {
        let mut of_size = self.pictures.strokes.get(&size).into_iter().flatten();
        if let Some((_, strokes)) = of_size.find(|it| it.0 == source.0) {
            return strokes.clone();
        }
        let Some((file, region)) = self.open(source).filter(|_| size.min_element() > 0) else {
            return Vec::new();
        };
        let Some(pixels) = self.diagnostics.take(self.pictures.region(&file, region)) else {
            return Vec::new();
        };
        let strokes = if source.slice.is_some() || source.repeat {
            let strokes = self.sliced(source, &file.name, &pixels, size);
            self.diagnostics.take(strokes.map_err(|it| it.at(&source.span))).unwrap_or_default()
        } else {
            self.whole(source, &file.name, &resized(&pixels, size.as_uvec2()), size)
        };
        self.pictures.strokes.entry(size).or_default().push((source.0.clone(), strokes.clone()));
        strokes
    }

    /// A texture is at most a page, so a large image is several.
    fn whole(
        &mut self,
        source: &Source,
        name: &str,
        pixels: &RgbaImage,
        size: IVec2,
    ) -> Vec<Stroke> {
        let size = sprite_size(size);
        let pixels = &padded(pixels, size);
        let [columns, rows] = size.to_array().map(|length| repeated(0, length, 0, PAGE));
        let mut strokes = Vec::new();
        for bands in rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row])) {
            let layers = self.layers(source, name, &crop(pixels, area(bands)));
            strokes.extend(layers.into_iter().map(|layer| stroke(bands, layer)));
        }
        strokes
    }

    fn sliced(
        &mut self,
        source: &Source,
        name: &str,
        pixels: &RgbaImage,
        size: IVec2,
    ) -> Result<Vec<Stroke>, Diagnostic> {
        let slice = source.slice.unwrap_or_default();
        let texels = IVec2::new(pixels.width() as i32, pixels.height() as i32);
        let (middle, gap) = (texels - slice.total(), size - slice.total());
        // A quad names the texel after its last, which must be in the page too.
        let stored = texels + i32::from(!source.repeat);
        let fail = |message: String, cure: String| Err(Diagnostic::error(message).cure(cure));
        if stored.max_element() > PAGE {
            let message = format!("\"{name}\" is too large to slice or repeat");
            return fail(message, "use at most 255 pixels a side".into());
        } else if middle.min_element() < 1 {
            let cure = format!("leave a middle in its {}x{} pixels", texels.x, texels.y);
            return fail(format!("the \"slice\" of \"{name}\" is out of range"), cure);
        } else if gap.min_element() < 0 {
            let message =
                format!("a box of {}x{} is too small for the slices of \"{name}\"", size.x, size.y);
            return fail(
                message,
                format!("make it at least {}x{}", slice.total().x, slice.total().y),
            );
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let (before, after) = (slice.top_left[axis], slice.bottom_right[axis]);
            let (length, middle) = (gap[axis], middle[axis]);
            let mut bands = repeated(0, before, 0, PAGE);
            if source.repeat {
                bands.extend(repeated(before, length, before, middle));
            } else if length > 0 {
                bands.push(Band { start: before, length, first_texel: before, texels: middle });
            }
            bands.extend(repeated(before + length, after, before + middle, PAGE));
            bands
        });
        if columns.len() * rows.len() > MOST_REPEATS {
            let message = format!("\"{name}\" repeats more than {MOST_REPEATS} times");
            return fail(
                message,
                "draw a larger picture, with the pattern in it several times".into(),
            );
        }
        let has_odd_column = columns.iter().any(|it| it.is_odd());
        let stored = stored.max(texels + i32::from(has_odd_column)).min(IVec2::splat(PAGE));
        let cells = rows.iter().flat_map(|&row| columns.iter().map(move |&column| [column, row]));
        let layers = self.layers(source, name, &padded(pixels, stored)).into_iter();
        Ok(layers.flat_map(|layer| cells.clone().map(move |bands| stroke(bands, layer))).collect())
    }

    /// The GPU blends a whole rectangle one way, so solid and see-through pixels get a texture each.
    fn layers(
        &mut self,
        source: &Source,
        name: &str,
        pixels: &RgbaImage,
    ) -> Vec<(TextureId, PieceFlags)> {
        let (faintest, solid) = if source.soft_edges { (64, 192) } else { (128, 128) };
        let mut layers = Vec::new();
        for (alphas, flags) in
            [(faintest..solid, PieceFlags::TRANSLUCENT), (solid..256, PieceFlags::empty())]
        {
            let mut layer = pixels.clone();
            for Rgba([.., alpha]) in layer.pixels_mut() {
                *alpha = 255 * u8::from(alphas.contains(&i32::from(*alpha)));
            }
            if layer.pixels().any(|pixel| pixel[3] > 0) {
                layers.push((
                    self.add_texture(name, layer, source.texture_bits, &source.span),
                    flags,
                ));
            }
        }
        layers
    }

    /// Every texel can blend, so that the element can fade.
    pub(super) fn add_texture(
        &mut self,
        name: &str,
        pixels: RgbaImage,
        bits: TextureBits,
        span: &Span,
    ) -> TextureId {
        let request = Request::new(Arc::new(import::Picture::new(name, pixels)));
        let transparency = Transparency::Translucent(0.5);
        self.textures.add(Request { bits, transparency, span: span.clone(), ..request })
    }
}

fn crop(pixels: &RgbaImage, Area { corner, size }: Area) -> RgbaImage {
    let (corner, size) = (corner.as_uvec2(), size.as_uvec2());
    imageops::crop_imm(pixels, corner.x, corner.y, size.x, size.y).to_image()
}

/// With clear pixels to the right and below.
fn padded(pixels: &RgbaImage, size: IVec2) -> RgbaImage {
    let mut padded = RgbaImage::new(size.x as u32, size.y as u32);
    imageops::replace(&mut padded, pixels, 0, 0);
    padded
}

fn repeated(start: i32, length: i32, first_texel: i32, period: i32) -> Vec<Band> {
    let band = |done: i32| {
        let length = period.min(length - done);
        Band { start: start + done, length, first_texel, texels: length }
    };
    (0..length).step_by(period as usize).map(band).collect()
}

fn area([column, row]: [Band; 2]) -> Area {
    Area {
        corner: IVec2::new(column.start, row.start),
        size: IVec2::new(column.length, row.length),
    }
}

fn stroke(bands: [Band; 2], (texture, flags): (TextureId, PieceFlags)) -> Stroke {
    let mut piece =
        Piece { flags: flags | PieceFlags::TEXTURED | PieceFlags::COLORED, ..plain(area(bands)) };
    piece.uv[0] = bands.map(|band| band.first_texel as u8);
    // A slice has no room for a clear column, but a quad can be of any width.
    let can_be_quad = bands.iter().all(|band| band.first_texel + band.texels < PAGE);
    if bands.iter().any(|band| band.length != band.texels) || (bands[0].is_odd() && can_be_quad) {
        // Stopping a texel short keeps the next slice out of a stretched one.
        let end =
            |band: Band| band.first_texel + band.texels - i32::from(band.length != band.texels);
        piece.uv[1] = bands.map(|band| end(band) as u8);
        piece.flags.insert(PieceFlags::QUAD);
    }
    Stroke { piece, texture: Some(texture) }
}
