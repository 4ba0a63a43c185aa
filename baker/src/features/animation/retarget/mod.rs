//! Playing one file's clip on another file's model, by the names of their bones.

mod fit;
pub(super) mod names;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DVec3, DVec4};

use self::fit::{Fit, Link, Rest};
use super::rigging;
use super::sampling::{self, Take};
use crate::diagnostic::Diagnostic;
use crate::fit::short_list;
use crate::import::{Channel, Clip, Interpolation, Property, Rig};

/// A model, and a file whose clips it plays.
pub(super) struct Retargeting<'a> {
    model: &'a Rig,
    source: &'a Rig,
    /// By node of the model, the source's.
    pairs: BTreeMap<usize, usize>,
}

impl<'a> Retargeting<'a> {
    pub(super) fn new(model: &'a Rig, source: &'a Rig) -> Self {
        Self { model, source, pairs: names::pair(model, source) }
    }

    /// An error if the two skeletons are not the same one, and otherwise what either file lacks.
    /// `name` is the model's.
    pub(super) fn check(&self, name: &str) -> Result<Option<Diagnostic>, Diagnostic> {
        let Self { model, source, pairs } = self;
        let channels = || source.clips.iter().flat_map(|clip| &clip.channels);
        let list = |rig: &Rig, nodes: &mut dyn Iterator<Item = usize>| {
            short_list(&Vec::from_iter(nodes.map(|it| rig.nodes[it].name.clone())))
        };
        let [own, theirs] = [model, source].map(|it| names::bones(it));
        let has_bones = channels().next().is_some();
        if has_bones && 2 * pairs.len() < own.len().min(theirs.len()).max(1) {
            let (shared, all) = (pairs.len(), theirs.len());
            let problem =
                format!("the file is for another skeleton: {name} has {shared} of its {all} bones");
            let (own, theirs) =
                (list(model, &mut own.into_iter()), list(source, &mut theirs.into_iter()));
            let cure = format!(
                "give the bones the same names; the model has [{own}], and the file [{theirs}]"
            );
            return Err(Diagnostic::error(problem).cure(cure));
        }

        // What lies above a bone that both have still moves that bone.
        let followed = BTreeSet::from_iter(pairs.values().flat_map(|&it| source.lineage(it)));
        let moving = BTreeSet::from_iter(channels().filter(|it| it.varies()).map(|it| it.node));
        let vertices = model.model.surfaces.iter().flat_map(|it| &it.vertices);
        let shown = BTreeSet::from_iter(vertices.map(|it| it.bone as usize));
        let is_stiff = |it: &usize| has_bones && shown.contains(it) && !pairs.contains_key(it);
        let weights = source.clips.iter().flat_map(|clip| &clip.weights).filter(|it| it.varies());
        let keys = BTreeSet::from_iter(weights.map(|it| &source.shape_keys.keys[it.node].name));
        let is_lacking = |name: &&String| model.shape_keys.keys.iter().all(|it| it.name != **name);
        let lacks = [
            (
                format!("{name} lacks the bones"),
                list(source, &mut moving.difference(&followed).copied()),
            ),
            (
                format!("{name} lacks the shape keys"),
                short_list(&Vec::from_iter(keys.into_iter().filter(is_lacking).cloned())),
            ),
            (
                "the file lacks the bones".to_owned(),
                list(model, &mut own.into_iter().filter(is_stiff)),
            ),
        ];
        let lacks =
            lacks.iter().filter(|it| !it.1.is_empty()).map(|(lack, list)| format!("{lack} {list}"));
        let lacks = Vec::from_iter(lacks).join("; ");
        let cure = "the rest is played; give them the same names if they are the same";
        Ok((!lacks.is_empty()).then(|| Diagnostic::warning(lacks).cure(cure)))
    }

    /// What the take does to the model's bones, at the same times as in the source.
    pub(super) fn clip(&self, take: Take) -> Result<Clip, Diagnostic> {
        let clip = &self.source.clips[take.clip];
        if !rigging::can_sample(self.source, &[take]) {
            return Err(rigging::too_many_keys());
        }
        let is_idle = clip.channels.is_empty() || self.pairs.is_empty();
        let channels = if is_idle { Vec::new() } else { self.channels(take) };
        let (name, label) = (clip.name.clone(), clip.label.clone());
        Ok(Clip { name, label, channels, weights: Vec::new(), ..*clip })
    }

