//! What the source shows in each pixel of a view.

use glam::Vec3A;

use crate::mesh::{Mesh, Shade};
use crate::view::View;
use crate::{Model, raster};

/// Neighbouring pixels whose colours, or normals, differ by this much have an edge between them.
const EDGE_COLOR: f32 = 0.08;
const EDGE_NORMAL: f32 = 0.5;
/// A part is thin where the background is within this many pixels on both sides,
const THIN_PIXELS: usize = 2;
/// and there a pixel counts this many times, since a lost antenna is missed more than its pixels.
const THIN_WEIGHT: f32 = 2.0;
/// A spot, such as an eye, has colours this different within this many pixels on every side.
const SPOT_COLOR: f32 = 0.3;
const SPOT_PIXELS: usize = 3;
/// Where no texture can keep it, each of its pixels counts this many times.
const SPOT_WEIGHT: f32 = 10.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Target {
    pub shade: Shade,
    pub depth: f32,
    /// One over the pixels to the nearest edge.
    pub sharpness: f32,
    /// The square of its brightest channel, which is how much light shows on it.
    pub brightness: f32,
    /// What it costs to leave the pixel empty. It is zero where the source does so too.
    pub weight: f32,
    /// What it costs to give the pixel a wrong colour.
    pub emphasis: f32,
}

/// Row by row.
pub(crate) fn targets(model: &Model, source: &Mesh, view: &View) -> Vec<Target> {
    let hits = raster::draw(source, view);
    let mut targets = vec![Target::default(); hits.len()];
    let mut colors = vec![Vec3A::ZERO; hits.len()];
    for ((target, color), hit) in targets.iter_mut().zip(&mut colors).zip(&hits) {
        let Some(hit) = hit else { continue };
        let facet = source.facet(hit.facet);
        let mut shade = Shade::mix(&facet.shades, hit.weights);
        shade.normal *= hit.facing;
        *color = model.albedo(&model.faces[facet.source as usize], hit.weights);
        let brightness = color.max_element().powi(2);
        *target = Target {
            shade,
            depth: hit.depth,
            sharpness: 0.0,
            brightness,
            weight: 1.0,
            emphasis: 1.0,
        };
    }

    let steps = [1, view.size.x as usize];
    let is_empty = |pixel: usize| hits.get(pixel).is_none_or(Option::is_none);
    let mut distances = vec![f32::MAX; hits.len()];
    for pixel in (0..hits.len()).filter(|&it| !is_empty(it)) {
        let contrasts = |other: usize| {
            !is_empty(other) && (colors[pixel] - colors[other]).abs().max_element() > SPOT_COLOR
        };
        let mut ways = steps.into_iter().flat_map(|step| [step as isize, -(step as isize)]);
        let is_bordered = |way: isize| {
            (1..=SPOT_PIXELS as isize)
                .any(|count| contrasts(pixel.wrapping_add_signed(count * way)))
        };
        if !model.may_bake && ways.all(is_bordered) {
            targets[pixel].emphasis = SPOT_WEIGHT;
        }
        for step in steps {
            let ends = |to: fn(usize, usize) -> usize| {
                (1..=THIN_PIXELS).any(|count| is_empty(to(pixel, count * step)))
            };
            if ends(usize::wrapping_add) && ends(usize::wrapping_sub) {
                targets[pixel].weight = THIN_WEIGHT;
            }
            let next = pixel + step;
            if !is_empty(next)
                && ((colors[pixel] - colors[next]).abs().max_element() > EDGE_COLOR
                    || targets[pixel].shade.normal.distance(targets[next].shade.normal)
                        > EDGE_NORMAL)
            {
                (distances[pixel], distances[next]) = (0.5, 0.5);
            }
        }
    }
    // One sweep carries distances down and to the right, and after a reversal the other way.
    for _ in 0..2 {
        for pixel in steps[1]..distances.len() {
            let nearest = distances[pixel - 1].min(distances[pixel - steps[1]]);
            distances[pixel] = distances[pixel].min(nearest + 1.0);
        }
        distances.reverse();
    }
    for (target, distance) in targets.iter_mut().zip(distances) {
        target.sharpness = distance.recip();
    }
    targets
}
