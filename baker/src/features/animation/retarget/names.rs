//! Which of two files' nodes are the same bone.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::import::Rig;

/// The nodes that clips of other files can move: the joints, or all that have names if none is one.
pub(crate) fn bones(rig: &Rig) -> Vec<usize> {
    let has_joints = rig.nodes.iter().any(|node| node.is_joint);
    let is_bone = |&node: &usize| {
        let node = &rig.nodes[node];
        if has_joints { node.is_joint } else { !node.name.is_empty() }
    };
    (0..rig.nodes.len()).filter(is_bone).collect()
}

/// For each of the model's [`bones`] that the source has too, the source's node. Equal names are
/// paired first.
pub(crate) fn pair(model: &Rig, source: &Rig) -> BTreeMap<usize, usize> {
    let mut free =
        Vec::from_iter((0..source.nodes.len()).filter(|&it| !source.nodes[it].name.is_empty()));
    // Of two that have one name, a map keeps the later.
    free.sort_by_key(|&it| (source.nodes[it].is_joint, std::cmp::Reverse(it)));
    let mut pairs = BTreeMap::new();
    for spelling in [str::to_owned, plain] {
        let spelt = |&node: &usize| (spelling(&source.nodes[node].name), node);
        let mut by_name: HashMap<_, _> = free.iter().map(spelt).collect();
        for bone in bones(model) {
            if !pairs.contains_key(&bone)
                && let Some(node) = by_name.remove(&spelling(&model.nodes[bone].name))
            {
                pairs.insert(bone, node);
            }
        }
        let taken = HashSet::<_>::from_iter(pairs.values());
        free.retain(|node| !taken.contains(node));
    }
    pairs
}

/// A name without what programs add to it or change: a namespace, Mixamo's prefix with the number
/// that converters then append, punctuation and letter case.
fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let is_digit = |it: char| it.is_ascii_digit();
    let mut own = name.rsplit([':', '|']).next().unwrap_or(&name);
    if name.contains("mixamorig") {
        own = own.strip_prefix("mixamorig").map_or(own, |it| it.trim_start_matches(is_digit));
        own = own.trim_end_matches(is_digit).strip_suffix('_').unwrap_or(own);
    }
    own.chars().filter(|it| it.is_alphanumeric()).collect()
}
