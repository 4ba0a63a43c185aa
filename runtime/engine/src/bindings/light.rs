//! The `Light` table.

use greybox_pack::api::Light;
use greybox_script::{Result, Vm};
use greybox_sim::component;

use super::{color_argument, ranged_argument, vec3_argument};
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Light) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let directional = component::of(game.world.directional_lights, object).first_mut();
    let point = component::of(game.world.point_lights, object).first_mut();
    let (enabled, color, intensity) = match (function, directional, point) {
        (Light::SetRange, _, Some(light)) => {
            light.range = ranged_argument(vm, 1, 0, 1000)?;
            light.lit = greybox_pack::object::PointLight::EVERYWHERE;
            return Ok(0);
        }
        (Light::SetAmbient, Some(light), _) => {
            return color_argument(vm, 1).map(|it| light.ambient = it).map(|()| 0);
        }
        (Light::SetDirection, Some(light), _) => {
            let way = vec3_argument(vm, 1)?.split();
            (light.direction, _) =
                way.ok_or_else(|| vm.bad_argument(1, "the direction has no length", &[]))?;
            return Ok(0);
        }
        (Light::SetRange, ..) => return Err(game.lacks(vm, object, "point_light")),
        (Light::SetAmbient | Light::SetDirection, ..) => {
            return Err(game.lacks(vm, object, "directional_light"));
        }
        (_, Some(light), _) => (&mut light.enabled, &mut light.color, &mut light.intensity),
        (_, _, Some(light)) => (&mut light.enabled, &mut light.color, &mut light.intensity),
        _ => return Err(game.lacks(vm, object, "light")),
    };
    match function {
        Light::SetEnabled => *enabled = vm.boolean_argument(1)?.into(),
        Light::SetColor => *color = color_argument(vm, 1)?,
        _ => *intensity = ranged_argument(vm, 1, 0, 4)?,
    }
    Ok(0)
}
