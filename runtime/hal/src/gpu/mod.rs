//! The GPU's ports, and transfers to and from VRAM.

pub mod command;
pub(crate) mod control;

use crate::dma;
use crate::interrupt::Word;
use crate::register::Register;
use crate::timer::Deadline;
use crate::video::Standard;

const VRAM_WIDTH: u16 = 1024;
const VRAM_HEIGHT: u16 = 512;

const DATA: Register<u32> = Register::at(0x1810);
const CONTROL: Register<u32> = Register::at(0x1814);
const STATUS: Register<u32> = CONTROL;

const STATUS_PAL: u32 = 1 << 20;
const STATUS_INTERRUPT: u32 = 1 << 24;
const STATUS_READY_FOR_COMMAND: u32 = 1 << 26;
const STATUS_READY_TO_SEND: u32 = 1 << 27;
const STATUS_READY_TO_RECEIVE: u32 = 1 << 28;
const STATUS_IDLE: u32 = STATUS_READY_FOR_COMMAND | STATUS_READY_TO_RECEIVE;

const FIFO_WORDS: usize = 16;
const TIME_OUT_MILLISECONDS: u16 = 2000;

/// A GPU can look idle while it draws its last packet. No packet outlasts this many polls, which
/// take over 20 milliseconds.
const POLLS_PER_PACKET: u32 = 1 << 14;
/// It also looks idle for an instant between two packets.
const POLLS_BETWEEN_PACKETS: u32 = 8;

static LIST_IN_FLIGHT: Word = Word::zero();
/// Set once a list has ended without its interrupt request. PCSX-ReARMed ignores the request, and
/// the MiSTer core loses most.
static LOSES_REQUESTS: Word = Word::zero();

/// Abandons all drawing and blanks the screen, keeping the video standard.
pub(crate) fn reset() {
    let standard = standard();
    dma::GPU.stop();
    LIST_IN_FLIGHT.set(0);
    set(control::RESET);
    set(control::DMA_TO_GPU);
    crate::video::set_standard(standard);
}

pub(crate) fn standard() -> Standard {
    if STATUS.read() & STATUS_PAL == 0 { Standard::Ntsc } else { Standard::Pal }
}

pub(crate) fn set(control_word: u32) {
    CONTROL.write(control_word);
}

fn wait_for_status(bit: u32) {
    let is_set = || STATUS.read() & bit != 0;
    if !is_set() && !Deadline::in_milliseconds(TIME_OUT_MILLISECONDS).wait_for(is_set) {
        crate::fatal("the GPU does not respond");
    }
}

/// Sends whole commands, 16 words at most, once the list being drawn has ended.
pub fn send(words: &[u32]) {
    assert!(words.len() <= FIFO_WORDS, "the GPU takes at most 16 words at a time");
    wait_until_drawn();
    wait_for_status(STATUS_READY_TO_RECEIVE);
    words.iter().for_each(|&word| DATA.write(word));
}

/// # Safety
/// The list must stay as it is until [`wait_until_drawn`] returns.
pub(crate) unsafe fn start_list(head: u32) {
    set(control::ACKNOWLEDGE_INTERRUPT);
    LIST_IN_FLIGHT.set(1);
    // SAFETY: the transfer only reads memory, which the caller leaves alone.
    unsafe { dma::GPU.start(head, 0, dma::FROM_RAM | dma::LINKED_LIST) };
}

/// Whether it has come to the end of the list that it was last given. One that loses requests may
/// still be drawing the last packet.
#[inline(always)]
pub(crate) fn has_ended_list() -> bool {
    let status = STATUS.read();
    status & STATUS_INTERRUPT != 0
        || LOSES_REQUESTS.get() != 0 && !dma::GPU.is_busy() && status & STATUS_IDLE == STATUS_IDLE
}

/// Waits until the GPU has drawn the list that it was last given.
#[inline(never)]
pub fn wait_until_drawn() {
    if LIST_IN_FLIGHT.get() == 0 {
        return;
    }
    // The long wait would slow every frame, so it is made only until it has proved necessary.
    let enough = if LOSES_REQUESTS.get() == 0 { POLLS_PER_PACKET } else { POLLS_BETWEEN_PACKETS };
    let mut idle_polls = 0;
    let drawn = || {
        let status = if dma::GPU.is_busy() { 0 } else { STATUS.read() };
        idle_polls = if status & STATUS_IDLE == STATUS_IDLE { idle_polls + 1 } else { 0 };
        status & STATUS_INTERRUPT != 0 || idle_polls >= enough
    };
    if !Deadline::in_milliseconds(TIME_OUT_MILLISECONDS).wait_for(drawn) {
        crate::fatal("the GPU did not reach the end of its list");
    }
    if idle_polls >= enough {
        LOSES_REQUESTS.set(1);
    }
    LIST_IN_FLIGHT.set(0);
}

fn check_transfer(x: u16, y: u16, width: u16, height: u16, words: usize) {
    let fits = |start: u16, size: u16, limit: u16| size > 0 && start.saturating_add(size) <= limit;
    assert!(
        fits(x, width, VRAM_WIDTH) && fits(y, height, VRAM_HEIGHT),
        "the rectangle is empty or outside VRAM"
    );
    let pixels = usize::from(width) * usize::from(height);
    assert!(words == pixels.div_ceil(2), "the pixels do not match the rectangle");
}

/// Copies 16-bit pixels, two to a word, into VRAM. Waits for the list being drawn, then for the copy.
///
/// # Panics
/// If the rectangle is empty or outside VRAM, or `pixels` is not its size.
pub fn upload(x: u16, y: u16, width: u16, height: u16, pixels: &[u32]) {
    check_transfer(x, y, width, height, pixels.len());
    send(&command::write_vram(x, y, width, height));
    // DMA moves whole blocks. The odd words go first, while the FIFO is known to be empty.
    let (odd_words, blocks) = pixels.split_at(pixels.len() % FIFO_WORDS);
    send(odd_words);
    if !blocks.is_empty() {
        let size = ((blocks.len() / FIFO_WORDS) << 16 | FIFO_WORDS) as u32;
        // SAFETY: the transfer only reads memory.
        unsafe { dma::GPU.start(dma::address_of(blocks), size, dma::FROM_RAM | dma::IN_BLOCKS) };
        if !dma::GPU.finish(Deadline::in_milliseconds(TIME_OUT_MILLISECONDS)) {
            crate::fatal("the GPU did not accept an upload");
        }
    }
    send(&[command::CLEAR_TEXTURE_CACHE]);
}

/// The reverse of [`upload`], without DMA.
pub fn download(x: u16, y: u16, width: u16, height: u16, pixels: &mut [u32]) {
    check_transfer(x, y, width, height, pixels.len());
    send(&command::read_vram(x, y, width, height));
    wait_for_status(STATUS_READY_TO_SEND);
    pixels.fill_with(|| DATA.read());
}
