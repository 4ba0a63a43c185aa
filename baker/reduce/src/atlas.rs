//! A new texture: facets laid flat in charts, the charts packed, and their texels painted.
//!
//! The GPU takes the nearest texel and its corners are whole texels, so charts need no gutters.

use glam::{IVec2, UVec2, Vec2, Vec3A};

use crate::mesh::{Mesh, area, weights_at};
use crate::paint::Sample;
use crate::texture::mix_uvs;

/// The cosine of the most that a facet may be turned from its chart.
const FLATNESS: f32 = 0.6;
/// The side of a texture page.
const MOST_SIDE: u32 = 256;
/// Charts shrink by this factor until they fit,
const SHRINK: f32 = 0.96;
/// but not to fewer texels than this for a pixel, at which a face's own colours do as well.
const LEAST_DENSITY: f32 = 0.08;
/// A chart that is seldom seen gets down to this share of the texels along each side.
const LEAST_SHARE: f32 = 0.4;
/// How many times a texel's colour moves towards that of most of its pixels.
const ROUNDS: usize = 2;

pub(crate) struct Atlas {
    pub size: UVec2,
    /// By facet: where its corners are, in texels.
    pub places: Vec<Option<[Vec2; 3]>>,
    colors: Vec<Vec3A>,
}

/// Facets that lie side by side in the texture.
struct Chart {
    /// Each with its corners, in the model's units from the chart's corner.
    facets: Vec<(u32, [Vec2; 3])>,
    /// No higher than it is wide.
    size: Vec2,
}

impl Atlas {
    /// For the `chosen` facets, with at most `scale` texels to a unit. `None` if there is no room.
    pub(crate) fn new(
        mesh: &Mesh,
        chosen: &[bool],
        samples: &[Vec<Sample>],
        scale: f32,
        texels: u32,
    ) -> Option<Self> {
        let mut charts = charts(mesh, chosen);
        let exposure = |chart: &Chart| {
            let ids = || chart.facets.iter().map(|it| it.0);
            let size: f32 = ids().map(|id| area(mesh.positions(mesh.facet(id))).length()).sum();
            ids().map(|id| samples[id as usize].len() as f32).sum::<f32>() / size
        };
        let mut exposures = Vec::from_iter(charts.iter().map(exposure));
        exposures.sort_by(f32::total_cmp);
        let usual = *exposures.get(exposures.len() * 2 / 3)?;
        for chart in &mut charts {
            let share = (exposure(chart) / usual).sqrt();
            let share = if share.is_nan() { 1.0 } else { share.clamp(LEAST_SHARE, 1.0) };
            chart.size *= share;
            chart.facets.iter_mut().flat_map(|it| &mut it.1).for_each(|it| *it *= share);
        }
        charts.sort_by(|a, b| b.size.y.total_cmp(&a.size.y));

        let width = texels.isqrt().next_power_of_two().min(MOST_SIDE);
        let room = UVec2::new(width, (texels / width).min(MOST_SIDE));
        let densities = std::iter::successors(Some(1.0), |density| Some(density * SHRINK));
        let (scale, origins) = densities
            .take_while(|&density| density >= LEAST_DENSITY)
            .find_map(|density| Some((scale * density, packed(&charts, scale * density, room)?)))?;

        let boxes =
            charts.iter().zip(origins).map(|(it, origin)| (origin, origin + it.texels(scale)));
        let boxes = Vec::from_iter(boxes);
        let size = boxes.iter().fold(UVec2::ONE, |size, it| size.max(it.1));
        let mut places = vec![None; chosen.len()];
        for (chart, (origin, _)) in charts.iter().zip(&boxes) {
            for (id, corners) in &chart.facets {
                places[*id as usize] =
                    Some(corners.map(|it| (it * scale).round() + origin.as_vec2() + 0.5));
            }
        }
        let mut atlas = Self { size, places, colors: Vec::new() };
        atlas.paint(samples, &boxes);
        Some(atlas)
    }

    pub(crate) fn color(&self, place: Vec2) -> Vec3A {
        self.colors[self.index(place.as_uvec2())]
    }

    /// RGBA, row by row.
    pub(crate) fn pixels(&self) -> Vec<u8> {
        let bytes = |color: &Vec3A| (color.extend(1.0) * 255.0 + 0.5).as_u8vec4().to_array();
        self.colors.iter().flat_map(bytes).collect()
    }

    fn index(&self, texel: UVec2) -> usize {
        let texel = texel.min(self.size - 1);
        (texel.y * self.size.x + texel.x) as usize
    }

