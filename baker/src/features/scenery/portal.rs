//! Portals, and warnings about the ways between rooms.

use glam::Vec3;
use greybox_pack::room::{Doorway, Portal, PortalFlags, RoomId, Sight};

use super::room::Rooms;
use crate::diagnostic::Diagnostic;
use crate::fixed;
use crate::geometry::Bounds;
use crate::pipeline::Bake;

/// A portal may stand in a wall this far from the volumes of its rooms.
const WALL: f32 = 1.0;

pub fn bake(bake: &mut Bake, rooms: &Rooms) {
    let mut doorways = vec![Vec::new(); rooms.0.len()];
    for (entry, portal) in bake.hierarchy.with(|it| &it.portal) {
        let ends = [&portal.from, &portal.to];
        let found = ends.map(|end| bake.diagnostics.take(rooms.find(bake.hierarchy, end)));
        let [Some(from), Some(to)] = found else { continue };
        if from == to {
            let problem = Diagnostic::error("the portal leads from a room to itself");
            bake.diagnostics
                .push(problem.at(&portal.to.span).cure("name the room on its other side"));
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
            bake.diagnostics
                .push(problem.at(&portal.span).cure("move it to where the two rooms meet"));
        }

        let index = bake.sections.portals.len() as u16;
        doorways[from.index()].push(Doorway { portal: index, into: to });
        if portal.two_sided {
            doorways[to.index()].push(Doorway { portal: index, into: from });
        }
        let mut flags = PortalFlags::empty();
        flags.set(PortalFlags::ENABLED, portal.enabled);
        flags.set(PortalFlags::OPEN, portal.open);
        bake.sections.portals.push(Portal {
            object: entry.id,
            flags,
            rooms: [from, to],
            half_size: [half.x, half.y].map(fixed::number),
        });
        bake.sections.openings.push(Sight::default());
    }
    for (room, ways_out) in bake.sections.rooms.iter_mut().zip(&doorways) {
        let first = bake.sections.doorways.len();
        bake.sections.doorways.extend(ways_out);
        room.doorways = fixed::run_from(first, &bake.sections.doorways);
    }
    warn_of_unreached(bake, rooms);
}

fn warn_of_unreached(bake: &mut Bake, rooms: &Rooms) {
    if rooms.0.len() < 2 {
        return;
    }
    let eyes: Vec<Vec3> =
        bake.hierarchy.with(|it| &it.camera).map(|(it, _)| it.position()).collect();
    for (index, room) in rooms.0.iter().enumerate() {
        let id = RoomId(index as u16);
        let is_entered = bake.sections.doorways.iter().any(|doorway| doorway.into == id);
        let is_start = bake.sections.rooms[index].doorways.count > 0
            && eyes.iter().any(|&eye| room.bounds.holds(Bounds::point(eye)));
        if !is_entered && !is_start {
            let object = bake.hierarchy.get(room.object).object;
            let problem =
                Diagnostic::warning(format!("no portal reaches the room \"{}\"", object.name))
                    .cure("add one that leads to it, or it will never be seen from another room");
            bake.diagnostics.push(problem.at(&object.span));
        }
    }
}
