//! Colliders, with the characters and bodies that own some of them.

mod character;
mod contacts;
pub(crate) mod fields;
mod material;
mod mesh;
mod outline;
mod place;
mod rigid_body;
mod shadow_ground;
mod solid;
mod tree;

use bytemuck::Zeroable;
use glam::Mat3;
use greybox_pack::ObjectId;
use greybox_pack::math::Axes;
use greybox_physics::convex::{self, Convex, ConvexKind, Grid};
use greybox_physics::records::PhysicsSections;
use greybox_physics::records::collider::{
    self as records, CONTACT_MARGIN, ColliderFlags as Flags, ColliderId, Mover, PhysicsSettings,
};
use greybox_physics::records::mesh::MeshInstance;
use greybox_physics::records::names::QueryKeys;

pub(crate) use self::outline::outline;
pub(crate) use self::place::Placed;
use self::solid::Primitive;
pub(crate) use self::solid::Solid;
use crate::diagnostic::Diagnostics;
use crate::features::scripting::Survey;
use crate::fit::Ledger;
use crate::fixed;
use crate::geometry::Bounds;
use crate::import::Importer;
use crate::lua::Names;
use crate::scene::Context;
use crate::scene::hierarchy::Hierarchy;
use crate::storage::{Growing, total_bytes};

/// By default, what falls this far below the lowest collider is lost.
const ABYSS: f32 = 30.0;
/// This many static colliders are searched as quickly as a list of those that are near.
const FEW_STATIC: usize = 8;
/// They take 0.6 KiB each. Further characters and bodies search the level in every step.
const MOST_NEIGHBOURHOODS: usize = 16;
/// This many of the downward rays in a tick remember their ground, in 96 bytes each.
const PROBES: usize = 32;
/// What the report calls all of collision but the meshes.
const SHAPES: &str = "box, sphere and capsule colliders";

pub(crate) struct Physics {
    pub sections: PhysicsSections<Growing>,
    pub ram: Ledger,
    /// In the pack's order: the dynamic ones, then the static ones.
    pub colliders: Vec<Placed>,
}

