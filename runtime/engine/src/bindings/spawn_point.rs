//! The `SpawnPoint` table.

use greybox_pack::api::SpawnPoint;
use greybox_pack::player::SpawnId;
use greybox_script::{Result, Vm};

use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, SpawnPoint::Find: SpawnPoint) -> Result<u32> {
    let players = &game.world.players;
    let found = match vm.optional(0, Vm::string_argument)?.and_then(|id| vm.bytes(id)) {
        Some(id) => players.find_spawn(SpawnId::of(id)),
        None => players.spawn_points.iter().find(|it| it.is_default.is_on()).map(|it| it.object),
    };
    game.give_object(vm, found.filter(|&it| game.roster.is_alive(it)))
}
