//! From the loader's jump to `main`. Nothing that the loader left in RAM or a register is trusted.

use crate::register::Register;
use crate::{dma, gpu, host, interrupt, memory, timer};

/// Names the program's main function, a `fn() -> !`.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn greybox_main() -> ! {
            let main = $main;
            // SAFETY: only the start-up code calls this function, once.
            unsafe { $crate::start::run(main) }
        }
    };
}

core::arch::global_asm!(include_str!("start.s"));

unsafe extern "C" {
    /// Must be called with interrupts off.
    pub(crate) fn greybox_flush_instruction_cache();
}

const EXPANSION_2_CONTROL: Register<u32> = Register::at(0x101C);
/// The BIOS's timings, with the window widened to 256 bytes so that it takes in the TTY port.
const EXPANSION_2_WITH_TTY: u32 = 0x0008_0777;
const SPU_VOLUMES: [Register<u16>; 4] =
    [Register::at(0x1D80), Register::at(0x1D82), Register::at(0x1D84), Register::at(0x1D86)];

/// Resets the hardware and runs `main`, for [`entry`].
///
/// # Safety
/// It must be the first Rust code to run, and run only once.
#[doc(hidden)]
pub unsafe fn run(main: fn() -> !) -> ! {
    EXPANSION_2_CONTROL.write(EXPANSION_2_WITH_TTY);
    // The BIOS's chime may still be ringing in the main and reverb outputs.
    SPU_VOLUMES.iter().for_each(|volume| volume.write(0));
    memory::init();
    dma::init();
    timer::init();
    gpu::reset();
    host::init();
    interrupt::init();
    // SAFETY: interrupts are still off.
    unsafe { greybox_flush_instruction_cache() };
    interrupt::enable();
    main()
}

/// Turns interrupts off and jumps to another program, as a BIOS does.
///
/// # Safety
/// `entry` must be the entry point of a program that is loaded and expects these registers.
pub unsafe fn launch(entry: u32, global_pointer: u32, stack_pointer: u32) -> ! {
    interrupt::shut_down();
    host::disconnect();
    // SAFETY: interrupts are off, and the caller vouches for the program.
    unsafe {
        greybox_flush_instruction_cache();
        core::arch::asm!(
            "move $gp, $a1",
            "move $sp, $a2",
            "move $fp, $a2",
            "jr $a0",
            // Rust knows $a0 to $a2 only by number. Left to choose, it might pick $gp or $fp.
            in("$4") entry,
            in("$5") global_pointer,
            in("$6") stack_pointer,
            options(noreturn),
        )
    }
}