pub(crate) fn bake(
    context: Context,
    survey: &Survey,
    importer: &mut Importer,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> Physics {
    let hierarchy = context.hierarchy;
    let (mut sections, mut ram) = (PhysicsSections::<Growing>::default(), Ledger::default());
    let place = |entry| place::collider(entry, importer, diagnostics);
    let mut placed: Vec<_> = hierarchy.entries().iter().filter_map(place).collect();
    placed.sort_by_key(Placed::is_static);
    if material::is_wanted(survey) {
        sections.query_keys.push(QueryKeys::new(|key| names.intern(key)));
        sections.collider_materials = material::records(&placed, hierarchy, names, diagnostics);
        placed
            .iter_mut()
            .filter_map(|it| it.mesh.as_mut())
            .for_each(mesh::Instance::keep_materials);
    }
    let dynamic = placed.partition_point(|it| !it.is_static());
    let mut bounds: Vec<_> = placed.iter().map(|it| it.solid.bounds()).collect();
    let lowest_collider = bounds.iter().map(|it| it.min.y).reduce(f32::min).unwrap_or_default();
    let (ground, ground_meshes) = shadow_ground::find(
        &placed[dynamic..],
        placed.len() - dynamic,
        context,
        importer,
        diagnostics,
    );
    let mut instances: Vec<_> = placed[dynamic..].iter().map(|it| it.mesh.as_ref()).collect();
    let mut meshes = mesh::share(&instances, context.cache);
    // A box that stands for a mesh may reach a little beyond it.
    for (index, simplified) in meshes.iter().flat_map(mesh::Shared::bounds) {
        bounds[dynamic + index] = bounds[dynamic + index].union(simplified);
    }
    if survey.api_globals.contains(&"Physics")
        && mesh::mark_uncovered(&mut meshes, &bounds[dynamic..])
    {
        sections.probes.resize(PROBES, Zeroable::zeroed());
    }
    bounds.extend(ground_meshes.iter().flat_map(mesh::Shared::bounds).map(|it| it.1));
    instances.extend(ground.iter().map(Some));
    meshes.extend(ground_meshes);
    let Some(all) = bounds.iter().copied().reduce(Bounds::union) else {
        return Physics { sections, ram, colliders: placed };
    };
    let spread = Bounds::of(bounds[..dynamic].iter().map(|it| it.center())).size();
    let grid = Grid::around(fixed::vector(all.min), fixed::vector(all.max), spread.z > spread.x);
    let physics = &context.file.scene.physics;
    sections.physics.push(PhysicsSettings {
        grid,
        gravity: fixed::vector(physics.gravity),
        bottom: fixed::number(physics.kill_height.unwrap_or(lowest_collider - ABYSS)),
        lowest: fixed::number(all.min.y - 0.01),
        has_crowds: mesh::has_crowds(&meshes).into(),
    });
    sections.sweep.resize(
        dynamic.min(physics.sweep_capacity.unwrap_or(u32::MAX) as usize),
        Zeroable::zeroed(),
    );

    sections.mover_lists.resize(2 * dynamic, 0);
    sections.convexes.extend(placed.iter().map(|it| piece(&it.solid)));
    let listeners = contacts::listeners(survey);
    for (index, it) in placed.iter().enumerate() {
        let Placed { object, mut flags, layer, mask, .. } = *it;
        flags.set(Flags::LISTENS, listeners.contains(&object));
        sections.colliders.push(records::Collider {
            bounds: cells(bounds[index], &grid),
            object,
            flags,
            layer,
            mask,
        });
        let Some(Primitive { center, half_size, radius }) = it.primitive else { continue };
        sections.movers.push(Mover {
            center: fixed::vector(center),
            half_size: fixed::vector(half_size),
            radius: fixed::number(radius),
            ..Mover::default()
        });
        let (entry, id) = (hierarchy.get(object), ColliderId(index as u16));
        if flags.contains(Flags::CHARACTER) {
            sections.characters.extend(character::record(entry, id, physics.gravity));
        } else if flags.contains(Flags::BODY) {
            sections.bodies.extend(rigid_body::record(entry, id));
        }
    }
    if sections.colliders.iter().any(|it| it.flags.contains(Flags::LISTENS)) {
        let trail = |it: &Placed| contacts::trail(hierarchy.get(it.object), hierarchy);
        sections.trails.extend(placed[..dynamic].iter().map(trail));
        let bounds = &bounds[..placed.len()];
        let usual = || contacts::capacity(&sections.colliders, bounds, &sections.trails, hierarchy);
        let slots = physics.max_contacts.map_or_else(usual, |most| most as usize);
        sections.touches.resize(slots, Zeroable::zeroed());
    }
    if !meshes.is_empty() || placed.len() - dynamic > FEW_STATIC {
        let movers = sections.characters.len() + sections.bodies.len();
        sections.neighbourhoods.resize(movers.min(MOST_NEIGHBOURHOODS), Zeroable::zeroed());
    }
    let nodes = |first: usize, end: usize| {
        let record = |it: &tree::Node| it.record(cells(it.bounds, &grid), |index| first + index);
        tree::build(&bounds[first..end]).iter().map(record).collect()
    };
    sections.collider_nodes = nodes(dynamic, placed.len());
    sections.ground_nodes = nodes(placed.len(), bounds.len());
    ram.add(SHAPES, total_bytes(sections.bytes()));
    store_meshes(
        &meshes,
        &instances,
        placed.len() - dynamic,
        &grid,
        hierarchy,
        &mut sections,
        &mut ram,
    );
    Physics { sections, ram, colliders: placed }
}

/// The instances after the first `solid` are ground for shadows.
fn store_meshes(
    meshes: &[mesh::Shared],
    instances: &[Option<&mesh::Instance>],
    solid: usize,
    grid: &Grid,
    hierarchy: &Hierarchy,
    sections: &mut PhysicsSections<Growing>,
    ram: &mut Ledger,
) {
    if meshes.is_empty() {
        return;
    }
    sections.collision_instances.extend(instances.iter().map(|it| MeshInstance {
        object: it.map_or(ObjectId::NONE, |it| it.object),
        ..Zeroable::zeroed()
    }));
    let movers = sections.characters.len() + sections.bodies.len();
    let shadows = hierarchy.with(|it| &it.blob_shadow).count();
    sections
        .collision_cache
        .resize(mesh::cache_entries(meshes, movers, shadows), Zeroable::zeroed());
    ram.add_rest("the working memory of mesh collision", total_bytes(sections.bytes()));
    for shared in meshes {
        mesh::store(shared, grid, sections);
        let users: Vec<_> = shared.users().filter_map(|index| instances[index]).collect();
        let (object, model) = (&hierarchy.get(users[0].object).object.name, &users[0].name);
        let others = match users.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let is_solid = shared.users().all(|index| index < solid);
        let purpose = if is_solid { "collision with" } else { "ground for shadows from" };
        let name = format!("{purpose} the mesh {model}, on \"{object}\"{others}");
        ram.add_rest(&name, total_bytes(sections.bytes()));
    }
}

fn axes(matrix: Mat3) -> Axes {
    Axes([0, 1, 2].map(|axis| fixed::direction(matrix.col(axis))))
}

/// With room for the rounding of a piece's axes.
fn cells(bounds: Bounds, grid: &Grid) -> convex::Bounds {
    let slack = CONTACT_MARGIN.to_num::<f32>() / 2.0;
    grid.bounds(fixed::vector(bounds.min - slack), fixed::vector(bounds.max + slack))
}

fn piece(solid: &Solid) -> Convex {
    let cuboid = |center, matrix, half| {
        Convex::new(ConvexKind::BOX, fixed::vector(center), &axes(matrix), fixed::vector(half))
    };
    match *solid {
        Solid::Box { center, axes, half_size } => cuboid(center, axes, half_size),
        Solid::Capsule { center, axes: matrix, stretch, radius } => Convex::capsule(
            fixed::vector(center),
            &axes(matrix),
            fixed::number(stretch),
            fixed::number(radius),
        ),
        Solid::Mesh(_) => {
            cuboid(solid.bounds().center(), Mat3::IDENTITY, solid.bounds().size() / 2.0)
        }
    }
}
