//! Building meshes out of quads, blocks and turned outlines.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// In glTF's space: right-handed, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// (0, 0) is the image's top left corner.
    pub uv: Vec2,
    /// Linear, as glTF has it.
    pub color: Vec3,
}

/// The base colour of a material.
#[derive(Clone, Debug)]
pub enum Paint {
    /// Linear, as glTF has it.
    Color(Vec3),
    /// A path relative to the model.
    File(&'static str),
    /// A PNG file to embed.
    Embedded(Vec<u8>),
}

/// Triangles with one material.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// It is multiplied by the vertices' colours.
    pub paint: Paint,
    /// Only the cells of one grid share them.
    pub vertices: Vec<Vertex>,
    /// Three to a triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
    /// The metres that one repeat of the texture covers on a flat face.
    pub repeat: f32,
}

impl Mesh {
    /// It has no faces yet.
    pub fn new(paint: Paint, repeat: f32) -> Self {
        Self { paint, vertices: Vec::new(), indices: Vec::new(), repeat }
    }

    /// Cells run anticlockwise from (0, 0) through (1, 0).
    pub fn grid(
        &mut self,
        [columns, rows]: [u32; 2],
        vertex: impl Fn(u32, u32) -> Vertex,
    ) -> &mut Self {
        let first = self.vertices.len() as u32;
        let points = |columns: u32, rows: u32| {
            (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
        };
        self.vertices
            .extend(points(columns + 1, rows + 1).map(|(column, row)| vertex(column, row)));
        for (column, row) in points(columns, rows) {
            let corner = |(right, up)| first + (row + up) * (columns + 1) + column + right;
            self.indices.extend([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(corner));
        }
        self
    }

    /// A parallelogram that faces along `across` × `up`, with its texture fixed to the world's axes.
    pub fn panel(&mut self, corner: Vec3, across: Vec3, up: Vec3) -> &mut Self {
        let (normal, repeat) = (across.cross(up).normalize(), self.repeat);
        self.grid([1, 1], |right, above| {
            let position = corner + across * right as f32 + up * above as f32;
            let uv = match normal.abs().max_position() {
                0 => Vec2::new(position.z, -position.y),
                1 => position.xz(),
                _ => Vec2::new(position.x, -position.y),
            };
            Vertex { position, normal, uv: uv / repeat, color: Vec3::ONE }
        })
    }

    /// A box with no underside.
    pub fn block(&mut self, min: Vec3, max: Vec3) -> &mut Self {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
        self.panel(min + z, x, y).panel(min + x + z, -z, y).panel(min + x, -x, y).panel(min, z, y);
        self.panel(min + y + z, x, -z)
    }

    /// Turns an outline of (radius, height) points, from the bottom up, about the vertical.
    pub fn lathe(&mut self, sides: u32, outline: &[[f32; 2]]) -> &mut Self {
        let widest = outline.iter().map(|point| point[0]).fold(0.0, f32::max);
        let (repeat, mut along) = (self.repeat, 0.0);
        let repeats = (TAU * widest / repeat).round().max(1.0);
        for band in outline.windows(2) {
            let [from, to] = [band[0], band[1]].map(Vec2::from);
            let (direction, length) = (to - from).normalize_and_length();
            self.grid([sides, 1], |side, end| {
                let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
                let turned = |point: Vec2| Vec3::new(sin * point.x, point.y, cos * point.x);
                Vertex {
                    position: turned([from, to][end as usize]),
                    normal: turned(-direction.perp()),
                    uv: Vec2::new(
                        repeats * side as f32 / sides as f32,
                        -(along + length * end as f32) / repeat,
                    ),
                    color: Vec3::ONE,
                }
            });
            along += length;
        }
        self
    }

    /// `transform` must neither mirror nor scale unevenly.
    pub fn append(&mut self, other: &Self, transform: Affine3A) -> &mut Self {
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            position: transform.transform_point3(vertex.position),
            normal: transform.transform_vector3(vertex.normal).normalize(),
            ..*vertex
        }));
        self
    }

    /// Gives every triangle corners of its own, and its own normal.
    pub fn faceted(mut self) -> Self {
        let corners = self
            .indices
            .as_chunks()
            .0
            .iter()
            .map(|it: &[u32; 3]| it.map(|i| self.vertices[i as usize]));
        let flat = corners.filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| corner.position);
            let normal = (b - a).cross(c - a).try_normalize()?;
            Some(corners.map(|corner| Vertex { normal, ..corner }))
        });
        self.vertices = flat.flatten().collect();
        self.indices = (0..self.vertices.len() as u32).collect();
        self
    }
}
