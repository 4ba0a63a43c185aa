//! Static objects whose light can never change have it baked in. They look the same, and the
//! console has less to do.

use std::collections::{HashMap, HashSet};

use super::look::Lighting;
use super::placed::Placed;
use crate::features::scripting::Survey;
use crate::scene::hierarchy::Hierarchy;

/// Copies of a mesh that are turned alike share their colours. With more turns than this, those
/// would take far more memory than its normals.
const MOST_TURNS: usize = 4;

/// `hidden` says which objects are ever switched off.
pub(crate) fn is_steady(hierarchy: &Hierarchy, survey: &Survey, hidden: &[bool]) -> bool {
    let mut suns = hierarchy.with(|it| &it.directional_light);
    !survey.says(&["Light"]) && suns.all(|(sun, _)| sun.is_static && !hidden[sun.id.index()])
}

/// A part of up to `most_merged` triangles is stored once for each copy in any case.
pub(crate) fn bake_in(placed: &mut [Placed], most_merged: usize) {
    let is_free =
        |it: &Placed| it.lighting == Lighting::Live && !it.moves && !it.has_own_color_mode;
    let mut turns: HashMap<_, HashSet<_>> = HashMap::new();
    for placed in placed.iter().filter(|it| is_free(it)) {
        let turn = placed.axes.to_cols_array().map(|it| (it * 4096.0).round() as i32);
        turns.entry(placed.part.id).or_default().insert(turn);
    }
    for placed in placed.iter_mut().filter(|it| is_free(it)) {
        if turns[&placed.part.id].len() <= MOST_TURNS || placed.part.triangles.len() <= most_merged
        {
            placed.lighting = Lighting::Baked;
        }
    }
}
