//! Meshes that follow an object.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Vec3};
use greybox_pack::limits::MESH_RADIUS;
use greybox_pack::mesh::{LookFlags, Renderer};
use greybox_pack::room::Residence;

use super::fields::Billboard;
use super::look::{Build, Lighting, Looks};
use super::{Placed, order, vast};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::animation::Rigging;
use crate::fixed;
use crate::geometry::{self, CROSS_FADE_SLACK, LONGEST_EDGE, Skin};

/// Skeletons are drawn together until they have this many bones.
const WAITING_BONES: usize = 128;

pub fn bake(moving: &[&Placed], looks: &mut Looks, diagnostics: &mut Diagnostics) {
    let mut meshes = HashMap::new();
    for (index, placed) in moving.iter().enumerate() {
        let Placed { entry, renderer, part, body, .. } = placed;
        let rigging = body.map(|body| &*body.rigging);
        let (scale, unscale) = baked_scale(match rigging {
            Some(rigging) => Vec3::splat(even_scale(entry.scale(), rigging)),
            None => entry.scale(),
        });
        let lighting = part.lighting();
        // Baked light stays as it fell when the scene began. Live light comes from the console.
        let lamps = if lighting == Lighting::Baked {
            looks.lights.lamps_reaching(placed.bounds)
        } else {
            Vec::new()
        };
        let shading =
            looks.shading(lighting, lamps, entry.transform() * Affine3A::from_scale(scale.recip()));

        let key = (
            part.id,
            unscale.to_bits(),
            placed.bias(),
            renderer.lod,
            shading.varies(),
            body.map(|body| body.skeleton),
        );
        let (mesh, extent) = match meshes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let triangles = geometry::transformed(&part.triangles, Affine3A::from_scale(scale));
                let skin =
                    rigging.map(|it| (Skin::new(it), it.unit_bits - scale.x.log2().round() as i32));
                let build =
                    Build { lighting, lod: renderer.lod, skin: skin.as_ref(), ..Build::PLAIN };
                let (extent, reach, longest) = match rigging.map(|it| it.reach as f32) {
                    // A cut across a joint would leave a corner that belongs to neither bone.
                    Some(reach) => (reach * scale.x, reach * CROSS_FADE_SLACK, f32::INFINITY),
                    None => {
                        let extent = geometry::extent(&triangles);
                        let is_vast = vast::is_vast(&triangles, looks.encoder.finishes);
                        let longest = LONGEST_EDGE.max(if is_vast { extent / 2.0 } else { 0.0 });
                        (extent, geometry::extent(&part.triangles), longest)
                    }
                };
                let prepared = check_size(placed, extent * (entry.scale() / scale).max_element())
                    .and_then(|()| {
                        looks
                            .prepare(triangles, build, placed.bias(), longest)
                            .ok_or_else(|| placed.too_fine())
                    });
                let Some(triangles) = diagnostics.take(prepared) else { continue };
                let triangles = match rigging {
                    Some(_) => triangles,
                    None => order::moving(&triangles, looks.encoder.finishes),
                };
                let mesh = looks.shared_mesh(&triangles, build, shading.varies());
                new.insert((mesh, reach))
            }
        };
        let mut look = looks.look(mesh, &shading, renderer.receive_fog);
        look.flags.set(LookFlags::UPRIGHT, renderer.billboard == Billboard::Upright);
        look.flags.set(LookFlags::FACING, renderer.billboard == Billboard::Facing);
        look.flags.set(LookFlags::SKINNED, body.is_some());
        looks.encoder.sections.renderers.push(Renderer {
            look,
            object: entry.id,
            is_last: moving.get(index + 1).is_none_or(|next| next.entry.id != entry.id).into(),
            unscale,
            radius: fixed::number(*extent),
            residence: placed.room.map_or(Residence::UNKNOWN, Residence::always),
        });
    }
    let bones = || moving.iter().filter_map(|it| Some(it.body?.rigging.bones.len()));
    let waiting = bones().sum::<usize>().min(bones().fold(WAITING_BONES, usize::max));
    looks.encoder.sections.bone_matrices = vec![bytemuck::Zeroable::zeroed(); waiting];
}

/// The scale to bake into a mesh, and its reciprocal. An uneven scale goes in whole, because it
/// bends normals. Of an even one, only a power of two does, so that most objects share a mesh.
fn baked_scale(scale: Vec3) -> (Vec3, greybox_pack::math::Vec3) {
    let is_even = scale.max_element() < scale.min_element() * 1.01;
    let baked = if is_even { Vec3::splat(scale.x.log2().round().exp2()) } else { scale };
    let unscale = fixed::vector(baked.recip());
    (Vec3::from(unscale.to_bits().map(|bits| 65_536.0 / bits as f32)), unscale)
}

/// A power of two, so that a skinned mesh can have its skeleton's units, and those at most 16 bits.
fn even_scale(scale: Vec3, rigging: &Rigging) -> f32 {
    scale.max_element().log2().round().max((rigging.unit_bits - 16) as f32).exp2()
}

fn check_size(placed: &Placed, extent: f32) -> Result<(), Diagnostic> {
    if extent <= MESH_RADIUS as f32 {
        return Ok(());
    }
    let name = &placed.entry.object.name;
    Err(Diagnostic::error(format!(
        "the mesh of \"{name}\" is out of range: it reaches {extent:.0} m from its origin"
    ))
    .at(&placed.renderer.span)
    .cure(format!("a mesh that moves may reach {MESH_RADIUS} m; scale it down, or make it static")))
}
