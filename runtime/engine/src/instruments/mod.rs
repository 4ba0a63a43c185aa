//! The recording, the profiler and the overlay that a bake may have added to the game.

mod outlines;
mod overlay;
mod playback;

use greybox_console::pad::{PORTS, Pad};
use greybox_game::Game;
use greybox_game::instruments::{Instruments as Fitted, OVERLAY_BYTES};
use greybox_game::stats::FrameStats;
use greybox_gate::gate;
use greybox_hal::profiler;
use greybox_hal::video::Display;
use greybox_render::Renderer;
use greybox_script::Vm;

use self::overlay::Overlay;
use self::playback::Playback;
pub(crate) use self::playback::end;
use crate::storage::Storage;

pub(crate) struct Instruments {
    fitted: Fitted,
    playback: Playback,
    overlay: Option<Overlay>,
}

impl Instruments {
    /// `None` for a plain game. The overlay's memory comes off the end of `arena`.
    #[inline(never)]
    pub(crate) fn new(storage: &Storage, arena: &mut &'static mut [u32]) -> Option<Self> {
        let fitted = storage.catalog().instruments;
        if fitted.contains(Fitted::PROFILER) {
            profiler::start();
        }
        let has_overlay = fitted.intersects(Fitted::OVERLAY);
        let memory =
            has_overlay.then(|| arena.split_off_mut(arena.len() - OVERLAY_BYTES / 4..)).flatten();
        (!fitted.is_empty() || !storage.cues().is_empty()).then(|| Self {
            fitted,
            playback: Playback::new(storage.cues(), fitted),
            overlay: memory.map(|memory| Overlay::new(memory, fitted)),
        })
    }

    pub(crate) fn enter_scene(&mut self) {
        if let Some(overlay) = &mut self.overlay {
            overlay.forget_functions();
        }
    }

    /// Samples name Lua functions until [`Self::end_ticks`]. The VM must stay where it is.
    #[inline(never)]
    pub(crate) fn begin_ticks(&self, game: &Game, vm: &Vm) {
        if self.fitted.contains(Fitted::PROFILER) && !game.scripts.is_empty() {
            watch_scripts(vm);
        }
    }

    pub(crate) fn end_ticks(&self) {
        profiler::stop_watching();
    }

    /// Changes a tick's pads, and says whether a frame must follow that tick at once.
    #[gate(instruments, instruments)]
    pub(crate) fn begin_tick(&mut self, pads: &mut [Pad; PORTS]) -> bool {
        if let Some(overlay) = &mut self.overlay {
            overlay.switch_layers(pads[0].buttons);
        }
        self.playback.tick(pads)
    }

    /// Adds the overlay to the frame that has just been built.
    #[inline(never)]
    pub(crate) fn draw(
        &mut self,
        game: &mut Game,
        renderer: &mut Renderer,
        vm: &Vm,
        display: &Display,
    ) {
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(game, renderer, vm, display);
        }
    }

    /// Call it as the GPU starts on a frame. `shown` is the one before.
    #[gate(instruments, instruments)]
    pub(crate) fn time_gpu(&mut self, shown: &mut FrameStats) {
        shown.gpu_cycles = profiler::gpu_cycles();
        profiler::time_list();
        if let Some(overlay) = &mut self.overlay {
            overlay.record(shown);
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.playback.has_ended
    }
}

/// It takes the address of the VM's loop, which would otherwise link the VM into every scene.
#[gate(scripting, behaviours)]
fn watch_scripts(vm: &Vm) {
    let points = vm.watch_points();
    profiler::watch(profiler::Watch {
        word: points.pc,
        active: points.depth,
        code_with_word_in_a1: points.assembly_loop,
        origin: points.program,
    });
}
