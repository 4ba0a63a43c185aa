//! Choosing biases: each piece in turn gets the best that it can have beside all the others.

use crate::constraint::{Constraint, Constraints, LEAST_MARGIN, Penalty};
use crate::piece::{Choice, Pieces};
use crate::survey::Survey;
use crate::{STEPS_PER_METRE, metres};

/// The biases that are tried are every second one that a byte holds.
const STRIDE: i32 = 2;
const MOST_BIAS: i32 = 126;
const CANDIDATES: usize = (2 * MOST_BIAS / STRIDE + 1) as usize;
const STRIDES_PER_METRE: f32 = STEPS_PER_METRE / STRIDE as f32;
/// Faces in the wrong order are no worse for being more so, but this much more for each metre
/// leads a chain of faces the right way. It is steep in the first sweeps, and then nearly flat.
const FIRST_TAIL: f32 = 4.0;
pub(crate) const LAST_TAIL: f32 = 0.5;
/// What using up a margin counts for, beside being in the wrong order.
const NEAR_MISS: f32 = 0.5;
/// Sweeps over all pieces go on until they have weighed this many constraints, or have done this
/// many sweeps.
const WORK_PER_TAIL: usize = 200_000;
const MOST_SWEEPS: usize = 8;
/// A bias may upset overlaps that no line found, so a metre of it has to mend this many lines.
const LINES_PER_METRE: f32 = 0.4;
/// Any change at all has to mend this many, and turning the backing flag over this many more.
const LINES_PER_CHANGE: f32 = 0.1;
const LINES_PER_FLAG: f32 = 0.5;

/// A cost for each candidate bias. It is a sum of straight lines with one bend each, so that
/// adding a constraint takes the same time however many candidates there are.
#[derive(Clone)]
struct Curve {
    /// At the first candidate.
    value: f64,
    slope: f64,
    bends: [f64; CANDIDATES],
}

impl Curve {
    const FLAT: Self = Self { value: 0.0, slope: 0.0, bends: [0.0; CANDIDATES] };

    /// Adds `per_metre` for each metre that the bias is above `knee` or, if not `rises`, below it.
    fn add_hinge(&mut self, knee: f32, rises: bool, per_metre: f32) {
        let knee = f64::from(knee * STRIDES_PER_METRE) + (CANDIDATES / 2) as f64;
        let slope = f64::from(per_metre / STRIDES_PER_METRE);
        if !rises {
            self.value += slope * knee;
            self.slope -= slope;
        }
        if knee < 0.0 {
            self.value -= slope * knee;
            self.slope += slope;
        } else if knee < (CANDIDATES - 1) as f64 {
            let before = knee as u32;
            let share = knee - f64::from(before);
            self.bends[before as usize] += slope * (1.0 - share);
            self.bends[before as usize + 1] += slope * share;
        }
    }

    /// `slack` is what the constraint has with no bias. A bias on its near side takes from that.
    fn add(&mut self, constraint: &Constraint, slack: f32, is_near: bool, tail: f32) {
        let mut below = |least_slack: f32, per_metre: f32| {
            let knee = if is_near { slack - least_slack } else { least_slack - slack };
            self.add_hinge(knee, is_near, per_metre * constraint.weight);
        };
        match constraint.penalty {
            Penalty::Step { margin } => {
                let gentle = NEAR_MISS / margin;
                let steep = (1.0 - NEAR_MISS) / LEAST_MARGIN;
                below(margin, gentle);
                below(LEAST_MARGIN, steep);
                below(0.0, tail - gentle - steep);
            }
            Penalty::Slope => below(0.0, 1.0),
        }
    }

    /// The best bias and its cost. `line` is the area that one line of sight stands for.
    fn cheapest(&self, line: f32) -> (i8, f32) {
        let (mut value, mut slope) = (self.value, self.slope);
        let mut best = (0, f32::INFINITY);
        for (bias, bend) in (-MOST_BIAS..).step_by(STRIDE as usize).zip(&self.bends) {
            let bias = bias as i8;
            let change = if bias == 0 { 0.0 } else { LINES_PER_CHANGE };
            let cost = value as f32 + line * (change + LINES_PER_METRE * metres(bias).abs());
            if cost < best.1 {
                best = (bias, cost);
            }
            slope += bend;
            value += slope;
        }
        best
    }
}

