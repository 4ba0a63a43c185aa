//! Hierarchies of boxes: of the static colliders, and of a mesh's faces.

use greybox_physics::convex;
use greybox_physics::records::collider::ColliderNode;

use crate::geometry::Bounds;

/// More children make fewer nodes, and about as many tests.
const WIDTH: usize = 4;
/// Metres across a typical query, which decides how often a node is entered.
const QUERY: f32 = 1.2;

/// Its descendants follow it. There is no root.
pub(crate) struct Node {
    pub bounds: Bounds,
    /// The first node after its descendants.
    pub end: usize,
    /// A leaf's index among the boxes.
    pub item: Option<usize>,
}

impl Node {
    pub(crate) fn record(
        &self,
        bounds: convex::Bounds,
        item: impl Fn(usize) -> usize,
    ) -> ColliderNode {
        let item = self.item.map_or(ColliderNode::BRANCH, |index| item(index) as u16);
        ColliderNode { bounds, end: self.end as u16, item }
    }
}

struct Item {
    bounds: Bounds,
    center: [f32; 3],
    index: usize,
}

type Split = fn(&mut [Item]) -> [&mut [Item]; 2];

/// The hierarchy that is quickest for the console to search.
pub(crate) fn build(boxes: &[Bounds]) -> Vec<Node> {
    build_with(boxes, split)
}

/// One that is quick to build.
pub(crate) fn by_halves(boxes: &[Bounds]) -> Vec<Node> {
    build_with(boxes, |items| {
        let (axis, half) = (around(items).size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(half, |a, b| a.center[axis].total_cmp(&b.center[axis]));
        items.split_at_mut(half).into()
    })
}

/// The indices of the boxes that overlap `bounds`.
pub(crate) fn overlapping(
    nodes: &[Node],
    Bounds { min, max }: Bounds,
) -> impl Iterator<Item = usize> {
    let mut index = 0;
    std::iter::from_fn(move || {
        while let Some(Node { bounds, end, item }) = nodes.get(index) {
            let overlaps = bounds.min.x <= max.x
                && bounds.max.x >= min.x
                && bounds.min.z <= max.z
                && bounds.max.z >= min.z
                && bounds.min.y <= max.y
                && bounds.max.y >= min.y;
            index = if overlaps { index + 1 } else { *end };
            if overlaps && item.is_some() {
                return *item;
            }
        }
        None
    })
}

/// In proportion to how often a query overlaps these bounds.
pub(crate) fn cost(bounds: Bounds) -> f32 {
    (bounds.size() + QUERY).element_product()
}

fn build_with(boxes: &[Bounds], split: Split) -> Vec<Node> {
    let item =
        |(index, &bounds): (usize, &Bounds)| Item { bounds, center: bounds.center().into(), index };
    let mut nodes = Vec::new();
    append(&mut Vec::from_iter(boxes.iter().enumerate().map(item)), split, &mut nodes);
    nodes
}

fn append(items: &mut [Item], split: Split, nodes: &mut Vec<Node>) {
    let mut groups = vec![items];
    while groups.len() < WIDTH
        && let Some(index) = (0..groups.len()).max_by_key(|&it| groups[it].len())
        && groups[index].len() > 1
    {
        let halves = split(groups.swap_remove(index));
        groups.extend(halves);
    }
    for group in groups.into_iter().filter(|group| !group.is_empty()) {
        let (own, item) = (nodes.len(), (group.len() == 1).then(|| group[0].index));
        nodes.push(Node { bounds: around(group), end: 0, item });
        if item.is_none() {
            append(group, split, nodes);
        }
        nodes[own].end = nodes.len();
    }
}

fn around(items: &[Item]) -> Bounds {
    Bounds::of(items.iter().flat_map(|it| [it.bounds.min, it.bounds.max]))
}

/// The cut along an axis that a query is least often on both sides of.
fn split(items: &mut [Item]) -> [&mut [Item]; 2] {
    let sort = |items: &mut [Item], axis: usize| {
        let key = |it: &Item| it.center[axis];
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
    let running = |(index, item): (usize, &Item)| {
        let bounds = *all.insert(all.map_or(item.bounds, |all| all.union(item.bounds)));
        cost(bounds) * (index + 1) as f32
    };
    items.enumerate().map(running).collect()
}
