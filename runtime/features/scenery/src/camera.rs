//! The `Camera` table.

use greybox_gate::gate;
use greybox_scene::{Scene, camera, component};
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
        Camera::WorldToScreen => {
            let point = vec3_argument(vm, 0)?;
            let pixel = scene.viewpoint().and_then(|it| it.project(point));
            return vm.give_all(&pixel.map_or([Value::NIL; 2], |pixel| pixel.map(Value::integer)));
        }
        _ => {}
    }
    let object = scene.object_argument(vm, 0)?;
    let Some(camera) = component::of(scene.cameras, object).first_mut() else {
        return Err(scene.lacks(vm, object, "camera"));
    };
    match function {
        Camera::GetFov => {
            return vm.give(Value::fraction(camera::field_of_view(camera.focal_length)));
        }
        Camera::SetFov => {
            camera.focal_length = camera::focal_length(ranged_argument(vm, 1, 10, 120)?)
        }
        _ => {
            scene.cameras.iter_mut().for_each(|it| it.enabled = (it.object == object).into());
        }
    }
    Ok(0)
}
