//! The console's start-up code, drivers and boot ROM, run in the emulator.

mod boot_rom;
mod crashes;
mod disc;
mod frames;
mod maths;
mod programs;

use emu_tests::{PadKind, scaled};
use programs::{Program, numbers};

const NTSC_FRAME_CYCLES: u64 = 566_121;

#[test]
fn unit_tests_pass_on_the_console() {
    let log = Program::new("unit").with_data("").log_until_quit(0);
    println!("{log}");
    assert!(log.contains("test result: ok."));
    maths::assert_digests_match(&log);
}

#[test]
fn log_arrives_whole_though_it_outgrows_the_ring() {
    let log = Program::scenario("log 3000").log_until_quit(-7);
    let expected: String = (0..3000).map(|line| format!("line {line}\tof 3000\n")).collect();
    assert!(log == expected, "{log}");
}

#[test]
fn cycle_counter_keeps_time_while_its_parts_wrap() {
    // The line counter wraps after 250 frames, and the cycle count after 7,587.
    let frames = scaled(300, 7700);
    let [total, longest_step] =
        numbers(&Program::scenario(&format!("clock {frames}")).log_until_quit(-7));
    assert!(longest_step < 5000, "the clock jumped by {longest_step} cycles");
    let error = total.abs_diff(frames * NTSC_FRAME_CYCLES);
    assert!(error < 1000 + frames, "{total} cycles in {frames} frames");
}

#[test]
fn gpu_that_never_signals_the_end_of_a_list_is_waited_for_and_keeps_the_full_rate() {
    // Two rectangles of the screen's size, at half a cycle a pixel.
    const DRAWING_CYCLES: u64 = 320 * 240;
    let [frames, least, most] = numbers(&Program::scenario("silent-lists 20").log_until_quit(-7));
    assert_eq!(frames, 20);
    assert!(
        least > DRAWING_CYCLES * 9 / 10 && most < DRAWING_CYCLES * 11 / 10,
        "{least} to {most}"
    );
}

#[test]
fn interrupts_take_little_of_a_frame() {
    for (pad, most) in [(PadKind::Digital, 6500), (PadKind::Analog, 9000)] {
        let mut program = Program::scenario("costs");
        program.options.pad = pad;
        let [reading, without_pads, with_pads] = numbers(&program.log_until_quit(-7));
        println!("{pad:?}: clock {reading}, blank {without_pads}, blank and pads {with_pads}");
        assert!(reading < 50 && without_pads < 800 && (most / 2..most).contains(&with_pads));
    }
}
