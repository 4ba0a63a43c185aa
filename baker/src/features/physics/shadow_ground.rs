//! What blob shadows need to lie on besides the colliders.

use std::sync::Arc;

use glam::Vec3;
use greybox_physics::records::collider::ColliderFlags as Flags;

use super::mesh::{self, Detail, Instance, Shared};
use super::{Placed, Solid, solid};
use crate::diagnostic::Diagnostics;
use crate::features::scenery::fields::Billboard;
use crate::import::Importer;
use crate::scene::Context;

/// Square metres. A smaller patch is ground only in a scene that has a smaller shadow.
const LEAST_AREA: f32 = 0.15;
/// The least Y of the normal of a collider's face that takes shadows.
const LEAST_UPRIGHT: f32 = 0.5;

/// The static models that have such ground, and its faces. Users count from `first`.
pub(crate) fn find(
    colliders: &[Placed],
    first: usize,
    context: Context,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> (Vec<Instance>, Vec<Shared>) {
    let hierarchy = context.hierarchy;
    let searching = hierarchy.with(|it| &it.blob_shadow).filter(|it| it.1.ground_height.is_none());
    let Some(radius) = searching.map(|it| it.1.radius).reduce(f32::min) else {
        return Default::default();
    };
    let is_floor = |it: &&Placed| it.flags & (Flags::LIVE | Flags::TRIGGER) == Flags::LIVE;
    let mut drawn = Vec::new();
    for (entry, renderer) in hierarchy.with(|it| &it.mesh_renderer) {
        if entry.is_static
            && renderer.billboard == Billboard::None
            && let Some(model) = solid::drawn_model(renderer, importer, diagnostics)
        {
            let (object, name, transform) = (entry.id, renderer.mesh.name(), entry.transform());
            let own = colliders.binary_search_by_key(&object, |it| it.object).ok();
            let own =
                own.map(|index| &colliders[index]).filter(|it| it.flags.contains(Flags::ENABLED));
            let is_same =
                |it: &Instance| Arc::ptr_eq(&it.model, &model) && it.transform == transform;
            if !own.and_then(|it| it.mesh.as_ref()).is_some_and(is_same) {
                drawn.push(Instance { object, model, name, transform, detail: Detail::GROUND });
            }
        }
    }
    if drawn.is_empty() {
        return Default::default();
    }
    let solid = colliders.iter().filter(is_floor).flat_map(|it| floors(&it.solid)).collect();
    let mut meshes =
        mesh::share_ground(&drawn, solid, LEAST_AREA.min(radius * radius), context.cache);
    let mut users = Vec::new();
    for index in meshes.iter_mut().flat_map(Shared::users_mut) {
        users.push(drawn[*index].clone());
        *index = first + users.len() - 1;
    }
    (users, meshes)
}

fn floors(solid: &Solid) -> Vec<[Vec3; 3]> {
    match solid {
        Solid::Mesh(triangles) => {
            let upright = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().y.abs();
            triangles.iter().copied().filter(|it| upright(it) >= LEAST_UPRIGHT).collect()
        }
        Solid::Box { center, axes, half_size } => {
            let half = |axis: usize| axes.col(axis % 3) * half_size[axis % 3];
            let face = |axis: usize| {
                let middle = center + half(axis) * axes.col(axis).y.signum();
                let (u, v) = (half(axis + 1), half(axis + 2));
                [[u + v, u - v, -u - v], [u + v, -u - v, v - u]].map(|it| it.map(|it| middle + it))
            };
            (0..3).filter(|&it| axes.col(it).y.abs() >= LEAST_UPRIGHT).flat_map(face).collect()
        }
        Solid::Capsule { .. } => Vec::new(),
    }
}
