//! From a mesh's triangles to the faces that the console makes pieces of.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::soup::Soup;
use crate::geometry::Bounds;

/// Corners this near are in the same place, and a thinner triangle is a line.
const TOLERANCE: f32 = 0.0005;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Face {
    pub shape: Shape,
    /// Its index among its model's materials.
    pub material: u16,
    /// It is ground, and nothing static is close over it.
    pub is_uncovered: bool,
    /// Nor does anything lie high over it.
    pub is_open: bool,
}

impl Face {
    pub(crate) fn new(shape: Shape, material: u16) -> Self {
        Self { shape, material, is_uncovered: false, is_open: false }
    }

    pub(crate) fn map(self, change: impl Fn(Vec3) -> Vec3) -> Self {
        Self { shape: self.shape.map(change), ..self }
    }

    pub(crate) fn bounds(self) -> Bounds {
        self.shape.bounds()
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// The longest edge comes first.
    Triangle([Vec3; 3]),
    /// A corner and its neighbours, as for a box.
    Rectangle([Vec3; 3]),
    Box([Vec3; 4]),
}

impl Shape {
    /// `None` if one of `turns` would leave its corners out of square.
    pub(crate) fn of_box(Bounds { min, max }: Bounds, turns: &[Mat3]) -> Option<Self> {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
        let stays = [(x, y), (y, z), (z, x)].iter().all(|&(a, b)| stays_square(a, b, turns));
        stays.then_some(Self::Box([min, min + x, min + y, min + z]))
    }

    fn map(self, change: impl Fn(Vec3) -> Vec3) -> Self {
        match self {
            Self::Triangle(corners) => Self::Triangle(longest_first(corners.map(change))),
            Self::Rectangle(corners) => Self::Rectangle(corners.map(change)),
            Self::Box(corners) => Self::Box(corners.map(change)),
        }
    }

    fn bounds(self) -> Bounds {
        match self {
            Self::Triangle(corners) => Bounds::of(corners),
            Self::Rectangle([a, b, c]) => Bounds::of([a, b, c, b + c - a]),
            Self::Box([a, b, c, d]) => {
                Bounds::of([a, b, c, b + c - a].into_iter().flat_map(|it| [it, it + d - a]))
            }
        }
    }
}

/// The faces of each material in turn.
pub(crate) fn of(mesh: &Soup, turns: &[Mat3], longest: f32) -> Vec<Face> {
    let mut by_material = BTreeMap::<u16, Vec<_>>::new();
    for (&triangle, &material) in mesh.triangles.iter().zip(&mesh.materials) {
        by_material.entry(material).or_default().push(mesh.corners(triangle));
    }
    let faces = |(material, triangles): (u16, Vec<_>)| {
        shapes(&triangles, turns, longest).into_iter().map(move |shape| Face::new(shape, material))
    };
    by_material.into_iter().flat_map(faces).collect()
}

/// Two triangles that make a rectangle under every one of `turns` become one face, which halves
/// most levels. A triangle is cut until no edge is longer than `longest`.
fn shapes(triangles: &[[Vec3; 3]], turns: &[Mat3], longest: f32) -> Vec<Shape> {
    let triangles: Vec<_> =
        triangles.iter().map(|&it| longest_first(it)).filter(has_area).collect();
    let mut by_diagonal = HashMap::new();
    let (mut faces, mut is_paired) = (Vec::new(), vec![false; triangles.len()]);
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let mut key = [a, b].map(|corner| (corner / TOLERANCE).round().as_ivec3().to_array());
        key.sort();
        if let Some(other) = by_diagonal.insert(key, index)
            && !is_paired[other]
            && triangles[other][2].distance(a + b - c) <= TOLERANCE
            && stays_square(a - c, b - c, turns)
            && (a.distance(b) <= 2.0 * longest || stays_on_axes([a - c, b - c], turns))
        {
            (is_paired[index], is_paired[other]) = (true, true);
            faces.push(Shape::Rectangle([c, a, b]));
        }
    }
    let mut single: Vec<_> =
        triangles.iter().zip(is_paired).filter(|it| !it.1).map(|it| *it.0).collect();
    while let Some([a, b, c]) = single.pop() {
        if a.distance(b) <= longest {
            faces.push(Shape::Triangle([a, b, c]));
        } else {
            let middle = a.midpoint(b);
            single.extend(
                [[a, middle, c], [middle, b, c]].map(longest_first).into_iter().filter(has_area),
            );
        }
    }
    faces
}

/// So that the first two corners are the ends of the longest edge.
pub(crate) fn longest_first([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    let length = |[from, to, _]: &[Vec3; 3]| from.distance_squared(*to);
    [[b, c, a], [c, a, b]]
        .into_iter()
        .fold([a, b, c], |best, it| if length(&it) > length(&best) { it } else { best })
}

fn has_area([a, b, c]: &[Vec3; 3]) -> bool {
    (b - a).cross(c - a).length() > TOLERANCE * a.distance(*b)
}

fn stays_square(along: Vec3, across: Vec3, turns: &[Mat3]) -> bool {
    turns.iter().all(|&turn| {
        let (along, across) = (turn * along, turn * across);
        along.dot(across).abs() <= TOLERANCE * along.length().min(across.length())
    })
}

/// A piece's axes are exact along the world's, so there it may be of any length.
fn stays_on_axes(edges: [Vec3; 2], turns: &[Mat3]) -> bool {
    let is_on_axis = |edge: Vec3| edge.abs().element_sum() - edge.abs().max_element() <= TOLERANCE;
    turns.iter().all(|&turn| edges.iter().all(|&edge| is_on_axis(turn * edge)))
}
