//! A model's own materials with a renderer's overrides, and the textures that they need.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::{Serialize, Serializer};

use super::mix::Mix;
use crate::diagnostic::{Diagnostic, Span};
use crate::document::{self, Blend, FlipBook};
use crate::geometry::{Finish, Mapping};
use crate::import::{Picture, Surface, Texture, Wrap};
use crate::texture::{Request, Sheet, TextureId, TextureSet, Transparency};

/// Every scene has this finish too, after [`PLAIN`](crate::geometry::PLAIN).
pub(crate) const SHADOW: usize = 1;

/// UVs may stray this far outside the texture without making it repeat.
const UV_SLACK: f32 = 0.002;
/// Beyond this many repeats, a float no longer tells one texel from the next.
const MOST_REPEATS: f32 = 4096.0;

#[derive(Clone)]
struct Textured {
    id: TextureId,
    picture: Arc<Picture>,
    wrap: [Option<Wrap>; 2],
    scroll: Vec2,
    flip_book: Option<FlipBook>,
    is_baked: bool,
}

/// Finishes whose textures have no place in VRAM yet.
pub(crate) struct Materials(Vec<(Blend, Option<Textured>)>);

impl Default for Materials {
    fn default() -> Self {
        Self(vec![(Blend::Opaque, None), (Blend::Subtract, None)])
    }
}

/// What covers the faces of a finish, as far as that is known before textures are packed.
#[derive(Serialize)]
pub(crate) struct Cover<'a> {
    /// With its wraps, as [`Mapping::wrap`].
    #[serde(serialize_with = "by_digest")]
    pub texture: Option<Laid<'a>>,
    /// It neither blends, scrolls nor plays frames.
    pub is_still_and_opaque: bool,
    pub is_cutout: bool,
}

type Laid<'a> = (&'a Picture, [Option<Wrap>; 2]);

fn by_digest<S: Serializer>(texture: &Option<Laid>, serializer: S) -> Result<S::Ok, S::Error> {
    texture.map(|(picture, wrap)| (picture.digest.as_bytes(), wrap)).serialize(serializer)
}

/// One surface's material, overrides applied.
pub(crate) struct Merged<'a> {
    pub texture: Option<Texture>,
    pub mix: Mix,
    overrides: &'a document::Material,
}

impl<'a> Merged<'a> {
    /// `picture` is the one that `overrides` names. `None` if nothing of the surface shows.
    pub(crate) fn new(
        surface: &Surface,
        overrides: &'a document::Material,
        picture: Option<&Arc<Picture>>,
    ) -> Option<Self> {
        let replaced = picture.map(|it| Texture { picture: it.clone(), wrap: [Wrap::Repeat; 2] });
        let mut texture = replaced.or(surface.material.texture.clone());
        if let (Some(texture), Some(wrap)) = (&mut texture, overrides.wrap) {
            texture.wrap = [wrap; 2];
        }
        let shown = texture.as_ref().map(|it| &*it.picture);
        let mix = Mix::new(surface, overrides, shown, picture.is_some())?;
        Some(Self { texture, mix, overrides })
    }

    /// Whether one can see through it to the far side of a closed shape.
    pub(crate) fn is_see_through(&self) -> bool {
        self.mix.transparency != Transparency::Opaque
    }
}

impl Materials {
    /// The index of the finish for faces with these UVs. `span` is where errors point.
    pub(crate) fn add(
        &mut self,
        merged: &Merged,
        uv_triangles: Vec<[Vec2; 3]>,
        span: &Span,
        textures: &mut TextureSet,
    ) -> Result<usize, Diagnostic> {
        let textured =
            merged.texture.as_ref().map(|it| request(merged, it, uv_triangles, span, textures));
        let textured = textured.transpose().map_err(|error| error.at(span))?;
        let key = |it: &Option<Textured>| {
            it.as_ref().map(|it| (it.id, it.wrap, it.scroll, it.flip_book.clone()))
        };
        let known =
            self.0.iter().position(|it| it.0 == merged.mix.blend && key(&it.1) == key(&textured));
        Ok(known.unwrap_or_else(|| {
            self.0.push((merged.mix.blend, textured));
            self.0.len() - 1
        }))
    }

