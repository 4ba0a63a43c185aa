//! What each overlap asks of the biases: that the near side's key be less than the far side's.

use glam::Vec3A;

use crate::piece::{Choice, Outline, Pieces};
use crate::sight::{Overlap, Side, Spot, View};
use crate::survey::Survey;
use crate::{STEPS_PER_METRE, metres};

/// In metres: keys this far apart, in either order, stay in that order whatever is chosen.
const SETTLED: f32 = 2.0;
/// In metres: what keys should differ by at least, since the console rounds them.
pub(crate) const LEAST_MARGIN: f32 = 2.5 / STEPS_PER_METRE;
/// A margin also has this share of the depth that the two faces span, for the views that no line
/// has tried.
const MARGIN_SHARE: f32 = 0.08;
const MOST_MARGIN: f32 = 0.25;
/// In metres: movers seldom come this close to a face.
const HARMLESS_BIAS: f32 = 0.25;

/// One side of a constraint.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// `None` for a mover.
    pub piece: Option<u32>,
    /// In metres, with no bias chosen: if it sorts by its middle, and if it is backing.
    pub depths: [f32; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Penalty {
    /// Between two faces: it starts when their keys are within `margin`, and is whole when they meet.
    Step { margin: f32 },
    /// Against a mover, which is the more likely to be in the wrong order the more the keys are.
    Slope,
}

#[derive(Clone, Copy)]
pub(crate) struct Constraint {
    pub near: Key,
    pub far: Key,
    pub penalty: Penalty,
    /// In square metres for a step, and in that for each metre for a slope.
    pub weight: f32,
}

impl Key {
    /// In metres, with what has been chosen.
    pub(crate) fn value(&self, pieces: &Pieces) -> f32 {
        let Some(piece) = self.piece else { return self.depths[0] };
        let Choice { bias, is_backing } = pieces.choices[piece as usize];
        self.depths[usize::from(is_backing)] + metres(bias)
    }
}

impl Constraint {
    fn new(overlap: &Overlap, pieces: &Pieces) -> Self {
        let (near, near_span) = key(&overlap.near, &overlap.view, pieces);
        let (far, far_span) = key(&overlap.far, &overlap.view, pieces);
        let margin = (LEAST_MARGIN + MARGIN_SHARE * (near_span + far_span)).min(MOST_MARGIN);
        let is_static = near.piece.is_some() && far.piece.is_some();
        let penalty = if is_static { Penalty::Step { margin } } else { Penalty::Slope };
        Self { near, far, penalty, weight: 0.0 }
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        [self.near.piece, self.far.piece].into_iter().flatten().map(|it| it as usize)
    }

    pub(crate) fn is_near(&self, piece: usize) -> bool {
        self.near.piece == Some(piece as u32)
    }

    /// The near side first if `is_near`, and otherwise the far side.
    pub(crate) fn sides(&self, is_near: bool) -> (&Key, &Key) {
        if is_near { (&self.near, &self.far) } else { (&self.far, &self.near) }
    }

    /// Whether it is between two faces, and is broken or has little to spare.
    pub(crate) fn is_tight(&self, pieces: &Pieces) -> bool {
        matches!(self.penalty, Penalty::Step { margin } if self.slack(pieces) < margin)
    }

    /// Whether two faces are in the wrong order, or are kept from it by a bias that movers would
    /// suffer from.
    pub(crate) fn is_strained(&self, pieces: &Pieces) -> bool {
        let is_pushed = |piece: usize| metres(pieces.choices[piece].bias).abs() > HARMLESS_BIAS;
        self.is_tight(pieces) && (self.slack(pieces) < 0.0 || self.pieces().any(is_pushed))
    }

    /// How far the keys are in the right order.
    fn slack(&self, pieces: &Pieces) -> f32 {
        self.far.value(pieces) - self.near.value(pieces)
    }
}

#[derive(Default)]
pub(crate) struct Constraints {
    /// One for each overlap of the survey.
    pub all: Vec<Constraint>,
    /// By piece, those that its choice can change.
    of_piece: Vec<Vec<u32>>,
    /// How many cuts they allow for.
    cuts: usize,
}

impl Constraints {
    /// Catches up with new overlaps and new cuts.
    pub(crate) fn update(&mut self, survey: &Survey, pieces: &Pieces) {
        let mut is_cut = vec![false; pieces.outlines.len()];
        pieces.cut[self.cuts..].iter().for_each(|&piece| is_cut[piece] = true);
        self.cuts = pieces.cut.len();
        self.of_piece.iter_mut().for_each(Vec::clear);
        self.of_piece.resize(pieces.outlines.len(), Vec::new());
        for (index, overlap) in survey.overlaps.iter().enumerate() {
            if index == self.all.len() {
                self.all.push(Constraint::new(overlap, pieces));
            } else if self.all[index].pieces().any(|piece| is_cut[piece]) {
                self.all[index] = Constraint::new(overlap, pieces);
            }
            let constraint = &mut self.all[index];
            // Two copies of one piece move together.
            if constraint.near.piece == constraint.far.piece {
                constraint.weight = 0.0;
                continue;
            }
            constraint.weight = survey.weight(overlap);
            constraint.pieces().for_each(|piece| self.of_piece[piece].push(index as u32));
        }
    }

    /// Each with the index of its overlap.
    pub(crate) fn of_piece(
        &self,
        piece: usize,
    ) -> impl ExactSizeIterator<Item = (usize, &Constraint)> {
        self.of_piece[piece].iter().map(|&index| (index as usize, &self.all[index as usize]))
    }
}

/// Whether biases could change the order of an overlap.
pub(crate) fn may_matter(overlap: &Overlap, pieces: &Pieces) -> bool {
    let [near, far] =
        [overlap.near, overlap.far].map(|it| key(&it, &overlap.view, pieces).0.depths);
    let may_pass = |[a, b]: [f32; 2], [c, d]: [f32; 2]| a.min(b) - c.max(d) < SETTLED;
    may_pass(near, far) && may_pass(far, near)
}

/// Also gives the depth that the piece spans.
fn key(side: &Side, view: &View, pieces: &Pieces) -> (Key, f32) {
    match *side {
        Side::Mover { key } => (Key { piece: None, depths: [key; 2] }, 0.0),
        Side::Face(spot) => {
            let piece = pieces.at(spot.face as usize, spot.point.into());
            let (depths, span) = depths(&pieces.outlines[piece], &spot, view, pieces);
            (Key { piece: Some(piece as u32), depths }, span)
        }
    }
}

/// [`Key::depths`] of an outline that holds the spot, and the depth that it spans.
pub(crate) fn depths(
    outline: &Outline,
    spot: &Spot,
    view: &View,
    pieces: &Pieces,
) -> ([f32; 2], f32) {
    let transform = &pieces.tracer.scene.placements[spot.placement as usize].transform;
    let forward = transform.matrix3.transpose() * Vec3A::from(view.forward);
    let depth = |point: Vec3A| (point - Vec3A::from(spot.point)).dot(forward);
    let (mut nearest, mut farthest) = (0.0_f32, 0.0_f32);
    for &point in &outline.points {
        nearest = nearest.min(depth(point));
        farthest = farthest.max(depth(point));
    }
    let mean = depth(outline.key_point());
    // The console's pieces are taken to be slices of equal depth, of which one holds the spot.
    let slice = |longest: f32| {
        let (mut from, mut to) = (nearest, farthest);
        while to - from > longest {
            let middle = from.midpoint(to);
            (from, to) = if middle < 0.0 { (middle, to) } else { (from, middle) };
        }
        (from, to)
    };
    let (from, to) = slice(view.split_spans[0]);
    let middle = if (from, to) == (nearest, farthest) { mean } else { from.midpoint(to) };
    let base =
        spot.depth + f32::from(pieces.tracer.surfaces[outline.face].face.bias) / STEPS_PER_METRE;
    ([base + middle, base + slice(view.split_spans[1]).1], farthest - nearest)
}
