//! Choosing the pieces that are worth halving.

use rayon::prelude::*;

use crate::constraint::{self, Constraints};
use crate::piece::{Outline, Pieces};
use crate::sight::Side;
use crate::solve::{Costs, LAST_TAIL};
use crate::survey::Survey;

/// In square metres: what each added triangle has to put in the right order.
const LEAST_GAIN: f32 = 0.0001;
/// A cut also has to mend this share of what is wrong with its piece. Faces that cross seldom do.
const LEAST_SHARE: f32 = 0.15;
/// In metres: a shorter edge is not halved.
const SHORTEST_EDGE: f32 = 0.3;

pub(crate) struct Cut {
    pub piece: usize,
    pub edge: usize,
    /// What it adds to the scene, with those that close its T-junctions.
    pub triangles: usize,
    /// For each of them.
    gain: f32,
}

/// The best cuts that together add at most `allowance` triangles.
pub(crate) fn choose(
    constraints: &Constraints,
    survey: &Survey,
    pieces: &Pieces,
    mut allowance: usize,
) -> Vec<Cut> {
    let cut = |piece: usize| best_cut(piece, constraints, survey, pieces);
    let mut cuts: Vec<_> = (0..pieces.outlines.len()).into_par_iter().filter_map(cut).collect();
    cuts.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    cuts.retain(|cut| {
        let is_chosen = cut.triangles <= allowance
            && !opens_seam(&pieces.outlines[cut.piece], cut.edge, pieces);
        if is_chosen {
            allowance -= cut.triangles;
        }
        is_chosen
    });
    cuts
}

fn opens_seam(outline: &Outline, edge: usize, pieces: &Pieces) -> bool {
    let mesh = pieces.tracer.surfaces[outline.face].mesh;
    outline.edges_halved(edge).any(|ends| pieces.tracer.is_seam(mesh, ends))
}

fn best_cut(
    piece: usize,
    constraints: &Constraints,
    survey: &Survey,
    pieces: &Pieces,
) -> Option<Cut> {
    let (outline, tracer) = (&pieces.outlines[piece], pieces.tracer);
    let surface = &tracer.surfaces[outline.face];
    if surface.face.is_pinned || !constraints.of_piece(piece).any(|it| it.1.is_strained(pieces)) {
        return None;
    }
    let transform = tracer.scene.placements[*tracer.placements_of[surface.mesh].first()?].transform;
    let length = |edge: usize| {
        let [from, to] = outline.edge(edge);
        transform.transform_vector3a(to - from).length()
    };
    let sides = outline.points.len();
    if (0..sides).all(|edge| length(edge) < SHORTEST_EDGE) {
        return None;
    }
    let whole = Costs::of_piece(piece, constraints, survey, pieces, LAST_TAIL).best().1;
    if whole < LEAST_GAIN * tracer.copies(outline.face) as f32 {
        return None;
    }
    let cut = |edge: usize| {
        let halves = outline.halves(edge);
        let mut costs = [(); 2].map(|()| Costs::new(outline.face, survey, pieces, LAST_TAIL));
        for (index, constraint) in constraints.of_piece(piece) {
            let (overlap, is_near) = (&survey.overlaps[index], constraint.is_near(piece));
            if let Side::Face(spot) = if is_near { overlap.near } else { overlap.far } {
                let half = usize::from(halves[0].inset(spot.point.into()) < 0.0);
                let (depths, _) = constraint::depths(&halves[half], &spot, &overlap.view, pieces);
                costs[half].add(constraint, is_near, depths, pieces);
            }
        }
        // Each halved edge takes a triangle on either side, and the first cut there pays for both.
        let is_new = |ends: &_| !pieces.is_halved(outline.face, *ends);
        let new_edges = outline.edges_halved(edge).filter(is_new).count();
        let per_edge = if surface.face.is_two_sided { 4 } else { 2 };
        let triangles = per_edge * new_edges * tracer.copies(outline.face);
        let gain = whole - costs[0].best().1 - costs[1].best().1;
        let is_worthwhile = gain >= (LEAST_GAIN * triangles.max(1) as f32).max(LEAST_SHARE * whole);
        is_worthwhile.then_some(Cut {
            piece,
            edge,
            triangles,
            gain: gain / triangles.max(1) as f32,
        })
    };
    // A quad's opposite edges give the same cut.
    let edges = (0..if sides == 4 { 2 } else { 3 }).filter(|&edge| length(edge) >= SHORTEST_EDGE);
    edges.filter_map(cut).max_by(|a, b| a.gain.total_cmp(&b.gain))
}
