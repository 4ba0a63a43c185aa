//! Colliders' shapes in floating point: fitted to meshes, and placed in the world.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use greybox_physics::records::collider::LONGEST;
use serde::Serialize;

use super::fields::{Collider, ColliderType};
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::document::{MeshSource, Segments};
use crate::features::scenery::fields::MeshRenderer;
use crate::geometry::Bounds;
use crate::import::{Importer, Model};
use crate::scene::hierarchy::Entry;

/// A shape in the world.
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Solid {
    Box {
        center: Vec3,
        axes: Mat3,
        half_size: Vec3,
    },
    /// Along the Y of its axes, `stretch` each way. With no stretch it is a sphere.
    Capsule {
        center: Vec3,
        axes: Mat3,
        stretch: f32,
        radius: f32,
    },
    Mesh(Vec<[Vec3; 3]>),
}

impl Solid {
    pub(crate) fn bounds(&self) -> Bounds {
        let around =
            |center: Vec3, reach: Vec3| Bounds { min: center - reach, max: center + reach };
        match self {
            Self::Box { center, axes, half_size } => around(*center, axes.abs() * *half_size),
            Self::Capsule { center, axes, stretch, radius } => {
                around(*center, axes.y_axis.abs() * *stretch + *radius)
            }
            Self::Mesh(triangles) => Bounds::of(triangles.iter().flatten().copied()),
        }
    }
}

/// A box, sphere or capsule in its object's space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Primitive {
    pub center: Vec3,
    /// A capsule has only a Y, and a sphere has none.
    pub half_size: Vec3,
    /// Zero for a box.
    pub radius: f32,
}

impl Primitive {
    pub(crate) fn fitted(collider: &Collider, model: Option<&Model>) -> Self {
        let [min, max] =
            model.and_then(Model::bounds).unwrap_or([Vec3::splat(-0.5), Vec3::splat(0.5)]);
        let fit = (max - min) / 2.0;
        let (half_size, radius, is_sized) = match collider.shape() {
            ColliderType::Box | ColliderType::Mesh | ColliderType::Auto => {
                (collider.size.map_or(fit, |size| size / 2.0), 0.0, collider.size.is_some())
            }
            ColliderType::Sphere => (
                Vec3::ZERO,
                collider.radius.unwrap_or(fit.max_element().max(0.005)),
                collider.radius.is_some(),
            ),
            ColliderType::Capsule => {
                let radius = collider.radius.unwrap_or(fit.x.max(fit.z).max(0.005));
                let half = collider.height.map_or(fit.y, |height| height / 2.0).max(radius);
                (Vec3::Y * half, radius, collider.height.is_some())
            }
        };
        let center =
            collider.offset.unwrap_or(if is_sized { Vec3::ZERO } else { min.midpoint(max) });
        Self { center, half_size, radius }
    }

    /// The console shapes a dynamic collider by the same rules.
    pub(crate) fn placed(&self, entry: &Entry) -> Solid {
        let (center, scale) = (entry.transform().transform_point3(self.center), entry.scale());
        let y = entry.axes().y_axis;
        let x = entry.axes().x_axis.reject_from(y).normalize_or(y.any_orthonormal_vector());
        let axes = Mat3::from_cols(x, y, x.cross(y));
        if self.radius == 0.0 {
            return Solid::Box { center, axes, half_size: self.half_size * scale };
        }
        let is_sphere = self.half_size.y == 0.0;
        let radius =
            self.radius * if is_sphere { scale.max_element() } else { scale.x.max(scale.z) };
        Solid::Capsule {
            center,
            axes,
            stretch: (self.half_size.y * scale.y - radius).max(0.0),
            radius,
        }
    }
}

/// What the collider names, or else what its object draws, and the user's name for it.
pub(crate) fn model(
    collider: &Collider,
    entry: &Entry,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<Model>, String)> {
    let renderer = entry.object.components.mesh_renderer.as_ref();
    let (source, segments) = match &collider.mesh {
        Some(source) => (source, None),
        None => renderer.map(|it| (&it.mesh, it.primitive_tessellation))?,
    };
    // An animator that stands for one node has only a part of the file.
    let node = entry.object.components.animator.as_ref().and_then(|it| it.node.as_ref());
    if let (None, Some(renderer), Some(_), MeshSource::File(path)) =
        (&collider.mesh, renderer, node, &source.value)
    {
        let names = renderer.sub_meshes.as_deref();
        return Some((importer.parts(path, node, names, diagnostics)?, source.name()));
    }
    Some((import(source, segments, importer, diagnostics)?, source.name()))
}

/// The parts of its model that a renderer shows.
pub(crate) fn drawn_model(
    renderer: &MeshRenderer,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Model>> {
    match (&*renderer.mesh, renderer.sub_meshes.as_deref()) {
        (MeshSource::File(path), names @ Some(_)) => importer.parts(path, None, names, diagnostics),
        _ => import(&renderer.mesh, renderer.primitive_tessellation, importer, diagnostics),
    }
}

fn import(
    source: &Spanned<MeshSource>,
    segments: Option<Segments>,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Model>> {
    match &source.value {
        MeshSource::Builtin(shape) => Some(importer.builtin(*shape, segments)),
        MeshSource::Within(path, mesh) => importer.mesh(path, mesh, &source.span, diagnostics),
        MeshSource::File(path) => importer.model(path, diagnostics),
    }
}

pub(crate) fn check(
    solid: &Solid,
    entry: &Entry,
    span: &Span,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let name = &entry.object.name;
    let [x, y, z] = [0, 1, 2].map(|axis| entry.axes().col(axis));
    if matches!(solid, Solid::Box { .. })
        && x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs()) > 0.01
    {
        let problem = Diagnostic::warning(format!(
            "\"{name}\" is sheared, so its box collider will not match it"
        ))
        .cure("scale its parent evenly, or use \"type\": \"mesh\"");
        diagnostics.push(problem.at(span));
    }
    let bounds = solid.bounds();
    let (size, distance) =
        (bounds.size().max_element(), bounds.center().distance(entry.position()));
    if size.max(distance) > LONGEST as f32 + 1.0 {
        let problem = Diagnostic::error(format!("the collider of \"{name}\" is out of range"))
            .cure(format!("with its scale, keep its size and offset to at most {LONGEST} m"));
        diagnostics.push(problem.at(span));
        return None;
    }
    Some(())
}
