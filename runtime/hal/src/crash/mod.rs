//! The end of a program that cannot go on: a screen for the player and a report for the harness.

mod backtrace;
pub mod font;
mod screen;

use core::arch::asm;
use core::fmt::{self, Display, Write};
use core::panic::PanicInfo;

use backtrace::Frame;
use bytemuck::Zeroable;
use greybox_console::host_link::{Crash, State};

use crate::interrupt::{self, Word};
use crate::{cop0, host, log};

static CRASHING: Word = Word::zero();

/// Shows and logs `message`, and halts. Takes a string, an error or `format_args!`.
#[inline(always)]
pub fn fatal(message: impl Display) -> ! {
    stop(format_args!("{message}"))
}

#[panic_handler]
#[unsafe(link_section = ".text.crash")]
fn panic(info: &PanicInfo) -> ! {
    let message = info.message();
    match info.location() {
        Some(at) => stop(format_args!("panic: {message} ({}:{})", at.file(), at.line())),
        None => stop(format_args!("panic: {message}")),
    }
}

#[cold]
#[inline(never)]
#[unsafe(link_section = ".text.crash")]
fn stop(message: fmt::Arguments) -> ! {
    let (pc, sp): (u32, u32);
    // SAFETY: only copies the program counter and the stack pointer.
    unsafe {
        asm!(".set noat", "1: la {}, 1b", "move {}, $sp", out(reg) pc, out(reg) sp, options(nomem));
    }
    report(message, Frame { pc, sp }, None)
}

/// Entered from the exception handler, on its stack.
pub(crate) extern "C" fn cpu_exception(cause: u32, return_to: u32, sp: u32, ra: u32) -> ! {
    const IN_DELAY_SLOT: u32 = 1 << 31;
    let pc = return_to.wrapping_add(if cause & IN_DELAY_SLOT == 0 { 0 } else { 4 });
    let bad_address = cop0::read::<{ cop0::BAD_ADDRESS }>();
    let what = fmt::from_fn(|f| match cause >> 2 & 0x1F {
        // Some emulators leave the address at 0, which no access can fault on.
        4 | 5 if bad_address != 0 => write!(f, "misaligned access to {bad_address:#010x}"),
        4 | 5 => f.write_str("misaligned access"),
        6 => f.write_str("jump to unmapped memory"),
        7 => f.write_str("access to unmapped memory"),
        8 => f.write_str("system call"),
        9 => f.write_str("trap"),
        10 => f.write_str("illegal instruction"),
        11 => f.write_str("unusable coprocessor"),
        12 => f.write_str("arithmetic overflow"),
        code => write!(f, "code {code}"),
    });
    report(format_args!("CPU exception: {what} at {pc:#010x}"), Frame { pc, sp }, Some(ra))
}

#[inline(never)]
#[optimize(size)]
fn report(message: fmt::Arguments, frame: Frame, ra: Option<u32>) -> ! {
    interrupt::shut_down();
    let earlier_crashes = CRASHING.get();
    CRASHING.set(earlier_crashes + 1);
    let mut crash = Crash::zeroed();
    let mut text = Truncated { buffer: &mut crash.message, length: 0 };
    // Either way, an error means only that the message is cut short.
    let _ = match earlier_crashes {
        0 => text.write_fmt(message),
        1 => text.write_str("crashed while reporting a crash"),
        _ => host::halt(State::CRASHED),
    };
    let length = text.length;
    backtrace::collect(frame, ra, &mut crash.backtrace);
    host::set_crash(&crash);
    log::write(&crash.message[..length]);
    log::write(b"\n");
    screen::show(&crash.message[..length], &crash.backtrace);
    host::halt(State::CRASHED)
}

/// Keeps as many whole characters as fit.
struct Truncated<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl Write for Truncated<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let free = &mut self.buffer[self.length..];
        let kept = text.floor_char_boundary(free.len());
        free[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        self.length += kept;
        if kept == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
