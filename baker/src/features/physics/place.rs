//! Each object's collider, in the world as the scene starts.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::ObjectId;
use greybox_physics::records::collider::ColliderFlags as Flags;

use super::fields::{Collider, ColliderType};
use super::solid::{self, Primitive, Solid};
use super::{material, mesh};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::import::{Importer, Model};
use crate::scene::hierarchy::Entry;

/// A collider as the scene starts, before packing.
pub(crate) struct Placed {
    pub object: ObjectId,
    pub solid: Solid,
    pub flags: Flags,
    /// One bit, and the layers that it meets.
    pub layer: u16,
    pub mask: u16,
    /// In its object's space, if it is dynamic.
    pub(super) primitive: Option<Primitive>,
    pub(super) mesh: Option<mesh::Instance>,
    /// What the scene says that it is made of, and the model that tells otherwise.
    pub(super) material: Option<String>,
    pub(super) model: Option<Arc<Model>>,
}

impl Placed {
    pub(crate) fn is_static(&self) -> bool {
        self.primitive.is_none()
    }
}

/// `None` if it has none, or if an error has been reported.
pub(crate) fn collider(
    entry: &Entry,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Placed> {
    let components = &entry.object.components;
    let (collider, body) = (components.collider.as_ref(), components.rigid_body.as_ref());
    if let Some(character) = components.character() {
        let name = &entry.object.name;
        if let Some(body) = body {
            let problem = Diagnostic::error(format!(
                "\"{name}\" is a character, so it cannot be a rigid body too"
            ));
            diagnostics.push(problem.at(&body.span).cure("remove one of the two"));
        }
        if let Some(collider) = collider {
            let problem = Diagnostic::warning(format!(
                "\"{name}\" is a character, so this collider is ignored"
            ))
            .cure("the character's capsule is its collider; for a second one, use a child object");
            diagnostics.push(problem.at(&collider.span));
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
            material: None,
            model: None,
        });
    }
    match (collider, body) {
        (Some(collider), _) => {
            place_collider(collider, &collider.span, entry, importer, diagnostics)
        }
        (None, body) => {
            place_collider(&Collider::default(), &body?.span, entry, importer, diagnostics)
        }
    }
}

fn place_collider(
    collider: &Collider,
    span: &Span,
    entry: &Entry,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Placed> {
    let model = solid::model(collider, entry, importer, diagnostics);
    let primitive = Primitive::fitted(collider, model.as_ref().map(|it| &*it.0));
    let whole_model = model.as_ref().map(|it| it.0.clone());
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
            diagnostics.push(problem.at(span));
            return None;
        }
    };
    solid::check(&solid, entry, span, diagnostics)?;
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
        material: material::given(collider, entry),
        model: whole_model,
    })
}

fn mask(layers: &Option<Vec<u32>>) -> u16 {
    layers
        .as_ref()
        .map_or(u16::MAX, |layers| layers.iter().fold(0, |mask, layer| mask | 1 << layer))
}
