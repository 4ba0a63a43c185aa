//! Drawn ground that no collider stands for, kept as faces for shadows to lie on.

use glam::{Affine3A, Mat3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::Serialize;

use super::distance::Envelope;
use super::soup::{SLOPE, Soup, area};
use super::{Detail, Instance, Shared, faces, groups, simplify, stored, ups};
use crate::Cache;
use crate::geometry::Bounds;

/// Metres. A collider this near to drawn ground stands for it.
const COVERED: f32 = 0.1;
/// A shadow does not need the millimetres that a piece's axes lose over this length.
const LONGEST_EDGE: f32 = 256.0;
/// Metres: the widest that a tile is, and the most that its stones differ in height.
const TILE_WIDTH: f32 = 4.5;
const TILE_RELIEF: f32 = 0.1;

/// The ground of `drawn`, in patches of at least `least_area`, that is away from the triangles of
/// `solid`. An instance that has none is nobody's user.
pub(crate) fn share_ground(
    drawn: &[Instance],
    solid: Vec<[Vec3; 3]>,
    least_area: f32,
    cache: &Cache,
) -> Vec<Shared> {
    let groups = groups(&Vec::from_iter(drawn.iter().map(Some)));
    let models = groups.par_iter().map(|group| (stored(group), group[0].1.detail)).collect();
    cache.step("ground for shadows", &Input { models, solid, least_area }, |input| {
        let solid = Envelope::new(input.solid.clone(), COVERED);
        input
            .models
            .par_iter()
            .filter_map(|model| shared(model, &solid, input.least_area))
            .collect()
    })
}

/// A model's triangles and users, and how closely to follow it.
type Drawn = ((Soup, Vec<(usize, Affine3A)>), Detail);

#[derive(Serialize)]
struct Input {
    models: Vec<Drawn>,
    solid: Vec<[Vec3; 3]>,
    least_area: f32,
}

fn shared(((mesh, users), detail): &Drawn, solid: &Envelope, least_area: f32) -> Option<Shared> {
    let mut users = users.clone();
    let turns: Vec<Mat3> = users.iter().map(|it| it.1.matrix3.into()).collect();
    let ups = ups(&turns);
    let is_upright = ups.iter().all(|up| up.y > 0.99);
    let tile = is_upright.then(|| as_tile(mesh)).flatten();
    let mesh = tile.as_ref().unwrap_or(mesh);
    let patches = mesh.only(&mesh.upward(&ups, least_area));
    let mut is_bare = vec![false; patches.triangles.len()];
    users.retain(|(_, transform)| {
        let mut has_any = false;
        for (&triangle, is_bare) in patches.triangles.iter().zip(&mut is_bare) {
            let corners = patches.corners(triangle).map(|it| transform.transform_point3(it));
            let finest = (Bounds::of(corners).size().max_element() / 64.0).max(0.5);
            if !(*is_bare && has_any) && solid.stray(corners, finest).is_some() {
                (*is_bare, has_any) = (true, true);
            }
        }
        has_any
    });
    if users.is_empty() {
        return None;
    }
    let flat = simplify::flattened(&patches.only(&is_bare));
    let simple = simplify::roughened(&flat, &[], flat.seams(), detail.tolerance);
    let faces = faces::of(&simple, &turns, LONGEST_EDGE);
    (!faces.is_empty()).then_some(Shared { faces, users })
}

/// One rectangle for cobbles or planks, so that no shadow falls between them.
fn as_tile(mesh: &Soup) -> Option<Soup> {
    let mut tops = mesh.all_corners();
    tops.retain(|&it| area(it).normalize_or_zero().y >= SLOPE);
    let Bounds { min, max } = Bounds::of(tops.iter().flatten().copied());
    let (size, covered) = (max - min, tops.iter().map(|&it| area(it).y).sum::<f32>());
    let is_tile = size.y <= TILE_RELIEF
        && size.xz().max_element() <= TILE_WIDTH
        && covered > 0.85 * size.x * size.z;
    is_tile.then(|| {
        let weighted = |&it: &[Vec3; 3]| area(it).y * (it[0].y + it[1].y + it[2].y) / 3.0;
        let height = tops.iter().map(weighted).sum::<f32>() / covered;
        let [a, b, c, d] = [(min.x, min.z), (min.x, max.z), (max.x, max.z), (max.x, min.z)]
            .map(|(x, z)| Vec3::new(x, height, z));
        Soup::welded([[a, b, c], [a, c, d]], 0)
    })
}
