//! The `Renderer` table.

use greybox_pack::api::Renderer;
use greybox_pack::object::ObjectFlags;
use greybox_script::{Result, Value, Vm};
use greybox_sim::component;

use super::color_argument;
use crate::game::Game;

#[inline(never)]
pub fn call(game: &mut Game, vm: &mut Vm, function: Renderer) -> Result<u32> {
    let object = game.object_argument(vm, 0)?;
    let flags = game.world.objects.flags(object);
    if !flags.contains(ObjectFlags::HAS_MESH) {
        return Err(game.lacks(vm, object, "mesh_renderer"));
    }
    match function {
        Renderer::SetVisible => {
            game.world.objects.set_flag(object, ObjectFlags::RENDERS, vm.boolean_argument(1)?);
            game.world.physics.colliders.revise_floors();
        }
        Renderer::IsVisible => {
            return vm.give(Value::boolean(flags.contains(ObjectFlags::RENDERS)));
        }
        Renderer::SetTint => {
            game.require_dynamic(vm, object)?;
            let tint = color_argument(vm, 1)?;
            component::of(game.renderer.scenery.renderers, object)
                .iter_mut()
                .for_each(|it| it.look.tint = tint);
        }
    }
    Ok(0)
}
