//! The surfaces from above, for the report.

use std::collections::BTreeSet;

use glam::Vec2;
use greybox_navigation::records::{COARSE_BITS, NavigationSections};

use crate::geometry::rectangle;
use crate::report::{FloorPlan, Layer};
use crate::scene::hierarchy::Hierarchy;
use crate::storage::Growing;

pub(crate) fn outline(
    sections: &NavigationSections<Growing>,
    hierarchy: &Hierarchy,
    plan: &mut FloorPlan,
) {
    let metres =
        |point: [i16; 2]| Vec2::from(point.map(f32::from)) / (1 << (16 - COARSE_BITS)) as f32;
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
        plan.add(Layer::Navigation, &hierarchy.get(surface.object).object.name, outlines.collect());
    }
}
