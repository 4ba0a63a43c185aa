//! Cutting colliders into the solid stretches of each column of a grid.

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::bake::collider::Solid;

/// A wall that lies on the line between two cells takes neither.
const INSET: f32 = 0.002;

/// Cells from the origin of a surface's space.
#[derive(Clone, Copy)]
pub struct Grid {
    pub size: IVec2,
    pub cell: f32,
    /// From the world, whose heights it keeps.
    pub to_surface: Affine3A,
}

impl Grid {
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all())
            .then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The height at the cell's centre, if its top can be stood on.
    pub ground: Option<f32>,
}

impl Span {
    /// Tops within `tolerance` of each other count as one.
    pub fn joined(self, other: Self, tolerance: f32) -> Self {
        let (low, high) = if self.top < other.top { (self, other) } else { (other, self) };
        let ground = high.ground.or(low.ground.filter(|_| high.top - low.top <= tolerance));
        Self { bottom: self.bottom.min(other.bottom), top: high.top, ground }
    }
}

/// Gives `add` each column that the solid is in. A box or capsule is one span, and each face of a
/// mesh is its own. Faces can be stood on if their normal's Y is at least `least_upright`.
pub fn cut(solid: &Solid, grid: &Grid, least_upright: f32, add: &mut dyn FnMut(usize, Span)) {
    let to_surface = |face: &[Vec3; 3]| face.map(|corner| grid.to_surface.transform_point3(corner));
    if let Solid::Mesh(faces) = solid {
        return faces.iter().for_each(|face| cut_face(to_surface(face), grid, least_upright, add));
    }
    let mut whole = std::collections::BTreeMap::<usize, Span>::new();
    for face in &hull(solid) {
        cut_face(to_surface(face), grid, least_upright, &mut |column, span| {
            whole.entry(column).and_modify(|it| *it = it.joined(span, INSET)).or_insert(span);
        });
    }
    whole.into_iter().for_each(|(column, span)| add(column, span));
}

/// A box's faces, or a prism around a capsule. They run anticlockwise from outside.
fn hull(solid: &Solid) -> Vec<[Vec3; 3]> {
    let (center, axes, outline, half_height): (_, _, Vec<Vec2>, _) = match *solid {
        Solid::Box { center, axes, half_size } => {
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
                .map(|it| Vec2::from(it) * half_size.xz());
            (center, axes, corners.into(), half_size.y)
        }
        Solid::Capsule { center, axes, stretch, radius } => {
            let step = std::f32::consts::TAU / 12.0;
            let corners =
                (0..12).map(|it| Vec2::from_angle(-step * it as f32) * radius / (step / 2.0).cos());
            (center, axes, corners.collect(), stretch + radius)
        }
        Solid::Mesh(_) => return Vec::new(),
    };
    let at = |corner: usize, way: f32| {
        center + axes * outline[corner % outline.len()].extend(way * half_height).xzy()
    };
    let faces = (0..outline.len()).flat_map(|it| {
        let [a, b, c, d] = [at(it, -1.0), at(it + 1, -1.0), at(it + 1, 1.0), at(it, 1.0)];
        [[a, b, c], [a, c, d], [at(0, 1.0), d, c], [at(0, -1.0), b, a]]
    });
    faces.map(|[a, b, c]| if axes.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }).collect()
}

fn cut_face(
    mut face: [Vec3; 3],
    grid: &Grid,
    least_upright: f32,
    add: &mut dyn FnMut(usize, Span),
) {
    let Some(normal) = (face[1] - face[0]).cross(face[2] - face[0]).try_normalize() else { return };
    // A wall on a line between cells belongs to the cell behind it.
    if normal.y.abs() < 0.01 {
        face = face.map(|corner| corner - normal * 2.0 * INSET);
    }
    let cells = |polygon: &[Vec3], axis: usize, count: i32| {
        let (least, most) = polygon.iter().fold((f32::MAX, f32::MIN), |(least, most), it| {
            (least.min(it[axis]), most.max(it[axis]))
        });
        ((least / grid.cell).floor() as i32).max(0)..((most / grid.cell).ceil() as i32).min(count)
    };
    for z in cells(&face, 2, grid.size.y) {
        let row = slice(&face, 2, z, grid.cell);
        for x in cells(&row, 0, grid.size.x) {
            let heights =
                slice(&row, 0, x, grid.cell).into_iter().map(|corner| (corner.y, corner.y));
            let Some((bottom, top)) = heights.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
                continue;
            };
            let middle = (Vec2::new(x as f32, z as f32) + 0.5) * grid.cell;
            let ground = (normal.y >= least_upright)
                .then(|| face[0].y - (middle - face[0].xz()).dot(normal.xz()) / normal.y);
            add(
                (z * grid.size.x + x) as usize,
                Span { bottom, top, ground: ground.map(|it| it.min(top)) },
            );
        }
    }
}

/// The part of a polygon in one row or column of cells.
fn slice(polygon: &[Vec3], axis: usize, index: i32, cell: f32) -> Vec<Vec3> {
    let clip = |polygon: &[Vec3], inside: &dyn Fn(Vec3) -> f32| {
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (before, after) = (inside(from), inside(to));
            kept.extend((before >= 0.0).then_some(from));
            kept.extend(
                ((before < 0.0) != (after < 0.0)).then(|| from.lerp(to, before / (before - after))),
            );
        }
        kept
    };
    let start = index as f32 * cell;
    clip(&clip(polygon, &|it| it[axis] - start - INSET), &|it| start + cell - INSET - it[axis])
}