    /// The index of the finish for a texture that a reduction has made.
    pub(crate) fn add_baked(&mut self, request: Request, textures: &mut TextureSet) -> usize {
        let (picture, id) = (request.picture.clone(), textures.add(request));
        let textured = Textured {
            id,
            picture,
            wrap: [None; 2],
            scroll: Vec2::ZERO,
            flip_book: None,
            is_baked: true,
        };
        self.0.push((Blend::Opaque, Some(textured)));
        self.0.len() - 1
    }

    pub(crate) fn cover(&self, finish: usize, textures: &TextureSet) -> Cover<'_> {
        let (blend, textured) = (self.0[finish].0, self.0[finish].1.as_ref());
        let is_still = textured.is_none_or(|it| it.scroll == Vec2::ZERO && it.flip_book.is_none());
        Cover {
            texture: textured.map(|it| (&*it.picture, it.wrap)),
            is_still_and_opaque: is_still && blend == Blend::Opaque,
            is_cutout: textured
                .is_some_and(|it| textures.transparency(it.id) != Transparency::Opaque),
        }
    }

    /// Moves the textures of the `shown` finishes to the scene's set. The others need no VRAM.
    pub(crate) fn hand_over(
        &mut self,
        shown: impl Iterator<Item = usize>,
        from: &TextureSet,
        to: &mut TextureSet,
    ) {
        let mut is_shown = vec![false; self.0.len()];
        shown.for_each(|finish| is_shown[finish] = true);
        let mut ids = HashMap::new();
        for ((_, textured), is_shown) in self.0.iter_mut().zip(is_shown) {
            textured.take_if(|_| !is_shown);
            if let Some(Textured { id, .. }) = textured {
                *id = *ids.entry(*id).or_insert_with(|| to.adopt(from, *id));
            }
        }
    }

    pub(crate) fn finishes(&self, sheet: &Sheet) -> Vec<Finish> {
        let mapping = |Textured { id, picture, wrap, scroll, flip_book, is_baked }| Mapping {
            is_baked,
            picture,
            placement: sheet[id].clone(),
            wrap,
            scroll,
            flip_book,
        };
        self.0
            .iter()
            .map(|(blend, textured)| Finish::new(textured.clone().map(mapping), *blend))
            .collect()
    }
}

fn request(
    merged: &Merged,
    texture: &Texture,
    uv_triangles: Vec<[Vec2; 3]>,
    span: &Span,
    textures: &mut TextureSet,
) -> Result<Textured, Diagnostic> {
    let overrides = merged.overrides;
    let (scroll, flip_book) = (overrides.scroll.unwrap_or_default(), overrides.flip_book.clone());
    let uvs = || uv_triangles.as_flattened().iter();
    if uvs().any(|uv| uv.abs().max_element() > MOST_REPEATS) {
        return Err(Diagnostic::error("a UV is out of range")
            .cure(format!("keep UVs, times \"tiling\", within ±{MOST_REPEATS}")));
    }
    if flip_book.as_ref().is_some_and(|book| book.frame_count() > u32::from(u8::MAX)) {
        return Err(
            Diagnostic::error("the flip-book's \"frames\" is out of range").cure("the most is 255")
        );
    }
    let wrap = [0, 1].map(|axis| match texture.wrap[axis] {
        Wrap::Clamp if scroll[axis] != 0.0 => Some(Wrap::Repeat),
        wrap => {
            let strays = uvs().any(|uv| !(-UV_SLACK..=1.0 + UV_SLACK).contains(&uv[axis]));
            (strays || scroll[axis] != 0.0).then_some(wrap)
        }
    });
    // Scrolling adds up to a period to a coordinate that is a byte.
    let scrolling_side = |axis: usize| {
        (scroll[axis] != 0.0).then_some(if wrap[axis] == Some(Wrap::Mirror) { 64 } else { 128 })
    };
    let sides = [overrides.texture_size, scrolling_side(0), scrolling_side(1)];
    let is_animated = scroll != Vec2::ZERO || flip_book.is_some();
    let id = textures.add(Request {
        bits: overrides.texture_bits.unwrap_or_default(),
        largest_side: sides.into_iter().flatten().min(),
        transparency: merged.mix.transparency,
        tiles: wrap,
        flip_book: flip_book.as_ref().map(|book| UVec2::new(book.columns, book.rows)),
        uv_triangles: if is_animated { Vec::new() } else { uv_triangles },
        span: span.clone(),
        ..Request::new(texture.picture.clone())
    });
    Ok(Textured { id, picture: texture.picture.clone(), wrap, scroll, flip_book, is_baked: false })
}
