//! Sharing out lines of sight among the faces.
//!
//! Each line goes through a point of one face. Two faces can be found to overlap by a line of
//! either, so an overlap stands for the area that one line of the two together stands for.

use rayon::prelude::*;

use crate::constraint;
use crate::piece::Pieces;
use crate::sight::{Looker, Overlap, Side, scatter};
use crate::trace::Tracer;

/// The effort of a round: for a level, for each face of a mesh that moves, and for all of those.
const LEVEL_EFFORT: f32 = 28_000.0;
const EFFORT_PER_FACE: f32 = 100.0;
const MOVER_EFFORT: f32 = 4000.0;
/// A line counts once more for each this many faces that it meets.
const CROSSINGS_PER_EFFORT: usize = 16;
/// The first lines: for each face, and for each metre of its width.
const LINES_PER_FACE: f32 = 12.0;
const LINES_PER_METRE: f32 = 160.0;
/// Later lines: for each metre of the width of the area in doubt, and the most for one face.
const LINES_PER_DOUBT: f32 = 2000.0;
const MOST_LINES_PER_FACE: f32 = 300.0;
/// A thread takes this many lines at a time.
const BATCH: usize = 64;

pub(crate) struct Survey<'a> {
    tracer: &'a Tracer<'a>,
    pub overlaps: Vec<Overlap>,
    /// By face, the lines that it has been due. Fractions add up from round to round.
    lines: Vec<f32>,
    /// What one round may cost: each line counts as one, and so does each overlap that it finds.
    effort: f32,
    /// How many faces all lines have met.
    crossings: usize,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(tracer: &'a Tracer<'a>) -> Self {
        let faces = tracer.surfaces.len();
        let effort = match tracer.scene.moves {
            true => (EFFORT_PER_FACE * faces as f32).min(MOVER_EFFORT),
            false => LEVEL_EFFORT,
        };
        Self { tracer, overlaps: Vec::new(), lines: vec![0.0; faces], effort, crossings: 0 }
    }

    /// Sends some lines through every face.
    pub(crate) fn explore(&mut self, pieces: &Pieces) {
        let due = |face: usize| {
            let lines = LINES_PER_FACE + LINES_PER_METRE * self.tracer.surfaces[face].area.sqrt();
            lines.min(MOST_LINES_PER_FACE) * self.share_of_copies(face) / 2.0
        };
        let due: Vec<_> = (0..self.lines.len()).map(due).collect();
        // The first of these finds out what a line costs.
        self.send(&due, self.effort / 2.0, pieces);
        self.send(&due, 2.5 * self.effort, pieces);
    }

    /// Sends more lines through faces, by the area of each whose order is in doubt.
    pub(crate) fn study(&mut self, doubt: &[f32], pieces: &Pieces) {
        let due = |(face, doubt): (usize, &f32)| {
            let doubt = doubt / self.tracer.copies(face).max(1) as f32;
            (LINES_PER_DOUBT * doubt.sqrt()).min(MOST_LINES_PER_FACE) * self.share_of_copies(face)
        };
        let due: Vec<_> = doubt.iter().enumerate().map(due).collect();
        self.send(&due, self.effort, pieces);
    }

    /// The copies of a face have much in common, so each needs fewer lines than one alone.
    fn share_of_copies(&self, face: usize) -> f32 {
        (self.tracer.copies(face) as f32).sqrt()
    }

    /// How many lines cross a square metre of a face.
    pub(crate) fn density(&self, face: usize) -> f32 {
        let area = self.tracer.surfaces[face].area * self.tracer.copies(face) as f32;
        self.lines[face] / area.max(1e-9)
    }

    /// The area that an overlap stands for, times its importance.
    pub(crate) fn weight(&self, overlap: &Overlap) -> f32 {
        let density = |side: Side| match side {
            Side::Face(spot) => self.density(spot.face as usize),
            Side::Mover { .. } => 0.0,
        };
        overlap.importance / (density(overlap.near) + density(overlap.far))
    }

    fn send(&mut self, due: &[f32], effort: f32, pieces: &Pieces) {
        let lines = self.lines.iter().sum::<f32>();
        let findings = (self.overlaps.len() + self.crossings / CROSSINGS_PER_EFFORT) as f32;
        // Until some have been sent, a line is taken to find four overlaps.
        let effort_per_line = 1.0 + (findings + 4.0) / (lines + 1.0);
        let share = (effort / effort_per_line / due.iter().sum::<f32>()).min(1.0);
        let mut lines = Vec::new();
        for (face, due) in due.iter().enumerate() {
            // Faces start at different fractions, so that those due half a line get one in turn.
            let sent = |lines: f32| (lines + scatter(face as u32, 0)) as u32;
            let before = sent(self.lines[face]);
            self.lines[face] += due * share;
            lines.extend((before..sent(self.lines[face])).map(|number| (face, number)));
        }
        let follow = |lines: &[(usize, u32)]| {
            let (mut looker, mut overlaps) = (Looker::new(self.tracer), Vec::new());
            for &(face, number) in lines {
                let found = looker.look(face, number);
                overlaps.extend(found.filter(|it| constraint::may_matter(it, pieces)));
            }
            (overlaps, looker.crossings)
        };
        // The batches keep their order, so the result is the same with any number of threads.
        for (overlaps, crossings) in lines.par_chunks(BATCH).map(follow).collect::<Vec<_>>() {
            self.overlaps.extend(overlaps);
            self.crossings += crossings;
        }
    }
}
