//! How two skeletons with the same bones lie to each other.
//!
//! Files differ in their units and axes, in the way that each bone's own axes point, and in the
//! pose that they rest in. A file with no skin may not even have a rest pose, but only the frame
//! that was showing when it was exported. So this goes by where each bone's children are.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// In radians. Two bones that point within this of each other point the same way,
const SAME: f64 = 2.0 * PI / 180.0;
/// and up to this they differ in build rather than in pose or in their axes.
const ALIKE: f64 = 20.0 * PI / 180.0;
/// A bone that is turned about its length by more than this has other axes.
const ROLLED: f64 = 30.0 * PI / 180.0;

/// A bone that both skeletons have. Parents come before their children.
pub(super) struct Link {
    /// The nearest such bone above it in the model.
    pub parent: Option<usize>,
    /// At rest, in each file's space.
    pub model: DAffine3,
    pub source: DAffine3,
    /// A clip moves it from its place in its parent, so that its place says nothing.
    pub slides: bool,
}

/// What the source's rest pose is known to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rest {
    /// That in which its skin was bound.
    Bound,
    /// As stored, and in none of its clips.
    Stored,
    /// It is also a frame of one of its clips, so it may be any pose.
    Frame,
}

pub(super) struct Fit {
    /// From the source's space to the model's, which may face another way.
    pub turn: DQuat,
    /// The model's length for each of the source's.
    pub scale: f64,
    /// For each link, from the model's bone's space to that of the source's.
    pub axes: Vec<DMat3>,
    /// Whether a bone that slides goes by its change from rest, rather than to the source's place.
    pub slides_from_rest: bool,
}

/// The way from a link's parent to it, at rest.
struct Edge {
    parent: usize,
    child: usize,
    model: DVec3,
    source: DVec3,
}

impl Fit {
    pub(super) fn new(links: &[Link], rest: Rest) -> Self {
        let edges = edges(links);
        let turn = facing(&edges, rest);
        let scale = proportion(links, &edges);
        let is_same_pose = edges.iter().all(|it| (turn * it.source).angle_between(it.model) < SAME);
        let is_same_build = edges.iter().all(|it| {
            (it.model.length() - scale * it.source.length()).abs() < 0.01 * it.model.length()
        });

        let leeway = if rest == Rest::Frame { SAME } else { ALIKE };
        let aligned = links.iter().zip(align(links, &edges, turn, leeway)).map(|(link, swing)| {
            link.source.matrix3.inverse()
                * DMat3::from_quat(turn.inverse() * swing)
                * link.model.matrix3
        });
        let aligned: Vec<_> = aligned.collect();
        // Bones with the same axes take the same rotations, whichever pose either file rests in.
        let is_rolled =
            |edge: &Edge| rotation(aligned[edge.parent]).angle_between(DQuat::IDENTITY) > ROLLED;
        let shares_axes = point_alike(links, &edges)
            && (rest == Rest::Frame || !is_same_pose)
            && !((rest == Rest::Bound || is_same_pose) && edges.iter().any(is_rolled));
        let axes = match shares_axes {
            true if rest == Rest::Frame => {
                let units = links[0].model.x_axis.length() / links[0].source.x_axis.length();
                vec![DMat3::IDENTITY * units; links.len()]
            }
            true => links
                .iter()
                .map(|it| DMat3::from_diagonal(lengths(it.model) / lengths(it.source)))
                .collect(),
            false => aligned,
        };
        let slides_from_rest = rest != Rest::Frame || is_same_pose && !is_same_build;
        Self { turn, scale, axes, slides_from_rest }
    }
}

fn rotation(matrix: DMat3) -> DQuat {
    DAffine3::from_mat3(matrix).to_scale_rotation_translation().1.normalize()
}

fn lengths(frame: DAffine3) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| frame.matrix3.col(axis).length()))
}

/// In the order of their parents, without those that are too short to point anywhere.
fn edges(links: &[Link]) -> Vec<Edge> {
    let edge = |(child, link): (usize, &Link)| {
        let parent = link.parent.filter(|_| !link.slides)?;
        let model = link.model.translation - links[parent].model.translation;
        Some(Edge {
            parent,
            child,
            model,
            source: link.source.translation - links[parent].source.translation,
        })
    };
    let mut edges = Vec::from_iter(links.iter().enumerate().filter_map(edge));
    let longest =
        |of: fn(&Edge) -> DVec3| edges.iter().map(|it| of(it).length()).fold(0.0, f64::max);
    let [model, source] = [longest(|it| it.model), longest(|it| it.source)];
    edges.retain(|it| it.model.length() > 1e-3 * model && it.source.length() > 1e-3 * source);
    edges.sort_by_key(|it| it.parent);
    edges
}

