//! Mesh colliders. A model is simplified and stored once, however many objects have it.

mod cover;
mod crowd;
mod distance;
mod faces;
mod ground;
mod shell;
mod simplify;
mod soup;
mod store;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::cover::mark_uncovered;
use self::faces::{Face, Shape};
pub(crate) use self::ground::share_ground;
use self::soup::Soup;
pub(crate) use self::store::{cache_entries, store};
use super::fields::{Collider, ColliderType};
use super::material;
use crate::Cache;
use crate::geometry::Bounds;
use crate::import::Model;

/// A piece's axes have 14 fractional bits, which over this many metres lose a millimetre.
const LONGEST_EDGE: f32 = 32.0;
/// An object this many times smaller than the largest with its model does not share with it.
const MOST_SHRUNK: f32 = 15.0;

/// In metres: the tolerances that are tried in turn while a model's faces are too crowded.
const LOOSER: [f32; 4] = [0.03, 0.1, 0.15, 0.2];
const LOOSEST: [f32; 2] = [0.1, 0.2];

/// One object's use of a model.
#[derive(Clone)]
pub(crate) struct Instance {
    pub object: ObjectId,
    pub model: Arc<Model>,
    /// What the user calls the model.
    pub name: String,
    pub transform: Affine3A,
    pub detail: Detail,
}

/// How closely the stored faces follow a model.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Detail {
    /// In metres.
    tolerance: f32,
    /// A solid box may stand for the model's surface.
    may_be_box: bool,
    /// The user has not chosen the tolerance.
    may_loosen: bool,
    /// Each face has one of the model's materials.
    has_materials: bool,
}

impl Detail {
    /// For what only shadows meet.
    pub(crate) const GROUND: Self =
        Self { tolerance: 0.05, may_be_box: false, may_loosen: false, has_materials: false };

    pub(crate) fn of(collider: &Collider) -> Self {
        let is_auto = collider.shape() == ColliderType::Auto;
        let usual = if is_auto { 0.1 } else { 0.01 };
        let tolerance = collider.tolerance.unwrap_or(usual);
        Self {
            tolerance,
            may_be_box: is_auto,
            may_loosen: collider.tolerance.is_none(),
            has_materials: false,
        }
    }
}

impl Instance {
    /// The model's own triangles in the world, anticlockwise from the front.
    pub(crate) fn triangles(&self) -> Vec<[Vec3; 3]> {
        triangles(&self.model, self.transform)
    }

    /// Keeps faces of different materials apart.
    pub(crate) fn keep_materials(&mut self) {
        self.detail.has_materials = true;
    }

    fn scale(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.transform.matrix3.col(axis).length()))
    }

    /// To the world from the model as `scale` leaves it.
    fn turn(&self, scale: Vec3) -> Mat3 {
        Mat3::from(self.transform.matrix3) * Mat3::from_diagonal(scale.recip())
    }
}

/// Faces, and the instances that have them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shared {
    /// Around the origin, in metres at the size of the largest instance.
    faces: Vec<Face>,
    /// An index into the instances, and what takes the faces to the world there.
    users: Vec<(usize, Affine3A)>,
}

impl Shared {
    pub(crate) fn users(&self) -> impl Iterator<Item = usize> {
        self.users.iter().map(|it| it.0)
    }

    pub(crate) fn users_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        self.users.iter_mut().map(|it| &mut it.0)
    }

    /// Each user's index, and the bounds of its faces in the world.
    pub(crate) fn bounds(&self) -> impl Iterator<Item = (usize, Bounds)> {
        self.users.iter().filter_map(|&(index, transform)| {
            let placed = self.faces.iter().map(|it| it.map(|it| transform.transform_point3(it)));
            Some((index, placed.map(Face::bounds).reduce(Bounds::union)?))
        })
    }
}

/// The instances that are `None` are not meshes.
pub(crate) fn share(instances: &[Option<&Instance>], cache: &Cache) -> Vec<Shared> {
    groups(instances).par_iter().map(|group| shared(group, cache)).collect()
}

type Group<'i> = Vec<(usize, &'i Instance)>;

fn groups<'i>(instances: &[Option<&'i Instance>]) -> Vec<Group<'i>> {
    let (mut groups, mut numbers) = (Vec::<Group>::new(), HashMap::new());
    for (index, it) in instances.iter().enumerate().filter_map(|it| Some((it.0, (*it.1)?))) {
        let Detail { tolerance, may_be_box, may_loosen, .. } = it.detail;
        let key = (Arc::as_ptr(&it.model), tolerance.to_bits(), may_be_box, may_loosen);
        let number = *numbers.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push((index, it));
    }
    let mut done = Vec::new();
    while let Some(group) = groups.pop() {
        let scale = largest_scale(&group);
        let (mut near, mut rest): (Group, Group) = group.into_iter().partition(|(_, it)| {
            it.turn(scale).inverse().to_cols_array().iter().all(|it| it.abs() <= MOST_SHRUNK)
        });
        if near.is_empty() {
            near.extend(rest.pop());
        }
        done.push(near);
        groups.extend(Some(rest).filter(|rest| !rest.is_empty()));
    }
    done
}

fn largest_scale(group: &[(usize, &Instance)]) -> Vec3 {
    group.iter().fold(Vec3::splat(1e-9), |most, (_, it)| most.max(it.scale()))
}

fn shared(group: &[(usize, &Instance)], cache: &Cache) -> Shared {
    let (mesh, users) = stored(group);
    let turns: Vec<Mat3> = users.iter().map(|it| it.1.matrix3.into()).collect();
    let faces = cache.step("collision mesh", &(mesh, turns, group[0].1.detail), uncrowded_faces);
    Shared { faces, users }
}

