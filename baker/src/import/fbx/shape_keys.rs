//! Blend channels, and their in-between shapes.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, Vec3};
use ufbx::{BlendChannel, BlendShape, Face, Mesh, Node, Scene};

use super::{Result, vector};
use crate::import::shape_keys::{check_size, not_finite};
use crate::import::{Morph, ShapeKey, ShapeKeys};

/// Two normals whose dot product is more than this are the same.
const PARALLEL: f64 = 0.9999;

/// Those of a node's mesh, each with its name.
fn channels(node: &Node) -> impl Iterator<Item = (&BlendChannel, &str)> {
    let deformers = node.mesh.iter().flat_map(|mesh| mesh.blend_deformers.iter());
    deformers.flat_map(|deformer| {
        deformer.channels.iter().map(move |channel| {
            // Maya puts the deformer's name first.
            let name: &str = &channel.element.name;
            let own =
                name.strip_prefix(&*deformer.element.name).and_then(|it| it.strip_prefix('.'));
            (&**channel, own.unwrap_or(name))
        })
    })
}

/// The channel's shapes by the values at which they are whole. At zero it has none.
fn stops(channel: &BlendChannel) -> Vec<(f64, Option<&BlendShape>)> {
    let shapes = channel.keyframes.iter().map(|it| (it.target_weight, Some(&*it.shape)));
    let mut stops =
        Vec::from_iter([(0.0, None)].into_iter().chain(shapes.filter(|it| it.0.is_finite())));
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.dedup_by(|a, b| a.0 == b.0);
    stops
}

/// Those of every node, with no rows yet.
pub(super) fn keys(scene: &Scene) -> Result<ShapeKeys> {
    let size = |node: &Node| {
        let shapes = channels(node).map(|(channel, _)| channel.keyframes.len().max(1)).sum();
        (node.mesh.as_ref().map_or(0, |mesh| mesh.num_vertices), shapes)
    };
    check_size(scene.nodes.iter().map(|it| size(it)))?;
    let mut all = ShapeKeys::default();
    for (index, node) in scene.nodes.iter().enumerate() {
        for (channel, name) in channels(node) {
            if !channel.weight.is_finite() {
                return Err(not_finite());
            }
            let key = ShapeKey { name: name.to_owned(), node: index, value: channel.weight };
            all.add_key(key, &Vec::from_iter(stops(channel).iter().map(|it| it.0)));
        }
    }
    Ok(all)
}

/// The element of each of the [`keys`].
pub(super) fn elements(scene: &Scene) -> impl Iterator<Item = u32> {
    scene.nodes.iter().flat_map(|it| channels(it)).map(|(channel, _)| channel.element.element_id)
}

/// A mesh's positions in the shape that is stored.
pub(super) struct Shaped<'a> {
    mesh: &'a Mesh,
    pub positions: Vec<DVec3>,
    /// By position, if it is kept.
    pub morphs: Vec<Morph>,
    /// By position, if any has moved: whether a face that it is on has changed.
    is_changed: Vec<bool>,
}

impl<'a> Shaped<'a> {
    /// Where `to_model` gives a position's way into the model's space, its offsets go into `keys`.
    pub(super) fn new(
        node: &Node,
        mesh: &'a Mesh,
        keys: &mut ShapeKeys,
        to_model: impl Fn(usize) -> Option<DMat3>,
    ) -> Result<Self> {
        let mut positions = Vec::from_iter(mesh.vertices.iter().map(|&it| vector(it)));
        let own = keys.of_node(node.element.typed_id as usize);
        if own.is_empty() {
            return Ok(Self { mesh, positions, morphs: Vec::new(), is_changed: Vec::new() });
        }
        let mut offsets: Vec<Vec<(usize, Vec3)>> = vec![Vec::new(); positions.len()];
        let mut target = keys.targets.partition_point(|it| it.key < own.start);
        for (channel, _) in channels(node) {
            for [(_, from), (_, to)] in stops(channel).array_windows() {
                let share = keys.targets[target].share(0.0, channel.weight);
                for (&at, &offset) in difference(*from, *to)?.range(..offsets.len()) {
                    positions[at] += share * offset;
                    offsets[at]
                        .extend((offset != DVec3::ZERO).then_some((target, offset.as_vec3())));
                }
                target += 1;
            }
        }
        let morph = |(at, offsets): (usize, &Vec<_>)| {
            to_model(at).map_or_else(Morph::default, |it| keys.add_row(offsets, it.as_mat3()))
        };
        let morphs = offsets.iter().enumerate().map(morph).collect();
        let mut is_changed = vec![false; positions.len()];
        for &face in &mesh.faces {
            if corners(mesh, face).any(|at| positions[at] != vector(mesh.vertices[at])) {
                corners(mesh, face).for_each(|at| is_changed[at] = true);
            }
        }
        Ok(Self { mesh, positions, morphs, is_changed })
    }

    /// Gives the normal of one of the face's corners from its position and the file's normal.
    /// Exporters seldom write how shapes turn normals, so a flat face stays flat, and a smooth
    /// corner gets zero, which has its normal worked out afresh.
    pub(super) fn normals(&self, face: Face) -> impl Fn(usize, DVec3) -> DVec3 {
        let facing = |position: &dyn Fn(usize) -> DVec3| {
            let points = Vec::from_iter(corners(self.mesh, face).map(position));
            let areas = points.windows(2).map(|it| (it[0] - points[0]).cross(it[1] - points[0]));
            areas.sum::<DVec3>().normalize_or_zero()
        };
        let turn = (!self.is_changed.is_empty()).then(|| {
            [facing(&|at| vector(self.mesh.vertices[at])), facing(&|at| self.positions[at])]
        });
        move |at, normal| match turn.filter(|_| self.is_changed[at]) {
            None => normal,
            Some([before, after]) if normal.normalize_or_zero().dot(before) > PARALLEL => after,
            Some(_) => DVec3::ZERO,
        }
    }
}

fn corners(mesh: &Mesh, face: Face) -> impl Iterator<Item = usize> {
    let indices = mesh.vertex_indices.iter().skip(face.index_begin as usize);
    indices.take(face.num_indices as usize).map(|&it| it as usize)
}

/// By position, the way from one shape to another.
fn difference(
    from: Option<&BlendShape>,
    to: Option<&BlendShape>,
) -> Result<BTreeMap<usize, DVec3>> {
    let mut sums = BTreeMap::new();
    for (shape, sign) in [(from, -1.0), (to, 1.0)] {
        let Some(shape) = shape else { continue };
        let offsets = shape.offset_vertices.iter().zip(&shape.position_offsets);
        for (index, (&at, &offset)) in offsets.enumerate() {
            // Blender writes the key's vertex group there.
            let weight = shape.offset_weights.get(index).copied().unwrap_or(1.0);
            *sums.entry(at as usize).or_insert(DVec3::ZERO) += sign * weight * vector(offset);
        }
    }
    sums.values().all(|it| it.as_vec3().is_finite()).then_some(sums).ok_or_else(not_finite)
}
