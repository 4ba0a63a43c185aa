//! Colliders, with the characters and bodies that own some of them.

mod character;
pub(crate) mod fields;
mod mesh;
mod rigid_body;
mod shadow_ground;
mod solid;
mod tree;

use std::collections::HashSet;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::api::Callback;
use greybox_pack::collider::{
    self as records, CONTACT_MARGIN, ColliderFlags as Flags, ColliderId, Mover, PhysicsSettings,
};
use greybox_pack::collision_mesh::MeshInstance;
use greybox_pack::convex::{self, Convex, ConvexKind, Grid};
use greybox_pack::math::Axes;
use greybox_pack::object::ObjectId;

use self::fields::{Collider, ColliderType};
use self::solid::Primitive;
pub use self::solid::Solid;
use self::{character, rigid_body};
use crate::diagnostic::{Diagnostic, Span};
use crate::fixed;
use crate::geometry::Bounds;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// By default, what falls this far below the lowest collider is lost.
const ABYSS: f32 = 30.0;
/// What the report calls all of collision but the meshes.
pub const SHAPES: &str = "box, sphere and capsule colliders";

/// A collider as the scene starts, before packing.
pub struct Placed {
    pub object: ObjectId,
    pub solid: Solid,
    pub flags: Flags,
    /// One bit, and the layers that it meets.
    pub layer: u16,
    pub mask: u16,
    /// In its object's space, if it is dynamic.
    primitive: Option<Primitive>,
    mesh: Option<mesh::Instance>,
}

impl Placed {
    pub fn is_static(&self) -> bool {
        self.primitive.is_none()
    }
}

/// Returns the colliders in the pack's order: the dynamic ones, then the static ones.
pub fn bake(bake: &mut Bake) -> Vec<Placed> {
    let hierarchy = bake.hierarchy;
    let mut placed: Vec<_> =
        hierarchy.entries().iter().filter_map(|entry| place(entry, bake)).collect();
    placed.sort_by_key(Placed::is_static);
    let dynamic = placed.partition_point(|it| !it.is_static());
    let mut bounds: Vec<_> = placed.iter().map(|it| it.solid.bounds()).collect();
    let lowest_collider = bounds.iter().map(|it| it.min.y).reduce(f32::min).unwrap_or_default();
    let (ground, ground_meshes) =
        shadow_ground::find(&placed[dynamic..], placed.len() - dynamic, bake);
    let mut instances: Vec<_> = placed[dynamic..].iter().map(|it| it.mesh.as_ref()).collect();
    let mut meshes = mesh::share(&instances);
    // A box that stands for a mesh may reach a little beyond it.
    for (index, simplified) in meshes.iter().flat_map(mesh::Shared::bounds) {
        bounds[dynamic + index] = bounds[dynamic + index].union(simplified);
    }
    bounds.extend(ground_meshes.iter().flat_map(mesh::Shared::bounds).map(|it| it.1));
    instances.extend(ground.iter().map(Some));
    meshes.extend(ground_meshes);
    let Some(all) = bounds.iter().copied().reduce(Bounds::union) else { return placed };
    let spread = Bounds::of(bounds[..dynamic].iter().map(|it| it.center())).size();
    let grid = Grid::around(fixed::vector(all.min), fixed::vector(all.max), spread.z > spread.x);
    let physics = &bake.file.scene.physics;
    bake.sections.physics.push(PhysicsSettings {
        grid,
        gravity: fixed::vector(physics.gravity),
        bottom: fixed::number(physics.kill_height.unwrap_or(lowest_collider - ABYSS)),
        lowest: fixed::number(all.min.y - 0.01),
    });
    let sections = &mut bake.sections;
    sections.sweep.resize(
        dynamic.min(physics.sweep_capacity.unwrap_or(u32::MAX) as usize),
        Zeroable::zeroed(),
    );

    sections.convexes.extend(placed.iter().map(|it| piece(&it.solid)));
    for (index, it) in placed.iter().enumerate() {
        let Placed { object, flags, layer, mask, .. } = *it;
        let sections = &mut bake.sections;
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
            character::bake(entry, id, bake);
        } else if flags.contains(Flags::BODY) {
            rigid_body::bake(entry, id, bake);
        }
    }
    let nodes = |first: usize, end: usize| {
        let record = |it: &tree::Node| it.record(cells(it.bounds, &grid), |index| first + index);
        tree::build(&bounds[first..end]).iter().map(record).collect()
    };
    bake.sections.collider_nodes = nodes(dynamic, placed.len());
    bake.sections.ground_nodes = nodes(placed.len(), bounds.len());
    store_meshes(&meshes, &instances, placed.len() - dynamic, &grid, bake);
    placed
}

/// The instances after the first `solid` are ground for shadows.
fn store_meshes(
    meshes: &[mesh::Shared],
    instances: &[Option<&mesh::Instance>],
    solid: usize,
    grid: &Grid,
    bake: &mut Bake,
) {
    if meshes.is_empty() {
        return;
    }
    bake.charge(SHAPES);
    let sections = &mut bake.sections;
    sections.collision_instances.extend(instances.iter().map(|it| MeshInstance {
        object: it.map_or(ObjectId::NONE, |it| it.object),
        ..Zeroable::zeroed()
    }));
    let movers = sections.characters.len() + sections.bodies.len();
    let shadows = bake.hierarchy.with(|it| &it.blob_shadow).count();
    sections
        .collision_cache
        .resize(mesh::cache_entries(meshes, movers, shadows), Zeroable::zeroed());
    bake.charge("the working memory of mesh collision");
    for shared in meshes {
        mesh::store(shared, grid, &mut bake.sections);
        let users: Vec<_> = shared.users().filter_map(|index| instances[index]).collect();
        let (object, model) = (&bake.hierarchy.get(users[0].object).object.name, &users[0].name);
        let others = match users.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let is_solid = shared.users().all(|index| index < solid);
        let purpose = if is_solid { "collision with" } else { "ground for shadows from" };
        let name = format!("{purpose} the mesh {model}, on \"{object}\"{others}");
        bake.charge(&name);
    }
}

