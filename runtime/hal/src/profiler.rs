//! Samples where the CPU is, and times the GPU's lists. It costs nothing until it is started.

use core::arch::asm;
use core::ops::Range;

use greybox_console::host_link::Sample;

use crate::interrupt::{self, Guarded, InHandler, Source, Word};
use crate::{cop0, host, memory, timer};

static WATCH: Guarded<Option<Watch>> = Guarded::new(None);
static LIST_STARTED: Word = Word::zero();
static LIST_CYCLES: Word = Word::zero();

/// A word that each sample records beside the CPU's address, such as an interpreter's program
/// counter.
pub struct Watch {
    /// The word's address.
    pub word: u32,
    /// The address of another word. While that is 0, samples record 0.
    pub active: u32,
    /// Code that keeps the word in register `$a1` rather than in memory.
    pub code_with_word_in_a1: Range<u32>,
    /// Passed on to the harness, which needs it to make sense of the word.
    pub origin: u32,
}

/// Starts sampling. Call it before anything is timed, since it restarts the cycle counter.
pub fn start() {
    timer::interrupt_on_wrap();
    interrupt::unmask([Source::Sample, Source::Gpu]);
}

/// Records this word from now on. If its memory is put to another use, samples are merely wrong.
///
/// # Panics
/// Unless both addresses are aligned, and in main RAM or the scratchpad.
pub fn watch(watch: Watch) {
    let is_word = |address: u32| {
        let is_in_scratchpad =
            (address as usize).wrapping_sub(crate::scratchpad::ADDRESS) < crate::scratchpad::BYTES;
        (memory::is_in_ram(address) || is_in_scratchpad) && address.is_multiple_of(4)
    };
    assert!(is_word(watch.word) && is_word(watch.active), "only words in RAM can be watched");
    host::set_watch_origin(watch.origin);
    WATCH.with(|current| *current = Some(watch));
}

/// Makes samples record 0 again.
pub fn stop_watching() {
    WATCH.with(|current| *current = None);
}

/// How long the GPU took over the last list that it finished, in CPU cycles.
pub fn gpu_cycles() -> u32 {
    LIST_CYCLES.get()
}

/// Starts the clock for [`gpu_cycles`]. Call it as a list starts.
pub fn time_list() {
    LIST_STARTED.set(timer::cycles());
}

#[cold]
#[inline(never)]
pub(crate) fn on_interrupt(context: &mut InHandler) {
    if Source::Gpu.take() {
        LIST_CYCLES.set(timer::cycles().wrapping_sub(LIST_STARTED.get()));
    } else if Source::Sample.take() {
        let address = cop0::read::<{ cop0::EXCEPTION_PC }>();
        let watched = WATCH.in_handler(context).as_ref().map_or(0, |watch| watch.read(address));
        host::add_sample(Sample { address, watched });
    }
}

impl Watch {
    fn read(&self, interrupted_at: u32) -> u32 {
        // Looks at RAM from outside the program, as a debugger does. The interrupted code may hold
        // a `&mut` to the word, which rules out a load in Rust, even a volatile one.
        let peek = |address: u32| {
            let word;
            // SAFETY: `watch` has checked the address, so the load cannot fault. It changes
            // nothing, and the program relies on nothing about the number that it gives.
            unsafe {
                asm!(".set noat", "lw {}, 0({})", "nop", out(reg) word, in(reg) address, options(nostack, readonly));
            }
            word
        };
        if peek(self.active) == 0 {
            0
        } else if self.code_with_word_in_a1.contains(&interrupted_at) {
            interrupt::saved_a1()
        } else {
            peek(self.word)
        }
    }
}
