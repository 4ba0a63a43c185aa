//! The animators that share a skeleton and its keys: those of one model, and those of other models
//! that have the same bones and take clips from other files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::DAffine3;

use super::library::{Animated, ChosenClip};
use super::retarget::{Retargeting, names};
use super::rigging::Needs;
use super::sampling::{self, Take};
use super::shape_keys::Shapes;
use crate::diagnostic::Diagnostic;
use crate::import::{Model, Property, Rig, RigNode};

pub(super) struct SharedRig<'a> {
    /// The first model's file.
    pub name: String,
    /// The first model, which the clips of other files are fitted to.
    pub first: Arc<Rig>,
    /// The first model's nodes and the others' that are no bones, with the clips that are played.
    pub rig: Rig,
    /// For each of those clips: its file, and the take of that if only so much of it is there.
    origins: Vec<(*const Rig, usize, Option<[f64; 2]>)>,
    /// For each model, what each of its nodes is in `rig`.
    pub node_maps: HashMap<*const Rig, Vec<usize>>,
    /// What is drawn for each of the animators' models, with the bones of `rig`.
    bodies: HashMap<*const Model, Arc<Model>>,
    /// The takes that something names.
    pub named: BTreeSet<usize>,
    /// Whether clips that nothing names have been left out.
    pub is_thinned: bool,
    pub needs: Needs,
    pub tolerance: f32,
    pub users: Vec<User<'a>>,
}

pub(super) struct User<'a> {
    pub animated: Animated<'a>,
    /// As [`root`], among its own model's nodes.
    root: Option<usize>,
    /// Its vertices' bones are the shared nodes.
    pub body: Arc<Model>,
    pub shapes: Arc<Shapes>,
    /// Each with the index of its take.
    pub clips: Vec<(ChosenClip, usize)>,
}

impl<'a> SharedRig<'a> {
    /// Finds the one that an animator belongs to, or adds one, and makes it a user of that.
    pub(super) fn join(
        all: &mut Vec<Self>,
        animated: Animated<'a>,
        clips: Vec<ChosenClip>,
        shapes: Arc<Shapes>,
    ) -> Result<(), Diagnostic> {
        let own = &animated.rig;
        // Finding the root fits every clip to the model, which a crowd need not repeat.
        let mut users = all.iter().flat_map(|it| &it.users);
        let twin = users.find(|it| {
            Arc::ptr_eq(&it.animated.rig, own) && it.animated.animator == animated.animator
        });
        let root = twin.map_or_else(|| root(&animated, &clips), |it| Ok(it.root))?;
        let can_share = animated.borrows() && clips.iter().all(|it| moves_only_bones(own, it));
        let is_own = |it: &Self| Arc::ptr_eq(&it.first, own) && it.needs.root == root;
        let is_alike = |it: &Self| {
            same_bones(own, &it.first).is_some_and(|bones| {
                root.map(|it| bones.get(&it)) == it.needs.root.as_ref().map(Some)
            })
        };
        let known = all.iter().position(is_own);
        let known = known.or_else(|| all.iter().position(|it| can_share && is_alike(it)));
        let shared = match known {
            Some(index) => &mut all[index],
            None => all.push_mut(Self::new(&animated, root)),
        };
        shared.is_thinned |= animated.animator.clips.is_none() && clips.len() < own.clips.len();
        shared.tolerance = shared.tolerance.min(animated.animator.tolerance);
        let body = shared.add_body(own, &shapes.model);
        let clips = clips.into_iter().map(|clip| shared.add_take(&clip).map(|take| (clip, take)));
        let clips = clips.collect::<Result<_, _>>()?;
        shared.users.push(User { animated, root, body, shapes, clips });
        Ok(())
    }

    fn new(Animated { name, rig, .. }: &Animated, root: Option<usize>) -> Self {
        Self {
            name: name.clone(),
            first: rig.clone(),
            rig: Rig { nodes: rig.nodes.clone(), ..Rig::default() },
            origins: Vec::new(),
            node_maps: HashMap::from([(Arc::as_ptr(rig), Vec::from_iter(0..rig.nodes.len()))]),
            bodies: HashMap::new(),
            named: BTreeSet::new(),
            is_thinned: false,
            needs: Needs { points: Vec::new(), carriers: Vec::new(), takes: Vec::new(), root },
            tolerance: 1.0,
            users: Vec::new(),
        }
    }

    /// `model` has the bones of `own`.
    fn add_body(&mut self, own: &Arc<Rig>, model: &Arc<Model>) -> Arc<Model> {
        let Self { first, rig, node_maps, bodies, needs, .. } = self;
        let nodes = node_maps.entry(Arc::as_ptr(own)).or_insert_with(|| graft(own, first, rig));
        needs.points.resize(rig.nodes.len(), Vec::new());
        let body = bodies.entry(Arc::as_ptr(model)).or_insert_with(|| {
            let mut body = Model::clone(model);
            for vertex in body.surfaces.iter_mut().flat_map(|surface| &mut surface.vertices) {
                vertex.bone = nodes[vertex.bone as usize] as u32;
                let (position, sway) = (vertex.position.as_dvec3(), vertex.morph.sway.as_dvec3());
                let corners = if vertex.morph.row == 0 { 1 } else { 8 };
                let corner = |it| position + sway * super::rigging::cube_corner(it);
                needs.points[vertex.bone as usize].extend((0..corners).map(corner));
            }
            Arc::new(body)
        });
        body.clone()
    }

