//! How single faces sort among their neighbours, and how simpler levels keep that.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Polygon, Tag, Triangle, point_key};

/// A face with a longer edge than this many metres is one that things stand on or against.
const BACKING_EDGE: f32 = 1.0;
/// A level that merges an ordered face away serves only once that face is this many pixels across.
const UNSEEN_PIXELS: f32 = 12.0;

/// The default is for a face that sorts rightly as it is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Order {
    /// The two triangles of a quad share this, so that neither is paired with another.
    pub face: Option<NonZeroU32>,
    /// Adds to [`Tag::bias`].
    pub bias: i8,
    /// `None` leaves it to the face's size.
    pub is_backing: Option<bool>,
}

impl Tag {
    /// What two triangles must share to make a quad.
    pub(super) fn for_pairing(self) -> Self {
        Self { order: Order { face: self.order.face, ..Order::default() }, ..self }
    }
}

impl Polygon {
    /// Whether it sorts by its farthest corner.
    pub(crate) fn is_backing(&self) -> bool {
        // A long thin face, such as a bevel, backs nothing.
        self.tag.order.is_backing.unwrap_or_else(|| {
            self.longest_edge() > BACKING_EDGE
                && self.area().length() > BACKING_EDGE * BACKING_EDGE / 2.0
        })
    }
}

/// Makes levels with `simplify`, which sees no orders, and then gives their triangles the orders of
/// the finest. Each level comes with the size of a pixel from which it serves.
pub(crate) fn keep_in_levels(
    finest: &[Triangle],
    simplify: impl FnOnce(&[Triangle]) -> Vec<(Vec<Triangle>, f32)>,
) -> Vec<(Vec<Triangle>, f32)> {
    let plain = |it: &Triangle| Triangle { tag: Tag { order: Order::default(), ..it.tag }, ..*it };
    let mut levels = simplify(&finest.iter().map(plain).collect::<Vec<_>>());
    let ordered: Vec<_> = finest.iter().filter(|it| it.tag.order.face.is_some()).collect();
    if ordered.is_empty() {
        return levels;
    }
    let mut at_point: HashMap<_, Vec<_>> = HashMap::new();
    for triangle in finest {
        for point in triangle.positions() {
            at_point.entry(point_key(point)).or_default().push(triangle);
        }
    }
    let mut least_pixel = 0.0_f32;
    for (triangles, pixel_size) in &mut levels {
        for triangle in triangles.iter_mut() {
            triangle.tag.order = inherited(triangle, &at_point);
        }
        let kept: HashSet<_> = triangles.iter().map(shape).collect();
        let lost = ordered.iter().filter(|it| !kept.contains(&shape(it)));
        least_pixel = lost.map(|it| stake(it) / UNSEEN_PIXELS).fold(least_pixel, f32::max);
        *pixel_size = pixel_size.max(least_pixel);
    }
    // Of levels that begin to serve together, only the simplest is ever drawn.
    levels.reverse();
    levels.dedup_by_key(|(_, pixel_size)| *pixel_size);
    levels.reverse();
    levels
}

/// The same for any order of the corners.
fn shape(triangle: &Triangle) -> [[u32; 3]; 3] {
    let mut corners = triangle.positions().map(point_key);
    corners.sort_unstable();
    corners
}

/// In metres: about how wide a patch could go wrong without the triangle's order.
fn stake(triangle: &Triangle) -> f32 {
    let width = (2.0 * triangle.area().length()).sqrt();
    width.min(
        width / 4.0 + f32::from(triangle.tag.order.bias).abs() / greybox_order::STEPS_PER_METRE,
    )
}

/// The order of the finest triangle that is most like this one, or only its bias if it differs.
fn inherited(triangle: &Triangle, at_point: &HashMap<[u32; 3], Vec<&Triangle>>) -> Order {
    let (corners, normal) = (shape(triangle), triangle.area().normalize_or_zero());
    let likeness = |other: &Triangle| {
        let shared = shape(other).iter().filter(|it| corners.contains(it)).count();
        shared as f32 + 4.0 * other.area().normalize_or_zero().dot(normal)
    };
    let touching = corners.iter().filter_map(|it| at_point.get(it)).flatten();
    match touching.map(|it| (likeness(it), it)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, like)) if shape(like) == corners => like.tag.order,
        Some((_, like)) => Order { bias: like.tag.order.bias, ..Order::default() },
        None => Order::default(),
    }
}
