//! One picture as the GPU's words.

use glam::{UVec2, Vec4};
use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::coverage::coverage;
use super::quantize::{Quantized, Rgb15, Sample, quantize};
use super::resample::{Shown, resample};
use super::shape::Shape;
use super::vram::Depth;
use super::{Request, Transparency};
use crate::cache::{Cache, Digest, pod};
use crate::diagnostic::Diagnostic;

/// The GPU skips a texel whose word is 0.
const HOLE: u16 = 0;
/// Makes a texel blend on a translucent face. On an opaque one it only tells black from a hole.
const STP: u16 = 0x8000;
/// Stands for solid black on a translucent face, where black is a hole or else blends.
const DARKEST_BLUE: u16 = 0x0400;
/// The finest grid on which pixels are told to be shown or not.
const SHOWN_GRID: u32 = 1024;
/// Up to here, 15-bit texels take no more room than 8-bit ones with their palette.
const TINY_TEXELS: u32 = 512;

/// The mean and the worst Oklab error with which `auto` settles for a depth. One step of a 15-bit
/// grey is about 0.025.
const TOLERANCES: [(Depth, f32, f32); 2] =
    [(Depth::Four, 0.008, 0.04), (Depth::Eight, 0.016, 0.15)];

/// A picture in the GPU's format, before it has a place in VRAM.
#[derive(Serialize, Deserialize)]
pub struct Converted {
    /// Its size, and how its frames and mirrored copies are laid out.
    pub shape: Shape,
    /// The one that was asked for, or else the fewest bits that look right.
    pub depth: Depth,
    /// Rows as wide as the shape's block.
    #[serde(with = "pod::list")]
    pub words: Vec<u16>,
    /// Empty at 15 bits.
    pub palette: Vec<u16>,
    /// As [`Placement::silhouette`](super::Placement::silhouette); empty for none.
    pub silhouette: Vec<u16>,
    /// Whether any texel is fully transparent.
    pub has_holes: bool,
}

/// As [`convert`].
pub(crate) fn cached(
    cache: &Cache,
    request: &Request,
    shape: Shape,
    depth: Option<Depth>,
) -> Result<Converted, Diagnostic> {
    let Request { picture, transparency, uv_triangles, .. } = request;
    let input = (picture.digest, Digest::of(&(uv_triangles, transparency, shape, depth)));
    cache.try_get("texture", input, || {
        picture.with_pixels(|pixels| convert(request, &pixels, shape, depth))
    })
}

/// Without a `depth`, takes the fewest bits that look right.
pub(crate) fn convert(
    request: &Request,
    source: &RgbaImage,
    shape: Shape,
    depth: Option<Depth>,
) -> Converted {
    let size = shape.size * shape.cells;
    let shown = |grid| coverage(&request.uv_triangles, shape.windowed, grid);
    let grid = UVec2::from(source.dimensions()).min(UVec2::splat(SHOWN_GRID));
    let use_alpha = request.transparency != Transparency::Opaque;
    let colors = resample(source, size, &Shown { grid, cells: shown(grid) }, use_alpha);
    let texels: Vec<_> = colors.into_iter().map(|it| texel(it, request.transparency)).collect();

    // Entry 0 is the hole, if there is one.
    let has_holes = texels.contains(&None);
    let holes = usize::from(has_holes);
    let samples = samples(&texels, &shown(size));
    let attempt = |depth: Depth| (depth, quantize_apart(&samples, depth.palette_entries() - holes));
    let indexed = match depth {
        Some(Depth::Fifteen) => None,
        Some(depth) => Some(attempt(depth)),
        None => TOLERANCES
            .into_iter()
            .filter(|it| it.0 == Depth::Four || shape.stored().element_product() > TINY_TEXELS)
            .find_map(|(depth, mean, worst)| {
                Some(attempt(depth)).filter(|(_, [solid, blending])| {
                    solid.mean_error.hypot(blending.mean_error) <= mean
                        && solid.worst_error.max(blending.worst_error) <= worst
                })
            }),
    };

    let word = |texel: Texel| texel.word(request.transparency);
    let Some((depth, quantized)) = indexed else {
        let values: Vec<_> = texels.iter().map(|texel| texel.map_or(HOLE, word)).collect();
        let depth = Depth::Fifteen;
        return Converted {
            shape,
            depth,
            words: words(&values, shape, depth),
            palette: Vec::new(),
            silhouette: Vec::new(),
            has_holes,
        };
    };
    let mut entries = vec![None; holes];
    let mut index_of = vec![0; Texel::COUNT];
    for ((samples, Quantized { palette, indices, .. }), blends) in
        samples.iter().zip(quantized).zip([false, true])
    {
        for (&Sample { color, .. }, index) in samples.iter().zip(indices) {
            index_of[Texel { color, blends }.index()] = (entries.len() + index) as u16;
        }
        entries.extend(palette.into_iter().map(|color| Some(Texel { color, blends })));
    }
    entries.resize(depth.palette_entries(), None);
    let values: Vec<_> =
        texels.iter().map(|texel| texel.map_or(0, |it| index_of[it.index()])).collect();
    let palette = entries.iter().map(|entry| entry.map_or(HOLE, word)).collect();
    let silhouette = silhouette(request.transparency, has_holes, &entries);
    Converted { shape, depth, words: words(&values, shape, depth), palette, silhouette, has_holes }
}

