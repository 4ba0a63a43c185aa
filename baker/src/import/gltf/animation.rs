//! A file's nodes and animations.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, DVec4, Mat4, Vec3, Vec4};
use gltf::json::{Animation, Node, animation};

use super::document::{Document, damaged, valid};
use super::{Hierarchy, Result, children, shape_keys};
use crate::import::{Channel, Interpolation, MAX_KEYS, Property, Rig, RigNode, too_many_keys};

/// All but the model. The nodes must be known to form trees.
pub(crate) fn rig(document: &Document) -> Result<Rig> {
    let root = &document.root;
    let mut rig =
        Rig { nodes: root.nodes.iter().enumerate().map(node).collect(), ..Rig::default() };
    for (index, node) in root.nodes.iter().enumerate() {
        children(node).iter().for_each(|child| rig.nodes[child.value()].parent = Some(index));
    }
    if let Some(node) = rig.nodes.iter().find(|it| !it.rest.iter().all(|it| it.is_finite())) {
        return Err(damaged(format!("the transform of \"{}\" is NaN or infinite", node.name)));
    }
    for &joint in root.skins.iter().flat_map(|skin| &skin.joints) {
        document.get(joint)?;
        rig.nodes[joint.value()].is_joint = true;
    }
    for (index, node) in root.nodes.iter().enumerate().rev().filter(|it| it.1.skin.is_none()) {
        let Some(mesh) = node.mesh else { continue };
        let names = document.get(mesh)?.name.iter().cloned().chain([mesh.to_string()]);
        rig.mesh_nodes.extend(names.map(|name| (name, index)));
    }
    rig.shape_keys = shape_keys::keys(document)?;
    let mut keys = 0;
    for animation in &root.animations {
        for channel in &animation.channels {
            let times = document.get(sampler(animation, channel)?.input)?.count.0;
            let subjects = subjects(document, &rig, channel)?.1.len().max(1);
            keys = times.saturating_mul(subjects as u64).saturating_add(keys);
        }
    }
    if keys > MAX_KEYS as u64 {
        return Err(too_many_keys());
    }
    // Blender counts time from frame 0, but plays an action from its first key.
    let is_from_blender =
        document.json["asset"]["generator"].as_str().is_some_and(|it| it.contains("Blender"));
    for animation in &root.animations {
        let (mut channels, mut first, mut last) = (Vec::new(), f64::MAX, f64::MIN);
        for channel in &animation.channels {
            let times = times(document, sampler(animation, channel)?)?;
            (first, last) = (first.min(times[0]), last.max(times[times.len() - 1]));
            channels.extend(read(document, &rig, animation, channel, &times)?);
        }
        let start = if is_from_blender && first <= last { first } else { 0.0 };
        rig.add_clip(animation.name.as_deref().unwrap_or_default(), [start, last], channels);
    }
    Ok(rig)
}

/// As [`Rig::bind_pose`]. The file does not say where a skin was bound, so each keeps its highest
/// joint where that is stored. A skin that is damaged is reported with the mesh that uses it.
pub(super) fn bind_pose(
    document: &Document,
    hierarchy: &Hierarchy,
    rig: &Rig,
) -> BTreeMap<usize, DAffine3> {
    let mut pose = BTreeMap::new();
    for joints in document.root.skins.iter().filter_map(|it| hierarchy.joints(document, it).ok()) {
        let Some(&(top, _)) = joints.iter().min_by_key(|it| rig.lineage(it.1).count()) else {
            continue;
        };
        for (skinning, node) in joints {
            let place =
                top.as_dmat4() * skinning.as_dmat4().inverse() * hierarchy.world[node].as_dmat4();
            if place.is_finite() && place.determinant() != 0.0 {
                pose.entry(node).or_insert(DAffine3::from_mat4(place));
            }
        }
    }
    pose
}

fn node((index, node): (usize, &Node)) -> RigNode {
    let (scale, rotation, position) = match &node.matrix {
        Some(matrix) => {
            let (scale, rotation, position) =
                Mat4::from_cols_array(matrix).to_scale_rotation_translation();
            (scale, Vec4::from(rotation), position)
        }
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Vec4::W, |it| Vec4::from(it.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    let rest = [position.extend(0.0), rotation.normalize_or(Vec4::W), scale.extend(0.0)];
    RigNode {
        name: node.name.clone().unwrap_or_else(|| format!("node{index}")),
        parent: None,
        rest: rest.map(|it| it.as_dvec4()),
        is_joint: false,
    }
}

fn sampler<'a>(
    animation: &'a Animation,
    channel: &animation::Channel,
) -> Result<&'a animation::Sampler> {
    let sampler = animation.samplers.get(channel.sampler.value());
    sampler.ok_or_else(|| damaged(format!("there is no animation sampler {}", channel.sampler)))
}

fn times(document: &Document, sampler: &animation::Sampler) -> Result<Vec<f64>> {
    let times: Vec<_> = document.keys(sampler.input)?.iter().map(|&[it]| f64::from(it)).collect();
    if times.is_empty() || !times.iter().all(|time| time.is_finite()) || !times.is_sorted() {
        return Err(damaged("an animation's times are missing or out of order"));
    }
    Ok(times)
}

/// What a channel moves: a property of one node, or the weight of each of its mesh's shape keys.
fn subjects(
    document: &Document,
    rig: &Rig,
    channel: &animation::Channel,
) -> Result<(Property, Range<usize>)> {
    document.get(channel.target.node)?;
    let node = channel.target.node.value();
    Ok(match valid(&channel.target.path, "animated property")? {
        animation::Property::Translation => (Property::Position, node..node + 1),
        animation::Property::Rotation => (Property::Rotation, node..node + 1),
        animation::Property::Scale => (Property::Scale, node..node + 1),
        animation::Property::MorphTargetWeights => (Property::Weight, rig.shape_keys.of_node(node)),
    })
}

/// A channel for each of its [`subjects`].
fn read(
    document: &Document,
    rig: &Rig,
    animation: &Animation,
    channel: &animation::Channel,
    times: &[f64],
) -> Result<Vec<Channel>> {
    let sampler = sampler(animation, channel)?;
    let (property, subjects) = subjects(document, rig, channel)?;
    if subjects.is_empty() {
        return Ok(Vec::new());
    }
    let (interpolation, values_a_key) = match valid(&sampler.interpolation, "interpolation")? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let values: Vec<_> = match property {
        Property::Weight => {
            document.keys(sampler.output)?.iter().map(|&[it]| DVec4::X * f64::from(it)).collect()
        }
        _ => document
            .keys(sampler.output)?
            .iter()
            .map(|&it| Vec4::from_array(it).as_dvec4())
            .collect(),
    };
    if values.len() != values_a_key * times.len() * subjects.len() {
        return Err(damaged("an animation has more or fewer values than times"));
    }
    if !values.iter().all(|value| value.is_finite()) {
        return Err(damaged("an animation's value is NaN or infinite"));
    }
    let channel = |(column, node)| {
        let values = values.iter().skip(column).step_by(subjects.len()).copied().collect();
        Channel { node, property, interpolation, times: times.to_vec(), values }
    };
    Ok(subjects.clone().enumerate().map(channel).collect())
}
