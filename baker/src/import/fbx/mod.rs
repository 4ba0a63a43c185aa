//! FBX, binary and ASCII, through `ufbx`, which also converts units and axes.

mod animation;
mod damage;
mod material;
mod mesh;
mod shape_keys;
mod shapes;
mod visibility;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DVec3};
use ufbx::{AllocatorOpts, Exporter, LoadOpts, Node, Scene};

use self::damage::{damaged, unreadable};
use self::material::Materials;
use super::left_out::LeftOut;
use super::pictures::Pictures;
use super::{MAX_FILE_BYTES, Rig, Skinning, shows_nothing};
use crate::diagnostic::{Diagnostic, Diagnostics, Place};
use crate::document::files;

/// A few bytes of a damaged file can ask for any amount.
const MAX_MEMORY_BYTES: usize = 1 << 30;
const MAX_DEPTH: u32 = 1024;

type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn import(
    path: &Path,
    skinning: Skinning,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Rig> {
    let bytes = files::read_bytes(path, MAX_FILE_BYTES)?;
    let scene = ufbx::load_memory(&bytes, options(skinning)).map_err(unreadable);
    let rig = scene.and_then(|scene| read(&scene, path, skinning, pictures, diagnostics));
    rig.map_err(|error| if error.place == Place::Nowhere { error.in_file(path) } else { error })
}

fn options(skinning: Skinning) -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: bounded_memory(),
        result_allocator: bounded_memory(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: skinning == Skinning::Smooth,
        // Maya writes -1 for a corner that has no UV or colour. A bad position is still refused.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // So that every node is its parent's transform times its own, as in glTF.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        node_depth_limit: MAX_DEPTH,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

pub(super) fn bounded_memory() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_MEMORY_BYTES, ..AllocatorOpts::default() }
}

fn read(
    scene: &Scene,
    path: &Path,
    skinning: Skinning,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Rig> {
    // A text file that is cut short reads as one with nothing but its root.
    if scene.nodes.len() <= 1 {
        return Err(damaged("it holds no objects"));
    }
    if skinning == Skinning::Bones {
        return animation::rig(scene);
    }
    let is_from_blender =
        matches!(scene.metadata.exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
    let hidden = visibility::hidden_nodes(scene, is_from_blender);
    // A scene can ask for a hidden sub-mesh by name.
    let is_read =
        |node: &&Node| skinning == Skinning::Hard || !hidden[node.element.typed_id as usize];
    let mut left_out = LeftOut::default();
    let shapes = shapes::polygons(
        &Vec::from_iter(scene.nodes.iter().map(|it| &**it).filter(is_read)),
        &mut left_out,
    )?;
    if shapes.is_empty() && scene.nodes.iter().any(|it| shapes::has_shape(it)) {
        diagnostics.push(shows_nothing(path, "every mesh is hidden"));
    }
    visibility::note_visibility_keys(scene, &mut left_out);
    damage::report_flaws(scene, path, diagnostics);
    let mut rig = animation::rig(scene)?;
    let reference = if skinning == Skinning::Hard { rig.reference() } else { rig.stored() };
    let mut materials = Materials { path, is_from_blender, pictures, left_out };
    let mut surfaces = BTreeMap::new();
    for (node, mesh) in &shapes {
        let about = |problem: Diagnostic| {
            let message = format!("mesh \"{}\": {}", node.element.name, problem.message);
            Diagnostic { message, ..problem }
        };
        if mesh.num_point_faces + mesh.num_line_faces > 0 {
            let skipped = Diagnostic::warning("points and lines are not drawn").in_file(path);
            diagnostics.push(about(skipped.cure("give them faces")));
        }
        let posed = mesh::Posed::new(node, mesh, &reference, skinning, &mut rig.shape_keys)
            .map_err(about)?;
        let part = (skinning == Skinning::Hard).then_some(node.element.typed_id as usize);
        let is_hole = |face: usize| mesh.face_hole.get(face) == Some(&true);
        let faces = mesh.faces.iter().enumerate();
        for (index, face) in faces.filter(|it| it.1.num_indices >= 3 && !is_hole(it.0)) {
            let slot = mesh.face_material.get(index).copied().unwrap_or(0) as usize;
            let slots = [&node.materials, &mesh.materials];
            let source = slots.iter().find_map(|it| it.as_ref().get(slot)).map(|it| &**it);
            let (faces, mapping) = surfaces
                .entry((part, source.map(|it| it.element.typed_id)))
                .or_insert_with(|| materials.read(source, diagnostics));
            posed.add(index, *face, mapping, faces).map_err(about)?;
        }
    }
    materials.left_out.report(path, diagnostics);
    rig.add_surfaces(surfaces.into_iter().map(|((part, _), (faces, _))| (part, faces)), &hidden);
    rig.model.check_opacity(path, diagnostics);
    Ok(rig)
}

pub(super) fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn matrix(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}
