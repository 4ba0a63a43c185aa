//! The Lua VM's share of the scratchpad: its stack, and while the game ticks its own state too.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use greybox_game::Game;
use greybox_game::api::FAST_STACK_WORDS;
use greybox_hal::{fatal, host, scratchpad, timer};
use greybox_script::Vm;

use crate::shortcuts::Directory;

/// It comes last, after the stack and the VM.
pub(crate) const DIRECTORY: usize =
    scratchpad::ADDRESS + scratchpad::BYTES - size_of::<Directory>();
const STACK_WORDS: usize = (DIRECTORY - scratchpad::ADDRESS - size_of::<Vm>()) / 4 / 2 * 2;
const _: () = assert!(STACK_WORDS >= FAST_STACK_WORDS && align_of::<Vm>() <= 8);

/// The VM for a scene's program.
///
/// # Safety
/// It must be dropped with the scene whose memory the program and `heap` are.
pub(crate) unsafe fn new(game: &Game, heap: &mut [u32]) -> Vm {
    /// A long call is no hang: its budget will end it.
    fn clock() -> u32 {
        host::heartbeat();
        timer::cycles()
    }
    // SAFETY: the renderer uses the scratchpad only between ticks.
    let fast_stack: &mut [[u32; 2]; STACK_WORDS / 2] = unsafe { scratchpad::claim() };
    let config = game.vm_config(heap, fast_stack.as_flattened_mut(), clock);
    // SAFETY: the caller keeps the memory valid, the baker has compiled the program, no other VM
    // exists, and only this game's `Ticking` lends it.
    unsafe { Vm::new(config) }.unwrap_or_else(|_| fatal("the scene's scripts are unusable"))
}

/// The VM for the length of a frame's ticks. Scripts run only through one of these.
pub(crate) struct Ticking<'v> {
    home: &'v mut Vm,
    is_moved: bool,
}

impl<'v> Ticking<'v> {
    const PLACE: *mut Vm = (scratchpad::ADDRESS + STACK_WORDS * 4) as *mut Vm;

    /// Moves it to the scratchpad, unless there is too little Lua to repay that.
    ///
    /// # Safety
    /// Nothing may draw until the result is dropped, and `game` must be its only host.
    pub(crate) unsafe fn new(home: &'v mut Vm, game: &mut Game) -> Self {
        // SAFETY: the place is free.
        unsafe { (DIRECTORY as *mut Directory).write(Directory::of(game)) };
        let is_moved = game.scripts.has_updates();
        if is_moved {
            // SAFETY: the place is free, and the VM holds no address of its own.
            unsafe { copy(home, Self::PLACE) };
        }
        Self { home, is_moved }
    }
}

impl Deref for Ticking<'_> {
    type Target = Vm;

    fn deref(&self) -> &Vm {
        // SAFETY: `new` has put it there.
        if self.is_moved { unsafe { &*Self::PLACE } } else { self.home }
    }
}

impl DerefMut for Ticking<'_> {
    fn deref_mut(&mut self) -> &mut Vm {
        // SAFETY: `new` has put it there.
        if self.is_moved { unsafe { &mut *Self::PLACE } } else { self.home }
    }
}

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        if self.is_moved {
            // SAFETY: `new` has put it there, and nothing has used the old copy since.
            unsafe { copy(Self::PLACE, self.home) };
        }
    }
}

/// It takes half the time that `memcpy` does.
///
/// # Safety
/// As for [`core::ptr::copy_nonoverlapping`].
#[inline(never)]
unsafe fn copy(from: *const Vm, to: *mut Vm) {
    type Word = MaybeUninit<u32>;
    const WORDS: usize = size_of::<Vm>() / 4;
    let (from, to) = (from.cast::<Word>(), to.cast::<Word>());
    // SAFETY: the caller's promise. Volatile keeps the loops from becoming a call of `memcpy`.
    let copy_word =
        |index| unsafe { to.add(index).write_volatile(from.add(index).read_volatile()) };
    (0..WORDS / 4).for_each(|row| (0..4).for_each(|word| copy_word(row * 4 + word)));
    (WORDS / 4 * 4..WORDS).for_each(copy_word);
}
