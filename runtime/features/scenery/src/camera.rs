//! The `Camera` table.

use greybox_gate::gate;
use greybox_scene::{Scene, camera, checked, component};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, ranged_argument, vec3_argument};

lua_table! {
    /// Objects that have a `camera`.
    pub enum Camera as "Camera" {
        /// The camera that the scene is seen through.
        fn GetActive() -> "GameObject?";
        /// Enables this camera and disables all others.
        fn SetActive(object: "GameObject");
        /// The vertical field of view in degrees.
        fn GetFov(object: "GameObject") -> "number";
        /// Sets the vertical field of view, from 10 to 120 degrees.
        fn SetFov(object: "GameObject", degrees: "number");
        /// Where a point shows, in pixels from the screen's top left; nothing if it is behind the camera.
        fn WorldToScreen(point: "Vector3") -> "integer?", "integer?";
    }
}

/// Serves a function of `Camera`.
#[gate(scenery, Camera)]
pub fn call_camera(scene: &mut Scene, vm: &mut Vm, function: Camera) -> Result<u32> {
    match function {
        Camera::GetActive => {
            let active = camera::active(scene.cameras, &scene.objects).map(|it| it.object);
            return scene.give_object(vm, active);
        }
        Camera::WorldToScreen => return world_to_screen(scene, vm),
        _ => {}
    }
    let object = scene.object_argument(vm, 0)?;
    let Some(camera) = component::of(scene.cameras, object).first_mut() else {
        return Err(scene.lacks(vm, object, "camera"));
    };
    match function {
        Camera::GetFov => {
            return vm.give(Value::from_fixed(camera::field_of_view(camera)));
        }
        Camera::SetFov => {
            let [least, most] = camera::FIELDS_OF_VIEW;
            camera.given_field_of_view = ranged_argument(vm, 1, least, most)?;
            camera.focal_length = camera::focal_length(camera.given_field_of_view);
        }
        _ => {
            scene.cameras.iter_mut().for_each(|it| it.enabled = (it.object == object).into());
        }
    }
    Ok(0)
}

fn world_to_screen(scene: &mut Scene, vm: &mut Vm) -> Result<u32> {
    let (point, mut results) = (vec3_argument(vm, 0)?, [Value::NIL; 2]);
    let too_far = |vm: &mut Vm| {
        let problem = "{} is too far from the camera for the engine's numbers";
        vm.bad_argument(0, problem, &[vm.argument(0)])
    };
    if let Some(view) = scene.viewpoint() {
        let way = checked::way(view.position, point).ok_or_else(|| too_far(vm))?;
        for (result, pixel) in results.iter_mut().zip(view.project(way).into_iter().flatten()) {
            if pixel.abs() > i64::from(Value::MAX_SMALL_INTEGER) {
                return Err(too_far(vm));
            }
            *result = Value::integer(pixel as i32);
        }
    }
    vm.give_all(&results)
}
