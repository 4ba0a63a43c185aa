//! Tick, draw, present.

use greybox_hal::video::Display;
use greybox_hal::{host, pad, timer};
use greybox_pack::host::{FrameStats, State};
use greybox_render::Viewport;
use greybox_sim::camera::Viewpoint;

use crate::game::Game;
use crate::instruments::{self, Bench};
use crate::scene::Scene;

/// Every pad sample is one tick, so a slow frame is followed by several and the game keeps pace.
/// Returns when the scene has faded out for another.
pub fn play(
    Scene { game, vm }: &mut Scene,
    display: &mut Display,
    mut bench: Option<&mut Bench>,
    tick_divider: u8,
) {
    bench.iter_mut().for_each(|bench| bench.enter_scene(vm));
    host::set_state(State::RUNNING);
    pad::start(tick_divider);
    let mut being_drawn = FrameStats::default();
    let budget = display.standard().cycles_per_frame() * u32::from(tick_divider) - RESERVED_CYCLES;
    let (mut is_over, mut may_lag) = (false, false);
    while !is_over {
        let first_sample = loop {
            if let Some(pads) = pad::next_sample() {
                break pads;
            }
        };
        let start = timer::cycles();
        let later_samples = core::iter::from_fn(pad::next_sample)
            .take(if may_lag && pad::samples_waiting() == 1 { 0 } else { MOST_TICKS - 1 });
        for mut pads in core::iter::once(first_sample).chain(later_samples) {
            let is_marked = bench.as_mut().is_some_and(|bench| bench.begin_tick(&mut pads));
            game.tick(vm, &pads);
            game.stats.ticks += 1;
            is_over = game.session.tick(&mut game.world);
            if is_over || is_marked {
                break;
            }
        }
        game.play_sound();

        let (mut stats, ticked) = (core::mem::take(&mut game.stats), timer::cycles());
        let list = draw(game, display.next_buffer_y(), &mut stats);
        let end = timer::cycles();
        stats.cycles.render = end.wrapping_sub(ticked);
        let drawing_ui = game.draw_ui(display.next_buffer_y());
        stats.cycles.ui += drawing_ui;
        stats.cycles.total = end.wrapping_sub(start) + drawing_ui;
        // Catching up would make the next frame late too, and so on for ever. One tick waits instead.
        let tick = ticked.wrapping_sub(start) / stats.ticks;
        let with_one = stats.cycles.render + drawing_ui + tick;
        may_lag = with_one <= budget && with_one + tick > budget;
        if let Some(bench) = &mut bench {
            bench.draw(game, vm, display);
        }
        // SAFETY: the next frame is built in other memory, and the scene ends with a flush.
        let shown = unsafe { display.present(list) };
        if let Some(bench) = &mut bench {
            bench.time_gpu(&mut being_drawn);
            is_over |= bench.has_ended();
        }
        if let Some(shown) = shown {
            host::frame_shown(&FrameStats { vblanks: shown.vblanks, ..being_drawn });
        }
        being_drawn = stats;
    }
    if let Some(shown) = display.flush() {
        host::frame_shown(&FrameStats { vblanks: shown.vblanks, ..being_drawn });
    }
    if let Some(bench) = bench {
        bench.leave_scene();
        if bench.has_ended() {
            game.saves.finish(vm);
            instruments::end(display);
        }
    }
    game.leave(vm);
    pad::stop();
    host::set_state(State::LOADING);
}

/// Returns the GPU's list for the frame buffer at `buffer_y`.
fn draw(
    Game { renderer, world, .. }: &mut Game,
    buffer_y: u16,
    stats: &mut FrameStats,
) -> *const u32 {
    renderer.begin_frame(&world.settings, (world.clock >> 16) as u32, buffer_y);
    if let Some(viewpoint) = Viewpoint::find(world.cameras, &mut world.objects) {
        let mut scene = greybox_render::Scene::of(world);
        renderer.draw_view(&mut scene, &viewpoint, Viewport::SCREEN, stats);
    }
    renderer.list()
}

/// Ticks that take longer than they cover would otherwise never let a frame be drawn.
const MOST_TICKS: usize = 4;
/// What interrupts and showing a frame take of each.
const RESERVED_CYCLES: u32 = 12_000;
