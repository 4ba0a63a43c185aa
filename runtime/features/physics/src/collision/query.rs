//! Asking the colliders what is in a box, along a ray or inside a shape.

use core::slice::Iter;

use greybox_gate::gate;
use greybox_pack::arithmetic::millimetres;
use greybox_pack::math::{Direction, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;

use super::contact::{self, Contact};
use super::{Colliders, half_bounds, tree};
use crate::convex::{Bounds, Convex, Window};
use crate::records::collider::{Collider, ColliderFlags as Flags, ColliderId, Listed, PieceId};
use crate::records::mesh::FaceFlags;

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
    pub(super) fn admits(&self, collider: &Collider) -> bool {
        collider.flags.contains(Flags::LIVE)
            && (self.triggers || !collider.flags.contains(Flags::TRIGGER))
            && collider.layer & self.mask != 0
            && (collider.mask & self.layer != 0 || self.layer == u16::MAX)
            && collider.object != self.ignore
    }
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
    pub(crate) piece: PieceId,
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

    pub(crate) fn face_flags(&self, face: u16) -> FaceFlags {
        self.meshes.flags(face)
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
        self.gather_static(window, filter, objects, visit);
    }

    /// True only if [`Self::gather`] would visit nothing. It is the quicker, since it makes no pieces.
    #[inline(never)]
    pub fn is_vacant(&self, window: Window, filter: &Filter) -> bool {
        let is_met = |record: &Collider| window.overlaps(&record.bounds) && filter.admits(record);
        self.all_static(window, filter, &mut |_| false)
            && !self.live(filter.triggers).iter().any(|&it| is_met(&self.records[it as usize]))
    }

    /// Whether the window may overlap more static pieces than `most`. It makes none of them.
    #[inline(never)]
    pub(super) fn is_crowded(&self, window: Window, filter: &Filter, mut most: i32) -> bool {
        !self.all_static(window, filter, &mut |_| {
            most -= 1;
            most >= 0
        })
    }

    /// Whether `is_fine` holds for every static piece that the window may overlap.
    #[inline(never)]
    pub(super) fn all_static(
        &self,
        window: Window,
        filter: &Filter,
        is_fine: &mut dyn FnMut(PieceId) -> bool,
    ) -> bool {
        tree::leaves(self.nodes, &window).all(|leaf| {
            let collider = ColliderId(leaf.item);
            match self.get(collider) {
                record if !filter.admits(record) => true,
                record if record.flags.contains(Flags::MESH) => {
                    self.all_faces(collider, window, is_fine)
                }
                _ => is_fine(PieceId::whole(collider)),
            }
        })
    }

    #[gate(physics, collision_instances)]
    fn all_faces(
        &self,
        collider: ColliderId,
        window: Window,
        is_fine: &mut dyn FnMut(PieceId) -> bool,
    ) -> bool {
        let (instance, bounds) = (self.instance(collider), &self.get(collider).bounds);
        self.meshes.all_near(instance, bounds, window, |face| is_fine(PieceId { collider, face }))
    }

    #[inline(never)]
    pub(super) fn gather_dynamic(
        &self,
        window: Window,
        filter: &Filter,
        objects: &Objects,
        visit: &mut dyn FnMut(Piece),
    ) {
        let mut movers = self.live(filter.triggers).iter();
        while let Some(id) = self.next_near(&mut movers, &window, filter.ignore) {
            let record = self.get(id);
            if filter.admits(record) && !objects.is_within(record.object, filter.ignore) {
                self.gather_of(id, window, objects, visit);
            }
        }
    }

    /// False only if the window overlaps no dynamic solid but one object's. Where most movers are
    /// solids, going straight through their records takes a third of the time of gathering none.
    #[inline(never)]
    pub(super) fn is_any_solid_near(&self, &window: &Window, ignore: ObjectId) -> bool {
        let is_near = |it: &Collider| window.overlaps(&it.bounds) && it.object != ignore;
        self.movers.len() > self.solids * 2 || self.records[..self.movers.len()].iter().any(is_near)
    }

    /// The next of some dynamic colliders that the window overlaps, other than one object's.
    #[inline(always)]
    pub(super) fn next_near(
        &self,
        movers: &mut Iter<Listed>,
        &window: &Window,
        ignore: ObjectId,
    ) -> Option<ColliderId> {
        loop {
            let index = *movers.next()?;
            let record = &self.records[index as usize];
            if window.overlaps(&record.bounds) && record.object != ignore {
                return Some(ColliderId(index as u16));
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
        let id = PieceId::whole(collider);
        if flags.contains(Flags::MESH) {
            self.gather_faces(collider, window, visit);
        } else if flags.contains(Flags::TURNING) {
            visit(Piece { shape: &self.posed(collider, objects), bounds, id });
        } else {
            visit(Piece { shape: self.shape(collider), bounds, id });
        }
    }

    #[inline(never)]
    pub(super) fn gather_static(
        &self,
        window: Window,
        filter: &Filter,
        objects: &Objects,
        visit: &mut dyn FnMut(Piece),
    ) {
        for leaf in tree::leaves(self.nodes, &window) {
            if filter.admits(self.get(ColliderId(leaf.item))) {
                self.gather_of(ColliderId(leaf.item), window, objects, visit);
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
    #[inline(always)]
    pub(super) fn shove(&self, id: ColliderId, filter: &Filter, objects: &Objects) -> Fixed {
        match self.changed.len > 0 && self.solids > 1 {
            true => self.farthest_shove(id, filter, objects),
            false => Fixed::ZERO,
        }
    }

    #[inline(never)]
    fn farthest_shove(&self, id: ColliderId, filter: &Filter, objects: &Objects) -> Fixed {
        let (window, mut most) = (self.get(id).bounds.window(), Fixed::ZERO);
        let mut movers = self.changed.all().iter();
        while let Some(other) = self.next_near(&mut movers, &window, filter.ignore) {
            let record = self.get(other);
            if filter.admits(record) && !objects.is_within(record.object, filter.ignore) {
                most = most.max(self.shift(other).longest().min(Fixed::ONE) * 2 + TURNING_SHOVE);
            }
        }
        most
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
        let mut deepest: Option<(PieceId, Convex, Contact)> = None;
        let mut finish = |(id, piece, contact): (PieceId, Convex, Contact)| {
            report(Hit {
                object: self.get(id.collider).object,
                piece: id,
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
            if let Some(other) = deepest.take_if(|(other, ..)| other.collider != piece.id.collider)
            {
                finish(other);
            }
            if deepest.is_none_or(|(.., other)| contact.distance < other.distance) {
                deepest = Some((piece.id, *piece.shape, contact));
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
            piece: if is_turned { PieceId::whole(other) } else { piece },
            point: contact::touching_point(
                &self.posed(convex, objects),
                &self.piece(piece, objects),
            ),
            normal: if is_turned { -contact.normal } else { contact.normal },
            distance: -contact.distance,
        })
    }
}
