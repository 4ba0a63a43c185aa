//! The hierarchy of static colliders and of their meshes' pieces.

use greybox_pack::collider::ColliderNode;
use greybox_pack::convex::Grid;

use super::cells;
use crate::bake::geometry::Bounds;

/// More children make fewer nodes, and about as many tests.
const WIDTH: usize = 4;
/// Metres across a typical query, which decides how often a node is entered.
const QUERY: f32 = 1.2;

pub struct Item {
    pub bounds: Bounds,
    pub index: usize,
    /// A mesh collider's pieces.
    pub parts: Vec<Item>,
}

/// Appends the nodes for `items`, with no root of their own.
pub fn build(items: &mut [Item], grid: &Grid, nodes: &mut Vec<ColliderNode>) {
    let mut groups = vec![items];
    while groups.len() < WIDTH
        && let Some(index) = (0..groups.len()).max_by_key(|&it| groups[it].len())
        && groups[index].len() > 1
    {
        let halves = split(groups.swap_remove(index));
        groups.extend(halves);
    }
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        let (own, bounds) = (nodes.len(), cells(around(group), grid));
        let (item, below) = match group {
            [only] => (only.index as u16, &mut only.parts[..]),
            several => (ColliderNode::BRANCH, several),
        };
        nodes.push(ColliderNode { bounds, end: 0, item });
        build(below, grid, nodes);
        nodes[own].end = nodes.len() as u16;
    }
}

fn around(items: &[Item]) -> Bounds {
    Bounds::of(items.iter().flat_map(|it| [it.bounds.min, it.bounds.max]))
}

/// The cut along an axis that a query is least often on both sides of.
fn split(items: &mut [Item]) -> [&mut [Item]; 2] {
    let sort = |items: &mut [Item], axis: usize| {
        let key = |it: &Item| it.bounds.center()[axis];
        items.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index)));
    };
    let (count, mut best) = (items.len(), (f32::INFINITY, 0, 1));
    // A lopsided cut could make the hierarchy as deep as it has items.
    let least = (count / 8).max(1);
    for axis in 0..3 {
        sort(items, axis);
        let (before, after) = (running_costs(items.iter()), running_costs(items.iter().rev()));
        for cut in least..=count - least {
            let cost = before[cut - 1] + after[count - cut - 1];
            if cost < best.0 {
                best = (cost, axis, cut);
            }
        }
    }
    sort(items, best.1);
    items.split_at_mut(best.2).into()
}

/// The cost of a node for the first item, for the first two, and so on.
fn running_costs<'i>(items: impl Iterator<Item = &'i Item>) -> Vec<f32> {
    let mut all: Option<Bounds> = None;
    let cost = |(index, item): (usize, &Item)| {
        let bounds = *all.insert(all.map_or(item.bounds, |all| all.union(item.bounds)));
        (bounds.size() + QUERY).element_product() * (index + 1) as f32
    };
    items.enumerate().map(cost).collect()
}