    /// A texel takes the colour that most of its pixels are near, since their mean would blur.
    fn paint(&mut self, samples: &[Vec<Sample>], boxes: &[(UVec2, UVec2)]) {
        let mut placed = Vec::new();
        for (places, samples) in self.places.iter().zip(samples) {
            let Some(places) = *places else { continue };
            placed.extend(samples.iter().map(|it| (mix_uvs(places, it.weights) - 0.5, it)));
        }
        let mut colors = vec![None; self.size.element_product() as usize];
        for _ in 0..=ROUNDS {
            let mut sums = vec![(Vec3A::ZERO, 0.0); colors.len()];
            for &(place, sample) in &placed {
                let (first, far) = (place.as_uvec2(), place - place.as_uvec2().as_vec2());
                for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
                    let texel = self.index(first + step);
                    let nearness = (1.0 - (step.as_vec2() - far).abs()).element_product();
                    let weight = nearness * colors[texel].map_or(1.0, |it| 1.001 - sample.cost(it));
                    sums[texel] = (sums[texel].0 + sample.color * weight, sums[texel].1 + weight);
                }
            }
            colors = sums
                .into_iter()
                .map(|(sum, weight)| (weight > 1e-5).then(|| sum / weight))
                .collect();
        }
        for &(min, max) in boxes {
            self.fill_gaps(&mut colors, min.as_ivec2(), max.as_ivec2());
        }
        // A colour that is in use takes no more of the palette.
        let spare = colors.iter().flatten().next().copied().unwrap_or_default();
        self.colors = colors.into_iter().map(|color| color.unwrap_or(spare)).collect();
    }

    /// Gives each texel of a box that no pixel fell on the colour of the nearest that has one.
    fn fill_gaps(&self, colors: &mut [Option<Vec3A>], min: IVec2, max: IVec2) {
        let index = |texel: IVec2| self.index(texel.as_uvec2());
        let all = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| IVec2::new(x, y)));
        let mut waiting =
            std::collections::VecDeque::from_iter(all.filter(|&it| colors[index(it)].is_some()));
        while let Some(texel) = waiting.pop_front() {
            for next in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| texel + step) {
                if next.cmpge(min).all() && next.cmplt(max).all() && colors[index(next)].is_none() {
                    colors[index(next)] = colors[index(texel)];
                    waiting.push_back(next);
                }
            }
        }
    }
}

impl Chart {
    /// Turns the facets so that their box is smallest.
    fn new(mut facets: Vec<(u32, [Vec2; 3])>) -> Self {
        const TRIED_FACETS: usize = 8;
        let bounds = |turn: Vec2| {
            let corners = || facets.iter().flat_map(|it| it.1).map(|it| turn.rotate(it));
            let min = corners().fold(Vec2::MAX, Vec2::min);
            (turn, min, corners().fold(Vec2::MIN, Vec2::max) - min)
        };
        let edges =
            facets.iter().take(TRIED_FACETS).flat_map(|&(_, [a, b, c])| [b - a, c - b, a - c]);
        let turns = edges.map(|edge| (edge * Vec2::new(1.0, -1.0)).normalize_or(Vec2::X));
        let tightest = turns
            .map(bounds)
            .min_by(|a, b| a.2.element_product().total_cmp(&b.2.element_product()));
        let (turn, _, size) = tightest.unwrap_or_default();
        let (turn, min, size) = bounds(if size.y > size.x { turn.perp() } else { turn });
        facets.iter_mut().flat_map(|it| &mut it.1).for_each(|it| *it = turn.rotate(*it) - min);
        Self { facets, size }
    }

    fn texels(&self, scale: f32) -> UVec2 {
        (self.size * scale).round().as_uvec2() + 1
    }
}

/// Each grows from the largest facet that is left, over those that face about the same way.
fn charts(mesh: &Mesh, chosen: &[bool]) -> Vec<Chart> {
    let areas = Vec::from_iter(mesh.facets.iter().map(|facet| area(mesh.positions(facet))));
    let mut seeds = Vec::from_iter(mesh.ids());
    seeds.sort_by(|&a, &b| areas[b as usize].length().total_cmp(&areas[a as usize].length()));
    let (mut is_left, mut charts) = (chosen.to_vec(), Vec::new());
    for seed in seeds {
        if !std::mem::take(&mut is_left[seed as usize]) {
            continue;
        }
        let normal = areas[seed as usize].normalize_or(Vec3A::Y);
        let (right, up) = normal.any_orthonormal_pair();
        let flat =
            |id: u32| mesh.positions(mesh.facet(id)).map(|it| Vec2::new(it.dot(right), it.dot(up)));
        let (mut facets, mut done) = (vec![(seed, flat(seed))], 0);
        while let Some(&(id, _)) = facets.get(done) {
            done += 1;
            for next in mesh.facet(id).edges().into_iter().flat_map(|edge| mesh.beside(edge)) {
                if is_left[next as usize]
                    && areas[next as usize].normalize_or_zero().dot(normal) > FLATNESS
                    && !facets.iter().any(|it| covers_middle(it.1, flat(next)))
                {
                    is_left[next as usize] = false;
                    facets.push((next, flat(next)));
                }
            }
        }
        charts.push(Chart::new(facets));
    }
    charts
}

fn covers_middle(triangle: [Vec2; 3], [a, b, c]: [Vec2; 3]) -> bool {
    let solid = |it: Vec2| Vec3A::new(it.x, it.y, 0.0);
    weights_at(triangle.map(solid), solid((a + b + c) / 3.0))
        .is_some_and(|it| it.min_element() > 0.0)
}

/// The corner of each chart, if all fit. Each goes as low as it can on the skyline of the others.
fn packed(charts: &[Chart], scale: f32, room: UVec2) -> Option<Vec<UVec2>> {
    let area: u64 = charts.iter().map(|it| it.texels(scale).as_u64vec2().element_product()).sum();
    if area > u64::from(room.element_product()) {
        return None;
    }
    let mut heights = vec![0; room.x as usize];
    let place = |chart: &Chart| {
        let size = chart.texels(scale);
        let steps = (0..heights.len()).filter(|&x| x == 0 || heights[x] != heights[x - 1]);
        let floor = |x: usize| Some((*heights.get(x..x + size.x as usize)?.iter().max()?, x));
        let (y, x) = steps.filter_map(floor).min()?;
        heights[x..x + size.x as usize].fill(y + size.y);
        (y + size.y <= room.y).then_some(UVec2::new(x as u32, y))
    };
    charts.iter().map(place).collect()
}
