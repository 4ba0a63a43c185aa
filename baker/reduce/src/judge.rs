//! The cost of a mesh, and of an edit to it: about how many pixels of all the views differ from the
//! source's. Each pixel remembers its nearest few facets, so an edit redraws only its own.

use glam::{Mat3A, Vec3A, Vec4};

use crate::Source;
use crate::mesh::{Edit, Facet, Mesh, Point, Shade};
use crate::raster::Projected;
use crate::reference::{Target, targets};
use crate::view::{self, View};

const VIEWS: usize = 32;
/// An edit is given up if after so many views it is worse than its rival by so many pixels.
const CHECKPOINTS: [(usize, f32); 4] = [(4, 1.5), (8, 0.5), (14, 0.1), (22, 0.0)];
/// How many views an estimate takes.
const GLANCE: usize = 8;
const LAYERS: usize = 4;
/// Setting a triangle up takes as long as filling this many pixels.
const SETUP_WORK: u64 = 4;

/// These scale the squares of errors, so that one is about to show. The first is for normals,
const NORMAL: f32 = 4.0;
/// of whose error this share remains once the shading is baked into a texture,
const BAKED_NORMAL: f32 = 0.5;
/// or this share if the light is known.
const STEADY_NORMAL: f32 = 0.2;
/// A baked edge slips by about this share of the surface's distance from the source, squared.
const PARALLAX: f32 = 0.12;
/// Even a perfect bake has texels that show, and takes memory.
const BAKING: f32 = 0.04;
/// A surface is plainly out of place at this share of the model's size.
const ASTRAY: f32 = 0.12;
/// The more this is, the more an error counts that does not quite show.
const SOFTNESS: f32 = 0.5;

#[derive(Clone, Copy)]
struct Layer {
    key: f32,
    cost: f32,
    /// Zero is the background, and a facet is one more than its id.
    owner: u32,
}

struct Pixel {
    target: Target,
    /// The nearest first, and then the background as often as there is room.
    layers: [Layer; LAYERS],
    /// What is nearest in the trial whose number is its `owner`.
    trial: Layer,
}

impl Pixel {
    fn background(target: &Target) -> Layer {
        Layer { key: f32::MAX, cost: target.weight * target.emphasis, owner: 0 }
    }

    /// The nearest layer that is not lifted.
    #[inline]
    fn behind(&self, is_lifted: &[bool]) -> Layer {
        let layer = self.layers.iter().find(|it| !is_lifted[it.owner as usize]);
        layer.copied().unwrap_or(Self::background(&self.target))
    }
}

/// What some facets add to the cost, after each view.
#[derive(Clone, Copy)]
pub(crate) struct Score([f32; VIEWS]);

impl Score {
    pub(crate) fn total(&self) -> f32 {
        self.0[VIEWS - 1]
    }
}

pub(crate) struct Judge {
    pub mesh: Mesh,
    /// The side of a pixel, in the model's units.
    pub pixel: f32,
    /// The pixels drawn so far, which stand for time.
    pub work: u64,
    pictures: Vec<(View, Vec<Pixel>)>,
    /// By [`Layer::owner`]: the facets that trials take the place of.
    is_lifted: Vec<bool>,
    trials: u32,
    /// How many of the views a score takes.
    views: usize,
    weighing: Weighing,
}

#[derive(Clone, Copy)]
struct Weighing {
    /// One over [`ASTRAY`] in pixels.
    straying: f32,
    baked_normal: f32,
    baking: f32,
}

impl Judge {
    /// The source covers about `pixels` in all views together. With `snaps`, they are
    /// [snapped](View::snapped).
    pub(crate) fn new(
        Source { model, mesh: source, poses, .. }: &Source,
        mesh: Mesh,
        pixels: f32,
        snaps: bool,
    ) -> Self {
        let scale = view::scale_to_cover(source, poses, pixels / VIEWS as f32);
        let size = scale * source.sides.size();
        let pixel = |target: Target| {
            let background = Pixel::background(&target);
            Pixel { target, layers: [background; LAYERS], trial: background }
        };
        let picture = |view: View| {
            let view = if snaps { view.snapped(size) } else { view };
            let pixels = targets(model, source, &view).into_iter().map(pixel).collect();
            (view, pixels)
        };
        let mut judge = Self {
            pixel: scale.recip(),
            work: 0,
            pictures: view::usual(source, poses, VIEWS, scale).into_iter().map(picture).collect(),
            is_lifted: Vec::new(),
            trials: 0,
            views: VIEWS,
            weighing: Weighing {
                baking: if model.may_bake { BAKING } else { f32::INFINITY },
                straying: (ASTRAY * size).recip(),
                baked_normal: if model.has_steady_light { STEADY_NORMAL } else { BAKED_NORMAL },
            },
            mesh: mesh.clone(),
        };
        judge.start_over(mesh);
        judge.refit_all();
        judge
    }

