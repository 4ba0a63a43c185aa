//! Static objects that keep a mesh of their own, which their copies share.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use glam::{Affine3A, IVec3, Mat3, Vec3};
use greybox_pack::ObjectId;
use greybox_render::limits::GRID_BITS;
use greybox_render::records::mesh::{Instance, LookFlags};

use super::ground::{Ground, is_rim, rim_bias};
use super::light::Lights;
use super::look::{Build, Lighting, Looks, longest_edge};
use super::nodes::Leaf;
use super::order::OrderedPart;
use super::placed::{Placed, Problem};
use super::room::{RoomSet, Rooms};
use crate::fit::Merging;
use crate::fixed;
use crate::geometry::{self, Border, Encoded, LONGEST_EDGE};

/// A mesh of up to this many triangles costs less to draw than to set up, so it is merged.
const FEW_TRIANGLES: usize = 64;
/// Up to this many, setting it up is still a third of its cost. Such props are merged too, the
/// simplest first, while their copies come to no more than [`PROP_COPIES`] triangles.
const PROP_TRIANGLES: usize = 160;
const PROP_COPIES: usize = 8192;
/// More triangles than this, in copies of the simplest meshes, never fit in RAM.
const SIMPLE_COPIES: usize = 49_152;
/// In metres. Anything smaller would lose its shape to the units of merged geometry.
const TINY: f32 = 0.25;
/// A mesh that is used once and is this large is part of the level, and is merged to be welded to it.
const LEVEL_PIECE: f32 = 3.0;
/// Anything larger that lies in several rooms is merged, to be divided among them.
const ROOM_PIECE: f32 = 6.0;
/// A room that only this share of an object's area borders on does not see it: that is the end of
/// a wall or the side of a tile, which the wall between the rooms hides.
const HIDDEN_END: f32 = 0.125;

/// The most triangles that a part may have, to be merged for being simple.
pub(crate) fn most_merged(placed: &[Placed], merging: Merging) -> usize {
    let (mut copies, mut seen) = (BTreeMap::new(), HashSet::new());
    for placed in placed.iter().filter(|it| !it.moves) {
        let triangles = placed.part.triangles.len();
        // The first of each is stored in any case.
        *copies.entry(triangles).or_insert(0) +=
            triangles * usize::from(!seen.insert(placed.part.id));
    }
    // The least number of triangles in a range whose copies are too many.
    let too_many = |range: RangeInclusive<usize>, mut left: usize| {
        let found = copies
            .range(range)
            .find(|&(_, &copied)| left.checked_sub(copied).map(|it| left = it).is_none());
        found.map(|(&triangles, _)| triangles)
    };
    let simple_copies = if merging == Merging::Few { PROP_COPIES } else { SIMPLE_COPIES };
    let beyond = too_many(1..=FEW_TRIANGLES, simple_copies).unwrap_or(match merging {
        Merging::Props => {
            too_many(FEW_TRIANGLES + 1..=PROP_TRIANGLES, PROP_COPIES).unwrap_or(PROP_TRIANGLES + 1)
        }
        _ => FEW_TRIANGLES + 1,
    });
    copies.range(..beyond).next_back().map_or(0, |(&triangles, _)| triangles)
}

/// The rooms of a static part that is not to be merged.
pub(crate) fn rooms_if_alone(
    placed: &Placed,
    uses: usize,
    most_merged: usize,
    rooms: &Rooms,
) -> Option<RoomSet> {
    let size = placed.bounds.size().max_element();
    let strays = placed.bounds.center().distance(placed.position()) > LONGEST_EDGE;
    let is_simple = placed.part.triangles.len() <= most_merged;
    if size > LONGEST_EDGE
        || strays
        || is_simple && size >= TINY
        || uses == 1 && size >= LEVEL_PIECE
    {
        return None;
    }
    let rooms = placed.room.map_or_else(|| rooms_of(placed, rooms), |room| vec![room]);
    (rooms.len() <= 1 || size <= ROOM_PIECE).then_some(rooms)
}

fn rooms_of(placed: &Placed, rooms: &Rooms) -> RoomSet {
    let nearby = rooms.near(placed.bounds);
    if nearby.is_empty() {
        return nearby;
    }
    let (mut total, mut shares) = (0.0, BTreeMap::new());
    for triangle in placed.in_world() {
        let (corners, (normal, area)) =
            (triangle.positions(), triangle.area().normalize_and_length());
        let facing = rooms.facing(&nearby, &corners, normal);
        if facing.is_empty() {
            return facing;
        }
        total += area;
        for room in facing {
            *shares.entry(room).or_insert(0.0) +=
                if rooms.is_deep_in(room, &corners) { f32::INFINITY } else { area };
        }
    }
    shares
        .into_iter()
        .filter(|&(_, share)| share >= HIDDEN_END * total)
        .map(|(room, _)| room)
        .collect()
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    part: usize,
    lighting: Lighting,
    /// A power of two, and the matrix in 4,096ths of it.
    shape: (u32, [IVec3; 3]),
    on_grid: bool,
    bias: i16,
    is_upright_ground: bool,
    lod: bool,
    varies: bool,
    longest_edge: u32,
}

