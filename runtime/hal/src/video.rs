//! Video timing and double buffering.

use crate::gpu::{self, command, control};
use crate::interrupt::Word;
use crate::timer::{self, Deadline};
use crate::{host, memory};

/// Of the picture, in pixels.
pub const WIDTH: u16 = 320;
/// Of the picture, in pixels, under both standards.
pub const HEIGHT: u16 = 240;
/// The frame buffers are at x = 0 in VRAM, at these heights.
pub const BUFFER_Y: [u16; 2] = [0, 256];

const FIRST_VISIBLE_CLOCK: u32 = 0x260;
const CLOCKS_PER_PIXEL: u32 = 8;
/// Blank lines left unused at the end, for a late interrupt and a GPU that reads ahead.
const FLIP_MARGIN_LINES: u32 = 4;

static VBLANKS: Word = Word::zero();
static LAST_VBLANK_CYCLES: Word = Word::zero();
/// The control word that shows the waiting frame, while the interrupt handler may send it. Else 0.
static FLIP: Word = Word::zero();
/// The first vertical blank in which it may.
static FLIP_DUE: Word = Word::zero();
/// The vertical blank in which the buffers were last swapped.
static LAST_FLIP: Word = Word::zero();

/// A television standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standard {
    /// 60 Hz, for America and Japan.
    Ntsc,
    /// 50 Hz, for Europe. The picture is centred, with borders above and below.
    Pal,
}

impl Standard {
    /// The nominal rate. The true one follows from [`Self::cycles_per_frame`].
    pub const fn frames_per_second(self) -> u32 {
        match self {
            Self::Ntsc => 60,
            Self::Pal => 50,
        }
    }

    /// CPU cycles from one vertical blank to the next.
    pub const fn cycles_per_frame(self) -> u32 {
        match self {
            Self::Ntsc => greybox_console::timing::NTSC_FRAME_CYCLES,
            Self::Pal => greybox_console::timing::PAL_FRAME_CYCLES,
        }
    }

    pub(crate) const fn lines(self) -> u32 {
        match self {
            Self::Ntsc => 263,
            Self::Pal => 314,
        }
    }

    const fn middle_line(self) -> u32 {
        match self {
            Self::Ntsc => 136,
            Self::Pal => 163,
        }
    }

    /// For how many cycles after the blank begins the buffers can be swapped without a tear.
    const fn flip_window(self) -> u32 {
        (self.lines() - HEIGHT as u32 - FLIP_MARGIN_LINES)
            * (self.cycles_per_frame() / self.lines())
    }
}

/// Sets a centred 320x240 picture.
pub(crate) fn set_standard(standard: Standard) {
    let last_clock = FIRST_VISIBLE_CLOCK + u32::from(WIDTH) * CLOCKS_PER_PIXEL;
    let top = standard.middle_line() - u32::from(HEIGHT) / 2;
    gpu::set(control::display_mode(standard));
    gpu::set(control::horizontal_range(FIRST_VISIBLE_CLOCK, last_clock));
    gpu::set(control::vertical_range(top, top + u32::from(HEIGHT)));
}

#[inline(always)]
pub(crate) fn on_vertical_blank() {
    LAST_VBLANK_CYCLES.set(timer::on_vertical_blank());
    let (blank, flip) = (VBLANKS.get().wrapping_add(1), FLIP.get());
    VBLANKS.set(blank);
    if flip != 0 && blank.wrapping_sub(FLIP_DUE.get()) as i32 >= 0 && gpu::has_ended_list() {
        gpu::set(flip);
        FLIP.set(0);
        LAST_FLIP.set(blank);
    }
}

/// Vertical blanks since start-up.
pub fn vblanks() -> u32 {
    VBLANKS.get()
}

pub(crate) fn cycles_since_vblank() -> u32 {
    let then = LAST_VBLANK_CYCLES.get();
    timer::cycles().wrapping_sub(then)
}

/// Waits for the next vertical blank to begin.
pub fn wait_for_vblank() {
    wait_for_vblank_after(vblanks());
}

fn wait_for_vblank_after(count: u32) {
    if !Deadline::in_milliseconds(500).wait_for(|| vblanks() != count) {
        crate::fatal("the vertical blank did not come");
    }
}

/// Directs drawing to the buffer at `y`, with (0, 0) at its top left.
pub(crate) fn draw_to(y: u16) {
    let [top_left, bottom_right] = command::draw_area(0, y, WIDTH, HEIGHT);
    gpu::send(&[top_left, bottom_right, command::draw_offset(0, y as i16)]);
}

pub(crate) fn show(y: u16) {
    gpu::set(control::display_start(0, y));
    gpu::set(control::display_enabled(true));
}

/// A frame has reached the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Video frames since the frame before was shown; 1 is full rate.
    /// The first frame, and the first after [`Display::flush`], report 1.
    pub vblanks: u32,
}

