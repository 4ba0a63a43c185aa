//! The pieces that faces are cut into. At first each face is one piece.

use std::collections::HashSet;

use glam::Vec3A;
use serde::{Deserialize, Serialize};

use crate::Piece;
use crate::trace::{Surface, Tracer};

/// A corner of a piece, in terms of its face's, so that the caller can give it a colour and a UV.
#[derive(Clone, Serialize, Deserialize)]
pub enum Corner {
    /// An index into the face's corners.
    Own(usize),
    /// Halfway between two other corners.
    Middle(Box<[Corner; 2]>),
}

impl Corner {
    /// `middle` must give the same both ways round, or neighbours will not meet.
    pub fn resolve<T: Copy>(&self, own: &[T], middle: &impl Fn(&T, &T) -> T) -> T {
        match self {
            Self::Own(index) => own[*index],
            Self::Middle(ends) => {
                middle(&ends[0].resolve(own, middle), &ends[1].resolve(own, middle))
            }
        }
    }
}

/// Three or four corners, with their places in the mesh.
#[derive(Clone)]
pub(crate) struct Outline {
    pub face: usize,
    corners: Vec<Corner>,
    pub points: Vec<Vec3A>,
}

impl Outline {
    /// The ends of the edge that starts at a corner.
    pub(crate) fn edge(&self, index: usize) -> [Vec3A; 2] {
        [index, index + 1].map(|it| self.points[it % self.points.len()])
    }

    /// The point whose depth is its key, unless it is backing. A triangle makes up four corners by
    /// repeating the one that is nearest its middle.
    pub(crate) fn key_point(&self) -> Vec3A {
        let sum: Vec3A = self.points.iter().sum();
        let [a, b, c] = self.points[..] else { return sum / 4.0 };
        let offset = |corner: &Vec3A| corner.distance_squared(sum / 3.0);
        let repeated = [a, b, c].into_iter().min_by(|a, b| offset(a).total_cmp(&offset(b)));
        (sum + repeated.unwrap_or(a)) / 4.0
    }

    /// The edges that [`Self::halves`] divides.
    pub(crate) fn edges_halved(&self, edge: usize) -> impl Iterator<Item = [Vec3A; 2]> {
        (edge..).step_by(2).take(self.points.len() - 2).map(|edge| self.edge(edge))
    }

    /// Cut from the middle of an edge to the middle of the opposite one, or to a triangle's tip.
    pub(crate) fn halves(&self, edge: usize) -> [Self; 2] {
        match self.points.len() {
            3 => [self.part(edge, &[0, 1, 4]), self.part(edge, &[1, 2, 4])],
            _ => [self.part(edge, &[0, 1, 5, 6]), self.part(edge, &[1, 2, 4, 5])],
        }
    }

    /// Counting from the start of `edge`, even `stops` are corners and odd ones are the middles
    /// of the edges between them.
    fn part(&self, edge: usize, stops: &[usize]) -> Self {
        let stop = |&stop: &usize| {
            let [from, to] = [stop / 2, stop / 2 + 1].map(|it| (edge + it) % self.points.len());
            if stop % 2 == 0 {
                return (self.corners[from].clone(), self.points[from]);
            }
            let ends = [self.corners[from].clone(), self.corners[to].clone()];
            (Corner::Middle(Box::new(ends)), self.points[from].midpoint(self.points[to]))
        };
        let (mut corners, mut points): (Vec<_>, Vec<_>) = stops.iter().map(stop).unzip();
        // A quad is drawn as a fan from its first corner, and may have three corners in a line.
        if let [a, b, c, d] = points[..]
            && area([a, b, c]).min(area([a, c, d])) < area([b, c, d]).min(area([b, d, a])) / 2.0
        {
            corners.rotate_left(1);
            points.rotate_left(1);
        }
        Self { face: self.face, corners, points }
    }

    /// A quad as a triangle and a quad that meet in the middle of one edge. The triangle is at the
    /// end of the edge that makes it larger, since one with no area would leave a crack.
    fn without_tip(&self, edge: usize) -> [Self; 2] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|it| self.points[(edge + it) % 4]);
        match area([d, a, b]) >= area([a, b, c]) {
            true => [self.part(edge, &[0, 1, 6]), self.part(edge, &[1, 2, 4, 6])],
            false => [self.part(edge, &[1, 2, 4]), self.part(edge, &[0, 1, 4, 6])],
        }
    }

    /// How far a point of its plane lies inside it. Negative outside.
    pub(crate) fn inset(&self, point: Vec3A) -> f32 {
        let points = &self.points;
        let normal = (points[2] - points[0]).cross(points[points.len() - 1] - points[1]);
        let inset = |edge: usize| {
            let [from, to] = self.edge(edge);
            normal.cross(to - from).normalize_or_zero().dot(point - from)
        };
        (0..points.len()).map(inset).fold(f32::INFINITY, f32::min)
    }
}

