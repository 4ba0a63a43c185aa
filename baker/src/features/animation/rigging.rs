//! From a model's nodes to the bones that the console poses.
//!
//! A node that never moves is merged into the bone above it. A bone's frame is its node's, scaled
//! evenly so that it has the model's lengths, which keeps the console's matrices near to rotations.

use glam::{Affine3A, DAffine3, DVec3, DVec4, Vec3};
use greybox_animation::records::skeleton::MOST_BONES;

use super::sampling::{self, Take};
use crate::diagnostic::Diagnostic;
use crate::geometry::{Armature, Limb};
use crate::import::{LEAST_SCALE, Property, Rig};

/// Bones times moments, which bounds the baker's memory.
const MOST_SAMPLES: usize = 6_000_000;
/// The console's matrices hold up to 8.
const MOST_STRETCH: f64 = 7.5;

/// What the scene's animators ask of one model.
pub(crate) struct Needs {
    /// The points that follow each node, in the model's stored pose.
    pub points: Vec<Vec<DVec3>>,
    /// The nodes that carry objects.
    pub carriers: Vec<usize>,
    pub takes: Vec<Take>,
    /// The node whose level travel is taken out.
    pub root: Option<usize>,
}

pub(crate) struct Bone {
    /// `None` for the one that holds what never moves.
    pub node: Option<usize>,
    /// An earlier bone.
    pub parent: Option<usize>,
    /// Its frame in the model's stored pose.
    pub reference: DAffine3,
    /// How far anything that it moves can be from it.
    pub lever: f64,
    /// The bones in the longest chain that it is part of.
    pub chain: usize,
    /// The most that any pose scales it by.
    pub stretch: f32,
    /// How many times larger than its frame's lengths those of what rides on it are.
    pub gain: f64,
    /// Of the points that follow it, those that lie farthest out, in its frame.
    pub extremes: Vec<Vec3>,
}

/// One take, at every moment that matters.
pub(crate) struct Sampled {
    pub time_bits: u32,
    pub moments: Vec<(u32, f64)>,
    /// By bone and by [`Property`], in the parent's frame.
    pub values: Vec<[Vec<DVec4>; 3]>,
    /// The root's travel since the start.
    pub travel: Vec<DVec3>,
}

impl Sampled {
    /// How far through the take each moment is.
    pub(crate) fn shares(&self) -> impl Iterator<Item = f64> {
        self.moments.iter().map(|&(place, _)| f64::from(place) / self.last_place())
    }

    pub(crate) fn is_scaled(&self) -> bool {
        (0..self.values.len()).any(|bone| self.scales(bone))
    }

    pub(crate) fn scales(&self, bone: usize) -> bool {
        let scales = &self.values[bone][Property::Scale as usize];
        scales.iter().any(|scale| scale.truncate().distance(DVec3::ONE) > 0.001)
    }

    /// Each bone's frame in the model's space, at a share of the way through.
    pub(crate) fn pose(&self, bones: &[Bone], share: f64) -> Vec<Affine3A> {
        let place = share * self.last_place();
        let next = self.moments.partition_point(|it| f64::from(it.0) <= place);
        let next = next.clamp(1, self.moments.len() - 1);
        let [from, to] = [next - 1, next].map(|it| f64::from(self.moments[it].0));
        let along = (place - from) / (to - from);
        let mut frames = Vec::<DAffine3>::with_capacity(bones.len());
        for (bone, values) in bones.iter().zip(&self.values) {
            let [position, rotation, scale] =
                values.each_ref().map(|values| values[next - 1].lerp(values[next], along));
            let local = sampling::join([position, rotation.normalize_or(DVec4::W), scale]);
            frames.push(bone.parent.map_or(local, |parent| frames[parent] * local));
        }
        frames.iter().map(|frame| frame.as_affine3a()).collect()
    }

    fn last_place(&self) -> f64 {
        self.moments.last().map_or(1.0, |&(place, _)| place.into())
    }
}

pub(crate) struct Rigging {
    pub bones: Vec<Bone>,
    /// By node, for those that are needed.
    pub bone_of: Vec<usize>,
    /// At every moment of every take, each bone's frame in the model's space.
    pub poses: Vec<Vec<Affine3A>>,
    /// The longest side of the box around the model.
    pub size: f64,
    /// How far any pose reaches from the model's origin.
    pub reach: f64,
    /// The model's metre has 2 to the power of this many units.
    pub unit_bits: i32,
}

