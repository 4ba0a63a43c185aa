//! Asking the colliders what is in a box, along a ray or inside a shape.

use greybox_gate::gate;
use greybox_pack::arithmetic::{along, millimetres};
use greybox_pack::math::{Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;

use super::cast::Cast;
use super::contact::{self, Contact};
use super::{Colliders, half_bounds};
use crate::convex::{Bounds, Convex, Window};
use crate::records::collider::{Collider, ColliderFlags as Flags, ColliderId, LONGEST};

/// A long cast is tried a stretch at a time, nearest first, so that each has a small box.
const SHORTEST_STRETCH: Fixed = Fixed::from_bits(2 << 16);
const STRETCH_OVERLAP: Fixed = millimetres(20);
/// What is allowed for the ends of a collider that turns, which its centre's move does not show.
const TURNING_SHOVE: Fixed = millimetres(100);

/// Which colliders count.
#[derive(Clone, Copy, Debug)]
pub struct Filter {
    /// A collider must be on one of these layers.
    pub mask: u16,
    /// It must also meet one of these, unless they are all.
    pub layer: u16,
    /// Whether triggers count, as well as solids.
    pub triggers: bool,
    /// This object's collider is left out, as are those of its dynamic descendants.
    pub ignore: ObjectId,
}

impl Filter {
    /// Every collider that is not a trigger.
    pub const SOLIDS: Self =
        Self { mask: u16::MAX, layer: u16::MAX, triggers: false, ignore: ObjectId::NONE };

    /// What stops this collider.
    pub fn blocking(collider: &Collider) -> Self {
        let Collider { mask, layer, object, .. } = *collider;
        Self { mask, layer, triggers: false, ignore: object }
    }

    #[inline(always)]
    fn admits(&self, collider: &Collider) -> bool {
        collider.flags.contains(Flags::LIVE)
            && (self.triggers || !collider.flags.contains(Flags::TRIGGER))
            && collider.layer & self.mask != 0
            && (collider.mask & self.layer != 0 || self.layer == u16::MAX)
            && collider.object != self.ignore
    }
}

/// Names a convex part of a collider, so that it can be looked up after a query.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub struct PieceId {
    /// The one that it is part of.
    pub collider: ColliderId,
    /// Of a mesh, or [`Self::WHOLE`].
    face: u16,
}

impl PieceId {
    const WHOLE: u16 = u16::MAX;
}

/// A convex part of a collider, while a query visits it. The visitor must not start another query.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'p> {
    /// In the world.
    pub shape: &'p Convex,
    pub(crate) bounds: &'p Bounds,
    /// Stays good after the visit.
    pub id: PieceId,
}

/// What a cast or an overlap test has found.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The one that has the collider.
    pub object: ObjectId,
    /// Where they touch, in the world.
    pub point: Vec3,
    /// Out of what was hit.
    pub(crate) normal: Direction,
    /// How far a cast got, or how deep an overlap is.
    pub distance: Fixed,
}

