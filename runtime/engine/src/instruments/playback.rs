//! Plays the cues that the baker has put in the executable.

use greybox_console::host_link::tty;
use greybox_console::pad::{PORTS, Pad};
use greybox_game::instruments::{Cue, Instruments as Fitted, Mark, RecordedPad};
use greybox_gate::gate;
use greybox_hal::gpu::{self, command};
use greybox_hal::video::{self, Display, HEIGHT, WIDTH};
use greybox_hal::{host, log};

pub(crate) struct Playback {
    ahead: &'static [Cue],
    tick: u32,
    held: [RecordedPad; PORTS],
    fitted: Fitted,
    pub(crate) has_ended: bool,
}

impl Playback {
    pub(crate) fn new(cues: &'static [Cue], fitted: Fitted) -> Self {
        Self { ahead: cues, tick: 0, held: Default::default(), fitted, has_ended: false }
    }

    /// Says whether the tick is marked.
    pub(crate) fn tick(&mut self, pads: &mut [Pad; PORTS]) -> bool {
        let mut mark = Mark::NONE;
        if let Some((cue, rest)) = self.ahead.split_first().filter(|it| it.0.tick == self.tick) {
            (self.ahead, self.held, mark) = (rest, cue.pads, cue.mark);
        }
        self.tick += 1;
        if self.fitted.contains(Fitted::ATTRACT) && pads.iter().any(|it| !it.buttons.is_empty()) {
            self.fitted -= Fitted::PLAYBACK;
        }
        if self.fitted.contains(Fitted::PLAYBACK) {
            *pads = self.held.map(|held| held.pad(self.fitted.contains(Fitted::DIGITAL)));
        }
        self.has_ended = mark == Mark::END;
        mark != Mark::NONE
    }
}

/// Quits with the outcome on the screen, for when nothing else can be read. The top half is green,
/// or red if a script has failed. The colour of the bottom half is the log's checksum.
#[gate(instruments, instruments)]
pub(crate) fn end(display: &Display) -> ! {
    video::wait_for_vblank();
    let verdict = if host::recoverable_errors() == 0 { [0, 192] } else { [192, 0] };
    let (y, half) = (display.draw_to_screen(), HEIGHT / 2);
    gpu::send(&command::fill(command::rgb(verdict[0], verdict[1], 0), 0, y, WIDTH, half));
    gpu::send(&command::fill(host::log_checksum(), 0, y + half, WIDTH, half));
    video::wait_for_vblank();
    log::announce(format_args!("{}", tty::END_OF_CUES));
    host::quit(0)
}
