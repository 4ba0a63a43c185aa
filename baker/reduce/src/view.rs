//! The sides and the poses that a model is looked at in.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3A, UVec2, Vec2, Vec3A, Vec3Swizzles};

use crate::mesh::{Mesh, Point};
use crate::{Model, raster, scattered};

const MOST_POSES: usize = 32;
/// Pixels around the source, into which a reduced model may stray and be seen to.
const MARGIN: f32 = 4.0;
/// A long, thin model gets no more pixels than this along its length.
const MOST_PIXELS_ACROSS: f32 = 320.0;
/// As the sine of an angle: how high cameras mostly are above a model, and how far from that.
const USUAL_HEIGHT: f32 = 0.35;
const HEIGHT_SPREAD: f32 = 0.63;
/// The share of the views that are lower still.
const LOW_SHARE: f32 = 0.09;
/// The size of a model that fills the console's screen, in pixels.
const SCREEN_PIXELS: f32 = 240.0;

/// Each says how every bone moves its points from the stored pose. There is at least one.
pub(crate) struct Poses(Vec<Vec<Affine3A>>);

impl Poses {
    /// By turns, a typical pose and the one that is least like any so far.
    pub(crate) fn of(model: &Model, mesh: &Mesh) -> Self {
        const PROBES: usize = 96;
        let Some(skeleton) = model.skeleton.as_ref().filter(|it| !it.poses.is_empty()) else {
            let bones = model.skeleton.as_ref().map_or(1, |it| it.to_bone.len());
            return Self(vec![vec![Affine3A::IDENTITY; bones]]);
        };
        let moves = |pose: &Vec<Affine3A>| {
            Vec::from_iter(pose.iter().zip(&skeleton.to_bone).map(|(&frame, &undo)| frame * undo))
        };
        // Each bone has a probe, since even a small one may open a lid or a jaw.
        let mut probes = mesh.points.clone();
        probes.sort_by_key(|point| point.bone);
        let stride = probes.len().div_ceil(PROBES).max(1);
        let limbs = probes.chunk_by(|a, b| a.bone == b.bone);
        let probes = Vec::from_iter(limbs.flat_map(|limb| limb.iter().step_by(stride)));
        let outline = |pose: &Vec<Affine3A>| {
            let moves = moves(pose);
            let place = |it: &&Point| moves[it.bone as usize].transform_point3a(it.position);
            let middle = probes.iter().map(place).sum::<Vec3A>() / probes.len() as f32;
            Vec::from_iter(probes.iter().map(|it| place(it) - middle))
        };
        let outlines = Vec::from_iter(skeleton.poses.iter().map(outline));
        let mut gaps = vec![f32::MAX; outlines.len()];
        let choose = |index: usize| {
            let oddest = (0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]));
            let typical = (scattered(index).x * gaps.len() as f32) as usize % gaps.len();
            let chosen = oddest.filter(|_| index % 2 == 1).unwrap_or(typical);
            for (gap, outline) in gaps.iter_mut().zip(&outlines) {
                let apart =
                    outline.iter().zip(&outlines[chosen]).map(|(a, &b)| a.distance_squared(b));
                *gap = gap.min(apart.fold(0.0, f32::max));
            }
            moves(&skeleton.poses[chosen])
        };
        Self((0..MOST_POSES.min(outlines.len())).map(choose).collect())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[Affine3A]> + Clone {
        self.0.iter().map(Vec::as_slice)
    }
}

/// An orthographic picture of one pose.
pub(crate) struct View {
    /// By bone, to the space of [`raster::Projected`].
    bones: Vec<Affine3A>,
    /// The share of their sway that points are moved by.
    sway: f32,
    /// Adding and subtracting it rounds X and Y to the console's pixels.
    rounding: Vec3A,
    pub size: UVec2,
    /// Whole faces are drawn over each other, as on the console, where otherwise each pixel shows
    /// what is nearest.
    pub sorts_faces: bool,
}

