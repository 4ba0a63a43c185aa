//! The `Scene` table.

use greybox_pack::api::Scene;
use greybox_script::{Result, Value, Vm};

use super::audio::hash_argument;
use crate::game::Game;
use crate::session::Spawn;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Scene) -> Result<u32> {
    let session = &mut *game.session;
    let result = match function {
        Scene::Load => {
            let Some(scene) = session.storage.find_scene(hash_argument(vm, 0)?) else {
                return Err(vm.bad_argument(0, "no scene is named \"{}\"", &[vm.argument(0)]));
            };
            session.depart(scene, vm.optional(1, spawn_argument)?.unwrap_or(Spawn::NONE));
            return Ok(0);
        }
        Scene::Reload => {
            session.depart(session.scene, vm.optional(0, spawn_argument)?.unwrap_or(session.spawn));
            return Ok(0);
        }
        Scene::GetName => game.scripts.scene_name(),
        Scene::GetSpawn => session.spawn.name().map_or(Ok(Value::NIL), |it| vm.new_string(it))?,
        Scene::IsLeaving => Value::boolean(session.is_leaving()),
    };
    vm.give(result)
}

#[inline(never)]
fn spawn_argument(vm: &mut Vm, index: u32) -> Result<Spawn> {
    let name = vm.string_argument(index)?;
    vm.bytes(name).and_then(Spawn::named).ok_or_else(|| {
        let most = Value::integer(Spawn::MOST_BYTES as i32);
        vm.bad_argument(index, "a spawn's name has at most {} bytes", &[most])
    })
}
