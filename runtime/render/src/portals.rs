//! Which rooms are in sight, and through what part of the screen.

use greybox_gate::gate;
use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::saturating_times;
use greybox_pack::math::Vec3;
use greybox_scene::camera::Viewpoint;
use greybox_scene::records::Pose;

use crate::records::room::{Portal, PortalFlags, Residence, RoomId, Sight, Window};
use crate::renderer::Sources;
use crate::rooms::{self, Extent, Rooms};
use crate::scenery::Sights;
use crate::screen::Viewport;

/// A camera this close to a portal stands in it, and sees through it on all of the screen.
const THRESHOLD: Fixed = Fixed::from_bits(0x5000);
/// Portals are this much wider than they say, to cover the renderer's rounding.
const SLACK: Fixed = Fixed::from_bits(0x600);
/// Corners are projected in 1,024ths of a metre.
const UNIT_SHIFT: u32 = 6;
/// A portal is cut off at this depth. What is nearer and on screen is within the threshold.
const NEAREST: i32 = 64;
/// Beyond this, projecting could overflow.
const FARTHEST: i32 = 1 << 19;

impl Sights<'_> {
    /// Marks what was seen in the latest look. Never zero after the first.
    pub(crate) fn stamp(&self) -> u32 {
        self.stamp
    }

    pub(crate) fn whole(&self) -> Window {
        self.whole
    }

    /// Finds the rooms in sight. The GTE must hold the view's rotation.
    ///
    /// Without portal culling, or from outside every room, all are.
    pub(crate) fn look(&mut self, scene: &mut Sources, viewpoint: &Viewpoint, whole: Window) {
        self.stamp += 1;
        self.whole = whole;
        self.first_visible = RoomId::NONE;
        if !self.rooms.is_empty() {
            self.search(scene, viewpoint);
        }
    }

    #[gate(scenery, rooms)]
    fn search(&mut self, scene: &mut Sources, viewpoint: &Viewpoint) {
        if scene.settings.portal_culling.is_on() {
            self.enter(scene, viewpoint.position);
        }
        if self.first_visible == RoomId::NONE {
            (0..self.rooms.len()).for_each(|room| self.see(RoomId(room as u16), self.whole));
            while self.next_pending().is_some() {}
        }
        // Windows only ever grow, so this ends however the portals loop.
        let Rooms { rooms, doorways, .. } = scene.rooms;
        while let Some(room) = self.next_pending() {
            let window = self.rooms[room.index()].sight.window;
            for doorway in &doorways[rooms[room.index()].doorways.range()] {
                let opening = self.opening(doorway.portal.into(), scene, viewpoint);
                self.see(doorway.into, opening.overlap(window));
            }
        }
    }

    /// The index of each room in sight, and its window.
    pub(crate) fn visible(&self) -> impl Iterator<Item = (usize, Window)> {
        let room = |id: RoomId| self.rooms.get(id.index()).map(|room| (id.index(), room));
        core::iter::successors(room(self.first_visible), move |it| room(it.1.next_visible))
            .map(|(index, room)| (index, room.sight.window))
    }

    /// The part of the viewport in which something that lives in these rooms can show.
    pub(crate) fn window_on(&self, residence: &Residence) -> Option<Window> {
        if residence.rooms[0] == RoomId::NONE {
            return Some(self.whole);
        }
        let rooms = residence.rooms.iter().map_while(|id| self.rooms.get(id.index()));
        rooms
            .filter(|it| it.sight.frame == self.stamp)
            .map(|it| it.sight.window)
            .reduce(Window::union)
    }

    /// Starts from the camera's room or, in the thickness of a wall, the doorway's two.
    #[inline(never)]
    fn enter(&mut self, Sources { rooms, objects, .. }: &mut Sources, eye: Vec3) {
        let Some(home) = rooms::touched::<8>(rooms.rooms, &Extent { min: eye, max: eye }) else {
            return;
        };
        home.iter().for_each(|&room| self.see(room, self.whole));
        if home.is_empty() {
            for portal in &*rooms.portals {
                let pose = objects.world(portal.object);
                if stands_in(pose, half_size(portal, pose), eye) {
                    portal.rooms.iter().for_each(|&room| self.see(room, self.whole));
                }
            }
        }
    }

    #[inline(never)]
    fn see(&mut self, id: RoomId, mut window: Window) {
        if window.is_empty() {
            return;
        }
        let room = &mut self.rooms[id.index()];
        if room.sight.frame == self.stamp {
            window = window.union(room.sight.window);
            if window == room.sight.window {
                return;
            }
        } else {
            room.next_visible = core::mem::replace(&mut self.first_visible, id);
            room.next_pending = id;
        }
        room.sight = Sight { frame: self.stamp, window };
        // A room that is not waiting links to itself.
        if room.next_pending == id {
            room.next_pending = core::mem::replace(&mut self.first_pending, id);
        }
    }

    fn next_pending(&mut self) -> Option<RoomId> {
        let id = self.first_pending;
        let room = self.rooms.get_mut(id.index())?;
        self.first_pending = core::mem::replace(&mut room.next_pending, id);
        Some(id)
    }

    #[inline(never)]
    fn opening(&mut self, index: usize, scene: &mut Sources, viewpoint: &Viewpoint) -> Window {
        let (portal, sight) = (&scene.rooms.portals[index], &mut self.openings[index]);
        if sight.frame != self.stamp {
            let passable = portal.flags.contains(PortalFlags::ENABLED | PortalFlags::OPEN)
                && scene.objects.is_active(portal.object);
            let pose = scene.objects.world(portal.object);
            let window = match passable {
                true => outline(pose, half_size(portal, pose), viewpoint),
                false => Window::EMPTY,
            };
            *sight = Sight { frame: self.stamp, window };
        }
        sight.window
    }
}

