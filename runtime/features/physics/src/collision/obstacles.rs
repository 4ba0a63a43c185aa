//! The planes that fence a moving shape in.
//!
//! Each piece lies wholly behind the plane through its nearest point, so a move that keeps in front
//! of all the planes touches nothing, however long it is.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::{millimetres, mul};
use greybox_pack::math::{Direction, Vec3};

use super::contact::Contact;
use super::surroundings::Surroundings;
use crate::records::collider::PieceId;

pub(crate) const MOST_OBSTACLES: usize = 24;
/// A piece is tried against this many of the nearest planes, to see whether one hides it.
const MOST_HIDING: usize = 8;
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
    /// It has been found not to be hidden, by the planes that were known then.
    is_tried: bool,
    /// How far its plane is from the shape along the normal, once that has been needed.
    plane: Option<Fixed>,
    /// The least gap of the pieces that have been dropped for being behind its plane.
    shields: Fixed,
    /// The speed at which a body leaves it, if one has hit it.
    pub(crate) rebound: Option<Fixed>,
}

impl Obstacle {
    #[inline(always)]
    pub(crate) fn new(piece: PieceId, contact: &Contact, gap: Fixed) -> Self {
        let face = if contact.on_face { FACE_HEAD_START } else { Fixed::ZERO };
        let rank = gap - face - mul(FLOOR_HEAD_START, contact.normal.0[1]);
        Self {
            normal: contact.normal,
            gap,
            piece,
            rank,
            is_exposed: contact.on_face,
            is_tried: false,
            plane: None,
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
    /// Where the shape is.
    center: Vec3,
    /// The least gap of the pieces that no plane in the list stands for, when they were too many.
    pub(crate) forgotten: Fixed,
}

impl Obstacles {
    #[inline(always)]
    pub(crate) fn new(center: Vec3, flush: Fixed) -> Self {
        Self { list: heapless::Vec::new(), flush, center, forgotten: Fixed::MAX }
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
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        piece: PieceId,
        contact: &Contact,
        gap: Fixed,
        around: &Surroundings,
    ) {
        let new = Obstacle::new(piece, contact, gap);
        if self.list.is_full() && !self.make_room(new.rank, gap, around) {
            return;
        }
        let is_last = self.list.last().is_none_or(|it| it.rank <= new.rank);
        if self.list.push(new).is_ok() && !is_last {
            self.sort_last();
        }
    }

    #[inline(never)]
    fn sort_last(&mut self) {
        let Some((&new, _)) = self.list.split_last() else { return };
        let mut place = self.list.len() - 1;
        while place > 0 && self.list[place - 1].rank > new.rank {
            self.list[place] = self.list[place - 1];
            place -= 1;
        }
        self.list[place] = new;
    }

    /// False if the new one is itself the farthest.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, rank: Fixed, gap: Fixed, around: &Surroundings) -> bool {
        self.drop_if_hidden(false, around);
        if self.list.is_full() {
            let is_nearer = rank < self.list[MOST_OBSTACLES - 1].rank;
            let dropped = is_nearer.then(|| self.list.pop()).flatten();
            self.forgotten = self.forgotten.min(dropped.map_or(gap, |it| it.gap.min(it.shields)));
        }
        !self.list.is_full()
    }

    /// The edge of the next tile of a wall or floor would give a plane that trips the shape up.
    /// A piece that is wholly behind a nearer plane needs none of its own.
    #[inline(always)]
    pub(crate) fn drop_hidden(&mut self, around: &Surroundings) {
        if self.list.len() > 1 {
            self.drop_if_hidden(true, around);
        }
    }

    /// With `retries`, it also tries those that earlier planes did not hide.
    #[inline(never)]
    fn drop_if_hidden(&mut self, retries: bool, around: &Surroundings) {
        let mut kept = 1;
        for index in 1..self.list.len() {
            let obstacle = &self.list[index];
            let Obstacle { piece, gap, shields, .. } = *obstacle;
            if !obstacle.is_exposed && (retries || !obstacle.is_tried) {
                if let Some(nearer) = self.first_hiding(piece, kept, around) {
                    self.list[nearer].shields = self.list[nearer].shields.min(gap);
                    self.forgotten = self.forgotten.min(shields);
                    continue;
                }
                self.list[index].is_tried = true;
            }
            if kept < index {
                self.list[kept] = self.list[index];
            }
            kept += 1;
        }
        self.list.truncate(kept);
    }

    /// Which of the nearest `count` has the piece wholly behind its plane.
    fn first_hiding(
        &mut self,
        piece: PieceId,
        count: usize,
        around: &Surroundings,
    ) -> Option<usize> {
        let Self { list, center, flush, .. } = self;
        list[..count.min(MOST_HIDING)].iter_mut().position(|nearer| {
            let front = |piece| around.front(piece, center, &nearer.normal);
            front(piece) <= *nearer.plane.get_or_insert_with(|| front(nearer.piece)) + *flush
        })
    }
}
