//! What the usual names of meshes say of them: `UCX_Crate` is for collisions, and `Crate_LOD1` is a
//! coarser copy of `Crate_LOD0`.

use std::collections::HashMap;
use std::hash::Hash;

const COLLISION_PREFIXES: [&str; 5] = ["UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"];
const COLLISION_SUFFIXES: [&str; 2] = ["-colonly", "-convcolonly"];

/// For each of a file's meshes, whether its name keeps it from being drawn with the others.
pub(crate) fn stand_ins(names: &[&str]) -> Vec<bool> {
    // A file of nothing but hulls is meant for a collider.
    let has_art = !names.iter().all(|name| is_hull(name));
    let each = names.iter().zip(coarser_levels(names.iter().map(|&name| (name, ()))));
    each.map(|(name, is_coarser)| is_coarser || has_art && is_hull(name)).collect()
}

/// For each mesh, by its name and its place, whether a finer level of it is in that place.
pub(crate) fn coarser_levels<'a, Place: Copy + Eq + Hash>(
    meshes: impl Iterator<Item = (&'a str, Place)>,
) -> Vec<bool> {
    let levels: Vec<_> = meshes.map(|(name, place)| (level(name), place)).collect();
    let mut finest = HashMap::new();
    for &((stem, level), place) in &levels {
        let least = finest.entry((stem, place)).or_insert(level);
        *least = level.min(*least);
    }
    levels.iter().map(|&((stem, level), place)| level > finest[&(stem, place)]).collect()
}

/// Whether it names a shape that is only for collisions.
pub(crate) fn is_hull(name: &str) -> bool {
    COLLISION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || COLLISION_SUFFIXES.iter().any(|suffix| without_copy_number(name).ends_with(suffix))
}

/// The name without its `_LOD2`, and that number. A name with none is the finest level.
fn level(name: &str) -> (&str, u32) {
    let name = without_copy_number(name);
    let numbered = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let split = numbered.split_at_checked(numbered.len().saturating_sub("_LOD".len()));
    match (split, name[numbered.len()..].parse()) {
        (Some((stem, tag)), Ok(level)) if tag.eq_ignore_ascii_case("_LOD") => (stem, level),
        _ => (name, 0),
    }
}

/// Blender calls a copy `Crate.001`.
fn without_copy_number(name: &str) -> &str {
    let split = name.rsplit_once('.');
    split.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}
