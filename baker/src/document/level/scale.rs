//! Scales of zero, which a file may have and an object may not.

use glam::Vec3;

use crate::import::LevelNode;

/// A scale below this stands for zero.
const ZERO: f32 = 0.0001;
/// The scale in the level that takes its place. It leaves room for the scene to shrink the level.
const LEAST: f32 = 0.001;
/// A mesh is baked for its object's scale, so one whose keys make it this many times larger starts
/// at its full size. Its animator shrinks it before it is first drawn.
const MOST_GROWTH: f32 = 8.0;

/// Gives each node a scale that an object can have. `parent` is the least factor of the ancestors'.
/// `lost` gains the names of those whose transforms the exporter has lost.
pub(super) fn settle(node: &mut LevelNode, parent: f32, lost: &mut Vec<String>) {
    let was_collapsed = zeros(node.scale) == 3;
    if let Some(greatest) = node.greatest_scale
        && (node.scale.abs() * MOST_GROWTH).cmplt(greatest.abs()).any()
    {
        node.scale = greatest;
    }
    if was_collapsed && zeros(node.scale) == 0 {
        node.children.iter_mut().for_each(|child| restore(child, lost));
    }
    if zeros(node.scale) > 0 {
        node.has_vanished = zeros(node.scale) > 1;
        let least = (LEAST / parent / smallest_below(node)).min(1.0);
        node.scale = node.scale.map(|it| if it.abs() < ZERO { least } else { it });
    }
    let own = parent * node.scale.abs().min_element();
    node.children.iter_mut().for_each(|child| settle(child, own, lost));
}

fn zeros(scale: Vec3) -> u32 {
    scale.abs().cmplt(Vec3::splat(ZERO)).bitmask().count_ones()
}

/// Blender finds a child's transform by dividing by its parent's, which gives zero under a zero.
fn restore(node: &mut LevelNode, lost: &mut Vec<String>) {
    if zeros(node.scale) == 3 {
        if node.greatest_scale.is_none() {
            node.scale = Vec3::ONE;
            lost.push(node.name.clone());
        }
        node.children.iter_mut().for_each(|child| restore(child, lost));
    }
}

/// The least factor by which a descendant is smaller than the node.
fn smallest_below(node: &LevelNode) -> f32 {
    let of_child = |child: &LevelNode| {
        let own = child.scale.abs().map(|it| if it < ZERO { 1.0 } else { it });
        own.min_element() * smallest_below(child)
    };
    node.children.iter().map(of_child).fold(1.0, f32::min)
}
