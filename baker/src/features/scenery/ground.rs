//! The static faces that point up. With no depth buffer, ground must be drawn before whatever
//! stands on it, so it is sorted as if it were farther away.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use greybox_pack::ObjectId;

use super::placed::Placed;
use crate::geometry::{Bounds, Polygon, Tag};

/// The least upward part of a normal.
pub(crate) const UPWARD: f32 = 0.7;
/// In metres: an object no thicker than this is ground as a whole, if it is wide enough.
const SLAB: f32 = 0.35;
const WIDE: f32 = 1.0;
/// Ground with another floor this far below it or less stays where it is, or that floor and what
/// is on it would show through.
const HEADROOM: f32 = 2.5;
/// In 64ths of a metre.
const GROUND_BIAS: i16 = 64;
const CELL: f32 = 4.0;

pub(crate) struct Surface {
    /// Anticlockwise from above.
    pub corners: [Vec3; 3],
    owner: ObjectId,
    /// The area that its object covers.
    footprint: f32,
}

impl Surface {
    pub(crate) fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    }

    /// Of its plane.
    pub(crate) fn height_at(&self, place: Vec2) -> f32 {
        let normal = self.normal();
        self.corners[0].y - (place - self.corners[0].xz()).dot(normal.xz()) / normal.y
    }

    fn covers(&self, place: Vec2) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - place);
        [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)].iter().all(|&turn| turn <= 0.0)
    }

    /// The squares of the ground plan that it may reach into.
    pub(crate) fn cells(&self, size: f32) -> impl Iterator<Item = IVec2> + use<> {
        let bounds = Bounds::of(self.corners);
        let [low, high] =
            [bounds.min, bounds.max - 0.001].map(|it| (it.xz() / size).floor().as_ivec2());
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
    }
}

pub(crate) struct Ground {
    pub surfaces: Vec<Surface>,
    cells: HashMap<IVec2, Vec<usize>>,
    /// The height of the lowest top of anything.
    lowest: f32,
}

impl Ground {
    /// `lowest` is the height of the lowest top of any mesh.
    pub(crate) fn new(lowest: f32) -> Self {
        Self { surfaces: Vec::new(), cells: HashMap::new(), lowest }
    }

    pub(crate) fn add_face(&mut self, placed: &Placed, polygon: &Polygon) {
        polygon.triangles().for_each(|triangle| self.add(placed, triangle.positions()));
    }

    pub(crate) fn add_whole(&mut self, placed: &Placed) {
        if !is_slab(placed) {
            return placed
                .in_world()
                .iter()
                .for_each(|triangle| self.add(placed, triangle.positions()));
        }
        let Bounds { min, max } = placed.part.bounds;
        let corner = |x: f32, z: f32| {
            placed.transform.transform_point3(Vec3::new(x, 0.0, z)).with_y(placed.bounds.max.y)
        };
        let [a, b, c, d] = [
            corner(min.x, min.z),
            corner(min.x, max.z),
            corner(max.x, max.z),
            corner(max.x, min.z),
        ];
        // Whichever two of these point up, as the object is mirrored or not.
        [[a, b, c], [a, c, d], [a, c, b], [a, d, c]]
            .into_iter()
            .for_each(|corners| self.add(placed, corners));
    }

    fn add(&mut self, placed: &Placed, corners: [Vec3; 3]) {
        let [a, b, c] = corners;
        let (normal, double_area) = (b - a).cross(c - a).normalize_and_length();
        if normal.y < UPWARD || double_area < 0.02 {
            return;
        }
        let surface = Surface { corners, owner: placed.object, footprint: footprint(placed) };
        surface
            .cells(CELL)
            .for_each(|cell| self.cells.entry(cell).or_default().push(self.surfaces.len()));
        self.lowest = self.lowest.min(a.y.min(b.y).min(c.y));
        self.surfaces.push(surface);
    }

    pub(crate) fn bias_of_face(&self, placed: &Placed, polygon: &Polygon) -> i16 {
        let middle = polygon.middle();
        if is_slab(placed) {
            let bias = self.bias_at(placed, middle.with_y(placed.bounds.max.y), SLAB);
            if is_rim(&polygon.positions(), polygon.area(), placed.bounds) {
                rim_bias(bias)
            } else {
                bias
            }
        } else if polygon.area().normalize_or_zero().y >= UPWARD {
            self.bias_at(placed, middle, 0.01)
        } else {
            0
        }
    }

    pub(crate) fn bias_of_whole(&self, placed: &Placed) -> i16 {
        let top = placed.bounds.center().with_y(placed.bounds.max.y);
        if is_slab(placed) { self.bias_at(placed, top, SLAB) } else { 0 }
    }

    /// For a face, in the world, of an object that has one bias as a whole.
    pub(crate) fn bias_within_whole(&self, placed: &Placed, polygon: &Polygon) -> i16 {
        let bias = self.bias_of_whole(placed);
        if bias != 0 && is_rim(&polygon.positions(), polygon.area(), placed.bounds) {
            rim_bias(bias)
        } else {
            bias
        }
    }

    /// The object's own surfaces count only if they are more than `thickness` below the point.
    fn bias_at(&self, placed: &Placed, point: Vec3, thickness: f32) -> i16 {
        let is_below = |surface: &Surface| {
            let depth = point.y - surface.height_at(point.xz());
            let least = match surface.owner == placed.object {
                true => thickness,
                // Of two at one height, the smaller lies on the larger.
                false if surface.footprint > footprint(placed) => -0.005,
                false => 0.005,
            };
            (least..HEADROOM).contains(&depth) && surface.covers(point.xz())
        };
        let cell = self.cells.get(&(point.xz() / CELL).floor().as_ivec2());
        let is_raised = cell.into_iter().flatten().any(|&index| is_below(&self.surfaces[index]));
        if is_raised || placed.bias != 0 || placed.bounds.size().xz().min_element() < WIDE {
            0
        } else if point.y <= self.lowest + SLAB {
            Tag::BEDROCK_BIAS
        } else {
            GROUND_BIAS
        }
    }
}

/// Whether a face of a slab with these bounds is a side or the underside, which the next tile hides.
pub(crate) fn is_rim(corners: &[Vec3], area: Vec3, slab: Bounds) -> bool {
    let (face, inner) = (Bounds::of(corners.iter().copied()), slab.shrunk(0.002));
    let is_at_edge =
        (face.min.xz().cmpge(inner.max.xz()) | face.max.xz().cmple(inner.min.xz())).any();
    area.normalize_or_zero().y < 0.1 && (is_at_edge || face.min.y <= inner.min.y)
}

/// The bias of a slab's rim, which puts it behind the tops of its neighbours.
pub(crate) fn rim_bias(of_top: i16) -> i16 {
    match of_top {
        Tag::BEDROCK_BIAS => of_top + 24 * 64,
        GROUND_BIAS => of_top + 2 * 64,
        _ => of_top,
    }
}

fn is_slab(placed: &Placed) -> bool {
    let size = placed.bounds.size();
    size.y <= SLAB && size.xz().min_element() >= WIDE
}

fn footprint(placed: &Placed) -> f32 {
    placed.bounds.size().xz().element_product()
}
