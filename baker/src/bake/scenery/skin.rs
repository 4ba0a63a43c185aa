//! What lets the console pose a mesh: its positions and normals by bone, and where each goes.

use std::collections::BTreeMap;

use bytemuck::{Pod, cast_slice};
use glam::{DAffine3, DMat3, DVec3, I16Vec3};
use greybox_pack::animation::Blend;
use greybox_pack::mesh::{Cluster, LitShade, Triple};
use greybox_pack::skeleton::{Follower, Group, Limb, NORMAL_LENGTH, Skin, SkinLevel};

use crate::bake::animation::Rigging;
use crate::bake::fixed;
use crate::bake::geometry::{self, Encoded};
use crate::bake::pack::Sections;

/// A vector in its bone's space, and the byte of `geometry` that it is for.
type Placed = (I16Vec3, usize);

/// The mesh has the rigging's units. With `is_lit`, its normals follow too.
pub fn bake(encoded: &Encoded, rigging: &Rigging, is_lit: bool, sections: &mut Sections) {
    let mesh = sections.meshes[usize::from(encoded.mesh)];
    let units = f64::from(rigging.unit_bits).exp2();
    let to_bone: Vec<_> =
        rigging.bones.iter().map(|bone| into_bone(bone.reference, units)).collect();
    let first_level = sections.skin_levels.len() as u32;
    let mut nodes = encoded.position_bones.iter();
    let mut limbs: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for level in &sections.levels[mesh.levels.range()] {
        let mut followers: BTreeMap<usize, [Vec<Placed>; 2]> = BTreeMap::new();
        for cluster in
            read::<Cluster>(&sections.geometry, level.clusters, level.cluster_count as usize)
        {
            let triples =
                read::<Triple>(&sections.geometry, cluster.data, cluster.counts.triples());
            for (index, &node) in nodes.next().into_iter().flatten().enumerate() {
                let (triple, slot, bone) =
                    (&triples[index / 3], index % 3, rigging.bone_of[node as usize]);
                let point = I16Vec3::new(triple.xy[slot][0], triple.xy[slot][1], triple.z[slot]);
                let point = to_bone[bone].0.transform_point3(point.as_dvec3()).round().as_i16vec3();
                let byte = 4 * cluster.data as usize + index / 3 * size_of::<Triple>() + 4 * slot;
                followers.entry(bone).or_default()[0].push((point, byte + slot));
                limbs.entry(bone).or_default().push(point.as_vec3());
            }
            let first = cluster.first_shade as usize;
            let shades = &encoded.shades[first..][..cluster.counts.shades() * usize::from(is_lit)];
            // A shade that only fills up a three is never shown.
            for (index, shade) in
                shades.iter().enumerate().filter(|it| !shades[..it.0].contains(it.1))
            {
                let bone = rigging.bone_of[shade.bone as usize];
                let normal = (to_bone[bone].1 * shade.normal.as_dvec3()).normalize_or_zero();
                let normal = (normal * f64::from(NORMAL_LENGTH)).round().as_i16vec3();
                let byte = 4 * mesh.lit_shades as usize + (first + index) * size_of::<LitShade>();
                followers.entry(bone).or_default()[1].push((normal, byte));
            }
        }
        let groups = sections.motion.len();
        for (bone, [positions, normals]) in followers {
            write(bone, &positions, &normals, &mut sections.motion);
        }
        let words = (sections.motion.len() - groups) as u32;
        sections.skin_levels.push(SkinLevel { groups: groups as u32, words });
    }
    let first_limb = sections.limbs.len();
    let limb = |(bone, points): (usize, Vec<_>)| Limb {
        bone: bone as u32,
        bounds: geometry::ball(&points),
    };
    sections.limbs.extend(limbs.into_iter().map(limb));
    sections.skins.push(Skin {
        mesh: encoded.mesh.into(),
        levels: mesh.levels,
        first_level,
        limbs: fixed::run_from(first_limb, &sections.limbs),
        blend: Blend::NONE,
    });
}

/// For positions in units, and for normals, which the console turns without the bone's scale.
fn into_bone(reference: DAffine3, units: f64) -> (DAffine3, DMat3) {
    let [x, y, z] =
        [0, 1, 2].map(|axis| reference.matrix3.col(axis).normalize_or(DVec3::AXES[axis]));
    let in_units = DAffine3 { translation: reference.translation * units, ..reference };
    (in_units.inverse(), DMat3::from_cols(x, y, z).inverse())
}

fn read<T: Pod>(geometry: &[u32], offset: u32, count: usize) -> &[T] {
    cast_slice(&geometry[offset as usize..][..count * size_of::<T>() / 4])
}

/// As many groups as it takes for every target to be within 16 bits of its base.
fn write<'a>(
    bone: usize,
    mut positions: &'a [Placed],
    mut normals: &'a [Placed],
    motion: &mut Vec<u32>,
) {
    while !positions.is_empty() || !normals.is_empty() {
        let [(position_base, own_positions), (normal_base, own_normals)] =
            [&mut positions, &mut normals].map(|rest| {
                let base = rest.first().map_or(0, |it| it.1 / 4);
                let count = rest.partition_point(|it| it.1 - 4 * base <= usize::from(u16::MAX));
                let follower = |&(vector, byte): &Placed| Follower {
                    vector: vector.into(),
                    target: (byte - 4 * base) as u16,
                };
                let own = rest.split_off(..count).unwrap_or_default();
                (base as u32, own.iter().map(follower).collect::<Vec<_>>())
            });
        let group = Group {
            bone: bone as u32,
            positions: own_positions.len() as u16,
            normals: own_normals.len() as u16,
            position_base,
            normal_base,
        };
        motion.extend(cast_slice::<_, u32>(&[group]));
        motion.extend(cast_slice::<_, u32>(&[own_positions, own_normals].concat()));
    }
}