impl Colliders<'_> {
    /// A box of the world, in the form that [`Self::gather`] takes.
    #[inline(always)]
    pub fn window(&self, min: Vec3, max: Vec3) -> Window {
        super::window(&self.settings.grid, min, max)
    }

    #[inline(never)]
    pub(crate) fn piece(&self, PieceId { collider, face }: PieceId, objects: &Objects) -> Convex {
        match face {
            PieceId::WHOLE => self.posed(collider, objects),
            _ => self.meshes.shape(self.instance(collider), face),
        }
    }

    /// Of a mesh collider.
    #[inline(always)]
    pub(super) fn instance(&self, collider: ColliderId) -> u16 {
        collider.0 - self.movers.len() as u16
    }

    /// Visits every piece whose bounds the window overlaps.
    pub fn gather(
        &self,
        window: Window,
        filter: &Filter,
        objects: &Objects,
        visit: &mut dyn FnMut(Piece),
    ) {
        self.gather_dynamic(window, filter, objects, visit);
        self.gather_static(window, filter, visit);
    }

    /// True only if [`Self::gather`] would visit nothing. It is the quicker, since it makes no pieces.
    #[inline(never)]
    pub fn is_vacant(&self, window: Window, filter: &Filter) -> bool {
        let is_met = |record: &Collider| window.overlaps(&record.bounds) && filter.admits(record);
        let (nodes, mut index) = (self.nodes, 0);
        while let Some(node) = nodes.get(index) {
            if !window.overlaps(&node.bounds) {
                index = node.end.into();
                continue;
            }
            index += 1;
            if let Some(record) = self.records.get(usize::from(node.item))
                && filter.admits(record)
                && (!record.flags.contains(Flags::MESH)
                    || self.meshes.meets(
                        self.instance(ColliderId(node.item)),
                        &node.bounds,
                        window,
                    ))
            {
                return false;
            }
        }
        !self.live(filter.triggers).iter().any(|&it| is_met(&self.records[it as usize]))
    }

    #[inline(never)]
    fn gather_dynamic(
        &self,
        window: Window,
        filter: &Filter,
        objects: &Objects,
        visit: &mut dyn FnMut(Piece),
    ) {
        for &index in self.live(filter.triggers) {
            let record = &self.records[index as usize];
            if window.overlaps(&record.bounds)
                && filter.admits(record)
                && !objects.is_within(record.object, filter.ignore)
            {
                self.gather_of(ColliderId(index as u16), window, objects, visit);
            }
        }
    }

    /// Visits the pieces of one collider, whose bounds the window must overlap.
    #[inline(never)]
    pub(super) fn gather_of(
        &self,
        collider: ColliderId,
        window: Window,
        objects: &Objects,
        visit: &mut dyn FnMut(Piece),
    ) {
        let Collider { bounds, flags, .. } = self.get(collider);
        let id = PieceId { collider, face: PieceId::WHOLE };
        if flags.contains(Flags::MESH) {
            self.gather_faces(collider, window, visit);
        } else if flags.contains(Flags::TURNING) {
            visit(Piece { shape: &self.posed(collider, objects), bounds, id });
        } else {
            visit(Piece { shape: self.shape(collider), bounds, id });
        }
    }

    #[inline(never)]
    fn gather_static(&self, window: Window, filter: &Filter, visit: &mut dyn FnMut(Piece)) {
        let (nodes, mut index) = (self.nodes, 0);
        while let Some(node) = nodes.get(index) {
            if !window.overlaps(&node.bounds) {
                index = node.end.into();
                continue;
            }
            index += 1;
            // A branch's item is no collider's.
            let Some(record) = self.records.get(usize::from(node.item)) else { continue };
            let collider = ColliderId(node.item);
            if !filter.admits(record) {
                continue;
            }
            if record.flags.contains(Flags::MESH) {
                self.gather_faces(collider, window, visit);
            } else {
                let id = PieceId { collider, face: PieceId::WHOLE };
                visit(Piece { shape: self.shape(collider), bounds: &node.bounds, id });
            }
        }
    }

    /// The window must overlap the mesh collider's bounds.
    #[gate(physics, collision_instances)]
    fn gather_faces(&self, collider: ColliderId, window: Window, visit: &mut dyn FnMut(Piece)) {
        let (instance, bounds) = (self.instance(collider), &self.get(collider).bounds);
        self.meshes.gather(instance, bounds, window, |face, shape, bounds| {
            visit(Piece { shape, bounds, id: PieceId { collider, face } });
        });
    }

    /// About the farthest that a solid which now overlaps this dynamic collider's bounds has moved
    /// in this step. It is not zero if one has changed at all.
    pub(crate) fn shove(&self, id: ColliderId, objects: &Objects) -> Fixed {
        let (record, mut most) = (self.get(id), Fixed::ZERO);
        if self.changed.len > 0 && self.solids > 1 {
            let (window, filter) = (record.bounds.window(), Filter::blocking(record));
            self.gather_dynamic(window, &filter, objects, &mut |piece| {
                let collider = piece.id.collider;
                if self.flags(collider).contains(Flags::CHANGED) {
                    let shift = self.shift(collider).abs().largest().min(Fixed::ONE);
                    most = most.max(shift * 2 + TURNING_SHOVE);
                }
            });
        }
        most
    }

    /// The nearest thing that a ray or sphere meets.
    pub fn cast(&self, cast: &Cast, filter: &Filter, objects: &Objects) -> Option<Hit> {
        let most = Fixed::from_num(LONGEST);
        let whole = Cast { length: cast.length.min(most), radius: cast.radius.min(most), ..*cast };
        let mut nearest = None;
        let mut attempt = |start: Fixed, length: Fixed, dynamic: bool| {
            let mut part = Cast { origin: whole.at(start), length, ..whole };
            let (from, to) = (part.origin, part.at(length));
            let reach = Vec3::splat(part.radius + STRETCH_OVERLAP);
            let min = from.min(to);
            let window = self.window(min - reach, from + to - min + reach);
            let mut found = None;
            let mut visit = |piece: Piece| {
                if let Some((distance, normal)) = part.against(piece.shape) {
                    part.length = distance;
                    found = Some(start + distance);
                    nearest = Some((start + distance, normal, piece.id.collider));
                }
            };
            match dynamic {
                true => self.gather_dynamic(window, filter, objects, &mut visit),
                false => self.gather_static(window, filter, &mut visit),
            }
            found
        };
        let length = attempt(Fixed::ZERO, whole.length, true).unwrap_or(whole.length);
        let mut start = Fixed::ZERO;
        loop {
            let (stretch, left) = (SHORTEST_STRETCH.max(start >> 2), length - start);
            let is_last = left <= stretch + (stretch >> 1);
            let stretch = if is_last { left } else { stretch };
            if attempt(start, stretch, false).is_some() || is_last {
                break;
            }
            start += stretch - STRETCH_OVERLAP;
        }
        nearest.map(|(distance, normal, collider)| Hit {
            object: self.get(collider).object,
            point: whole.at(distance) - along(normal, whole.radius),
            normal,
            distance,
        })
    }

    /// Reports each collider that a box or capsule overlaps, by its deepest piece.
    pub(crate) fn overlap(
        &self,
        shape: &Convex,
        filter: &Filter,
        objects: &Objects,
        report: &mut dyn FnMut(Hit),
    ) {
        let reach = half_bounds(shape);
        let mut deepest: Option<(ColliderId, Convex, Contact)> = None;
        let mut finish = |(collider, piece, contact): (ColliderId, Convex, Contact)| {
            report(Hit {
                object: self.get(collider).object,
                point: contact::touching_point(shape, &piece),
                normal: contact.normal,
                distance: -contact.distance,
            });
        };
        let window = self.window(shape.origin - reach, shape.origin + reach);
        self.gather(window, filter, objects, &mut |piece| {
            let Some(contact) = contact::between(shape, piece.shape, Fixed::ZERO, Fixed::ZERO)
            else {
                return;
            };
            // The pieces of one collider come together.
            if let Some(other) = deepest.take_if(|(other, ..)| *other != piece.id.collider) {
                finish(other);
            }
            if deepest.is_none_or(|(.., other)| contact.distance < other.distance) {
                deepest = Some((piece.id.collider, *piece.shape, contact));
            }
        });
        deepest.map(finish);
    }

    /// The contact of a box, sphere or capsule with a piece of another collider that is within `margin`.
    pub(crate) fn contact(
        &self,
        own: ColliderId,
        other: ColliderId,
        margin: Fixed,
        objects: &Objects,
    ) -> Option<(Contact, PieceId)> {
        let window = self.get(own).bounds.window();
        if !window.overlaps(&self.get(other).bounds) {
            return None;
        }
        let shape = &self.posed(own, objects);
        let with = |piece: &Convex, id| Some((contact::between(shape, piece, margin, margin)?, id));
        let mut found = None;
        self.gather_of(other, window, objects, &mut |piece| {
            found = found.or_else(|| with(piece.shape, piece.id));
        });
        found
    }

    /// Where any two live colliders touch, with the normal out of `other`. Two meshes never do.
    pub(crate) fn meeting(
        &self,
        own: ColliderId,
        other: ColliderId,
        margin: Fixed,
        objects: &Objects,
    ) -> Option<Hit> {
        let is_turned = self.flags(own).contains(Flags::MESH);
        let (convex, rest) = if is_turned { (other, own) } else { (own, other) };
        let is_live = (self.flags(own) & self.flags(other)).contains(Flags::LIVE);
        if !is_live || own == other || self.flags(convex).contains(Flags::MESH) {
            return None;
        }
        let (contact, piece) = self.contact(convex, rest, margin, objects)?;
        Some(Hit {
            object: self.get(other).object,
            point: contact::touching_point(
                &self.posed(convex, objects),
                &self.piece(piece, objects),
            ),
            normal: if is_turned { -contact.normal } else { contact.normal },
            distance: -contact.distance,
        })
    }
}
