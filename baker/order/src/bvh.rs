//! A bounding volume hierarchy that lists everything along a ray.

use glam::Vec3A;

const LEAF_ITEMS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
    /// In metres, so that rounding makes no ray miss a flat box.
    const PADDING: f32 = 0.0005;

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        let padded = |point| Self { min: point - Self::PADDING, max: point + Self::PADDING };
        points.into_iter().map(padded).fold(Self::EMPTY, Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn half_area(self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    pub(crate) fn corners(self) -> [Vec3A; 8] {
        std::array::from_fn(|bits| {
            Vec3A::select([1, 2, 4].map(|bit| bits & bit != 0).into(), self.max, self.min)
        })
    }
}

/// Nodes are stored depth first, so a walk needs no stack.
struct Node {
    bounds: Aabb,
    /// The first node that is not inside this one.
    skip: u32,
    /// Empty unless it is a leaf.
    items: std::ops::Range<u32>,
}

pub(crate) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    pub(crate) fn new(boxes: impl IntoIterator<Item = (u32, Aabb)>) -> Self {
        let mut boxes: Vec<_> = boxes.into_iter().collect();
        let mut bvh = Self { nodes: Vec::new(), items: Vec::new() };
        if !boxes.is_empty() {
            bvh.add(&mut boxes);
        }
        bvh
    }

    pub(crate) fn bounds(&self) -> Option<Aabb> {
        self.nodes.first().map(|root| root.bounds)
    }

    fn add(&mut self, boxes: &mut [(u32, Aabb)]) {
        let bounds = boxes.iter().map(|it| it.1).fold(Aabb::EMPTY, Aabb::union);
        let (index, first) = (self.nodes.len(), self.items.len() as u32);
        self.nodes.push(Node { bounds, skip: 0, items: first..first });
        if boxes.len() <= LEAF_ITEMS {
            self.items.extend(boxes.iter().map(|it| it.0));
            self.nodes[index].items.end = self.items.len() as u32;
        } else {
            let place = |it: &(u32, Aabb)| it.1.min + it.1.max;
            let places = Aabb::around(boxes.iter().map(place));
            let axis = (places.max - places.min).max_position();
            boxes.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
            let (low, high) = boxes.split_at_mut(cheapest_split(boxes));
            self.add(low);
            self.add(high);
        }
        self.nodes[index].skip = self.nodes.len() as u32;
    }

    /// Calls `visit` with each item that may lie between `origin` and `origin + span`.
    pub(crate) fn along(&self, origin: Vec3A, span: Vec3A, mut visit: impl FnMut(usize)) {
        let inverse = span.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            let low = (node.bounds.min - origin) * inverse;
            let high = (node.bounds.max - origin) * inverse;
            let enters = low.min(high).max(Vec3A::ZERO).max_element();
            let leaves = low.max(high).min(Vec3A::ONE).min_element();
            if enters <= leaves {
                node.items.clone().for_each(|item| visit(self.items[item as usize] as usize));
                index += 1;
            } else {
                index = node.skip as usize;
            }
        }
    }
}

/// By the surface area heuristic, but never so near an end that the tree grows deep.
fn cheapest_split(boxes: &[(u32, Aabb)]) -> usize {
    let grow = |bounds: &mut Aabb, it: &(u32, Aabb)| {
        *bounds = bounds.union(it.1);
        Some(bounds.half_area())
    };
    let from_start: Vec<_> = boxes.iter().scan(Aabb::EMPTY, grow).collect();
    let from_end: Vec<_> = boxes.iter().rev().scan(Aabb::EMPTY, grow).collect();
    let cost = |&low: &usize| {
        let high = boxes.len() - low;
        from_start[low - 1] * low as f32 + from_end[high - 1] * high as f32
    };
    let least = boxes.len().div_ceil(8);
    (least..=boxes.len() - least).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(least)
}
