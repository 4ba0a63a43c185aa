//! Dividing a number of triangles among meshes, so that simplifying leaves all with the same error.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use crate::Cache;

/// No mesh is given fewer: it would save little, and lose its shape.
const FEWEST: usize = 100;
/// A mesh that would keep more than this share is left as it is.
const NEARLY_ALL: f32 = 0.9;
/// Even a flat mesh loses colours and light with its corners: this share of the size of a face.
const LOSS_BY_FACE_SIZE: f32 = 0.02;

/// A scene's triangles, with each mesh counted once.
#[derive(Clone, Copy, Default)]
pub(crate) struct TriangleCounts {
    /// Of the meshes that have no `triangle_budget`: as they came, as many as they may keep, and
    /// the fewest that they can be given.
    pub whole: usize,
    pub kept: usize,
    pub fewest: usize,
    /// Of the others.
    pub budgeted: usize,
}

impl TriangleCounts {
    pub(crate) fn are_reduced(self) -> bool {
        self.kept < self.whole
    }
}

/// A mesh with no `triangle_budget`.
pub(crate) struct Candidate {
    /// Three for each triangle.
    pub corners: Vec<[f32; 3]>,
    /// How much it matters that the mesh strays by one of its own units.
    pub weight: f32,
}

impl Candidate {
    fn triangles(&self) -> usize {
        self.corners.len() / 3
    }

    /// Ever fewer triangles, each with what the mesh then loses in its own units.
    fn losses(&self) -> Vec<(f32, f32)> {
        let triangles = self.corners.as_chunks::<3>().0.iter().map(|it| it.map(Vec3::from));
        let area: f32 = triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        let face_size = |count: usize| (area / count as f32).sqrt();

        let (points, mut indices) = meshopt::generate_vertex_remap(&self.corners, None);
        let points = meshopt::remap_vertex_buffer(&self.corners, points, &indices);
        let points = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<Vec3>(), 0)
            .expect("the stride is the size of a position");
        let (mut count, mut strayed) = (self.triangles(), 0.0);
        let mut losses = vec![(count as f32, LOSS_BY_FACE_SIZE * face_size(count))];
        while count > FEWEST {
            count = (count / 2).max(FEWEST);
            let (options, mut error) = (SimplifyOptions::ErrorAbsolute, 0.0);
            indices = meshopt::simplify(
                &indices,
                &points,
                3 * count,
                f32::MAX,
                options,
                Some(&mut error),
            );
            // A mesh of many loose pieces gets there only by losing some.
            strayed += if indices.len() > 4 * count { error.max(face_size(count)) } else { error };
            losses.push((count as f32, strayed + LOSS_BY_FACE_SIZE * face_size(count)));
        }
        losses
    }
}

/// How many triangles each of `candidates` keeps, of at most `most` in all if that can be.
pub(crate) fn budgets(
    candidates: &[Candidate],
    most: usize,
    cache: &Cache,
) -> (Vec<usize>, TriangleCounts) {
    let whole = candidates.iter().map(Candidate::triangles).sum();
    let fewest = candidates.iter().map(|it| it.triangles().min(FEWEST)).sum();
    let counts = TriangleCounts { whole, kept: most.clamp(fewest, whole), fewest, budgeted: 0 };
    if !counts.are_reduced() {
        return (candidates.iter().map(Candidate::triangles).collect(), counts);
    }
    let losses = |mesh: &Candidate| match mesh.triangles() {
        few @ ..=FEWEST => vec![(few as f32, 0.0)],
        _ => cache.get("loss by simplifying", bytemuck::cast_slice::<_, u8>(&mesh.corners), || {
            mesh.losses()
        }),
    };
    let losses: Vec<_> = candidates.par_iter().map(losses).collect();
    let budgets = |loss: f32| {
        candidates.iter().zip(&losses).map(move |(it, losses)| kept_at(losses, loss / it.weight))
    };
    let (mut too_fine, mut enough) = (1e-9_f32, 1e9_f32);
    for _ in 0..24 {
        let middle = (too_fine * enough).sqrt();
        match budgets(middle).sum::<usize>() <= counts.kept {
            true => enough = middle,
            false => too_fine = middle,
        }
    }
    (budgets(enough).collect(), counts)
}

/// The fewest triangles with which a mesh loses no more than `loss`.
fn kept_at(losses: &[(f32, f32)], loss: f32) -> usize {
    let (whole, next) = (losses[0].0, losses.partition_point(|it| it.1 <= loss));
    let kept = match (next.checked_sub(1).map(|it| losses[it]), losses.get(next)) {
        (None, _) => whole,
        (Some((fewest, _)), None) => return fewest as usize,
        (Some((more, less_loss)), Some(&(fewer, more_loss))) => {
            more * (fewer / more).powf((loss - less_loss) / (more_loss - less_loss))
        }
    };
    (if kept > NEARLY_ALL * whole { whole } else { kept }) as usize
}
