//! What scripts hear that colliders are made of.

use std::collections::HashMap;
use std::sync::Arc;

use greybox_physics::records::mesh::FaceFlags;
use greybox_physics::records::names::Material;

use super::Placed;
use super::fields::Collider;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::scripting::Survey;
use crate::import::{Model, Surface};
use crate::lua::Names;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// As the importers name the material of faces that have none.
const UNNAMED: &str = "default";

/// Whether a script can ask for a material. If none can, the faces of different ones are joined.
pub(super) fn is_wanted(survey: &Survey) -> bool {
    ["Physics", "CharacterController"].iter().any(|table| survey.api_globals.contains(table))
}

/// The name for all of a collider, if the scene gives one.
pub(super) fn given(collider: &Collider, entry: &Entry) -> Option<String> {
    let renderer = entry.object.components.mesh_renderer.as_ref();
    let drawn = || renderer?.material.as_ref()?.name().map(String::from);
    collider.material.clone().or_else(drawn)
}

/// The different names of a model's materials, and each surface's index among them.
pub(super) fn of_model(model: &Model) -> (Vec<&str>, Vec<u16>) {
    let (mut names, mut numbers) = (Vec::new(), HashMap::new());
    let mut indices = Vec::new();
    for surface in &model.surfaces {
        indices.push(*numbers.entry(&surface.material.name).or_insert_with(|| {
            names.push(surface.material.name.as_str());
            (names.len() - 1).min(FaceFlags::MATERIALS - 1) as u16
        }));
    }
    (names, indices)
}

/// The one that covers the most of a model.
fn main_of(model: &Model) -> &str {
    let area = |surface: &Surface| -> f32 {
        let corner = |index: u32| surface.vertices[index as usize].position;
        let sides = surface.triangles.iter().map(|it| it.map(corner));
        sides.map(|[a, b, c]| (b - a).cross(c - a).length()).sum()
    };
    let (names, indices) = of_model(model);
    let mut areas = vec![0.0; names.len()];
    for (surface, index) in model.surfaces.iter().zip(indices) {
        areas[usize::from(index)] += area(surface);
    }
    names.into_iter().zip(areas).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(UNNAMED, |it| it.0)
}

/// One for each collider, and then those of the models whose faces have their own.
pub(super) fn records(
    colliders: &[Placed],
    hierarchy: &Hierarchy,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> Vec<Material> {
    let (mut own, mut of_models) = (Vec::new(), Vec::new());
    let (mut mains, mut starts) = (HashMap::new(), HashMap::new());
    for it in colliders {
        let (None, Some(model)) = (&it.material, &it.model) else {
            let name = names.intern(it.material.as_deref().unwrap_or(UNNAMED));
            own.push(Material { name, of_faces: 0 });
            continue;
        };
        let key = Arc::as_ptr(model);
        let name = *mains.entry(key).or_insert_with(|| names.intern(main_of(model)));
        let add_faces = || {
            let (start, (all, _)) = (colliders.len() + of_models.len(), of_model(model));
            if all.len() > FaceFlags::MATERIALS || start + all.len() > usize::from(u16::MAX) {
                let object = hierarchy.get(it.object).object;
                let problem = format!("the collider of \"{}\" has too many materials", object.name);
                let cure = format!(
                    "give the collider one \"material\", or its model at most {}",
                    FaceFlags::MATERIALS
                );
                diagnostics.push(Diagnostic::error(problem).cure(cure).at(&object.span));
            }
            of_models.extend(all.iter().map(|it| Material { name: names.intern(it), of_faces: 0 }));
            start as u16
        };
        let is_mixed = it.mesh.is_some() && model.surfaces.len() > 1;
        let of_faces = if is_mixed { *starts.entry(key).or_insert_with(add_faces) } else { 0 };
        own.push(Material { name, of_faces });
    }
    [own, of_models].concat()
}