impl Rigging {
    /// Also gives each of the takes. `model` has the first of the same nodes, and its own clips.
    pub(crate) fn new(
        rig: &Rig,
        model: &Rig,
        needs: &Needs,
    ) -> Result<(Self, Vec<Sampled>), Diagnostic> {
        let (mut bones, bone_of) = choose_bones(rig, needs)?;
        let mut samples = 0;
        let takes = needs.takes.iter().map(|&take| sample(rig, take, &bones, needs, &mut samples));
        let mut takes = takes.collect::<Result<Vec<_>, _>>()?;
        even_out(rig, model, &mut bones, &mut takes);

        let all = || needs.points.iter().flatten().copied();
        let [least, most] = [DVec3::min, DVec3::max].map(|it| all().reduce(it).unwrap_or_default());
        let size = (most - least).max_element().max(1e-9);
        let mut limbs = vec![Vec::new(); bones.len()];
        for (node, points) in needs.points.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let inverse = bones[bone_of[node]].reference.inverse();
            limbs[bone_of[node]].extend(points.iter().map(|&it| inverse.transform_point3(it)));
        }
        let radius = |limb: &Vec<DVec3>| limb.iter().map(|it| it.length()).fold(0.0, f64::max);
        let radii: Vec<_> = limbs.iter().map(radius).collect();
        for (bone, limb) in bones.iter_mut().zip(&limbs) {
            bone.extremes = extremes(limb);
        }
        let poses = takes.iter().flat_map(|take| take.shares().map(|it| take.pose(&bones, it)));
        let poses: Vec<_> = poses.collect();
        let stored = all().map(DVec3::length).fold(0.0, f64::max);
        let reach = reach(rig, &mut bones, &radii, &poses)?.max(stored).max(size / 2.0);
        let longest = measure_levers(&mut bones, &radii, &takes, needs, size);
        // With up to 13 bits a coordinate, a rounded matrix moves no vertex by more than a unit or two.
        let unit_bits = (8191.0 / reach.max(longest / 3.0)).log2().floor() as i32;
        Ok((Self { bones, bone_of, poses, size, reach, unit_bits }, takes))
    }

    /// What its meshes need of it.
    pub(crate) fn into_armature(self) -> Armature {
        let Self { bones, bone_of, poses, reach, unit_bits, .. } = self;
        let bones = bones.iter().map(|it| Limb { reference: it.reference, stretch: it.stretch });
        Armature { bones: bones.collect(), bone_of, poses, reach, unit_bits }
    }
}

/// Whether the baker can hold all of `takes` at once.
pub(crate) fn can_sample(rig: &Rig, takes: &[Take]) -> bool {
    let mut samples = 0;
    takes.iter().all(|&take| {
        samples += take.moments(&rig.clips[take.clip], time_bits(take)).len() * rig.nodes.len();
        samples <= MOST_SAMPLES
    })
}

pub(crate) fn too_many_keys() -> Diagnostic {
    let problem = Diagnostic::error("the model's clips have too many keys");
    problem.cure("bake fewer \"clips\", or a \"range\" of each")
}

pub(crate) fn time_bits(take: Take) -> u32 {
    (0..).find(|bits| take.beats() >> bits < u32::from(u16::MAX)).unwrap_or(0)
}

