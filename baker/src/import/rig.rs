//! A model with what moves it: its nodes and their clips.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::faces::Faces;
use super::{Model, ShapeKeys};

/// A scale nearer to zero than this would leave a matrix with no inverse.
pub(crate) const LEAST_SCALE: f64 = 1e-6;

/// A model as an animator needs it.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Hard-skinned in the [`Rig::reference`] pose. A vertex's `bone` is an index into `nodes`.
    pub model: Model,
    /// For each surface, the name of the sub-mesh that it belongs to.
    pub parts: Vec<String>,
    /// For each surface, whether the file hides it. It is then drawn only if the scene names it.
    pub hidden: Vec<bool>,
    /// None is its own ancestor.
    pub nodes: Vec<RigNode>,
    /// In the file's order.
    pub clips: Vec<Clip>,
    /// The vertices' `morph` leads into them.
    pub shape_keys: ShapeKeys,
    /// By node, for the bones of a skin: the place in the model at which it bends nothing.
    pub bind_pose: BTreeMap<usize, DAffine3>,
    /// By a glTF mesh's name and by its index, the first node that shows it with no skin.
    pub mesh_nodes: BTreeMap<String, usize>,
}

/// A bone, or any other node of the file's tree.
#[derive(Clone, Debug)]
pub struct RigNode {
    /// As in the file, or made up if it has none.
    pub name: String,
    /// An index into [`Rig::nodes`].
    pub parent: Option<usize>,
    /// The position, rotation and scale, by [`Property`], that hold where no clip says otherwise.
    pub rest: [DVec4; 3],
    /// The file calls it a joint or a bone.
    pub is_joint: bool,
}

/// A glTF animation or an FBX take.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// Distinct within the rig.
    pub name: String,
    /// Its name in the file, which other clips may have too.
    pub label: String,
    /// Its length.
    pub seconds: f64,
    /// What none of them moves stays at rest.
    pub channels: Vec<Channel>,
    /// The channels of [`Property::Weight`].
    pub weights: Vec<Channel>,
    /// Where it begins on the file's timeline. Its channels' times count from there.
    pub start: f64,
}

/// What a channel moves, relative to the node's parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// X, Y and Z in metres.
    Position,
    /// A quaternion, with W last.
    Rotation,
    /// A factor for each of X, Y and Z.
    Scale,
    /// X is the value of a shape key.
    Weight,
}

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds until the next key.
    Step,
    /// It moves evenly, and a rotation takes the shorter arc.
    Linear,
    /// Each key has three values: the slope into it, its own, and the slope out of it.
    Cubic,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    /// An index into [`Rig::nodes`] or, for a weight, into [`ShapeKeys::keys`].
    pub node: usize,
    /// It gives `values` their meaning.
    pub property: Property,
    /// The same between all its keys.
    pub interpolation: Interpolation,
    /// At least one, in order.
    pub times: Vec<f64>,
    /// One for each time, or three if it is cubic.
    pub values: Vec<DVec4>,
}

impl Channel {
    /// Whether its keys differ.
    pub fn varies(&self) -> bool {
        let first = self.at(self.times[0]);
        self.times
            .iter()
            .any(|&time| self.at(time).distance(first) > 1e-4 * first.length().max(1.0))
    }

    /// The value `time` seconds into the clip. The first and last keys hold beyond their times.
    pub fn at(&self, time: f64) -> DVec4 {
        let cubic = self.interpolation == Interpolation::Cubic;
        let value = |key: usize| self.values[if cubic { 3 * key + 1 } else { key }];
        // Files hold times as 32-bit floats, so a key may lie a hair after its frame.
        let next = self.times.partition_point(|&key| key <= time + 1e-5);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key);
        }
        let span = self.times[next] - self.times[key];
        let (from, to, t) = (value(key), value(next), (time - self.times[key]).max(0.0) / span);
        if cubic {
            let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
            let bend = (leaving * (1.0 - t) - arriving * t) * span * t * (1.0 - t);
            from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend
        } else if self.property == Property::Rotation {
            rotation(from).slerp(rotation(to), t).into()
        } else {
            from.lerp(to, t)
        }
    }
}

impl Rig {
    /// Each node's place in the model, `time` seconds into `clip`.
    pub fn pose(&self, clip: &Clip, time: f64) -> Vec<DAffine3> {
        let mut values: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in &clip.channels {
            values[channel.node][channel.property as usize] = channel.at(time);
        }
        self.in_model(&values, LEAST_SCALE)
    }

    /// The stored pose, except that a node which is shrunk to nothing has its full size.
    pub fn reference(&self) -> Vec<DAffine3> {
        self.in_model(&self.nodes.iter().map(|node| node.rest).collect::<Vec<_>>(), 1.0)
    }

