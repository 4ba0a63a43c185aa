//! Which static objects stand on something, so that no camera gets under them.

use glam::Vec3;
use greybox_order::{Face, Placement, Probe, Scene};

use crate::bake::geometry::{Bounds, Footing};
use crate::bake::hierarchy::{Entry, Hierarchy};
use crate::load::Billboard;

/// In metres: cameras stay higher than this above a floor.
const GAP: f32 = 1.0;
/// In metres: how much lower than the ground the things that are sunk in it may reach.
const SUNK: f32 = 0.4;

/// `models` are lists of triangles, and each of `uses` is an object and the index of its model.
/// Gives the footing of each use.
pub fn of_uses(
    models: &[Vec<[Vec3; 3]>],
    uses: &[(&Entry, usize)],
    hierarchy: &Hierarchy,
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

    let own_bounds: Vec<_> =
        models.iter().map(|it| Bounds::of(it.as_flattened().iter().copied())).collect();
    let bounds: Vec<_> = uses
        .iter()
        .map(|&(entry, model)| own_bounds[model].transformed(entry.transform()))
        .collect();
    let eyes = hierarchy.entries().iter().filter(|entry| {
        entry.object.components.camera.is_some() || entry.object.components.is_player()
    });
    let lowest_eye = eyes.map(|entry| entry.position().y).fold(f32::MAX, f32::min);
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
