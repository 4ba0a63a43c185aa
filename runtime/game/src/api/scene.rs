//! The `Scene` table.

use greybox_gate::gate;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::hash_argument;

use crate::Game;
use crate::session::Spawn;

lua_table! {
    /// The project's scenes.
    pub enum Scene as "Scene" {
        /// Fades out, and then changes to a scene. The player starts at the spawn point named
        /// `spawn`. Once a change has been asked for, later calls do nothing.
        fn Load(name: "SceneName", spawn: "SpawnName?");
        /// Starts this scene afresh, by default at the spawn point that it was entered by.
        fn Reload(spawn: "SpawnName?");
        /// This scene's name.
        fn GetName() -> "string";
        /// The `spawn` that this scene was loaded with.
        fn GetSpawn() -> "string?";
        /// Whether the scene is fading out for another.
        fn IsLeaving() -> "boolean";
    }
}

#[gate(scripting, Scene)]
#[cfg_attr(target_os = "psx", optimize(size))]
pub(super) fn call(game: &mut Game, vm: &mut Vm, function: Scene) -> Result<u32> {
    let session = &mut *game.session;
    let result = match function {
        Scene::Load => {
            let Some(scene) = session.find_scene(hash_argument(vm, 0)?) else {
                return Err(vm.bad_argument(0, "no scene is named \"{}\"", &[vm.argument(0)]));
            };
            session.depart(scene, vm.optional(1, spawn_argument)?.unwrap_or(Spawn::NONE));
            return Ok(0);
        }
        Scene::Reload => {
            session
                .depart(session.scene(), vm.optional(0, spawn_argument)?.unwrap_or(session.spawn));
            return Ok(0);
        }
        Scene::GetName => game.scripts.settings.scene_name,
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
