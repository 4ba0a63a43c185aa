//! Cutting colliders into the solid stretches of each column of a grid.

use std::ops::Range;

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::Solid;

/// A wall that lies on the line between two cells takes neither.
const INSET: f32 = 0.002;

/// Cells from the origin of a surface's space.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Grid {
    pub size: IVec2,
    pub cell: f32,
    /// From the world, whose heights it keeps.
    pub to_surface: Affine3A,
}

impl Grid {
    pub(crate) fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all())
            .then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The height at the cell's centre, if its top can be stood on.
    pub ground: Option<f32>,
}

impl Span {
    /// Tops within `tolerance` of each other count as one.
    pub(crate) fn joined(self, other: Self, tolerance: f32) -> Self {
        let (low, high) = if self.top < other.top { (self, other) } else { (other, self) };
        let ground = high.ground.or(low.ground.filter(|_| high.top - low.top <= tolerance));
        Self { bottom: self.bottom.min(other.bottom), top: high.top, ground }
    }
}

/// Cuts solids one row of the grid at a time, so that their spans are never all in memory.
pub(crate) struct Cutter {
    grid: Grid,
    faces: Vec<Face>,
    /// The index of a solid, and those of its faces that make one span: all of a box or capsule, or
    /// one of a mesh.
    pieces: Vec<(usize, Range<usize>)>,
    /// The pieces that reach into each row.
    by_row: Vec<Vec<u32>>,
}

struct Face {
    corners: [Vec3; 3],
    normal: Vec3,
    is_ground: bool,
}

impl Cutter {
    /// Each solid comes with the least Y of the normal of a face of it that can be stood on.
    pub(crate) fn new<'s>(grid: Grid, solids: impl Iterator<Item = (&'s Solid, f32)>) -> Self {
        let by_row = vec![Vec::new(); grid.size.y as usize];
        let mut cutter = Self { grid, faces: Vec::new(), pieces: Vec::new(), by_row };
        for (index, (solid, least_upright)) in solids.enumerate() {
            match solid {
                Solid::Mesh(faces) => {
                    faces.iter().for_each(|&face| cutter.add(index, &[face], least_upright))
                }
                _ => cutter.add(index, &hull(solid), least_upright),
            }
        }
        cutter
    }

    fn add(&mut self, solid: usize, faces: &[[Vec3; 3]], least_upright: f32) {
        let first = self.faces.len();
        for face in faces {
            let mut corners = face.map(|corner| self.grid.to_surface.transform_point3(corner));
            let [a, b, c] = corners;
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            // A wall on a line between cells belongs to the cell behind it.
            if normal.y.abs() < 0.01 {
                corners = corners.map(|corner| corner - normal * 2.0 * INSET);
            }
            self.faces.push(Face { corners, normal, is_ground: normal.y >= least_upright });
        }
        let depths = self.faces[first..].iter().flat_map(|face| face.corners).map(|it| it.z);
        for row in self.cells(extent(depths), self.grid.size.y) {
            self.by_row[row].push(self.pieces.len() as u32);
        }
        self.pieces.push((solid, first..self.faces.len()));
    }

    /// Those of `count` cells in a line that an extent reaches into.
    fn cells(&self, [least, most]: [f32; 2], count: i32) -> Range<usize> {
        let cell = self.grid.cell;
        (least / cell).floor() as usize..((most / cell).ceil() as usize).min(count as usize)
    }

    /// Gives `add` each span of a row, with the index of its solid and its place along the row.
    pub(crate) fn cut_row(&self, z: usize, add: &mut dyn FnMut(usize, usize, Span)) {
        let mut whole = vec![None::<Span>; self.grid.size.x as usize];
        let (mut touched, mut clippers) = (Vec::new(), Default::default());
        for &piece in &self.by_row[z] {
            let (solid, faces) = &self.pieces[piece as usize];
            for face in &self.faces[faces.clone()] {
                self.cut_face(face, z, &mut clippers, &mut |x, span| match &mut whole[x] {
                    Some(so_far) => *so_far = so_far.joined(span, INSET),
                    empty => {
                        *empty = Some(span);
                        touched.push(x);
                    }
                });
            }
            for x in touched.drain(..) {
                if let Some(span) = whole[x].take() {
                    add(*solid, x, span);
                }
            }
        }
    }

    fn cut_face(
        &self,
        &Face { corners, normal, is_ground }: &Face,
        z: usize,
        [to_row, to_cell]: &mut [Clipper; 2],
        add: &mut dyn FnMut(usize, Span),
    ) {
        let cell = self.grid.cell;
        let row = to_row.slice(&corners, 2, z, cell);
        let [left, right] = extent(row.iter().map(|it| it.x));
        let is_level = corners.iter().all(|it| it.y == corners[0].y);
        for x in self.cells([left, right], self.grid.size.x) {
            let start = x as f32 * cell;
            if right - start - INSET < 0.0 || start + cell - INSET - left < 0.0 {
                continue;
            }
            if is_level {
                let y = corners[0].y;
                add(x, Span { bottom: y, top: y, ground: is_ground.then_some(y) });
                continue;
            }
            let [bottom, top] = extent(to_cell.slice(row, 0, x, cell).iter().map(|it| it.y));
            let middle = (Vec2::new(x as f32, z as f32) + 0.5) * cell;
            let ground = || corners[0].y - (middle - corners[0].xz()).dot(normal.xz()) / normal.y;
            if bottom <= top {
                add(x, Span { bottom, top, ground: is_ground.then(|| ground().min(top)) });
            }
        }
    }
}

/// The least and the greatest. They are the wrong way round if there are none.
fn extent(values: impl Iterator<Item = f32>) -> [f32; 2] {
    values.fold([f32::MAX, f32::MIN], |[least, most], it| [least.min(it), most.max(it)])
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

/// Room for a polygon after each of two cuts, which millions of cells use in turn.
#[derive(Default)]
struct Clipper([Vec<Vec3>; 2]);

impl Clipper {
    /// The part of a polygon in one row or column of cells.
    fn slice(&mut self, polygon: &[Vec3], axis: usize, index: usize, cell: f32) -> &[Vec3] {
        let ([halfway, done], start) = (&mut self.0, index as f32 * cell);
        clip(polygon, |it| it[axis] - start - INSET, halfway);
        clip(halfway, |it| start + cell - INSET - it[axis], done);
        done
    }
}

fn clip(polygon: &[Vec3], inside: impl Fn(Vec3) -> f32, kept: &mut Vec<Vec3>) {
    kept.clear();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (before, after) = (inside(from), inside(to));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before < 0.0) != (after < 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
}
