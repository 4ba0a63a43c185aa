//! FBX, binary and ASCII, through `ufbx`, which also converts units and axes.

mod animation;
mod material;
mod mesh;
mod nurbs;
mod shape_keys;
mod visibility;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DVec3};
use ufbx::{AllocatorOpts, ElementType, Exporter, LoadOpts, Scene};

use self::material::Materials;
use super::left_out::LeftOut;
use super::pictures::Pictures;
use super::{MAX_FILE_BYTES, MAX_TRIANGLES, Rig, Skinning, shows_nothing, too_many_triangles};
use crate::diagnostic::{Diagnostic, Diagnostics, Place};
use crate::document::files;

/// A few bytes of a damaged file can ask for any amount.
const MAX_MEMORY_BYTES: usize = 1 << 30;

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
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // So that every node is its parent's transform times its own, as in glTF.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        node_depth_limit: 1024,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

pub(super) fn bounded_memory() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_MEMORY_BYTES, ..AllocatorOpts::default() }
}

fn damaged(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("not valid FBX: {what}")).cure("export the model again")
}

fn unreadable(error: ufbx::Error) -> Diagnostic {
    damaged(error.description.to_lowercase())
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
    let (hidden, nurbs) = (visibility::hidden_nodes(scene, is_from_blender), nurbs::meshes(scene)?);
    let meshes = || {
        let polygons = scene.nodes.iter().filter_map(|node| Some((&**node, node.mesh.as_deref()?)));
        polygons.chain(nurbs.iter().map(|(node, mesh)| (*node, &**mesh)))
    };
    // A scene can ask for a hidden sub-mesh by name.
    let shown = || {
        meshes().filter(|it| skinning == Skinning::Hard || !hidden[it.0.element.typed_id as usize])
    };
    if meshes().next().is_some() && shown().next().is_none() {
        diagnostics.push(shows_nothing(path, "every mesh is hidden"));
    }
    if shown().map(|(_, mesh)| mesh.num_triangles).sum::<usize>() > MAX_TRIANGLES {
        return Err(too_many_triangles());
    }
    let mut rig = animation::rig(scene)?;
    let reference = if skinning == Skinning::Hard { rig.reference() } else { rig.stored() };
    let left_out = left_out(scene, &hidden);
    let mut materials = Materials { path, is_from_blender, pictures, left_out };
    let mut surfaces = BTreeMap::new();
    for (node, mesh) in shown() {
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

/// The shapes that no mesh stands for.
fn left_out(scene: &Scene, hidden: &[bool]) -> LeftOut {
    let mut left_out = LeftOut::default();
    for node in scene.nodes.iter().filter(|it| !hidden[it.element.typed_id as usize]) {
        let kind = match node.attrib_type {
            ElementType::LineCurve | ElementType::NurbsCurve => "the curve",
            ElementType::NurbsTrimSurface => "the trimmed surface",
            ElementType::ProceduralGeometry => "the procedural shape",
            _ if node.mesh.as_ref().is_some_and(|it| !it.cache_deformers.is_empty()) => {
                "the vertex cache"
            }
            _ => continue,
        };
        left_out.add(kind, &node.element.name);
    }
    left_out
}

pub(super) fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn matrix(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}
