//! The `InteractionRay` table.

use greybox_gate::gate;
use greybox_physics::Physics;
use greybox_scene::Scene;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, optional_ranged, ranged_argument};

use crate::Players;

lua_table! {
    /// What finds things to use. `object` has an `interaction_ray`, or is a player.
    pub enum InteractionRay as "InteractionRay" {
        /// Whether it finds anything.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets its reach, and perhaps its sphere's radius, in metres.
        fn SetDistance(object: "GameObject", distance: "number", radius: "number?");
        /// The interactable that a press would use. There is none while the player ignores the pad.
        fn GetFocus(object: "GameObject") -> "GameObject?";
    }
}

/// Serves a function of `InteractionRay`. `is_locked` says that a timeline keeps the pads from the
/// players.
#[gate(players, InteractionRay)]
pub fn call_interaction_ray(
    players: &mut Players,
    is_locked: bool,
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: InteractionRay,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let mut rays = players.rays.iter_mut().enumerate();
    let Some((index, ray)) = rays.find(|(_, it)| it.object == object || it.user == object) else {
        return Err(scene.lacks(vm, object, "interaction_ray"));
    };
    match function {
        InteractionRay::SetEnabled => ray.enabled = vm.boolean_argument(1)?.into(),
        InteractionRay::SetDistance => {
            let radius = optional_ranged(vm, 2, 0, 50)?.unwrap_or(ray.radius);
            (ray.distance, ray.radius) = (ranged_argument(vm, 1, 0, 500)?, radius);
        }
        InteractionRay::GetFocus if is_locked => return scene.give_object(vm, None),
        InteractionRay::GetFocus => {
            let objects = &mut scene.objects;
            physics.colliders.sync(objects);
            let focus = players.focus(index, physics, objects);
            let focus = focus.some().filter(|&it| objects.is_active(it));
            return scene.give_object(vm, focus);
        }
    }
    Ok(0)
}
