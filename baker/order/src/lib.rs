//! Depth order without a depth buffer, worked out ahead of time.
//!
//! The console draws faces from the greatest key to the least. A key is the depth of a face's
//! middle, or of its farthest corner if it is *backing*, plus a bias. This crate sends lines of
//! sight through a scene to find which faces hide which (`survey`, `sight`), chooses the biases
//! and flags that put the least area in the wrong order (`constraint`, `solve`), and halves the few
//! faces that no small bias puts right (`cut`, `piece`).
//!
//! Every step does a bounded amount of work, and the same scene gives the same result.

mod bvh;
mod constraint;
mod cut;
mod piece;
mod probe;
mod sight;
mod solve;
mod survey;
mod trace;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use self::constraint::Constraints;
pub use self::piece::Corner;
use self::piece::Pieces;
pub use self::probe::{Crossing, Probe, Ray};
use self::survey::Survey;
use self::trace::Tracer;

/// Biases are in steps of which this many make a metre.
pub const STEPS_PER_METRE: f32 = 64.0;
/// A face is halved at most once in each cutting round. The rounds after those settle the biases.
const CUTTING_ROUNDS: usize = 6;
const SETTLING_ROUNDS: usize = 2;

/// Lengths are in metres and +Y is up. Keep it near the origin, where floats are fine enough.
#[derive(Clone, Default, Serialize)]
pub struct Scene {
    /// Each is its faces, in its own space. All placements of a mesh get the same order.
    pub meshes: Vec<Vec<Face>>,
    /// Only a mesh that is placed is seen.
    pub placements: Vec<Placement>,
    /// It is one moving object, which may be seen from any side and have anything beside it.
    pub moves: bool,
    /// What cuts may add, counting every placement. Where more than two faces share an edge, closing
    /// the T-junctions takes a few more.
    pub spare_triangles: usize,
}

impl Scene {
    /// It stays where it is, and may not be cut.
    pub fn of_one_mesh(faces: Vec<Face>) -> Self {
        let placements = vec![Placement { mesh: 0, transform: Affine3A::IDENTITY }];
        Self { meshes: vec![faces], placements, moves: false, spare_triangles: 0 }
    }
}

/// A triangle or a quad, with what decides how it may be sorted.
#[derive(Clone, Serialize)]
pub struct Face {
    /// Three or four, anticlockwise from the front. Neighbours share their corners exactly.
    pub corners: Vec<Vec3>,
    /// What it has already, in steps. The bias that is chosen adds to this.
    pub bias: i16,
    /// How it sorts unless the other way is better.
    pub is_backing: bool,
    /// It is drawn from behind too.
    pub is_two_sided: bool,
    /// What lies behind it shows.
    pub is_see_through: bool,
    /// It stays as it is, and no other face works against its bias. The user may have chosen that.
    pub is_pinned: bool,
    /// How large its object is. Of two faces in one plane, the smaller object's is on top.
    pub object_size: f32,
}

impl Face {
    /// Opaque and one-sided, with no say in its order.
    pub fn plain(corners: &[Vec3]) -> Self {
        Self {
            corners: corners.into(),
            bias: 0,
            is_backing: false,
            is_two_sided: false,
            is_see_through: false,
            is_pinned: false,
            object_size: 1.0,
        }
    }
}

/// A mesh in its place. The placements of one mesh should be of about one size.
#[derive(Clone, Copy, Serialize)]
pub struct Placement {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// From the mesh's space to the scene's.
    pub transform: Affine3A,
}

/// A face, or a part of one.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// An index into its mesh.
    pub face: usize,
    /// Three or four, anticlockwise from the front.
    pub corners: Vec<Corner>,
    /// In steps of [`STEPS_PER_METRE`], on top of its face's own.
    pub bias: i8,
    /// It sorts by its farthest corner, not by its middle.
    pub is_backing: bool,
    /// It is less than its face, or sorts otherwise than that did.
    pub is_changed: bool,
}

/// What takes the place of each mesh's faces, in their order. It has no new T-junctions.
pub fn order(scene: &Scene) -> Vec<Vec<Piece>> {
    let tracer = Tracer::new(scene);
    let mut pieces = Pieces::new(&tracer);
    let mut survey = Survey::new(&tracer);
    let mut constraints = Constraints::default();
    let mut spare_triangles = scene.spare_triangles;

    survey.explore(&pieces);
    constraints.update(&survey, &pieces);
    let mut doubt = solve::doubt_by_face(&constraints, &pieces);
    for round in 0..CUTTING_ROUNDS + SETTLING_ROUNDS {
        // More lines go where the order is in doubt, which also checks the last round's choices.
        survey.study(&doubt, &pieces);
        if round == CUTTING_ROUNDS {
            pieces.close_t_junctions();
        }
        constraints.update(&survey, &pieces);
        solve::solve(&constraints, &survey, &mut pieces);
        doubt = solve::doubt_by_face(&constraints, &pieces);
        if round < CUTTING_ROUNDS {
            // Some are kept for later rounds, where a long face is halved again.
            let allowance = spare_triangles.div_ceil((CUTTING_ROUNDS - round).min(3));
            for cut in cut::choose(&constraints, &survey, &pieces, allowance) {
                spare_triangles -= cut.triangles;
                pieces.halve(cut.piece, cut.edge);
            }
        }
    }
    pieces.finish()
}

fn metres(bias: i8) -> f32 {
    f32::from(bias) / STEPS_PER_METRE
}
