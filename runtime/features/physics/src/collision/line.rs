//! The nearest collider along a ray, or along the way of a sphere.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{along, millimetres};
use greybox_pack::math::{Direction, Unit, Vec3};
use greybox_scene::objects::Objects;

use super::cast::Cast;
use super::query::{Filter, Hit};
use super::{Colliders, tree};
use crate::convex::{Convex, Window};
use crate::records::collider::{ColliderFlags as Flags, ColliderId, LONGEST, PieceId};
use crate::records::probe::OPEN_CLEARANCE;

/// A long cast is tried a stretch at a time, nearest first, so that each has a small box.
const USUAL_STRETCH: Fixed = Fixed::const_from_int(2);
const STRETCH_OVERLAP: Fixed = millimetres(20);
/// A stretch that is near more faces than this is halved, until it is about this short.
const CROWD: i32 = 24;
const SHORTEST_STRETCH: Fixed = millimetres(250);

/// A cast, which ends at the nearest piece so far.
struct Search {
    cast: Cast,
    /// Around all of its way.
    window: Window,
    piece: PieceId,
    normal: Direction,
}

impl Search {
    #[inline(always)]
    fn new(cast: Cast, colliders: &Colliders) -> Self {
        let way = cast.way(cast.length);
        let reach = Vec3::splat(cast.radius + STRETCH_OVERLAP);
        let back = way.min(Vec3::ZERO);
        let (min, max) = (cast.origin + back - reach, cast.origin + (way - back) + reach);
        let window = colliders.settings.grid.bounds(min, max).window();
        Self { cast, window, piece: PieceId::NONE, normal: Direction([Unit::ZERO; 3]) }
    }

    #[inline(always)]
    fn note(&mut self, piece: PieceId, hit: Option<(Fixed, Direction)>) {
        if let Some((distance, normal)) = hit {
            self.cast.length = distance;
            self.piece = piece;
            self.normal = normal;
        }
    }

    #[inline(never)]
    fn try_piece(&mut self, piece: PieceId, shape: &Convex) {
        self.note(piece, self.cast.against(shape));
    }
}

impl Colliders<'_> {
    /// The nearest thing that a ray or sphere meets.
    #[inline(never)]
    pub fn cast(&self, cast: &Cast, filter: &Filter, objects: &Objects) -> Option<Hit> {
        let most = Fixed::from_num(LONGEST);
        let (length, radius) = (cast.length.min(most), cast.radius.min(most));
        let search = &mut Search::new(Cast { length, radius, ..*cast }, self);
        let mut movers = self.live(filter.triggers).iter();
        while let Some(id) = self.next_near(&mut movers, &search.window, filter.ignore) {
            self.cast_at_mover(id, filter, objects, search);
        }
        // The box of a ray that goes straight down is thin, however long it is.
        let is_thin = cast.is_downwards() && radius.is_zero();
        let longest = if is_thin { OPEN_CLEARANCE } else { USUAL_STRETCH * 3 / 2 };
        if search.cast.length <= longest && self.settings.has_crowds == 0 {
            self.cast_at_level(filter, search);
        } else {
            self.cast_in_stretches(filter, search);
        }
        let Search { cast, piece, normal, .. } = &*search;
        let object = self.records.get(piece.collider.index())?.object;
        let mut point = cast.origin + cast.way(cast.length);
        if cast.radius.is_positive() {
            point = point - along(*normal, cast.radius);
        }
        Some(Hit { object, piece: *piece, point, normal: *normal, distance: cast.length })
    }

    #[inline(never)]
    fn start(&self, cast: &Cast) -> Search {
        Search::new(*cast, self)
    }

    #[inline(never)]
    fn cast_at_mover(
        &self,
        id: ColliderId,
        filter: &Filter,
        objects: &Objects,
        search: &mut Search,
    ) {
        let record = self.get(id);
        if filter.admits(record) && !objects.is_within(record.object, filter.ignore) {
            search.try_piece(PieceId::whole(id), &self.posed(id, objects));
        }
    }

    #[inline(never)]
    fn cast_in_stretches(&self, filter: &Filter, search: &mut Search) {
        let (whole, mut start) = (search.cast, Fixed::ZERO);
        let shortest = SHORTEST_STRETCH.max(whole.radius * 2);
        loop {
            let (usual, left) = (USUAL_STRETCH.max(start >> 2), whole.length - start);
            let length = if left <= usual + (usual >> 1) { left } else { usual };
            let mut part = self.start(&Cast { origin: whole.at(start), length, ..whole });
            while self.settings.has_crowds != 0
                && part.cast.length > shortest
                && self.is_crowded(part.window, filter, CROWD)
            {
                part = self.start(&Cast { length: part.cast.length >> 1, ..part.cast });
            }
            self.cast_at_level(filter, &mut part);
            if part.piece != PieceId::NONE {
                *search =
                    Search { cast: Cast { length: start + part.cast.length, ..whole }, ..part };
                return;
            }
            if part.cast.length == left {
                return;
            }
            start += part.cast.length - STRETCH_OVERLAP;
        }
    }

    #[inline(always)]
    fn cast_at_level(&self, filter: &Filter, search: &mut Search) {
        let mut next = 0;
        while let Some(leaf) = tree::next(self.nodes, &mut next, &search.window) {
            let collider = ColliderId(leaf.item);
            match self.get(collider) {
                record if !filter.admits(record) => {}
                record if record.flags.contains(Flags::MESH) => {
                    self.cast_at_faces(collider, search)
                }
                _ => search.try_piece(PieceId::whole(collider), self.shape(collider)),
            }
        }
    }

    #[gate(physics, collision_instances)]
    fn cast_at_faces(&self, collider: ColliderId, search: &mut Search) {
        let (instance, bounds) = (self.instance(collider), &self.get(collider).bounds);
        self.meshes.all_near(instance, bounds, search.window, |face| {
            self.cast_at_face(collider, instance, face, search);
            true
        });
    }

    /// A ray at a flat face that is in the cache, as most are, calls nothing.
    #[inline(never)]
    fn cast_at_face(&self, collider: ColliderId, instance: u16, face: u16, search: &mut Search) {
        let id = PieceId { collider, face };
        if search.cast.radius.is_zero()
            && let Some(shape) = self.meshes.known(instance, face)
            && shape.kind.is_flat()
        {
            return search.note(id, search.cast.against_face(&shape));
        }
        self.cast_at_any_face(id, search);
    }

    #[inline(never)]
    fn cast_at_any_face(&self, id: PieceId, search: &mut Search) {
        self.meshes.with_piece(self.instance(id.collider), id.face, |_, piece| {
            if search.window.overlaps(&piece.bounds) {
                search.try_piece(id, &piece.shape);
            }
        });
    }
}
