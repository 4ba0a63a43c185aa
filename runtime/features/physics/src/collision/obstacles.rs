//! The planes that fence a moving shape in.
//!
//! Each piece lies wholly behind the plane through its nearest point, so a move that keeps in front
//! of all the planes touches nothing, however long it is.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{dot, millimetres, mul};
use greybox_pack::math::Direction;
use greybox_scene::objects::Objects;

use super::Colliders;
use super::contact::Contact;
use super::query::PieceId;
use super::separation::reach;

pub(crate) const MOST_OBSTACLES: usize = 24;
/// A floor counts as this much nearer, so that it comes before the seams in it.
const FLOOR_HEAD_START: Fixed = millimetres(4);
/// A face counts as this much nearer, so that rounding never puts the edge beside it first.
const FACE_HEAD_START: Fixed = Fixed::from_bits(8);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub(crate) normal: Direction,
    /// How far the shape may move against the normal.
    pub(crate) gap: Fixed,
    pub(crate) piece: PieceId,
    rank: Fixed,
    /// No other plane hides it.
    is_exposed: bool,
    /// The least gap of the pieces that have been dropped for being behind its plane.
    shields: Fixed,
    /// The speed at which a body leaves it, if one has hit it.
    pub(crate) rebound: Option<Fixed>,
}

impl Obstacle {
    pub(crate) fn new(piece: PieceId, contact: &Contact, gap: Fixed) -> Self {
        let face = if contact.on_face { FACE_HEAD_START } else { Fixed::ZERO };
        let rank = gap - face - mul(FLOOR_HEAD_START, contact.normal.0[1]);
        Self {
            normal: contact.normal,
            gap,
            piece,
            rank,
            is_exposed: contact.on_face,
            shields: Fixed::MAX,
            rebound: None,
        }
    }
}

pub(crate) struct Obstacles {
    /// Nearest first.
    list: heapless::Vec<Obstacle, MOST_OBSTACLES>,
    /// How far a piece may stick out of a plane and still count as behind it.
    flush: Fixed,
    /// The least gap of the pieces that no plane in the list stands for, when they were too many.
    pub(crate) forgotten: Fixed,
}

impl Obstacles {
    #[inline(always)]
    pub(crate) fn new(flush: Fixed) -> Self {
        Self { list: heapless::Vec::new(), flush, forgotten: Fixed::MAX }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> &[Obstacle] {
        &self.list
    }

    #[inline(always)]
    pub(crate) fn all_mut(&mut self) -> &mut [Obstacle] {
        &mut self.list
    }

    /// When they are too many, the farthest is forgotten.
    #[inline(never)]
    pub(crate) fn add(
        &mut self,
        piece: PieceId,
        contact: &Contact,
        gap: Fixed,
        colliders: &Colliders,
        objects: &Objects,
    ) {
        if self.list.is_full() {
            self.drop_hidden(colliders, objects);
        }
        let mut moving = Obstacle::new(piece, contact, gap);
        for other in &mut self.list {
            if other.rank > moving.rank {
                core::mem::swap(other, &mut moving);
            }
        }
        if let Err(farthest) = self.list.push(moving) {
            self.forgotten = self.forgotten.min(farthest.gap).min(farthest.shields);
        }
    }

    /// The edge of the next tile of a wall or floor would give a plane that trips the shape up.
    /// A piece that is wholly behind a nearer plane needs none of its own.
    #[inline(never)]
    pub(crate) fn drop_hidden(&mut self, colliders: &Colliders, objects: &Objects) {
        let mut index = 1;
        while let Some(obstacle) = self.list.get(index) {
            if !obstacle.is_exposed
                && let Some(nearer) = self.first_hiding(index, colliders, objects)
            {
                let Obstacle { gap, shields, .. } = self.list.remove(index);
                self.list[nearer].shields = self.list[nearer].shields.min(gap);
                self.forgotten = self.forgotten.min(shields);
            } else {
                index += 1;
            }
        }
    }

    fn first_hiding(
        &self,
        index: usize,
        colliders: &Colliders,
        objects: &Objects,
    ) -> Option<usize> {
        let shape = &colliders.piece(self.list[index].piece, objects);
        self.list[..index].iter().position(|nearer| {
            let (normal, front) = (nearer.normal, &colliders.piece(nearer.piece, objects));
            let ahead = dot(shape.origin - front.origin, normal) + reach(shape, normal)[0];
            ahead <= reach(front, normal)[0] + self.flush
        })
    }
}
