//! Parts of a rig: some of its sub-meshes, or all that is below one node.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::{DAffine3, DVec4};

use super::{Channel, Model, Rig, RigNode, ShapeKey, ShapeKeys, Surface, Vertex};
use crate::diagnostic::{Diagnostic, Spanned};

impl Rig {
    /// By its name, where a bone comes before a mesh that is named for it, or else by its index.
    pub(crate) fn find_node(&self, name: &Spanned<String>) -> Result<usize, Diagnostic> {
        let names = || self.nodes.iter().map(|node| node.name.as_str());
        let named = |(_, node): &(usize, &RigNode)| node.name == **name && !name.is_empty();
        let found = self.nodes.iter().enumerate().filter(named).min_by_key(|it| !it.1.is_joint);
        let index = || name.parse().ok().filter(|&index| index < self.nodes.len());
        found.map(|it| it.0).or_else(index).ok_or_else(|| {
            let problem = format!("the model has no bone or node named \"{}\"", name.value);
            Diagnostic::error(problem).at(&name.span).among(name, names())
        })
    }

    /// For each surface, whether it is of one of these sub-meshes, or else whether the file shows it.
    pub(crate) fn chosen(
        &self,
        names: Option<&[Spanned<String>]>,
    ) -> Result<Vec<bool>, Diagnostic> {
        if let Some(name) = names.into_iter().flatten().find(|name| !self.parts.contains(name)) {
            let problem = format!("the model has no sub-mesh named \"{}\"", name.value);
            let known = self.parts.iter().map(String::as_str);
            return Err(Diagnostic::error(problem).at(&name.span).among(name, known));
        }
        let parts = || self.parts.iter().zip(&self.hidden);
        // The levels of detail of a mesh may all have its name.
        let shown: HashSet<_> = parts().filter(|it| !it.1).map(|it| it.0).collect();
        let is_chosen = |(part, &is_hidden): (&String, &bool)| match names {
            Some(names) => {
                names.iter().any(|it| it.value == *part) && !(is_hidden && shown.contains(part))
            }
            None => !is_hidden,
        };
        Ok(parts().map(is_chosen).collect())
    }

    /// The surfaces that are `chosen`.
    pub(crate) fn model_of(&self, chosen: &[bool]) -> Model {
        let surfaces = self.model.surfaces.iter().zip(chosen).filter(|it| *it.1);
        Model { surfaces: surfaces.map(|it| it.0.clone()).collect() }
    }

    /// The node and those below it, in that node's own space. It has the surfaces that follow only
    /// those, and the clips that move them or their shape keys.
    pub fn below(&self, top: usize) -> Self {
        let is_within = |node: &usize| self.lineage(*node).any(|it| it == top);
        let within = (0..self.nodes.len()).filter(is_within);
        let index: BTreeMap<_, _> = within.enumerate().map(|(new, old)| (old, new)).collect();
        let node = |&old: &usize| match self.nodes[old].clone() {
            own if old == top => RigNode {
                parent: None,
                rest: [DVec4::ZERO, DVec4::W, DVec4::ONE.with_w(0.0)],
                ..own
            },
            own => RigNode { parent: own.parent.map(|it| index[&it]), ..own },
        };
        let undo = self.reference()[top].inverse();
        let bound =
            self.bind_pose.iter().filter_map(|(old, &it)| Some((*index.get(old)?, undo * it)));
        let mut part = Self {
            nodes: index.keys().map(node).collect(),
            bind_pose: bound.collect(),
            shape_keys: ShapeKeys { rows: Vec::new(), ..self.shape_keys.clone() },
            ..Self::default()
        };
        for ((surface, name), &is_hidden) in
            self.model.surfaces.iter().zip(&self.parts).zip(&self.hidden)
        {
            if surface.vertices.iter().all(|it| index.contains_key(&(it.bone as usize))) {
                let surface = self.moved(surface, undo, &index, &mut part.shape_keys);
                part.model.surfaces.push(surface);
                part.parts.push(name.clone());
                part.hidden.push(is_hidden);
            }
        }

        let key_index = part.shape_keys.keep_used(index[&top]);
        for clip in &self.clips {
            let renumbered = |channels: &[Channel], index: &dyn Fn(usize) -> Option<usize>| {
                let each = |it: &Channel| Some(Channel { node: index(it.node)?, ..it.clone() });
                Vec::from_iter(channels.iter().filter_map(each))
            };
            let channels =
                renumbered(&clip.channels, &|old| index.get(&old).copied().filter(|_| old != top));
            let weights = renumbered(&clip.weights, &|old| key_index.get(&old).copied());
            if !channels.is_empty() || !weights.is_empty() {
                part.add_clip(&clip.label, [0.0, clip.seconds], [channels, weights].concat())
                    .start = clip.start;
            }
        }
        part
    }

    /// Its vertices' rows are added to `keys`. `index` gives their bones' new numbers.
    fn moved(
        &self,
        surface: &Surface,
        change: DAffine3,
        index: &BTreeMap<usize, usize>,
        keys: &mut ShapeKeys,
    ) -> Surface {
        let for_normals = change.matrix3.inverse().transpose();
        let mut surface = surface.clone();
        for Vertex { position, normal, bone, morph, .. } in &mut surface.vertices {
            *position = change.transform_point3(position.as_dvec3()).as_vec3();
            *normal = (for_normals * normal.as_dvec3()).normalize_or_zero().as_vec3();
            *bone = index[&(*bone as usize)] as u32;
            *morph = keys.add_row(self.shape_keys.row(*morph), change.matrix3.as_mat3());
        }
        if change.matrix3.determinant() < 0.0 {
            surface.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        surface
    }
}

impl ShapeKeys {
    /// Drops the keys of the meshes that no row belongs to, and gives the others' new indices by
    /// their old. A skinned mesh's own node may lie anywhere, so all are given to `node`.
    fn keep_used(&mut self, node: usize) -> BTreeMap<usize, usize> {
        let owners = self.rows.iter().flatten().map(|it| self.keys[self.targets[it.0].key].node);
        let owners = BTreeSet::from_iter(owners);
        let kept = (0..self.keys.len()).filter(|&key| owners.contains(&self.keys[key].node));
        let keys: BTreeMap<_, _> = kept.enumerate().map(|(new, old)| (old, new)).collect();
        let kept = (0..self.targets.len()).filter(|&it| keys.contains_key(&self.targets[it].key));
        let targets: BTreeMap<_, _> = kept.enumerate().map(|(new, old)| (old, new)).collect();
        self.keys = keys.keys().map(|&old| ShapeKey { node, ..self.keys[old].clone() }).collect();
        self.targets = targets.keys().map(|&old| self.targets[old]).collect();
        self.targets.iter_mut().for_each(|target| target.key = keys[&target.key]);
        self.rows.iter_mut().flatten().for_each(|(target, _)| *target = targets[target]);
        keys
    }
}
