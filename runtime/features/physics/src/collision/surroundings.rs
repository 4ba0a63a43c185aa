//! The colliders as one character or body meets them in a step.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{dot, millimetres};
use greybox_pack::math::{Direction, Vec3};
use greybox_scene::objects::Objects;

use super::Colliders;
use super::query::{Filter, Piece};
use super::separation::reach;
use crate::convex::{Convex, Window};
use crate::records::collider::{ColliderId, PieceId};
use crate::records::neighbourhood::{Neighbour, Neighbourhood};

/// A long move is halved while it is near more pieces than this.
const CROWD: i32 = 48;
/// The most pieces that the parts of one step's move try, at some thousands of cycles each.
pub(crate) const MOST_TRIED: u32 = 1500;
/// A neighbourhood reaches this many moves ahead, and this far beyond that.
const MOVES_AHEAD: i32 = 6;
const MARGIN: Vec3 = Vec3::new(millimetres(150), millimetres(300), millimetres(150));
/// After a longer move, little is near that was near before.
const LONGEST_MOVE: Fixed = millimetres(750);

pub(crate) struct Surroundings<'c, 'p> {
    pub(crate) colliders: &'c Colliders<'p>,
    pub(crate) objects: &'c Objects<'c>,
    filter: Filter,
    /// The farthest that something near has moved in this step, and so may have moved into it.
    /// A character sets it.
    pub(crate) shove: Fixed,
    neighbourhood: Option<&'c mut Neighbourhood>,
    /// The neighbourhood has all the static pieces in the box of the last [`Self::approach`].
    is_listed: bool,
}

impl<'c, 'p> Surroundings<'c, 'p> {
    #[inline(always)]
    pub(crate) fn new(
        id: ColliderId,
        neighbourhood: Option<&'c mut Neighbourhood>,
        colliders: &'c Colliders<'p>,
        objects: &'c Objects<'c>,
    ) -> Self {
        let filter = Filter::blocking(colliders.get(id));
        Self { colliders, objects, filter, shove: Fixed::ZERO, neighbourhood, is_listed: false }
    }

    /// Works out what [`Self::shove`] should be.
    #[inline(always)]
    pub(crate) fn measure_shove(&self, id: ColliderId) -> Fixed {
        self.colliders.shove(id, &self.filter, self.objects)
    }

    /// Gets ready to search within a box, for something that makes this `motion`.
    #[inline(always)]
    pub(crate) fn approach(&mut self, min: Vec3, max: Vec3, motion: Vec3) -> Window {
        let colliders = self.colliders;
        let window = colliders.window(min, max);
        self.is_listed = self.neighbourhood.as_deref_mut().is_some_and(|it| {
            let is_fresh = it.revision == colliders.level_revision && it.bounds.hold(window);
            (is_fresh || colliders.relist(it, [min, max], motion, &self.filter))
                && it.len as usize <= it.pieces.len()
        });
        window
    }

    /// Whether the last [`Self::approach`] has found few enough static pieces to list.
    #[inline(always)]
    pub(crate) fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// Whether a move whose obstacles lie in the window had better be made in halves.
    #[inline(always)]
    pub(crate) fn is_crowded(&self, window: Window) -> bool {
        !self.is_listed && self.colliders.is_crowded(window, &self.filter, CROWD)
    }

    /// Visits the dynamic pieces that the first window overlaps, and the static ones that the
    /// second does. A visitor that is inlined is spared a call for each listed piece.
    #[inline(always)]
    pub(crate) fn gather(&self, dynamic: &Window, fixed: &Window, visit: impl FnMut(Piece)) {
        self.gather_listed(dynamic, fixed, |it| it.bounds.hold(*fixed), visit);
    }

    /// As [`Self::gather`], for the window that [`Self::approach`] has just given.
    #[inline(always)]
    pub(crate) fn gather_approached(&self, window: &Window, visit: impl FnMut(Piece)) {
        self.gather_listed(window, window, |_| true, visit);
    }

