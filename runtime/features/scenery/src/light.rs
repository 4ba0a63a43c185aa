//! The `Light` table.

use greybox_gate::gate;
use greybox_render::Scenery;
use greybox_scene::{Scene, component};
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, color_argument, ranged_argument, vec3_argument,
};

lua_table! {
    /// Objects that have a `directional_light` or a `point_light`. Baked lighting does not change.
    pub enum Light as "Light" {
        /// Switches the light on or off.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Sets the light's colour.
        fn SetColor(object: "GameObject", color: "Color");
        /// Sets what multiplies the colour, from 0 to 4.
        fn SetIntensity(object: "GameObject", intensity: "number");
        /// Sets the metres at which nothing is left of a point light.
        fn SetRange(object: "GameObject", range: "number");
        /// Sets the way that a directional light travels, in its object's space.
        fn SetDirection(object: "GameObject", direction: "Vector3");
        /// Sets the light that a directional light adds from all sides.
        fn SetAmbient(object: "GameObject", color: "Color");
    }
}

/// Serves a function of `Light`.
#[gate(scenery, Light)]
pub fn call_light(
    scenery: &mut Scenery,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Light,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let directional = component::of(scenery.directional_lights, object).first_mut();
    let point = component::of(scenery.point_lights, object).first_mut();
    let (enabled, color, intensity) = match (function, directional, point) {
        (Light::SetRange, _, Some(light)) => {
            light.range = ranged_argument(vm, 1, 0, 1000)?;
            light.lit = greybox_render::records::light::PointLight::EVERYWHERE;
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
        (Light::SetRange, ..) => return Err(scene.lacks(vm, object, "point_light")),
        (Light::SetAmbient | Light::SetDirection, ..) => {
            return Err(scene.lacks(vm, object, "directional_light"));
        }
        (_, Some(light), _) => (&mut light.enabled, &mut light.color, &mut light.intensity),
        (_, _, Some(light)) => (&mut light.enabled, &mut light.color, &mut light.intensity),
        _ => return Err(scene.lacks(vm, object, "light")),
    };
    match function {
        Light::SetEnabled => *enabled = vm.boolean_argument(1)?.into(),
        Light::SetColor => *color = color_argument(vm, 1)?,
        _ => *intensity = ranged_argument(vm, 1, 0, 4)?,
    }
    Ok(0)
}
