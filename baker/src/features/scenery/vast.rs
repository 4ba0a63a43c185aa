//! Vast meshes, such as sky domes, seas and plains. Cut as finely as the rest, a few faces would
//! become thousands, so their pieces grow with their distance from everything else.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::placed::Placed;
use crate::geometry::{self, Bounds, Finish, LONGEST_EDGE, Polygon, Triangle, point_key};
use crate::scene::hierarchy::Hierarchy;

/// A mesh is vast if cutting it as usual would add more triangles than this.
const MOST_ADDED: f32 = 256.0;
/// In metres. Faces this near to the height of the action may be walked on,
const UNDERFOOT: f32 = 32.0;
/// and so their mesh is cut as usual for this much farther around, or if it is finely tiled for
/// this many pieces.
const WALK: f32 = 256.0;
const WALK_PIECES: f32 = 32.0;
/// Ground whose texture would add more triangles than this repeats it less often far away.
const MOST_ADDED_BY_TILING: f32 = 12_000.0;
/// Each tier of merged geometry has units this many bits coarser than the one before.
const TIER_BITS: i32 = 2;
/// In metres: the longest edge of each tier, which keeps its chunks within what the GTE holds.
const TIER_EDGES: [f32; 3] = [1.5 * LONGEST_EDGE, 4.0 * LONGEST_EDGE, 24.0 * LONGEST_EDGE];

/// Whether cutting would multiply the triangles.
pub(crate) fn is_vast(triangles: &[Triangle], finishes: &[Finish]) -> bool {
    added_by_cutting(triangles, finishes) > MOST_ADDED
}

fn added_by_cutting(triangles: &[Triangle], finishes: &[Finish]) -> f32 {
    let added = |it: &Triangle| 2.0 * it.area().length() / piece(it, finishes).powi(2) - 1.0;
    let long = triangles.iter().filter(|&&it| Polygon::from(it).longest_edge() > LONGEST_EDGE);
    long.map(|it| added(it).max(0.0)).sum()
}

/// The side of the pieces that a face is usually cut into, in metres.
fn piece(triangle: &Triangle, finishes: &[Finish]) -> f32 {
    let pages = finishes[triangle.tag.finish].pages_spanned(&triangle.corners);
    (geometry::bounds(&[*triangle]).size().max_element() / pages.max(1.0)).min(LONGEST_EDGE)
}

/// The box around where things happen: all that has no mesh or moves, and all small faces.
pub(crate) fn action(hierarchy: &Hierarchy, placed: &[Placed]) -> Bounds {
    let unseen = hierarchy.entries().iter().filter(|it| {
        it.pool_root.is_none() && (!it.is_static || it.object.components.mesh_renderer.is_none())
    });
    let mut boxes: Vec<_> = unseen.map(|entry| Bounds::point(entry.position())).collect();
    for placed in placed.iter().filter(|it| hierarchy.get(it.object).pool_root.is_none()) {
        if placed.bounds.size().max_element() <= LONGEST_EDGE {
            boxes.push(placed.bounds);
        } else {
            let faces = placed.in_world().into_iter().map(Polygon::from);
            let small = faces.filter(|face| face.longest_edge() <= LONGEST_EDGE);
            boxes.extend(small.map(|face| Bounds::of(face.positions())));
        }
    }
    boxes.into_iter().reduce(Bounds::union).unwrap_or(Bounds::point(Vec3::ZERO))
}

/// Cuts a vast mesh, which is in the world. `usual` is the longest edge of a face near the action.
pub(crate) fn cut(
    triangles: Vec<Triangle>,
    finishes: &[Finish],
    action: Bounds,
    usual: impl Fn(&Polygon) -> f32,
) -> Option<Vec<Triangle>> {
    let is_underfoot = |triangle: &&Triangle| {
        let Bounds { min, max } = geometry::bounds(&[**triangle]);
        triangle.area().normalize_or_zero().y >= super::ground::UPWARD
            && max.y >= action.min.y - UNDERFOOT
            && min.y <= action.max.y + UNDERFOOT
    };
    let underfoot = triangles.iter().filter(is_underfoot);
    let ground_piece = underfoot.map(|it| piece(it, finishes)).reduce(f32::max);
    let thins_out =
        ground_piece.is_some() && added_by_cutting(&triangles, finishes) > MOST_ADDED_BY_TILING;
    let walk =
        ground_piece.map_or(0.0, |it| if thins_out { WALK.min(WALK_PIECES * it) } else { WALK });
    let margin = Vec3::new(walk, 0.0, walk);
    let near = Bounds { min: action.min - margin, max: action.max + margin };
    let gap = |polygon: &Polygon| near.gap(Bounds::of(polygon.positions()));
    let longest = |polygon: &Polygon| match gap(polygon) {
        gap if gap < LONGEST_EDGE => usual(polygon),
        gap => gap.min(TIER_EDGES[2] / 1.5),
    };
    if !thins_out {
        return geometry::cut(triangles, finishes, longest);
    }
    // Far ground is seen edge on, so its texture can repeat less often and need no cutting.
    let mut pieces = geometry::cut_by_size(triangles, longest)?;
    for triangle in pieces.iter_mut().filter(|it| gap(&Polygon::from(**it)) > 0.0) {
        let pages = finishes[triangle.tag.finish].pages_spanned(&triangle.corners);
        if pages > 1.0 {
            let least = triangle.corners.iter().fold(Vec2::MAX, |least, it| least.min(it.uv));
            let stretch = pages.log2().ceil().exp2();
            triangle.corners.iter_mut().for_each(|it| it.uv = (it.uv - least) / stretch);
        }
    }
    geometry::cut(pieces, finishes, |_| f32::INFINITY)
}

/// How many bits coarser than usual the units of a face's chunk must be.
pub(crate) fn coarseness(polygon: &Polygon) -> i32 {
    let edge = polygon.longest_edge();
    TIER_BITS * TIER_EDGES[..2].iter().filter(|&&longest| edge > longest).count() as i32
}

/// Moves each corner to where the coarsest chunk that has it will round it, so that all agree.
pub(crate) fn snap_tiers(polygons: &mut [Polygon], unit_bits: i32) {
    let mut coarsest = HashMap::new();
    for polygon in polygons.iter().filter(|it| coarseness(it) > 0) {
        for point in polygon.positions() {
            let bits = coarsest.entry(point_key(point)).or_insert(0);
            *bits = coarseness(polygon).max(*bits);
        }
    }
    for corner in polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
        if let Some(bits) = coarsest.get(&point_key(corner.position)) {
            let metre = ((unit_bits - bits) as f32).exp2();
            corner.position = (corner.position * metre).round() / metre;
        }
    }
}
