//! Tick, draw, present.

use greybox_console::host_link::State;
use greybox_game::stats::FrameStats;
use greybox_hal::video::Display;
use greybox_hal::{host, pad, timer};

use crate::instruments::{self, Instruments};
use crate::scene::Scene;
use crate::sound::Sound;
use crate::vm::Ticking;

/// Every pad sample is one tick, so a slow frame is followed by several and the game keeps pace.
/// Returns when the scene has faded out for another.
#[inline(never)]
pub(crate) fn play(
    Scene { game, vm, drawing }: &mut Scene,
    display: &mut Display,
    sound: &mut Sound,
    mut instruments: Option<&mut Instruments>,
    tick_divider: u8,
) {
    if let Some(instruments) = &mut instruments {
        instruments.enter_scene();
    }
    host::set_state(State::RUNNING);
    pad::start(tick_divider);
    let mut being_drawn = FrameStats::default();
    let budget = display.standard().cycles_per_frame() * u32::from(tick_divider);
    let mut is_over = false;
    while !is_over {
        let first_sample = loop {
            if let Some(pads) = pad::next_sample() {
                break pads;
            }
        };
        let start = timer::cycles();
        // One that comes during the ticks is the next frame's, so a late frame is not made later.
        let later_samples =
            core::iter::from_fn(pad::next_sample).take(pad::samples_waiting().min(MOST_TICKS - 1));
        // SAFETY: it is dropped before the frame is drawn.
        let mut ticking = unsafe { Ticking::new(vm, game) };
        instruments.iter().for_each(|instruments| instruments.begin_ticks(game, &ticking));
        for mut pads in core::iter::once(first_sample).chain(later_samples) {
            let is_marked =
                instruments.as_mut().is_some_and(|instruments| instruments.begin_tick(&mut pads));
            is_over = game.tick(&mut ticking, &pads);
            if is_over || is_marked {
                break;
            }
        }
        instruments.iter().for_each(|instruments| instruments.end_ticks());
        drop(ticking);
        sound.follow(game);

        let mut stats = game.take_stats();
        let drawing_cycles = game.draw(drawing, display.next_buffer_y(), &mut stats);
        stats.cycles.total = timer::cycles().wrapping_sub(start);
        if let Some(instruments) = &mut instruments {
            instruments.draw(game, &mut drawing.renderer, vm, display);
        }
        host::frame_built();
        // SAFETY: the next frame is built in other memory, and the scene ends with a flush.
        let shown = unsafe { display.present(drawing.renderer.list()) };
        // Waiting for a slow pace would give the next frame as many ticks again, and so on for ever.
        let tick = stats.cycles.total.saturating_sub(drawing_cycles) / stats.ticks;
        if drawing_cycles + tick <= budget {
            display.quicken(tick_divider.into());
        }
        if let Some(instruments) = &mut instruments {
            instruments.time_gpu(&mut being_drawn);
            is_over |= instruments.has_ended();
        }
        if let Some(shown) = shown {
            host::frame_shown(&bytemuck::cast(FrameStats {
                vblanks: shown.vblanks,
                ..being_drawn
            }));
        }
        being_drawn = stats;
    }
    if let Some(shown) = display.flush() {
        host::frame_shown(&bytemuck::cast(FrameStats { vblanks: shown.vblanks, ..being_drawn }));
    }
    // SAFETY: the scene draws no more.
    let mut vm = unsafe { Ticking::new(vm, game) };
    if instruments.is_some_and(|instruments| instruments.has_ended()) {
        game.saves.finish(&mut vm);
        instruments::end(display);
    }
    sound.hush();
    game.leave(&mut vm);
    pad::stop();
    host::set_state(State::LOADING);
}

/// Ticks that take longer than they cover would otherwise never let a frame be drawn.
const MOST_TICKS: usize = 4;
