//! The faces of mesh colliders, which become convex pieces when a query comes near them.

use core::cell::{Ref, RefCell};

use greybox_pack::arithmetic::{along, cosine, cross, dot, product};
use greybox_pack::math::{Axes, Vec3};
use greybox_pack::{Fixed, ObjectId};

use super::piece_cache::PieceCache;
use super::tree;
use crate::convex::{Bounds, Convex, ConvexKind, Grid, Window};
use crate::records::collider::{CONTACT_MARGIN, ColliderNode};
use crate::records::mesh::{CachedPiece, Face, FaceFlags, MeshInstance, Placement};

pub(crate) struct Meshes<'a> {
    grid: Grid,
    instances: &'a [MeshInstance],
    placements: &'a [Placement],
    nodes: &'a [ColliderNode],
    faces: &'a [Face],
    vertices: &'a [Vec3],
    /// What it holds changes how long a query takes, and never its answer.
    cache: RefCell<PieceCache<'a>>,
}

/// The sections that hold the meshes.
pub(crate) struct MeshRecords<'a> {
    pub(crate) instances: &'a [MeshInstance],
    pub(crate) placements: &'a [Placement],
    pub(crate) nodes: &'a [ColliderNode],
    pub(crate) faces: &'a [Face],
    pub(crate) vertices: &'a [Vec3],
    pub(crate) cache: &'a mut [CachedPiece],
}

impl<'a> Meshes<'a> {
    pub(crate) fn new(records: MeshRecords<'a>, grid: Grid) -> Self {
        let MeshRecords { instances, placements, nodes, faces, vertices, cache } = records;
        Self {
            grid,
            instances,
            placements,
            nodes,
            faces,
            vertices,
            cache: RefCell::new(PieceCache::new(cache)),
        }
    }

    #[inline(always)]
    pub(crate) fn object(&self, instance: u16) -> ObjectId {
        self.instances[usize::from(instance)].object
    }

    pub(crate) fn flags(&self, face: u16) -> FaceFlags {
        self.faces[usize::from(face)].flags
    }

    /// Visits each face that the window overlaps, of an instance that lies within `bounds`.
    #[inline(always)]
    pub(crate) fn gather(
        &self,
        instance: u16,
        bounds: &Bounds,
        window: Window,
        mut visit: impl FnMut(u16, &Convex, &Bounds),
    ) {
        self.all_near(instance, bounds, window, |face| {
            self.with_piece(instance, face, |_, piece| {
                if window.overlaps(&piece.bounds) {
                    visit(face, &piece.shape, &piece.bounds);
                }
            });
            true
        });
    }

    /// Whether `is_fine` holds for each face that the window may overlap. It makes no pieces.
    #[inline(always)]
    pub(crate) fn all_near(
        &self,
        instance: u16,
        bounds: &Bounds,
        window: Window,
        mut is_fine: impl FnMut(u16) -> bool,
    ) -> bool {
        let (nodes, local) = self.hierarchy(instance, bounds, window);
        for leaf in tree::leaves(nodes, &local) {
            let mut face = leaf.item;
            loop {
                if !is_fine(face) {
                    return false;
                }
                if !self.faces[usize::from(face)].flags.contains(FaceFlags::HAS_NEXT) {
                    break;
                }
                face += 1;
            }
        }
        true
    }

    /// Gives `visit` the face as a piece, and its slot in the cache.
    #[inline(always)]
    pub(crate) fn with_piece(
        &self,
        instance: u16,
        face: u16,
        visit: impl FnOnce(usize, &CachedPiece),
    ) {
        loop {
            if let Some((slot, piece)) = self.cache.borrow().find(PieceCache::key(instance, face)) {
                return visit(slot, piece);
            }
            self.remember(instance, face);
        }
    }