/// Whether a cast along some mesh could be near too many faces at once.
pub(crate) fn has_crowds(meshes: &[Shared]) -> bool {
    meshes.iter().any(|it| crowd::centred(&it.faces) > crowd::TOO_MANY)
}

/// For a mesh that is turned in each of some ways. Where it stands makes no difference.
fn uncrowded_faces(&(ref mesh, ref turns, detail): &(Soup, Vec<Mat3>, Detail)) -> Vec<Face> {
    let mut faces = solid_faces(mesh, turns, detail, Edges::Kept);
    if !detail.may_loosen || crowd::centred(&faces) <= crowd::TOO_MANY {
        return faces;
    }
    let looser = |tolerance, edges| solid_faces(mesh, turns, Detail { tolerance, ..detail }, edges);
    for tolerance in LOOSER.into_iter().filter(|&it| it > detail.tolerance) {
        if crowd::centred(&faces) <= crowd::TOO_MANY {
            break;
        }
        let looser = looser(tolerance, Edges::Kept);
        // What is crowded at any tolerance may as well be exact.
        if 4 * crowd::centred(&looser) <= 3 * crowd::centred(&faces) {
            faces = looser;
        }
    }
    // Each point of an edge that stays has a sliver of its own.
    let is_mixed = mesh.materials.iter().any(|&it| it > 0);
    let has_edges = is_mixed || mesh.seams().contains(&true);
    // Borders between materials are given up only in need.
    let most = if is_mixed { crowd::TOO_MANY } else { crowd::TOO_MANY / 3 };
    for tolerance in LOOSEST.into_iter().filter(|_| has_edges) {
        let before = crowd::touching(&faces);
        if before <= most {
            break;
        }
        let looser = looser(tolerance, Edges::Free);
        if 2 * crowd::touching(&looser) <= before {
            faces = looser;
        }
    }
    faces
}

/// Whether a mesh's open edges, and the borders between its materials, stay where it is not ground.
#[derive(Clone, Copy, PartialEq)]
enum Edges {
    Kept,
    Free,
}

/// The group's model as [`Shared`] holds it, and its users.
fn stored(group: &[(usize, &Instance)]) -> (Soup, Vec<(usize, Affine3A)>) {
    let (scale, first) = (largest_scale(group), group[0].1);
    let center = first.model.bounds().map_or(Vec3::ZERO, |[min, max]| min.midpoint(max));
    let to_stored = Affine3A::from_scale(scale) * Affine3A::from_translation(-center);
    let users = group.iter().map(|&(index, it)| {
        let origin = it.transform.transform_point3(center);
        (index, Affine3A::from_mat3_translation(it.turn(scale), origin))
    });
    let (model, has_materials) = (&first.model, first.detail.has_materials);
    let materials =
        model.surfaces.iter().zip(material::of_model(model).1).flat_map(|(surface, index)| {
            std::iter::repeat_n(if has_materials { index } else { 0 }, surface.triangles.len())
        });
    (Soup::mixed(triangles(model, to_stored).into_iter().zip(materials)), users.collect())
}

fn solid_faces(mesh: &Soup, turns: &[Mat3], detail: Detail, edges: Edges) -> Vec<Face> {
    let Detail { tolerance, may_be_box, .. } = detail;
    let faces = |mesh: &Soup| faces::of(mesh, turns, LONGEST_EDGE);
    if tolerance == 0.0 || mesh.triangles.is_empty() {
        return faces(mesh);
    }
    let (flat, ups) = (simplify::flattened(mesh), ups(turns));
    let sole = flat.sole_material(&ups);
    if may_be_box
        && let Some(material) = sole
        && let Some(fitted) = simplify::as_box(&flat, &ups, tolerance)
        && let Some(shape) = Shape::of_box(fitted, turns)
    {
        return vec![Face::new(shape, material)];
    }
    let smooth = simplify::smoothed(&flat, tolerance);
    let ground = smooth.ground(&ups);
    let rough = if edges == Edges::Kept {
        simplify::roughened(&smooth, &ground, smooth.seams(), tolerance)
    } else {
        let (mut plain, main) = (smooth.clone(), smooth.main_material());
        plain.materials.iter_mut().zip(&ground).filter(|it| !*it.1).for_each(|it| *it.0 = main);
        simplify::roughened(&plain, &ground, vec![false; plain.points.len()], tolerance)
    };
    // Rectangles are quicker to test than the triangles that a simpler mesh has in their place.
    let is_worth_it = |simpler: &Vec<Face>, best: &Vec<Face>| {
        !simpler.is_empty() && simpler.len() * 10 <= best.len() * 9
    };
    let shell = sole.and_then(|material| shell::around(&flat, &ups, tolerance, material));
    let shell = shell.map(|it| simplify::flattened(&it));
    [flat, smooth, rough].iter().chain(&shell).map(faces).fold(faces(mesh), |best, simpler| {
        if is_worth_it(&simpler, &best) { simpler } else { best }
    })
}

/// The directions in a mesh that are up in the world.
fn ups(turns: &[Mat3]) -> Vec<Vec3> {
    let mut ups = Vec::<Vec3>::new();
    for up in turns.iter().map(|turn| (turn.inverse() * Vec3::Y).normalize_or(Vec3::Y)) {
        if ups.iter().all(|known| known.dot(up) < 0.99) {
            ups.push(up);
        }
    }
    ups
}

fn triangles(model: &Model, transform: Affine3A) -> Vec<[Vec3; 3]> {
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let triangles = model.surfaces.iter().flat_map(|surface| {
        let place =
            |index: u32| transform.transform_point3(surface.vertices[index as usize].position);
        let wound = move |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        surface.triangles.iter().map(wound).map(move |triangle| triangle.map(place))
    });
    triangles.collect()
}
