//! A file's nodes and animations.

use glam::{DVec4, Mat4, Vec3, Vec4};
use gltf::json::{Animation, Node, animation};

use super::document::{Document, damaged, valid};
use super::{Result, children};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::{Channel, Interpolation, MAX_KEYS, Property, Rig, RigNode, too_many_keys};

/// All but the model. The nodes must be known to form trees.
pub(crate) fn rig(document: &Document, diagnostics: &mut Diagnostics) -> Result<Rig> {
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
    let mut keys = 0;
    for animation in &root.animations {
        for channel in &animation.channels {
            keys = document.get(sampler(animation, channel)?.input)?.count.0.saturating_add(keys);
        }
    }
    if keys > MAX_KEYS as u64 {
        return Err(too_many_keys());
    }
    let mut morphs = false;
    for animation in &root.animations {
        let (mut channels, mut seconds) = (Vec::new(), 0.0_f64);
        for channel in &animation.channels {
            let times = times(document, sampler(animation, channel)?)?;
            seconds = times.iter().copied().fold(seconds, f64::max);
            match read(document, animation, channel, times)? {
                Some(channel) => channels.push(channel),
                None => morphs = true,
            }
        }
        rig.add_clip(animation.name.as_deref().unwrap_or_default(), seconds, channels);
    }
    if morphs {
        let skipped = Diagnostic::warning("morph targets are not animated").in_file(document.path);
        diagnostics.push(skipped.cure("move the vertices with bones instead"));
    }
    Ok(rig)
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

/// `None` for a channel of morph weights.
fn read(
    document: &Document,
    animation: &Animation,
    channel: &animation::Channel,
    times: Vec<f64>,
) -> Result<Option<Channel>> {
    let sampler = sampler(animation, channel)?;
    document.get(channel.target.node)?;
    let property = match valid(&channel.target.path, "animated property")? {
        animation::Property::Translation => Property::Position,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => return Ok(None),
    };
    let (interpolation, values_a_key) = match valid(&sampler.interpolation, "interpolation")? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let values = document.keys(sampler.output)?;
    let values: Vec<DVec4> = values.into_iter().map(|it| Vec4::from_array(it).as_dvec4()).collect();
    if values.len() != values_a_key * times.len() {
        return Err(damaged("an animation has more or fewer values than times"));
    }
    if !values.iter().all(|value| value.is_finite()) {
        return Err(damaged("an animation's value is NaN or infinite"));
    }
    Ok(Some(Channel { node: channel.target.node.value(), property, interpolation, times, values }))
}