impl View {
    /// `eye` is the way to the camera, and `scale` is the pixels in a unit of the model.
    pub(crate) fn new(mesh: &Mesh, pose: &[Affine3A], eye: Vec3A, scale: f32) -> Self {
        // Rows that lie askew miss no thin part that follows one of the model's axes.
        let askew = Vec3A::new(0.31, 0.87, 0.38).cross(eye);
        let right = askew.try_normalize().unwrap_or_else(|| eye.any_orthonormal_vector());
        let matrix3 = Mat3A::from_cols(right, eye.cross(right), -eye).transpose() * scale;
        let camera = Affine3A { matrix3, translation: Vec3A::ZERO };
        let bones = pose.iter().map(|&bone| camera * bone).collect();
        // It shows no real expression, but which points the shape keys need.
        let sway = (eye.x * 97.0).rem_euclid(1.0);
        let mut view =
            Self { bones, sway, rounding: Vec3A::ZERO, size: UVec2::ZERO, sorts_faces: false };
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        for place in mesh.points.iter().map(|point| view.project(point)) {
            (min, max) = (min.min(place), max.max(place));
        }
        // A pose that throws the parts far apart is drawn smaller.
        let shrink = (2.0 * MOST_PIXELS_ACROSS / (max - min).xy().max_element()).min(1.0);
        for bone in &mut view.bones {
            bone.matrix3 *= shrink;
            bone.translation = (bone.translation - min) * shrink + MARGIN + 0.37;
        }
        view.size = ((max - min).xy() * shrink + 2.0 * MARGIN + 1.0).as_uvec2();
        view
    }

    #[inline]
    pub(crate) fn project(&self, point: &Point) -> Vec3A {
        let position = point.position + point.sway * self.sway;
        self.bones[point.bone as usize].transform_point3a(position) + self.rounding - self.rounding
    }

    /// Rounds corners as the console does, for a model of this size in the view's pixels. An edge
    /// that has moved at all then differs from the source's along its whole length.
    pub(crate) fn snapped(mut self, model_pixels: f32) -> Self {
        let step = (model_pixels / SCREEN_PIXELS).log2().round().exp2();
        self.rounding = Vec3A::new(1.0, 1.0, 0.0) * 1.5 * step / f32::EPSILON;
        self
    }
}

/// Views such as a game's cameras have, of which any first few are spread all round.
pub(crate) fn usual(mesh: &Mesh, poses: &Poses, count: usize, scale: f32) -> Vec<View> {
    let view = |(index, pose)| {
        let Vec2 { x: around, y: share } = scattered(index);
        let height = match (share - LOW_SHARE) / (1.0 - LOW_SHARE) * 2.0 - 1.0 {
            ..-1.0 => -1.0 + (1.0 + USUAL_HEIGHT - HEIGHT_SPREAD) * share / LOW_SHARE,
            offset => USUAL_HEIGHT + HEIGHT_SPREAD * offset.midpoint(offset.powi(3)),
        };
        // The baker mends most of the sorting of a rigid model, but not all.
        let sorts_faces = poses.0.len() > 1 || index % 3 == 1;
        View { sorts_faces, ..View::new(mesh, pose, direction(around, height), scale) }
    };
    (0..count).zip(poses.iter().cycle()).map(view).collect()
}

/// `around` is in turns, and `height` is from −1 to 1.
pub(crate) fn direction(around: f32, height: f32) -> Vec3A {
    let level = Vec2::from_angle(TAU * around) * (1.0 - height * height).max(0.0).sqrt();
    Vec3A::new(level.x, height, level.y)
}

/// The scale at which the model covers about this many pixels of a view.
pub(crate) fn scale_to_cover(mesh: &Mesh, poses: &Poses, pixels: f32) -> f32 {
    const VIEWS: usize = 6;
    let most = MOST_PIXELS_ACROSS / mesh.sides.size();
    let trial = most / 4.0;
    let covered = |view: &View| raster::draw(mesh, view).iter().flatten().count();
    let covered: usize = usual(mesh, poses, VIEWS, trial).iter().map(covered).sum();
    (trial * (pixels * VIEWS as f32 / covered as f32).sqrt()).min(most)
}
