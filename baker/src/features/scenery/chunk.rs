//! Static geometry that is merged: welded into one whole, then divided by room and by place.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_render::limits::GRID_BITS;
use greybox_render::records::mesh::{Instance, LookFlags};

use super::instance::{axes, grid_point};
use super::light::Lights;
use super::look::{Build, Lighting, Looks, longest_edge};
use super::nodes::Leaf;
use super::placed::{Placed, Problem};
use super::room::{RoomSet, Rooms};
use super::vast;
use crate::fixed;
use crate::geometry::{self, Border, Bounds, Finish, Polygon, Tag, Triangle, point_key};

/// The faces of a chunk lie within this many steps of the grid, and this many metres.
const WIDEST_IN_STEPS: f32 = 3.0;
const WIDEST: f32 = 512.0;
/// A chunk with more faces than this is halved, so that each half is culled and simplified by itself,
const MANY_FACES: usize = 400;
/// unless it is no more than this many metres across.
const NARROW: f32 = 6.0;
/// In metres.
const TOUCHING: f32 = 0.01;

/// The faces of all of `merged`, in the world and with no cracks between them. `action` is where
/// things happen, which only a vast mesh needs to know.
pub(crate) fn merge<'a>(
    merged: &[&'a Placed<'a>],
    finishes: &[Finish],
    lights: &Lights,
    action: Option<Bounds>,
    unit_bits: i32,
) -> Result<Vec<(&'a Placed<'a>, Polygon)>, Problem> {
    let (mut triangles, mut uncut) = (Vec::new(), 0);
    for (index, placed) in merged.iter().enumerate() {
        let mut lamps = lights.lamps_reaching(placed.bounds);
        lamps.retain(|_| placed.lighting != Lighting::None);
        let longest = |polygon: &Polygon| longest_edge(&lamps, Bounds::of(polygon.positions()));
        let whole = placed.in_world();
        uncut += whole.len();
        let most = geometry::MOST_TRIANGLES.min(uncut + geometry::MOST_ADDED_TRIANGLES);
        let pieces = match action.filter(|_| vast::is_vast(&whole, finishes)) {
            Some(action) => vast::cut(whole, finishes, action, longest),
            None => geometry::cut(whole, finishes, longest),
        };
        let pieces = pieces
            .filter(|pieces| triangles.len() + pieces.len() <= most)
            .ok_or(Problem::TooFine(placed.object))?;
        // Until the faces are divided up, a tag's owner is an index into `merged`.
        let owner = ObjectId(index as u16);
        triangles
            .extend(pieces.into_iter().map(|it| Triangle { tag: Tag { owner, ..it.tag }, ..it }));
    }
    let welded = geometry::weld(triangles, 0.5 / (1 << unit_bits) as f32);
    let mut polygons =
        geometry::pair(&welded, 0.95, |quad| finishes[quad.tag.finish].fits(&quad.corners));
    vast::snap_tiers(&mut polygons, unit_bits);
    Ok(polygons.into_iter().map(|polygon| (merged[polygon.tag.owner.index()], polygon)).collect())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    rooms: RoomSet,
    lighting: Lighting,
    fog: bool,
    lod: bool,
    /// As [`vast::coarseness`].
    coarseness: i32,
}