    pub(crate) fn start_over(&mut self, mesh: Mesh) {
        for pixel in self.pictures.iter_mut().flat_map(|it| &mut it.1) {
            pixel.layers = [Pixel::background(&pixel.target); LAYERS];
        }
        self.is_lifted = vec![false; mesh.facets.len() + 1];
        self.mesh = mesh;
        Vec::from_iter(self.mesh.ids()).into_iter().for_each(|id| self.draw(id));
    }

    /// Of the whole mesh, and by facet that of the pixels which each shows in.
    pub(crate) fn costs(&self) -> (f32, Vec<f32>) {
        let mut costs = vec![0.0; self.is_lifted.len()];
        for pixel in self.pictures.iter().flat_map(|it| &it.1) {
            costs[pixel.layers[0].owner as usize] += pixel.layers[0].cost;
        }
        (costs.iter().sum(), costs.split_off(1))
    }

    /// What `judging` gives when scores are estimated from a few of the views.
    pub(crate) fn at_a_glance<T>(&mut self, judging: impl FnOnce(&mut Self) -> T) -> T {
        self.views = GLANCE;
        let result = judging(self);
        self.views = VIEWS;
        result
    }

    /// Begins trials of edits that remove these facets, and gives the score to beat.
    pub(crate) fn lift(&mut self, facets: &[u32]) -> Score {
        self.is_lifted.fill(false);
        facets.iter().for_each(|&id| self.is_lifted[id as usize + 1] = true);
        let added = facets.iter().map(|&id| *self.mesh.facet(id)).collect();
        self.score(&Edit { added, ..Edit::default() }, None).unwrap_or(Score([0.0; VIEWS]))
    }

    /// The score of an edit that removes the lifted facets, if it beats `rival`.
    pub(crate) fn score(&mut self, edit: &Edit, rival: Option<&Score>) -> Option<Score> {
        self.trials += 1;
        let points = Vec::from_iter(edit.added.iter().map(|it| self.mesh.points_after(it, edit)));
        let (mut score, mut sum, mut work) = ([0.0; VIEWS], 0.0, 0);
        let (trial, is_lifted, weighing) = (self.trials, &self.is_lifted[..], self.weighing);
        for (index, (view, pixels)) in self.pictures.iter_mut().enumerate().take(self.views) {
            for (facet, points) in edit.added.iter().zip(&points) {
                work += SETUP_WORK;
                let Some(triangle) = projected(facet, points, view) else { continue };
                triangle.fill(view.size, |pixel, weights| {
                    work += 1;
                    let pixel = &mut pixels[pixel];
                    if pixel.trial.owner != trial {
                        pixel.trial = Layer { owner: trial, ..pixel.behind(is_lifted) };
                    }
                    let key = triangle.keys.dot(weights);
                    if key < pixel.trial.key {
                        let cost = cost(facet, &triangle, weights, &pixel.target, weighing);
                        sum += cost - pixel.trial.cost;
                        pixel.trial = Layer { key, cost, owner: trial };
                    }
                });
            }
            score[index] = sum;
            self.work += std::mem::take(&mut work);
            let is_beaten = |rival: &Score| {
                CHECKPOINTS.iter().any(|it| it.0 == index + 1 && sum > rival.0[index] + it.1)
            };
            if rival.is_some_and(is_beaten) {
                return None;
            }
        }
        score[VIEWS - 1] = sum * VIEWS as f32 / self.views as f32;
        rival.is_none_or(|it| score[VIEWS - 1] < it.total()).then_some(Score(score))
    }

    /// Brings the shades of an edit's facets nearer to what they cover, by a step of least squares
    /// in which pixels that are far off count little. The edit removes the lifted facets.
    pub(crate) fn refit(&mut self, edit: &mut Edit) {
        for index in 0..edit.added.len() {
            let facet = edit.added[index];
            if facet.is_intact {
                continue;
            }
            let points = self.mesh.points_after(&facet, edit);
            let (mut normals, mut looks) = (Fit::default(), Fit::default());
            for (view, pixels) in &self.pictures {
                self.work += SETUP_WORK;
                let Some(triangle) = projected(&facet, &points, view) else { continue };
                triangle.fill(view.size, |pixel, weights| {
                    self.work += 1;
                    let (pixel, own) = (&pixels[pixel], Shade::mix(&facet.shades, weights));
                    let Target { shade, depth, weight, .. } = pixel.target;
                    if weight == 0.0
                        || triangle.keys.dot(weights) > pixel.behind(&self.is_lifted).key
                    {
                        return;
                    }
                    let astray =
                        ((triangle.depths.dot(weights) - depth) * self.weighing.straying).powi(2);
                    let normal = (shade.normal * triangle.facing() - own.normal).extend(0.0);
                    normals.add(weights, normal, normal.length_squared() * NORMAL / 2.0 + astray);
                    let look = shade.look - own.look;
                    if look.w.abs() < 1.0 {
                        looks.add(weights, look.with_w(0.0), look.length_squared() + astray);
                    }
                });
            }
            let steps = normals.steps().into_iter().zip(looks.steps());
            for (shade, (normal, look)) in edit.added[index].shades.iter_mut().zip(steps) {
                shade.normal = (shade.normal + Vec3A::from_vec4(normal)).normalize_or_zero();
                shade.look += look;
            }
        }
    }