/// The two frame buffers. The CPU builds one frame while the GPU draws the one before.
///
/// If the CPU overruns, the interrupt handler shows the drawn frame on time, at the pace of the
/// frame before. The late frame then loses nothing, as long as the GPU finishes it in time.
pub struct Display {
    standard: Standard,
    /// The buffer that the next list draws into.
    next: usize,
    /// Whether the other buffer holds a frame, drawn or being drawn, that is yet to be shown.
    waiting: bool,
    /// It differs from `LAST_FLIP` once the interrupt handler has shown the waiting frame.
    last_flip: u32,
    /// Whether the next frame follows the last without a break.
    continuous: bool,
}

impl Display {
    /// Sets the video mode. The screen is black until the first frame is shown.
    pub fn new(standard: Standard) -> Self {
        FLIP.set(0);
        gpu::reset();
        set_standard(standard);
        gpu::send(&[command::draw_mode(0, true)]);
        for y in BUFFER_Y {
            gpu::send(&command::fill(0, 0, y, WIDTH, HEIGHT));
        }
        // The first whole frame in the new mode starts here.
        wait_for_vblank();
        show(BUFFER_Y[1]);
        LAST_FLIP.set(vblanks());
        Self { standard, next: 0, waiting: false, last_flip: LAST_FLIP.get(), continuous: false }
    }

    /// The one given to [`Self::new`].
    pub fn standard(&self) -> Standard {
        self.standard
    }

    /// The VRAM y of the buffer that the next list given to [`Self::present`] draws into.
    /// Only [`command::fill`] needs it: vertices are relative to the buffer.
    pub fn next_buffer_y(&self) -> u16 {
        BUFFER_Y[self.next]
    }

    /// Until the next [`Self::present`], commands draw over the picture that is showing.
    /// Returns its VRAM y. No frame may be waiting.
    pub fn draw_to_screen(&self) -> u16 {
        draw_to(BUFFER_Y[self.next ^ 1]);
        BUFFER_Y[self.next ^ 1]
    }

    /// Shows the previous frame, once it is drawn and the beam allows, then starts drawing the
    /// linked list at `head` and returns at once. Returns `None` if no frame was waiting.
    ///
    /// The list should end with [`command::REQUEST_INTERRUPT`].
    ///
    /// # Safety
    /// DMA reads the list after this returns. Every node that `head` leads to must be in main RAM,
    /// and be neither changed nor freed until the next `present`, [`Self::flush`] or
    /// [`gpu::wait_until_drawn`] returns.
    pub unsafe fn present(&mut self, head: *const u32) -> Option<Shown> {
        let (has_pace, shown) = (self.continuous, self.show_waiting_frame());
        draw_to(self.next_buffer_y());
        // SAFETY: the caller keeps the list as it is.
        unsafe { gpu::start_list(head as u32) };
        if let Some(Shown { vblanks }) = shown.filter(|_| has_pace) {
            FLIP_DUE.set(self.last_flip.wrapping_add(vblanks));
            FLIP.set(control::display_start(0, self.next_buffer_y()));
        }
        self.next ^= 1;
        self.waiting = true;
        shown
    }

    /// Has the frame that was just presented shown this many video frames after the last, if it is
    /// drawn by then, however slow the frames before it were.
    pub fn quicken(&mut self, vblanks: u32) {
        FLIP_DUE.set(self.last_flip.wrapping_add(vblanks));
    }

    /// Shows the waiting frame and starts no other: call it before loading or quitting.
    pub fn flush(&mut self) -> Option<Shown> {
        let shown = self.show_waiting_frame();
        self.continuous = false;
        shown
    }

    fn show_waiting_frame(&mut self) -> Option<Shown> {
        memory::check_stack();
        host::heartbeat();
        if !core::mem::take(&mut self.waiting) {
            return None;
        }
        FLIP.set(0);
        gpu::wait_until_drawn();
        if LAST_FLIP.get() == self.last_flip {
            self.flip_in_blank();
        }
        let previous_flip = core::mem::replace(&mut self.last_flip, LAST_FLIP.get());
        let continuous = core::mem::replace(&mut self.continuous, true);
        let vblanks = if continuous { self.last_flip.wrapping_sub(previous_flip) } else { 1 };
        Some(Shown { vblanks })
    }

    fn flip_in_blank(&self) {
        let window = match self.standard {
            Standard::Ntsc => const { Standard::Ntsc.flip_window() },
            Standard::Pal => const { Standard::Pal.flip_window() },
        };
        let blank = vblanks();
        if blank == self.last_flip || cycles_since_vblank() > window {
            wait_for_vblank_after(blank);
        }
        show(BUFFER_Y[self.next ^ 1]);
        LAST_FLIP.set(vblanks());
    }
}
