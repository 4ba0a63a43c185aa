//! The `Camera` table.

use greybox_pack::api::Camera;
use greybox_script::{Result, Value, Vm};
use greybox_sim::camera::{self, Viewpoint};

use super::{ranged_argument, vec3_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Camera) -> Result<u32> {
    let world = &mut game.world;
    match function {
        Camera::GetActive => {
            let active = camera::active(world.cameras, &world.objects).map(|it| it.object);
            return game.give_object(vm, active);
        }
        Camera::WorldToScreen => {
            let point = vec3_argument(vm, 0)?;
            let pixel =
                Viewpoint::find(world.cameras, &mut world.objects).and_then(|it| it.project(point));
            return vm.give_all(&pixel.map_or([Value::NIL; 2], |pixel| pixel.map(Value::integer)));
        }
        _ => {}
    }
    let camera = game.component_argument(vm, "camera", |game| game.world.cameras)?;
    match function {
        Camera::GetFov => {
            return vm.give(Value::fraction(camera::field_of_view(camera.focal_length)));
        }
        Camera::SetFov => {
            camera.focal_length = camera::focal_length(ranged_argument(vm, 1, 10, 120)?)
        }
        _ => {
            let chosen = camera.object;
            game.world.cameras.iter_mut().for_each(|it| it.enabled = (it.object == chosen).into());
        }
    }
    Ok(0)
}
