//! A scene from above, for the report.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use greybox_pack::collider::ColliderFlags;
use greybox_pack::navigation::COARSE_BITS;

use super::Bake;
use crate::features::physics::{Placed, Solid};
use crate::features::scenery::room::Rooms;
use crate::report::{FloorPlan, Layer};

pub fn draw(bake: &Bake, colliders: &[Placed], rooms: &Rooms) -> FloorPlan {
    let mut plan = FloorPlan::default();
    let name = |object| bake.hierarchy.get(object).object.name.as_str();
    for room in &rooms.0 {
        let corners = rectangle(room.bounds.min.xz(), room.bounds.max.xz());
        plan.add(Layer::Room, name(room.object), vec![corners]);
    }
    draw_navigation(bake, &mut plan);
    for collider in colliders.iter().filter(|it| bake.hierarchy.get(it.object).pool_root.is_none())
    {
        let is_trigger = collider.flags.contains(ColliderFlags::TRIGGER);
        let layer = if is_trigger { Layer::Trigger } else { Layer::Collider };
        plan.add(layer, name(collider.object), outlines(&collider.solid));
    }
    for (entry, portal) in bake.hierarchy.with(|it| &it.portal) {
        let corners = rectangle(-portal.size / 2.0, portal.size / 2.0).into_iter();
        let corners = corners.map(|it| entry.transform().transform_point3(it.extend(0.0)).xz());
        plan.add(Layer::Portal, &entry.object.name, vec![corners.collect()]);
    }
    plan
}

fn rectangle(min: Vec2, max: Vec2) -> Vec<Vec2> {
    vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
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

fn draw_navigation(bake: &Bake, plan: &mut FloorPlan) {
    let metres =
        |point: [i16; 2]| Vec2::from(point.map(f32::from)) / (1 << (16 - COARSE_BITS)) as f32;
    let sections = &bake.sections;
    for surface in &sections.nav_surfaces {
        let count = surface.buckets.map(usize::from).iter().product();
        let buckets = &sections.nav_buckets[surface.first_bucket as usize..][..count];
        let regions: BTreeSet<_> =
            buckets.iter().flat_map(|run| &sections.nav_members[run.range()]).collect();
        let origin = Vec2::from(surface.origin.map(|it| it.to_num()));
        let across = Vec2::from(surface.across.map(|it| it.to_num()));
        let outlines = regions.into_iter().map(|&index| {
            let region = &sections.nav_regions[index as usize];
            let corners = rectangle(metres(region.min), metres(region.max));
            corners.into_iter().map(|corner| origin + across.rotate(corner)).collect()
        });
        plan.add(
            Layer::Navigation,
            &bake.hierarchy.get(surface.object).object.name,
            outlines.collect(),
        );
    }
}
