//! The `Screen` table.

use greybox_gate::gate;
use greybox_render::Scenery;
use greybox_render::records::settings::Fade;
use greybox_scene::Scene;
use greybox_script::{Result, Vm, lua_table};
use greybox_scripting::arguments::{color_argument, ranged_argument};

lua_table! {
    /// The picture as a whole.
    pub enum Screen as "Screen" {
        /// Sets what shows where nothing is drawn.
        fn SetBackground(color: "Color");
        /// Fades to a colour, black by default, over `seconds` of real time.
        fn FadeOut(seconds: "number", color: "Color?");
        /// Fades back from the colour.
        fn FadeIn(seconds: "number");
    }
}

/// Serves a function of `Screen`.
#[gate(scenery, Screen)]
pub fn call_screen(
    scenery: &mut Scenery,
    scene: &mut Scene,
    vm: &mut Vm,
    function: Screen,
) -> Result<u32> {
    let settings = &mut scenery.settings;
    if function == Screen::SetBackground {
        settings.background = color_argument(vm, 0)?;
        return Ok(0);
    }
    let step = Fade::step_over(scene.time.ticks_in(ranged_argument(vm, 0, 0, 60)?));
    if function == Screen::FadeOut {
        settings.fade.color = vm.optional(1, color_argument)?.unwrap_or_default();
    }
    settings.fade.step = if function == Screen::FadeOut { step } else { -step };
    Ok(0)
}
