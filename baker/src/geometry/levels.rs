//! Levels of detail.
//!
//! For ever larger pixels, a mesh is simplified as far as cannot be seen. Each result that has
//! about half the faces of the last level becomes the next.

use std::collections::HashSet;
use std::f32::consts::SQRT_2;

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::blur::blurred;
use super::index::polygons;
use super::simplify::Simplifier;
use super::{
    Finish, LONGEST_EDGE, MeshPlan, Polygon, Seams, Triangle, bounds, cut, point_key, weld,
};

/// A level has at most this share of the faces of the one before,
const LEVEL_SHARE: f32 = 0.56;
/// or this share if it is skinned, since that has few quads to lose and costs more to draw,
const SKINNED_SHARE: f32 = 0.64;
/// and this many fewer, or it would not be worth its memory.
const LEAST_SAVING: usize = 8;
/// The first level serves once the mesh is this many pixels across, and the last by this many.
const SIZES_IN_PIXELS: [f32; 2] = [1024.0, 6.0];
/// Triangles that cover fewer pixels than this, on average, are wasted.
const TRIANGLE_PIXELS: f32 = 4.0;
/// To be rid of those, a level may stray by this many pixels. Otherwise it may by one.
const CROWDED_ERROR_PIXELS: f32 = 3.0;
/// Simplifying makes no edge longer than this many pixels, because depth and fog need vertices too.
const EDGE_PIXELS: f32 = 96.0;
/// Many small parts, such as bricks or leaves, could each vanish unseen, but not all together. So a
/// level keeps this share of the mesh's area, or of its outline from every side.
const LEAST_KEPT: f32 = 0.6;
/// How many triangles are tried against an outline.
const OUTLINE_SAMPLES: usize = 256;

/// False for a mesh that has too few faces, or is never seen small enough, to need coarser levels.
pub(crate) fn may_have_any(plan: &MeshPlan) -> bool {
    let size = bounds(plan.triangles).size().max_element();
    plan.triangles.len() >= 2 * LEAST_SAVING && size / SIZES_IN_PIXELS[0] < plan.largest_pixel
}

/// The coarser levels, each with the size in metres of the pixel at which it begins to serve.
pub(crate) fn levels(plan: &MeshPlan, finishes: &[Finish]) -> Vec<(Vec<Triangle>, f32)> {
    let mut levels = Vec::new();
    let size = bounds(plan.triangles).size().max_element();
    let [least, most] = SIZES_IN_PIXELS.map(|pixels| size / pixels);
    let mut count = polygons(plan.triangles, finishes).len();
    let share = if plan.skin.is_some() { SKINNED_SHARE } else { LEVEL_SHARE };
    let seams = Seams::new(plan.triangles, plan.border);
    let blurs: Vec<_> = plan.triangles.iter().map(|it| blurred(it, finishes)).collect();
    let mut stage: Option<Stage> = None;
    let edges = plan.triangles.iter().map(|&it| Polygon::from(it).longest_edge());
    let own_edge = edges.fold(0.0, f32::max);

    let pixels = std::iter::successors(Some(least), |pixel| Some(pixel * SQRT_2));
    for pixel in pixels.take_while(|&pixel| pixel < most.min(plan.largest_pixel)) {
        let wanted = ((count as f32 * share) as usize).min(count.saturating_sub(LEAST_SAVING));
        if wanted == 0 {
            break;
        }
        let plain = blurs.iter().map(|blur| blur.filter(|&(_, from)| from <= pixel));
        let plain_count = plain.clone().flatten().count();
        stage.take_if(|stage| stage.plain_count != plain_count);
        let Stage { mesh, halves, .. } = stage.get_or_insert_with(|| {
            let seen = plain.zip(plan.triangles).map(|(plain, &own)| plain.map_or(own, |it| it.0));
            Stage::new(seen.collect(), plain_count, &seams, plan, finishes)
        });
        let [joined, loose] = halves;
        joined.simplify(mesh, pixel, &[]);
        loose.simplify(mesh, pixel, &joined.now);
        let indices = [&joined.now[..], &loose.now[..]].concat();
        // At best all pair into quads.
        if indices.len() / 6 > wanted {
            continue;
        }
        let longest = match plan.skin {
            // A cut across a joint would leave a corner that belongs to neither bone.
            Some(_) => f32::INFINITY,
            None => (EDGE_PIXELS * pixel).min(2.0 * LONGEST_EDGE).max(own_edge),
        };
        // A texture that repeats often has the faces cut up again as finely as they were.
        let Some(level) =
            recut(mesh.triangles(&indices), longest, 2 * wanted, &seams, plan, finishes)
        else {
            continue;
        };
        let faces = polygons(&level, finishes).len();
        if (1..=wanted).contains(&faces) {
            count = faces;
            levels.push((level, pixel));
        }
    }
    levels
}