fn place(entry: &Entry, bake: &mut Bake) -> Option<Placed> {
    let components = &entry.object.components;
    let (collider, body) = (components.collider.as_ref(), components.rigid_body.as_ref());
    if let Some(character) = character::of(components) {
        let name = &entry.object.name;
        if let Some(body) = body {
            let problem = Diagnostic::error(format!(
                "\"{name}\" is a character, so it cannot be a rigid body too"
            ));
            bake.diagnostics.push(problem.at(&body.span).cure("remove one of the two"));
        }
        if let Some(collider) = collider {
            let problem = Diagnostic::warning(format!(
                "\"{name}\" is a character, so this collider is ignored"
            ))
            .cure("the character's capsule is its collider; for a second one, use a child object");
            bake.diagnostics.push(problem.at(&collider.span));
        }
        // Others meet its skin, so that it touches what it stops at.
        let radius = character.radius + character.skin_width;
        let (stretch, center) = (character.height / 2.0 - character.radius, character.offset);
        let mut flags = Flags::CHARACTER;
        flags.set(Flags::ENABLED, character.enabled);
        return Some(Placed {
            object: entry.id,
            solid: Solid::Capsule {
                center: entry.position() + center,
                axes: Mat3::IDENTITY,
                stretch,
                radius,
            },
            flags,
            layer: 1 << character.layer,
            mask: mask(&character.collides_with),
            primitive: Some(Primitive { center, half_size: Vec3::Y * (stretch + radius), radius }),
            mesh: None,
        });
    }
    match (collider, body) {
        (Some(collider), _) => place_collider(collider, &collider.span, entry, bake),
        (None, body) => place_collider(&Collider::default(), &body?.span, entry, bake),
    }
}

fn place_collider(
    collider: &Collider,
    span: &Span,
    entry: &Entry,
    bake: &mut Bake,
) -> Option<Placed> {
    let model = solid::model(collider, entry, bake);
    let primitive = Primitive::fitted(collider, model.as_ref().map(|it| &*it.0));
    let can_be_mesh =
        entry.is_static && !collider.is_trigger && collider.size.is_none() && model.is_some();
    let is_mesh = collider.shape() == ColliderType::Mesh
        || collider.shape() == ColliderType::Auto && can_be_mesh;
    let (solid, mesh) = match model.filter(|(model, _)| model.triangle_count() > 0) {
        _ if !is_mesh => (primitive.placed(entry), None),
        Some((model, name)) if entry.is_static => {
            let offset = Affine3A::from_translation(collider.offset.unwrap_or_default());
            let (transform, detail) = (entry.transform() * offset, mesh::Detail::of(collider));
            let mesh = mesh::Instance { object: entry.id, model, name, transform, detail };
            (Solid::Mesh(mesh.triangles()), Some(mesh))
        }
        model => {
            let name = &entry.object.name;
            let problem = match model {
                Some(_) => Diagnostic::error(format!("\"{name}\" is dynamic, and a mesh collider must be static"))
                    .cure("use a box, sphere or capsule, or move its script or other moving part to another object"),
                None => Diagnostic::error(format!("the mesh collider of \"{name}\" has no triangles"))
                    .cure("give it a \"mesh\", or the object a mesh_renderer"),
            };
            bake.diagnostics.push(problem.at(span));
            return None;
        }
    };
    solid::check(&solid, entry, span, bake)?;
    let mut flags = Flags::empty();
    flags.set(Flags::ENABLED, collider.enabled);
    flags.set(Flags::LIVE, collider.enabled && entry.is_active && entry.is_static);
    flags.set(Flags::TRIGGER, collider.is_trigger);
    flags.set(Flags::MESH, is_mesh);
    flags.set(Flags::BODY, entry.object.components.rigid_body.is_some());
    Some(Placed {
        object: entry.id,
        solid,
        flags,
        layer: 1 << collider.layer,
        mask: mask(&collider.collides_with),
        primitive: (!entry.is_static).then_some(primitive),
        mesh,
    })
}

/// After the scripts: marks the colliders whose contacts a script hears of, and makes room for those.
pub fn find_listeners(bake: &mut Bake) {
    const CONTACTS: [Callback; 6] = [
        Callback::OnCollisionEnter,
        Callback::OnCollisionStay,
        Callback::OnCollisionExit,
        Callback::OnTriggerEnter,
        Callback::OnTriggerStay,
        Callback::OnTriggerExit,
    ];
    let (sections, bits) = (&mut bake.sections, CONTACTS.map(Callback::bit).iter().sum::<u32>());
    let listeners = sections.behaviours.iter().filter(|it| it.callbacks & bits != 0);
    let listeners: HashSet<_> = listeners.map(|it| it.object).collect();
    for collider in &mut sections.colliders {
        collider.flags.set(Flags::LISTENS, listeners.contains(&collider.object));
    }
    if sections.colliders.iter().any(|it| it.flags.contains(Flags::LISTENS)) {
        let usual = 16 + 4 * sections.movers.len().min(4092);
        let slots = bake.file.scene.physics.max_contacts.map_or(usual, |most| most as usize);
        sections.touches.resize(slots, Zeroable::zeroed());
    }
}

fn mask(layers: &Option<Vec<u32>>) -> u16 {
    layers
        .as_ref()
        .map_or(u16::MAX, |layers| layers.iter().fold(0, |mask, layer| mask | 1 << layer))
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
