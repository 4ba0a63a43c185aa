//! The screen between scenes. It is drawn over the shown picture, so it needs no memory.

use greybox_game::catalog::LoadingScreen;
use greybox_hal::font;
use greybox_hal::gpu::{self, command};
use greybox_hal::video::{self, Display, HEIGHT, WIDTH};

use crate::storage::Progress;

/// A load that is over within this many video frames shows only the background.
const DELAY_FRAMES: u32 = 12;
const BAR_LEFT: i16 = (WIDTH - BAR_WIDTH) as i16 / 2;
const BAR_TOP: i16 = 132;
const BAR_WIDTH: u16 = 160;
const BAR_HEIGHT: u16 = 4;
const TEXT_TOP: i16 = 106;
/// Each dot of the font is a square of this side.
const DOT: u16 = 2;
const LETTER_WIDTH: i16 = 6 * DOT as i16;

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Nothing,
    Bar { width: u16 },
    LidMessage,
}

pub(crate) struct Screen {
    settings: &'static LoadingScreen,
    buffer_y: u16,
    has_bar: bool,
    began: u32,
    showing: Showing,
}

impl Screen {
    /// Before the game's first scene the screen stays black, unless the lid is opened.
    pub(crate) fn new(display: &Display, settings: &'static LoadingScreen, is_first: bool) -> Self {
        let screen = Self {
            settings,
            buffer_y: display.draw_to_screen(),
            has_bar: settings.progress != 0 && !is_first,
            began: video::vblanks(),
            showing: Showing::Nothing,
        };
        if !is_first {
            screen.start_page(&[]);
        }
        screen
    }

    pub(crate) fn show(&mut self, progress: Progress) {
        let is_due = self.has_bar && video::vblanks().wrapping_sub(self.began) >= DELAY_FRAMES;
        let wanted = match progress {
            Progress::WaitingForDisc => Showing::LidMessage,
            Progress::Unpacked { words, of } if is_due => {
                Showing::Bar { width: (words * usize::from(BAR_WIDTH) / of) as u16 }
            }
            Progress::Unpacked { .. } => Showing::Nothing,
        };
        let color = self.settings.color;
        match (core::mem::replace(&mut self.showing, wanted), wanted) {
            (before, _) if before == wanted => {}
            (_, Showing::Nothing) => self.start_page(&[]),
            (_, Showing::LidMessage) => self.start_page(&self.settings.lid_text),
            (before, Showing::Bar { width }) => {
                if !matches!(before, Showing::Bar { width: old } if old < width) {
                    self.start_page(&self.settings.text);
                    bar(color.0, 2, BAR_WIDTH);
                    bar(self.settings.background.0, 1, BAR_WIDTH);
                }
                bar(color.0, 0, width);
            }
        }
    }

    #[inline(never)]
    #[optimize(size)]
    fn start_page(&self, text: &[u8]) {
        gpu::send(&command::fill(self.settings.background.0, 0, self.buffer_y, WIDTH, HEIGHT));
        let letters = || text.iter().take_while(|&&letter| letter != 0);
        let left = (WIDTH as i16 - letters().count() as i16 * LETTER_WIDTH + DOT as i16) / 2;
        for (column, &letter) in (0..).zip(letters()) {
            for (x, y) in font::dots(letter) {
                let (x, y) =
                    (left + column * LETTER_WIDTH + x * DOT as i16, TEXT_TOP + y * DOT as i16);
                gpu::send(&command::rectangle(self.settings.color.0, x, y, DOT, DOT));
            }
        }
    }
}

/// The bar up to `width`, grown by `margin` all round.
fn bar(color: u32, margin: u16, width: u16) {
    let (x, y) = (BAR_LEFT - margin as i16, BAR_TOP - margin as i16);
    gpu::send(&command::rectangle(color, x, y, width + 2 * margin, BAR_HEIGHT + 2 * margin));
}
