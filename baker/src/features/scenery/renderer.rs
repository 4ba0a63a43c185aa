//! Meshes that follow an object.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Vec3};
use greybox_pack::ObjectId;
use greybox_render::limits::MESH_RADIUS;
use greybox_render::records::mesh::{LookFlags, Renderer};
use greybox_render::records::room::{Residence, RoomId};
use serde::{Deserialize, Serialize};

use super::fields::Billboard;
use super::light::{Lamp, Lights};
use super::look::{Build, Lighting, Looks, Made, Style};
use super::placed::{Placed, Problem, by_index};
use super::source::Part;
use super::{Bodies, order, vast};
use crate::cache::{Hashed, pod};
use crate::geometry::{self, Armature, CROSS_FADE_SLACK, LONGEST_EDGE, MorphTable, Skin};
use crate::{Cache, fixed};

/// Skeletons are drawn together until they have this many bones.
const WAITING_BONES: usize = 128;

/// A part that moves. It has no place in the world unless light is baked into it, so that moving it
/// in the scene's file leaves its input as it was.
#[derive(Serialize)]
pub(crate) struct Moving<'a> {
    #[serde(with = "pod")]
    object: ObjectId,
    part: &'a Hashed<&'a Part>,
    scale: Vec3,
    /// Where it is as the scene starts, and the lamps that reach it there.
    baked_light: Option<(Affine3A, Vec<Lamp>)>,
    /// If its object's animator poses it: the index of the skeleton, and its bones.
    skeleton: Option<(usize, &'a Hashed<Armature>)>,
    morphs: Option<&'a Hashed<MorphTable>>,
    #[serde(serialize_with = "by_index")]
    room: Option<RoomId>,
    bias: i16,
    lod: bool,
    receive_fog: bool,
    billboard: Billboard,
}

