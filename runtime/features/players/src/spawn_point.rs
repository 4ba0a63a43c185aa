//! Where players start, and start again.

use greybox_gate::gate;
use greybox_pack::math::{Angle, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::Physics;
use greybox_physics::records::collider::CharacterFlags;
use greybox_scene::objects::Objects;

use crate::Players;
use crate::player::{self, yaw_of};
use crate::records::{PlayerFlags, RigFlags, SpawnId};

impl Players<'_> {
    pub(crate) fn find_spawn(&self, id: SpawnId) -> Option<ObjectId> {
        self.spawn_points.iter().find(|it| it.id == id).map(|it| it.object)
    }

    /// As the scene starts, each player takes the next default spawn point. The first takes the
    /// `requested` one instead, if the scene has it.
    #[gate(players, players)]
    pub fn start(
        &mut self,
        requested: Option<SpawnId>,
        physics: &mut Physics,
        objects: &mut Objects,
    ) {
        let mut requested = requested.and_then(|id| self.find_spawn(id));
        let mut defaults = self.spawn_points.iter().filter(|it| it.is_default.is_on());
        for index in 0..self.players.len() {
            let object = self.players[index].object;
            if objects.is_active(object) {
                let default = defaults.find(|it| objects.is_active(it.object)).map(|it| it.object);
                if let Some(point) = requested.take().or(default) {
                    self.set_home(object, point, objects);
                    self.respawn(object, physics, objects);
                }
            }
        }
    }

    /// Makes a player respawn where `point` is now.
    pub(crate) fn set_home(&mut self, object: ObjectId, point: ObjectId, objects: &mut Objects) {
        if let Some(player) = self.get_mut(object) {
            player.home = objects.world_position(point);
            player.home_yaw = yaw_of(objects.world_rotation(point));
        }
    }

    /// Puts a player back at its home, at rest, with the cameras that follow it.
    #[cold]
    pub(crate) fn respawn(
        &mut self,
        object: ObjectId,
        physics: &mut Physics,
        objects: &mut Objects,
    ) {
        let Some(player) = self.get_mut(object) else { return };
        objects.set_world_position(object, player.home);
        player::face(player, objects, player.home_yaw);
        (player.velocity, player.held) = (Vec3::ZERO, [Fixed::ZERO; 2]);
        player.quick_turn_left = 0;
        player.flags.insert(PlayerFlags::RESPAWNED);
        if let Some(character) = physics.character_mut(object) {
            (character.wish, character.climb_speed) = (Vec3::ZERO, Fixed::ZERO);
            character.flags.remove(CharacterFlags::JUMPING);
        }
        for rig in self.rigs.iter_mut().filter(|it| it.target == object) {
            rig.flags.remove(RigFlags::STARTED);
            rig.pitch = Angle(0);
        }
    }
}
