//! Pointing at things and using them.

use greybox_console::pad::{Buttons, PORTS};
use greybox_gate::gate;
use greybox_pack::arithmetic::{millimetres, product, upwards};
use greybox_pack::math::{Angle, Direction};
use greybox_pack::{Fixed, Name, ObjectId};
use greybox_physics::Physics;
use greybox_physics::collision::cast::Cast;
use greybox_physics::records::collider::{ColliderFlags, ColliderId};
use greybox_scene::input::Controller;
use greybox_scene::objects::Objects;
use greybox_ui::Prompt;

use crate::Players;
use crate::player::right_and_back;
use crate::reach::{self, Viewer};
use crate::records::{
    Interactable, InteractableFlags as Flags, InteractionRay, PlayerFlags, RigMode,
};

/// The seconds for which a player counts as interacting after a use.
const INTERACTING: Fixed = millimetres(500);

/// A ray looks this many times a second, and whenever a button is pressed.
const LOOKS: i32 = 15;

/// Something that was used in the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The one that has the interactable.
    pub object: ObjectId,
    /// The global of its scripts to call.
    pub function: Name,
    /// The player, or the ray's own object. The function gets it as an argument.
    pub user: ObjectId,
}

fn buttons(ray: &InteractionRay, target: &Interactable) -> Buttons {
    if target.buttons.is_empty() { ray.buttons } else { target.buttons }
}

fn is_ready(it: &Interactable, objects: &Objects) -> bool {
    it.flags.contains(Flags::ENABLED) && it.wait == 0 && objects.is_active(it.object)
}