/// A texel that is no hole.
#[derive(Clone, Copy, PartialEq)]
struct Texel {
    color: Rgb15,
    blends: bool,
}

impl Texel {
    const COUNT: usize = 2 * Rgb15::COUNT;

    fn index(self) -> usize {
        usize::from(self.blends) * Rgb15::COUNT + usize::from(self.color.0)
    }

    fn word(self, transparency: Transparency) -> u16 {
        match self.color.0 {
            color if self.blends => color | STP,
            HOLE if matches!(transparency, Transparency::Graded(..)) => DARKEST_BLUE,
            HOLE => STP,
            color => color,
        }
    }
}

/// The solid colours and those that blend, which can share no entry.
fn quantize_apart(samples: &[Vec<Sample>; 2], entries: usize) -> [Quantized; 2] {
    let [solid, blending] = samples.each_ref().map(Vec::len);
    // Each may have half, and what the other leaves.
    let for_solid = solid.min(entries - blending.min(entries / 2));
    [quantize(&samples[0], for_solid), quantize(&samples[1], entries - for_solid)]
}

fn silhouette(transparency: Transparency, has_holes: bool, entries: &[Option<Texel>]) -> Vec<u16> {
    // A texel of level 16 leaves the face's colour as it is. One that blends gets half the fog.
    let level = |entry: &Option<Texel>| match transparency {
        Transparency::Cutout(_) if has_holes => Some(16),
        Transparency::Translucent(_) => Some(8),
        Transparency::Graded(..) => Some(if entry.is_some_and(|it| it.blends) { 8 } else { 16 }),
        _ => None,
    };
    let words = entries.iter().map(|entry| Some(STP | (level(entry)? * 0x421)));
    let Some(mut palette) = words.collect::<Option<Vec<_>>>() else { return Vec::new() };
    palette[..has_holes.into()].fill(HOLE);
    palette
}

/// For an opaque face. A pixel that is mostly clear is a hole.
pub(crate) fn cutout_word(pixel: Rgba<u8>) -> u16 {
    let color = Vec4::from(pixel.0.map(f32::from)) / 255.0;
    let cutout = Transparency::Cutout(0.5);
    texel(color, cutout).map_or(HOLE, |texel| texel.word(cutout))
}

/// `None` is a hole.
fn texel(color: Vec4, transparency: Transparency) -> Option<Texel> {
    let (alpha, plain) = (color.w, Rgb15::nearest(color.truncate()));
    let (color, is_drawn, blends) = match transparency {
        Transparency::Opaque => (plain, true, false),
        Transparency::Cutout(least) => (plain, alpha >= least, false),
        Transparency::Translucent(least) => (plain, alpha >= least.max(0.5 / 255.0), true),
        Transparency::Graded(least, solid) => (plain, alpha >= least, alpha < solid),
        Transparency::Additive => {
            let dimmed = Rgb15::nearest(color.truncate() * alpha);
            (dimmed, dimmed.0 != 0, true)
        }
    };
    is_drawn.then_some(Texel { color, blends })
}

/// The solid colours, and those that blend. Half of the weight goes by area of the picture and half
/// by faces, so that neither a large plain region nor a swatch that many faces pinch to a point is
/// neglected.
fn samples(texels: &[Option<Texel>], coverage: &[i64]) -> [Vec<Sample>; 2] {
    let mut tallies = vec![None; Texel::COUNT];
    let (mut area, mut faces) = (0.0, 0.0);
    for (texel, &covered) in texels.iter().zip(coverage) {
        let Some(texel) = texel else { continue };
        let tally = tallies[texel.index()].get_or_insert((0.0, 0.0));
        if covered > 0 {
            *tally = (tally.0 + 1.0, tally.1 + covered as f64);
            (area, faces) = (area + 1.0, faces + covered as f64);
        }
    }
    let sample = |(color, tally): (usize, &Option<(f64, f64)>)| {
        let tally = (*tally)?;
        let weight = if tally.0 > 0.0 { (tally.0 / area + tally.1 / faces) / 2.0 } else { 0.0 };
        Some(Sample::new(Rgb15(color as u16), weight as f32))
    };
    let (solid, blending) = tallies.split_at(Rgb15::COUNT);
    [solid, blending].map(|tallies| tallies.iter().enumerate().filter_map(sample).collect())
}

/// Adds the mirror images and packs texels into words, the leftmost lowest.
fn words(values: &[u16], shape: Shape, depth: Depth) -> Vec<u16> {
    let (period, stored) = (shape.period(), shape.stored());
    let source = |at: u32, axis: usize| {
        // Padding repeats the last texel.
        let at = at.min(stored[axis] - 1);
        let within = at % period[axis];
        let within = if within < shape.size[axis] { within } else { period[axis] - 1 - within };
        (at / period[axis] * shape.size[axis] + within) as usize
    };
    let per_word = depth.texels_in_word();
    let columns: Vec<_> = (0..shape.block(depth).size.x * per_word).map(|x| source(x, 0)).collect();
    let mut words = Vec::new();
    for y in 0..stored.y {
        let row = &values[source(y, 1) * (shape.size.x * shape.cells.x) as usize..];
        words.extend(columns.chunks(per_word as usize).map(|columns| {
            let word = columns
                .iter()
                .rev()
                .fold(0, |word, &x| word << (16 / per_word) | u32::from(row[x]));
            word as u16
        }));
    }
    words
}
