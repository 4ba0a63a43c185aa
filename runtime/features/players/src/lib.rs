//! Players, the cameras that follow them, and the things that they can use.

#![no_std]
#![forbid(unsafe_code)]

mod camera_rig;
mod camera_zone;
pub mod interaction;
pub mod lua;
pub mod player;
mod reach;
pub mod records;
mod spawn_point;

use greybox_pack::ObjectId;
use greybox_pack::sections::InPlace;

use crate::records::{
    CameraRig, CameraZone, Interactable, InteractionRay, Player, PlayersSections, SpawnPoint,
};

greybox_scene::components!(CameraZone, Interactable);

/// A scene's players, camera rigs and interactables.
pub struct Players<'a> {
    /// One for each object that a pad controls.
    pub players: &'a mut [Player],
    pub(crate) rigs: &'a mut [CameraRig],
    pub(crate) zones: &'a mut [CameraZone],
    pub(crate) rays: &'a mut [InteractionRay],
    pub(crate) interactables: &'a mut [Interactable],
    pub(crate) spawn_points: &'a [SpawnPoint],
}

impl<'a> Players<'a> {
    /// From a loaded pack.
    pub fn new(sections: PlayersSections<InPlace<'a>>) -> Self {
        Self {
            players: sections.players,
            rigs: sections.rigs,
            zones: sections.zones,
            rays: sections.rays,
            interactables: sections.interactables,
            spawn_points: sections.spawn_points,
        }
    }

    /// Whether a step has anything to do.
    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
            && self.rigs.is_empty()
            && self.rays.is_empty()
            && self.interactables.is_empty()
    }

    /// Gives an object that is being spawned the records of its prefab, but for their references.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        macro_rules! restore {
            ($records:ident, $record:ident $(, $kept:ident)*) => {
                let fresh = self.$records.iter().find(|it| it.object == template).copied();
                let own = self.$records.iter_mut().find(|it| it.object == object);
                if let (Some(fresh), Some(own)) = (fresh, own) {
                    *own = $record { object, $($kept: own.$kept,)* ..fresh };
                }
            };
        }
        restore!(players, Player);
        restore!(rigs, CameraRig, camera, target);
        restore!(zones, CameraZone, camera, target);
        restore!(rays, InteractionRay, user, target);
        restore!(interactables, Interactable);
    }
}