fn area([a, b, c]: [Vec3A; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// How a piece sorts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Choice {
    pub bias: i8,
    pub is_backing: bool,
}

impl Choice {
    fn usual(surface: &Surface) -> Self {
        Self { bias: 0, is_backing: surface.face.is_backing }
    }
}

/// A mesh, and the ends of one of its edges in a fixed order.
type EdgeKey = (usize, [[u32; 3]; 2]);

pub(crate) struct Pieces<'a> {
    pub tracer: &'a Tracer<'a>,
    pub outlines: Vec<Outline>,
    pub choices: Vec<Choice>,
    /// The piece that each cut so far has made smaller.
    pub cut: Vec<usize>,
    /// By face, its pieces.
    of_face: Vec<Vec<usize>>,
    halved_edges: HashSet<EdgeKey>,
}

impl<'a> Pieces<'a> {
    pub(crate) fn new(tracer: &'a Tracer<'a>) -> Self {
        let whole = |face: usize| {
            let surface = &tracer.surfaces[face];
            let sides = surface.face.corners.len();
            let corners = (0..sides).map(Corner::Own).collect();
            Outline { face, corners, points: surface.corners[..sides].to_vec() }
        };
        let faces = 0..tracer.surfaces.len();
        Self {
            tracer,
            outlines: faces.clone().map(whole).collect(),
            choices: tracer.surfaces.iter().map(Choice::usual).collect(),
            cut: Vec::new(),
            of_face: faces.map(|face| vec![face]).collect(),
            halved_edges: HashSet::new(),
        }
    }

    pub(crate) fn surface(&self, piece: usize) -> &'a Surface<'a> {
        &self.tracer.surfaces[self.outlines[piece].face]
    }

    pub(crate) fn is_as_usual(&self, piece: usize) -> bool {
        self.choices[piece] == Choice::usual(self.surface(piece))
    }

    /// The piece that holds a point of a face.
    pub(crate) fn at(&self, face: usize, point: Vec3A) -> usize {
        if let [only] = self.of_face[face][..] {
            return only;
        }
        let insets = self.of_face[face].iter().map(|&it| (self.outlines[it].inset(point), it));
        insets.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(face, |(_, piece)| piece)
    }

    /// Whether some piece has a corner in the middle of this edge of a face's mesh.
    pub(crate) fn is_halved(&self, face: usize, edge: [Vec3A; 2]) -> bool {
        self.halved_edges.contains(&self.edge_key(face, edge))
    }

    fn edge_key(&self, face: usize, edge: [Vec3A; 2]) -> EdgeKey {
        // Adding zero makes −0 and 0 one key.
        let [from, to] = edge.map(|end| (end + 0.0).to_array().map(f32::to_bits));
        (self.tracer.surfaces[face].mesh, [from.min(to), from.max(to)])
    }

    pub(crate) fn halve(&mut self, piece: usize, edge: usize) {
        let outline = self.outlines[piece].clone();
        for ends in outline.edges_halved(edge) {
            self.halved_edges.insert(self.edge_key(outline.face, ends));
        }
        self.replace(piece, outline.halves(edge));
    }

    fn replace(&mut self, piece: usize, [first, second]: [Outline; 2]) {
        self.of_face[second.face].push(self.outlines.len());
        self.outlines[piece] = first;
        self.outlines.push(second);
        self.choices.push(self.choices[piece]);
        self.cut.push(piece);
    }

    /// Gives each piece a corner wherever a neighbour has one in the middle of their edge. The GPU
    /// leaves no gap between two faces only if they share both ends of an edge.
    pub(crate) fn close_t_junctions(&mut self) {
        let mut piece = 0;
        while let Some(outline) = self.outlines.get(piece) {
            let is_halved = |edge: usize| self.is_halved(outline.face, outline.edge(edge));
            let sides = outline.points.len();
            let across = (0..sides).find(|&it| is_halved(it) && (sides == 3 || is_halved(it + 2)));
            let parts = match (across, (0..sides).find(|&edge| is_halved(edge))) {
                (Some(edge), _) => outline.halves(edge),
                (None, Some(edge)) => outline.without_tip(edge),
                (None, None) => {
                    piece += 1;
                    continue;
                }
            };
            self.replace(piece, parts);
        }
    }

    /// By mesh.
    pub(crate) fn finish(&self) -> Vec<Vec<Piece>> {
        let of_mesh = |faces: &std::ops::Range<usize>| {
            let piece = |&piece: &usize| {
                let Outline { face, corners, .. } = &self.outlines[piece];
                let Choice { bias, is_backing } = self.choices[piece];
                let is_changed = self.of_face[*face].len() > 1 || !self.is_as_usual(piece);
                Piece {
                    face: face - faces.start,
                    corners: corners.clone(),
                    bias,
                    is_backing,
                    is_changed,
                }
            };
            self.of_face[faces.clone()].iter().flatten().map(piece).collect()
        };
        self.tracer.face_ranges.iter().map(of_mesh).collect()
    }
}
