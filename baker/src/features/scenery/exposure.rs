//! Where a camera can get to around each model, which decides the backs that it needs.

use glam::Vec3;
use greybox_order::{Face, Placement, Probe, Scene};

use super::Bodies;
use super::fields::Billboard;
use crate::features::Components;
use crate::geometry::{Bounds, Exposure, Footing};
use crate::scene::hierarchy::{Entry, Hierarchy};

/// In metres: cameras stay higher than this above a floor.
const GAP: f32 = 1.0;
/// In metres: how much lower than the ground the things that are sunk in it may reach.
const SUNK: f32 = 0.4;

/// `models` are lists of triangles, and each of `uses` is an object and the index of its model.
/// Gives the exposure of each model.
pub(crate) fn of_models(
    models: &[Vec<[Vec3; 3]>],
    uses: &[(&Entry, usize)],
    bodies: &Bodies,
    hierarchy: &Hierarchy,
) -> Vec<Exposure> {
    let eyes = eyes(hierarchy);
    let lowest_eye = eyes.iter().map(|eye| eye.y).fold(f32::MAX, f32::min);
    let own_bounds: Vec<_> =
        models.iter().map(|it| Bounds::of(it.as_flattened().iter().copied())).collect();
    let unseen =
        |_| Exposure { scale: Vec3::ZERO, footing: Footing::Lowest, is_posed: false, eyes: vec![] };
    let mut exposures: Vec<_> = models.iter().map(unseen).collect();
    for (&(entry, model), footing) in
        uses.iter().zip(footings(models, &own_bounds, uses, lowest_eye))
    {
        let exposure = &mut exposures[model];
        exposure.scale = entry.scale().max(exposure.scale);
        exposure.footing = footing.min(exposure.footing);
        exposure.is_posed |= bodies.contains_key(&entry.id);
        exposure.eyes.extend(eyes_within(entry, own_bounds[model], &eyes, hierarchy));
    }
    exposures
}

/// Where cameras and players start.
pub(crate) fn eyes(hierarchy: &Hierarchy) -> Vec<Vec3> {
    let has_eye =
        |it: &Components| it.camera.is_some() || it.is_player() || it.spawn_point.is_some();
    hierarchy
        .entries()
        .iter()
        .filter(|it| has_eye(&it.object.components))
        .map(Entry::position)
        .collect()
}

/// Those of `eyes` that are within the `bounds` of an object's model, in its own space.
pub(crate) fn eyes_within(
    entry: &Entry,
    bounds: Bounds,
    eyes: &[Vec3],
    hierarchy: &Hierarchy,
) -> Vec<Vec3> {
    // A player is inside its own body, and sees that from outside.
    if hierarchy.lineage(hierarchy.get(entry.id)).any(|it| it.object.components.is_player()) {
        return Vec::new();
    }
    let to_model = entry.transform().inverse();
    let places = eyes.iter().map(|&eye| to_model.transform_point3(eye));
    places.filter(|&it| bounds.holds(Bounds::point(it))).collect()
}

/// By use.
fn footings(
    models: &[Vec<[Vec3; 3]>],
    own_bounds: &[Bounds],
    uses: &[(&Entry, usize)],
    lowest_eye: f32,
) -> Vec<Footing> {
    let faces = |model: &Vec<[Vec3; 3]>| model.iter().map(|it| Face::plain(it)).collect();
    let placement =
        |&(entry, mesh): &(&Entry, usize)| Placement { mesh, transform: entry.transform() };
    let scene = Scene {
        meshes: models.iter().map(faces).collect(),
        placements: uses.iter().map(placement).collect(),
        ..Scene::default()
    };
    let probe = Probe::new(&scene);

    let bounds: Vec<_> = uses
        .iter()
        .map(|&(entry, model)| own_bounds[model].transformed(entry.transform()))
        .collect();
    let lowest_top = bounds.iter().map(|it| it.max.y).fold(f32::MAX, f32::min);

    let footing = |(index, &(entry, _)): (usize, &(&Entry, usize))| {
        let Bounds { min, max } = bounds[index];
        if !stays_upright(entry) {
            return Footing::None;
        }
        let mut floors = probe.floors(bounds[index].center());
        floors.retain(|&(other, _)| other != index && stays(uses[other].0));
        let is_over_a_drop = floors.iter().any(|&(_, height)| height < min.y - GAP);
        let rests = floors.iter().any(|(_, height)| (min.y - GAP..=max.y).contains(height));
        let is_buried = floors.iter().any(|&(other, _)| bounds[other].min.y <= min.y + SUNK);
        if lowest_top >= min.y - SUNK && lowest_eye >= min.y && !is_over_a_drop {
            Footing::Lowest
        } else if rests || is_buried && !is_over_a_drop {
            Footing::Floor
        } else {
            Footing::None
        }
    };
    uses.iter().enumerate().map(footing).collect()
}

fn stays(entry: &Entry) -> bool {
    let renderer = entry.object.components.mesh_renderer.as_ref();
    entry.is_static && renderer.is_none_or(|it| it.billboard == Billboard::None)
}

fn stays_upright(entry: &Entry) -> bool {
    stays(entry) && entry.axes().y_axis.y > 0.99
}
