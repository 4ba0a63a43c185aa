//! Portals, and warnings about the ways between rooms.

use glam::Vec3Swizzles;
use greybox_pack::Run;
use greybox_render::records::room::{Doorway, Portal, PortalFlags};

use super::room::Rooms;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fixed;
use crate::geometry::{Bounds, rectangle};
use crate::report::{FloorPlan, Layer};
use crate::scene::hierarchy::Hierarchy;

/// A portal may stand in a wall this far from the volumes of its rooms.
pub(super) const WALL: f32 = 1.0;

#[derive(Default)]
pub(crate) struct Portals {
    pub portals: Vec<Portal>,
    pub doorways: Vec<Doorway>,
    /// For each room, its run of `doorways`.
    pub ways_out: Vec<Run>,
}

pub(crate) fn bake(hierarchy: &Hierarchy, rooms: &Rooms, diagnostics: &mut Diagnostics) -> Portals {
    let mut made = Portals::default();
    let mut doorways = vec![Vec::new(); rooms.0.len()];
    for (entry, portal) in hierarchy.with(|it| &it.portal) {
        let ends = [&portal.from, &portal.to];
        let found = ends.map(|end| diagnostics.take(rooms.find(hierarchy, end)));
        let [Some(from), Some(to)] = found else { continue };
        if from == to {
            let problem = Diagnostic::error("the portal leads from a room to itself");
            diagnostics.push(problem.at(&portal.to.span).cure("name the room on its other side"));
        }
        let half = (portal.size / 2.0).extend(0.0);
        let bounds = Bounds { min: -half, max: half }.transformed(entry.transform());
        let touches = [from, to].map(|room| rooms.0[room.index()].bounds.gap(bounds) <= WALL);
        let problem = match touches {
            [true, true] => None,
            [false, false] => Some("touches neither of its rooms".to_owned()),
            [touches_from, _] => {
                Some(format!("does not touch \"{}\"", ends[usize::from(touches_from)].0))
            }
        };
        if let Some(problem) = problem {
            let problem =
                Diagnostic::warning(format!("the portal \"{}\" {problem}", entry.object.name));
            diagnostics.push(problem.at(&portal.span).cure("move it to where the two rooms meet"));
        }

        let index = made.portals.len() as u16;
        doorways[from.index()].push(Doorway { portal: index, into: to });
        if portal.two_sided {
            doorways[to.index()].push(Doorway { portal: index, into: from });
        }
        let mut flags = PortalFlags::empty();
        flags.set(PortalFlags::ENABLED, portal.enabled);
        flags.set(PortalFlags::OPEN, portal.open);
        made.portals.push(Portal {
            object: entry.id,
            flags,
            rooms: [from, to],
            half_size: [half.x, half.y].map(fixed::number),
        });
    }
    for ways_out in doorways {
        let first = made.doorways.len();
        made.doorways.extend(ways_out);
        made.ways_out.push(fixed::run_from(first, &made.doorways));
    }
    made
}

/// The portals from above, for the report.
pub(crate) fn outline_portals(hierarchy: &Hierarchy, plan: &mut FloorPlan) {
    for (entry, portal) in hierarchy.with(|it| &it.portal) {
        let corners = rectangle(-portal.size / 2.0, portal.size / 2.0).into_iter();
        let corners = corners.map(|it| entry.transform().transform_point3(it.extend(0.0)).xz());
        plan.add(Layer::Portal, &entry.object.name, vec![corners.collect()]);
    }
}
