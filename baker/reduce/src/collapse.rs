//! Collapsing the edges that change the pictures least.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::judge::{Judge, Score};
use crate::mesh::{Edit, Mesh, Point};

/// In pixels. An edge that has grown dearer than the next by less than this keeps its turn.
const SLACK: f32 = 0.25;

/// A cost that is only estimated, or remembered, is taken to be this share of that.
const HOPE: f32 = 0.75;

/// The cost of an edge between two pinned points, which is more than that of any other.
pub(crate) const LAST_RESORT: f32 = 1e20;

/// What collapsing each edge cost when it was last judged.
pub(crate) type Costs = HashMap<[u32; 2], f32>;

/// Edges, the cheapest first.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<(i32, [u32; 2])>>);

impl Queue {
    pub(crate) fn push(&mut self, cost: f32, edge: [u32; 2]) {
        self.0.push(Reverse((in_order(cost.to_bits() as i32), edge)));
    }

    /// Passes over those that `mesh` no longer has.
    pub(crate) fn pop(&mut self, mesh: &Mesh) -> Option<(f32, [u32; 2])> {
        let mut entries = std::iter::from_fn(|| self.0.pop());
        let Reverse((cost, edge)) = entries.find(|it| mesh.beside(it.0.1).next().is_some())?;
        Some((f32::from_bits(in_order(cost) as u32), edge))
    }
}

/// Turns the bits of floats into integers that sort as those do, and back.
fn in_order(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

/// Leaves at most `count` facets, and at least one.
pub(crate) fn collapse(judge: &mut Judge, costs: &mut Costs, count: usize) {
    if judge.mesh.count() <= count {
        return;
    }
    let mut queue = Queue::default();
    for edge in judge.mesh.edges() {
        let cost = costs.entry(edge).or_insert_with(|| judge.at_a_glance(|it| best(it, edge).0));
        *cost *= HOPE;
        queue.push(*cost, edge);
    }
    while judge.mesh.count() > count
        && let Some((queued, edge)) = queue.pop(&judge.mesh)
    {
        let (cost, edit) = best(judge, edge);
        costs.insert([edge[0].min(edge[1]), edge[0].max(edge[1])], cost);
        if cost > queued + 0.1 * queued.abs() + SLACK {
            queue.push(cost, edge);
        } else if edit.added.len() + judge.mesh.count() > edit.removed.len() {
            let old_neighbours = judge.mesh.neighbours(edge[0]);
            judge.apply(edit);
            let neighbours = judge.mesh.neighbours(edge[0]).into_iter();
            for other in neighbours.filter(|it| !old_neighbours.contains(it)) {
                // It is judged when its turn comes, which is at once.
                queue.push(cost, [edge[0], other]);
            }
        }
    }
    // No collapse is left that would not take all.
    let removed = judge.mesh.ids().skip(count).collect();
    judge.apply(Edit { removed, ..Edit::default() });
}

/// The best way to collapse an edge, and what that costs for each facet that it saves.
fn best(judge: &mut Judge, edge: [u32; 2]) -> (f32, Edit) {
    let [a, b] = edge.map(|it| judge.mesh.point(it));
    let middle = Point { position: a.position.midpoint(b.position), ..a };
    let merging = |judge: &Judge, point| {
        judge.mesh.merging(edge, Point { sides: a.sides | b.sides, ..point })
    };
    if a.is_pinned && b.is_pinned {
        return (LAST_RESORT, merging(judge, a));
    }
    let mut edit = merging(judge, if b.is_pinned { b } else { a });
    let before = judge.lift(&edit.removed);
    let mut score: Option<Score> = judge.score(&edit, None);
    for point in [b, middle].into_iter().filter(|_| !a.is_pinned && !b.is_pinned) {
        let other = merging(judge, point);
        if let Some(better) = judge.score(&other, score.as_ref()) {
            (edit, score) = (other, Some(better));
        }
    }
    let saved = edit.removed.len() - edit.added.len();
    ((score.unwrap_or(before).total() - before.total()) / saved as f32, edit)
}