fn choose_bones(rig: &Rig, needs: &Needs) -> Result<(Vec<Bone>, Vec<usize>), Diagnostic> {
    let count = rig.nodes.len();
    let (mut needed, mut is_bone) = (vec![false; count], vec![false; count]);
    let used = (0..count).filter(|&node| !needs.points[node].is_empty());
    for node in used.chain(needs.carriers.iter().copied()) {
        rig.lineage(node).for_each(|node| needed[node] = true);
    }
    for take in &needs.takes {
        let moved = rig.moved_by(&rig.clips[take.clip]);
        (0..count).for_each(|node| is_bone[node] |= moved[node] && needed[node]);
    }
    needs.carriers.iter().for_each(|&node| is_bone[node] = true);
    // A rotation below an uneven scale is sheared, which keys cannot hold. So an ancestor with such
    // a scale stays a bone of its own.
    for node in (0..count).filter(|&node| is_bone[node]).collect::<Vec<_>>() {
        for above in rig.lineage(node) {
            let scale = rig.nodes[above].rest[Property::Scale as usize].truncate().abs();
            is_bone[above] |= scale.max_element() > 1.001 * scale.min_element();
        }
    }

    let owner = |node: usize| rig.lineage(node).find(|&node| is_bone[node]);
    let has_still_parts = (0..count).any(|it| !needs.points[it].is_empty() && owner(it).is_none());
    let mut nodes: Vec<_> = (0..count).filter(|&node| is_bone[node]).map(Some).collect();
    nodes.sort_by_cached_key(|node| node.map(|node| rig.lineage(node).count()));
    nodes.extend(has_still_parts.then_some(None));
    if nodes.len() > MOST_BONES {
        let problem =
            format!("the model moves {} bones, and the most is {MOST_BONES}", nodes.len());
        return Err(Diagnostic::error(problem).cure("bake fewer \"clips\" or \"sub_meshes\""));
    }
    let index = |node: Option<usize>| nodes.iter().position(|&it| it == node);
    let bone = |&node: &Option<usize>| Bone {
        node,
        parent: node.and_then(|it| owner(rig.nodes[it].parent?)).and_then(|it| index(Some(it))),
        reference: DAffine3::IDENTITY,
        lever: 0.0,
        chain: 1,
        stretch: 1.0,
        gain: 1.0,
        extremes: Vec::new(),
    };
    let bone_of = (0..count).map(|node| index(owner(node)).unwrap_or(0));
    Ok((nodes.iter().map(bone).collect(), bone_of.collect()))
}

fn in_parent(bone: &Bone, bones: &[Bone], pose: &[DAffine3]) -> DAffine3 {
    let own = bone.node.map_or(DAffine3::IDENTITY, |node| pose[node]);
    bone.parent.and_then(|it| bones[it].node).map_or(own, |parent| pose[parent].inverse() * own)
}

fn sample(
    rig: &Rig,
    take: Take,
    bones: &[Bone],
    needs: &Needs,
    samples: &mut usize,
) -> Result<Sampled, Diagnostic> {
    let clip = &rig.clips[take.clip];
    let time_bits = time_bits(take);
    let moments = take.moments(clip, time_bits);
    *samples += moments.len() * rig.nodes.len();
    if *samples > MOST_SAMPLES {
        return Err(too_many_keys());
    }
    let poses: Vec<_> = moments.iter().map(|&(_, time)| rig.pose(clip, time)).collect();
    let level = |pose: &[DAffine3]| needs.root.map(|it| pose[it].translation.with_y(0.0));
    let way = |pose: &Vec<_>| level(pose).zip(level(&poses[0])).map_or(DVec3::ZERO, |(a, b)| a - b);
    let travel: Vec<_> = poses.iter().map(way).collect();
    let values = |bone: &Bone| {
        sampling::split(poses.iter().zip(&travel).map(|(pose, &way)| {
            let mut local = in_parent(bone, bones, pose);
            if bone.parent.is_none() && bone.node.is_some() {
                local.translation -= way;
            }
            local
        }))
    };
    Ok(Sampled { time_bits, moments, values: bones.iter().map(values).collect(), travel })
}

/// Sets each bone's reference frame, and brings the takes' positions and scales into those frames.
fn even_out(rig: &Rig, model: &Rig, bones: &mut [Bone], takes: &mut [Sampled]) {
    let (reference, mut factors) = (rig.reference(), Vec::<f64>::new());
    for index in 0..bones.len() {
        let stored = stretch(&in_parent(&bones[index], bones, &reference));
        let scales = takes.iter().flat_map(|take| &take.values[index][Property::Scale as usize]);
        let most = scales.map(|scale| scale.abs().max_element()).fold(0.0, f64::max);
        let own = if most > 2.0 * stored { most } else { stored };
        let usual = usual_stretch(model, &bones[index], stored);
        bones[index].gain = bones[index].parent.map_or(1.0, |it| bones[it].gain) * own / usual;
        let above = bones[index].parent.map_or(1.0, |parent| factors[parent]);
        factors.push(above * own);
        for [positions, _, scales] in takes.iter_mut().map(|take| &mut take.values[index]) {
            positions.iter_mut().for_each(|position| *position *= above);
            scales.iter_mut().for_each(|scale| *scale /= own);
        }
        let node = bones[index].node.map_or(DAffine3::IDENTITY, |node| reference[node]);
        bones[index].reference = node * DAffine3::from_scale(DVec3::splat(1.0 / (above * own)));
    }
}

