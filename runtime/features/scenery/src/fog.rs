//! The `Fog` table.

use greybox_gate::gate;
use greybox_render::Scenery;
use greybox_render::records::settings;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{color_argument, ranged_argument};

lua_table! {
    /// Fog by distance from the camera.
    pub enum Fog as "Fog" {
        /// Begins the fog at `start` metres, and leaves only its colour at `finish`.
        fn Set(color: "Color", start: "number", finish: "number");
        /// Removes the fog.
        fn Clear();
    }
}

/// Serves a function of `Fog`.
#[gate(scenery, Fog)]
pub fn call_fog(scenery: &mut Scenery, vm: &mut Vm, function: Fog) -> Result<u32> {
    scenery.settings.fog = match function {
        Fog::Clear => settings::Fog::default(),
        Fog::Set => {
            let color = color_argument(vm, 0)?;
            let (start, end) =
                (ranged_argument(vm, 1, 0, 10_000)?, ranged_argument(vm, 2, 0, 10_000)?);
            if end <= start {
                return Err(vm.bad_argument(2, "the fog must finish beyond its start", &[]));
            }
            settings::Fog { color, start, end }
        }
    };
    Ok(0)
}
