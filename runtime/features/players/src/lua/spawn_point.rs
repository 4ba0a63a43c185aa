//! The `SpawnPoint` table.

use greybox_gate::gate;
use greybox_scene::Scene;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::ObjectArguments;

use crate::Players;
use crate::records::SpawnId;

lua_table! {
    /// Objects that have a `spawn_point`.
    pub enum SpawnPoint as "SpawnPoint" {
        /// The spawn point with this id, or without one the first default one.
        fn Find(id: "string?") -> "GameObject?";
    }
}

/// Serves a function of `SpawnPoint`.
#[gate(players, SpawnPoint)]
pub fn call_spawn_point(
    players: &mut Players,
    scene: &mut Scene,
    vm: &mut Vm,
    SpawnPoint::Find: SpawnPoint,
) -> Result<u32> {
    let found = match vm.optional(0, Vm::string_argument)?.and_then(|id| vm.bytes(id)) {
        Some(id) => players.find_spawn(SpawnId::of(id)),
        None => players.spawn_points.iter().find(|it| it.is_default.is_on()).map(|it| it.object),
    };
    scene.give_object(vm, found.filter(|&it| scene.roster.is_alive(it)))
}