impl Players<'_> {
    pub(crate) fn interactable_index(&self, object: ObjectId) -> Option<usize> {
        self.interactables.binary_search_by_key(&object, |it| it.object).ok()
    }

    /// The prompt to show, for the first ray that points at something.
    pub fn prompt(&self, objects: &Objects) -> Option<Prompt> {
        self.rays.iter().find_map(|ray| {
            let target = &self.interactables[self.interactable_index(ray.focus.some()?)?];
            let text =
                if target.flags.contains(Flags::OWN_PROMPT) { target.prompt } else { ray.prompt };
            (is_ready(target, objects) && self.is_on(ray, objects)).then(|| Prompt {
                object: target.object,
                buttons: buttons(ray, target),
                text,
                canvas: Some(target.canvas).filter(|&name| name != Name::EMPTY),
            })
        })
    }

    /// The next use that scripts have yet to hear of. Each is given once.
    pub fn take_use(&mut self) -> Option<Use> {
        let ray = self.rays.iter_mut().find(|it| it.used != ObjectId::NONE)?;
        let (object, user, function) =
            (core::mem::replace(&mut ray.used, ObjectId::NONE), ray.user, ray.function);
        let target = &self.interactables[self.interactable_index(object)?];
        let function =
            if target.flags.contains(Flags::OWN_FUNCTION) { target.function } else { function };
        Some(Use { object, function, user })
    }

    #[gate(players, interactables)]
    pub(crate) fn interact(
        &mut self,
        pads: &[Controller; PORTS],
        physics: &Physics,
        objects: &mut Objects,
    ) {
        for it in self.interactables.iter_mut() {
            it.wait = it.wait.saturating_sub(1);
        }
        for index in 0..self.rays.len() {
            let ray = &mut self.rays[index];
            ray.age = ray.age.saturating_add(1);
            let is_due = i32::from(ray.age) * LOOKS >= physics.step.rate;
            if !is_due && pads[usize::from(ray.port)].pressed.is_empty() {
                continue;
            }
            let Some(found) = self.look(index, physics, objects) else { continue };
            let (ray, target) = (&mut self.rays[index], &mut self.interactables[found]);
            if pads[usize::from(ray.port)].pressed.intersects(buttons(ray, target)) {
                ray.used = target.object;
                ray.age = u16::MAX;
                target.wait = target.cooldown;
                target.flags.set(Flags::ENABLED, target.flags.contains(Flags::REPEATABLE));
                let user = ray.user;
                if let Some(player) = self.get_mut(user) {
                    player.interacting = INTERACTING;
                }
            }
        }
    }

    /// What a ray points at. Unlike the prompt, this never lags.
    pub(crate) fn focus(
        &mut self,
        ray: usize,
        physics: &Physics,
        objects: &mut Objects,
    ) -> ObjectId {
        if self.rays[ray].age > 0 || !self.is_on(&self.rays[ray], objects) {
            self.look(ray, physics, objects);
        }
        self.rays[ray].focus
    }

    #[inline(never)]
    fn is_on(&self, ray: &InteractionRay, objects: &Objects) -> bool {
        ray.enabled.is_on()
            && objects.is_active(ray.object)
            && self.get(ray.user).is_none_or(|it| it.flags.contains(PlayerFlags::ENABLED))
    }

    /// Sets a ray's focus, and returns the index of that interactable.
    #[inline(never)]
    fn look(&mut self, index: usize, physics: &Physics, objects: &mut Objects) -> Option<usize> {
        let ray = &self.rays[index];
        let is_on = self.is_on(ray, objects);
        let found = is_on.then(|| self.find_target(ray, physics, objects)).flatten();
        let ray = &mut self.rays[index];
        ray.focus = found.map_or(ObjectId::NONE, |it| self.interactables[it].object);
        ray.age = 0;
        found
    }

    /// A player's ray goes from its eyes in the first person, and otherwise from its middle.
    fn aim(&self, ray: &InteractionRay, physics: &Physics, objects: &mut Objects) -> Viewer {
        let (length, radius) = (ray.distance, ray.radius);
        let (Some(player), Some(character)) = (self.get(ray.object), physics.character(ray.object))
        else {
            let pose = objects.world(ray.object);
            let cast = Cast { origin: pose.position, direction: -pose.axes.0[2], length, radius };
            return Viewer { cast, eyes: cast.origin, user: ray.user };
        };
        let rig =
            self.rigs.iter().find(|it| it.target == ray.object && it.mode == RigMode::FIRST_PERSON);
        let (height, pitch) = match rig.filter(|_| length > 0) {
            Some(rig) => (rig.eye_height, rig.pitch),
            None => (character.build.height >> 1, Angle(0)),
        };
        let (Direction([x, _, z]), level) = (right_and_back(player.yaw)[1], pitch.cos());
        let direction = Direction([-product(x, level), pitch.sin(), -product(z, level)]);
        // With no ray, things count from the capsule's side.
        let radius = if length > 0 { radius } else { character.build.radius };
        let cast = Cast { origin: character.feet + upwards(height), direction, length, radius };
        let stature = character.build.height;
        let eyes =
            character.feet + upwards(rig.map_or(stature - (stature >> 3), |it| it.eye_height));
        Viewer { cast, eyes, user: ray.user }
    }

    /// The best of those that the ray reaches.
    fn find_target(
        &self,
        ray: &InteractionRay,
        physics: &Physics,
        objects: &mut Objects,
    ) -> Option<usize> {
        let (viewer, colliders) = (self.aim(ray, physics, objects), &physics.colliders);
        let cast = &viewer.cast;
        let mut best: Option<(Fixed, usize)> = None;
        for (index, it) in self.interactables.iter().enumerate() {
            if !is_ready(it, objects) || ray.target.some().is_some_and(|only| only != it.object) {
                continue;
            }
            let reach = cast.length + cast.radius + it.radius;
            let is_solid = |&id: &ColliderId| {
                id != ColliderId::NONE && colliders.flags(id).contains(ColliderFlags::LIVE)
            };
            let shape = Some(it.collider).filter(is_solid).map(|id| colliders.shape(id));
            let (center, extent) = match shape {
                Some(shape) => (shape.origin, colliders.extent(it.collider)),
                None => (objects.world_position(it.object), it.outline.offset),
            };
            if (center - cast.origin).abs().largest() > reach + extent || it.object == ray.user {
                continue;
            }
            let shape = shape.map(|_| colliders.posed(it.collider, objects));
            if let Some((rank, point)) = reach::approach(cast, it, shape.as_ref(), objects)
                && best.is_none_or(|(best, _)| rank < best)
                && (!ray.needs_sight.is_on() || viewer.sees(it, point, colliders, objects))
            {
                best = Some((rank, index));
            }
        }
        best.map(|(_, index)| index)
    }
}
