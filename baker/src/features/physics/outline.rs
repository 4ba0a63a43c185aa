//! The colliders from above, for the report.

use glam::{Vec2, Vec3, Vec3Swizzles};
use greybox_physics::records::collider::ColliderFlags;

use super::{Placed, Solid};
use crate::report::{FloorPlan, Layer};
use crate::scene::hierarchy::Hierarchy;

pub(crate) fn outline(colliders: &[Placed], hierarchy: &Hierarchy, plan: &mut FloorPlan) {
    for collider in colliders {
        let entry = hierarchy.get(collider.object);
        let is_trigger = collider.flags.contains(ColliderFlags::TRIGGER);
        let layer = if is_trigger { Layer::Trigger } else { Layer::Collider };
        if entry.pool_root.is_none() {
            plan.add(layer, &entry.object.name, outlines(&collider.solid));
        }
    }
}

fn outlines(solid: &Solid) -> Vec<Vec<Vec2>> {
    match solid {
        Solid::Box { center, axes, half_size } => {
            let upright = (axes.transpose() * Vec3::Y).abs().max_position();
            let [a, b] =
                [1, 2].map(|step| (upright + step) % 3).map(|it| axes.col(it) * half_size[it]);
            vec![[a + b, a - b, -a - b, b - a].map(|corner| (*center + corner).xz()).into()]
        }
        Solid::Capsule { center, radius, .. } => {
            let point = |step| Vec2::from_angle((30.0 * step as f32).to_radians()) * *radius;
            vec![(0..12).map(|step| center.xz() + point(step)).collect()]
        }
        // Floors and ceilings would cover everything.
        Solid::Mesh(triangles) => triangles
            .iter()
            .filter(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y.abs() < 0.95)
            .map(|corners| corners.map(Vec3::xz).into())
            .collect(),
    }
}
