//! A file's nodes and takes.

use glam::DVec4;
use ufbx::{AnimStack, BakeOpts, BakedVec3, Node, Scene};

use super::{Result, bounded_memory, damaged, unreadable, vector};
use crate::import::{Channel, Interpolation, MAX_KEYS, Property, Rig, RigNode, too_many_keys};

/// All but the model.
pub(crate) fn rig(scene: &Scene) -> Result<Rig> {
    let mut rig = Rig { nodes: scene.nodes.iter().map(|it| node(it)).collect(), ..Rig::default() };
    if let Some(node) = rig.nodes.iter().find(|it| !it.rest.iter().all(|it| it.is_finite())) {
        return Err(damaged(format!("the transform of \"{}\" is NaN or infinite", node.name)));
    }
    let mut keys = 0;
    for take in &scene.anim_stacks {
        let (seconds, channels) = channels(scene, take)?;
        keys += channels.iter().map(|channel| channel.times.len()).sum::<usize>();
        if keys > MAX_KEYS {
            return Err(too_many_keys());
        }
        // Maya writes a take even when nothing is animated.
        if !channels.is_empty() {
            rig.add_clip(&take.element.name, seconds, channels);
        }
    }
    Ok(rig)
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
    for node in &baked.nodes {
        let vectors = |keys: &[BakedVec3]| {
            keys.iter().map(|key| (key.time - start, vector(key.value).extend(0.0))).collect()
        };
        let turns = node.rotation_keys.iter().map(|key| (key.time - start, quaternion(key.value)));
        let keys: [(_, (Vec<f64>, Vec<DVec4>)); 3] = [
            (Property::Position, vectors(&node.translation_keys)),
            (Property::Rotation, turns.collect()),
            (Property::Scale, vectors(&node.scale_keys)),
        ];
        for (property, (times, values)) in keys.into_iter().filter(|it| !it.1.0.is_empty()) {
            if !times.is_sorted() || !values.iter().all(|value| value.is_finite()) {
                return Err(damaged("a key is NaN or infinite"));
            }
            let (node, interpolation) = (node.typed_id as usize, Interpolation::Linear);
            channels.push(Channel { node, property, interpolation, times, values });
        }
    }
    Ok(((end - start).max(0.0), channels))
}
