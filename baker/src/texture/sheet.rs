//! A scene's textures as they lie in VRAM.

use std::collections::HashMap;
use std::ops::Index;

use glam::UVec2;
use serde::Serialize;

use super::TextureId;
use super::convert::Converted;
use super::vram::{self, Block, Depth, VramRect};
use crate::cache::pod;

/// A scene's textures, converted and placed in VRAM.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sheet {
    /// In the order in which their ids were first given out.
    pub placements: Vec<Placement>,
    /// The texels and palettes, as the console copies them to VRAM.
    pub uploads: Vec<Upload>,
    /// How full VRAM is.
    pub usage: Usage,
}

impl Index<TextureId> for Sheet {
    type Output = Placement;

    fn index(&self, id: TextureId) -> &Placement {
        &self.placements[id.0]
    }
}

/// Where a texture is in VRAM, in the terms that a face needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Placement {
    /// The picture's name.
    pub name: String,
    /// The one that it was converted to.
    pub depth: Depth,
    /// The GPU's texture-page word, with the blend mode left at 0.
    pub page: u16,
    /// The GPU's palette word; 0 at 15 bits.
    pub palette: u16,
    /// A palette that makes every solid texel grey, to lay fog on the texture's shape alone; 0 if
    /// the texture needs none or has 15 bits.
    pub silhouette: u16,
    /// Whether any texel is fully transparent.
    pub has_holes: bool,
    /// The texel of UV (0, 0) in the page.
    pub origin: UVec2,
    /// The texels that UVs from 0 to 1 span. Round `uv * size` down, or a corner near the border of
    /// an atlas's swatch lands in the next.
    pub size: UVec2,
    /// `size`, doubled along a mirrored axis: the texture window, and the step from one flip-book
    /// frame to the next. Along a tiling axis it is a power of two that divides `origin`.
    pub period: UVec2,
    /// The VRAM that its texels and palette take, shared or not.
    pub bytes: u32,
}

/// A rectangle of VRAM and its contents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Upload {
    /// Where the words go.
    pub rect: VramRect,
    /// Row by row; an even number.
    #[serde(with = "pod::list")]
    pub words: Vec<u16>,
}

/// How much VRAM a scene's textures take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Usage {
    /// Texels that several textures share count once.
    pub texel_bytes: u32,
    /// Palettes that several textures share count once.
    pub palette_bytes: u32,
    /// All VRAM but the frame buffers.
    pub capacity_bytes: u32,
}

/// Blocks with their contents, each once.
#[derive(Default)]
struct Distinct<'a> {
    blocks: Vec<Block>,
    contents: Vec<&'a [u16]>,
    indices: HashMap<(Block, &'a [u16]), usize>,
}

impl<'a> Distinct<'a> {
    fn add(&mut self, block: Block, words: &'a [u16]) -> usize {
        *self.indices.entry((block, words)).or_insert_with(|| {
            self.blocks.push(block);
            self.contents.push(words);
            self.blocks.len() - 1
        })
    }

    fn bytes(&self) -> u32 {
        self.blocks.iter().map(|block| 2 * block.words()).sum()
    }
}

impl Sheet {
    /// If the textures do not fit, the error is the words by which they exceed VRAM. That is 0 if
    /// there is enough memory, but not in the right shapes.
    pub(super) fn pack(textures: &[(&str, &Converted)]) -> Result<Self, u32> {
        let mut distinct = Distinct::default();
        let texels: Vec<_> = textures
            .iter()
            .map(|(_, it)| distinct.add(it.shape.block(it.depth), &it.words))
            .collect();
        let texel_bytes = distinct.bytes();
        let palettes: Vec<_> = textures
            .iter()
            .map(|(_, it)| {
                [&it.palette, &it.silhouette].map(|words| {
                    (!words.is_empty()).then(|| distinct.add(Block::palette(it.depth), words))
                })
            })
            .collect();
        let excess = (distinct.bytes() / 2).saturating_sub(vram::capacity_words());
        let places = vram::pack(&distinct.blocks).ok_or(excess)?;

        let placement = |(index, (name, texture)): (usize, &(&str, &Converted))| {
            let (page, origin) = distinct.blocks[texels[index]].page(places[texels[index]])?;
            let [palette, silhouette] =
                palettes[index].map(|block| block.map_or(0, |it| places[it].palette_word()));
            Some(Placement {
                name: name.to_string(),
                depth: texture.depth,
                page,
                palette,
                silhouette,
                has_holes: texture.has_holes,
                origin,
                size: texture.shape.size,
                period: texture.shape.period(),
                bytes: 2 * (texture.words.len() + texture.palette.len()) as u32,
            })
        };
        let uploads = places.iter().zip(&distinct.contents);
        let placements: Option<_> = textures.iter().enumerate().map(placement).collect();
        Ok(Self {
            placements: placements.ok_or(excess)?,
            uploads: uploads.map(|(&rect, words)| Upload { rect, words: words.to_vec() }).collect(),
            usage: Usage {
                texel_bytes,
                palette_bytes: distinct.bytes() - texel_bytes,
                capacity_bytes: 2 * vram::capacity_words(),
            },
        })
    }
}