    pub(crate) fn refit_all(&mut self) {
        let changed = self.mesh.ids().filter(|&id| !self.mesh.facet(id).is_intact);
        for id in Vec::from_iter(changed) {
            let edit = Edit { removed: vec![id], added: vec![*self.mesh.facet(id)], point: None };
            self.apply(edit);
        }
    }

    /// Makes an edit, with its shades refitted.
    pub(crate) fn apply(&mut self, mut edit: Edit) {
        self.is_lifted.fill(false);
        edit.removed.iter().for_each(|&id| self.erase(id));
        self.refit(&mut edit);
        let added = self.mesh.apply(edit);
        self.is_lifted.resize(self.mesh.facets.len() + 1, false);
        added.into_iter().for_each(|id| self.draw(id));
    }

    fn draw(&mut self, id: u32) {
        let (facet, weighing) = (*self.mesh.facet(id), self.weighing);
        self.each_pixel(id, |pixel, triangle, weights| {
            let key = triangle.keys.dot(weights);
            if let Some(place) = pixel.layers.iter().position(|it| key < it.key) {
                let cost = cost(&facet, triangle, weights, &pixel.target, weighing);
                let mut layer = Layer { key, cost, owner: id + 1 };
                pixel.layers[place..].iter_mut().for_each(|it| std::mem::swap(it, &mut layer));
            }
        });
    }

    fn erase(&mut self, id: u32) {
        self.each_pixel(id, |pixel, _, _| {
            if let Some(place) = pixel.layers.iter().position(|it| it.owner == id + 1) {
                let mut layer = Pixel::background(&pixel.target);
                pixel.layers[place..]
                    .iter_mut()
                    .rev()
                    .for_each(|it| std::mem::swap(it, &mut layer));
            }
        });
    }

    fn each_pixel(&mut self, id: u32, mut visit: impl FnMut(&mut Pixel, &Projected, Vec3A)) {
        let facet = self.mesh.facet(id);
        let points = facet.points.map(|point| self.mesh.point(point));
        for (view, pixels) in &mut self.pictures {
            self.work += SETUP_WORK;
            let Some(triangle) = projected(facet, &points, view) else { continue };
            triangle.fill(view.size, |pixel, weights| {
                self.work += 1;
                visit(&mut pixels[pixel], &triangle, weights);
            });
        }
    }
}

#[inline]
fn projected(facet: &Facet, [a, b, c]: &[Point; 3], view: &View) -> Option<Projected> {
    Projected::new([view.project(a), view.project(b), view.project(c)], facet.two_sided, view)
}

/// About how likely a pixel of a facet is to differ from the source's.
#[inline]
fn cost(
    facet: &Facet,
    triangle: &Projected,
    weights: Vec3A,
    target: &Target,
    weighing: Weighing,
) -> f32 {
    if target.weight == 0.0 {
        return 1.0;
    }
    let own = Shade::mix(&facet.shades, weights);
    let gap = triangle.depths.dot(weights) - target.depth;
    let turn = (own.normal * triangle.facing()).distance_squared(target.shade.normal);
    let light = NORMAL * target.brightness * turn;
    let as_it_is = own.look.distance_squared(target.shade.look) + light;
    let baked = weighing.baking
        + PARALLAX * (gap * target.sharpness).powi(2)
        + weighing.baked_normal * light;
    let error = if as_it_is < baked { as_it_is } else { baked } + (gap * weighing.straying).powi(2);
    let odds = error * (error + SOFTNESS);
    target.emphasis * odds / (odds + 1.0 + SOFTNESS)
}

/// The normal equations for a change to the values at a facet's corners.
struct Fit {
    products: Mat3A,
    errors: [Vec4; 3],
}

impl Default for Fit {
    fn default() -> Self {
        Self { products: Mat3A::ZERO, errors: [Vec4::ZERO; 3] }
    }
}

impl Fit {
    /// `doubt` is the square of how far off the pixel is.
    #[inline]
    fn add(&mut self, weights: Vec3A, error: Vec4, doubt: f32) {
        let trusted = weights / (1.0 + doubt).powi(2);
        self.products +=
            Mat3A::from_cols(weights * trusted.x, weights * trusted.y, weights * trusted.z);
        self.errors[0] += error * trusted.x;
        self.errors[1] += error * trusted.y;
        self.errors[2] += error * trusted.z;
    }

    /// By corner. Damping keeps a corner that few pixels are near from running wild.
    fn steps(&self) -> [Vec4; 3] {
        const DAMPING: f32 = 0.03;
        let trace = self.products.x_axis.x + self.products.y_axis.y + self.products.z_axis.z;
        let inverse = (self.products + Mat3A::IDENTITY * (DAMPING * trace + 0.01)).inverse();
        let [a, b, c] = self.errors;
        [inverse.x_axis, inverse.y_axis, inverse.z_axis].map(|it| a * it.x + b * it.y + c * it.z)
    }
}
