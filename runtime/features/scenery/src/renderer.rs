//! The `Renderer` table.

use greybox_gate::gate;
use greybox_physics::Physics;
use greybox_render::Scenery;
use greybox_render::records::mesh::Tint;
use greybox_scene::records::ObjectFlags;
use greybox_scene::{Scene, component};
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{ObjectArguments, color_argument, ranged_vector_argument};

lua_table! {
    /// Objects that have a `mesh_renderer`.
    pub enum Renderer as "Renderer" {
        /// Shows or hides the mesh, and leaves the object's other components running.
        fn SetVisible(object: "GameObject", visible: "boolean");
        /// Whether the mesh is switched on, on the screen or not.
        fn IsVisible(object: "GameObject") -> "boolean";
        /// Changes the colours of an object that is not static, and white restores them. Channels up to 1
        /// multiply them. Those of a `Vector3` go on to 2, and above 1 add white, as for a hit flash.
        fn SetTint(object: "GameObject", color: "Color");
    }
}

/// Serves a function of `Renderer`.
#[gate(scenery, Renderer)]
pub fn call_renderer(
    scenery: &mut Scenery,
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Renderer,
) -> Result<u32> {
    let object = scene.object_argument(vm, 0)?;
    let flags = scene.objects.flags(object);
    if !flags.contains(ObjectFlags::HAS_MESH) {
        return Err(scene.lacks(vm, object, "mesh_renderer"));
    }
    match function {
        Renderer::SetVisible => {
            scene.objects.set_flag(object, ObjectFlags::RENDERS, vm.boolean_argument(1)?);
            physics.colliders.revise_floors();
        }
        Renderer::IsVisible => {
            return vm.give(Value::boolean(flags.contains(ObjectFlags::RENDERS)));
        }
        Renderer::SetTint => {
            scene.require_dynamic(vm, object)?;
            let tint = tint_argument(vm, 1)?;
            component::of(scenery.drawables.renderers, object)
                .iter_mut()
                .for_each(|it| it.look.tint = tint);
        }
    }
    Ok(0)
}

fn tint_argument(vm: &mut Vm, index: u32) -> Result<Tint> {
    let channels = match vm.vector(vm.argument(index)) {
        Some(_) => {
            let factors = ranged_vector_argument(vm, index, 0, 2)?.to_bits();
            factors.map(|it| (it as u32 * 255 + 0x8000) >> 16)
        }
        None => color_argument(vm, index)?.channels().map(u32::from),
    };
    Ok(Tint::new(channels))
}
