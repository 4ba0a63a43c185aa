//! The warning for a room that the camera has no way into.

use std::collections::HashSet;

use glam::Vec3;

use super::portal::{Portals, WALL};
use super::room::Rooms;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::Components;
use crate::features::scripting::Survey;
use crate::geometry::Bounds;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// A script that has none of these cannot put anything in another place.
const MOVING_WORDS: [&str; 5] = ["position", "Translate", "Move(", "Respawn", "SetSpawn"];
/// A place on a room's floor or threshold is in it by this many metres.
const MARGIN: f32 = 0.05;

/// A room needs no portal if the game starts in it, cuts to it, or has a door that leads to it.
pub(super) fn warn_of_unreached(
    rooms: &Rooms,
    portals: &Portals,
    hierarchy: &Hierarchy,
    scripts: &Survey,
    diagnostics: &mut Diagnostics,
) {
    let entered: HashSet<_> = portals.doorways.iter().map(|it| it.into.index()).collect();
    if rooms.0.len() < 2 || entered.len() == rooms.0.len() {
        return;
    }
    let (mut places, mut doors) = (starts(hierarchy), Vec::new());
    if scripts.says(&MOVING_WORDS) {
        places.extend(destinations(hierarchy, scripts));
        doors.extend(hierarchy.entries().iter().filter(|it| is_door(it)).map(Entry::position));
    }
    for (index, room) in rooms.0.iter().enumerate() {
        let gap = |&point: &Vec3| room.bounds.gap(Bounds::point(point));
        let is_in_wall = |door: &Vec3| {
            gap(door) <= WALL && !room.bounds.shrunk(WALL / 4.0).holds(Bounds::point(*door))
        };
        if !entered.contains(&index)
            && !places.iter().any(|it| gap(it) <= MARGIN)
            && !doors.iter().any(is_in_wall)
        {
            let object = hierarchy.get(room.object).object;
            let problem =
                Diagnostic::warning(format!("no portal reaches the room \"{}\"", object.name))
                    .cure("add one that leads to it, or a spawn_point in it for a door to lead to");
            diagnostics.push(problem.at(&object.span));
        }
    }
}

/// Where players and cameras can be with no walking. A zone's camera only follows a player in.
fn starts(hierarchy: &Hierarchy) -> Vec<Vec3> {
    let lenses = hierarchy.with(|it| &it.camera_zone).filter_map(|(entry, zone)| {
        Some(hierarchy.find_from(entry, zone.camera.as_ref()?, "object", |_| true).ok()?.id)
    });
    let lenses: HashSet<_> = lenses.collect();
    let is_start = |it: &&Entry| {
        let has = &it.object.components;
        has.is_player()
            || has.spawn_point.is_some()
            || has.camera.is_some() && !lenses.contains(&it.id)
    };
    let placed = hierarchy.entries().iter().filter(|it| it.pool_root.is_none());
    placed.filter(is_start).map(Entry::position).collect()
}

/// The places that scripts know of: the objects that they name, bare markers, and written points.
fn destinations(hierarchy: &Hierarchy, scripts: &Survey) -> Vec<Vec3> {
    let names = scripts.strings.iter().chain(&scripts.references);
    let names: HashSet<_> = names.filter_map(|path| path.rsplit('/').next()).collect();
    let parents: HashSet<_> = hierarchy.entries().iter().filter_map(|it| it.parent).collect();
    let nothing = Components::default();
    let is_known = |it: &&Entry| {
        names.contains(it.object.name.as_str())
            || *it.object.components == nothing && !parents.contains(&it.id)
    };
    let objects = hierarchy.entries().iter().filter(is_known).map(Entry::position);
    let written = scripts.files.iter().flat_map(|file| written_points(&file.source.text));
    objects.chain(written).chain(scripts.points.iter().copied()).collect()
}

/// Three numbers that stand alone in brackets, as in `Vector3(4, 0, -2)` or `{4, 0, -2}`.
fn written_points(lua: &str) -> impl Iterator<Item = Vec3> {
    lua.split(['(', '{']).filter_map(|rest| {
        let parts = rest.split([')', '}']).next()?.split(',');
        let numbers: Vec<f32> = parts.map(|it| it.trim().parse().ok()).collect::<Option<_>>()?;
        <[f32; 3]>::try_from(numbers).ok().map(Vec3::from)
    })
}

/// Something whose script runs when a player uses or touches it.
fn is_door(entry: &Entry) -> bool {
    let has = &entry.object.components;
    let is_trigger = has.collider.as_ref().is_some_and(|it| it.is_trigger);
    has.lua_behaviour.is_some() && (has.interactable.is_some() || is_trigger)
}