/// `kit_pieces` bound the static meshes that are not merged but may meet these faces.
pub(crate) fn bake(
    faces: Vec<(&Placed, Polygon)>,
    kit_pieces: &[Bounds],
    lights: &Lights,
    looks: &mut Looks,
    rooms: &Rooms,
    unit_bits: i32,
) -> Vec<Leaf> {
    let mut nearby = HashMap::new();
    let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (placed, mut polygon) in faces {
        let nearby = nearby.entry(polygon.tag.owner).or_insert_with(|| rooms.near(placed.bounds));
        let rooms =
            placed.room.map_or_else(|| rooms_of(&polygon, rooms, nearby), |room| vec![room]);
        polygon.tag.owner = if placed.can_hide { placed.object } else { ObjectId::NONE };
        kinds
            .entry(Kind {
                rooms,
                lighting: placed.lighting,
                fog: placed.receive_fog,
                lod: placed.lod,
                coarseness: vast::coarseness(&polygon),
            })
            .or_default()
            .push(polygon);
    }
    let mut chunks = Vec::new();
    for (kind, polygons) in &mut kinds {
        let step = (1 << (GRID_BITS - unit_bits + kind.coarseness)) as f32;
        let parts = divide(std::mem::take(polygons), WIDEST.min(WIDEST_IN_STEPS * step));
        chunks.extend(parts.into_iter().map(|polygons| (kind, polygons)));
    }
    // For each point, the one chunk that has it, or none if several do.
    let mut holders = HashMap::new();
    for (index, (_, polygons)) in chunks.iter().enumerate() {
        for point in polygons.iter().flat_map(Polygon::positions) {
            let holder = holders.entry(point_key(point)).or_insert(Some(index));
            *holder = holder.filter(|&it| it == index);
        }
    }
    let leaves = chunks.iter().map(|(kind, polygons)| {
        let points = polygons.iter().flat_map(Polygon::positions);
        let bounds = Bounds::of(points.clone());
        let nearby: Vec<_> = kit_pieces.iter().filter(|it| it.gap(bounds) < TOUCHING).collect();
        let is_shared = |&point: &Vec3| {
            holders[&point_key(point)].is_none()
                || nearby.iter().any(|piece| piece.gap(Bounds::point(point)) < TOUCHING)
        };
        let shared: Vec<_> = points.filter(is_shared).collect();
        chunk(kind, polygons, &shared, rooms, lights, looks, unit_bits)
    });
    leaves.collect()
}

fn divide(polygons: Vec<Polygon>, widest: f32) -> Vec<Vec<Polygon>> {
    let (mut waiting, mut parts) = (vec![polygons], Vec::new());
    while let Some(polygons) = waiting.pop() {
        let middles = Bounds::of(polygons.iter().map(Polygon::middle));
        let (axis, width) = (middles.size().max_position(), middles.size().max_element());
        if width > widest || polygons.len() > MANY_FACES && width > NARROW {
            let (low, high) =
                polygons.into_iter().partition(|it| it.middle()[axis] < middles.center()[axis]);
            waiting.extend([low, high]);
        } else {
            parts.push(polygons);
        }
    }
    parts
}

fn rooms_of(polygon: &Polygon, rooms: &Rooms, nearby: &RoomSet) -> RoomSet {
    let (corners, normal) = (polygon.positions(), polygon.area().normalize_or_zero());
    let mut found = rooms.facing(nearby, &corners, normal);
    if polygon.tag.two_sided {
        found.extend(rooms.facing(nearby, &corners, -normal));
        found.sort();
        found.dedup();
    }
    found
}

/// Other meshes have the points in `shared` too.
fn chunk(
    kind: &Kind,
    polygons: &[Polygon],
    shared: &[Vec3],
    rooms: &Rooms,
    lights: &Lights,
    looks: &mut Looks,
    unit_bits: i32,
) -> Leaf {
    let unit_bits = unit_bits - kind.coarseness;
    let triangles: Vec<_> = polygons.iter().flat_map(Polygon::triangles).collect();
    let bounds = geometry::bounds(&triangles);
    let origin = grid_point(bounds.center(), unit_bits);
    let triangles = geometry::transformed(&triangles, Affine3A::from_translation(-origin));

    let lamps = lights.lamps_reaching(bounds);
    let shading = looks.shading(kind.lighting, lamps, Affine3A::from_translation(origin));
    let shared_points: Vec<_> = shared.iter().map(|point| point - origin).collect();
    // From more than its own length away, little of a room shows through the doorways.
    let lengths = kind.rooms.iter().map(|room| rooms.0[room.index()].bounds.size().max_element());
    let build = Build {
        lighting: kind.lighting,
        lod: kind.lod,
        seen_within: lengths.reduce(f32::max).unwrap_or(f32::INFINITY),
        world_unit_bits: Some(unit_bits),
        border: Border::At(&shared_points),
        ..Build::PLAIN
    };
    let mesh = looks.own_mesh(&triangles, build, &shading);
    let mut look = looks.look(&mesh, &shading, kind.fog);
    look.flags.set(LookFlags::ALIGNED, kind.coarseness == 0);
    let instance = Instance {
        look,
        position: fixed::vector(origin),
        scale: Fixed::ONE,
        axes: axes(Mat3::IDENTITY),
        offset: [0; 3],
        owner: ObjectId::NONE,
        heights: [bounds.min.y, bounds.max.y].map(fixed::number),
    };
    Leaf { instance, center: origin + mesh.center, radius: mesh.radius, rooms: kind.rooms.clone() }
}
