//! The exception handler, and the two ways to share data with it.

use crate::register::Register;
use crate::{cd, cop0, crash, pad, video};
use core::arch::{asm, global_asm};
use core::cell::UnsafeCell;

global_asm!(include_str!("interrupt.s"), dispatch = sym dispatch, fault = sym crash::cpu_exception);

unsafe extern "C" {
    fn greybox_exception_entry();
    static greybox_saved_a1: u32;
}

const PENDING: Register<u32> = Register::at(0x1070);
const MASK: Register<u32> = Register::at(0x1074);
const VECTOR: *mut [u32; 4] = 0x8000_0080_usize as _;

const STATUS_GTE_ON: u32 = 1 << 30;
const STATUS_INTERRUPTS_ON: u32 = 1 << 10 | 1;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    VerticalBlank = 1 << 0,
    Gpu = 1 << 1,
    Cd = 1 << 2,
    Sample = 1 << 4,
    Alarm = 1 << 6,
    PadBus = 1 << 7,
}

impl Source {
    /// The others are the profiler's.
    const USUAL: u32 =
        Self::VerticalBlank as u32 | Self::Cd as u32 | Self::Alarm as u32 | Self::PadBus as u32;

    #[inline(always)]
    pub(crate) fn acknowledge(self) {
        PENDING.write(!(self as u32));
    }

    /// Acknowledges the interrupt if it is pending, and says whether it was.
    #[inline(always)]
    pub(crate) fn take(self) -> bool {
        let pending = PENDING.read() & self as u32 != 0;
        if pending {
            self.acknowledge();
        }
        pending
    }
}

/// Points the exception vector at the handler. The instruction cache must be flushed afterwards.
pub(crate) fn init() {
    const LUI_K0: u32 = 0x3C1A_0000;
    const ORI_K0: u32 = 0x375A_0000;
    const JR_K0: u32 = 0x0340_0008;
    let handler = greybox_exception_entry as *const () as u32;
    // SAFETY: the linker scripts put nothing at the vector.
    unsafe { VECTOR.write_volatile([LUI_K0 | handler >> 16, ORI_K0 | handler & 0xFFFF, JR_K0, 0]) };
    PENDING.write(0);
    MASK.write(Source::USUAL);
}

pub(crate) fn unmask(sources: [Source; 2]) {
    sources.into_iter().for_each(Source::acknowledge);
    MASK.write(Source::USUAL | sources[0] as u32 | sources[1] as u32);
}

/// What the interrupted code had in `$a1`.
pub(crate) fn saved_a1() -> u32 {
    // SAFETY: it is a word of the handler's frame, which is always there.
    unsafe { (&raw const greybox_saved_a1).read_volatile() }
}

pub(crate) fn enable() {
    set_status(STATUS_GTE_ON | STATUS_INTERRUPTS_ON);
}

/// Runs `action` with interrupts off. They must be on.
pub(crate) fn without(action: impl FnOnce()) {
    set_status(STATUS_GTE_ON);
    action();
    enable();
}

pub(crate) fn shut_down() {
    set_status(STATUS_GTE_ON);
    MASK.write(0);
    PENDING.write(0);
}

#[inline(always)]
fn set_status(status: u32) {
    // SAFETY: callers change only the interrupt bits. The asm is also a compiler barrier.
    unsafe {
        asm!(".set noat", "mtc0 {}, ${}", "nop", in(reg) status, const cop0::STATUS, options(nostack))
    }
}

/// One source is served at a time. Any other keeps the CPU's line high and enters again.
#[unsafe(link_section = ".text.interrupt.dispatch")]
extern "C" fn dispatch() {
    let mut context = InHandler(());
    // A reply that arrives together with its time-out still counts, so the bus comes first.
    if Source::PadBus.take() {
        pad::on_acknowledge(&mut context);
    } else if Source::Alarm.take() {
        pad::on_alarm(&mut context);
    } else if Source::VerticalBlank.take() {
        video::on_vertical_blank();
        pad::on_vertical_blank(&mut context);
    } else if Source::Cd.take() {
        cd::on_interrupt(&mut context);
    } else {
        crate::profiler::on_interrupt(&mut context);
    }
}

/// Proof that the interrupt handler is the one running.
pub(crate) struct InHandler(());

/// State that a driver shares with its interrupt routine.
pub(crate) struct Guarded<T>(UnsafeCell<T>);

// SAFETY: there is one CPU, and the value is reached only while interrupts are off.
unsafe impl<T> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Runs `action` with interrupts off. Calls do not nest.
    pub(crate) fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        let status = cop0::read::<{ cop0::STATUS }>();
        assert!(status & 1 != 0, "interrupts are already off");
        set_status(status & !1);
        // SAFETY: interrupts were on, so neither the handler nor another `with` holds the value.
        let result = action(unsafe { &mut *self.0.get() });
        set_status(status);
        result
    }

    #[inline(always)]
    pub(crate) fn in_handler<'a>(&'a self, _context: &'a mut InHandler) -> &'a mut T {
        // SAFETY: the handler cannot start during `with`, and the context lends one value at a time.
        unsafe { &mut *self.0.get() }
    }
}

/// A word that either side reads or writes whole.
pub(crate) struct Word(UnsafeCell<u32>);

// SAFETY: there is one CPU, and an interrupt cannot split an aligned load or store.
unsafe impl Sync for Word {}

impl Word {
    pub(crate) const fn zero() -> Self {
        Self(UnsafeCell::new(0))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> u32 {
        // SAFETY: no reference to the contents ever exists.
        unsafe { self.0.get().read_volatile() }
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: u32) {
        // SAFETY: as in `get`.
        unsafe { self.0.get().write_volatile(value) }
    }
}