impl<'a> Moving<'a> {
    pub(crate) fn new(placed: &Placed<'a>, bodies: &'a Bodies, lights: &Lights) -> Self {
        let Placed { object, part, scale, room, bias, lod, receive_fog, billboard, .. } = *placed;
        // Baked light stays as it fell when the scene began. Live light comes from the console.
        let is_baked = part.lighting() == Lighting::Baked;
        let baked_light =
            is_baked.then(|| (placed.transform, lights.lamps_reaching(placed.bounds)));
        let skeleton = bodies.get(&object).map(|body| (body.skeleton, &*body.armature));
        let morphs = bodies.get(&object).map(|body| &*body.morphs);
        Self {
            object,
            part,
            scale,
            baked_light,
            skeleton,
            morphs,
            room,
            bias,
            lod,
            receive_fog,
            billboard,
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Input<'a> {
    pub moving: Vec<Moving<'a>>,
    pub style: Style<'a>,
    /// What the static geometry has made, which these meshes follow.
    pub earlier: Made,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Renderers {
    #[serde(with = "pod::list")]
    pub records: Vec<Renderer>,
    pub made: Made,
    pub problems: Vec<Problem>,
}

/// How many bones can wait to be drawn together.
pub(crate) fn waiting_bones(moving: &[Moving]) -> usize {
    bone_counts(moving).sum::<usize>().min(most_bones(moving).max(WAITING_BONES))
}

/// Of the largest skeleton that is drawn.
pub(crate) fn most_bones(moving: &[Moving]) -> usize {
    bone_counts(moving).max().unwrap_or(0)
}

fn bone_counts(moving: &[Moving]) -> impl Iterator<Item = usize> {
    moving.iter().filter_map(|it| Some(it.skeleton?.1.bones.len()))
}

pub(crate) fn bake(Input { moving, style, earlier }: &Input, cache: &Cache) -> Renderers {
    let mut looks = Looks::new(*style, earlier.clone(), cache);
    let (mut records, mut problems, mut meshes) = (Vec::new(), Vec::new(), HashMap::new());
    for (index, placed) in moving.iter().enumerate() {
        let Moving { object, part, skeleton, .. } = *placed;
        let armature = skeleton.map(|(_, armature)| armature);
        let (scale, unscale) = baked_scale(match armature {
            Some(armature) => Vec3::splat(even_scale(placed.scale, armature)),
            None => placed.scale,
        });
        let lighting = part.lighting();
        let (to_world, lamps) = placed.baked_light.clone().unwrap_or_default();
        let shading =
            looks.shading(lighting, lamps, to_world * Affine3A::from_scale(scale.recip()));

        let key = (
            part.id,
            unscale.to_bits(),
            placed.bias,
            placed.lod,
            shading.varies(),
            skeleton.map(|(index, _)| index),
        );
        let (mesh, extent) = match meshes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let triangles = geometry::transformed(&part.triangles, Affine3A::from_scale(scale));
                let skin_with = |morphs| {
                    let bits = armature?.unit_bits - scale.x.log2().round() as i32;
                    Some((Skin::new(armature?, morphs), bits))
                };
                let skin = placed.morphs.and_then(skin_with);
                let morphed = placed
                    .morphs
                    .filter(|it| !it.targets.is_empty())
                    .map(|it| (it, triangles.clone()));
                let build =
                    Build { lighting, lod: placed.lod, skin: skin.as_ref(), ..Build::PLAIN };
                let (extent, reach, longest) = match armature.map(|it| it.reach as f32) {
                    // A cut across a joint would leave a corner that belongs to neither bone.
                    Some(reach) => (reach * scale.x, reach * CROSS_FADE_SLACK, f32::INFINITY),
                    None => {
                        let extent = geometry::extent(&triangles);
                        let is_vast = vast::is_vast(&triangles, looks.encoder.finishes);
                        let longest = LONGEST_EDGE.max(if is_vast { extent / 2.0 } else { 0.0 });
                        (extent, geometry::extent(&part.triangles), longest)
                    }
                };
                let extent = extent * (placed.scale / scale).max_element();
                let fits = extent <= MESH_RADIUS as f32;
                if !fits {
                    problems.push(Problem::TooLarge(object, extent));
                    continue;
                }
                let Some(triangles) = looks.prepare(triangles, build, placed.bias, longest) else {
                    problems.push(Problem::TooFine(object));
                    continue;
                };
                let mut triangles = match armature {
                    Some(_) => triangles,
                    None => order::moving(&triangles, looks.encoder.finishes, cache),
                };
                let cut = morphed.filter(|(_, wholes)| triangles.len() > wholes.len());
                let morphs =
                    cut.map(|(it, wholes)| Hashed::new(it.with_cuts(&wholes, &mut triangles)));
                let cut_skin = morphs.as_ref().and_then(skin_with);
                let build = Build { skin: cut_skin.as_ref().or(build.skin), ..build };
                let mesh = looks.shared_mesh(&triangles, build, shading.varies());
                new.insert((mesh, reach))
            }
        };
        let mut look = looks.look(mesh, &shading, placed.receive_fog);
        look.flags.set(LookFlags::UPRIGHT, placed.billboard == Billboard::Upright);
        look.flags.set(LookFlags::FACING, placed.billboard == Billboard::Facing);
        look.flags.set(LookFlags::SKINNED, skeleton.is_some());
        look.flags.set(LookFlags::MORPHED, mesh.is_morphed);
        records.push(Renderer {
            look,
            object,
            is_last: moving.get(index + 1).is_none_or(|next| next.object != object).into(),
            unscale,
            radius: fixed::number(*extent),
            residence: placed.room.map_or(Residence::UNKNOWN, Residence::always),
        });
    }
    Renderers { records, made: looks.into_made(), problems }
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
fn even_scale(scale: Vec3, armature: &Armature) -> f32 {
    scale.max_element().log2().round().max((armature.unit_bits - 16) as f32).exp2()
}