pub(crate) struct Instancer {
    unit_bits: i32,
    meshes: HashMap<MeshKey, Encoded>,
}

impl Instancer {
    pub(crate) fn new(unit_bits: i32) -> Self {
        Self { unit_bits, meshes: HashMap::new() }
    }

    pub(crate) fn bake(
        &mut self,
        placed: &Placed,
        ordered: &OrderedPart,
        rooms: RoomSet,
        lights: &Lights,
        looks: &mut Looks,
        ground: &Ground,
    ) -> Result<Leaf, Problem> {
        let (rotation, shape) = rotation_and_shape(placed.transform.matrix3.into());
        // The pieces of a kit are placed in the world's units, so that they meet exactly.
        let on_grid = is_kit_piece(placed);
        let magnitude = shape.x_axis.x.log2().round().exp2();
        let scale = if on_grid { 1.0 } else { shape.x_axis.x / magnitude };
        let (rotation, shape) = (if on_grid { squared(rotation) } else { rotation }, shape / scale);

        let to_world = Affine3A::from_mat3_translation(rotation * scale, placed.position());
        let lamps = lights.lamps_reaching(placed.bounds);
        let longest = longest_edge(&lamps, placed.bounds).log2().ceil().exp2();
        let shading = looks.shading(placed.lighting, lamps, to_world);
        let ground_bias = ground.bias_of_whole(placed);
        let is_upright_ground = ground_bias != 0 && rotation.y_axis.y > 0.99;
        let key = MeshKey {
            part: ordered.id,
            lighting: placed.lighting,
            shape: (
                magnitude.to_bits(),
                [0, 1, 2].map(|axis| (shape.col(axis) / magnitude * 4096.0).round().as_ivec3()),
            ),
            on_grid,
            bias: placed.bias + ground_bias,
            is_upright_ground,
            lod: placed.lod,
            varies: shading.varies(),
            longest_edge: if shading.varies() { longest } else { LONGEST_EDGE }.to_bits(),
        };
        let (bias, longest) = (key.bias, f32::from_bits(key.longest_edge));
        let mesh = match self.meshes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let triangles =
                    geometry::transformed(&ordered.triangles, Affine3A::from_mat3(shape));
                let world_unit_bits = on_grid.then_some(self.unit_bits);
                let build = Build {
                    lighting: placed.lighting,
                    lod: placed.lod,
                    world_unit_bits,
                    border: if on_grid { Border::Open } else { Border::None },
                    ..Build::PLAIN
                };
                let mut triangles = looks
                    .prepare(triangles, build, bias, longest)
                    .ok_or(Problem::TooFine(placed.object))?;
                let bounds = geometry::bounds(&triangles);
                for triangle in triangles.iter_mut().filter(|_| is_upright_ground) {
                    if is_rim(&triangle.positions(), triangle.area(), bounds) {
                        triangle.tag.bias = rim_bias(bias);
                    }
                }
                new.insert(looks.shared_mesh(&triangles, build, shading.varies()))
            }
        };

        let origin =
            if on_grid { grid_point(placed.position(), self.unit_bits) } else { placed.position() };
        let offset = rotation.transpose()
            * ((placed.position() - origin) * (1 << self.unit_bits) as f32 + 0.5).floor();
        let mut look = looks.look(mesh, &shading, placed.receive_fog);
        look.flags.set(LookFlags::ALIGNED, on_grid && rotation == Mat3::IDENTITY);
        let instance = Instance {
            look,
            position: fixed::vector(origin),
            scale: fixed::number(scale),
            axes: axes(rotation),
            offset: offset.as_i16vec3().into(),
            owner: if placed.can_hide { placed.object } else { ObjectId::NONE },
            heights: [placed.bounds.min.y, placed.bounds.max.y].map(fixed::number),
        };
        let center = to_world.transform_point3(mesh.center);
        Ok(Leaf { instance, center, radius: mesh.radius * scale, rooms })
    }
}

/// Whether it is large and square to the world's axes.
pub(crate) fn is_kit_piece(placed: &Placed) -> bool {
    let (rotation, _) = rotation_and_shape(placed.transform.matrix3.into());
    rotation.abs_diff_eq(squared(rotation), 1e-4) && placed.bounds.size().max_element() >= 1.0
}

fn squared(rotation: Mat3) -> Mat3 {
    Mat3::from_cols_array(&rotation.to_cols_array().map(f32::round))
}

pub(crate) fn axes(rotation: Mat3) -> [[i16; 4]; 3] {
    [0, 1, 2].map(|axis| (rotation.col(axis) * 4096.0).round().extend(0.0).as_i16vec4().into())
}

/// The point of the static geometry's grid that is nearest to `point`.
pub(crate) fn grid_point(point: Vec3, unit_bits: i32) -> Vec3 {
    let step = (1 << (GRID_BITS - unit_bits)) as f32;
    (point / step).round() * step
}

/// A rotation, and the scale, shear and mirroring that come before it.
fn rotation_and_shape(matrix: Mat3) -> (Mat3, Mat3) {
    let x = matrix.x_axis.normalize();
    let y = matrix.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    let rotation = Mat3::from_cols(x, y, x.cross(y));
    (rotation, rotation.transpose() * matrix)
}