    #[inline(always)]
    fn gather_listed(
        &self,
        dynamic: &Window,
        fixed: &Window,
        covers: impl FnOnce(&Neighbourhood) -> bool,
        mut visit: impl FnMut(Piece),
    ) {
        let (colliders, window) = (self.colliders, *fixed);
        // One of the solids is its own.
        if colliders.solids > 1 && colliders.is_any_solid_near(dynamic, self.filter.ignore) {
            colliders.gather_dynamic(*dynamic, &self.filter, self.objects, &mut visit);
        }
        let listed = self.neighbourhood.as_deref().filter(|it| self.is_listed && covers(it));
        let Some(pieces) = listed.and_then(|it| it.pieces.get(..it.len as usize)) else {
            return colliders.gather_static(window, &self.filter, self.objects, &mut visit);
        };
        let mut near = overlapped(pieces, fixed);
        for Neighbour { bounds, id, slot } in pieces {
            if near == 0 {
                break;
            }
            let is_near = near & 1 != 0;
            near >>= 1;
            if !is_near {
                continue;
            }
            let (&id, cached) = (id, *slot as usize);
            let face;
            let shape = if id.face == PieceId::WHOLE {
                colliders.shape(id.collider)
            } else if let Some(known) =
                colliders.meshes.cached(colliders.instance(id.collider), id.face, cached)
            {
                face = known;
                &*face
            } else {
                colliders.visit_face(id, &mut visit);
                continue;
            };
            visit(Piece { shape, bounds, id });
        }
    }

    #[inline(always)]
    pub(crate) fn piece(&self, id: PieceId) -> Convex {
        self.colliders.piece(id, self.objects)
    }

    /// How far past `center` a piece reaches along a normal.
    #[inline(never)]
    pub(super) fn front(&self, id: PieceId, center: &Vec3, normal: &Direction) -> Fixed {
        let (colliders, made) = (self.colliders, &mut None);
        // A face that has just been met is in the cache, and needs no copying.
        let known = (id.face != PieceId::WHOLE)
            .then(|| colliders.meshes.known(colliders.instance(id.collider), id.face))
            .flatten();
        let shape = known.as_deref().unwrap_or_else(|| made.insert(self.piece(id)));
        dot(shape.origin - *center, *normal) + reach(shape, *normal)[0]
    }
}

/// A bit for each piece that the window overlaps. It is apart from its callers, so that it keeps to
/// registers.
#[inline(never)]
fn overlapped(pieces: &[Neighbour], &window: &Window) -> u32 {
    pieces.iter().rev().fold(0, |bits, it| bits << 1 | u32::from(window.overlaps(&it.bounds)))
}

impl Colliders<'_> {
    /// Lists the pieces in a box and ahead of it. False, with no change, if that would not pay.
    #[gate(physics, neighbourhoods)]
    fn relist(
        &self,
        neighbourhood: &mut Neighbourhood,
        [min, max]: [Vec3; 2],
        motion: Vec3,
        filter: &Filter,
    ) -> bool {
        if motion.longest() > LONGEST_MOVE {
            return false;
        }
        let ahead = Vec3::from_bits(motion.to_bits().map(|it| it * MOVES_AHEAD));
        let back = ahead.min(Vec3::ZERO);
        let window = self.window(min + back - MARGIN, max + (ahead - back) + MARGIN);
        let Neighbourhood { bounds, revision, len, pieces } = neighbourhood;
        *bounds = window.bounds();
        *revision = self.level_revision;
        *len = 0;
        let fits = self.all_static(window, filter, &mut |id| {
            *len += 1;
            pieces.get_mut(*len as usize - 1).map(|it| it.id = id).is_some()
        });
        for neighbour in pieces.iter_mut().take(if fits { *len as usize } else { 0 }) {
            match neighbour.id.face {
                PieceId::WHOLE => neighbour.bounds = self.get(neighbour.id.collider).bounds,
                _ => self.find_face(neighbour),
            }
        }
        true
    }

    #[gate(physics, collision_instances)]
    fn find_face(&self, neighbour: &mut Neighbour) {
        let PieceId { collider, face } = neighbour.id;
        self.meshes.with_piece(self.instance(collider), face, |slot, piece| {
            neighbour.bounds = piece.bounds;
            neighbour.slot = slot as u32;
        });
    }

    #[gate(physics, collision_instances)]
    fn visit_face(&self, id: PieceId, visit: &mut dyn FnMut(Piece)) {
        self.meshes.with_piece(self.instance(id.collider), id.face, |_, piece| {
            visit(Piece { shape: &piece.shape, bounds: &piece.bounds, id });
        });
    }
}
