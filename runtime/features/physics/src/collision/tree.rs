//! Searching a hierarchy of bounds.

use crate::convex::Window;
use crate::records::collider::ColliderNode;

/// The leaves that the window overlaps, in the hierarchy's order.
#[inline(always)]
pub(super) fn leaves<'n>(
    nodes: &'n [ColliderNode],
    window: &Window,
) -> impl Iterator<Item = &'n ColliderNode> {
    let mut index = 0;
    core::iter::from_fn(move || next(nodes, &mut index, window))
}

/// The first such leaf from `index` on, which it leaves at the node after.
#[inline(always)]
pub(super) fn next<'n>(
    nodes: &'n [ColliderNode],
    index: &mut usize,
    window: &Window,
) -> Option<&'n ColliderNode> {
    let leaf = if *index < nodes.len() { next_leaf(nodes, *index, window) } else { *index };
    *index = leaf + 1;
    nodes.get(leaf)
}

/// One small loop serves every search, so that it keeps to registers and the instruction cache.
#[inline(never)]
fn next_leaf(nodes: &[ColliderNode], mut index: usize, &window: &Window) -> usize {
    while let Some(node) = nodes.get(index) {
        if !window.overlaps(&node.bounds) {
            index = node.end.into();
        } else if node.item == ColliderNode::BRANCH {
            index += 1;
        } else {
            break;
        }
    }
    index
}
