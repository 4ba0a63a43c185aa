//! The `InteractionRay` table.

use greybox_pack::api::InteractionRay;
use greybox_script::{Result, Vm};
use greybox_sim::world::World;

use super::ranged_argument;
use super::ranges::optional_ranged;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: InteractionRay) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let mut rays = game.world.players.rays.iter_mut().enumerate();
    let Some((index, ray)) = rays.find(|(_, it)| it.object == object || it.user == object) else {
        return Err(game.lacks(vm, object, "interaction_ray"));
    };
    match function {
        InteractionRay::SetEnabled => ray.enabled = vm.boolean_argument(1)?.into(),
        InteractionRay::SetDistance => {
            let radius = optional_ranged(vm, 2, 0, 50)?.unwrap_or(ray.radius);
            (ray.distance, ray.radius) = (ranged_argument(vm, 1, 0, 500)?, radius);
        }
        InteractionRay::GetFocus => {
            let World { players, physics, objects, .. } = &mut game.world;
            physics.colliders.sync(objects);
            let focus = players.focus(index, physics, objects);
            let focus = focus.some().filter(|&it| objects.is_active(it));
            return game.give_object(vm, focus);
        }
    }
    Ok(0)
}