    /// The stored pose, in which what is shrunk to nothing stays so.
    pub(super) fn stored(&self) -> Vec<DAffine3> {
        self.in_model(&self.nodes.iter().map(|node| node.rest).collect::<Vec<_>>(), 0.0)
    }

    /// The node, then its ancestors.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// For each node, whether `clip` ever takes it from its stored place in its parent.
    pub fn moved_by(&self, clip: &Clip) -> Vec<bool> {
        let mut moved = vec![false; self.nodes.len()];
        for channel in &clip.channels {
            let rest = self.nodes[channel.node].rest[channel.property as usize];
            let strays = |value: &DVec4| value.distance(rest) > 1e-5 * rest.length();
            moved[channel.node] |= channel.values.iter().any(strays);
        }
        moved
    }

    /// The same model, moved by `offset` and then scaled.
    pub fn placed(mut self, offset: DVec3, scale: f64) -> Self {
        let root = self.nodes.len();
        self.nodes.iter_mut().for_each(|node| node.parent = node.parent.or(Some(root)));
        let rest = [(offset * scale).extend(0.0), DVec4::W, DVec3::splat(scale).extend(0.0)];
        self.nodes.push(RigNode { name: String::new(), parent: None, rest, is_joint: false });
        for vertex in self.model.surfaces.iter_mut().flat_map(|surface| &mut surface.vertices) {
            vertex.position = ((vertex.position.as_dvec3() + offset) * scale).as_vec3();
        }
        for (_, offset) in self.shape_keys.rows.iter_mut().flatten() {
            *offset *= scale as f32;
        }
        let change = DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(offset);
        self.bind_pose.values_mut().for_each(|place| *place = change * *place);
        self
    }

    /// Each comes with the node that shows it, if sub-meshes are kept apart. `hidden` is by node.
    pub(super) fn add_surfaces(
        &mut self,
        surfaces: impl Iterator<Item = (Option<usize>, Faces)>,
        hidden: &[bool],
    ) {
        for (node, faces) in surfaces {
            for surface in faces.into_surfaces() {
                self.parts.extend(node.map(|node| self.nodes[node].name.clone()));
                self.hidden.extend(node.map(|node| hidden[node]));
                self.model.surfaces.push(surface);
            }
        }
    }

    /// Adds the stretch of `channels` from one time to another, under a name that no other clip has.
    pub(crate) fn add_clip(
        &mut self,
        name: &str,
        [start, end]: [f64; 2],
        mut channels: Vec<Channel>,
    ) -> &mut Clip {
        let number = self.clips.len() + 1;
        let label = if name.is_empty() { format!("clip{number}") } else { name.to_owned() };
        let mut name = label.clone();
        while self.clips.iter().any(|clip| clip.name == name) {
            name = format!("{name}.{number}");
        }
        channels.iter_mut().flat_map(|it| &mut it.times).for_each(|time| *time -= start);
        let (weights, channels) =
            channels.into_iter().partition(|it| it.property == Property::Weight);
        self.clips.push_mut(Clip {
            name,
            label,
            seconds: (end - start).max(0.0),
            channels,
            weights,
            start,
        })
    }

    fn in_model(&self, values: &[[DVec4; 3]], in_place_of_zero: f64) -> Vec<DAffine3> {
        let mut placed: Vec<Option<DAffine3>> = vec![None; values.len()];
        let mut waiting = Vec::new();
        for node in 0..values.len() {
            waiting.extend(self.lineage(node).take_while(|&node| placed[node].is_none()));
            while let Some(node) = waiting.pop() {
                let [position, turn, scale] = values[node];
                let solid = |it: f64| if it.abs() < LEAST_SCALE { in_place_of_zero } else { it };
                let (scale, position) = (scale.truncate().map(solid), position.truncate());
                let local =
                    DAffine3::from_scale_rotation_translation(scale, rotation(turn), position);
                let parent = self.nodes[node].parent.and_then(|parent| placed[parent]);
                placed[node] = Some(parent.map_or(local, |parent| parent * local));
            }
        }
        placed.into_iter().flatten().collect()
    }
}

fn rotation(value: DVec4) -> DQuat {
    DQuat::from_vec4(value.normalize_or(DVec4::W))
}

/// The node with the most weight. Ties go the same way for every copy of a vertex, or a seam
/// would open.
pub(super) fn strongest(weights: &[(usize, f32)]) -> Option<usize> {
    let total = |node| weights.iter().filter(|it| it.0 == node).map(|it| it.1).sum::<f32>();
    let nodes = weights.iter().filter(|it| it.1 > 0.0).map(|it| it.0);
    nodes.max_by(|&a, &b| total(a).total_cmp(&total(b)).then(b.cmp(&a)))
}
