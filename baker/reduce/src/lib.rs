//! Fewer triangles that give the same pictures.
//!
//! A dense model is first thinned by quadric error (`quadric`). From there on, every change is
//! judged by drawing it from many sides, in the poses of its clips, beside the source (`view`,
//! `reference`, `judge`). Edges are collapsed until the budget is met (`collapse`), points are
//! moved and edges flipped and split (`refine`), and what no view shows is dropped (`hidden`).
//! Last, each face gets the source's own texture, vertex colours or a part of a new texture,
//! whichever is nearest to the pictures (`paint`, `atlas`).
//!
//! Every step does a bounded amount of work, and the same model gives the same result.

mod atlas;
mod collapse;
mod hidden;
mod judge;
mod mesh;
mod paint;
mod quadric;
mod raster;
mod reference;
mod refine;
mod sides;
mod texture;
mod view;
mod wedges;

use glam::{Affine3A, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use self::hidden::Lookout;
use self::mesh::Mesh;
pub use self::texture::{Texture, Wrap};
use self::view::Poses;

/// Pictures take over from quadrics at this many times the budget, or at the second number.
const JUDGED_FROM: (usize, usize) = (2, 600);

/// An opaque model that is seen from outside. +Y is up.
pub struct Model<'a> {
    /// Anticlockwise from the front.
    pub faces: Vec<Face>,
    /// What the faces index.
    pub textures: Vec<Texture<'a>>,
    /// If bones move it.
    pub skeleton: Option<Skeleton<'a>>,
    /// By axis, the low and the high side of its box: whether another model meets it there, so that
    /// it must keep its points on that side.
    pub joined_sides: [[bool; 2]; 3],
    /// It can have a new texture, so that a detail needs no triangles of its own.
    pub may_bake: bool,
    /// Its [`Light`] will be just as expected, so that baked shading can stand for its creases.
    pub has_steady_light: bool,
}

/// A triangle of the source.
#[derive(Clone, Copy)]
pub struct Face {
    /// Their normals are zero if the model is not lit.
    pub corners: [Corner; 3],
    /// An index into [`Model::textures`].
    pub texture: Option<usize>,
    /// Its back is drawn too.
    pub two_sided: bool,
    /// Something other than a bone may uncover it, so it never counts as hidden.
    pub may_emerge: bool,
}

/// A corner of a face.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Corner {
    /// In the model's stored pose.
    pub position: Vec3,
    /// A unit long, or zero.
    pub normal: Vec3,
    /// (0, 0) is the texture's top left corner.
    pub uv: Vec2,
    /// Multiplies the texture, which white leaves as it is.
    pub color: Vec3,
    /// An index into each of [`Skeleton::poses`].
    pub bone: u32,
    /// Corners that differ in this are different points, since shape keys part them.
    pub shape_row: u32,
    /// How far shape keys can move it along each axis.
    pub sway: Vec3,
}

/// How a model moves.
pub struct Skeleton<'a> {
    /// By bone: from the model's stored pose to the bone's frame.
    pub to_bone: Vec<Affine3A>,
    /// At every moment of every clip, each bone's frame in the model's space.
    pub poses: &'a [Vec<Affine3A>],
}

/// The light that the model is expected to stand in, in its own space.
#[derive(Clone, Serialize)]
pub struct Light {
    /// It reaches every face.
    pub ambient: Vec3,
    /// The way to each directional light, and its colour.
    pub beams: Vec<(Vec3, Vec3)>,
}

/// The shape of a reduced model, which is still to be painted.
#[derive(Serialize, Deserialize)]
pub struct Shape(Mesh);

/// A reduced model.
#[derive(Serialize, Deserialize)]
pub struct Reduced {
    /// At most as many as the budget.
    pub faces: Vec<ReducedFace>,
    /// The size of the new texture, and its RGBA pixels, if any face needs it.
    pub texture: Option<(UVec2, Vec<u8>)>,
}

/// A triangle of a reduced model.
#[derive(Serialize, Deserialize)]
pub struct ReducedFace {
    /// Anticlockwise from the front.
    pub corners: [Corner; 3],
    /// The source's face that it has grown from.
    pub source: usize,
    /// For each corner, the source's corner that it stands for. Face `n` has those from `3 * n`.
    pub source_corners: [usize; 3],
    /// What its UVs and colours mean.
    pub paint: Paint,
}

/// What covers a reduced face.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Paint {
    /// The texture of its source face.
    Source,
    /// The colours of its corners alone.
    Plain,
    /// The new texture.
    Baked,
}

/// A model, made ready to be drawn.
struct Source<'a> {
    model: &'a Model<'a>,
    mesh: Mesh,
    poses: Poses,
    lookout: Lookout,
}

impl Model<'_> {
    /// The shape with at most `triangles` that looks most like it. `effort` multiplies the time
    /// that is spent on it, and one is usual.
    pub fn shape(&self, triangles: usize, effort: f32) -> Shape {
        let whole = Mesh::of(self);
        let poses = Poses::of(self, &whole);
        let lookout = Lookout::new(&whole, &poses);
        let seen = lookout.seen(self, &whole);
        let shown = seen.iter().filter(|&&is_seen| is_seen).count();
        if shown <= triangles {
            return Shape(whole.only(&seen));
        }
        // A hidden face of a part that shows may be needed once the parts before it are gone.
        let mut mesh = whole.only(&whole.spread_over_parts(&seen));
        mesh.pin_keyed_points(triangles);
        let judged_from = (JUDGED_FROM.0 * triangles).max(JUDGED_FROM.1);
        quadric::thin(&mut mesh, &whole, &seen, &poses, judged_from);
        let source = Source { model: self, mesh: whole, poses, lookout };
        Shape(refine::refined(&source, mesh, triangles, effort))
    }

    /// Colours a shape that was made from this model. A new texture has at most `texels`.
    pub fn paint(&self, shape: Shape, light: &Light, texels: u32) -> Reduced {
        paint::painted(self, shape.0, light, texels)
    }

    fn corner(&self, index: u32) -> &Corner {
        &self.faces[index as usize / 3].corners[index as usize % 3]
    }
}

/// Points that cover the unit square evenly, however few of them are taken.
fn scattered(index: usize) -> Vec2 {
    (glam::DVec2::new(0.754_877_666, 0.569_840_291) * index as f64 + 0.5).fract().as_vec2()
}