/// The stretch at which what rides on a bone has its own size. That is the `stored` one, unless the
/// bone is stored shrunk, to hide it, and a clip brings it to its full size.
fn usual_stretch(rig: &Rig, bone: &Bone, stored: f64) -> f64 {
    const SHRUNK: f64 = 0.25;
    let Some(node) = bone.node.filter(|&it| it < rig.nodes.len()) else { return stored };
    let size = |scale: DVec4| scale.abs().max_element();
    let rest = size(rig.nodes[node].rest[Property::Scale as usize]);
    let channels = rig.clips.iter().flat_map(|clip| &clip.channels);
    let mut scales = channels.filter(|it| it.node == node && it.property == Property::Scale);
    let is_hidden = (LEAST_SCALE..SHRUNK).contains(&rest)
        && scales.any(|it| it.times.iter().any(|&time| size(it.at(time)) > 0.9));
    if is_hidden { stored / rest } else { stored }
}

fn stretch(frame: &DAffine3) -> f64 {
    (0..3).map(|axis| frame.matrix3.col(axis).length()).fold(0.0, f64::max)
}

/// One of eight.
pub(crate) fn cube_corner(corner: u32) -> DVec3 {
    DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }))
}

/// The points that lie farthest towards each corner of a cube.
fn extremes(points: &[DVec3]) -> Vec<Vec3> {
    let farthest = |corner: u32| {
        let direction = cube_corner(corner);
        points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
    };
    (0..8).filter_map(farthest).map(|point| point.as_vec3()).collect()
}

/// Also sets each bone's stretch. `radii` say how far its own points are from it.
fn reach(
    rig: &Rig,
    bones: &mut [Bone],
    radii: &[f64],
    poses: &[Vec<Affine3A>],
) -> Result<f64, Diagnostic> {
    let mut reach = 0.0_f64;
    for pose in poses {
        for ((bone, frame), radius) in bones.iter_mut().zip(pose).zip(radii) {
            let frame = frame.as_daffine3();
            if !frame.is_finite() || stretch(&frame) > MOST_STRETCH {
                let name = bone.node.map_or("", |node| &rig.nodes[node].name);
                let problem = format!("the scale of the bone \"{name}\" is out of range");
                let cure = format!("no clip may make it more than {MOST_STRETCH} times its size");
                return Err(Diagnostic::error(problem).cure(cure));
            }
            bone.stretch = bone.stretch.max(stretch(&frame) as f32);
            reach = reach.max(frame.translation.length() + radius * stretch(&frame));
        }
    }
    Ok(reach)
}

/// Sets the bones' levers and chains, and gives the longest offset or radius of any.
fn measure_levers(
    bones: &mut [Bone],
    radii: &[f64],
    takes: &[Sampled],
    needs: &Needs,
    size: f64,
) -> f64 {
    let mut longest = 0.0_f64;
    for index in (0..bones.len()).rev() {
        let positions = takes.iter().flat_map(|it| &it.values[index][Property::Position as usize]);
        let offset = positions.map(|position| position.length()).fold(0.0, f64::max);
        let bone = &mut bones[index];
        let carries = bone.node.is_some_and(|node| needs.carriers.contains(&node));
        bone.lever = bone.lever.max(radii[index]).max(size / if carries { 2.0 } else { 50.0 });
        longest = longest.max(offset).max(radii[index]);
        let (lever, chain) = (bone.lever + offset, bone.chain + 1);
        if let Some(parent) = bone.parent.map(|parent| &mut bones[parent]) {
            (parent.lever, parent.chain) = (parent.lever.max(lever), parent.chain.max(chain));
        }
    }
    let depths: Vec<_> = (0..bones.len())
        .map(|bone| std::iter::successors(bones[bone].parent, |&it| bones[it].parent).count())
        .collect();
    bones.iter_mut().zip(depths).for_each(|(bone, depth)| bone.chain += depth);
    longest
}
