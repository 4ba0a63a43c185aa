//! Colliders, with the characters and bodies that own some of them.

mod faces;
mod solid;
mod tree;

use std::collections::HashSet;

use bytemuck::Zeroable;
use glam::{Mat3, Vec3};
use greybox_pack::api::Callback;
use greybox_pack::collider::{
    self as records, CONTACT_MARGIN, ColliderFlags as Flags, ColliderId, Mover, PhysicsSettings,
};
use greybox_pack::convex::{self, Convex, ConvexKind, Grid};
use greybox_pack::math::Axes;
use greybox_pack::object::ObjectId;

use self::solid::Primitive;
pub use self::solid::Solid;
use self::tree::Item;
use super::geometry::Bounds;
use super::hierarchy::Entry;
use super::{Bake, character, fixed, rigid_body};
use crate::diagnostic::{Diagnostic, Span};
use crate::load::{Collider, ColliderType};

/// By default, what falls this far below the lowest collider is lost.
const ABYSS: f32 = 30.0;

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
    let Some(all) = placed.iter().map(|it| it.solid.bounds()).reduce(Bounds::union) else {
        return placed;
    };
    let dynamic = placed.partition_point(|it| !it.is_static());
    let spread = Bounds::of(placed[..dynamic].iter().map(|it| it.solid.bounds().center())).size();
    let grid = Grid::around(fixed::vector(all.min), fixed::vector(all.max), spread.z > spread.x);
    let physics = &bake.file.scene.physics;
    bake.sections.physics.push(PhysicsSettings {
        grid,
        gravity: fixed::vector(physics.gravity),
        bottom: fixed::number(physics.kill_height.unwrap_or(all.min.y - ABYSS)),
    });
    let sections = &mut bake.sections;
    sections.sweep.resize(
        dynamic.min(physics.sweep_capacity.unwrap_or(u32::MAX) as usize),
        Zeroable::zeroed(),
    );

    sections.convexes.extend(placed.iter().map(|it| piece(&it.solid)));
    let mut items = Vec::new();
    for (index, it) in placed.iter().enumerate() {
        let Placed { object, flags, layer, mask, .. } = *it;
        let (bounds, sections) = (it.solid.bounds(), &mut bake.sections);
        sections.colliders.push(records::Collider {
            bounds: cells(bounds, &grid),
            object,
            flags,
            layer,
            mask,
        });
        let Some(Primitive { center, half_size, radius }) = it.primitive else {
            items.push(Item {
                bounds,
                index,
                parts: mesh_parts(&it.solid, &mut sections.convexes),
            });
            continue;
        };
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
    tree::build(&mut items, &grid, &mut bake.sections.collider_nodes);
    placed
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
    let primitive = Primitive::fitted(collider, model.as_deref());
    let can_be_mesh =
        entry.is_static && !collider.is_trigger && collider.size.is_none() && model.is_some();
    let is_mesh = collider.shape() == ColliderType::Mesh
        || collider.shape() == ColliderType::Auto && can_be_mesh;
    let solid = match model.filter(|model| model.triangle_count() > 0) {
        _ if !is_mesh => primitive.placed(entry),
        Some(model) if entry.is_static => {
            solid::mesh(&model, collider.offset.unwrap_or_default(), entry)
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

fn mesh_parts(solid: &Solid, pieces: &mut Vec<Convex>) -> Vec<Item> {
    let Solid::Mesh(triangles) = solid else { return Vec::new() };
    let add = |face: faces::Face| {
        pieces.push(face.piece);
        Item { bounds: face.bounds, index: pieces.len() - 1, parts: Vec::new() }
    };
    faces::pieces(triangles).into_iter().map(add).collect()
}
