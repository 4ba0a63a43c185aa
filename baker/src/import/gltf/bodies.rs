//! What moves in a level: its nodes, and the armatures and shape keys that need an animator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{DAffine3, DMat4, Mat4, Vec3};

use super::Result;
use super::document::Document;
use crate::import::left_out::LeftOut;
use crate::import::{Clip, Property, Rig, blend};

/// An armature with its skins, or a mesh with its shape keys.
pub(crate) struct Body {
    /// The clip that it starts with, unless that is the first that its animator has anyway.
    pub default_clip: Option<String>,
}

/// What a node is to the [`Body`] of its parent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BodyPart {
    Bone,
    Skin,
}

/// What the clips do to each node.
pub(super) struct Motions<'a> {
    rig: &'a Rig,
    /// Those that some clip takes from their stored places.
    moves: HashSet<usize>,
    /// The index of the first clip that has a channel for it.
    mentions: HashMap<usize, usize>,
    /// The index of the first clip that has a channel for its shape keys.
    shapes: HashMap<usize, usize>,
    /// The index of the clip that Blender plays on it, and of the one for its shape keys.
    playing: HashMap<usize, usize>,
    playing_shapes: HashMap<usize, usize>,
    /// As [`super::LevelNode::greatest_scale`].
    pub greatest_scales: HashMap<usize, Vec3>,
}

impl<'a> Motions<'a> {
    pub(super) fn of(document: &Document, rig: &'a Rig) -> Self {
        let (moves, mentions, shapes, playing, playing_shapes, greatest_scales) =
            Default::default();
        let mut motions =
            Self { rig, moves, mentions, shapes, playing, playing_shapes, greatest_scales };
        for (index, clip) in rig.clips.iter().enumerate() {
            for channel in &clip.weights {
                let node = rig.shape_keys.keys[channel.node].node;
                motions.shapes.entry(node).or_insert(index);
                if plays(document, rig, node, clip) {
                    motions.playing_shapes.insert(node, index);
                }
            }
            for channel in &clip.channels {
                motions.mentions.entry(channel.node).or_insert(index);
                if plays(document, rig, channel.node, clip) {
                    motions.playing.insert(channel.node, index);
                }
                let rest = rig.nodes[channel.node].rest[channel.property as usize];
                if channel.varies() || !channel.at(0.0).abs_diff_eq(rest, 1e-4) {
                    motions.moves.insert(channel.node);
                }
                if channel.property == Property::Scale {
                    let greatest = motions.greatest_scales.entry(channel.node).or_default();
                    for scale in channel.times.iter().map(|&it| channel.at(it).truncate().as_vec3())
                    {
                        *greatest =
                            Vec3::select(scale.abs().cmpgt(greatest.abs()), scale, *greatest);
                    }
                }
            }
        }
        motions
    }

    /// `None` if it never moves, although an exporter may have written keys for it.
    pub(super) fn first_clip(&self, node: usize) -> Option<&'a Clip> {
        let index = self.playing.get(&node).or(self.mentions.get(&node))?;
        self.moves.contains(&node).then(|| &self.rig.clips[*index])
    }
}

/// Whether a .blend file has the clip as the active action of the node, or of a bone's armature.
fn plays(document: &Document, rig: &Rig, node: usize, clip: &Clip) -> bool {
    let object = rig.lineage(node).find(|&it| !rig.nodes[it].is_joint).unwrap_or(node);
    let names = document.json["nodes"][object]["extras"][blend::PLAYING].as_array();
    names.is_some_and(|names| names.iter().any(|it| *it == clip.label))
}

#[derive(Default)]
pub(super) struct Bodies {
    pub by_node: HashMap<usize, Body>,
    /// What each node is to its body.
    pub parts: HashMap<usize, BodyPart>,
    /// By body, its skins and then its bones.
    members: HashMap<usize, Vec<usize>>,
    world: Vec<DAffine3>,
}

#[derive(Default)]
struct Candidate {
    /// The nodes of its meshes.
    skins: BTreeSet<usize>,
    bones: BTreeSet<usize>,
}

