//! Samples where the CPU is, and times the GPU's lists. It costs nothing until it is started.

use core::arch::asm;

use greybox_console::host_link::Sample;

use crate::interrupt::{self, Source, Word};
use crate::{host, memory, timer};

static LUA_PC: Word = Word::zero();
static LUA_CALLER: Word = Word::zero();
static LIST_STARTED: Word = Word::zero();
static LIST_CYCLES: Word = Word::zero();

/// Before anything is timed, since it restarts the cycle counter.
pub fn start() {
    timer::interrupt_on_wrap();
    interrupt::unmask([Source::Sample, Source::Gpu]);
}

/// Says where the VM keeps its program counter, and a number that is `u16::MAX` between scripts.
///
/// # Safety
/// Both must stay readable until [`forget_lua`].
pub unsafe fn watch_lua(program: u32, pc: *const u32, caller: *const u16) {
    host::set_lua_program(program);
    LUA_CALLER.set(caller as u32);
    LUA_PC.set(pc as u32);
}

pub fn forget_lua() {
    LUA_PC.set(0);
}

/// How long the GPU took over the last list that it finished.
pub fn gpu_cycles() -> u32 {
    LIST_CYCLES.get()
}

/// Call it as a list starts.
pub fn time_list() {
    LIST_STARTED.set(timer::cycles());
}

#[cold]
#[inline(never)]
pub(crate) fn on_interrupt() {
    if Source::Gpu.take() {
        LIST_CYCLES.set(timer::cycles().wrapping_sub(LIST_STARTED.get()));
    } else if Source::Sample.take() {
        let address: u32;
        // SAFETY: reading the return address has no effect.
        unsafe { asm!(".set noat", "mfc0 {}, $14", "nop", out(reg) address, options(nostack)) };
        host::add_sample(Sample { address, lua_pc: lua_pc(address) });
    }
}

fn lua_pc(address: u32) -> u32 {
    let (pc, caller) = (LUA_PC.get() as *const u32, LUA_CALLER.get() as *const u16);
    // SAFETY: whoever called `watch_lua` vouches for both.
    if pc.is_null() || unsafe { caller.read_volatile() } == u16::MAX {
        0
    } else if memory::lua_loop().contains(&address) {
        // The loop keeps it in a register.
        interrupt::saved_a1()
    } else {
        // SAFETY: as above.
        unsafe { pc.read_volatile() }
    }
}
