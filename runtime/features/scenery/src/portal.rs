//! The `Portal` table.

use greybox_gate::gate;
use greybox_render::Scenery;
use greybox_render::records::room::PortalFlags;
use greybox_scene::Scene;
use greybox_script::{Result, Value, Vm, lua_table};
use greybox_scripting::arguments::ObjectArguments;

lua_table! {
    /// Objects that have a `portal`.
    pub enum Portal as "Portal" {
        /// Opens or closes the portal. A closed one hides the room behind it.
        fn SetOpen(object: "GameObject", open: "boolean");
        /// Whether the portal is open.
        fn IsOpen(object: "GameObject") -> "boolean";
    }
}

/// Serves a function of `Portal`.
#[gate(scenery, Portal)]
pub fn call_portal(
    scenery: &mut Scenery,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Portal,
) -> Result<u32> {
    let portal = scene.component_argument(vm, "portal", scenery.rooms.portals)?;
    match function {
        Portal::SetOpen => portal.flags.set(PortalFlags::OPEN, vm.boolean_argument(1)?),
        Portal::IsOpen => return vm.give(Value::boolean(portal.flags.contains(PortalFlags::OPEN))),
    }
    Ok(0)
}
