//! The rooms that a camera could see by turning on the spot, or after a short step.
//!
//! Game logic cannot ask what the renderer saw, since frames are dropped where ticks are not. This
//! follows the portals on the floor plan instead, as if all were open, and errs towards seeing.

use greybox_pack::Fixed;
use greybox_pack::arithmetic::saturating_times;
use greybox_pack::math::{Angle, Vec3};
use greybox_render::records::room::{Portal, Room, RoomId};
use greybox_render::rooms::{self, Extent, Rooms};
use greybox_scene::objects::Objects;
use greybox_scene::records::ObjectFlags;

/// How far the camera may move along each axis before the rooms are worked out again.
const LEEWAY: Fixed = Fixed::from_bits(0x8000);
/// Portals count as this much wider on each side: the leeway's diagonal, and a doorway's threshold.
const MARGIN: Fixed = Fixed::from_bits(0x1_2000);
/// With more than this many in sight, all rooms count as in sight.
const MOST_ROOMS: usize = 24;

/// A bit for each 32nd of the compass.
type Bearings = u32;

struct VisibleRoom {
    room: RoomId,
    /// Where the room may be seen.
    bearings: Bearings,
    /// Those that have yet to be followed through its portals.
    pending: Bearings,
}

pub(crate) struct Surroundings(heapless::Vec<VisibleRoom, MOST_ROOMS>);

impl Surroundings {
    /// Where the camera can go from `eye` while its surroundings hold. `None` outside every room.
    pub(crate) fn range(eye: Vec3, rooms: &[Room]) -> Option<Extent> {
        let point = Extent { min: eye, max: eye };
        let home = rooms.iter().find(|room| point.touches(room))?;
        Some(Extent::around(eye, Vec3::splat(LEEWAY)).cut_to(home))
    }

    /// For an `eye` that is in a room. `None` if too many rooms are in sight to keep track of.
    #[inline(never)]
    pub(crate) fn find(eye: Vec3, rooms: &Rooms, objects: &mut Objects) -> Option<Self> {
        let mut found = Self(heapless::Vec::new());
        for home in rooms::touched::<8>(rooms.rooms, &Extent::around(eye, Vec3::splat(MARGIN)))? {
            found.see(home, Bearings::MAX)?;
        }
        // Bearings are only ever added, so this ends however the portals loop.
        while let Some(visible) = found.0.iter_mut().find(|it| it.pending != 0) {
            let (room, pending) = (visible.room, core::mem::take(&mut visible.pending));
            for doorway in &rooms.doorways[rooms.rooms[room.index()].doorways.range()] {
                if pending & !found.bearings_of(doorway.into) != 0 {
                    let portal = &rooms.portals[usize::from(doorway.portal)];
                    found.see(doorway.into, pending & bearings(portal, eye, objects))?;
                }
            }
        }
        Some(found)
    }

    /// Whether something that fills `extent` reaches into one of them.
    pub(crate) fn include(&self, extent: &Extent, rooms: &[Room]) -> bool {
        self.0.iter().any(|it| extent.touches(&rooms[it.room.index()]))
    }

    fn bearings_of(&self, room: RoomId) -> Bearings {
        self.0.iter().find(|it| it.room == room).map_or(0, |it| it.bearings)
    }

    #[inline(never)]
    fn see(&mut self, room: RoomId, bearings: Bearings) -> Option<()> {
        if let Some(known) = self.0.iter_mut().find(|it| it.room == room) {
            known.pending |= bearings & !known.bearings;
            known.bearings |= bearings;
        } else if bearings != 0 {
            self.0.push(VisibleRoom { room, bearings, pending: bearings }).ok()?;
        }
        Some(())
    }
}

/// Those that pass through a circle around the portal on the floor plan.
#[inline(never)]
fn bearings(portal: &Portal, eye: Vec3, objects: &mut Objects) -> Bearings {
    if !objects.flags(portal.object).contains(ObjectFlags::STATIC) {
        return Bearings::MAX;
    }
    let pose = objects.world(portal.object);
    let [width, height] = portal.half_size;
    let (width, height) =
        (saturating_times(width, pose.scale.x), saturating_times(height, pose.scale.y));
    let lean = Vec3 { y: Fixed::ZERO, ..pose.axes.0[1].times(height) }.length();
    let radius = width.saturating_add(lean).saturating_add(MARGIN);
    let way = Vec3 { y: Fixed::ZERO, ..pose.position - eye };
    let gap = way.length() - radius;
    if gap <= 0 {
        return Bearings::MAX;
    }
    // The tangent to the circle is longer than the gap, so this half angle is too wide if anything.
    let half = Angle::towards(radius.to_bits(), gap.to_bits());
    let middle = Angle::towards(way.z.to_bits(), way.x.to_bits());
    let [first, last] = [middle - half, middle + half].map(|it| it.0 as u32 >> 27);
    let more = last.wrapping_sub(first) % Bearings::BITS;
    (Bearings::MAX >> (Bearings::BITS - 1 - more)).rotate_left(first)
}
