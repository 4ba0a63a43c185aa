//! The `CameraZone` table.

use greybox_gate::gate;
use greybox_scene::Scene;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, ranged_argument};

use crate::Players;

lua_table! {
    /// Objects that have a `camera_zone`.
    pub enum CameraZone as "CameraZone" {
        /// Whether it takes part.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets its priority, from −1000 to 1000.
        fn SetPriority(object: "GameObject", priority: "integer");
        /// Sets the seconds that its blend takes; 0 cuts.
        fn SetBlendTime(object: "GameObject", seconds: "number");
    }
}

/// Serves a function of `CameraZone`.
#[gate(players, CameraZone)]
pub fn call_camera_zone(
    players: &mut Players,
    scene: &mut Scene,
    vm: &mut Vm,
    function: CameraZone,
) -> Result<u32> {
    let zone = scene.component_argument(vm, "camera_zone", players.zones)?;
    match function {
        CameraZone::SetEnabled => zone.enabled = vm.boolean_argument(1)?.into(),
        CameraZone::SetPriority => {
            ranged_argument(vm, 1, -1000, 1000)?;
            zone.priority = vm.integer_argument(1)? as i16;
        }
        CameraZone::SetBlendTime => zone.blend_time = ranged_argument(vm, 1, 0, 60)?,
    }
    Ok(0)
}
