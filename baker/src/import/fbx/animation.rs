//! A file's nodes and takes.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec4};
use ufbx::{AnimStack, BakeOpts, BakedVec3, Node, Scene};

use super::{Result, bounded_memory, damaged, matrix, shape_keys, unreadable, vector};
use crate::import::{Channel, Interpolation, MAX_KEYS, Property, Rig, RigNode, too_many_keys};

/// All but the model.
pub(crate) fn rig(scene: &Scene) -> Result<Rig> {
    let mut rig = Rig { nodes: scene.nodes.iter().map(|it| node(it)).collect(), ..Rig::default() };
    if let Some(node) = rig.nodes.iter().find(|it| !it.rest.iter().all(|it| it.is_finite())) {
        return Err(damaged(format!("the transform of \"{}\" is NaN or infinite", node.name)));
    }
    rig.shape_keys = shape_keys::keys(scene)?;
    rig.bind_pose = bind_pose(scene, &rig.reference());
    let mut keys = 0;
    for take in &scene.anim_stacks {
        let (seconds, channels) = channels(scene, take)?;
        keys += channels.iter().map(|channel| channel.times.len()).sum::<usize>();
        if keys > MAX_KEYS {
            return Err(too_many_keys());
        }
        // Maya writes a take even when nothing is animated.
        if !channels.is_empty() {
            rig.add_clip(&take.element.name, [0.0, seconds], channels);
        }
    }
    Ok(rig)
}

/// As [`Rig::bind_pose`]. `world` is the place of every node.
fn bind_pose(scene: &Scene, world: &[DAffine3]) -> BTreeMap<usize, DAffine3> {
    let mut pose = BTreeMap::new();
    for (node, &place) in scene.nodes.iter().zip(world) {
        let skins = node.mesh.iter().flat_map(|mesh| mesh.skin_deformers.iter());
        for cluster in skins.flat_map(|skin| skin.clusters.iter()) {
            let bound = place
                * matrix(&node.geometry_to_node)
                * matrix(&cluster.geometry_to_bone).inverse();
            if let Some(bone) = cluster.bone_node.as_ref().filter(|_| bound.is_finite()) {
                pose.entry(bone.element.typed_id as usize).or_insert(bound);
            }
        }
    }
    pose
}

fn node(node: &Node) -> RigNode {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    RigNode {
        name: node.element.name.to_string(),
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        rest: [vector(translation).extend(0.0), quaternion(rotation), vector(scale).extend(0.0)],
        is_joint: node.bone.is_some(),
    }
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DVec4 {
    DVec4::new(x, y, z, w)
}

/// The take's length, and its curves, layers and pivots as straight keys that start at zero.
fn channels(scene: &Scene, take: &AnimStack) -> Result<(f64, Vec<Channel>)> {
    let options = BakeOpts {
        temp_allocator: bounded_memory(),
        result_allocator: bounded_memory(),
        resample_rate: 60.0,
        max_keyframe_segments: 256,
        ..BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(unreadable)?;
    let (start, end) = match take.time_end > take.time_begin {
        true => (take.time_begin, take.time_end),
        false => (baked.key_time_min, baked.key_time_max),
    };
    let mut channels = Vec::new();
    let mut add = |node: usize, property, (times, values): (Vec<f64>, Vec<DVec4>)| {
        if !times.is_sorted() || !values.iter().all(|value| value.is_finite()) {
            return Err(damaged("a key is NaN or infinite"));
        }
        let interpolation = Interpolation::Linear;
        channels.extend((!times.is_empty()).then_some(Channel {
            node,
            property,
            interpolation,
            times,
            values,
        }));
        Ok(())
    };
    let vectors = |keys: &[BakedVec3], unit: f64| {
        keys.iter().map(|key| (key.time - start, unit * vector(key.value).extend(0.0))).collect()
    };
    for node in &baked.nodes {
        let index = node.typed_id as usize;
        let turns = node.rotation_keys.iter().map(|key| (key.time - start, quaternion(key.value)));
        add(index, Property::Position, vectors(&node.translation_keys, 1.0))?;
        add(index, Property::Rotation, turns.collect())?;
        add(index, Property::Scale, vectors(&node.scale_keys, 1.0))?;
    }
    let elements = baked.elements.iter().map(|it| (it.element_id, &it.props));
    let elements = BTreeMap::from_iter(elements);
    for (key, element) in shape_keys::elements(scene).enumerate() {
        let props = elements.get(&element).into_iter().flat_map(|it| it.iter());
        for percent in props.filter(|it| &*it.name == "DeformPercent") {
            add(key, Property::Weight, vectors(&percent.keys, 0.01))?;
        }
    }
    Ok((end - start, channels))
}
