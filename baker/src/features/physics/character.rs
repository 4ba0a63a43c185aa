//! Character controllers.

use bytemuck::Zeroable;
use glam::Vec3;
use greybox_pack::collider::{Build, Character, CharacterFlags, ColliderId};

use super::fields::CharacterController;
use crate::features::Components;
use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// The object's controller, which a player has even if it is not written.
pub fn of(components: &Components) -> Option<CharacterController> {
    let written = components.character_controller.as_ref().map(|it| it.value.clone());
    written.or_else(|| components.is_player().then(CharacterController::default))
}

pub fn bake(entry: &Entry, collider: ColliderId, bake: &mut Bake) {
    let components = &entry.object.components;
    let Some(it) = of(components) else { return };
    let motor = components.is_player().then(|| components.motor());
    let falls = it.use_gravity && motor.as_ref().is_none_or(|motor| motor.use_gravity);
    let gravity = motor.map_or(-bake.file.scene.physics.gravity.y, |motor| motor.gravity);
    let (least_upright, steepest) = Build::slope(fixed::number(it.slope_limit));
    let to_feet = it.offset - Vec3::Y * it.height / 2.0;
    bake.sections.characters.push(Character {
        object: entry.id,
        collider,
        flags: if falls { CharacterFlags::USES_GRAVITY } else { CharacterFlags::empty() },
        ground: ColliderId::NONE,
        build: Build {
            radius: fixed::number(it.radius),
            height: fixed::number(it.height).max(fixed::number(it.radius) * 2),
            step: fixed::number(it.step()),
            skin: fixed::number(it.skin_width),
            least_upright,
            steepest,
        },
        to_feet: fixed::vector(to_feet),
        gravity: fixed::number(gravity.max(0.0)),
        push_strength: fixed::number(it.push_strength),
        feet: fixed::vector(entry.position() + to_feet),
        ..Character::zeroed()
    });
}
