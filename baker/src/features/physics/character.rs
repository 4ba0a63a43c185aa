//! Character controllers.

use bytemuck::Zeroable;
use glam::Vec3;
use greybox_physics::records::collider::{Build, Character, CharacterFlags, ColliderId, PieceId};

use crate::fixed;
use crate::scene::hierarchy::Entry;

/// `gravity` is the scene's. `None` if the object is no character.
pub(crate) fn record(entry: &Entry, collider: ColliderId, gravity: Vec3) -> Option<Character> {
    let components = &entry.object.components;
    let it = components.character()?;
    let motor = components.is_player().then(|| components.motor());
    let falls = it.use_gravity && motor.as_ref().is_none_or(|motor| motor.use_gravity);
    let gravity = motor.map_or(-gravity.y, |motor| motor.gravity);
    let (least_upright, steepest) = Build::slope(fixed::number(it.slope_limit));
    let to_feet = it.offset - Vec3::Y * it.height / 2.0;
    let mut flags = CharacterFlags::empty();
    flags.set(CharacterFlags::USES_GRAVITY, falls);
    flags.set(CharacterFlags::KEEPS_CARRY, it.keeps_platform_speed);
    Some(Character {
        object: entry.id,
        collider,
        flags,
        ground: PieceId::NONE,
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
    })
}
