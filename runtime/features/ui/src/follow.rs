//! Elements that stay over an object in the world.

use greybox_gate::gate;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::camera::Viewpoint;
use greybox_scene::objects::Objects;
use greybox_scene::records::Camera;

use crate::Ui;
use crate::records::{ElementFlags, ElementId, Follower, LARGEST, Point, Rect};

impl Ui<'_> {
    /// False if too many elements are following already.
    pub(crate) fn follow(
        &mut self,
        element: ElementId,
        object: ObjectId,
        offset: Vec3,
        range: Fixed,
    ) -> bool {
        self.unfollow(element);
        let home = self.element(element).rect.corner - self.element(element).position;
        let free = self.lists.followers.iter().position(|it| it.element == ElementId::NONE);
        let Some(place) = free else { return false };
        self.lists.followers[place] = Follower { element, object, offset, range, home };
        self.followers_in_use = self.followers_in_use.max(place + 1);
        true
    }

    /// Puts the element back where its anchor says.
    pub(crate) fn unfollow(&mut self, id: ElementId) {
        let mut followers = self.lists.followers.iter_mut().take(self.followers_in_use);
        if let Some(follower) = followers.find(|it| it.element == id) {
            follower.element = ElementId::NONE;
            let element = &mut self.lists.elements[id.index()];
            element.rect.corner = follower.home + element.position;
            element.flags.remove(ElementFlags::OUT_OF_SIGHT);
            self.touch();
        }
    }

    /// An object has been spawned in the place of one that was destroyed.
    pub fn forget(&mut self, object: ObjectId) {
        let followers = self.lists.followers.iter_mut().take(self.followers_in_use);
        followers.filter(|it| it.object == object).for_each(|it| it.object = ObjectId::NONE);
    }

    /// The element's place on the screen.
    pub(crate) fn screen_rect(&self, id: ElementId) -> Rect {
        let (mut rect, mut outer) = (self.element(id).rect, self.element(id).parent);
        while let Some(parent) = self.lists.elements.get(outer.index()) {
            (rect.corner, outer) = (rect.corner + parent.rect.corner, parent.parent);
        }
        rect
    }

    /// Call it before drawing, once the camera has moved.
    #[inline(always)]
    pub fn place_followers(&mut self, cameras: &[Camera], objects: &mut Objects) {
        if self.followers_in_use != 0 {
            self.move_followers(cameras, objects);
        }
    }

    #[gate(ui, ui_followers)]
    fn move_followers(&mut self, cameras: &[Camera], objects: &mut Objects) {
        let viewpoint = Viewpoint::find(cameras, objects);
        for index in 0..core::mem::take(&mut self.followers_in_use) {
            let follower = &self.lists.followers[index];
            let Some(id) = follower.element.some() else { continue };
            self.followers_in_use = index + 1;
            if !self.is_shown(id) {
                continue;
            }
            let is_there = follower.object.some().is_some_and(|object| objects.is_active(object));
            let point = viewpoint.as_ref().filter(|_| is_there).and_then(|view| {
                project(
                    view,
                    objects.world_position(follower.object) + follower.offset,
                    follower.range,
                )
            });
            let on_screen = self.screen_rect(id).corner;
            let element = &mut self.lists.elements[id.index()];
            let before = (element.rect.corner, element.flags);
            element.flags.set(ElementFlags::OUT_OF_SIGHT, point.is_none());
            if let Some(point) = point {
                let wanted = point - element.pivot + element.position;
                element.rect.corner = element.rect.corner + (wanted - on_screen);
            }
            if before != (element.rect.corner, element.flags) {
                self.touch();
            }
        }
    }
}

/// None if the point is behind the camera, beyond `range`, or far off the screen.
fn project(viewpoint: &Viewpoint, point: Vec3, range: Fixed) -> Option<Point> {
    let [mut x, mut y, mut depth] = viewpoint.to_view(point - viewpoint.position).to_bits();
    if depth < viewpoint.near.to_bits() || depth > range.to_bits() {
        return None;
    }
    let most = i32::MAX / 4 / viewpoint.focal_length.max(1);
    while x.unsigned_abs().max(y.unsigned_abs()) > most as u32 {
        (x, y, depth) = (x >> 2, y >> 2, depth >> 2);
    }
    let pixels = |along: i32, middle: i16| {
        let halves = (2 * along * viewpoint.focal_length).checked_div(depth)?;
        let pixels = (halves + halves.signum()) / 2;
        (pixels.abs() < i32::from(LARGEST.x)).then(|| pixels as i16 + middle)
    };
    Some(Point::new(pixels(x, Point::SCREEN.x / 2)?, pixels(y, Point::SCREEN.y / 2)?))
}