    fn channels(&self, take: Take) -> Vec<Channel> {
        let Self { model, source, pairs } = self;
        let clip = &source.clips[take.clip];
        let mut nodes = Vec::from_iter(pairs.keys().copied());
        nodes.sort_by_cached_key(|&node| model.lineage(node).count());
        let [model_rest, source_rest] = [model, source].map(|it| rest_pose(it));
        let channels = source.clips.iter().flat_map(|clip| &clip.channels);
        let sliding = channels.filter(|it| it.property == Property::Position && it.varies());
        let sliding = BTreeSet::from_iter(sliding.map(|it| it.node));
        let link = |node: &usize| Link {
            parent: model
                .lineage(*node)
                .skip(1)
                .find(|it| pairs.contains_key(it))
                .and_then(|above| nodes.iter().position(|&it| it == above)),
            model: model_rest[*node],
            source: source_rest[pairs[node]],
            slides: sliding.contains(&pairs[node]),
        };
        let links = Vec::from_iter(nodes.iter().map(link));
        let fit = Fit::new(&links, rest_of(source));

        let times =
            Vec::from_iter(take.moments(clip, rigging::time_bits(take)).into_iter().map(|it| it.1));
        let poses = Vec::from_iter(times.iter().map(|&time| source.pose(clip, time)));
        let stored = model.reference();
        let mut channels = Vec::new();
        for (index, (&node, link)) in nodes.iter().zip(&links).enumerate() {
            let holders = [(model, node, &model_rest), (source, pairs[&node], &source_rest)];
            let origins = holders.map(|(rig, node, rest)| origin(rig, node, rest));
            let parent = link.parent.map(|parent| nodes[parent]);
            // The nodes between the two stay as they are stored.
            let [above, between] = [parent, model.nodes[node].parent]
                .map(|it| it.map_or(DAffine3::IDENTITY, |it| stored[it]));
            let into_parent = between.inverse() * above;
            let locals = poses.iter().map(|pose| {
                let above = parent.map_or(DAffine3::IDENTITY, |it| pose[pairs[&it]].inverse());
                into_parent * carried_over(&links, &fit, index, origins, above * pose[pairs[&node]])
            });
            let properties = [Property::Position, Property::Rotation, Property::Scale];
            for (property, values) in properties.into_iter().zip(sampling::split(locals)) {
                if !values
                    .iter()
                    .all(|&it| is_same(property, it, model.nodes[node].rest[property as usize]))
                {
                    let (interpolation, times) = (Interpolation::Linear, times.clone());
                    channels.push(Channel { node, property, interpolation, times, values });
                }
            }
        }
        channels
    }
}

/// A link's place in its parent link, or in the model if it has none, from the same in the source.
/// `origins` are where the model's and the source's skeletons stand.
fn carried_over(
    links: &[Link],
    fit: &Fit,
    index: usize,
    origins: [DVec3; 2],
    place: DAffine3,
) -> DAffine3 {
    let link = &links[index];
    let (to_model, [model_rest, source_rest]) = match link.parent {
        Some(parent) => (
            fit.axes[parent].inverse(),
            [(links[parent].model, link.model), (links[parent].source, link.source)]
                .map(|(above, own)| above.inverse().transform_point3(own.translation)),
        ),
        None => (DMat3::from_quat(fit.turn), [link.model.translation, link.source.translation]),
    };
    let [model_start, source_start] = match link.parent {
        None if !fit.slides_from_rest => origins,
        Some(_) if !fit.slides_from_rest && link.slides => [DVec3::ZERO; 2],
        _ => [model_rest, source_rest],
    };
    DAffine3 {
        matrix3: to_model * place.matrix3 * fit.axes[index],
        translation: model_start + fit.scale * (to_model * (place.translation - source_start)),
    }
}

/// Where the node that holds a bone's skeleton is.
fn origin(rig: &Rig, bone: usize, rest: &[DAffine3]) -> DVec3 {
    let holder = rig.lineage(bone).skip(1).find(|&it| !rig.nodes[it].is_joint);
    holder.map_or(DVec3::ZERO, |it| rest[it].translation)
}

/// The bind pose, with the other nodes as they are stored in their parents.
fn rest_pose(rig: &Rig) -> Vec<DAffine3> {
    let stored = rig.reference();
    let place = |node: usize| {
        let bound = rig.lineage(node).find_map(|it| Some((it, rig.bind_pose.get(&it)?)));
        bound.map_or(stored[node], |(bone, &place)| place * stored[bone].inverse() * stored[node])
    };
    (0..stored.len()).map(place).collect()
}

fn rest_of(rig: &Rig) -> Rest {
    let has_stored_pose = |clip: &Clip| {
        let times = clip.channels.iter().map(|it| &it.times).max_by_key(|it| it.len());
        times.into_iter().flatten().any(|&time| {
            clip.channels.iter().all(|it| {
                let rest = rig.nodes[it.node].rest[it.property as usize];
                difference(it.property, it.at(time), rest) < 0.01
            })
        })
    };
    match rig.bind_pose.is_empty() {
        false => Rest::Bound,
        true if rig.clips.iter().any(has_stored_pose) => Rest::Frame,
        true => Rest::Stored,
    }
}

/// But for the rounding of the files' numbers.
fn is_same(property: Property, value: DVec4, rest: DVec4) -> bool {
    difference(property, value, rest) < 1e-5
}

fn difference(property: Property, value: DVec4, rest: DVec4) -> f64 {
    // A quaternion and its negative are one rotation.
    let sign = if property == Property::Rotation { value.dot(rest).signum() } else { 1.0 };
    (sign * value).distance(rest) / rest.length().max(1.0)
}