    /// The face as a piece, if that is still in this slot of the cache.
    #[inline(always)]
    pub(crate) fn cached(&self, instance: u16, face: u16, slot: usize) -> Option<Ref<'_, Convex>> {
        let key = PieceCache::key(instance, face);
        Ref::filter_map(self.cache.borrow(), |cache| cache.at(slot, key)).ok()
    }

    /// The face as a piece, if that is anywhere in the cache.
    #[inline(always)]
    pub(crate) fn known(&self, instance: u16, face: u16) -> Option<Ref<'_, Convex>> {
        let key = PieceCache::key(instance, face);
        Ref::filter_map(self.cache.borrow(), |cache| Some(&cache.find(key)?.1.shape)).ok()
    }

    /// An instance's nodes, and the window in their cells.
    #[inline(always)]
    fn hierarchy(
        &self,
        instance: u16,
        bounds: &Bounds,
        window: Window,
    ) -> (&[ColliderNode], Window) {
        let MeshInstance { nodes, placement, .. } = self.instances[usize::from(instance)];
        let local = match placement {
            MeshInstance::IN_WORLD => window,
            shared => self.window_in_mesh(shared, bounds, window),
        };
        (&self.nodes[nodes.range()], local)
    }

    /// It leaves the cache as it is, since a visitor may be reading from it.
    #[inline(always)]
    pub(crate) fn shape(&self, instance: u16, face: u16) -> Convex {
        self.known(instance, face).map_or_else(|| self.piece(instance, face).0, |it| *it)
    }

    #[cold]
    #[inline(never)]
    fn remember(&self, instance: u16, face: u16) {
        let (shape, bounds) = self.piece(instance, face);
        self.cache.borrow_mut().insert(PieceCache::key(instance, face), &shape, bounds);
    }

    #[inline(never)]
    fn window_in_mesh(&self, placement: u16, bounds: &Bounds, window: Window) -> Window {
        let near = window.bounds().intersection(*bounds);
        self.placements[usize::from(placement)].mesh_bounds(&near).window()
    }

    #[inline(never)]
    fn piece(&self, instance: u16, face: u16) -> (Convex, Bounds) {
        let placement = self.instances[usize::from(instance)].placement;
        let Face { corners, flags } = self.faces[usize::from(face)];
        let corner = |vertex: u16| self.corner(placement, vertex);
        let [a, b, c] = [corner(corners[0]), corner(corners[1]), corner(corners[2])];
        let (mut min, mut max) = (a.min(b).min(c), a.max(b).max(c));
        let shape = if flags.intersects(FaceFlags::RECTANGLE | FaceFlags::BOX) {
            let depth = flags.contains(FaceFlags::BOX).then(|| corner(corners[2] + 1) - a);
            let (opposite, far) = (b + c - a, depth.unwrap_or_default());
            min = min.min(opposite) + far.min(Vec3::ZERO);
            max = max.max(opposite) + far.max(Vec3::ZERO);
            block([a, b, c], depth)
        } else {
            triangle([a, b, c])
        };
        let point = || Convex::capsule(a, &Axes::IDENTITY, Fixed::ZERO, Fixed::ZERO);
        // With room for the rounding of the piece's axes.
        let slack = Vec3::splat(CONTACT_MARGIN / 2);
        (shape.unwrap_or_else(point), self.grid.bounds(min - slack, max + slack))
    }

    #[inline(never)]
    fn corner(&self, placement: u16, vertex: u16) -> Vec3 {
        let vertex = self.vertices[usize::from(vertex)];
        match self.placements.get(usize::from(placement)) {
            Some(Placement { axes: Axes([x, y, z]), origin, .. }) => {
                *origin + along(*x, vertex.x) + along(*y, vertex.y) + along(*z, vertex.z)
            }
            None => vertex,
        }
    }
}

/// The space of a face whose first edge lies along X.
struct Frame {
    axes: Axes,
    /// Of that edge.
    length: Fixed,
    /// The X and Y of the third corner, from the first.
    apex: [Fixed; 2],
}

/// `None` if the corners are in a line.
#[inline(never)]
fn frame([a, b, c]: &[Vec3; 3]) -> Option<Frame> {
    let (x, length) = (*b - *a).split()?;
    let foot = dot(*c - *a, x);
    let (mut y, height) = (*c - *a - along(x, foot)).split()?;
    if height < length >> 4 {
        // Rounding has tilted a sliver's short axis towards its long one.
        let tilt = cosine(x, y);
        let part = |axis: usize| (y.0[axis] - product(x.0[axis], tilt)).to_bits();
        y = Vec3::from_bits([part(0), part(1), part(2)]).split()?.0;
    }
    Some(Frame { axes: Axes([x, y, cross(x, y)]), length, apex: [foot, height] })
}

fn triangle(mut corners: [Vec3; 3]) -> Option<Convex> {
    // The apex must lie over the base, and an uneven scale may have made another edge the longest.
    for _ in 0..3 {
        let Frame { axes, length, apex: [left, height] } = frame(&corners)?;
        if left >= 0 && left <= length {
            let origin = corners[0] + along(axes.0[0], left);
            return Some(Convex::triangle(origin, &axes, Vec3::new(left, height, length - left)));
        }
        corners = [corners[1], corners[2], corners[0]];
    }
    None
}

/// A rectangle from a corner and its neighbours, or a box if it has a third edge.
fn block(corners: [Vec3; 3], depth: Option<Vec3>) -> Option<Convex> {
    let Frame { axes, length, apex: [_, width] } = frame(&corners)?;
    let half = |it: Vec3| Vec3::new(it.x >> 1, it.y >> 1, it.z >> 1);
    let kind = if depth.is_some() { ConvexKind::BOX } else { ConvexKind::RECTANGLE };
    let depth = depth.unwrap_or_default();
    let origin = corners[1] + half(corners[2] - corners[1] + depth);
    let size = half(Vec3::new(length, width, dot(depth, axes.0[2]).abs()));
    Some(Convex::new(kind, origin, &axes, size))
}