fn half_size(portal: &Portal, pose: &Pose) -> [Fixed; 2] {
    let [width, height] = portal.half_size;
    if pose.scale.x == Fixed::ONE && pose.scale.y == Fixed::ONE {
        return portal.half_size;
    }
    [saturating_times(width, pose.scale.x), saturating_times(height, pose.scale.y)]
}

#[inline(never)]
fn stands_in(pose: &Pose, [width, height]: [Fixed; 2], eye: Vec3) -> bool {
    let ([across, up, through], offset) = (pose.axes.0, eye - pose.position);
    let within = |axis, half: Fixed| offset.along(axis).saturating_abs() - THRESHOLD < half;
    within(through, Fixed::ZERO) && within(across, width) && within(up, height)
}

/// The rectangle that a portal covers, which may reach past the viewport.
#[inline(always)]
fn outline(pose: &Pose, size: [Fixed; 2], viewpoint: &Viewpoint) -> Window {
    let offset = (pose.position - viewpoint.position).to_bits().map(|bits| bits >> UNIT_SHIFT);
    let [width, height] = size.map(|half| (half + SLACK).to_bits() >> UNIT_SHIFT);
    let (center, reach) = (gte::rotate_long(offset), width + height + 2 * NEAREST);
    let distance = center.iter().fold(0, |most, part| part.abs().max(most));
    let may_stand_in = distance < reach + 3 * (THRESHOLD.to_bits() >> UNIT_SHIFT);
    if distance + reach > FARTHEST || may_stand_in && stands_in(pose, size, viewpoint.position) {
        return Viewport::SCREEN.window();
    }
    if center[2] + reach < 0 {
        return Window::EMPTY;
    }
    let half = |axis: usize, length: i32| {
        // The margin covers what the GTE's 12 fractional bits lose.
        let length = length + (distance >> 10);
        gte::rotate(pose.axes.0[axis].to_q12()).map(|part| (part * length) >> 12)
    };
    let (across, up) = (half(0, width), half(1, height));
    let corners = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
        .map(|(x, y)| [0, 1, 2].map(|i| center[i] + x * across[i] + y * up[i]));

    let mut window = Window { left: i16::MAX, top: i16::MAX, right: i16::MIN, bottom: i16::MIN };
    let mut from = &corners[3];
    for to in &corners {
        if to[2] >= NEAREST {
            cover(&mut window, to, viewpoint.focal_length);
        }
        if (from[2] >= NEAREST) != (to[2] >= NEAREST) {
            cover(&mut window, &cut(from, to), viewpoint.focal_length);
        }
        from = to;
    }
    window
}

/// Widens the window to a point of view space.
#[inline(never)]
fn cover(window: &mut Window, &[x, y, z]: &[i32; 3], focal_length: i32) {
    let [x, y] = [x, y].map(|offset| (offset * focal_length / z.max(1)).clamp(-1024, 1024) as i16);
    *window = window.union(Window { left: x - 2, top: y - 2, right: x + 2, bottom: y + 2 });
}

/// Where an edge crosses the nearest depth.
#[inline(never)]
fn cut(from: &[i32; 3], to: &[i32; 3]) -> [i32; 3] {
    let (part, whole) = (i64::from(NEAREST - from[2]), i64::from(to[2] - from[2]));
    let along = |i: usize| from[i] + (i64::from(to[i] - from[i]) * part / whole) as i32;
    [along(0), along(1), NEAREST]
}