/// The mesh for as long as the same number of its triangles do without their texture.
struct Stage {
    plain_count: usize,
    mesh: Simplifier,
    halves: [Half; 2],
}

impl Stage {
    fn new(
        triangles: Vec<Triangle>,
        plain_count: usize,
        seams: &Seams,
        plan: &MeshPlan,
        finishes: &[Finish],
    ) -> Self {
        let mut mesh = Simplifier::for_levels(triangles, finishes, plan.coloring);
        mesh.lock(|point| seams.holds(point));
        // Only what meets nothing else may lose whole parts.
        let halves = [(true, SimplifyOptions::None), (false, SimplifyOptions::Prune)]
            .map(|(joined, options)| Half::new(&mesh, options, |it| seams.is_joined[it] == joined));
        Self { plain_count, mesh, halves }
    }
}

/// Triangles that are simplified together, as indices of their corners.
struct Half {
    whole: Vec<u32>,
    area: f32,
    options: SimplifyOptions,
    /// The simplest so far.
    now: Vec<u32>,
}

impl Half {
    fn new(mesh: &Simplifier, options: SimplifyOptions, has: impl Fn(usize) -> bool) -> Self {
        let whole = mesh.indices_of(has);
        Self { area: area(&mesh.positions_of(&whole)), options, now: whole.clone(), whole }
    }

    /// `others` are the mesh's other triangles, which keep its outline too.
    fn simplify(&mut self, mesh: &Simplifier, pixel: f32, others: &[u32]) {
        // On average a face shows half its area.
        let worthwhile = (self.area / 2.0 / (TRIANGLE_PIXELS * pixel * pixel)) as usize;
        for (triangles, error) in [(0, pixel), (worthwhile, CROWDED_ERROR_PIXELS * pixel)] {
            if self.now.len() <= 3 * triangles {
                return;
            }
            let simpler = [self.options, SimplifyOptions::None]
                .into_iter()
                .map(|options| mesh.simplify(&self.whole, triangles, error, options))
                .find(|it| self.is_kept(mesh, it, others));
            if let Some(simpler) = simpler.filter(|it| it.len() < self.now.len()) {
                self.now = simpler;
            }
        }
    }

    fn is_kept(&self, mesh: &Simplifier, simpler: &[u32], others: &[u32]) -> bool {
        let mut simpler = mesh.positions_of(simpler);
        if area(&simpler) >= LEAST_KEPT * self.area {
            return true;
        }
        simpler.extend(mesh.positions_of(others));
        let whole = mesh.positions_of(&[&self.whole, others].concat());
        let samples = whole.iter().step_by(whole.len().div_ceil(OUTLINE_SAMPLES));
        (0..3).all(|axis| {
            let (mut total, mut covered) = (0.0, 0.0);
            for &[a, b, c] in samples.clone() {
                let (weight, middle) = ((b - a).cross(c - a)[axis].abs(), (a + b + c) / 3.0);
                total += weight;
                if simpler.iter().any(|triangle| covers(triangle, middle, axis)) {
                    covered += weight;
                }
            }
            covered >= LEAST_KEPT * total
        })
    }
}

fn area(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// Whether a triangle lies over a point, as seen along an axis.
fn covers(triangle: &[Vec3; 3], point: Vec3, axis: usize) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let turns = Vec3::new(a.cross(b)[axis], b.cross(c)[axis], c.cross(a)[axis]);
    turns != Vec3::ZERO && (turns.min_element() >= 0.0 || turns.max_element() <= 0.0)
}

/// Cuts the faces that have grown too large, and leaves no cracks within the mesh or around it.
/// `None` if that makes more than `most` triangles.
fn recut(
    triangles: Vec<Triangle>,
    longest: f32,
    most: usize,
    seams: &Seams,
    plan: &MeshPlan,
    finishes: &[Finish],
) -> Option<Vec<Triangle>> {
    let old: HashSet<_> = triangles.iter().flat_map(Triangle::positions).map(point_key).collect();
    let count = triangles.len();
    let pieces = cut(triangles, finishes, |_| longest)?;
    if pieces.len() == count {
        return Some(pieces);
    }
    if pieces.len() > most {
        return None;
    }
    let tolerance = 0.5 / plan.metre();
    let mut pieces = weld(pieces, tolerance);
    // The mesh across a seam has none of the new points.
    for corner in pieces.iter_mut().flat_map(|triangle| &mut triangle.corners) {
        if !old.contains(&point_key(corner.position))
            && let Some(end) = seams.nearest_end(corner.position, tolerance)
        {
            corner.position = end;
        }
    }
    pieces.retain(Triangle::has_three_corners);
    Some(pieces)
}
