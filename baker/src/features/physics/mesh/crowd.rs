//! How close together a mesh's faces are. A character tests each one that it is near, at some
//! thousands of cycles.

use std::collections::HashMap;

use glam::IVec3;

use super::faces::Face;
use crate::features::physics::tree;
use crate::geometry::Bounds;

/// More faces than this within a metre are too many.
pub(super) const TOO_MANY: usize = 32;
/// How many places [`touching`] tries.
const SAMPLES: usize = 256;

/// About the most faces that have their middles within one cubic metre.
pub(super) fn centred(faces: &[Face]) -> usize {
    let mut counts = HashMap::new();
    for face in faces {
        let half_metre = (face.bounds().center() * 2.0).floor().as_ivec3();
        for corner in 0..8 {
            let step = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            *counts.entry(half_metre + step).or_insert(0) += 1;
        }
    }
    counts.into_values().max().unwrap_or(0)
}

/// About the most faces whose bounds reach into one cubic metre, as those of long slivers do.
pub(super) fn touching(faces: &[Face]) -> usize {
    let bounds: Vec<_> = faces.iter().map(|it| it.bounds()).collect();
    let nodes = tree::by_halves(&bounds);
    let near =
        |it: &Bounds| tree::overlapping(&nodes, Bounds::point(it.center()).shrunk(-0.5)).count();
    bounds.iter().step_by(bounds.len() / SAMPLES + 1).map(near).max().unwrap_or(0)
}