/// What each choice for one piece costs, with all else as it is.
pub(crate) struct Costs {
    /// If it sorts by its middle, and if it is backing.
    curves: [Curve; 2],
    line: f32,
    is_usually_backing: bool,
    tail: f32,
}

impl Costs {
    pub(crate) fn new(face: usize, survey: &Survey, pieces: &Pieces, tail: f32) -> Self {
        let surface = &pieces.tracer.surfaces[face];
        let area = surface.area * pieces.tracer.copies(face) as f32;
        Self {
            curves: [Curve::FLAT; 2],
            line: survey.density(face).recip().min(4.0 * area),
            is_usually_backing: surface.face.is_backing,
            tail,
        }
    }

    pub(crate) fn of_piece(
        piece: usize,
        constraints: &Constraints,
        survey: &Survey,
        pieces: &Pieces,
        tail: f32,
    ) -> Self {
        let mut costs = Self::new(pieces.outlines[piece].face, survey, pieces, tail);
        for (_, constraint) in constraints.of_piece(piece) {
            let is_near = constraint.is_near(piece);
            costs.add(constraint, is_near, constraint.sides(is_near).0.depths, pieces);
        }
        costs
    }

    /// `depths` takes the place of those of the piece's own side.
    pub(crate) fn add(
        &mut self,
        constraint: &Constraint,
        is_near: bool,
        depths: [f32; 2],
        pieces: &Pieces,
    ) {
        let other = constraint.sides(is_near).1.value(pieces);
        for (curve, depth) in self.curves.iter_mut().zip(depths) {
            let slack = if is_near { other - depth } else { depth - other };
            curve.add(constraint, slack, is_near, self.tail);
        }
    }

    pub(crate) fn best(&self) -> (Choice, f32) {
        let with = |is_backing: bool, lines: f32| {
            let (bias, cost) = self.curves[usize::from(is_backing)].cheapest(self.line);
            (Choice { bias, is_backing }, cost + lines * self.line)
        };
        let usual = with(self.is_usually_backing, 0.0);
        let other = with(!self.is_usually_backing, LINES_PER_FLAG);
        if other.1 < usual.1 { other } else { usual }
    }
}

pub(crate) fn solve(constraints: &Constraints, survey: &Survey, pieces: &mut Pieces) {
    let count = pieces.outlines.len();
    for tail in [FIRST_TAIL, LAST_TAIL] {
        // A piece is left alone until it is in trouble with another, or has been.
        let mut is_due: Vec<_> = (0..count).map(|piece| !pieces.is_as_usual(piece)).collect();
        for constraint in constraints.all.iter().filter(|it| it.is_tight(pieces)) {
            constraint.pieces().for_each(|piece| is_due[piece] = true);
        }
        let mut work = 0;
        for _ in 0..MOST_SWEEPS {
            for piece in 0..count {
                if !is_due[piece] || pieces.surface(piece).face.is_pinned {
                    continue;
                }
                let (choice, _) = Costs::of_piece(piece, constraints, survey, pieces, tail).best();
                // Both those that it leaves in peace and those that it now presses on may move.
                let both = [pieces.choices[piece], choice];
                for choice in both.into_iter().filter(|_| both[0] != both[1]) {
                    pieces.choices[piece] = choice;
                    for (_, tight) in constraints.of_piece(piece).filter(|it| it.1.is_tight(pieces))
                    {
                        tight.pieces().for_each(|piece| is_due[piece] = true);
                    }
                }
                is_due[piece] = false;
                work += constraints.of_piece(piece).len();
            }
            if work > WORK_PER_TAIL {
                break;
            }
        }
    }
}

/// By face, the area that is in the wrong order or nearly so.
pub(crate) fn doubt_by_face(constraints: &Constraints, pieces: &Pieces) -> Vec<f32> {
    let mut doubt = vec![0.0; pieces.tracer.surfaces.len()];
    for constraint in constraints.all.iter().filter(|it| it.is_tight(pieces)) {
        for piece in constraint.pieces() {
            doubt[pieces.outlines[piece].face] += constraint.weight;
        }
    }
    doubt
}