    /// Gives its index in `needs`.
    fn add_take(
        &mut self,
        ChosenClip { source, take, is_named, settings }: &ChosenClip,
    ) -> Result<usize, Diagnostic> {
        let is_own = Arc::ptr_eq(source, &self.first);
        let origin = (Arc::as_ptr(source), take.clip, (!is_own).then_some(take.seconds));
        if !self.origins.contains(&origin) {
            let mut clip = match is_own {
                true => source.clips[take.clip].clone(),
                false => Retargeting::new(&self.first, source).clip(*take)?,
            };
            if settings.file.is_some() {
                clip.name.clone_from(&settings.name);
            }
            self.rig.clips.push(clip);
            self.origins.push(origin);
        }
        let clip = self.origins.iter().take_while(|&&it| it != origin).count();
        let (take, takes) = (Take { clip, ..*take }, &mut self.needs.takes);
        let index = takes.iter().take_while(|&&known| known != take).count();
        takes.extend((index == takes.len()).then_some(take));
        self.named.extend(is_named.then_some(index));
        Ok(index)
    }
}

/// The node whose level travel moves the object, if the animator has root motion.
fn root(
    Animated { rig, animator, .. }: &Animated,
    clips: &[ChosenClip],
) -> Result<Option<usize>, Diagnostic> {
    if !animator.root_motion {
        return Ok(None);
    }
    if let Some(name) = &animator.root_bone {
        return rig.find_node(name).map(Some);
    }
    let (own, others): (Vec<_>, Vec<_>) = clips.iter().partition(|it| Arc::ptr_eq(&it.source, rig));
    let borrowed = others.iter().map(|it| Retargeting::new(rig, &it.source).clip(it.take));
    let borrowed = borrowed.collect::<Result<Vec<_>, _>>()?;
    // The root is the same whichever clips the baker leaves out.
    let plays = |clip: usize| animator.clips.is_none() || own.iter().any(|it| it.take.clip == clip);
    let played = rig.clips.iter().enumerate().filter(|it| plays(it.0)).map(|it| it.1);
    let channels = played.chain(&borrowed).flat_map(|clip| &clip.channels);
    let moving = channels.filter(|it| it.property == Property::Position && it.varies());
    let highest = moving.map(|it| it.node).min_by_key(|&node| rig.lineage(node).count());
    highest.map(Some).ok_or_else(|| {
        Diagnostic::error("no clip moves a bone from its place, so there is no root motion")
            .cure("remove \"root_motion\", or export clips that travel")
    })
}

/// False for a clip of the model's own that moves a node which other models need not have.
fn moves_only_bones(model: &Arc<Rig>, clip: &ChosenClip) -> bool {
    let is_loose = |(node, moves): (&RigNode, bool)| moves && !node.is_joint;
    !Arc::ptr_eq(model, &clip.source)
        || !model.nodes.iter().zip(model.moved_by(&model.clips[clip.take.clip])).any(is_loose)
}

/// By joint of `model`, that of `other`, if the two have the same joints in the same places.
fn same_bones(model: &Rig, other: &Rig) -> Option<BTreeMap<usize, usize>> {
    let joints = |rig: &Rig| rig.nodes.iter().filter(|node| node.is_joint).count();
    let pairs = names::pair(model, other);
    let (own, theirs) = (model.reference(), other.reference());
    let size = pairs.keys().map(|&it| own[it].translation.length()).fold(0.0, f64::max);
    let parent = |rig: &Rig, node| rig.lineage(node).skip(1).find(|&it| rig.nodes[it].is_joint);
    let is_same = |(&bone, &twin): (&usize, &usize)| {
        let axis = |frame: DAffine3, axis| frame.matrix3.col(axis).normalize_or_zero();
        parent(model, bone).and_then(|it| pairs.get(&it).copied()) == parent(other, twin)
            && own[bone].translation.distance(theirs[twin].translation) <= 1e-4 * size
            && (0..3).all(|it| axis(own[bone], it).distance(axis(theirs[twin], it)) < 1e-3)
    };
    let are_all = [joints(model), joints(other)] == [pairs.len(); 2] && !pairs.is_empty();
    (are_all && pairs.iter().all(is_same)).then_some(pairs)
}

/// Adds to `shared` the nodes of `model` that are no joints, and gives what each of its nodes is
/// there. `first` has the same joints.
fn graft(model: &Rig, first: &Rig, shared: &mut Rig) -> Vec<usize> {
    let (joints, mut next) = (names::pair(model, first), shared.nodes.len()..);
    let place = |node| joints.get(&node).copied().or_else(|| next.next());
    let nodes = Vec::from_iter((0..model.nodes.len()).filter_map(place));
    let (own, theirs) = (model.reference(), first.reference());
    for (index, node) in model.nodes.iter().enumerate().filter(|it| !joints.contains_key(&it.0)) {
        let mut node = RigNode { parent: node.parent.map(|it| nodes[it]), ..node.clone() };
        // The two files may have their joints in different units.
        if let Some(&joint) = model.nodes[index].parent.and_then(|it| joints.get(&it)) {
            let local = theirs[joint].inverse() * own[index];
            node.rest = sampling::split([local].into_iter()).map(|values| values[0]);
        }
        shared.nodes.push(node);
    }
    nodes
}
