//! FBX, binary and ASCII, through `ufbx`, which also converts units and axes.

mod animation;
mod material;
mod mesh;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use glam::{DAffine3, DVec3};
use ufbx::{AllocatorOpts, LoadOpts, Scene};

use super::faces::Faces;
use super::pictures::Pictures;
use super::{MAX_FILE_BYTES, MAX_TRIANGLES, Rig, Skinning, too_many_triangles};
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
    let shown = || scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?)));
    if shown().map(|(_, mesh)| mesh.num_triangles).sum::<usize>() > MAX_TRIANGLES {
        return Err(too_many_triangles());
    }
    let mut rig = animation::rig(scene)?;
    let reference = rig.reference();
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
        if skinning == Skinning::Hard && !mesh.blend_deformers.is_empty() {
            let skipped = Diagnostic::warning("blend shapes are not animated").in_file(path);
            diagnostics.push(about(skipped.cure("move the vertices with bones instead")));
        }
        let posed = mesh::Posed::new(node, mesh, &reference, skinning);
        let part = (skinning == Skinning::Hard).then_some(node.element.typed_id as usize);
        for (index, face) in mesh.faces.iter().enumerate().filter(|it| it.1.num_indices >= 3) {
            let slot = mesh.face_material.get(index).copied().unwrap_or(0) as usize;
            let source = node.materials.as_ref().get(slot).map(|it| &**it);
            let (faces, mapping) = match surfaces
                .entry((part, source.map(|it| it.element.typed_id)))
            {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let (material, mapping) = material::read(source, path, pictures, diagnostics);
                    entry.insert((Faces::new(material), mapping))
                }
            };
            posed.add(index, *face, mapping, faces).map_err(about)?;
        }
    }
    rig.add_surfaces(surfaces.into_iter().map(|((part, _), (faces, _))| (part, faces)));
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
