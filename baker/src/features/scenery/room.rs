//! Rooms, and which of them a piece of static geometry belongs to.

use glam::{Vec3, Vec3Swizzles};
use greybox_pack::{ObjectId, Run};
use greybox_render::records::room::{Room, RoomId};
use serde::Serialize;

use crate::cache::pod;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::Reference;
use crate::fixed;
use crate::geometry::{Bounds, rectangle};
use crate::report::{FloorPlan, Layer};
use crate::scene::hierarchy::Hierarchy;

/// A wall or floor this far outside a room's volume is still the room's.
const MARGIN: f32 = 1.0;
/// A face that only touches a room along its edge, or with its back, is not in it.
const INSET: f32 = 0.05;

/// In the order of their ids.
#[derive(Serialize)]
pub(crate) struct Rooms(pub Vec<Volume>);

#[derive(Serialize)]
pub(crate) struct Volume {
    #[serde(with = "pod")]
    pub object: ObjectId,
    pub bounds: Bounds,
    priority: i32,
}

/// Sorted. Geometry in no room is drawn from anywhere.
pub(crate) type RoomSet = Vec<RoomId>;

pub(crate) fn volumes(hierarchy: &Hierarchy, diagnostics: &mut Diagnostics) -> Rooms {
    let mut volumes = Vec::new();
    for (entry, room) in hierarchy.with(|it| &it.room) {
        if !entry.is_static {
            let problem = Diagnostic::error("a room cannot move").at(&room.span);
            diagnostics.push(problem.cure("put it on an object of its own that is static"));
        }
        let local =
            Bounds { min: room.offset - room.size / 2.0, max: room.offset + room.size / 2.0 };
        let bounds = local.transformed(entry.transform());
        volumes.push(Volume { object: entry.id, bounds, priority: room.priority });
    }
    Rooms(volumes)
}

impl Rooms {
    /// Each room has a run of `doorways` and a run of `nodes`.
    pub(crate) fn records(&self, doorways: &[Run], nodes: &[Run]) -> Vec<Room> {
        let record = |(index, room): (usize, &Volume)| Room {
            min: fixed::vector(room.bounds.min),
            max: fixed::vector(room.bounds.max),
            priority: room.priority,
            doorways: doorways[index],
            nodes: nodes[index],
        };
        self.0.iter().enumerate().map(record).collect()
    }

    /// From above, for the report.
    pub(crate) fn outline(&self, hierarchy: &Hierarchy, plan: &mut FloorPlan) {
        for Volume { object, bounds, .. } in &self.0 {
            let corners = rectangle(bounds.min.xz(), bounds.max.xz());
            plan.add(Layer::Room, &hierarchy.get(*object).object.name, vec![corners]);
        }
    }

    pub(crate) fn find(
        &self,
        hierarchy: &Hierarchy,
        reference: &Spanned<Reference>,
    ) -> Result<RoomId, Diagnostic> {
        let object = hierarchy.find(reference, "room", |it| it.room.is_some())?.id;
        Ok(RoomId(self.0.partition_point(|room| room.object < object) as u16))
    }

    /// The only rooms that anything within `bounds` can belong to.
    pub(crate) fn near(&self, bounds: Bounds) -> RoomSet {
        let ids = (0..self.0.len()).map(|index| RoomId(index as u16));
        ids.filter(|id| self.0[id.index()].bounds.gap(bounds) <= MARGIN).collect()
    }

    /// The rooms, among `nearby`, from which the side of a face that `normal` points to is seen.
    /// There are none if some of it lies outside them all.
    pub(crate) fn facing(&self, nearby: &[RoomId], corners: &[Vec3], normal: Vec3) -> RoomSet {
        let volumes = || nearby.iter().map(|&id| (id, &self.0[id.index()]));
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let is_indoors = |point: &Vec3| {
            volumes().any(|(_, room)| room.bounds.gap(Bounds::point(*point)) <= MARGIN)
        };
        if !corners.iter().chain([&middle]).all(is_indoors) {
            return RoomSet::new();
        }
        let probe = Bounds::of(corners.iter().map(|&corner| corner + normal * INSET)).shrunk(INSET);
        let gap = |room: &Volume| room.bounds.gap(probe);
        let least_gap = volumes().map(|(_, room)| gap(room)).fold(f32::MAX, f32::min);
        let holders = volumes().filter(|(_, room)| room.bounds.holds(probe));
        let least_priority = holders.map(|(_, room)| room.priority).max().unwrap_or(i32::MIN);
        volumes()
            .filter(|(_, room)| {
                gap(room) <= least_gap + INSET / 8.0 && room.priority >= least_priority
            })
            .map(|(id, _)| id)
            .collect()
    }

    /// Whether a face reaches well into a room, rather than lying on its boundary.
    pub(crate) fn is_deep_in(&self, room: RoomId, corners: &[Vec3]) -> bool {
        let core = self.0[room.index()].bounds.shrunk(3.0 * INSET);
        core.gap(Bounds::of(corners.iter().copied())) == 0.0
    }
}