impl Bodies {
    /// One that nothing animates is left as plain nodes, which cost less.
    pub(super) fn of(
        document: &Document,
        rig: &Rig,
        motions: &Motions,
        hidden: &[bool],
        left_out: &mut LeftOut,
    ) -> Result<Self> {
        let mut bodies = Self { world: rig.reference(), ..Self::default() };
        for (top, Candidate { skins, bones }) in candidates(document, rig, hidden, left_out)? {
            let of_bones = bones.iter().filter_map(|bone| motions.mentions.get(bone));
            let first = of_bones.chain(skins.iter().filter_map(|it| motions.shapes.get(it))).min();
            let mut properties =
                document.json["nodes"][top]["extras"].as_object().into_iter().flatten();
            let is_asked_for = properties.any(|it| it.0.split('.').next() == Some("animator"));
            if first.is_none() && !is_asked_for {
                continue;
            }
            let is_earlier_below = |(&node, clip): (&usize, &usize)| {
                Some(clip) < first && rig.lineage(node).skip(1).any(|it| it == top)
            };
            let is_preceded = motions.mentions.iter().chain(&motions.shapes).any(is_earlier_below);
            let of_bones = bones.iter().filter_map(|bone| motions.playing.get(bone));
            let of_skins = skins.iter().filter_map(|skin| motions.playing_shapes.get(skin));
            let start = of_bones.chain(of_skins).next().or(first);
            let default_clip = start.filter(|_| is_preceded || start != first);
            let default_clip = default_clip.map(|&it| rig.clips[it].label.clone());
            bodies.by_node.insert(top, Body { default_clip });
            let skins = skins.into_iter().filter(|&it| it != top).map(|it| (it, BodyPart::Skin));
            for (node, part) in skins.chain(bones.into_iter().map(|it| (it, BodyPart::Bone))) {
                if bodies.parts.insert(node, part).is_none() {
                    bodies.members.entry(top).or_default().push(node);
                }
            }
        }
        Ok(bodies)
    }

    pub(super) fn members(&self, body: usize) -> Vec<(usize, BodyPart)> {
        self.members.get(&body).into_iter().flatten().map(|&it| (it, self.parts[&it])).collect()
    }

    pub(super) fn place_in(&self, body: usize, node: usize) -> Mat4 {
        DMat4::from(self.world[body].inverse() * self.world[node]).as_mat4()
    }
}

/// By the node that would have the animator.
fn candidates(
    document: &Document,
    rig: &Rig,
    hidden: &[bool],
    left_out: &mut LeftOut,
) -> Result<BTreeMap<usize, Candidate>> {
    let mut candidates: BTreeMap<_, Candidate> = BTreeMap::new();
    let nodes = document.root.nodes.iter().enumerate();
    for (index, node) in nodes.filter(|it| it.1.mesh.is_some() && !hidden[it.0]) {
        let skin = node.skin.map(|skin| document.get(skin)).transpose()?;
        let joints = Vec::from_iter(skin.iter().flat_map(|it| &it.joints).map(|it| it.value()));
        if joints.is_empty() && rig.shape_keys.of_node(index).is_empty() {
            continue;
        }
        let Some(top) = armature(rig, index, &joints) else {
            left_out.add("the motion, whose bones have no common parent,", &rig.nodes[index].name);
            continue;
        };
        let candidate = candidates.entry(top).or_default();
        candidate.skins.insert(index);
        for joint in joints {
            let is_new = |&bone: &usize| bone != top && candidate.bones.insert(bone);
            rig.lineage(joint).take_while(is_new).for_each(drop);
        }
    }
    Ok(candidates)
}

/// The nearest node above all the joints that is no joint itself, or else the highest joint. It is
/// the mesh's own node if there are no joints, or if that holds them.
fn armature(rig: &Rig, mesh: usize, joints: &[usize]) -> Option<usize> {
    let Some(&first) = joints.first() else { return Some(mesh) };
    let mut common = Vec::from_iter(rig.lineage(first));
    for &joint in joints {
        let meeting =
            rig.lineage(joint).find_map(|node| common.iter().position(|&it| it == node))?;
        common.drain(..meeting);
    }
    let holder = common.iter().find(|&&it| it == mesh);
    holder.or(common.iter().find(|&&it| !rig.nodes[it].is_joint)).or(common.last()).copied()
}
