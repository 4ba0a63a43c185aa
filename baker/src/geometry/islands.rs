//! The connected parts of a mesh.

use std::hash::Hash;

use super::{Numbering, Triangle};
use crate::import::Vertex;

/// For each triangle, a number that it shares with those joined to it through corners of one `key`.
pub(crate) fn islands<K: Hash + Eq>(
    triangles: &[Triangle],
    key: impl Fn(&Triangle, &Vertex) -> K,
) -> Vec<u32> {
    let mut numbering = Numbering::new();
    let numbered: Vec<_> = triangles
        .iter()
        .map(|it| it.corners.map(|corner| numbering.of(key(it, &corner))))
        .collect();
    let mut leaders: Vec<u32> = (0..numbering.0.len() as u32).collect();
    for corners in &numbered {
        let [first, rest @ ..] = corners.map(|corner| leader(&mut leaders, corner));
        rest.iter().for_each(|&other| leaders[other as usize] = first);
    }
    numbered.iter().map(|corners| leader(&mut leaders, corners[0])).collect()
}

fn leader(leaders: &mut [u32], mut member: u32) -> u32 {
    while leaders[member as usize] != member {
        leaders[member as usize] = leaders[leaders[member as usize] as usize];
        member = leaders[member as usize];
    }
    member
}
