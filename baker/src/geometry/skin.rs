//! Meshes that follow a skeleton. Each vertex is stored in the space of its one bone.

use std::collections::BTreeMap;

use glam::{Affine3A, DAffine3, DMat3, DVec3, Mat3A, Vec3};
use serde::Serialize;

use super::index::Indexed;
use super::{Bounds, MorphTable};
use crate::cache::Hashed;

/// A mix of two poses can reach a little farther than either.
pub(crate) const CROSS_FADE_SLACK: f32 = 1.1;
/// More units than the rounding of a pose moves two vertices apart by.
const ROUNDING: f32 = 4.0;

/// A skeleton, as its meshes need to know it.
#[derive(Serialize)]
pub(crate) struct Armature {
    pub bones: Vec<Limb>,
    /// By node of the model, for those that are needed.
    pub bone_of: Vec<usize>,
    /// At every moment of every clip, each bone's frame in the model's space.
    pub poses: Vec<Vec<Affine3A>>,
    /// How far any pose reaches from the model's origin.
    pub reach: f64,
    /// The model's metre has 2 to the power of this many units.
    pub unit_bits: i32,
}

/// What follows one bone.
#[derive(Serialize)]
pub(crate) struct Limb {
    /// The bone's frame in the model's stored pose.
    pub reference: DAffine3,
    /// The most that any pose scales it by.
    pub stretch: f32,
}

/// Lengths are in the skeleton's units, which are the mesh's too.
#[derive(Serialize)]
pub(crate) struct Skin<'a> {
    armature: &'a Hashed<Armature>,
    pub(super) morphs: &'a Hashed<MorphTable>,
    /// By bone: for points, and for normals, which the console turns without the bone's scale.
    to_bone: Vec<(DAffine3, Mat3A)>,
    metre: f32,
}

impl<'a> Skin<'a> {
    pub(crate) fn new(armature: &'a Hashed<Armature>, morphs: &'a Hashed<MorphTable>) -> Self {
        let metre = f64::from(armature.unit_bits).exp2();
        let to_bone = |reference: DAffine3| {
            let [x, y, z] =
                [0, 1, 2].map(|axis| reference.matrix3.col(axis).normalize_or(DVec3::AXES[axis]));
            let in_units = DAffine3 { translation: reference.translation * metre, ..reference };
            (in_units.inverse(), DMat3::from_cols(x, y, z).inverse().as_mat3().into())
        };
        let to_bone = armature.bones.iter().map(|bone| to_bone(bone.reference)).collect();
        Self { armature, morphs, to_bone, metre: metre as f32 }
    }

    pub(crate) fn bone_of(&self, node: u32) -> u32 {
        self.armature.bone_of[node as usize] as u32
    }

    pub(crate) fn point(&self, point: Vec3, bone: u32) -> Vec3 {
        self.to_bone[bone as usize].0.transform_point3(point.as_dvec3()).round().as_vec3()
    }

    /// From the model's metres.
    pub(crate) fn offset(&self, offset: Vec3, bone: u32) -> Vec3 {
        self.to_bone[bone as usize].0.transform_vector3((offset * self.metre).as_dvec3()).as_vec3()
    }

    /// How long a sum of rows of shape keys, each times a share, can become in a bone's space.
    fn sway(&self, rows: &[(u32, f32)], bone: usize) -> f32 {
        if rows.iter().all(|it| it.0 == 0) {
            return 0.0;
        }
        let sway = self.morphs.sway(rows);
        let along = |axis: Vec3| self.offset(axis * sway, bone as u32).abs();
        Vec3::AXES.map(along).iter().sum::<Vec3>().length()
    }

    pub(crate) fn normal(&self, normal: Vec3, bone: u32) -> Vec3 {
        (self.to_bone[bone as usize].1 * normal).normalize_or_zero()
    }

    /// The farthest apart that two of a level's positions come.
    pub(crate) fn longest(&self, level: &Indexed, ends: [u32; 2]) -> f32 {
        let [(a, a_bone), (b, b_bone)] =
            ends.map(|end| (level.stored_points[end as usize], level.bones[end as usize] as usize));
        let [a_stretch, b_stretch] = [a_bone, b_bone].map(|it| self.armature.bones[it].stretch);
        let [a_row, b_row] = ends.map(|end| level.rows[end as usize]);
        if a_bone == b_bone {
            let sway = self.sway(&[(a_row, 1.0), (b_row, -1.0)], a_bone);
            return (a.distance(b) + sway) * a_stretch + ROUNDING;
        }
        let slack = self.sway(&[(a_row, 1.0)], a_bone) * a_stretch
            + self.sway(&[(b_row, 1.0)], b_bone) * b_stretch
            + ROUNDING;
        let length = |pose: &Vec<Affine3A>| {
            self.posed(&pose[a_bone], a).distance_squared(self.posed(&pose[b_bone], b))
        };
        self.armature.poses.iter().map(length).fold(0.0, f32::max).sqrt() * CROSS_FADE_SLACK + slack
    }

    /// The centre and radius of a sphere around every pose of a level.
    pub(crate) fn sphere(&self, level: &Indexed) -> (Vec3, f32) {
        let mut limbs: BTreeMap<usize, (Vec<Vec3>, f32)> = BTreeMap::new();
        for (position, (&point, &bone)) in level.stored_points.iter().zip(&level.bones).enumerate()
        {
            let (points, sway) = limbs.entry(bone as usize).or_default();
            points.push(point);
            *sway = sway.max(self.sway(&[(level.rows[position], 1.0)], bone as usize));
        }
        let ball = |(&bone, (points, sway)): (&usize, &(Vec<Vec3>, f32))| {
            let (center, radius) = super::sphere(points);
            (bone, (center, radius + sway))
        };
        let limbs: Vec<_> = limbs.iter().map(ball).collect();
        let balls = || {
            self.armature.poses.iter().flat_map(|pose| {
                limbs.iter().map(|&(bone, (center, radius))| {
                    (self.posed(&pose[bone], center), radius * self.armature.bones[bone].stretch)
                })
            })
        };
        let center = Bounds::of(balls().flat_map(|(at, radius)| [at - radius, at + radius]));
        let center = center.center().round();
        let radius = balls().map(|(at, radius)| at.distance(center) + radius).fold(0.0, f32::max);
        (center, radius * CROSS_FADE_SLACK)
    }

    /// How far any pose reaches from the origin.
    pub(crate) fn extent(&self) -> f32 {
        self.armature.reach as f32 * self.metre * CROSS_FADE_SLACK
    }

    fn posed(&self, frame: &Affine3A, point: Vec3) -> Vec3 {
        frame.transform_vector3(point) + Vec3::from(frame.translation) * self.metre
    }
}