/// The mean angle between the edges in the model and in the source, by length.
fn misfit(edges: &[Edge], of_source: DQuat, of_model: DQuat) -> f64 {
    let angle = |it: &Edge| (of_source * it.source).angle_between(of_model * it.model);
    let total: f64 = edges.iter().map(|it| it.model.length()).sum();
    edges.iter().map(|it| angle(it) * it.model.length() / total).sum()
}

/// The quarter turns that make the source stand and face as the model does, if any plainly do.
fn facing(edges: &[Edge], rest: Rest) -> DQuat {
    let quarters =
        |axis: DVec3| [0.0, 2.0, 1.0, -1.0].map(|it| DQuat::from_axis_angle(axis, it * FRAC_PI_2));
    let (yaws, tilts) = (quarters(DVec3::Y), [quarters(DVec3::X), quarters(DVec3::Z)]);
    let turns = match rest {
        Rest::Bound => {
            tilts.as_flattened().iter().flat_map(|&tilt| yaws.map(|it| it * tilt)).collect()
        }
        Rest::Stored => yaws.to_vec(),
        Rest::Frame => yaws[..2].to_vec(),
    };
    let misfit = |turn| misfit(edges, turn, DQuat::IDENTITY);
    let is_better = |turn, best| misfit(turn) < (0.6 * misfit(best)).min(misfit(best) - SAME * 2.0);
    turns
        .into_iter()
        .fold(DQuat::IDENTITY, |best, turn| if is_better(turn, best) { turn } else { best })
}

/// That of the legs, which keeps feet on the ground. With no legs, that of all the bones.
fn proportion(links: &[Link], edges: &[Edge]) -> f64 {
    let children = |link: usize| links.iter().filter(|it| it.parent == Some(link)).count();
    let height = |link: usize| links[link].model.translation.y;
    let leaves = (0..links.len()).filter(|&link| children(link) == 0);
    let toe = leaves.min_by(|&a, &b| height(a).total_cmp(&height(b)));
    let above = || std::iter::successors(toe, |&link| links[link].parent);
    let leg = Vec::from_iter(above().take_while(|&link| children(link) < 2));
    let hangs =
        toe.zip(above().nth(leg.len())).is_some_and(|(toe, hips)| height(toe) < height(hips));
    let ratio = |is_counted: &dyn Fn(&Edge) -> bool| {
        let counted = || edges.iter().filter(|it| is_counted(it));
        let sum = |of: fn(&Edge) -> DVec3| counted().map(|it| of(it).length()).sum::<f64>();
        Some(sum(|it| it.model) / sum(|it| it.source)).filter(|it| it.is_normal())
    };
    // The way from the hips to the thigh is their width.
    let of_leg = ratio(&|edge| hangs && leg.contains(&edge.parent) && leg.contains(&edge.child));
    of_leg.or_else(|| ratio(&|_| true)).unwrap_or(1.0)
}

/// Whether each bone has its children along the same of its own axes in both skeletons.
fn point_alike(links: &[Link], edges: &[Edge]) -> bool {
    edges.chunk_by(|a, b| a.parent == b.parent).all(|edges| {
        let Link { model, source, .. } = links[edges[0].parent];
        let [source, model] = [source, model].map(|it| rotation(it.matrix3).inverse());
        // Where limbs branch off depends more on the build.
        misfit(edges, source, model) < if edges.len() == 1 { ALIKE } else { ROLLED }
    })
}

/// For each link, the rotation that takes it from the model's rest pose to the source's, as from
/// hanging arms to raised ones. A bone that is within `leeway` only follows its parent.
fn align(links: &[Link], edges: &[Edge], turn: DQuat, leeway: f64) -> Vec<DQuat> {
    let mut swings = Vec::<DQuat>::new();
    for (index, link) in links.iter().enumerate() {
        let own = &edges[edges.partition_point(|it| it.parent < index)
            ..edges.partition_point(|it| it.parent <= index)];
        let inherited = link.parent.map_or(DQuat::IDENTITY, |parent| swings[parent]);
        let before = misfit(own, turn, inherited);
        let fitted = (before > leeway).then(|| best_swing(own, turn, inherited));
        // What no rotation explains is a difference in build.
        swings.push(fitted.filter(|&it| misfit(own, turn, it) < before / 2.0).unwrap_or(inherited));
    }
    swings
}

/// The rotation near `start` that lays the model's edges best along the source's.
fn best_swing(edges: &[Edge], turn: DQuat, start: DQuat) -> DQuat {
    const STEPS: usize = 200;
    let pair =
        |edge: &Edge, swing: DQuat| [swing * edge.model, turn * edge.source].map(DVec3::normalize);
    let [from, to] = pair(&edges[0], start);
    (0..STEPS).fold(DQuat::from_rotation_arc(from, to) * start, |swing, _| {
        let torque: DVec3 =
            edges.iter().map(|it| pair(it, swing)).map(|[from, to]| from.cross(to)).sum();
        (DQuat::from_scaled_axis(torque / edges.len() as f64) * swing).normalize()
    })
}
