use core::arch::asm;
use core::hint::black_box;
use greybox_hal::{pad, timer, video};

/// Runs `check` over and over for a few frames, with the pads raising a stream of interrupts.
fn under_interrupts(mut check: impl FnMut()) {
    pad::start(1);
    let mut samples = 0;
    while samples < 8 {
        check();
        samples += u32::from(pad::next_sample().is_some());
    }
    pad::stop();
}

/// The cycles between two readings around a loop of `2 * turns` instructions.
#[inline(never)]
fn time_loop(turns: u32) -> u32 {
    let start = timer::cycles();
    // SAFETY: only counts a register down.
    unsafe {
        asm!(
            ".set noreorder",
            "1: bnez $8, 1b",
            "addiu $8, $8, -1",
            inout("$8") turns => _,
            options(nostack),
        );
    }
    timer::cycles().wrapping_sub(start)
}

greybox_console_tests::tests! {
    fn cycle_counter_is_exact_beyond_16_bits() {
        video::wait_for_vblank();
        // The first run fills the cache, and a reading is repeated if it meets a new scan line.
        let best = |turns| (0..3).map(|_| time_loop(turns)).min().unwrap_or(0);
        assert_eq!(best(70_001) - best(1), 140_000);
    }

    fn interrupts_keep_hi_lo_and_a_borrowed_stack_pointer() {
        under_interrupts(|| {
            let (hi, lo, borrowed): (u32, u32, u32);
            // SAFETY: the stack pointer is restored, and the handler has a stack of its own.
            unsafe {
                asm!(
                    ".set noreorder",
                    "mthi $9",
                    "mtlo $10",
                    "move $12, $sp",
                    "move $sp, $11",
                    "1: bnez $8, 1b",
                    "addiu $8, $8, -1",
                    "mfhi $9",
                    "mflo $10",
                    "move $11, $sp",
                    "move $sp, $12",
                    inout("$8") 5000 => _,
                    inout("$9") 0x1234_5678 => hi,
                    inout("$10") 0x0BAD_CAFE => lo,
                    inout("$11") 3 => borrowed,
                    out("$12") _,
                );
            }
            assert_eq!([hi, lo, borrowed], [0x1234_5678, 0x0BAD_CAFE, 3]);
        });
    }

    fn interrupted_gte_command_runs_exactly_once() {
        under_interrupts(|| {
            let sum: u32;
            // SAFETY: uses only the GTE, whose registers belong to nobody between tests.
            unsafe {
                asm!(
                    ".set noreorder",
                    "1: mtc2 $9, $9",
                    "mtc2 $10, $8",
                    "mtc2 $11, $25",
                    "nop",
                    "nop",
                    // GPL: MAC1 += IR0 * IR1
                    ".word 0x4A00003E",
                    "mfc2 $11, $25",
                    "bnez $8, 1b",
                    "addiu $8, $8, -1",
                    inout("$8") 999 => _,
                    in("$9") 1,
                    in("$10") 1,
                    inout("$11") 0 => sum,
                    options(nostack),
                );
            }
            assert_eq!(sum, 1000);
        });
    }

    fn multiplies_moved_to_detours_give_the_same_results() {
        under_interrupts(|| {
            let number = black_box(4_000_000_007_u32);
            assert_eq!([number / 7, number / 75, number / 4500], [571_428_572, 53_333_333, 888_888]);
            let wide = black_box(0x1_2345_6789_u64) * black_box(0x7654_3210);
            assert_eq!(wide, 0x1_2345_6789 * 0x7654_3210);
        });
    }
}
