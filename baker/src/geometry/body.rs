//! Writing one cell's body: its groups of positions, and its batches of faces.

use std::collections::BTreeMap;

use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use greybox_render::limits::CELL_VERTICES;
use greybox_render::records::cell::{Batch, BatchFlags, CellHead, Corners, Group, Shades, Triple};

use super::MeshPlan;
use super::face::{BatchKey, Face, LONG_EDGE};
use super::index::Indexed;
use super::morph::Written;
use crate::fixed;
use crate::import::Vertex;

/// What follows one bone, as the level numbers it.
#[derive(Default)]
struct Members {
    positions: Vec<u32>,
    shades: Vec<u32>,
}

/// Adds the body to `geometry`, and its shades to the mesh's. Gives the positions that shape keys
/// move.
pub(crate) fn write(
    faces: &[&Face],
    level: &Indexed,
    plan: &MeshPlan,
    mesh_shades: &mut Vec<Vertex>,
    geometry: &mut Vec<u32>,
) -> Vec<Written> {
    let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &face in faces {
        batches.entry(face.key).or_default().push(face);
    }
    let by_size = |(key, faces)| by_size(faces, level, plan).into_iter().map(move |it| (key, it));
    let batches: Vec<_> = batches.into_iter().flat_map(by_size).collect();
    append(geometry, &[CellHead::new(mesh_shades.len(), batches.len())]);

    let groups = groups(faces, level);
    let last_bone = groups.keys().last().copied();
    let mut spare = CELL_VERTICES - groups.values().map(|it| it.shades.len()).sum::<usize>();
    let (mut all, mut written) = (Members::default(), Vec::new());
    for (bone, Members { positions, mut shades }) in groups {
        let mut flags = if Some(bone) == last_bone { Group::LAST } else { 0 };
        let threes = in_threes(&shades, &level.shades);
        // Lighting three at once saves about a quarter of the time.
        if plan.lit && threes.len() <= (shades.len() + spare).min(shades.len() * 4 / 3) {
            spare -= threes.len() - shades.len();
            shades = threes;
            flags |= Group::THREES;
        }
        let bone = plan.skin.map(|_| bone as usize);
        append(geometry, &[Group::new(positions.len(), shades.len(), bone, flags)]);
        let points: Vec<_> = positions.iter().map(|&it| level.stored_points[it as usize]).collect();
        let triples = append(geometry, &points.chunks(3).map(triple).collect::<Vec<_>>());
        let moved = positions.iter().enumerate().filter(|it| level.rows[*it.1 as usize] != 0);
        written.extend(moved.map(|(index, &position)| Written { position, triples, index }));
        all.positions.extend(positions);
        all.shades.extend(shades);
    }
    mesh_shades.extend(all.shades.iter().map(|&shade| level.shades[shade as usize]));

    for (key, mut faces) in batches {
        // Among faces at one depth, the GPU then changes its texture seldom.
        faces.sort_by_key(|face| face.texels.map(|it| (it.page, it.palette)));
        append(geometry, &[batch(key, &faces, level, plan)]);
        for face in faces {
            let positions = places(face.positions, &all.positions);
            append(geometry, &[Corners::new(positions, face.flat_bits, face.flags)]);
            append(geometry, face.texels.as_slice());
            append(geometry, &[Shades::new(places(face.shades, &all.shades), face.bias)]);
        }
    }
    written
}

/// Within a few times the length of a batch's longest face, the console tests each of its faces for
/// splitting. So where many small faces lie among long ones, they get a batch of their own.
fn by_size<'a>(faces: Vec<&'a Face>, level: &Indexed, plan: &MeshPlan) -> Vec<Vec<&'a Face>> {
    const LEAST_SMALL: usize = 12;
    const SMALL_SHARE: f32 = 0.3;
    let longest = faces.iter().map(|face| level.span(face)).fold(0.0, f32::max);
    let (small, long): (Vec<_>, Vec<_>) =
        faces.iter().partition(|face| level.span(face) < SMALL_SHARE * longest);
    let is_worth_it = small.len() >= LEAST_SMALL && longest > LONG_EDGE * plan.metre();
    if is_worth_it { vec![small, long] } else { vec![faces] }
}

/// Gives the offset of the first.
pub(crate) fn append<T: Pod>(geometry: &mut Vec<u32>, records: &[T]) -> u32 {
    let offset = geometry.len() as u32;
    geometry.extend(cast_slice::<T, u32>(records));
    offset
}

fn groups(faces: &[&Face], level: &Indexed) -> BTreeMap<u32, Members> {
    let mut groups: BTreeMap<_, Members> = BTreeMap::new();
    for face in faces {
        for (corner, bone) in level.bones_of(face).into_iter().enumerate() {
            let members = groups.entry(bone).or_default();
            members.positions.push(face.positions[corner]);
            members.shades.push(face.shades[corner]);
        }
    }
    for list in groups.values_mut().flat_map(|it| [&mut it.positions, &mut it.shades]) {
        list.sort_unstable();
        list.dedup();
    }
    groups
}

fn batch(key: BatchKey, faces: &[&Face], level: &Indexed, plan: &MeshPlan) -> Batch {
    let mut flags = BatchFlags::empty();
    flags.set(BatchFlags::TEXTURED, faces[0].texels.is_some());
    let is_bent = faces.iter().any(|face| face.is_bent);
    flags.set(BatchFlags::BENT, is_bent);
    flags.set(BatchFlags::LONG, !is_bent && faces.iter().any(|face| face.is_long));
    flags.set(BatchFlags::HIDES, faces.iter().any(|face| face.hides()));
    let length = |ends: [u32; 2]| match plan.skin {
        Some(skin) => skin.longest(level, ends),
        None => level.points[ends[0] as usize].distance(level.points[ends[1] as usize]),
    };
    let edges = faces.iter().flat_map(|face| {
        let [a, b, c, d] = face.positions;
        [[a, b], [a, c], [a, d], [b, c], [b, d], [c, d]]
    });
    Batch {
        flags,
        triangles: faces.iter().map(|face| face.triangles()).sum::<usize>() as u8,
        bytes: (faces.len() * flags.face_bytes()) as u16,
        edge: edges.map(length).fold(0.0, f32::max).ceil() as u16,
        bias: key.bias,
        material: key.material,
        owner: key.owner,
    }
}

fn places(items: [u32; 4], list: &[u32]) -> [usize; 4] {
    items.map(|item| {
        list.iter().position(|&it| it == item).expect("a cell lists its faces' corners")
    })
}

/// The shades in threes of one colour, with repeats to fill up.
fn in_threes(shades: &[u32], corners: &[Vertex]) -> Vec<u32> {
    let mut by_color: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &shade in shades {
        by_color.entry(fixed::color(corners[shade as usize].color).0).or_default().push(shade);
    }
    for alike in by_color.values_mut() {
        alike.resize(alike.len().next_multiple_of(3), alike[0]);
    }
    by_color.into_values().flatten().collect()
}

fn triple(points: &[Vec3]) -> Triple {
    let [a, b, c] = [0, 1, 2].map(|i| points[i.min(points.len() - 1)].as_i16vec3());
    Triple { xy: [[a.x, a.y], [b.x, b.y], [c.x, c.y]], z: [a.z, b.z, c.z, 0] }
}
