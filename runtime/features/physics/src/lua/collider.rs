//! The `Collider` table.

use greybox_gate::gate;
use greybox_pack::Fixed;
use greybox_pack::arithmetic::{millimetres, upwards};
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::{
    ObjectArguments, new_vec3, number_between, ranged_argument, ranged_vector_argument,
};

use super::query::{REACH, layer_mask};
use crate::Physics;
use crate::collision::half_bounds;
use crate::convex::ConvexKind;
use crate::records::collider::{ColliderFlags as Flags, ColliderId, LAYERS};

lua_table! {
    /// Objects that have a `collider`, a `rigid_body` or a `character_controller`.
    pub enum Collider as "Collider" {
        /// Switches it on or off. A character that is off does not move either.
        fn SetEnabled(object: "GameObject", enabled: "boolean");
        /// Its own switch.
        fn IsEnabled(object: "GameObject") -> "boolean";
        /// Makes a box, sphere or capsule a trigger, or solid.
        fn SetTrigger(object: "GameObject", trigger: "boolean");
        /// Whether it is a trigger.
        fn IsTrigger(object: "GameObject") -> "boolean";
        /// Moves it to a layer from 0 to 15.
        fn SetLayer(object: "GameObject", layer: "integer");
        /// Its layer.
        fn GetLayer(object: "GameObject") -> "integer";
        /// Sets the layers that it meets.
        fn SetCollidesWith(object: "GameObject", layers: "integer[]");
        /// Resizes a dynamic box, in its object's space.
        fn SetSize(object: "GameObject", size: "Vector3");
        /// Resizes a dynamic sphere or capsule. With a `height` it is a capsule.
        fn SetRadius(object: "GameObject", radius: "number", height: "number?");
        /// Moves a dynamic collider within its object's space.
        fn SetOffset(object: "GameObject", offset: "Vector3");
        /// The centre and size of the axis-aligned box around it, in the world.
        fn GetBounds(object: "GameObject") -> "Vector3", "Vector3";
    }
}

#[inline(never)]
pub(crate) fn collider_argument(
    physics: &Physics,
    scene: &Scene,
    vm: &mut Vm,
    index: u32,
) -> Result<ColliderId> {
    let object = scene.object_argument(vm, index)?;
    let found = physics.colliders.of(object);
    found.ok_or_else(|| vm.bad_argument(index, "\"{}\" has no collider", &[scene.name_of(object)]))
}

/// Serves a function of `Collider`.
#[gate(physics, Collider)]
pub fn call_collider(
    physics: &mut Physics,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Collider,
) -> Result<u32> {
    let id = collider_argument(physics, scene, vm, 0)?;
    let colliders = &mut physics.colliders;
    let mut record = *colliders.get(id);
    match function {
        Collider::IsEnabled => {
            return vm.give(Value::boolean(record.flags.contains(Flags::ENABLED)));
        }
        Collider::IsTrigger => {
            return vm.give(Value::boolean(record.flags.contains(Flags::TRIGGER)));
        }
        Collider::GetLayer => return vm.give(Value::integer(record.layer.trailing_zeros() as i32)),
        Collider::GetBounds => {
            colliders.sync(&mut scene.objects);
            let shape = colliders.posed(id, &scene.objects);
            let (center, half) = (shape.origin, half_bounds(&shape));
            let both = [new_vec3(vm, center)?, new_vec3(vm, half + half)?];
            return vm.give_all(&both);
        }
        Collider::SetEnabled => record.flags.set(Flags::ENABLED, vm.boolean_argument(1)?),
        Collider::SetTrigger if record.flags.intersects(Flags::MESH | Flags::CHARACTER) => {
            return Err(vm.bad_argument(0, "a mesh or a character cannot be a trigger", &[]));
        }
        Collider::SetTrigger => record.flags.set(Flags::TRIGGER, vm.boolean_argument(1)?),
        Collider::SetLayer => {
            ranged_argument(vm, 1, 0, LAYERS as i16 - 1)?;
            record.layer = 1 << vm.integer_argument(1)?;
        }
        Collider::SetCollidesWith => {
            record.mask = layer_mask(vm, vm.argument(1))
                .ok_or_else(|| vm.wrong_type(1, "a list of layers from 0 to 15"))?;
        }
        Collider::SetSize | Collider::SetRadius | Collider::SetOffset => {
            scene.require_dynamic(vm, record.object)?;
            return resize(physics, vm, function, id).map(|()| 0);
        }
    }
    colliders.replace(id, record);
    Ok(0)
}

fn resize(physics: &mut Physics, vm: &mut Vm, function: Collider, id: ColliderId) -> Result<()> {
    let colliders = &mut physics.colliders;
    let is_box = colliders.shape(id).kind == ConvexKind::BOX;
    let problem = match function {
        _ if colliders.flags(id).contains(Flags::CHARACTER) => "it is a character: use SetHeight",
        Collider::SetSize if !is_box => "it is round: use SetRadius",
        Collider::SetRadius if is_box => "it is a box: use SetSize",
        Collider::SetSize => {
            let half = ranged_vector_argument(vm, 1, 0, REACH)?.scaled(Fixed::ONE / 2);
            colliders.resize(id).half_size = half;
            return Ok(());
        }
        Collider::SetRadius => {
            let most = Fixed::from(REACH);
            let radius = number_between(vm, 1, millimetres(5), most / 2)?;
            let height = vm.optional(2, |vm, index| number_between(vm, index, radius * 2, most))?;
            let mover = colliders.resize(id);
            mover.radius = radius;
            mover.half_size = height.map_or(mover.half_size, |height| upwards(height / 2));
            return Ok(());
        }
        _ => {
            colliders.resize(id).center = ranged_vector_argument(vm, 1, -REACH, REACH)?;
            return Ok(());
        }
    };
    Err(vm.bad_argument(0, problem, &[]))
}
